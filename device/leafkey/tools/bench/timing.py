"""Timing work within a budget of time, so that a slow board takes fewer samples and no longer."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

T = TypeVar("T")
Clock = Callable[[], float]


@dataclass(frozen=True)
class Budget:
    """Seconds on the wall. `progress` hears the share that is spent, and may raise to stop."""

    seconds: float
    progress: Callable[[float], None] = lambda share: None
    clock: Clock = time.monotonic

    def rounds(self, most: int) -> Iterator[int]:
        """The numbers of the rounds that fit: at least one, and none that would overrun."""
        started = before = self.clock()
        for number in range(most):
            yield number
            now = self.clock()
            self.progress(min(1, max((number + 1) / most, (now - started) / self.seconds)))
            if now + (now - before) > started + self.seconds:
                return
            before = now

    def part(self, start: float, end: float) -> "Budget":
        """The stretch between two shares of this budget."""
        return Budget(
            (end - start) * self.seconds,
            lambda share: self.progress(start + share * (end - start)),
            self.clock,
        )


@dataclass(frozen=True)
class Stage:
    """The percentiles are of time on the wall, which includes waiting for a part or for a core."""

    median_ms: float
    p95_ms: float
    p99_ms: float
    cpu_ms: float
    """The median on the calling thread."""
    samples: int


class Stopwatch:
    def __init__(self, wall: Clock = time.perf_counter, cpu: Clock = time.thread_time) -> None:
        self._wall, self._cpu = wall, cpu
        self._laps: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)

    def time(self, stage: str, work: Callable[..., T], *arguments: object) -> T:
        wall, cpu = self._wall(), self._cpu()
        result = work(*arguments)
        cpu, wall = self._cpu() - cpu, self._wall() - wall
        self._laps[stage].append((1e3 * wall, 1e3 * cpu))
        return result

    def stages(self) -> dict[str, Stage]:
        stages = {}
        for name, laps in self._laps.items():
            wall, cpu = np.transpose(laps)
            # Each percentile is a time that was really taken, so few samples give their worst.
            median, p95, p99 = np.percentile(wall, (50, 95, 99), method="inverted_cdf").tolist()
            stages[name] = Stage(median, p95, p99, float(np.median(cpu)), len(laps))
        return stages

    def ratio(self, *stages: str, unit: str) -> float:
        """The median, lap by lap, of those stages' CPU time over the unit's."""
        spent = sum(np.array(self._laps[stage])[:, 1] for stage in stages)
        return float(np.median(spent / np.array(self._laps[unit])[:, 1]))


def best_seconds(
    jobs: Mapping[T, Callable[[], object]], budget: Budget, most: int, cpu: Clock = time.thread_time
) -> dict[T, float]:
    """Each job's least CPU time, after one call to warm it up.

    They take turns within a round, so that a busy or cooling processor slows them all alike.
    """
    for job in jobs.values():
        job()
    best = dict.fromkeys(jobs, float("inf"))
    for _ in budget.rounds(most):
        for name, job in jobs.items():
            started = cpu()
            job()
            best[name] = min(best[name], cpu() - started)
    return best
