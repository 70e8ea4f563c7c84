"""How many cells of the edit-distance table each kernel gets through in a second."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from leafkey.arrays import Floats
from leafkey.margin.distance import SequenceBank, Weights
from leafkey.margin.sequence import Symbols
from leafkey.native.edit import KERNELS

Contender: TypeAlias = Callable[[], object]
"""Compares every query of a workload with every member, on the calling thread."""


@dataclass(frozen=True, eq=False)
class Workload:
    queries: Sequence[Symbols]
    members: Sequence[Symbols]
    weights: Weights

    @property
    def cells(self) -> int:
        """Those of the full tables. Padding does not add to it, nor does skipping take from it."""
        return sum(map(len, self.queries)) * sum(map(len, self.members))


def kernel_contenders(workload: Workload) -> dict[str, Contender]:
    """Each kernel that this processor runs, called from Python once a query, as in real use."""

    def rank(bank: SequenceBank) -> list[Floats]:
        return [bank.distances(query) for query in workload.queries]

    return {
        kernel: partial(rank, SequenceBank(workload.members, workload.weights, kernel))
        for kernel in KERNELS
    }


def cell_rates(
    workload: Workload,
    contenders: Mapping[str, Contender],
    rounds: int = 7,
    clock: Callable[[], float] = time.process_time,
) -> dict[str, float]:
    """Cells a second in each contender's best round, after one call to warm it up.

    They take turns within a round, so that a busy or cooling processor slows them all alike.
    """
    for contender in contenders.values():
        contender()
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            start = clock()
            contender()
            seconds[name].append(clock() - start)
    return {name: workload.cells / min(times) for name, times in seconds.items()}
