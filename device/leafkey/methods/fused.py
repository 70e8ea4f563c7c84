"""`fused`, the default: margin sequences, serration, shape and texture together.

It adds three terms: the edit distance to each species' median, the cosine in a space made from the
outline, and the cosine in one made from the outline and the surface. A leaf whose surface cannot
be seen is judged by the first two, with a calibration of their own.
"""

import numpy as np

from leafkey.arrays import Floats
from leafkey.descriptors.description import MARGIN, SERRATION, SHAPE, TEXTURE, Description
from leafkey.methods.calibration import Scorer, Trial, fit_calibration, held_out
from leafkey.methods.embedding import Embedding, fit_embedding
from leafkey.methods.medians import fit_medians, median_scorer, teach_medians
from leafkey.methods.method import Arrays, Examples, Judge, Lesson, Method, Scores, stored

_OUTLINE = (SHAPE.name, SERRATION.name)
_SURFACE = (*_OUTLINE, TEXTURE.name)
# With these a hundred species still fit in 170,000 bytes.
_MOST_AXES, _MOST_AXES_WITHOUT_SURFACE = 72, 128
_USUAL_OUTLINE, _USUAL_SURFACE = (8, 20, 10), (6, 4, 16, 10)


def _has_surface(description: Description) -> bool:
    return len(description[TEXTURE.name]) > 0


def _fit_models(examples: Examples, with_surface: bool) -> Arrays:
    most_axes = _MOST_AXES if with_surface else _MOST_AXES_WITHOUT_SURFACE
    arrays = {**fit_medians(examples), **fit_embedding(examples, "outline", _OUTLINE, most_axes)}
    seen = np.array([_has_surface(each) for each in examples.descriptions])
    if with_surface and seen.any():
        arrays |= fit_embedding(examples.where(seen), "surface", _SURFACE, most_axes)
        # Species known only as silhouettes get no direction.
        directions = arrays["surface.species"]
        arrays["surface.species"] = np.zeros((examples.species_count, directions.shape[1]), np.int8)
        arrays["surface.species"][np.unique(examples.species[seen])] = directions
    return arrays


def _scorer(arrays: Arrays) -> Scorer:
    """Two terms for an outline, and a third if both the leaf and the flora have a surface."""
    margins = median_scorer(arrays)
    outline = Embedding(arrays, "outline", _OUTLINE)
    stored(arrays, "outline.species", len(arrays["medians.lengths"]), None)
    surface = Embedding(arrays, "surface", _SURFACE) if "surface.axes" in arrays else None
    if surface:
        unseen = ~stored(arrays, "surface.species", len(outline.directions), None).any(axis=1)

    def score(description: Description) -> Floats:
        terms = [margins(description)[0], outline.cosines(description)]
        if surface and _has_surface(description):
            terms.append(np.where(unseen, terms[1], surface.cosines(description)))
        return np.array(terms)

    return score


def _fit(examples: Examples) -> Arrays:
    seen = [_has_surface(each) for each in examples.descriptions]
    with_surface = bool(np.mean(seen, where=examples.originals) > 0.5)
    outlines, surfaces = [], []
    for training, descriptions, truths, weights in held_out(examples):
        score = _scorer(_fit_models(training, with_surface))
        terms = [score(description) for description in descriptions]
        outlines.append(Trial(np.array([each[:2] for each in terms]), truths, weights))
        if whole := [at for at, each in enumerate(terms) if len(each) == 3]:
            surfaces.append(
                Trial(np.array([terms[at] for at in whole]), truths[whole], weights[whole])
            )
    return {
        **_fit_models(examples, with_surface),
        "outline.calibration": fit_calibration(outlines, _USUAL_OUTLINE),
        "surface.calibration": fit_calibration(surfaces, _USUAL_SURFACE),
    }


def _load(arrays: Arrays) -> Judge:
    score = _scorer(arrays)
    calibrations = {
        2: stored(arrays, "outline.calibration", 3),
        3: stored(arrays, "surface.calibration", 4),
    }

    def judge(description: Description) -> Scores:
        terms = score(description)
        calibration = calibrations[len(terms)]
        return Scores(calibration[:-1] @ terms, float(calibration[-1]))

    return judge


def _teach(arrays: Arrays, lesson: Lesson) -> Arrays:
    changed = dict(teach_medians(arrays, lesson))
    leaves = list(lesson.descriptions)
    changed |= Embedding(arrays, "outline", _OUTLINE).taught(arrays, lesson, leaves)
    if "surface.axes" in arrays:
        seen = any(_has_surface(each) for each in lesson.originals)
        leaves = [each for each in leaves if seen and _has_surface(each)]
        changed |= Embedding(arrays, "surface", _SURFACE).taught(arrays, lesson, leaves)
    return changed


def likeness(arrays: Arrays, species: int) -> Floats:
    """How like this species each one is in outline, from -1 to 1."""
    directions = Embedding(arrays, "outline", _OUTLINE).directions
    cosines: Floats = directions @ directions[species]
    return cosines


METHOD = Method("fused", (MARGIN, SERRATION, SHAPE, TEXTURE), _fit, _load, _teach, copies=3)
