"""Writing files and zips a piece at a time, so that none has to fit in memory."""

import time
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from leafkey.core.durable import StorageError, durable_file, remove_partial_files, storage_errors
from leafkey.core.language import _

Entry: TypeAlias = tuple[str, Iterable[bytes]]
"""A file's path inside a folder or an archive, and its content."""


_ZIP_TIMES = ((1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 58))


def write_output(path: Path, pieces: Iterable[bytes]) -> None:
    """Writes a file that the user named, after clearing what a killed attempt left beside it."""
    if path.resolve().name in ("journal.sqlite", "journal-copy.sqlite"):
        raise StorageError(f"{path} is the journal itself; name another file")
    remove_partial_files(path.resolve().parent)
    write_stream(path, pieces)


def write_stream(path: Path, pieces: Iterable[bytes]) -> None:
    """Writes a file, whole or not at all."""
    with durable_file(path) as file:
        file.writelines(pieces)


def read_if_present(path: Path) -> bytes | None:
    """A file's bytes, or None if it has gone, as a photo may while a backup is being made."""
    with storage_errors(_("read {path}").format(path=path)), suppress(FileNotFoundError):
        return path.read_bytes()
    return None


def zipped(entries: Iterable[Entry]) -> Iterator[bytes]:
    """The bytes of a zip of these files, a piece at a time. JPEGs are not compressed again."""
    buffer = _UnseekableBuffer()
    now = sorted([time.localtime()[:6], *_ZIP_TIMES])[1]  # A wrong clock may be outside them.
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, pieces in entries:
            info = zipfile.ZipInfo(name, now)
            info.external_attr = 0o644 << 16
            info.compress_type = (
                zipfile.ZIP_STORED if name.endswith(".jpg") else zipfile.ZIP_DEFLATED
            )
            with archive.open(info, "w") as member:
                for piece in pieces:
                    member.write(piece)
                    yield from buffer.take()
    yield from buffer.take()


class _UnseekableBuffer:
    """A file that cannot seek, which makes `zipfile` write strictly from start to end."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, piece: bytes) -> int:
        self._written += piece
        return len(piece)

    def take(self) -> Iterator[bytes]:
        if self._written:
            yield bytes(self._written)
            self._written.clear()

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass
