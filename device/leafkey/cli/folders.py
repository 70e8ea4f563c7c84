"""What the commands that take pictures and folders of them share."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from leafkey.cli import options
from leafkey.core.arrays import Picture
from leafkey.core.durable import storage_errors
from leafkey.core.errors import PictureError
from leafkey.core.language import _
from leafkey.vision.batches import Item, Result, map_in_order
from leafkey.vision.picture import read_picture


def pictures_in(given: Iterable[str], *outputs: Path | None) -> tuple[str, ...]:
    """Returns the names, with each folder replaced by its pictures but those in `outputs`."""
    written = [folder.resolve() for folder in outputs if folder]
    return tuple(picture for name in given for picture in _pictures_in(name, written))


def read_named(name: str, *, full_size: bool = False) -> Picture:
    """Reads one of `pictures_in`. Raises `PictureError`, also for a folder with no pictures."""
    if _is_folder(name):
        raise PictureError(_("{folder} holds no pictures").format(folder=name))
    return read_picture(name, full_size=full_size)


def with_progress(job: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Runs `map_in_order` with a progress bar on a terminal. The caller may print meanwhile."""
    results = map_in_order(job, items)
    if len(items) < 2 or not sys.stderr.isatty():
        yield from results
        return
    from tqdm import tqdm

    with tqdm(total=len(items), unit=" pictures", leave=False) as bar:
        for result in results:
            bar.update()
            with bar.external_write_mode():
                yield result


def _pictures_in(given: str, written: list[Path]) -> list[str]:
    if not _is_folder(given):
        return [given]
    from leafkey.learning.dataset.folders import pictures_under

    with storage_errors(f"read {given}"):
        paths, warnings = pictures_under(Path(given))
    for line in warnings:
        options.warn(line)
    if inside := [folder for folder in written if Path(given).resolve() in folder.parents]:
        paths = [path for path in paths if path.parent.resolve() not in inside]
    return list(map(str, paths)) or [given]


def _is_folder(name: str) -> bool:
    return os.path.isdir(name)  # noqa: PTH112 (a Path would raise, or take "" for this folder)
