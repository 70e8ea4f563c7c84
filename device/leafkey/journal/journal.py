"""The journal of finds."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar
from uuid import uuid4

from leafkey.durable import StorageError, storage_errors
from leafkey.errors import LeafkeyError
from leafkey.identification import Candidate, Identification
from leafkey.journal import quota, schema
from leafkey.journal.database import Database
from leafkey.journal.find import (
    MAX_PHOTOS,
    Find,
    JournalError,
    Position,
    Verdict,
    tidy_name,
    tidy_note,
)
from leafkey.journal.photos import Photos, as_jpeg

if TYPE_CHECKING:
    from leafkey.arrays import Picture

T = TypeVar("T")

# Left free on the disk, so that finds can still be reviewed and deleted and the system can boot.
RESERVE_BYTES = 8 << 20
_PAGE = 200


@dataclass(frozen=True)
class Usage:
    finds: int
    confirmed: int
    used_bytes: int
    free_bytes: int
    """On the disk, whatever the quota."""


class Journal:
    """The finds in a data folder. Threads may share one, and other processes may read the folder.

    When a method that changes something returns, a pulled plug cannot undo it. Opening never
    raises: while the disk or the file is unusable, `notice` says why and each call raises a
    `LeafkeyError`. With `read_only`, a missing or damaged journal is an error, not made or mended.
    """

    def __init__(
        self, data_folder: Path, *, quota_bytes: int | None = None, read_only: bool = False
    ) -> None:
        self.folder = data_folder
        self._quota_bytes = quota_bytes
        self._database = Database(data_folder / "journal.sqlite", read_only=read_only)
        self._photos = Photos(data_folder / "photos")
        self._settle()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def notice(self) -> str:
        """Why the journal cannot be read, or that it had to be rescued; empty if all is well."""
        try:
            self.recent(1)
        except LeafkeyError as error:
            return str(error)
        return self._database.notice

    def save(
        self,
        identification: Identification,
        pictures: "Sequence[Picture]",
        *,
        flora_name: str,
        flora_identity: str,
        time: datetime,
        time_trusted: bool,
        position: Position | None = None,
        species: str = "",
        common_name: str = "",
        note: str = "",
    ) -> Find:
        """Keeps the leaves of one tree. Giving `species` confirms or corrects the find."""
        if len(pictures) > MAX_PHOTOS:
            raise JournalError(f"a find holds at most {MAX_PHOTOS} leaves; start another")
        find = Find(
            id=0,
            uuid=str(uuid4()),
            time=time.astimezone().replace(microsecond=0),
            time_trusted=time_trusted,
            position=position,
            status=identification.status,
            candidates=tuple(
                replace(each, probability=round(float(each.probability), 4))
                for each in identification.candidates
            ),
            genus=identification.genus,
            method=identification.method,
            flora_name=flora_name,
            flora_identity=flora_identity,
            verdict=Verdict.UNREVIEWED,
            given_species="",
            given_common_name="",
            note=tidy_note(note),
            photo_count=len(pictures),
        )
        find = _checked(_named(find, species, common_name) if species else find)
        jpegs = [as_jpeg(picture) for picture in pictures]

        def add(connection: sqlite3.Connection) -> Find:
            self._make_room(connection, sum(map(len, jpegs)))
            find_id = schema.insert(connection, find, self._photos.write(find.uuid, jpegs))
            if self._quota_bytes is not None:
                quota.drop_oldest(connection, self._photos, self._quota_bytes, spared=find_id)
            return replace(find, id=find_id)

        return self._change(add)

    def get(self, find_id: int) -> Find | None:
        return self._database.read(lambda connection: _select(connection, find_id))

    def recent(
        self, limit: int = 20, *, before: int | None = None, confirmed: bool | None = None
    ) -> list[Find]:
        """The newest finds first. For the next page, pass the last one's id as `before`."""
        return self._page(f"id < ? {_only(confirmed)} ORDER BY id DESC", before or 2**63 - 1, limit)

    def finds(self, *, confirmed: bool | None = None) -> Iterator[Find]:
        """Every find, oldest first, read a page at a time so that saving is never held up."""
        after = 0
        while page := self._page(f"id > ? {_only(confirmed)} ORDER BY id", after, _PAGE):
            yield from page
            after = page[-1].id

    def photos(self, find: Find) -> list[Path]:
        """The find's JPEG files. The quota may remove an unconfirmed find's at any moment."""
        return [self._photos.path(find.uuid, number + 1) for number in range(find.photo_count)]

    def usage(self) -> Usage:
        def measure(connection: sqlite3.Connection) -> Usage:
            finds, confirmed = connection.execute("SELECT finds, confirmed FROM totals").fetchone()
            free_bytes = shutil.disk_usage(self.folder).free
            return Usage(finds, confirmed, quota.used_bytes(connection), free_bytes)

        return self._database.read(measure)

    def confirm(self, find_id: int, species: str, common_name: str = "") -> Find:
        """Records the user's name for a find, which may be the device's or another."""
        return self._edit(find_id, lambda find: _named(find, species, common_name))

    def reject(self, find_id: int) -> Find:
        """Records that the device was wrong and the user has no better name."""
        return self._edit(
            find_id,
            lambda find: replace(
                find, verdict=Verdict.REJECTED, given_species="", given_common_name=""
            ),
        )

    def set_note(self, find_id: int, note: str) -> Find:
        return self._edit(find_id, lambda find: replace(find, note=tidy_note(note)))

    def rename_species(self, old_name: str, new_name: str, common_name: str = "") -> None:
        """Carries a taught species' new name into the finds that hold its old one."""
        new_name, common_name = tidy_name(new_name), tidy_name(common_name)

        def rename(connection: sqlite3.Connection) -> None:
            for row in schema.mentioning(connection, old_name):
                find = schema.as_find(row)
                candidates = tuple(
                    Candidate(new_name, common_name, each.probability)
                    if each.species == old_name
                    else each
                    for each in find.candidates
                )
                find = replace(find, candidates=candidates)
                if find.given_species == old_name:
                    find = _named(find, new_name, common_name)
                schema.update(connection, find)

        self._change(rename)

    def delete(self, find_id: int) -> None:
        def remove(connection: sqlite3.Connection) -> None:
            if find := _select(connection, find_id):
                self._photos.mark(find.uuid)
                connection.execute("DELETE FROM finds WHERE id = ?", (find_id,))

        self._change(remove)

    def _page(self, condition: str, bound: int, limit: int) -> list[Find]:
        query = f"SELECT * FROM finds WHERE {condition} LIMIT ?"
        return self._database.read(
            lambda connection: list(map(schema.as_find, connection.execute(query, (bound, limit))))
        )

    def _edit(self, find_id: int, edit: Callable[[Find], Find]) -> Find:
        def apply(connection: sqlite3.Connection) -> Find:
            if not (find := _select(connection, find_id)):
                raise JournalError(f"find {find_id} is no longer in the journal")
            find = edit(find)
            schema.update(connection, find)
            return find

        return self._change(apply)

    def _make_room(self, connection: sqlite3.Connection, size: int) -> None:
        with storage_errors("save the find"):
            if shutil.disk_usage(self.folder).free < size + RESERVE_BYTES:
                raise StorageError("the card is full; export some finds, then delete them")

    def _change(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return self._database.write(work)
        finally:
            self._settle()

    def _settle(self) -> None:
        def settle(connection: sqlite3.Connection) -> None:
            query = "SELECT coalesce(max(photo_count), 0) FROM finds WHERE uuid = ?"
            self._photos.settle(lambda uuid: connection.execute(query, (uuid,)).fetchone()[0])

        with suppress(LeafkeyError):  # The marks stay, and the next change tries again.
            self._database.write(settle)


def _select(connection: sqlite3.Connection, find_id: int) -> Find | None:
    row = connection.execute("SELECT * FROM finds WHERE id = ?", (find_id,)).fetchone()
    return schema.as_find(row) if row else None


def _only(confirmed: bool | None) -> str:
    return {None: "", True: "AND given_species != ''", False: "AND given_species = ''"}[confirmed]


def _checked(find: Find) -> Find:
    try:
        return schema.as_find(schema.as_row(find))
    except schema.MalformedFind as error:
        raise JournalError(f"cannot save the find: {error}") from None


def _named(find: Find, species: str, common_name: str) -> Find:
    if not (species := tidy_name(species)):
        raise JournalError("the species has no name; type one")
    offered = {each.species: each.common_name for each in find.candidates}
    return replace(
        find,
        verdict=Verdict.CONFIRMED if species == next(iter(offered), None) else Verdict.CORRECTED,
        given_species=species,
        given_common_name=tidy_name(common_name) or offered.get(species, ""),
    )
