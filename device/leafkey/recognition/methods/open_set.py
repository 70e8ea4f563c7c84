"""Open-set scoring: a log-likelihood for each species, and for each kind of plant that is none.

The kinds are another species of each genus, another conifer, and another plant. Each score is a
weighted sum of the terms below, and the weights are fitted on held-out trees and species.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from leafkey.botany.trees import all_species, is_conifer, tree_named
from leafkey.core.arrays import Floats
from leafkey.recognition.methods.method import (
    OTHER_CONIFER,
    OTHER_TREE,
    Arrays,
    Examples,
    Scores,
    TaughtLeaves,
    corrupt_flora_error,
    stored,
)

SOFTNESS = 12.0
"""The inverse temperature of a soft maximum: a cosine that is 1/12 lower counts 1/e as much."""
UNKEYED = "-"
"""A flora stores this in place of the name of an outsider that the key lacks."""
_MOST_COUNTED = 255


class _Term(IntEnum):
    SPECIES_COSINE = 0
    CONIFER_ODDS = auto()
    GENUS = auto()
    GENUS_COSINE = auto()
    """The soft maximum of the cosines of a genus's species and outsiders."""
    GENUS_BEST_COSINE = auto()
    """The best cosine of any species. A leaf that fits one is seldom another's relative."""
    OTHER = auto()
    OTHER_BEST_COSINE = auto()
    OTHER_CONIFER = auto()
    # Floras of release 1.1 have only the terms above.
    SPECIES_RELATIVES = auto()
    """How much better than a species its genus fits."""
    SPECIES_FEW_LEAVES = auto()
    """One over its number of leaves. The mean of very few is noisy, and so fits less well."""
    SPECIES_FEW_TREES = auto()
    GENUS_MEMBERS = auto()
    """The logarithm of their number, since a soft maximum over many is high by chance."""
    GENUS_UNLISTED = auto()
    """The logarithm of the number of its species that the table has and the flora lacks."""


_FIRST_TERMS = _Term.SPECIES_RELATIVES
USUAL_WEIGHTS = np.array([18, 1, -1, 22, -8, 3, 7, 0, 5, 5, -0.7, -1, 1.5])
PRIOR_DEVIATIONS = np.array([6, 0.7, 3, 6, 4, 3, 4, 2, 2, 0.5, 0.3, 0.5, 0.5])


class Measured(NamedTuple):
    """What the terms are made from, with a row for each leaf."""

    cosines: Floats
    """The cosine to each species, and then to each outsider."""
    conifer_odds: Floats | None
    """The log odds of a conifer, or None if the flora has seen too few conifers."""


def fit_genera(examples: Examples) -> Arrays:
    """Returns the genus of each species and outsider, and what the terms need to know of each."""
    count, (genera, members) = (
        examples.listed_count,
        np.unique(examples.genera, return_inverse=True),
    )
    conifers = np.array([is_conifer(genus) for genus in genera], np.uint8)
    held = set(map(tree_named, examples.names[:count]))
    unlisted = Counter(tree.genus for tree in all_species() if tree not in held)
    of_trees = examples.species[np.unique(examples.trees, return_index=True)[1]]
    samples = np.bincount(examples.species, examples.originals), np.bincount(of_trees)
    arrays = {
        "names": _as_lines(genera),
        "members": members.astype(np.int16),
        "conifers": conifers,
        "conifer_species": conifers[members[:count]],
        "unlisted": _as_counts([unlisted[genus] for genus in genera]),
        "samples": _as_counts(np.transpose(samples)[:count]),
    }
    if examples.outsiders:
        from leafkey.botany.character_table import states_of  # Only training needs the table.

        keyed = (name if states_of(name) else UNKEYED for name in examples.names[count:])
        arrays["outsiders"] = _as_lines(keyed)
    return {f"genera.{name}": array for name, array in arrays.items()}


def teach_genera(arrays: Arrays, lesson: TaughtLeaves, conifer_odds: Floats | None) -> Arrays:
    """Returns the arrays that a lesson changes. A new species is a conifer if it looks like one."""
    changed, conifers = {}, arrays["genera.conifer_species"]
    is_new = lesson.species == len(conifers)
    if is_new:
        looks_so = conifer_odds is not None and conifer_odds.mean() > 0
        changed["genera.conifer_species"] = np.append(conifers, looks_so).astype(np.uint8)
    if "genera.samples" in arrays:
        samples = np.pad(arrays["genera.samples"].astype(int), ((0, int(is_new)), (0, 0)))
        samples[lesson.species] += len(lesson.originals), 1
        changed["genera.samples"] = _as_counts(samples)
    return changed


