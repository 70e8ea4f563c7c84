"""`lms-median`: each species is the generalised median of its leaves' margins."""

from collections.abc import Sequence

import numpy as np

from leafkey.margin.distance import SequenceBank, Weights
from leafkey.margin.median import generalised_median, pack_sequences, unpack_sequences
from leafkey.margin.sequence import Symbols
from leafkey.recognition.methods.calibration import Scorer, calibrate, calibrated
from leafkey.recognition.methods.method import (
    Arrays,
    Classifier,
    Examples,
    Method,
    TaughtLeaves,
    corrupt_flora_error,
    stored,
)
from leafkey.vision.descriptors.description import MARGIN
from leafkey.vision.descriptors.teeth import WEIGHTS

_MOST_MEMBERS = 48
"""The most leaves in a median. Its cost is quadratic, and more no longer move the result."""
_PREFIX = "medians."


def fit_medians(examples: Examples, weights: Weights = WEIGHTS) -> Arrays:
    """Returns each species' generalised median, packed with the edit weights that found it."""
    medians = []
    for species in range(examples.species_count):
        members = np.flatnonzero((examples.species == species) & examples.originals)
        spread = np.unique(np.linspace(0, len(members) - 1, _MOST_MEMBERS).astype(int))
        margins = [examples.descriptions[at][MARGIN.name] for at in members[spread]]
        medians.append(generalised_median(margins, weights))
    return {
        "medians.weights": np.array(weights.as_tuple(), np.float32),
        "medians.trained": np.array([len(medians)], np.int32),
        **_packed(medians),
    }


def read_medians(arrays: Arrays) -> tuple[Symbols, ...]:
    """Returns each species' median margin from a flora's arrays."""
    ours = {name.removeprefix(_PREFIX): arrays[name] for name in arrays if name.startswith(_PREFIX)}
    return unpack_sequences(ours)


def read_weights(arrays: Arrays) -> Weights:
    """Returns the edit weights that a flora's medians were found by."""
    return Weights(*stored(arrays, "medians.weights", 3).tolist())


def trained_count(arrays: Arrays) -> int:
    """Returns how many of a flora's species were trained rather than taught. They come first."""
    count = int(stored(arrays, "medians.trained", 1)[0])
    if count < 1:
        raise corrupt_flora_error("medians.trained")
    return count


def median_scorer(arrays: Arrays) -> Scorer:
    """Returns a scorer that gives minus the edit distance to each median, from -1 to 0."""
    bank = SequenceBank(read_medians(arrays), read_weights(arrays))
    return lambda description: -bank.distances(description[MARGIN.name])[None]


def teach_medians(arrays: Arrays, lesson: TaughtLeaves) -> Arrays:
    """Returns the medians' arrays that a lesson changes.

    Only a taught species' median moves: in a flora of release 1.0, `fused` measures every leaf
    against the trained ones.
    """
    if lesson.species < trained_count(arrays):
        return {}
    medians = list(read_medians(arrays))
    members = [description[MARGIN.name] for description in lesson.originals]
    # The old median votes in place of the leaves that it came from.
    votes = min(_MOST_MEMBERS, round(len(members) * (1 - lesson.share) / lesson.share))
    members += medians[lesson.species : lesson.species + 1] * votes
    medians[lesson.species : lesson.species + 1] = [
        generalised_median(members, read_weights(arrays))
    ]
    return _packed(medians)


def _packed(medians: Sequence[Symbols]) -> Arrays:
    return {_PREFIX + name: array for name, array in pack_sequences(medians).items()}


def _fit(examples: Examples) -> Arrays:
    examples = examples.where(examples.originals)
    calibration = calibrate(examples, fit_medians, median_scorer, usual=(30, -13))
    return {**fit_medians(examples), "lms-median.calibration": calibration}


def _load(arrays: Arrays) -> Classifier:
    return calibrated(median_scorer(arrays), arrays, "lms-median.calibration")


METHOD = Method("lms-median", (MARGIN,), _fit, _load, teach_medians)
