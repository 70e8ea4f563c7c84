"""The `--output` of the commands that make a flora."""

import itertools
import os
from contextlib import suppress
from pathlib import Path

import click

from leafkey.cli import options
from leafkey.core.durable import make_folder, storage_errors, write_durably
from leafkey.core.errors import FloraError, UsageError
from leafkey.learning.upgrade import load_flora
from leafkey.recognition.flora.container import MAGIC
from leafkey.recognition.flora.files import save_flora
from leafkey.recognition.flora.flora import Flora

option = click.option("--output", required=True, type=options.FILE, metavar="FILE")


def check(path: Path) -> None:
    """Refuses a path that cannot be written, or that holds something other than a flora.

    Call it before the long work. Left without its value, `--output *.jpg` names a photo.
    """
    with storage_errors(f"write {path}"):
        if path.is_file():
            with path.open("rb") as file:
                if not MAGIC.startswith(file.read(len(MAGIC))):
                    raise UsageError(f"{path} is not a flora; choose another --output")
        make_folder(path.parent)
        if not os.access(path.parent, os.W_OK):
            raise PermissionError("the folder is read-only; choose another --output")


def write(flora: Flora, path: Path) -> None:
    """Saves a flora, and keeps the old file as `<path>.bak` if only that holds some lessons.

    That happens after a forgotten `--flora`. If the name is taken, `.bak2` is next, and so on.
    """
    with suppress(FloraError), storage_errors(f"write {path}"):
        if path.is_file() and (lost := set(load_flora(path).kept) - set(flora.kept)):
            numbers = itertools.chain([""], map(str, itertools.count(2)))
            names = (path.with_name(f"{path.name}.bak{number}") for number in numbers)
            backup = next(name for name in names if not name.exists())
            write_durably(backup, path.read_bytes())
            options.warn(
                f"what {path} was taught of {', '.join(sorted({leaf.species for leaf in lost}))} "
                f"is now only in {backup}; to add to a flora, teach it with --flora"
            )
    save_flora(flora, path)
