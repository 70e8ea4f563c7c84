"""`deep`: a linear head on the network's embedding.

Each species has a mean embedding for each of two views: a lone leaf, and a whole picture. A picture
is compared with both, by cosines in a space whitened against what varies within a species.
"""

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.core.errors import NoLeafError
from leafkey.core.language import _
from leafkey.recognition.deep.network import EMBEDDING, LONE
from leafkey.recognition.methods.calibration import (
    Scorer,
    Trial,
    calibrated,
    fit_calibration,
    inner_folds,
)
from leafkey.recognition.methods.method import (
    Arrays,
    Classifier,
    Examples,
    Method,
    Scores,
    TaughtLeaves,
    group_means,
    stored,
    tree_weights,
    unit,
    with_row,
)
from leafkey.vision.descriptors.description import Description

SILHOUETTES = "deep.silhouettes"
"""An array that may be added before loading: the species that are known in outline only."""
_VIEWS = ("whole", "lone")
_WIDTH = 384
_SHRINKAGE = 0.5
_USUAL_CALIBRATION = (14, 6, 8)
_LEAST_LIKENESS = 0.39
"""The least unwhitened cosine of a leaf to the nearest mean. Paper and bark stay below it."""


def _seen(descriptions: list[Description]) -> tuple[Floats, Integers]:
    """Returns the embeddings, of unit length, and the view that each is of."""
    embeddings = np.array([each[EMBEDDING.name] for each in descriptions])
    return unit(embeddings), np.array([each[LONE.name][0] for each in descriptions], np.intp)


def _fit_head(examples: Examples) -> Arrays:
    embeddings, views = _seen(list(examples.descriptions))
    trees = np.unique(2 * examples.trees + views, return_inverse=True)[1]
    weights = tree_weights(trees)
    weights /= weights.sum()
    groups = views * examples.species_count + examples.species
    means = group_means(embeddings, groups, weights, 2 * examples.species_count)

    # What differs between trees counts twice: users only ever meet new ones.
    residuals = embeddings - means[groups]
    of_trees = group_means(residuals, trees, weights)[trees]
    within = sum((part.T * weights) @ part for part in (residuals, of_trees))
    shrinkage = _SHRINKAGE * max(1.0, 2 * _WIDTH / len(embeddings))
    within += np.eye(_WIDTH) * shrinkage * (np.trace(within) + 0.01) / _WIDTH
    whitening = np.linalg.inv(np.linalg.cholesky(within))

    means = means.reshape(2, -1, _WIDTH)
    return {
        "deep.means": means.astype(np.float16),
        "deep.origins": _origins(*means).astype(np.float16),
        "deep.whitening": np.rint(whitening * 127 / np.abs(whitening).max()).astype(np.int8),
    }


def _origins(whole: Floats, lone: Floats) -> Floats:
    """Returns an origin for each view, as far apart as the two views of a species usually are."""
    both = whole.any(axis=1) & lone.any(axis=1)
    shift = (whole - lone)[both].sum(axis=0) / (both.sum() + 1)
    origin = np.where(lone.any(axis=1, keepdims=True), lone, whole - shift).mean(axis=0)
    # The middle of a few species lies so close to them that it would hide an unknown species.
    origin *= min(1.0, (len(lone) - 1) / 8)
    return np.stack((origin + shift, origin))


def _scorer(arrays: Arrays) -> Scorer:
    """Returns a scorer of two terms: the cosines to the picture's own view, and to the other."""
    means = stored(arrays, "deep.means", 2, None, _WIDTH).astype(np.float32)
    origins = stored(arrays, "deep.origins", 2, _WIDTH)
    whitening = stored(arrays, "deep.whitening", _WIDTH, _WIDTH).T.astype(np.float32)
    directions = unit((means - origins[:, None]) @ whitening)
    directions = np.where(means.any(axis=2, keepdims=True), directions, directions[::-1])

    def score(description: Description) -> Floats:
        (embedding,), (view,) = _seen([description])
        cosines: Floats = directions @ unit((embedding - origins[view]) @ whitening)
        return cosines if view == 0 else cosines[::-1]

    return score


def _fit(examples: Examples) -> Arrays:
    trials: list[list[Trial]] = [[], []]
    for training, tried in inner_folds(examples):
        descriptions, truths, weights = tried.descriptions, tried.truths, tried.weights
        terms = np.array(list(map(_scorer(_fit_head(training)), descriptions)))
        views = _seen(descriptions)[1]
        for view in np.unique(views):
            at = views == view
            trials[view].append(Trial(terms[at], truths[at], weights[at]))
    calibrations = {
        f"deep.{view}.calibration": fit_calibration(its_trials, _USUAL_CALIBRATION)
        for view, its_trials in zip(_VIEWS, trials, strict=True)
    }
    return {**_fit_head(examples), **calibrations}


def _load(arrays: Arrays) -> Classifier:
    score = _scorer(arrays)
    classifiers = [
        calibrated(score, arrays, f"deep.{view}.calibration", terms=2) for view in _VIEWS
    ]
    # Any flat shape is like a silhouette, so such a likeness does not make it a leaf.
    known = np.delete(unit(arrays["deep.means"]), arrays.get(SILHOUETTES, []), axis=1)

    def classifier(description: Description) -> Scores:
        (embedding,), (view,) = _seen([description])
        if (known @ embedding).max() < _LEAST_LIKENESS:
            raise NoLeafError(
                _("no leaf found; fill the middle of the view with a leaf or foliage")
            )
        scores: Scores = classifiers[view](description)
        return scores

    return classifier


def _teach(arrays: Arrays, lesson: TaughtLeaves) -> Arrays:
    embeddings, views = _seen(list(lesson.descriptions))
    tables = []
    for view, mean in enumerate(group_means(embeddings, views, np.ones(len(views)), 2)):
        table = arrays["deep.means"][view]
        before = table[lesson.species] if lesson.species < len(table) else 0 * mean
        if not (before.any() and mean.any()):  # There is nothing to blend it with.
            table = table.copy()
            table[lesson.species : lesson.species + 1] = mean = before + mean
        tables.append(with_row(table, lesson, mean))
    return {"deep.means": np.stack(tables)}


METHOD = Method("deep", (EMBEDDING, LONE), _fit, _load, _teach)
