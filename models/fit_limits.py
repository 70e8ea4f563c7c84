"""Fits the limits that `europe` stores, on collections left out. `models.rebuild` calls it.

What weighs evidence is fitted by maximum likelihood. Each pair of costs is the one that gives the
most right names while holding the rates of wrong ones below.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np

from leafkey.botany.trees import is_conifer, tree_named
from leafkey.core.arrays import Floats
from leafkey.learning.evaluation.key_trial import (
    BEGINNER,
    questioned,
    second_labelling,
    simulated_person,
)
from leafkey.recognition.belief import Belief
from leafkey.recognition.limits import Limits
from leafkey.recognition.verdict import Proposal, propose_conifer, propose_genus, propose_species
from leafkey.vision.leaf import DOUBTFUL_OUTLINE, Flaw
from models.held_out import HeldOut, runs

WRONG_AMONG_NAMED = 0.045
"""The share of names that may be wrong, among those given to the flora's own species."""
UNKNOWN_NAMED = 0.05
"""The share of other species' leaves that may be named: alone, with a list, or several at once."""
KEYED_WRONG_AMONG_NAMED, KEYED_UNKNOWN_NAMED = 0.06, 0.2
"""The same two after a simulated beginner's answers, for trees that even the table lacks.

Such trees are rare, and a rate of 0.1 for them would leave every pine and spruce without a name.
"""
WRONG_GENUS = 0.04
"""The share of leaves that may get a wrong genus, whether or not the flora has their own."""
BROADLEAF_AS_CONIFER = 0.001
UNLIKE_ITS_GENUS, UNLIKE_ANY_TREE = 0.03, 0.1
"""Shares that fall under the least likeness: of right genera, and for a conifer, of all leaves."""

_KNOWN_COSTS = (1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 9.0)
"""The costs that are tried. They start at 1, so that an answer is always likelier than not."""
_UNKNOWN_COSTS = np.geomspace(1, 300, 120).tolist()
_SHARES = np.linspace(0.05, 0.95, 10).tolist()


class Step(NamedTuple):
    """A proposal that was put to the rule, and whether it was true."""

    right: float
    unknown: float
    is_true: bool
    is_of_picture: bool = False
    """Whether it is a species from pictures alone, whose costs are fitted before the others."""
    likeness: float = 1.0


Trials = dict[str, list[tuple[str, list[Step]]]]
"""Each tree's label and its proposals in turn, by the sort of trial. The first safe one counts."""
_NO_PROPOSAL = Step(0, 1, False)


def fit_weighing(held_out: Sequence[HeldOut], photographs: HeldOut) -> Limits:
    """The correlation of a tree's leaves, and how far flawed pictures are trusted."""

    def of_threes(correlation: float) -> Iterator[float]:
        for held in held_out:
            model = held.beliefs(Limits(leaf_correlation=correlation))
            for species, leaves in runs(held.known(), 3):
                yield _chance_of(species, model.weigh(model.pooled(leaves), (), {}))

    def of_flawed(doubtful: bool, trust: float) -> Iterator[float]:
        for held in (*held_out, photographs):
            model = held.beliefs(Limits(flawed_trust=trust, doubtful_trust=trust))
            for sample, evidence, flaws in held.known():
                if flaws and DOUBTFUL_OUTLINE.isdisjoint(flaws) != doubtful:
                    yield _chance_of(sample.species, model.weigh(evidence, flaws, {}))

    return Limits(
        leaf_correlation=most_likely(of_threes, _SHARES),
        flawed_trust=most_likely(partial(of_flawed, False), _SHARES),
        doubtful_trust=most_likely(partial(of_flawed, True), _SHARES),
    )


def most_likely(chances: Callable[[float], Iterable[float]], values: Sequence[float]) -> float:
    """The value under which the true answers have the greatest joint probability."""
    return max(values, key=lambda value: np.log(np.array(list(chances(value))) + 1e-4).sum())


def trials(held: HeldOut, weighing: Limits) -> Trials:
    """What the rule would be asked of one collection's leaves."""
    found: Trials = defaultdict(list)
    model, random = held.beliefs(weighing), Random(0)
    listing = held.beliefs(weighing, [one.name for one in held.flora.species[1:]])
    genera, reduced = model.weigh(None, (), {}).outcomes.kinds, {}

    def add(sort: str, species: str, *steps: Step) -> None:
        found[sort].append((f"{held.name} {species}", list(steps)))

    for group, leaves in (("known", held.known()), ("unknown", held.unknown())):
        for sample, evidence, flaws in (one for one in leaves if one.evidence):
            belief, truth = model.weigh(evidence, flaws, {}), sample.species
            named, genus = _species_step(belief, truth), truth.split()[0]
            add(group, truth, named)
            add(
                "known genus" if genus in genera else "unknown genus",
                truth,
                named._replace(is_true=propose_species(belief).name.split()[0] == genus),
                _step(propose_genus(belief), genus, flaws)._replace(likeness=belief.likeness),
            )
            if "outline.conifer" in held.flora.arrays and not is_conifer(genus):
                add("broadleaf", truth, Step(propose_conifer(belief).right, 0, False))
            if group == "unknown":
                add("listed", truth, _species_step(listing.weigh(evidence, flaws, {}), truth))
            if (tree := tree_named(truth)) and tree in second_labelling():
                if group == "unknown":
                    if tree not in reduced:
                        reduced[tree] = held.beliefs(weighing, without=tree)
                    belief = reduced[tree].weigh(evidence, flaws, {})
                person = simulated_person(tree, BEGINNER, random)
                beliefs = questioned(belief, person, 5)
                add(f"keyed {group}", truth, *(_species_step(one, truth) for one in beliefs))
    for count in (3, 5):
        for truth, pool in runs(held.unknown(), count):
            belief = model.weigh(model.pooled(pool), (), {})
            add(f"{count} leaves", truth, _species_step(belief, truth))
    return found


