"""The command line against its goals, as ratios within one run, and each command at two sizes.

    python -m tests.benchmarks.commands PICTURES
    python -m tests.benchmarks.commands LABELLED --sizes

PICTURES is a folder of 200 photos or more. The ratio of two cores to one is of time on the wall,
so it needs two idle cores. The others are of CPU time or memory.

LABELLED has 40 folders or more of a species' JPEGs, ten in each. The journal's commands and
`measure` are timed by `tests.benchmarks.interfaces`.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from leafkey.botany.characters import CHARACTERS
from leafkey.tools.bench.figures import against_goals, checks_text


class Cost(NamedTuple):
    wall: float
    cpu: float
    memory: int


def cost(*words, cores=1, rounds=1):
    """The least of each over the rounds."""
    allowed, costs = sorted(os.sched_getaffinity(0))[:cores], []
    for _ in range(rounds):
        started = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, "-m", "leafkey", *map(str, words)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""},
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, f"leafkey {words[0]} failed"
        costs.append(
            (time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
        )
    return Cost(*map(min, zip(*costs, strict=True)))


def main(folder):
    photos = sorted(folder.rglob("*.jpg"))
    some, large = photos[:: len(photos) // 60], (photos * 5)[:1000]
    one = cost("identify", photos[0], rounds=7)
    with tempfile.TemporaryDirectory() as sheets:
        explained = cost("identify", *some, "--explain", sheets, rounds=2)
    goals = against_goals(
        explain=(explained.cpu - one.cpu) / (cost("identify", *some, rounds=2).cpu - one.cpu),
        cores=cost("identify", *large).wall / cost("identify", *large, cores=2).wall,
        help=cost("--help", rounds=7).cpu / one.cpu,
        same_tree=cost("identify", "--same-tree", *photos[:200]).memory / one.memory,
    )
    print(checks_text(goals.values()))


def at_size(labelled, scratch, times):
    """Each command's words, for `times` as much input as usual."""
    folders = (sorted(folder.glob("*.jpg")) for folder in sorted(labelled.iterdir()))
    species = [photos for photos in folders if len(photos) >= 10][: 4 * times]
    data, flora, run = scratch / "data", scratch / "trained.flora", scratch / "run.txt"
    for photo in (photo for photos in species for photo in photos[:10]):
        (data / photo.parent.name).mkdir(parents=True, exist_ok=True)
        (data / photo.parent.name / photo.name).symlink_to(photo.resolve())
    alike = max(species, key=len)[: 5 * times]
    answers = [f"--answer={name}={next(iter(one.states))}" for name, one in CHARACTERS.items()]
    return {
        "identify": ["identify", data],
        "identify --explain": ["identify", *alike, "--explain", scratch / "sheets"],
        "identify --same-tree": ["identify", "--same-tree", *alike],
        "segment": ["segment", data, "--output", scratch / "masks"],
        "key": ["key", *answers[: 3 * times]],
        "card": ["card", "--output", scratch / "card.pdf"],
        "teach": ["teach", data, "--output", scratch / "taught.flora"],
        "train": ["train", data, "--output", flora],
        "flora": ["flora", flora],
        "evaluate": ["evaluate", data, "--run", run],
        "evaluate --flora": ["evaluate", data, "--flora", "europe"],
        "score": ["score", data, run],
        "compare": ["compare", data, "--output", scratch / "compared"],
    }


def sizes(labelled):
    """Prints CPU seconds and peak memory on one core. `evaluate` finds what `train` has cached."""
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        calls = {
            usual: at_size(labelled, Path(usual), 1),
            large: at_size(labelled, Path(large), 10),
        }
        print(f"{'':22}{'usual':>17}{'ten times':>17}")
        for name in calls[usual]:
            print(f"{name:22}", end="")
            for scratch, words in calls.items():
                os.environ["LEAFKEY_CACHE"] = f"{scratch}/cache"
                spent = cost(*words[name])
                print(f"{spent.cpu:8.2f} s {spent.memory // 1024:3} MB", end="")
            print(flush=True)


if __name__ == "__main__":
    (sizes if "--sizes" in sys.argv else main)(Path(sys.argv[1]))
