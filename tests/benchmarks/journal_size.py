"""Browsing, saving and exporting with 100,000 finds, against the same with 1,000.

    python -m tests.benchmarks.journal_size

Times are CPU time. Memory is the peak of Python's allocations, so without SQLite's 2 MB cache.
"""

import tempfile
import time
import tracemalloc
from pathlib import Path

from leafkey.journal import Journal
from leafkey.journal.backup import stream_backup
from leafkey.journal.exports import FORMATS, export
from leafkey.shelf import Shelf
from tests.journal.finds import add_many, save

SIZES = (1_000, 100_000)


def milliseconds(action):
    def once():
        start = time.process_time()
        action()
        return (time.process_time() - start) * 1000

    return sorted(once() for _ in range(21))[10]


def peak_kilobytes(action):
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def measure(folder, size):
    with Journal(folder / "data", quota_bytes=1 << 40) as journal:
        add_many(journal, size, [b"\xff\xd8 stands for a photo"])
        journal.confirm(1, "Quercus petraea")
        timed = {
            "open": lambda: Journal(journal.folder).close(),
            "newest page": journal.recent,
            "oldest page": lambda: journal.recent(before=21),
            "confirmed page": lambda: journal.recent(confirmed=True),
            "counts": journal.usage,
            "save": lambda: save(journal),
        }
        weighed = {
            name: lambda name=name: export(journal, name, folder / name) for name in FORMATS
        } | {"backup": lambda: sum(map(len, stream_backup(journal, Shelf(journal.folder))))}
        return {f"{name} (ms)": milliseconds(action) for name, action in timed.items()} | {
            f"{name} (kB)": peak_kilobytes(action) for name, action in weighed.items()
        }


def main():
    results = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(Path(folder), size))
    small, large = results
    print(f"{'':20}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>8}")
    for name in small:
        print(f"{name:20}{small[name]:10.2f}{large[name]:10.2f}{large[name] / small[name]:8.2f}")


if __name__ == "__main__":
    main()
