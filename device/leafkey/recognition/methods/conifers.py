"""Telling needles and scales from broad leaves, by logistic regression on the outline.

The discriminant spaces cannot do it: their axes are chosen to part a flora's broadleaves.
"""

import numpy as np

from leafkey.botany.trees import is_conifer
from leafkey.core.arrays import Floats, Integers
from leafkey.recognition.methods.method import Arrays, Examples, scatter, stored, tree_weights

_WEIGHTS = "outline.conifer"
_FEWEST_CONIFERS = 4
"""The fewest species of conifer that show what conifers have in common."""
_RIDGE = 3e-3
_NEWTON_STEPS = 8
_MOST_BROADLEAVES = 6000
_MOST_LOG_ODDS = 5.0
"""The limit to which the detector's log odds are clipped, either way."""


def fit_conifers(examples: Examples, outlines: Floats, arrays: Arrays) -> Arrays:
    """Returns a weight for each input of the outline space, or nothing if conifers are few."""
    of_species = np.array([is_conifer(name) for name in examples.names], bool)
    if np.count_nonzero(of_species) < _FEWEST_CONIFERS:
        return {}
    kept = of_species[examples.species]
    kept[:: 1 + len(kept) // _MOST_BROADLEAVES] = True
    species = examples.species[kept]
    genera = np.unique(examples.genera, return_inverse=True)[1][species]
    weights = tree_weights(examples.trees)[kept]
    # Twenty pines must not outweigh one cypress twenty times.
    weights /= np.sqrt(np.bincount(genera, weights))[genera]
    centre, spread, _ = arrays["outline.inputs"].astype(np.float32)
    values = np.column_stack(
        (np.tanh((outlines[kept] - centre) / spread), np.ones(len(species), "f4"))
    )
    fitted = _logistic_regression(values, of_species[species], weights / weights.sum())
    return {_WEIGHTS: fitted.astype(np.float16)}


class ConiferDetector:
    """The regression that `fit_conifers` stored."""

    def __init__(self, arrays: Arrays) -> None:
        self._centre, self._spread, _ = stored(arrays, "outline.inputs", 3, None).astype(np.float32)
        self._weights = stored(arrays, _WEIGHTS, len(self._centre) + 1).astype(np.float32)

    def log_odds(self, outlines: Floats) -> Floats:
        """Returns the log odds of a conifer for each row of outline measurements."""
        values = np.tanh((outlines - self._centre) / self._spread)
        odds: Floats = values @ self._weights[:-1] + self._weights[-1]
        return np.minimum(np.maximum(odds, -_MOST_LOG_ODDS), _MOST_LOG_ODDS)


def _logistic_regression(values: Floats, truths: Integers, weights: Floats) -> Floats:
    fitted: Floats = np.zeros(values.shape[1], np.float32)
    for _ in range(_NEWTON_STEPS):
        chances = 0.5 + np.tanh(values @ fitted / 2) / 2
        gradient = (weights * (truths - chances)).astype(np.float32) @ values - _RIDGE * fitted
        hessian = scatter(values, weights * chances * (1 - chances)) + _RIDGE * np.eye(len(fitted))
        fitted += np.linalg.solve(hessian, gradient).astype(np.float32)
    return fitted
