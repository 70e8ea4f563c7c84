"""`europe`, trained again without some pictures, and the evidence that it draws from those."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from leafkey.botany.character_table import shipped_table
from leafkey.botany.trees import Tree, is_conifer, tree_named
from leafkey.learning.dataset import Sample
from leafkey.learning.training.describing import Outcome, describe_files, flaws_in
from leafkey.learning.training.trainer import (
    NATURAL,
    gather,
    training_recipe,
    training_samples,
    tree_counts,
)
from leafkey.recognition.belief import BeliefModel, Evidence
from leafkey.recognition.flora.flora import Flora, Species
from leafkey.recognition.limits import Limits
from leafkey.recognition.methods import fused
from leafkey.recognition.methods.fused_training import fit_fused
from leafkey.vision.leaf import Flaw
from models.training_sets import CREDITS, Training

RECIPE = training_recipe([fused.METHOD])
MAIN_COLLECTION = "plantleaves"
"""Too many species rest on it for it to be left out whole."""


class Seen(NamedTuple):
    """One held-out picture. It has no evidence if no leaf was found in it."""

    sample: Sample
    evidence: Evidence | None
    flaws: tuple[Flaw, ...]


@dataclass(frozen=True)
class HeldOut:
    """A flora, and pictures that it was not trained on."""

    name: str
    flora: Flora
    leaves: Sequence[Seen]

    def beliefs(
        self, limits: Limits, only: Sequence[str] = (), without: Tree | None = None
    ) -> BeliefModel:
        """The flora's model of belief with these limits, perhaps with a tree out of the key."""
        flora = replace(self.flora, arrays={**self.flora.arrays, **limits.as_arrays("fused")})
        table = {tree: row for tree, row in shipped_table().items() if tree is not without}
        return BeliefModel(flora, "fused", only, table=table)

    def known(self) -> list[Seen]:
        """The pictures of the flora's species."""
        held = {one.name for one in self.flora.species}
        return [one for one in self.leaves if one.sample.species in held]

    def unknown(self) -> list[Seen]:
        """The pictures of other species. Conifers count only if the flora has learnt of them."""
        held = {tree_named(one.name) or one.name for one in self.flora.species}
        return [
            one
            for one in self.leaves
            if " " in (name := one.sample.species)
            and (tree_named(name) or name) not in held
            and ("outline.conifer" in self.flora.arrays or not is_conifer(name))
        ]


def described(training: Training) -> dict[Sample, Outcome]:
    """The descriptions of every picture that `fused` is trained on."""
    samples = training_samples(training.dataset.samples, fused.METHOD)
    return dict(zip(samples, describe_files([one.path for one in samples], RECIPE), strict=True))


def without(
    name: str,
    is_left_out: Callable[[Sample], bool],
    training: Training,
    outcomes: Mapping[Sample, Outcome],
) -> HeldOut:
    """The flora that the other pictures give, tried on those that are left out."""
    kept = [one for one in outcomes if not is_left_out(one)]
    examples, names = gather(kept, [outcomes[one] for one in kept], training.outsiders)
    arrays, trees = fit_fused(examples), tree_counts(kept)
    flora = Flora(
        name, tuple(Species(one, trees=trees[one]) for one in names), ("fused",), {}, arrays
    )
    return tried(flora, {one: outcomes[one] for one in filter(is_left_out, outcomes)})


def tried(flora: Flora, outcomes: Mapping[Sample, Outcome]) -> HeldOut:
    """What a flora makes of described pictures."""
    score = fused.METHOD.load(flora.arrays)
    leaves = [
        Seen(sample, None, ())
        if isinstance(outcome, str)
        else Seen(sample, Evidence(None, None, *score(outcome[0])), flaws_in(outcome[0]))
        for sample, outcome in outcomes.items()
    ]
    return HeldOut(flora.name, flora, leaves)


def collections(training: Training, outcomes: Mapping[Sample, Outcome]) -> Iterator[HeldOut]:
    """Each lesser collection, left out in turn. Those of one source go together."""
    sources = dict.fromkeys(_source(name) for name in CREDITS if name != MAIN_COLLECTION)
    for source in sources:
        yield without(source, _is_from(source), training, outcomes)


def plain_fold(fold: int, training: Training, outcomes: Mapping[Sample, Outcome]) -> HeldOut:
    """One fold of the main collection's trees, left out."""
    held = without(f"fold {fold}", lambda one: _is_in(fold, one), training, outcomes)
    return replace(held, leaves=[one for one in held.leaves if one.sample.kind != NATURAL])


def photographs(held: HeldOut, fold: int, training: Training) -> HeldOut:
    """That fold's photographs of foliage and of leaves on natural grounds."""
    samples = [one for one in training.dataset.samples if _is_in(fold, one) and one.kind == NATURAL]
    outcomes = describe_files([one.path for one in samples], replace(RECIPE, copies=0))
    return tried(held.flora, dict(zip(samples, outcomes, strict=True)))


def runs(leaves: Sequence[Seen], count: int) -> Iterator[tuple[str, list[Evidence]]]:
    """A species, and the evidence of `count` sound leaves of one of its trees."""
    trees = defaultdict(list)
    for one in leaves:
        if one.evidence and not one.flaws:
            trees[one.sample.species, one.sample.plant].append(one.evidence)
    for (species, _tree), evidence in trees.items():
        for start in range(0, len(evidence) - count + 1, count):
            yield species, evidence[start : start + count]


def _is_in(fold: int, sample: Sample) -> bool:
    return sample.collection == MAIN_COLLECTION and sample.fold == fold


def _source(collection: str) -> str:
    return "clef2013" if collection == "more-trees" else collection


def _is_from(source: str) -> Callable[[Sample], bool]:
    return lambda sample: _source(sample.collection) == source
