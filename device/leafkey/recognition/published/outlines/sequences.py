"""Margin sequences without medians: `lms-matching`, `lms-knn` and `lms-ksvm`."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.svm import SVC

from leafkey.core.arrays import Floats, Integers
from leafkey.margin.distance import SequenceBank, Weights
from leafkey.margin.median import pack_sequences, unpack_sequences
from leafkey.margin.sequence import Symbols
from leafkey.recognition.methods.calibration import (
    Scorer,
    calibrated,
    fit_calibration,
    kernel_trials,
)
from leafkey.recognition.methods.method import Arrays, Classifier, Examples, Method, stored
from leafkey.recognition.published.outlines.vectors import calibrated_method, group_starts
from leafkey.vision.descriptors.description import MARGIN
from leafkey.vision.descriptors.teeth import WEIGHTS

NEIGHBOURS = 3
COST = 3.0


def _keep_margins(examples: Examples) -> Arrays:
    order = np.argsort(examples.species, kind="stable")
    packed = pack_sequences([examples.descriptions[at][MARGIN.name] for at in order])
    return {
        **{f"margins.{name}": array for name, array in packed.items()},
        "margins.counts": np.bincount(examples.species).astype(np.int32),
        "margins.weights": np.array(WEIGHTS.as_tuple(), np.float32),
    }


def _kept_margins(arrays: Arrays) -> tuple[tuple[Symbols, ...], SequenceBank, Integers]:
    """Returns the margins in order of species, a bank of them, and where each species starts."""
    margins = unpack_sequences(
        {name.removeprefix("margins."): arrays[name] for name in arrays if "margins." in name}
    )
    bank = SequenceBank(margins, Weights(*stored(arrays, "margins.weights", 3).tolist()))
    return margins, bank, group_starts(arrays, "margins.counts", len(margins))


def _nearest(arrays: Arrays) -> Scorer:
    _, bank, starts = _kept_margins(arrays)
    return lambda each: -np.minimum.reduceat(bank.distances(each[MARGIN.name]), starts)[None]


def neighbour_votes(distances: Floats, starts: Integers) -> Floats:
    """Returns each species' number among the nearest leaves, less the distance to its nearest.

    A distance is at most 1, so it only orders the species that have as many votes.
    """
    voters = np.argsort(distances, kind="stable")[:NEIGHBOURS]
    votes = np.bincount(np.searchsorted(starts, voters, "right") - 1, minlength=len(starts))
    scores: Floats = votes - np.minimum.reduceat(distances, starts)
    return scores


def _neighbours(arrays: Arrays) -> Scorer:
    _, bank, starts = _kept_margins(arrays)
    return lambda each: neighbour_votes(bank.distances(each[MARGIN.name]), starts)[None]


def similarity(distances: Floats) -> Floats:
    """Returns the SVM's kernel. Normalising crowds distances together, and the power parts them.

    It is not quite positive definite, which libsvm's solver allows.
    """
    kernel: Floats = np.exp(-(distances**4))
    return kernel


def fit_one_against_one(gram: Floats, species: Integers) -> tuple[Floats, Floats]:
    """Returns an SVM for each two species: coefficients by leaf and species, and biases by pair.

    Both are signed so that a positive sum is a vote for the first species of the two.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        machine = SVC(C=COST, kernel="precomputed", class_weight="balanced").fit(gram, species)
    count = species.max() + 1
    sign = -1 if count == 2 else 1  # scikit-learn turns the two-class case round.
    own = species[machine.support_, None]
    others = np.arange(count - 1) + (np.arange(count - 1) >= own)
    duals, biases = np.zeros((len(gram), count)), np.zeros((count, count))
    duals[machine.support_[:, None], others] = sign * machine.dual_coef_.T * np.sign(others - own)
    biases[np.triu_indices(count, 1)] = sign * machine.intercept_
    return duals.astype(np.float32), (biases - biases.T).astype(np.float32)


def pairwise_votes(duals: Floats, biases: Floats, species: Integers) -> Callable[[Floats], Floats]:
    """Returns a function from a leaf's kernel values to each species' share of pairwise wins."""
    order = np.argsort(species, kind="stable")
    starts, duals = np.searchsorted(species[order], np.arange(len(biases))), duals[order]

    def votes(kernel: Floats) -> Floats:
        sums = np.add.reduceat(duals * kernel[order, None], starts)
        shares: Floats = (sums - sums.T + biases > 0).sum(axis=1) / (len(biases) - 1)
        return shares

    return votes


def _fit_and_vote(gram: Floats, species: Integers, tried: Floats) -> Floats:
    return np.array(list(map(pairwise_votes(*fit_one_against_one(gram, species), species), tried)))


def _fit_svm(examples: Examples) -> Arrays:
    examples = examples.where(examples.originals)
    kept = _keep_margins(examples)
    margins, bank, _ = _kept_margins(kept)
    places = np.argsort(np.argsort(examples.species, kind="stable"))
    gram = similarity(np.array([bank.distances(margin) for margin in margins]))
    gram = (gram + gram.T) / 2
    duals, biases = fit_one_against_one(gram, np.sort(examples.species))
    trials = kernel_trials(examples, gram[np.ix_(places, places)], _fit_and_vote)
    return {
        **kept,
        "lms-ksvm.duals": duals,
        "lms-ksvm.biases": biases,
        "lms-ksvm.calibration": fit_calibration(trials, (20, 18)),
    }


def _load_svm(arrays: Arrays) -> Classifier:
    margins, bank, starts = _kept_margins(arrays)
    votes = pairwise_votes(
        stored(arrays, "lms-ksvm.duals", len(margins), len(starts)),
        stored(arrays, "lms-ksvm.biases", len(starts), len(starts)),
        np.searchsorted(starts, np.arange(len(margins)), "right") - 1,
    )
    return calibrated(
        lambda each: votes(similarity(bank.distances(each[MARGIN.name])))[None],
        arrays,
        "lms-ksvm.calibration",
    )


MATCHING = calibrated_method("lms-matching", MARGIN, _keep_margins, _nearest, usual=(35, -13))
KNN = calibrated_method("lms-knn", MARGIN, _keep_margins, _neighbours, usual=(1.2, 2))
KSVM = Method("lms-ksvm", (MARGIN,), _fit_svm, _load_svm)