def fit_costs(each: Iterable[Trials], weighing: Limits) -> Limits:
    """The limits with every cost fitted, from the `trials` of several collections."""
    pooled: Trials = defaultdict(list)
    for found in each:
        for sort, trees in found.items():
            pooled[sort] += trees
    sorts = {sort: _Steps.of(trees) for sort, trees in pooled.items()}

    def best(aim: str, among_named: float, most: dict[str, float], species: Costs | None) -> Costs:
        def merit(costs: Costs) -> tuple[bool, float]:
            rates = {sort: sorts[sort].rates(species or costs, costs) for sort in {aim, *most}}
            right, wrong = rates[aim]
            excess = (rates[sort][1] - most[sort] for sort in most)
            worst = max(wrong - among_named * (right + wrong), *excess)
            return (True, right) if worst <= 0 else (False, -worst)

        # An unknown tree is never cheaper to misname than a known one.
        pairs = product(_KNOWN_COSTS, _UNKNOWN_COSTS)
        return max((Costs(*pair) for pair in pairs if pair[1] >= pair[0]), key=merit)

    unknowns = dict.fromkeys(("unknown", "listed", "3 leaves", "5 leaves"), UNKNOWN_NAMED)
    species = best("known", WRONG_AMONG_NAMED, unknowns, None)
    keyed_unknowns = {"keyed unknown": KEYED_UNKNOWN_NAMED}
    keyed = best("keyed known", KEYED_WRONG_AMONG_NAMED, keyed_unknowns, species)
    wrong_genera = dict.fromkeys(("known genus", "unknown genus"), WRONG_GENUS)
    genus = best("known genus", 1, wrong_genera, species)
    conifer = float(np.quantile(sorts["broadleaf"].proposals.right, 1 - BROADLEAF_AS_CONIFER))
    genera = [steps[-1] for _label, steps in pooled["known genus"]]
    given = [one for one in genera if one.is_true and Proposal("", *one[:2]).is_safe(*genus)]
    return Limits(
        *species,
        *keyed,
        *genus,
        max(_KNOWN_COSTS[0], conifer / (1 - conifer)),
        float(np.quantile([one.likeness for one in given], UNLIKE_ITS_GENUS)),
        float(np.quantile([one.likeness for one in genera], UNLIKE_ANY_TREE)),
        weighing.leaf_correlation,
        weighing.flawed_trust,
        weighing.doubtful_trust,
    )


class Costs(NamedTuple):
    """The cost of a wrong answer if the tree is another that has a name, and if it is not."""

    known: float
    unknown: float


@dataclass(frozen=True)
class _Steps:
    """The trials of one sort as arrays, by tree and step."""

    proposals: Proposal
    is_true: Floats
    is_of_picture: Floats
    weights: Floats

    @classmethod
    def of(cls, trees: list[tuple[str, list[Step]]]) -> "_Steps":
        most = max(len(steps) for _label, steps in trees)
        padded = [steps + [_NO_PROPOSAL] * (most - len(steps)) for _label, steps in trees]
        right, unknown, is_true, is_of_picture, _ = np.moveaxis(np.array(padded, float), -1, 0)
        weights = species_weights([label for label, _steps in trees])
        return cls(Proposal("", right, unknown), is_true > 0, is_of_picture > 0, weights)

    def rates(self, of_picture: Costs, others: Costs) -> tuple[float, float]:
        """The shares of trees that get a right answer, and a wrong one."""
        is_safe = self.proposals.is_safe
        safe = np.where(self.is_of_picture, is_safe(*of_picture), is_safe(*others))
        given, is_true = safe.any(axis=1), self.is_true[np.arange(len(safe)), safe.argmax(axis=1)]
        return float(self.weights @ (given & is_true)), float(self.weights @ (given & ~is_true))


def species_weights(labels: Sequence[str]) -> Floats:
    """Each trial's share of a rate. Every label counts alike, however many leaves it has."""
    _labels, which, counts = np.unique(labels, return_inverse=True, return_counts=True)
    weights: Floats = 1 / (counts[which] * len(counts))
    return weights


def _species_step(belief: Belief, truth: str) -> Step:
    flaws = () if belief.is_keyed else belief.flaws
    return _step(propose_species(belief), truth, flaws)._replace(is_of_picture=not belief.is_keyed)


def _step(proposal: Proposal, truth: str, flaws: tuple[Flaw, ...]) -> Step:
    if flaws or not proposal.name:
        return _NO_PROPOSAL
    return Step(proposal.right, proposal.unknown, proposal.name == truth)


def _chance_of(species: str, belief: Belief) -> float:
    return float(belief.chances[belief.model.flora.index(species)])
