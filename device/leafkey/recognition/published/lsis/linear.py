"""One-against-all linear SVMs (equation 3) on very wide vectors, solved in the dual.

There are far fewer pictures than values, so the pictures' inner products are taken once, and
serve every species and every inner fold.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from leafkey.core.arrays import Floats, Integers
from leafkey.core.errors import FloraError
from leafkey.recognition.methods.calibration import calibrated, fit_calibration, kernel_trials
from leafkey.recognition.methods.method import Arrays, Classifier, Examples, stored
from leafkey.vision.descriptors.description import Description

_BLOCK = 4096
"""How many values are turned from bytes into floats at a time, to bound the memory."""
_USUAL = (6.0, -2.0)

Scaling: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]
"""A function from training values, with a row a picture, to each column's origin and gain."""


def to_unit_range(values: Floats) -> tuple[Floats, Floats]:
    """Returns the paper's scaling, in which each value spans -1 to 1, or is 0 if it is constant."""
    low, high = values.min(axis=0), values.max(axis=0)
    return (low + high) / 2, 2 * (high > low) / np.maximum(high - low, 1e-6)


def centred(values: Floats) -> tuple[Floats, Floats]:
    """Returns the scaling that only takes each value's mean away."""
    return values.mean(axis=0), np.ones(values.shape[1], np.float32)


def solve_duals(gram: Floats, species: Integers, cost: float) -> tuple[Floats, Floats]:
    """Returns each species' coefficient for each picture, and its bias."""
    # The squared hinge loss is a hard margin on a kernel with 1 / 2C added to its diagonal.
    kernel = gram + np.eye(len(gram)) / (2 * cost)
    duals, biases = np.zeros((species.max() + 1, len(gram)), np.float32), []
    with config_context(assume_finite=True):
        for at, row in enumerate(duals):
            machine = SVC(C=1e9, kernel="precomputed", tol=0.01).fit(kernel, species == at)
            row[machine.support_] = machine.dual_coef_[0]
            biases.append(machine.intercept_[0])
    return duals, np.array(biases, np.float32)


@dataclass(frozen=True)
class LinearModel:
    """A way to fit linear SVMs to rows of bytes, and to load them as a classifier."""

    name: str
    power: int
    """The power to which the stored bytes are raised. They are roots, so 2 gives histograms."""
    scaling: Scaling
    cost: float

    def fit(self, rows: Sequence[Integers], examples: Examples) -> Arrays:
        """Returns the model of `rows`, which has one for each example."""
        gram = np.zeros((len(rows), len(rows)), np.float32)
        inputs = []
        for block in self._blocks(rows):
            origin, gain = self.scaling(block)
            inputs.append(np.stack((origin, gain)).astype(np.float32))
            block -= origin
            block *= gain
            gram += block @ block.T
        lengths = np.sqrt(np.diag(gram)) + 1e-6
        gram /= lengths * lengths[:, None]

        duals, biases = solve_duals(gram, examples.species, self.cost)
        duals /= lengths
        weights = [
            (duals @ block - np.outer(duals.sum(axis=1), origin)) * gain
            for block, (origin, gain) in zip(self._blocks(rows), inputs, strict=True)
        ]
        trials = kernel_trials(examples, gram, self._fit_and_score)
        return {
            f"{self.name}.inputs": np.hstack(inputs),
            f"{self.name}.weights": np.hstack(weights).astype(np.float16),
            f"{self.name}.biases": biases,
            f"{self.name}.calibration": fit_calibration(trials, _USUAL),
        }

    def load(self, arrays: Arrays, row_of: Callable[[Description], Integers]) -> Classifier:
        """Returns the classifier that the fitted arrays make."""
        origin, gain = stored(arrays, f"{self.name}.inputs", 2, None)
        weights = stored(arrays, f"{self.name}.weights", None, len(gain)).astype(np.float32)
        biases = stored(arrays, f"{self.name}.biases", len(weights))

        def score(description: Description) -> Floats:
            row = row_of(description)
            if row.shape != gain.shape:
                raise FloraError("the flora does not fit its descriptors; train it again")
            values = (self._values(row) - origin) * gain
            margins: Floats = weights @ values / (np.linalg.norm(values) + 1e-6) + biases
            return margins[None]

        return calibrated(score, arrays, f"{self.name}.calibration")

    def _fit_and_score(self, gram: Floats, species: Integers, tried: Floats) -> Floats:
        duals, biases = solve_duals(gram, species, self.cost)
        margins: Floats = tried @ duals.T + biases
        return margins

    def _blocks(self, rows: Sequence[Integers]) -> Iterator[Floats]:
        for start in range(0, len(rows[0]), _BLOCK):
            yield self._values(np.array([row[start : start + _BLOCK] for row in rows]))

    def _values(self, codes: Integers) -> Floats:
        values: Floats = np.divide(codes, 255, dtype=np.float32)
        values **= self.power
        return values
