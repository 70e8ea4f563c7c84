"""Training and teaching a `FusedModel`."""

import numpy as np

from leafkey.core.arrays import Integers
from leafkey.recognition.methods.calibration import (
    FEWEST_SPECIES,
    Choices,
    HeldOut,
    Trial,
    fit_calibration,
    fit_softmax,
    fit_without_unknowns,
    inner_folds,
)
from leafkey.recognition.methods.conifers import fit_conifers
from leafkey.recognition.methods.discriminant import fit_embedding
from leafkey.recognition.methods.fused_model import OUTLINE, FusedModel, has_surface
from leafkey.recognition.methods.margin import fit_motifs, fit_space, teach_margin, with_likenesses
from leafkey.recognition.methods.method import Arrays, Examples, TaughtLeaves
from leafkey.recognition.methods.open_set import (
    PRIOR_DEVIATIONS,
    USUAL_WEIGHTS,
    Measured,
    OpenSet,
    fit_genera,
    teach_genera,
)
from leafkey.vision.descriptors.description import TEXTURE

_MOST_AXES, _MOST_AXES_WITHOUT_SURFACE = 96, 128
_USUAL_CALIBRATION = (18, 9)
_LEAST_SURFACE_SHARE = 0.4
"""The share of the training leaves that must show their surface for texture to be learnt."""
_FEWEST_FOR_GENERA = 20
"""The fewest species of which enough can be held out to learn how a relative looks."""


def fit_fused(examples: Examples, with_margin: bool = True) -> Arrays:
    """Returns the method's arrays. Leaving the margin's edit distances out shows what they add."""
    with_genera = bool(examples.outsiders) or len(examples.names) >= _FEWEST_FOR_GENERA
    motifs = fit_motifs(examples) if with_margin else {}
    examples = with_likenesses(examples, motifs) if motifs else examples
    seen = _surfaces_seen(examples)
    with_surface = bool(np.mean(seen, where=examples.originals) > _LEAST_SURFACE_SHARE)
    arrays = dict(_fit_spaces(examples, motifs, with_surface, with_genera))
    refits = [
        (FusedModel.read(_fit_spaces(training, motifs, with_surface, with_genera)), held_out)
        for training, held_out in inner_folds(examples)
    ]
    for space in ("outline", "surface") if "surface.axes" in arrays else ("outline",):
        tries = [
            (model, model.measure(tried.descriptions, space), tried)
            for model, held_out in refits
            if (model.surface or space == "outline")
            and (tried := held_out.where(seen[held_out.rows] | (space == "outline"))).descriptions
        ]
        if with_genera:
            choices = [
                _choices(model.open_set, leaves, tried)
                for model, leaves, tried in tries
                if model.open_set
            ]
            weights = fit_softmax(choices, USUAL_WEIGHTS, PRIOR_DEVIATIONS**-2.0)
            arrays[f"{space}.open_set"] = weights.astype(np.float32)
        else:
            few = examples.species_count < FEWEST_SPECIES
            arrays[f"{space}.calibration"] = (fit_without_unknowns if few else fit_calibration)(
                [
                    Trial(leaves.cosines[:, None], one.truths, one.weights)
                    for _, leaves, one in tries
                ],
                _USUAL_CALIBRATION,
            )
    return arrays


def _choices(open_set: OpenSet, leaves: Measured, held_out: HeldOut) -> Choices:
    """Returns the held-out leaves' terms, each with the outcome that is right for it."""
    is_known = held_out.truths < open_set.species_count
    truths = np.where(is_known, held_out.truths, [*map(open_set.kind_of, held_out.names)])
    sorts = ~is_known * (1 + open_set.is_conifer[truths].astype(int))
    design = np.ascontiguousarray(open_set.terms(leaves).transpose(0, 2, 1))
    return Choices(design, truths, held_out.weights, sorts)


def _surfaces_seen(examples: Examples) -> Integers:
    """Returns whether each example shows a surface.

    Noise can give one to a silhouette's copy, so a copy counts only if its original has one too.
    """
    seen = np.array([has_surface(each) for each in examples.descriptions])
    latest_original = np.maximum.accumulate(np.arange(len(seen)) * examples.originals)
    both: Integers = seen & seen[latest_original]
    return both


def _fit_spaces(
    examples: Examples, motifs: Arrays, with_surface: bool, with_genera: bool
) -> Arrays:
    most_axes = _MOST_AXES if with_surface else _MOST_AXES_WITHOUT_SURFACE
    outlines = examples.vectors(*OUTLINE)
    arrays = {
        "fused.trained": np.array([examples.listed_count], np.int32),
        "fused.imputes_surface": np.ones(1, np.int32),
        **fit_embedding(examples, outlines, "outline", most_axes),
    }
    seen = _surfaces_seen(examples)
    if with_surface and seen[examples.species < examples.listed_count].any():
        surfaces = np.hstack((outlines[seen], examples.where(seen).vectors(TEXTURE.name)))
        arrays |= fit_embedding(examples, surfaces, "surface", most_axes, seen)
    if motifs:
        arrays |= fit_space(examples, motifs)
    if with_genera:
        arrays |= {**fit_genera(examples), **fit_conifers(examples, outlines, arrays)}
    return arrays


def teach_fused(arrays: Arrays, lesson: TaughtLeaves) -> Arrays:
    """Returns the arrays that a lesson changes."""
    model = FusedModel.read(arrays)
    groups, is_trained = (lesson.originals, lesson.descriptions), lesson.species < model.trained
    originals, everything = map(model.outline_values, groups)
    changed = dict(model.outline.taught(lesson, originals, everything, is_trained))
    if model.margin:
        changed |= teach_margin(arrays, lesson)
    if model.open_set:
        odds = model.conifers.log_odds(originals) if model.conifers else None
        changed |= teach_genera(arrays, lesson, odds)
    if model.surface:
        originals, everything = (
            np.array(
                [
                    np.concatenate((values, leaf[TEXTURE.name]))
                    for leaf, values in zip(leaves, outlines, strict=True)
                    if has_surface(leaf)
                ]
            )
            for leaves, outlines in zip(groups, (originals, everything), strict=True)
        )
        changed |= model.surface.taught(lesson, originals, everything, is_trained)
    return changed
