"""The finds' photos, which outlive any damage to the database, and the quota that drops them."""

import io
import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from leafkey.core.durable import make_folder, remove_partial_files, require_room, write_durably
from leafkey.core.language import _
from leafkey.storage.checksums import checksum, content_of, is_whole
from leafkey.storage.journal import rows
from leafkey.storage.journal.find import MAX_PHOTOS, Find, JournalError

if TYPE_CHECKING:
    from leafkey.core.arrays import Picture

_BLOCK = 4096
_LONGEST_SIDE = 2048
_FILE_NAME = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})-([0-9]+)\.jpg")


def as_jpeg(picture: "Picture") -> bytes:
    """A picture as the JPEG that is stored, at most 2,048 pixels long."""
    from PIL import Image  # Not at the top: the first screen should not wait for it.

    image = Image.fromarray(picture[..., ::-1])
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=90)
    return jpeg.getvalue()


class Photos:
    """The folder of the finds' photos. Change it only while holding the database's write lock.

    Files cannot join a transaction, so a find is marked before its photos or their count change.
    `settle` later makes a marked find's files agree with the database, whether the transaction was
    committed, rolled back or cut off by a power failure.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._marks = folder / "unsettled"

    def path(self, uuid: str, number: int) -> Path:
        return self._folder / uuid[:2] / f"{uuid}-{number}.jpg"

    def whole(self, find: Find) -> Iterator[tuple[int, bytes]]:
        """The number, from 1, and the JPEG of each of a find's photos that passes its checksum."""
        for number in range(1, find.photo_count + 1):
            if is_whole(
                jpeg := content_of(self.path(find.uuid, number)), find.photo_checksum(number)
            ):
                yield number, jpeg

    def attach(
        self, connection: sqlite3.Connection, find: Find, jpegs: Mapping[int, bytes]
    ) -> Find:
        """Writes photos by number, and notes a checksum for each that has none and seems whole."""
        if jpegs:
            require_room(self._folder.parent, sum(map(len, jpegs.values())))
            self.mark(find.uuid)
        for number, jpeg in jpegs.items():
            write_durably(self.path(find.uuid, number), jpeg)
        find = replace(find, photo_count=max([find.photo_count, *jpegs]))
        checksums = {number: checksum(jpeg) for number, jpeg in self.whole(find)}
        numbers = range(1, find.photo_count + 1)
        kept = tuple(checksums.get(number) or find.photo_checksum(number) for number in numbers)
        find = replace(find, photo_checksums=kept)
        rows.update(connection, find, self.size(find.uuid, find.photo_count))
        return find

    def complete(
        self, connection: sqlite3.Connection, find: Find, jpegs: Mapping[int, bytes]
    ) -> bool:
        """Adds the JPEGs that a find lacks, or has only in a damaged state. Says if any were."""
        whole = dict(self.whole(find)) if jpegs else {}
        lacking = {
            number: jpeg
            for number, jpeg in jpegs.items()
            if number > find.photo_count
            or (number not in whole and is_whole(jpeg, find.photo_checksum(number)))
        }
        return bool(lacking and self.attach(connection, find, lacking))

    def size(self, uuid: str, count: int) -> int:
        """The bytes that a find's photos take on the disk."""
        blocks = 0
        for number in range(count):
            with suppress(FileNotFoundError):
                blocks += -(-self.path(uuid, number + 1).stat().st_size // _BLOCK)
        return blocks * _BLOCK

    def on_disk(self) -> Iterator[tuple[int, str, int]]:
        """The Unix time, the uuid and the count of each set of photos that is not marked."""
        for folder in self._folder.glob("??"):
            names = filter(None, (_FILE_NAME.fullmatch(path.name) for path in folder.iterdir()))
            last = {name[1]: name for name in sorted(names, key=lambda name: int(name[2]))}
            for uuid, name in last.items():
                if not (self._marks / uuid).exists():
                    modified = int((folder / name[0]).stat().st_mtime)
                    yield modified, uuid, min(int(name[2]), MAX_PHOTOS)

    def mark(self, uuid: str) -> None:
        """Notes that a find's files may be about to disagree with the database."""
        make_folder(self._marks)
        (self._marks / uuid).touch()

    def settle(self, photo_count: Callable[[str], int]) -> None:
        """Deletes each marked find's files beyond its `photo_count`, and then its mark."""
        marks = list(self._marks.glob("*"))
        for folder in {self.path(mark.name, 1).parent for mark in marks}:
            remove_partial_files(folder)
        for mark in marks:
            for number in range(photo_count(mark.name), MAX_PHOTOS):
                self.path(mark.name, number + 1).unlink(missing_ok=True)
            mark.unlink()


def drop_oldest(connection: sqlite3.Connection, photos: Photos, limit: int, newest: Find) -> None:
    """Drops photos, then finds, oldest first, until the database and the kiosk's photos fit.

    Raises if that is not enough, so that the caller's transaction puts everything back.
    """
    query = (
        "SELECT * FROM finds WHERE droppable AND id != ? ORDER BY photo_count = 0, sort_time, id"
    )
    while rows.database_bytes(connection) + rows.totals(connection).kiosk_bytes > limit:
        if not (row := connection.execute(f"{query} LIMIT 1", (newest.id,)).fetchone()):
            raise JournalError(
                _("confirmed finds fill the journal's quota; raise it, or export and delete some")
            )
        if (find := rows.as_find(row)).photo_count:
            photos.mark(find.uuid)
            rows.update(connection, replace(find, photo_count=0, photo_checksums=()), 0)
        else:
            rows.delete(connection, find.id)
        connection.execute(
            """UPDATE totals SET last_drop = ?,
                dropped_photos = dropped_photos + ?, dropped_finds = dropped_finds + ?""",
            (max(1, int(newest.time.timestamp())), find.photo_count, not find.photo_count),
        )
