"""Turning a method's raw scores into probabilities that hold for trees it has never seen.

The method is fitted again without some trees, and without some species altogether. How it then
scores those leaves sets the weight of each of its terms, and the score of "none of these". That
score rises with the best species' own, so that a low best score lowers the confidence without
flattening the odds between species.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.recognition.methods.method import (
    Arrays,
    Classifier,
    Examples,
    Scores,
    scatter,
    stored,
    tree_weights,
)
from leafkey.vision.descriptors.description import Description

Scorer: TypeAlias = Callable[[Description], Floats]
"""A function that gives raw scores, by term and species. A higher score is likelier."""

UNKNOWN_SHARE = 0.06
"""How often a leaf is assumed to be of a species outside the flora."""
_CONIFER_SHARE = 0.03
"""How often it is assumed to be an unknown conifer besides, where a flora can tell them."""
FEWEST_SPECIES = 5
"""The fewest species of which one can be held out to stand for an unknown species."""
_OUTLIER_PROBABILITY = 0.003
"""The probability below which a leaf is taken to be mislabelled, and has little weight."""
_FOLDS = 4
_MOST_LEAVES_A_FOLD = 1800
_MOST_NEWTON_STEPS = 40
_CONVERGED = 1e-3
"""The squared Newton decrement, in nats, below which the fit stops."""
_LEAST_WEIGHT_SHARE = 0.02
"""The least weight that a term is given, as a share of its usual weight."""
_MOST_SLOPE_SHARE = 0.8
"""How fast an unknown species' score may follow the best, over the first term's weight."""
_DOUBTED_SHARE = 0.1
"""The share of known leaves to doubt, where there are no unknown species to learn from."""


@dataclass(frozen=True, eq=False)
class Trial:
    """The scores of held-out leaves under one refitted model."""

    terms: Floats
    """The raw scores, by leaf, term and species."""
    truths: Integers
    """Each leaf's species. An unknown one has the number after the last."""
    weights: Floats


@dataclass(frozen=True, eq=False)
class Choices:
    """Held-out leaves, as choices between answers whose scores are linear in some parameters."""

    design: Floats
    """The design matrix, by leaf, answer and parameter."""
    truths: Integers
    weights: Floats
    sorts: Integers
    """Each leaf's sort: 0 if its species is known, 1 if not, and 2 for an unknown conifer."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The leaves that one inner fold tries."""

    examples: Examples
    rows: Integers
    """The leaves' places in `examples`."""
    truths: Integers
    """Each leaf's place among the fold's species. Any other has the number after the last."""
    weights: Floats

    @property
    def descriptions(self) -> list[Description]:
        """Each leaf's description."""
        return [self.examples.descriptions[at] for at in self.rows.tolist()]

    @property
    def names(self) -> list[str]:
        """The name of each leaf's species."""
        return [self.examples.names[at] for at in self.examples.species[self.rows].tolist()]

    def where(self, chosen: Integers) -> "HeldOut":
        """Returns the leaves marked True."""
        return HeldOut(self.examples, self.rows[chosen], self.truths[chosen], self.weights[chosen])


