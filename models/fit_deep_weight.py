"""Fits the second opinion's share of the evidence, on collections left out, and measures it.

`models.rebuild` calls it. It needs the `deep` extra and `leafkey fetch deep`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.core.errors import NoLeafError
from leafkey.learning.training.describing import describe_files
from leafkey.learning.training.trainer import gather, training_recipe
from leafkey.recognition.belief import Evidence
from leafkey.recognition.deep.method import METHOD
from leafkey.recognition.deep.network import LONE
from leafkey.recognition.identification import Status
from leafkey.recognition.limits import Limits
from leafkey.recognition.methods.fused_model import known_in_outline_only
from leafkey.recognition.second_opinion import with_deep_term
from leafkey.recognition.verdict import decide
from models.fit_limits import species_weights
from models.held_out import HeldOut
from models.training_sets import Training, for_deep

_WEIGHTS = (0.0, 0.2, 0.35, 0.5, 0.65)
_LEAST_GAIN = 0.01
"""The least gain in top-1 that is more than chance, and worth the wait for the network."""
_UNKNOWN_STRIDE = 4
"""One leaf in so many of the unknown species is tried, since the network is slow."""


class _Leaf(NamedTuple):
    species: str
    quick: Evidence
    deep: Floats


def fit_deep_weight(held_out: Sequence[HeldOut], training: Training, limits: Limits) -> float:
    """The weight with the best top-1, of those that give no more wrong names than none does."""
    leaves = [list(_scored(held, training)) for held in held_out]
    rates = {weight: _rates(held_out, leaves, limits, weight) for weight in _WEIGHTS}
    print("deep's weight: top-1, named, and of all leaves, known and unknown, wrongly named")
    for weight, figures in rates.items():
        print(f"{weight:.2f}:", *(f"{figure:.3f}" for figure in figures))
    harmless = [weight for weight in _WEIGHTS if sum(rates[weight][2:]) <= sum(rates[0][2:])]
    best = max(harmless, key=lambda weight: rates[weight][0])
    return best if rates[best][0] >= rates[0][0] + _LEAST_GAIN else 0.0


def _scored(held: HeldOut, training: Training) -> Iterator[_Leaf]:
    """The sound, lone leaves of a collection, with the scores of a head that never saw it."""
    recipe, left_out = training_recipe([METHOD]), {one.sample for one in held.leaves}
    kept = replace(
        training.dataset,
        samples=tuple(one for one in training.dataset.samples if one not in left_out),
    )
    samples = for_deep(training._replace(dataset=kept)).dataset.samples
    examples, names = gather(samples, describe_files([one.path for one in samples], recipe))
    score = METHOD.load(METHOD.fit(examples))
    order = [names.index(one.name) for one in held.flora.species]
    tried = [one for one in held.known() + held.unknown()[::_UNKNOWN_STRIDE] if not one.flaws]
    outcomes = describe_files([one.sample.path for one in tried], recipe)
    for (sample, quick, _flaws), outcome in zip(tried, outcomes, strict=True):
        if quick and not isinstance(outcome, str) and outcome[0][LONE.name][0]:
            try:
                yield _Leaf(sample.species, quick, score(outcome[0]).species[order])
            except NoLeafError:
                continue


def _rates(
    held_out: Sequence[HeldOut], leaves: list[list[_Leaf]], limits: Limits, weight: float
) -> list[float]:
    rows: dict[bool, list[tuple[str, bool, bool]]] = {True: [], False: []}
    for held, its_leaves in zip(held_out, leaves, strict=True):
        model, names = held.beliefs(limits), {one.name for one in held.flora.species}
        unseen = known_in_outline_only(held.flora.arrays, len(names))
        for species, quick, deep in its_leaves:
            answer = decide(model.weigh(with_deep_term(quick, deep, weight, unseen), (), {}), "", 1)
            is_right, is_named = (
                answer.candidates[0].species == species,
                answer.status is Status.IDENTIFIED,
            )
            rows[species in names].append((f"{held.name} {species}", is_right, is_named))
    labels, right, named = map(np.array, zip(*rows[True], strict=True))
    others, _right, misnamed = map(np.array, zip(*rows[False], strict=True))
    known = species_weights(labels.tolist()) @ np.transpose([right, named, named & ~right])
    return [*known.tolist(), float(species_weights(others.tolist()) @ misnamed)]
