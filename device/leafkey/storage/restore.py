"""Restoring a backup: check all of it, then add what is missing. Nothing is ever removed."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from leafkey.core.durable import require_room, storage_errors
from leafkey.core.language import _
from leafkey.storage.backup import (
    FINDS,
    LIBRARY_PREFIX,
    MANIFEST,
    VERSION,
    check_sizes,
    photo_entry,
)
from leafkey.storage.checksums import MALFORMED, decoded
from leafkey.storage.journal import Survey, rows
from leafkey.storage.journal.find import MAX_NAME, MAX_NOTE, Find, JournalError, first_few
from leafkey.storage.journal.journal import Journal, MergedFinds
from leafkey.storage.journal.surveys import SURVEY_FILE
from leafkey.storage.library import FloraLibrary
from leafkey.storage.library.merging import Incoming

_MAX_LINE = 1 << 17
# The journal is locked while a batch goes in, so batches are short: a save may be waiting.
_BATCH_FINDS, _BATCH_PHOTOS = 200, 8

_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, *MALFORMED)
# Earlier releases measured a text before composing its accents, which can triple a letter.
_LONGEST_NOTE, _LONGEST_NAME = 3 * MAX_NOTE, 3 * MAX_NAME


@dataclass
class Restored(MergedFinds):
    """What a restore did. Its `mended` counts lessons too."""

    already_there: int = 0
    lessons: int = 0

    def __str__(self) -> str:
        text = _(
            "Finds added: {added}. Finds already here: {already_there}. Lessons added: {lessons}."
        )
        mended = _("Finds and lessons mended: {mended}.") if self.mended else ""
        moves = first_few(f"{old} → {new}" for old, new in self.renumbered.items())
        moved = _("Finds whose numbers were taken got new ones: {numbers}.") if moves else ""
        return " ".join(filter(None, (text, mended, moved))).format(**vars(self), numbers=moves)


def restore(journal: Journal | None, library: FloraLibrary, backup: Path | IO[bytes]) -> Restored:
    """Merges a backup into the device, or with no journal, its flora library alone.

    If that is cut short, restoring again finishes it.
    """
    with storage_errors(_("restore the backup")), _open(backup) as archive:
        try:
            _check_limits(archive)
            _check_content(archive)
            numbers, photo_bytes = [], 0
            for find in _finds(archive):
                numbers.append(find.id)
                photo_bytes += _room_needed(journal, archive, find) if journal else 0
            has_survey = SURVEY_FILE in archive.NameToInfo
            survey = decoded(Survey, archive.read(SURVEY_FILE)) if has_survey else Survey("")
            entries = (name for name in archive.namelist() if name.startswith(LIBRARY_PREFIX))
            names = [name.removeprefix(LIBRARY_PREFIX) for name in entries]
            incoming = Incoming(names, lambda name: archive.read(LIBRARY_PREFIX + name))
        except _DAMAGE as error:
            refusal = _("the backup is damaged ({cause}); use another copy")
            raise JournalError(refusal.format(cause=error)) from None
        if journal:
            journal.verify()
            require_room(journal.folder, photo_bytes)

        taught, highest = library.merge(incoming), max(numbers, default=0)
        done = Restored(mended=len(taught.mended_lessons), lessons=taught.lessons)
        if journal:
            for batch in _batches(archive):
                journal.merge([(taught.translate(f), jpegs) for f, jpegs in batch], highest, done)
            done.already_there = len(numbers) - done.added
            journal.surveys.restore(survey)
    return done


def _open(backup: Path | IO[bytes]) -> ZipFile:
    try:
        return ZipFile(backup)
    except _DAMAGE:
        raise JournalError(_("this is not a whole leafkey backup; download it again")) from None


def _check_limits(archive: ZipFile) -> None:
    """Raises if the declared sizes are past the limits. `zipfile` unpacks no more than those."""
    files = archive.infolist()
    if MANIFEST not in archive.namelist():
        raise JournalError(_("this zip is not a leafkey backup, or was repacked; use the original"))
    check_sizes((file.filename, file.file_size) for file in files)
    for file in files:
        if file.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or file.header_offset < 0:
            raise ValueError(f"{file.filename!r} is not stored as leafkey stores it")


def _check_content(archive: ZipFile) -> None:
    """Raises if the backup is a newer release's, or a file of it is missing or damaged."""
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["version"] > VERSION:
        raise JournalError(_("the backup was made by a newer leafkey; upgrade to restore it"))
    if len(archive.infolist()) <= manifest["files"]:
        raise ValueError("files are missing from it")
    if (damaged := archive.testzip()) is not None:
        raise ValueError(f"{damaged!r} fails its checksum")


def _finds(archive: ZipFile) -> Iterator[Find]:
    latest = 0
    with archive.open(FINDS) as lines:
        for line in iter(partial(lines.readline, _MAX_LINE), b""):
            find = rows.as_find(row := json.loads(line))
            latest = max(latest, find.sort_time)
            if "sort_time" not in row and not find.time_trusted:  # As the journal's migration does.
                find = replace(find, sort_time=latest)
            names = (find.name, find.common_name)
            if len(find.note) > _LONGEST_NOTE or max(map(len, names)) > _LONGEST_NAME:
                raise ValueError("a name or a note is too long")
            yield find


def _photo_entries(archive: ZipFile, find: Find) -> dict[int, str]:
    """The names of those of a find's photos that the backup has, by number."""
    names = {number: photo_entry(find.uuid, number) for number in range(1, find.photo_count + 1)}
    return {number: name for number, name in names.items() if name in archive.NameToInfo}


def _room_needed(journal: Journal, archive: ZipFile, find: Find) -> int:
    """The bytes of a find's photos that are not here yet. Beside them, its record is nothing."""
    return sum(
        archive.getinfo(name).file_size
        for number, name in _photo_entries(archive, find).items()
        if not journal.photos(find)[number - 1].exists()
    )


def _batches(archive: ZipFile) -> Iterator[list[tuple[Find, dict[int, bytes]]]]:
    batch: list[tuple[Find, dict[int, bytes]]] = []
    photos = 0
    for find in _finds(archive):
        jpegs = {at: archive.read(name) for at, name in _photo_entries(archive, find).items()}
        batch.append((find, jpegs))
        photos += len(jpegs)
        if len(batch) >= _BATCH_FINDS or photos >= _BATCH_PHOTOS:
            yield batch
            batch, photos = [], 0
    yield batch