def inner_folds(examples: Examples) -> Iterator[tuple[Examples, HeldOut]]:
    """Yields the examples to fit on and the leaves to try, for each inner fold."""
    trees, first, tree_of = np.unique(examples.trees, return_index=True, return_inverse=True)
    # Dealing the trees out in order of species spreads each species over the folds.
    turn = np.empty(len(trees), np.intp)
    turn[np.argsort(examples.species[first], kind="stable")] = np.arange(len(trees))
    weights = tree_weights(tree_of)
    for fold in range(_FOLDS):
        out = turn[tree_of] % _FOLDS == fold
        if examples.species_count >= FEWEST_SPECIES:
            out |= examples.species % 12 == 3 * fold % examples.species_count
        known = np.unique(examples.species[~out])
        known = known[known < examples.listed_count]
        if len(known) < 2 or not out.any():
            continue
        # Users' pictures are mostly better than the copies: one copy for two originals.
        tried = np.flatnonzero(out & examples.originals)
        copies = np.flatnonzero(out & ~examples.originals)
        tried = np.concatenate((tried, copies[:: max(1, 2 * len(copies) // max(1, len(tried)))]))
        tried = tried[:: 1 + len(tried) // _MOST_LEAVES_A_FOLD]
        species = examples.species[tried]
        truths = np.where(np.isin(species, known), np.searchsorted(known, species), len(known))
        yield examples.where(~out), HeldOut(examples, tried, truths, weights[tried])


def fit_softmax(trials: Sequence[Choices], prior: Floats, precisions: Floats) -> Floats:
    """Returns the parameters, by multinomial logistic regression with a Gaussian prior.

    It is solved by Newton's method. With few held-out leaves, the result stays near `prior`.
    """
    shares = _balanced(trials)

    def loss(point: Floats) -> tuple[float, Floats, Floats]:
        gradient, hessian = precisions * (point - prior), np.diag(precisions)
        total = float(gradient @ (point - prior)) / 2
        for trial, weight in zip(trials, shares, strict=True):
            chances = np.exp(log_softmax(trial.design @ point.astype(np.float32)))
            truths = (np.arange(len(chances)), trial.truths)
            centred = trial.design - chances[:, None] @ trial.design
            chance = chances[truths]
            total -= weight @ np.log(chance + _OUTLIER_PROBABILITY)
            weight = weight * chance / (chance + _OUTLIER_PROBABILITY)
            gradient -= weight @ centred[truths]
            hessian += scatter(centred.reshape(-1, len(prior)), (chances * weight[:, None]).ravel())
        return total, gradient, hessian

    point = prior
    total, gradient, hessian = loss(point)
    step = np.linalg.solve(hessian, gradient)
    for _ in range(_MOST_NEWTON_STEPS):
        if gradient @ step < _CONVERGED:
            break
        tried = loss(point - step)
        if tried[0] < total:
            point, (total, gradient, hessian) = point - step, tried
            step = np.linalg.solve(hessian, gradient)
        else:
            step /= 3
    return point


def fit_calibration(trials: Sequence[Trial], usual: Sequence[float]) -> Floats:
    """Returns each term's weight, an unknown species' score, and its slope on the best score.

    With few held-out leaves, it stays near `usual`, which leaves out the last.
    """
    prior = np.array([*usual, 0.0])
    choices = [
        Choices(_design(one.terms), one.truths, one.weights, one.truths == one.terms.shape[2])
        for one in trials
    ]
    point = fit_softmax(choices, prior, 8 / (np.array([*usual, usual[0]]) ** 2 + 1))
    # A negative weight would rank species backwards on the word of a few odd leaves.
    weights = np.maximum(point[:-2], _LEAST_WEIGHT_SHARE * prior[:-2])
    # And a better match must never make an unknown species likelier.
    follows = min(point[-1], _MOST_SLOPE_SHARE * weights[0])
    return np.array([*weights, point[-2], follows], np.float32)


def fit_without_unknowns(trials: Sequence[Trial], usual: Sequence[float]) -> Floats:
    """Returns a calibration for one term, where no species can be held out as unknown.

    A score that few known leaves fall to is taken to mean an unknown species.
    """
    calibration = fit_calibration(trials, usual)
    if trials:
        bar = np.quantile(
            np.concatenate([one.terms[:, 0].max(axis=1) for one in trials]), _DOUBTED_SHARE
        )
        weight, _, follows = calibration
        calibration[1] = (weight - follows) * bar + np.log(UNKNOWN_SHARE / (1 - UNKNOWN_SHARE))
    return calibration


def calibrate(
    examples: Examples,
    fit: Callable[[Examples], Arrays],
    load: Callable[[Arrays], Scorer],
    usual: Sequence[float],
) -> Floats:
    """Returns a method's `fit_calibration`, from refitting it on each of the `inner_folds`."""
    trials = []
    for training, tried in inner_folds(examples):
        terms = np.array(list(map(load(fit(training)), tried.descriptions)))
        trials.append(Trial(terms, tried.truths, tried.weights))
    return fit_calibration(trials, usual)


def calibrated(score: Scorer, arrays: Arrays, name: str, terms: int = 1) -> Classifier:
    """Returns a classifier that turns raw scores into log-likelihoods by a stored calibration."""
    calibration = stored(arrays, name, terms + 2)
    weights, (unknown_species, follows) = calibration[:-2], calibration[-2:].tolist()

    def classifier(description: Description) -> Scores:
        raw = score(description)
        return Scores(weights @ raw, unknown_species + follows * float(raw[0].max()))

    return classifier


def log_softmax(scores: Floats) -> Floats:
    """Returns the scores as log probabilities along the last axis."""
    scores = scores - scores.max(axis=-1, keepdims=True)
    logs: Floats = scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))
    return logs


def _design(terms: Floats) -> Floats:
    """Returns the design matrix by leaf, answer and parameter. The last answer is the unknown."""
    leaves, count, species = terms.shape
    design = np.zeros((leaves, species + 1, count + 2))
    design[:, :-1, :-2] = terms.transpose(0, 2, 1)
    design[:, -1, -2] = 1
    design[:, -1, -1] = terms[:, 0].max(axis=1)
    return design


def _balanced(trials: Sequence[Choices]) -> list[Floats]:
    """Returns the trials' weights, with each sort of leaf scaled to its assumed share."""
    shares = np.array([1 - UNKNOWN_SHARE, UNKNOWN_SHARE, _CONIFER_SHARE])
    totals = sum((np.bincount(one.sorts, one.weights, 3) for one in trials), np.zeros(3))
    scales = shares / shares[0] * totals[0] / np.where(totals, totals, 1)
    return [trial.weights * scales[trial.sorts.astype(int)] for trial in trials]


def kernel_trials(
    examples: Examples, gram: Floats, fit_and_score: Callable[[Floats, Integers, Floats], Floats]
) -> list[Trial]:
    """Returns a kernel method's trial on each of the `inner_folds`.

    `fit_and_score` takes the kernel among the training leaves, their species, and the kernel from
    each held-out leaf to them. It returns scores by held-out leaf and species.
    """
    numbered = replace(examples, descriptions=[{"row": np.array(at)} for at in range(len(gram))])
    trials = []
    for training, held_out in inner_folds(numbered):
        known = [each["row"] for each in training.descriptions]
        tried = [each["row"] for each in held_out.descriptions]
        scores = fit_and_score(
            gram[np.ix_(known, known)], training.species, gram[np.ix_(tried, known)]
        )
        trials.append(Trial(scores[:, None], held_out.truths, held_out.weights))
    return trials
