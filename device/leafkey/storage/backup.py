"""Writing a backup: one zip of everything that the user made, but no settings or password.

With no journal it holds the flora library alone, which is how a flora is shared.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from leafkey.core.durable import storage_errors
from leafkey.core.language import _
from leafkey.storage.checksums import encoded
from leafkey.storage.journal import Journal, JournalError, Selection, Survey, Verdict, rows
from leafkey.storage.journal.find import first_few
from leafkey.storage.journal.surveys import SURVEY_FILE
from leafkey.storage.library import FloraLibrary
from leafkey.storage.streaming import Entry, read_if_present, write_output, zipped

VERSION = 3
MANIFEST = "leafkey-backup.json"
FINDS = "finds.jsonl"
LIBRARY_PREFIX = "shelf/"
"""The flora library's folder in a backup. Existing backups fix its name."""

MAX_BACKUP_BYTES = 32 << 30
MAX_FILES = 250_000
MAX_FINDS_BYTES = 1 << 30
MAX_FLORA_BYTES = 64 << 20
MAX_FILE_BYTES = 8 << 20


def photo_entry(uuid: str, number: int) -> str:
    return f"photos/{uuid}-{number}.jpg"


def check_sizes(files: Iterable[tuple[str, int]]) -> None:
    """Raises `JournalError` if files of these names and bytes are past a backup's limits."""
    total = 0
    for count, (name, size) in enumerate(files, 1):
        limit = MAX_FLORA_BYTES if name.endswith(".flora") else MAX_FILE_BYTES
        if size > (limit := MAX_FINDS_BYTES if name == FINDS else limit):
            refusal = _("{name} is over {size} MiB, too large for a backup; copy the data folder")
            raise JournalError(refusal.format(name=repr(name), size=limit >> 20))
        total += size
        if count > MAX_FILES or total > MAX_BACKUP_BYTES:
            refusal = _(
                "a backup holds at most {count:,} files and {size} GiB; copy the data folder"
            )
            raise JournalError(refusal.format(count=MAX_FILES, size=MAX_BACKUP_BYTES >> 30))


def damage(journal: Journal | None, library: FloraLibrary) -> list[str]:
    """A sentence for each thing that is lost or fails its checksum. It reads all that is stored."""
    return [*(_damaged_finds(journal) if journal else ()), *library.store.damage()]


def check_backup(journal: Journal | None, library: FloraLibrary) -> list[str]:
    """The `damage` that a backup would lack. Raises `JournalError` if it would be too large."""
    with storage_errors(_("back up")):
        check_sizes(_sizes(journal, library))
    return damage(journal, library)


def stream_backup(journal: Journal | None, library: FloraLibrary) -> Iterator[bytes]:
    """The bytes of a backup's zip, a piece at a time. Call `check_backup` first.

    The device can go on saving meanwhile.
    """
    return zipped(_entries(journal, library))


def write_backup(
    journal: Journal | None, library: FloraLibrary, output: Path
) -> tuple[Path, list[str]]:
    """Writes a backup's zip, whole or not at all. Returns its path, and `check_backup`'s faults.

    A backup with faults is put beside an earlier one, which may hold what it lacks.
    """
    faults = check_backup(journal, library)
    if not (journal and journal.usage().finds) and _size_in(output, FINDS):
        raise JournalError(f"{output} holds finds and this backup has none; name another file")
    if faults and output.is_file():
        output = output.with_stem(f"{output.stem}-incomplete")
    write_output(output, stream_backup(journal, library))
    return output, faults


def is_backup(path: Path) -> bool:
    """Whether a file is a backup, with or without finds."""
    return _size_in(path, MANIFEST) > 0


def _size_in(backup: Path, entry: str) -> int:
    if backup.is_file():
        with suppress(OSError, BadZipFile, KeyError), ZipFile(backup) as archive:
            return archive.getinfo(entry).file_size
    return 0


def _damaged_finds(journal: Journal) -> Iterator[str]:
    journal.verify()
    without_photos, without_record = [], []
    for find in journal.finds():
        whole = sum(1 for _photo in journal.whole_photos(find))
        # Asked again, since the quota or the owner may have removed its photos meanwhile.
        if whole < find.photo_count and journal.get(find.id) == find:
            without_photos.append(find.id)
        if find.record_lost and find.verdict is Verdict.UNREVIEWED:
            without_record.append(find.id)
    for fault, numbers in (
        (_("Finds with a missing or damaged photo: {numbers}."), without_photos),
        (_("Finds of which only the photos are left: {numbers}."), without_record),
    ):
        if numbers:
            yield fault.format(numbers=first_few(map(str, numbers)))
    yield from filter(None, [journal.surveys.notice])


def _sizes(journal: Journal | None, library: FloraLibrary) -> Iterator[tuple[str, int]]:
    yield from ((MANIFEST, 100), (SURVEY_FILE, 3000))  # They are never larger.
    yield FINDS, sum(map(len, _lines(journal)))
    for name, path in _files(journal, library):
        with suppress(FileNotFoundError):
            yield name, path.stat().st_size


def _entries(journal: Journal | None, library: FloraLibrary) -> Iterator[Entry]:
    """The files of a backup. Its manifest counts them, since damage to a zip can hide some."""
    yield FINDS, _lines(journal)
    yield SURVEY_FILE, [encoded((journal and journal.surveys.current) or Survey(""))]
    files = 2
    for name, path in _files(journal, library):
        if content := read_if_present(path):
            files += 1
            yield name, [content]
    yield MANIFEST, [json.dumps({"version": VERSION, "files": files}).encode()]


def _lines(journal: Journal | None) -> Iterator[bytes]:
    for find in journal.stored_finds() if journal else ():
        yield f"{json.dumps(rows.as_row(find))}\n".encode()


def _files(journal: Journal | None, library: FloraLibrary) -> Iterator[tuple[str, Path]]:
    if journal:
        for find in journal.stored_finds(Selection(with_photos=True)):
            for number, path in enumerate(journal.photos(find), 1):
                yield photo_entry(find.uuid, number), path
    for name, path in library.store.files():
        yield LIBRARY_PREFIX + name, path
