"""Classification alone, from a finished description to the ranking, and how it grows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from leafkey.recognition.flora.flora import Flora, Species
from leafkey.recognition.identification import Identification
from leafkey.recognition.methods.medians import trained_count
from leafkey.recognition.methods.registry import BUILT_IN
from leafkey.recognition.recogniser import Recogniser, open_method
from leafkey.tools.bench.machine import available_bytes
from leafkey.tools.bench.shots import BenchPicture, decode
from leafkey.tools.bench.timing import Budget, best_seconds
from leafkey.vision.descriptors.description import Description, Subject, describe

PAPER_SPECIES = 88
SPECIES_COUNTS = (10, 100, 1000, 10_000)
_QUERIES = 3
_ROUNDS = 40
_BYTES_A_SYMBOL = 100
"""The most that a method holds while it loads, with a margin."""
_ROW_A_SPECIES = (".species", ".gaussians", ".lengths", ".conifer_species", ".samples")
_FURTHER_DIRECTIONS = (".leaves", ".owners", ".forms", ".form_owners")


def resized(flora: Flora, count: int) -> Flora:
    """The flora cut short or repeated to `count` species: good for timing, and nothing else."""
    rows = np.arange(count) % len(flora.species)
    arrays = {
        name: array[rows] if name.endswith(_ROW_A_SPECIES) else array
        for name, array in flora.arrays.items()
        if not name.endswith(_FURTHER_DIRECTIONS)
    }
    if (members := arrays.get("genera.members")) is not None:
        trained = trained_count(flora.arrays)
        arrays["genera.members"] = np.concatenate((members[rows % trained], members[trained:]))
        arrays["fused.trained"] = np.array([count])
    symbols = int(arrays["medians.lengths"].sum())
    arrays["medians.symbols"] = np.resize(arrays["medians.symbols"], (symbols, 3))
    species = tuple(Species(f"Genus{at // 4} {at}") for at in range(count))
    return replace(flora, species=species, arrays=arrays, kept=())


def time_scaling(
    flora: Flora, shots: Sequence[BenchPicture], budget: Budget
) -> tuple[dict[str, dict[int, float]], list[str]]:
    """CPU milliseconds by built-in method and number of species, and what had to be left out."""
    methods = [name for name in BUILT_IN if name in flora.methods]
    if not methods:
        return {}, [f"the flora {flora.name} holds none of the methods whose growth is timed"]
    descriptors = {one for name in methods for one in open_method(flora, name).descriptors}
    leaves = [describe(Subject(decode(shot.jpeg)), descriptors) for shot in shots[:_QUERIES]]
    times, notes = {}, set()
    # One method at a time, so that only one flora of 10,000 is ever in memory.
    for at, method in enumerate(methods):
        part = budget.part(at / len(methods), (at + 1) / len(methods))
        jobs, note = _jobs(flora, method, leaves, part)
        seconds = best_seconds(jobs, part.part(0.6, 1), _ROUNDS)
        times[method] = {count: 1e3 * seconds[count] / len(leaves) for count in jobs}
        notes.add(note)
        del jobs
    return times, sorted(notes - {""})


def _jobs(
    flora: Flora, method: str, leaves: Sequence[Description], budget: Budget
) -> tuple[dict[int, Callable[[], object]], str]:
    def rank(classify: Callable[[Description], Identification]) -> None:
        for leaf in leaves:
            classify(leaf)

    # In release 1.0, `fused` measured each leaf against every trained median, so all must stay.
    needs_medians = method == "fused" and "fused.trained" not in flora.arrays
    fewest = trained_count(flora.arrays) if needs_medians else 0
    symbols = len(flora.arrays["medians.symbols"]) / len(flora.species)
    jobs: dict[int, Callable[[], object]] = {}
    seconds_a_species = 0.0
    for count in sorted({PAPER_SPECIES, *SPECIES_COUNTS}):
        if count < fewest:
            continue
        if count * symbols * _BYTES_A_SYMBOL > available_bytes() / 2:
            return jobs, f"there was too little free memory to try {count:,} species"
        if count > 100 and count * seconds_a_species > budget.seconds:
            return jobs, f"there was too little time to try {count:,} species with {method}"
        started = budget.clock()
        jobs[count] = partial(rank, Recogniser(resized(flora, count), method).classify)
        seconds_a_species = (budget.clock() - started) / count
    return jobs, ""
