"""The edit distance between margins (Cerutti and others, 2014, equations 1 and 2).

Deleting or inserting a symbol costs the square root of its scale. Substituting one for another
costs their weighted Euclidean distance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from leafkey.core.arrays import Floats
from leafkey.margin.sequence import Symbols
from leafkey.native import edit


@dataclass(frozen=True)
class Weights:
    """What the squared difference in each column counts for in a substitution."""

    curvature: float
    scale: float
    position: float

    def as_tuple(self) -> tuple[float, float, float]:
        """Returns the weights in the order of a symbol's columns."""
        return self.curvature, self.scale, self.position


class Step(NamedTuple):
    """Indices into the two sequences: both for a substitution, else a deletion or an insertion."""

    source: int | None
    target: int | None


class EditPath(NamedTuple):
    """The cheapest way to edit one sequence into another."""

    steps: tuple[Step, ...]
    """The steps from base to apex. Each symbol of either sequence is in exactly one."""
    cost: float
    """The sum of the steps' costs, not normalised."""


def edit_distance(source: Symbols, target: Symbols, weights: Weights) -> float:
    """Returns the normalised weighted edit distance between two margins.

    From 0 for equal margins, or two empty ones, to 1 for margins with nothing in common.
    """
    _, distances, _ = edit.align(source, edit.Batch([target]), weights.as_tuple())
    return float(distances[0])


def edit_path(source: Symbols, target: Symbols, weights: Weights) -> EditPath:
    """Returns the cheapest way to turn `source` into `target`."""
    costs, _, partners = edit.align(source, edit.Batch([target]), weights.as_tuple())
    steps: list[Step] = []
    next_source = 0
    for index, partner in enumerate(partners.tolist()):
        if partner == edit.INSERTED:
            steps.append(Step(None, index))
        else:
            steps.extend(Step(deleted, None) for deleted in range(next_source, partner))
            steps.append(Step(partner, index))
            next_source = partner + 1
    steps.extend(Step(deleted, None) for deleted in range(next_source, len(source)))
    return EditPath(tuple(steps), float(costs[0]))


class SequenceBank:
    """Sequences laid out once, so that one C call compares a query with them all.

    Threads may share a bank. `kernel` is one of `leafkey.native.edit.KERNELS`.
    """

    def __init__(
        self, sequences: Sequence[Symbols], weights: Weights, kernel: str = edit.KERNELS[0]
    ) -> None:
        self._bank = edit.Bank(edit.Batch(sequences), weights.as_tuple(), kernel)

    def distances(self, query: Symbols) -> Floats:
        """Returns the `edit_distance` to each sequence, as float32 and to within 0.0002."""
        return self._bank.distances(query)