class OpenSet:
    """Every outcome for a flora: its species, then its genera, another conifer, another plant."""

    def __init__(self, arrays: Arrays, trained: int) -> None:
        self._kinds = unknown_kinds(arrays, "fused")
        genera = len(self._kinds) - 2
        self._members = stored(arrays, "genera.members", None).astype(np.intp)
        if not 0 <= self._members.min() <= self._members.max() < genera:
            raise corrupt_flora_error("genera.members")
        self._sizes = np.maximum(np.bincount(self._members, minlength=genera), 1)
        of_species = stored(arrays, "genera.conifer_species", None)
        of_genera = stored(arrays, "genera.conifers", genera)
        self.is_conifer = np.concatenate((of_species, of_genera, [1, 0])).astype(np.float32)
        self._trained, self.species_count = trained, len(of_species)

        self._constant = np.zeros((len(_Term), len(self.is_conifer)), np.float32)
        species, kinds = (
            self._constant[:, : self.species_count],
            self._constant[:, self.species_count : -2],
        )
        kinds[_Term.GENUS] = self._constant[_Term.OTHER, -2:] = 1
        self._constant[_Term.OTHER_CONIFER, -2] = 1
        self._is_of_release_1_1 = "genera.samples" not in arrays
        if not self._is_of_release_1_1:
            samples = np.maximum(stored(arrays, "genera.samples", self.species_count, 2), 1).astype(
                float
            )
            species[_Term.SPECIES_FEW_LEAVES] = 1 / samples[:, 0]
            species[_Term.SPECIES_FEW_TREES] = samples[:, 1] ** -0.5
            kinds[_Term.GENUS_MEMBERS] = np.log(self._sizes)
            kinds[_Term.GENUS_UNLISTED] = np.log(stored(arrays, "genera.unlisted", genera) + 0.3)

    def stored_weights(self, arrays: Arrays, name: str) -> Floats:
        """Returns the fitted weight of each term, from a flora's arrays."""
        count = _FIRST_TERMS if self._is_of_release_1_1 else len(_Term)
        return np.pad(stored(arrays, name, count), (0, len(_Term) - count))

    def scores(self, leaf: Measured, weights: Floats) -> Scores:
        """Returns the log-likelihoods of one leaf, given the `stored_weights` of its space."""
        terms = self.terms(leaf)[0]
        outcomes = np.einsum("t,to->o", weights, terms)
        if self._is_of_release_1_1 and leaf.conifer_odds is not None and leaf.conifer_odds[0] > -2:
            # That release kept the odds of a conifer within 1.5 nats of its detector's.
            conifers, broadleaves = outcomes[self.is_conifer > 0], outcomes[self.is_conifer == 0]
            odds = np.logaddexp.reduce(conifers) - np.logaddexp.reduce(broadleaves)
            outcomes += self.is_conifer * max(0, leaf.conifer_odds[0] - 1.5 - odds)
        species, kinds = outcomes[: self.species_count], outcomes[self.species_count :]
        genera = self._members[self._trained :]
        ahead = (
            leaf.cosines[0, self.species_count :]
            - terms[_Term.GENUS_COSINE, self.species_count + genera]
        )
        outsiders = SOFTNESS * ahead + terms[_Term.GENUS_MEMBERS, self.species_count + genera]
        return Scores(
            species,
            float(np.log(np.exp(kinds, dtype=float).sum())),
            kinds,
            outsiders,
            float(leaf.cosines.max()),
        )

    def terms(self, leaves: Measured) -> Floats:
        """Returns the terms' values, by leaf, term and outcome."""
        count, trained, cosines = self.species_count, self._trained, leaves.cosines
        # Taught species lie between the trained ones and the outsiders, and have no genus here.
        members = np.concatenate((cosines[:, :trained], cosines[:, count:]), axis=1)
        if members.shape[1] != len(self._members):
            raise corrupt_flora_error("genera.members")
        odds = np.exp(SOFTNESS * members)
        sums = [np.bincount(self._members, row, len(self._sizes)) for row in odds]
        genera = np.log(np.array(sums) + 1e-12) / SOFTNESS

        terms = np.repeat(self._constant[None], len(cosines), axis=0)
        terms[:, _Term.SPECIES_COSINE, :count] = cosines[:, :count]
        relatives = genera[:, self._members[:trained]] - cosines[:, :trained]
        terms[:, _Term.SPECIES_RELATIVES, :trained] = relatives
        terms[:, _Term.GENUS_COSINE, count:-2] = genera
        terms[:, _Term.GENUS_BEST_COSINE, count:-2] = cosines[:, :count].max(axis=1, keepdims=True)
        terms[:, _Term.OTHER_BEST_COSINE, -2:] = cosines.max(axis=1, keepdims=True)
        if leaves.conifer_odds is not None:
            terms[:, _Term.CONIFER_ODDS] = leaves.conifer_odds[:, None] * self.is_conifer
        return terms

    def kind_of(self, name: str) -> int:
        """Returns the outcome that is right for a species that the flora does not hold."""
        if (kind := name.split()[0]) not in self._kinds:
            kind = OTHER_CONIFER if is_conifer(name) else OTHER_TREE
        return self.species_count + self._kinds.index(kind)


def unknown_kinds(arrays: Arrays, method: str) -> list[str]:
    """Returns the kinds of unknown plant that a method tells apart, in the order of `Scores`."""
    if method != "fused" or "genera.names" not in arrays:
        return [OTHER_TREE]
    return [*_lines(arrays, "genera.names"), OTHER_CONIFER, OTHER_TREE]


def outsider_names(arrays: Arrays) -> list[str]:
    """Returns each outsider's name, or `UNKEYED`. Release 1.1 stored none."""
    if "genera.outsiders" not in arrays:
        return []
    names = _lines(arrays, "genera.outsiders")
    stored(arrays, "outline.outsiders", len(names), None)
    return names


def _lines(arrays: Arrays, name: str) -> list[str]:
    return stored(arrays, name, None).tobytes().decode(errors="replace").split("\n")


def _as_lines(lines: Iterable[str]) -> Floats:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def _as_counts(counts: Sequence[int] | Floats) -> Floats:
    small: Floats = np.minimum(counts, _MOST_COUNTED).astype(np.uint8)
    return small
