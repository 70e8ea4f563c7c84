"""The outcomes over which a belief is spread, and the genera into which they fall."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from leafkey.botany.trees import genus_of, is_conifer
from leafkey.core.arrays import Floats, Integers
from leafkey.recognition.flora.flora import Species
from leafkey.recognition.methods.method import OTHER_CONIFER, OTHER_TREE


class Outcomes:
    """Some species, and then the kinds of plant that are none of them.

    A kind is another species of a genus, `OTHER_CONIFER` or `OTHER_TREE`. The properties read the
    table of trees, so they wait until an answer is in doubt.
    """

    def __init__(self, species: Sequence[Species], kinds: Sequence[str]) -> None:
        self.species, self.kinds = tuple(species), tuple(kinds)

    def __len__(self) -> int:
        return len(self.species) + len(self.kinds)

    @cached_property
    def genera(self) -> tuple[str, ...]:
        """The genera that an answer may give. The first, "", stands for none."""
        return tuple(dict.fromkeys(["", *self._genus_of_each]))

    @cached_property
    def genus_numbers(self) -> Integers:
        """Each outcome's place in `genera`."""
        numbers = {genus: at for at, genus in enumerate(self.genera)}
        return np.array([numbers[genus] for genus in self._genus_of_each])

    @cached_property
    def conifers(self) -> Floats:
        """A mask that is 1 for each outcome that is a conifer, and 0 for the rest."""
        of_species = (is_conifer(one.genus) for one in self.species)
        of_kinds = (kind == OTHER_CONIFER or is_conifer(kind) for kind in self.kinds)
        return np.array([*of_species, *of_kinds], float)

    @cached_property
    def _genus_of_each(self) -> list[str]:
        held = [one.genus for one in self.species]
        return held + [kind if kind in held or _is_genus(kind) else "" for kind in self.kinds]


def _is_genus(kind: str) -> bool:
    return kind not in (OTHER_CONIFER, OTHER_TREE) and genus_of(kind) is not None
