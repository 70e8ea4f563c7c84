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
"""The most trained leaves of a species that the leaves of a lesson are weighed against."""

OTHER_CONIFER, OTHER_TREE = "other conifer", "other tree"
"""The kinds of unknown species that are of no genus that a flora has seen."""

Arrays: TypeAlias = Mapping[str, Floats]
"""All that a flora stores of its methods. Methods that share a model use the same names."""


@dataclass(frozen=True, eq=False)
class Examples:
    """Described pictures with their labels, an entry for each in every field."""

    descriptions: Sequence[Description]
    species: Integers
    """Each example's species, numbered from 0 with none left out."""
    trees: Integers
    """Each example's tree, as a number. A leaf whose tree is not known is a tree of its own."""
    originals: Integers
    """Whether each is an original, and not a copy by `augment`. Copies follow their original."""
    names: Sequence[str] = ()
    """The name of each species, if a method is to learn of genera."""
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
        """Returns the examples of the species that the flora is to name."""
        return self.where(self.species < self.listed_count) if self.outsiders else self

    def vectors(self, *names: str) -> Floats:
        """Returns a row for each example: the named descriptors' values, end to end."""
        return np.array([vector(each, *names) for each in self.descriptions], np.float32)

    def where(self, chosen: Integers) -> "Examples":
        """Returns the examples marked True, with their species renumbered in the same order."""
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
    """The index of the species, which is one past the last for a new one."""
    descriptions: Sequence[Description]
    originals: Sequence[Description]
    """The `descriptions` that are not of copies."""
    share: float
    """How much of the species' model they should make up: 1 for a new species."""


class Scores(NamedTuple):
    """One leaf's log-likelihoods, up to a constant."""

    species: Floats
    """The log-likelihood of each species of the flora."""
    unknown_species: float
    """The log-likelihood of a species that the flora does not hold."""
    unknown_kinds: Floats = np.zeros(1)
    """The log-likelihoods by which that divides among the flora's `unknown_kinds`."""
    outsiders: Floats = np.zeros(0)
    """The log odds of each of the flora's outsiders against the mean of its genus."""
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
    """A function that gives the arrays that a lesson changes, or None if it cannot be taught."""
    copies: int = 0
    """How many copies of each training leaf to make with `augment`."""
    uses_outsiders: bool = False
    """Whether `fit` may be given examples that have outsiders."""
    added: tuple[Descriptor, ...] = ()
    """The `descriptors` that it gained after a release, and that older floras do without."""

    @property
    def needs_leaf(self) -> bool:
        """Whether any of its descriptors needs a segmented leaf."""
        return any(descriptor.needs_leaf for descriptor in self.descriptors)


def vector(description: Description, *names: str) -> Floats:
    """Returns the named descriptors' values, end to end."""
    return np.concatenate([description[name] for name in names])


def stored(arrays: Arrays, name: str, *shape: int | None) -> Floats:
    """Returns one of a flora's arrays. Raises `FloraError` unless it has this shape.

    None in the shape stands for any length.
    """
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
    """Returns the error that says that a part of a flora is damaged."""
    return FloraError(f"the flora's {part} is damaged; copy or train it again")


def lesson_share(new_leaves: int, old_leaves: int) -> float:
    """Returns how much of a species' model a lesson's leaves should make up, from 0 to 1."""
    return new_leaves / (new_leaves + min(old_leaves, _MOST_OLD_LEAVES))


def with_row(table: Floats, lesson: TaughtLeaves, row: Floats) -> Floats:
    """Returns a table with a row a species, after a lesson whose own row is `row`."""
    if lesson.species == len(table):
        return np.concatenate((table, row[None])).astype(table.dtype)
    blended = table.copy()
    blended[lesson.species] = (1 - lesson.share) * table[lesson.species] + lesson.share * row
    return blended


def unit(vectors: Floats) -> Floats:
    """Returns the vectors scaled to unit Euclidean length along the last axis, as float32."""
    vectors = vectors.astype(np.float32, copy=False)
    scaled: Floats = vectors / (np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)) + 1e-9)
    return scaled


def tree_weights(trees: Integers) -> Floats:
    """Returns each leaf's weight: one over the square root of its tree's number of leaves.

    Forty leaves of one tree say more than one leaf does, but not forty times more.
    """
    weights: Floats = np.bincount(trees)[trees] ** -0.5
    return weights


def group_means(values: Floats, groups: Integers, weights: Floats, count: int = 0) -> Floats:
    """Returns each group's weighted mean, in `count` rows or more. An empty group gets zeros."""
    sizes = np.bincount(groups, minlength=count)
    members = np.split(np.argsort(groups, kind="stable"), np.cumsum(sizes)[:-1])
    return np.array([weights[at] @ values[at] / (weights[at].sum() or 1) for at in members])


def scatter(values: Floats, weights: Floats) -> Floats:
    """Returns the weighted sum of each row's outer product with itself, as float64."""
    scaled = values * np.sqrt(weights, dtype=np.float32)[:, None]
    total: Floats = (scaled.T @ scaled).astype(np.float64)
    return total


def as_directions(rows: Floats, levels: int = 63) -> Integers:
    """Returns each row scaled and rounded to whole numbers from -`levels` to `levels`."""
    scaled: Floats = np.rint(rows * levels / (np.abs(rows).max(axis=1, keepdims=True) + 1e-9))
    return scaled.astype(np.int8)
