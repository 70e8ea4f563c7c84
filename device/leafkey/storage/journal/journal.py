"""The journal of finds: saving, reading, editing and deleting them, each in one transaction."""

import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from uuid import uuid4

from leafkey.core.errors import LeafkeyError
from leafkey.core.language import _
from leafkey.core.position import Position
from leafkey.recognition.identification import Identification
from leafkey.storage.checksums import RecordFile
from leafkey.storage.journal import rows, schema
from leafkey.storage.journal.database import Database
from leafkey.storage.journal.find import (
    JUDGEMENT,
    MAX_PHOTOS,
    Find,
    JournalError,
    tidy_note,
)
from leafkey.storage.journal.photos import Photos, as_jpeg, drop_oldest
from leafkey.storage.journal.selection import EVERYTHING, Selection
from leafkey.storage.journal.surveys import Survey, Surveys
from leafkey.storage.species_names import NAMES_FILE, Names

if TYPE_CHECKING:
    from leafkey.core.arrays import Picture

T = TypeVar("T")

_PAGE = 200
_HIGHEST_KEPT_NUMBER = 10**9
_CHECKSUM_SECONDS = 3.0
"""The longest that one transaction may spend giving checksums to an earlier release's finds."""


@dataclass(frozen=True)
class Usage:
    """How many finds the journal holds, and the bytes that it uses and has left."""

    finds: int
    confirmed: int
    used_bytes: int
    """The size of the database and the photos. Under a quota, only a kiosk's photos count."""
    free_bytes: int
    """The room left on the disk, whatever the quota."""
    quota_bytes: int | None = None
    dropped_photos: int = 0
    """How many photos the quota has ever dropped."""
    dropped_finds: int = 0
    last_drop: datetime | None = None


@dataclass
class MergedFinds:
    """What a journal has taken in from a backup."""

    added: int = 0
    mended: int = 0
    """The number of finds that had lost photos or their record, and have them again."""
    renumbered: dict[int, int] = field(default_factory=dict)
    """The new number of each find whose own was taken here."""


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
        self._names = RecordFile(data_folder / NAMES_FILE, Names())
        self._photos = Photos(data_folder / "photos")
        self._database = Database(data_folder, self._photos, read_only=read_only)
        self.surveys = Surveys(data_folder, self._database)
        with suppress(LeafkeyError):
            self._database.write(self._checksum_older)
        self._settle()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the database. A later call opens it again."""
        self._database.close()

    @property
    def notice(self) -> str:
        """A message on why the journal cannot be read, or on its rescue; empty if all is well."""
        try:
            self.recent(1)
        except LeafkeyError as error:
            return str(error)
        if not (rescue := self._database.rescue):
            return self.surveys.notice
        notice = _("The journal was damaged and is kept as {file}. Finds rescued: {count}.")
        notice = notice.format(file=rescue.set_aside.name, count=rescue.finds)
        if not rescue.photos_alone:
            return notice
        lost = _("Finds with only their photos left: {count}. Restore a backup to mend them.")
        return f"{notice} {lost.format(count=rescue.photos_alone)}"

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
        kiosk: bool = False,
    ) -> Find:
        """Keeps one tree, with any leaves. Giving `species` confirms or corrects the find.

        `kiosk` says that the photo's ground is masked, and that the quota may drop the find.
        """
        if len(pictures) > MAX_PHOTOS:
            refusal = _("a find holds at most {count} leaves; start another")
            raise JournalError(refusal.format(count=MAX_PHOTOS))
        survey, chance = self.surveys.current or Survey(""), identification.genus_probability
        names, measured = self._names.read(), identification.measurements
        measures = measured.to_json().items() if measured else ()
        find = Find(
            id=0,
            uuid=str(uuid4()),
            time=time.astimezone().replace(microsecond=0),
            time_trusted=time_trusted,
            position=position,
            status=identification.status,
            reason=identification.reason,
            candidates=tuple(
                replace(each, probability=round(float(each.probability), 4))
                for each in identification.candidates
            ),
            genus=identification.genus,
            genus_probability=None if chance is None else round(float(chance), 4),
            answers=identification.answers,
            measurements={name: size for name, size in measures if size is not None},
            method=identification.method,
            flora_name=flora_name,
            flora_identity=flora_identity,
            survey=survey.name,
            recorder=survey.recorder,
            country=survey.country,
            note=tidy_note(note),
            from_kiosk=kiosk,
            saved_revision=names.revision,
            named_revision=names.revision,
        )
        find = rows.checked(find.named(species, common_name) if species else find)
        jpegs = [as_jpeg(picture) for picture in pictures]

        def add(connection: sqlite3.Connection) -> Find:
            added = rows.insert(connection, rows.as_newest(connection, find))
            added = self._photos.attach(connection, added, dict(enumerate(jpegs, 1)))
            if self._quota_bytes is not None:
                drop_oldest(connection, self._photos, self._quota_bytes, added)
            return added

        return self._change(add).as_shown(names)

    def get(self, find_id: int) -> Find | None:
        """The find with this id, or None."""
        find = self._database.read(lambda connection: rows.select(connection, "id", find_id))
        return find and find.as_shown(self._names.read())

    def recent(self, limit: int = 20, *, before: int | None = None) -> list[Find]:
        """The newest finds, latest first. For the next page, pass the last one's id as `before`."""
        return self.page(EVERYTHING, 0, limit, before=before)

    def page(
        self, selection: Selection, skip: int, limit: int, *, before: int | None = None
    ) -> list[Find]:
        """The selected finds in the order of `recent`, without the first `skip`."""
        finds = self._query(rows.newest_first, selection, before, skip, limit)
        names = self._names.read()
        return [find.as_shown(names) for find in finds]

    def count(self, selection: Selection = EVERYTHING, *, newer_than: int | None = None) -> int:
        """How many finds are selected, or how many of those `page` puts before a given find."""
        return self._query(rows.count, selection, newer_than)

    def finds(self, selection: Selection = EVERYTHING) -> Iterator[Find]:
        """The selected finds by number, read a page at a time so that saving is never held up."""
        names = self._names.read()
        return (find.as_shown(names) for find in self.stored_finds(selection))

    def stored_finds(self, selection: Selection = EVERYTHING) -> Iterator[Find]:
        """The selected finds by number, with the names that they were stored under."""
        after = 0
        while page := self._query(rows.in_saved_order, selection, after, _PAGE):
            yield from page
            after = page[-1].id

    def photos(self, find: Find) -> list[Path]:
        """The find's JPEG files. The quota may remove a kiosk's at any moment."""
        return [self._photos.path(find.uuid, number + 1) for number in range(find.photo_count)]

    def whole_photos(self, find: Find) -> Iterator[tuple[int, bytes]]:
        """The number, from 1, and the JPEG of each of a find's photos that passes its checksum."""
        return self._photos.whole(find)

    def verify(self) -> None:
        """Checks that no find has dropped out of the database, and rescues it if one has.

        Each find's own checksum is checked whenever it is read.
        """
        self._database.read(rows.verify)
        with suppress(LeafkeyError):
            while self._database.write(self._checksum_older):
                time.sleep(0.1)  # Locks are not fair, and a save may be waiting.

    def usage(self) -> Usage:
        """The counts of finds, and the bytes used and free."""

        def measure(connection: sqlite3.Connection) -> Usage:
            totals = rows.totals(connection)
            photo_bytes = totals.photo_bytes if self._quota_bytes is None else totals.kiosk_bytes
            return Usage(
                totals.finds,
                totals.confirmed,
                rows.database_bytes(connection) + photo_bytes,
                shutil.disk_usage(self.folder).free,
                self._quota_bytes,
                totals.dropped_photos,
                totals.dropped_finds,
                datetime.fromtimestamp(totals.last_drop).astimezone() if totals.last_drop else None,
            )

        return self._database.read(measure)

    def confirm(self, find_id: int, species: str, common_name: str = "") -> Find:
        """Records the user's name for a find, which may be the device's or another."""
        return self.edit(find_id, lambda find: find.named(species, common_name))

    def reject(self, find_id: int) -> Find:
        """Records that the device was wrong and the user has no better name."""
        return self.edit(find_id, Find.rejected)

    def edit(self, find_id: int, edit: Callable[[Find], Find]) -> Find:
        """Replaces a find with what `edit` makes of it. No other change can come between."""

        def apply(connection: sqlite3.Connection) -> Find:
            if not (find := rows.select(connection, "id", find_id)):
                gone = _("find {number} is no longer in the journal")
                raise JournalError(gone.format(number=find_id))
            rows.update(connection, find := _edited(find, edit, names))
            return find

        names = self._names.read()
        return self._change(apply).as_shown(names)

    def assign(self, selection: Selection, survey: Survey) -> int:
        """Puts finds in a survey and returns how many. Each keeps its own recorder and country."""

        def join(find: Find) -> Find:
            recorder, country = find.recorder or survey.recorder, find.country or survey.country
            return replace(find, survey=survey.name, recorder=recorder, country=country)

        names = self._names.read()
        return self._change(
            lambda connection: rows.rewrite(
                connection, *selection.sql(connection, names), lambda f: _edited(f, join, names)
            )
        )

    def merge(
        self, copies: Sequence[tuple[Find, Mapping[int, bytes]]], highest: int, merged: MergedFinds
    ) -> None:
        """Takes in stored finds from a backup, with their JPEGs by number, and counts in `merged`.

        A find that is here already only gains what it lacks. A new one keeps its number unless a
        find here has it, and then gets one above the backup's `highest`. The quota waits for the
        next `save`.
        """

        def take_in(connection: sqlite3.Connection) -> None:
            rows.retire_numbers(connection, min(highest, _HIGHEST_KEPT_NUMBER))
            for copy, jpegs in copies:
                if find := rows.select(connection, "uuid", copy.uuid):
                    if (filled := find.filled_from(copy)) != find:
                        rows.update(connection, filled)
                    mended = self._photos.complete(connection, filled, jpegs)
                    merged.mended += mended or find.record_lost != filled.record_lost
                    continue
                is_free = not rows.select(connection, "id", copy.id)
                number = copy.id if is_free and 0 < copy.id <= _HIGHEST_KEPT_NUMBER else 0
                find = rows.insert(connection, replace(copy, id=number, photo_count=0))
                self._photos.complete(connection, find, jpegs)
                merged.added += 1
                merged.renumbered |= {} if number else {copy.id: find.id}

        self._change(take_in)

    def delete(self, find_id: int) -> None:
        """Removes a find and its photos, if it is there."""

        def remove(connection: sqlite3.Connection) -> None:
            if find := rows.select(connection, "id", find_id):
                self._photos.mark(find.uuid)
                rows.delete(connection, find.id)

        self._change(remove, any_version=True)

    def _checksum_older(self, connection: sqlite3.Connection) -> bool:
        """Gives checksums to some of an earlier release's finds. Says whether any are left."""
        deadline = time.monotonic() + _CHECKSUM_SECONDS
        query = f"SELECT * FROM finds WHERE {schema.UNCHECKED} LIMIT 1"
        while (row := connection.execute(query).fetchone()) and time.monotonic() < deadline:
            self._photos.attach(connection, rows.as_find(row), {})
        return bool(row)

    def _query(self, query: Callable[..., T], selection: Selection, *arguments: Any) -> T:
        names = self._names.read()
        return self._database.read(
            lambda connection: query(connection, selection.sql(connection, names), *arguments)
        )

    def _change(self, work: Callable[[sqlite3.Connection], T], *, any_version: bool = False) -> T:
        try:
            return self._database.write(work, any_version=any_version)
        finally:
            self._settle()

    def _settle(self) -> None:
        def settle(connection: sqlite3.Connection) -> None:
            query = "SELECT coalesce(max(photo_count), 0) FROM finds WHERE uuid = ?"
            self._photos.settle(lambda uuid: connection.execute(query, (uuid,)).fetchone()[0])

        catch_up = self._database.spare.catch_up
        for step in (settle, catch_up, self._database.wipe_rollback_file):
            with suppress(LeafkeyError):  # What is left to do is noted, for the next change.
                self._database.write(step, any_version=step is not catch_up)


def _edited(stored: Find, edit: Callable[[Find], Find], names: Names) -> Find:
    """A stored find, with those fields changed that `edit` changes in it as it is shown."""
    shown = stored.as_shown(names)
    edited = vars(edit(shown))
    changes = {key: value for key, value in edited.items() if value != getattr(shown, key)}
    if changes.keys() & JUDGEMENT:
        changes |= {key: edited[key] for key in JUDGEMENT} | {"named_revision": names.revision}
    touched = tuple(sorted({*stored.touched, *changes}))
    return rows.checked(replace(stored, **changes, touched=touched))
