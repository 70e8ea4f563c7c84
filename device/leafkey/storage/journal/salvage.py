"""Setting a damaged journal aside, and starting a new one with every find that can be recovered.

The finds come from the spare copy. What that lacks is read from the damaged file a page at a time,
and photos that are left over become finds of their own.
"""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from leafkey.core.durable import set_aside_name, sync_folder
from leafkey.recognition.identification import Status
from leafkey.storage.journal import rows, schema
from leafkey.storage.journal.find import Find
from leafkey.storage.journal.photos import Photos
from leafkey.storage.journal.spare import Spare

# From "Database File Format" in SQLite's manual.
_PAGE = 4096
_PAGE_COUNT = slice(28, 32)
_TABLE_LEAF = b"\x0d"


@dataclass(frozen=True)
class Rescue:
    """What became of a damaged journal."""

    set_aside: Path
    finds: int
    photos_alone: int
    """The number of finds of which only the photos were left. They are not among `finds`."""


def salvage(path: Path, spare: Spare, photos: Photos) -> Rescue:
    """Rebuilds the journal at `path`.

    The damaged file stays in place until the new one is whole, so a kill only means starting again.
    """
    fresh, patched = path.with_suffix(".rescued"), path.with_suffix(".patched")
    try:
        fresh.unlink(missing_ok=True)
        with closing(sqlite3.connect(fresh, isolation_level=None)) as connection:
            connection.execute("PRAGMA journal_mode = MEMORY")
            schema.migrate(connection)
            connection.execute("BEGIN")
            last_number = spare.last_number()
            whole = _take(connection, spare.rows(), photos)
            with closing(_open_patched(path, patched, connection)) as damaged:
                # A find that a whole copy lacks was deleted, unless it is newer than the copy.
                found = _rows_by_page(damaged, patched, after=last_number if whole else 0)
                _take(connection, found, photos)
                with suppress(sqlite3.DatabaseError, rows.MalformedFind):
                    last_number = max(last_number, rows.last_number(damaged))
            rows.retire_numbers(connection, last_number)
            rescued, photos_alone = rows.totals(connection).finds, _adopt(connection, photos)
            connection.execute("COMMIT")
        return Rescue(_swap(path, fresh), rescued, photos_alone)
    finally:
        for scratch in (fresh, patched):
            scratch.unlink(missing_ok=True)


def _take(connection: sqlite3.Connection, found: Iterator[sqlite3.Row], photos: Photos) -> bool:
    """Adds the rows that are finds and are not there yet. Returns whether all could be read."""
    whole = True
    while True:
        try:
            find = rows.as_find(next(found))
        except StopIteration:
            return whole
        except (sqlite3.DatabaseError, rows.MalformedFind):
            whole = False
        else:
            with suppress(sqlite3.IntegrityError):
                rows.insert(connection, find, photos.size(find.uuid, find.photo_count))


def _open_patched(damaged: Path, patched: Path, model: sqlite3.Connection) -> sqlite3.Connection:
    """Opens a copy of the damaged file, with a new first page that defines `finds` alone.

    Every commit rewrites that page, so it is the likeliest to be lost, and SQLite reads nothing
    without it. `finds` is each journal's first table, so it starts on the same page in all.
    """
    with closing(sqlite3.connect(":memory:")) as empty:
        (table,) = model.execute("SELECT sql FROM sqlite_master WHERE name = 'finds'").fetchone()
        empty.execute(table)
        first_page = bytearray(empty.serialize()[:_PAGE])
    first_page[_PAGE_COUNT] = bytes(4)  # Zero has SQLite go by the file's size.
    shutil.copyfile(damaged, patched)
    with patched.open("r+b") as file:
        file.write(first_page)
    connection = sqlite3.connect(patched, isolation_level=None)
    connection.row_factory = sqlite3.Row
    # A writable schema also has SQLite read on, though the file be cut short.
    for setting in ("writable_schema = ON", "journal_mode = OFF", "synchronous = OFF"):
        connection.execute(f"PRAGMA {setting}")
    return connection


def _rows_by_page(damaged: sqlite3.Connection, path: Path, after: int) -> Iterator[sqlite3.Row]:
    """The rows of each leaf page, read as a table by itself so that no lost branch hides one."""
    for page in _leaf_pages(path):
        with suppress(sqlite3.DatabaseError):
            damaged.execute("UPDATE sqlite_master SET rootpage = ? WHERE name = 'finds'", (page,))
            damaged.executescript("PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON")
            numbers = damaged.execute("SELECT id FROM finds NOT INDEXED WHERE id > ?", (after,))
            for (number,) in numbers.fetchall():
                with suppress(sqlite3.DatabaseError):
                    yield from damaged.execute("SELECT * FROM finds WHERE id = ?", (number,))


def _leaf_pages(path: Path) -> Iterable[int]:
    with path.open("rb") as file:
        pages = enumerate(iter(lambda: file.read(_PAGE), b""), 1)
        return [number for number, page in pages if page.startswith(_TABLE_LEAF)]


def _adopt(connection: sqlite3.Connection, photos: Photos) -> int:
    """Makes a find of each set of photos that has none, and returns how many that is."""
    adopted = 0
    for modified, uuid, count in sorted(photos.on_disk()):
        if not connection.execute("SELECT 1 FROM finds WHERE uuid = ?", (uuid,)).fetchone():
            time = datetime.fromtimestamp(modified).astimezone()
            find = Find(id=0, uuid=uuid, time=time, time_trusted=False, status=Status.UNSURE)
            find = replace(find, sort_time=modified, photo_count=count)
            rows.insert(connection, find, photos.size(uuid, count))
            adopted += 1
    return adopted


def _swap(path: Path, fresh: Path) -> Path:
    aside = set_aside_name(path)
    aside.hardlink_to(path)
    with suppress(FileNotFoundError):  # It must never be rolled back into the new file.
        Path(f"{path}-journal").rename(f"{aside}-journal")
    sync_folder(path.parent)
    fresh.replace(path)
    sync_folder(path.parent)
    return aside
