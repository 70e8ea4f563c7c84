"""What a method is, and what it learns from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.core.errors import FloraError
from leafkey.vision.descriptors.description import Description, Descriptor

_MOST_OLD_LEAVES = 25
"""However many leaves a species was trained on, new ones weigh against no more than this."""

OTHER_CONIFER, OTHER_TREE = "other conifer", "other tree"
"""The kinds of unknown species that are of no genus that a flora has seen."""

Arrays: TypeAlias = Mapping[str, Floats]
"""All that a flora stores of its methods. Methods that share a model use the same names."""


@dataclass(frozen=True, eq=False)
class Examples:
    """Described pictures with their labels, an entry for each in every field."""

    descriptions: Sequence[Description]
    species: Integers
    """From 0 up, with none left out."""
    trees: Integers
    """Equal for the leaves of one tree. A leaf whose tree is not known is a tree of its own."""
    originals: Integers
    """False for a copy made by `augment`. Each copy follows its original."""
    names: Sequence[str] = ()
    """Of each species, where a method is to learn of genera."""
    outsiders: int = 0
    """How many of the last species are only learnt as what the flora's own are not."""

    @cached_property
    def species_count(self) -> int:
        """How many species the examples cover."""
        return int(self.species.max()) + 1

    @property
    def listed_count(self) -> int:
        """How many species the flora is to name."""
        return self.species_count - self.outsiders

    @property
    def genera(self) -> list[str]:
        """The first word of each species' name."""
        return [name.split()[0] for name in self.names]

    def without_outsiders(self) -> "Examples":
        """The examples of the species that the flora is to name."""
        return self.where(self.species < self.listed_count) if self.outsiders else self

    def vectors(self, *names: str) -> Floats:
        """A row for each example: the named descriptors' values, end to end."""
        return np.array([vector(each, *names) for each in self.descriptions], np.float32)

    def where(self, chosen: Integers) -> "Examples":
        """The examples marked True, with their species numbered afresh in the same order."""
        kept, species = np.unique(self.species[chosen], return_inverse=True)
        return Examples(
            [self.descriptions[at] for at in np.flatnonzero(chosen).tolist()],
            species,
            self.trees[chosen],
            self.originals[chosen],
            [self.names[at] for at in kept.tolist()] if self.names else (),
            int(np.count_nonzero(kept >= self.listed_count)),
        )


class TaughtLeaves(NamedTuple):
    """More leaves of one species."""

    species: int
    """One past the last, for a new species."""
    descriptions: Sequence[Description]
    originals: Sequence[Description]
    """Those of `descriptions` that are not copies."""
    share: float
    """How much of the species' model they should make up: 1 for a new species."""


class Scores(NamedTuple):
    """Log-likelihoods, up to a constant."""

    species: Floats
    unknown_species: float
    """For a species that the flora does not hold."""
    unknown_kinds: Floats = np.zeros(1)
    """Log-likelihoods by which that divides among the flora's `unknown_kinds`."""
    outsiders: Floats = np.zeros(0)
    """For each of the flora's outsiders, its log odds against the mean of its genus."""
    likeness: float = 1.0
    """The cosine to the nearest species or outsider, or 1 if the method does not say."""


Classifier: TypeAlias = Callable[[Description], Scores]


@dataclass(frozen=True)
class Method:
    """A way of ranking species: its descriptors, and how to fit, load and teach its classifier."""

    name: str
    descriptors: tuple[Descriptor, ...]
    fit: Callable[[Examples], Arrays]
    load: Callable[[Arrays], Classifier]
    teach: Callable[[Arrays, TaughtLeaves], Arrays] | None = None
    """Returns the arrays that change. None if the method needs all its training data again."""
    copies: int = 0
    """How many copies of each training leaf to make with `augment`."""
    uses_outsiders: bool = False
    """Whether `fit` may be given examples that have outsiders."""
    added: tuple[Descriptor, ...] = ()
    """Those of `descriptors` that it gained after a release, and that older floras do without."""

    @property
    def needs_leaf(self) -> bool:
        """Whether any of its descriptors needs a segmented leaf."""
        return any(descriptor.needs_leaf for descriptor in self.descriptors)


def vector(description: Description, *names: str) -> Floats:
    return np.concatenate([description[name] for name in names])


def stored(arrays: Arrays, name: str, *shape: int | None) -> Floats:
    """One of a flora's arrays, if it has this shape; None stands for any length."""
    array = arrays.get(name)
    if (
        array is None
        or array.ndim != len(shape)
        or array.size == 0
        or any(want not in (None, have) for want, have in zip(shape, array.shape, strict=True))
    ):
        raise corrupt_flora_error(name)
    return array


def corrupt_flora_error(part: str) -> FloraError:
    return FloraError(f"the flora's {part} is damaged; copy or train it again")


def lesson_share(new_leaves: int, old_leaves: int) -> float:
    """How much of a species' model a lesson's leaves should make up, from 0 to 1."""
    return new_leaves / (new_leaves + min(old_leaves, _MOST_OLD_LEAVES))


def with_row(table: Floats, lesson: TaughtLeaves, row: Floats) -> Floats:
    """A table with a row a species, after a lesson whose own row is `row`."""
    if lesson.species == len(table):
        return np.concatenate((table, row[None])).astype(table.dtype)
    blended = table.copy()
    blended[lesson.species] = (1 - lesson.share) * table[lesson.species] + lesson.share * row
    return blended


def unit(vectors: Floats) -> Floats:
    """The vectors scaled to unit Euclidean length along the last axis, as float32."""
    vectors = vectors.astype(np.float32, copy=False)
    scaled: Floats = vectors / (np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)) + 1e-9)
    return scaled


def tree_weights(trees: Integers) -> Floats:
    """Each leaf's weight: one over the square root of its tree's number of leaves.

    Forty leaves of one tree say more than one leaf does, but not forty times more.
    """
    weights: Floats = np.bincount(trees)[trees] ** -0.5
    return weights


def group_means(values: Floats, groups: Integers, weights: Floats, count: int = 0) -> Floats:
    """A row for each group, and `count` rows at least. A group with no members gets zeros."""
    sizes = np.bincount(groups, minlength=count)
    members = np.split(np.argsort(groups, kind="stable"), np.cumsum(sizes)[:-1])
    return np.array([weights[at] @ values[at] / (weights[at].sum() or 1) for at in members])


def scatter(values: Floats, weights: Floats) -> Floats:
    """The weighted sum of each row's outer product with itself, as float64."""
    scaled = values * np.sqrt(weights, dtype=np.float32)[:, None]
    total: Floats = (scaled.T @ scaled).astype(np.float64)
    return total


def as_directions(rows: Floats, levels: int = 63) -> Integers:
    """Each row scaled and rounded to whole numbers from -`levels` to `levels`."""
    scaled: Floats = np.rint(rows * levels / (np.abs(rows).max(axis=1, keepdims=True) + 1e-9))
    return scaled.astype(np.int8)
