"""`margin`: a discriminant space over the margin's edit distances to a flora's motifs.

The motifs say what a margin is like. The space learns which of those likenesses vary within a
species, and which part one species from another. docs/margin.md has the reasons and the figures.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from leafkey.margin.motifs import (
    VIEWS,
    draw_motifs,
    fit_scaling,
)
from leafkey.recognition.methods.calibration import Scorer, calibrate, calibrated
from leafkey.recognition.methods.discriminant import fit_embedding
from leafkey.recognition.methods.margin_model import LIKENESS, SPACE, MarginModel, read_motifs
from leafkey.recognition.methods.method import (
    Arrays,
    Classifier,
    Examples,
    Method,
    TaughtLeaves,
    stored,
)
from leafkey.vision.descriptors.description import SYMBOLS

_MOST_AXES = 56
_USUAL_CALIBRATION = (18, 9)


def fit_motifs(examples: Examples) -> Arrays:
    """Returns motifs drawn from the examples, with all that is needed to align a margin."""
    originals = examples.where(examples.originals)
    margins = [each[SYMBOLS.name] for each in originals.descriptions]
    scaling = fit_scaling(margins)
    return {
        "margin.views": np.array(VIEWS, np.uint8),
        "margin.scaling": scaling,
        "margin.motifs": draw_motifs(margins, originals.species, scaling),
    }


def with_likenesses(examples: Examples, arrays: Arrays) -> Examples:
    """Returns the examples, each aligned once with the motifs, so that refitting is quick."""
    motifs = read_motifs(arrays)
    descriptions = [
        {**each, LIKENESS: motifs.likeness(each[SYMBOLS.name])} for each in examples.descriptions
    ]
    return replace(examples, descriptions=descriptions)


def fit_space(examples: Examples, motifs: Arrays) -> Arrays:
    """Returns a `MarginModel`'s arrays, from `fit_motifs` and examples `with_likenesses`."""
    space = fit_embedding(examples, examples.vectors(LIKENESS), SPACE, _MOST_AXES)
    return {**motifs, **space, "margin.trained": np.array([len(space["margin.species"])], np.int32)}


def teach_margin(arrays: Arrays, lesson: TaughtLeaves) -> Arrays:
    """Returns the arrays of `fit_space` that a lesson changes."""
    trained = lesson.species < stored(arrays, "margin.trained", 1)[0]
    return MarginModel(arrays).taught(lesson, bool(trained))


def _scorer(arrays: Arrays) -> Scorer:
    model, count = MarginModel(arrays), len(arrays["margin.species"])
    return lambda description: model.cosines(description)[None, :count]


def _fit(examples: Examples) -> Arrays:
    # The inner folds share the motifs, which hold no species' name.
    motifs = fit_motifs(examples)
    aligned, fit = with_likenesses(examples, motifs), partial(fit_space, motifs=motifs)
    calibration = calibrate(aligned, fit, _scorer, _USUAL_CALIBRATION)
    return {**fit(aligned), "margin.calibration": calibration}


def _load(arrays: Arrays) -> Classifier:
    return calibrated(_scorer(arrays), arrays, "margin.calibration")


METHOD = Method("margin", (SYMBOLS,), _fit, _load, teach_margin, copies=3, uses_outsiders=True)
