"""`folia`: the median margin, fused with Gaussian models of the global, basal and apical shapes."""

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.recognition.methods.calibration import Scorer, calibrate, calibrated
from leafkey.recognition.methods.medians import fit_medians, median_scorer, teach_medians
from leafkey.recognition.methods.method import (
    Arrays,
    Classifier,
    Examples,
    Method,
    TaughtLeaves,
    stored,
    with_row,
)
from leafkey.vision.descriptors.description import MARGIN, POLYGON, Description

_VECTOR_STARTS = (0, 9, 14)
_VALUES = 19
_MARGIN_WEIGHT = 10


def surface_distances(offsets: Floats, spreads: Floats, starts: tuple[int, ...] = (0,)) -> Floats:
    """Returns a point's distance to each species' ellipsoid, towards its centre, or 0 inside.

    `offsets` has a row a species. Each of `starts` begins a vector, and gives a row of the result.
    """
    straight = np.sqrt(np.add.reduceat(offsets**2, starts, axis=1))
    mahalanobis = np.sqrt(np.add.reduceat((offsets / spreads) ** 2, starts, axis=1))
    distances: Floats = (straight * (1 - 1 / np.maximum(mahalanobis, 1))).T
    return distances


def _gaussian(values: Floats) -> Floats:
    """Returns the mean and the spread, of values in units of the usual spread within a species."""
    return np.stack((values.mean(axis=0), np.sqrt(values.var(axis=0) + 1 / len(values))))


def _fit_models(examples: Examples) -> Arrays:
    values = examples.vectors(POLYGON.name)
    groups = [values[examples.species == each] for each in range(examples.species_count)]
    units = np.sqrt(np.mean([group.var(axis=0) for group in groups], axis=0)) + 0.02
    arrays = {
        **fit_medians(examples),
        "folia.units": units.astype(np.float32),
        "folia.gaussians": np.array([_gaussian(group / units) for group in groups], np.float16),
        "folia.norms": np.ones(4, np.float32),
    }
    # Each distance is divided by its mean to the true species, so that they add up fairly.
    score = _scorer_by_part(arrays)
    own = [
        score(each)[:, at] for each, at in zip(examples.descriptions, examples.species, strict=True)
    ]
    return arrays | {"folia.norms": (0.05 - np.mean(own, axis=0)).astype(np.float32)}


def _scorer_by_part(arrays: Arrays) -> Scorer:
    margins = median_scorer(arrays)
    units = stored(arrays, "folia.units", _VALUES)
    gaussians = stored(arrays, "folia.gaussians", len(arrays["medians.lengths"]), 2, _VALUES)
    means, spreads = gaussians.astype(np.float32).transpose(1, 0, 2)

    def score(description: Description) -> Floats:
        offsets = description[POLYGON.name] / units - means
        return np.concatenate(
            (margins(description), -surface_distances(offsets, spreads, _VECTOR_STARTS))
        )

    return score


def _scorer(arrays: Arrays) -> Scorer:
    by_part = _scorer_by_part(arrays)
    # A margin's distance hardly doubles from the true species to the least like, where a shape's
    # grows tenfold, so at equal weight the margin would have no say.
    weights = np.array([[_MARGIN_WEIGHT, 1, 1, 1]]) / stored(arrays, "folia.norms", 4)
    return lambda description: weights @ by_part(description)


def _fit(examples: Examples) -> Arrays:
    examples = examples.where(examples.originals)
    calibration = calibrate(examples, _fit_models, _scorer, usual=(1, -16))
    return {**_fit_models(examples), "folia.calibration": calibration}


def _load(arrays: Arrays) -> Classifier:
    return calibrated(_scorer(arrays), arrays, "folia.calibration")


def _teach(arrays: Arrays, lesson: TaughtLeaves) -> Arrays:
    values = np.array([each[POLYGON.name] for each in lesson.originals]) / arrays["folia.units"]
    gaussians = with_row(arrays["folia.gaussians"], lesson, _gaussian(values))
    return {**teach_medians(arrays, lesson), "folia.gaussians": gaussians}


METHOD = Method("folia", (MARGIN, POLYGON), _fit, _load, _teach)
