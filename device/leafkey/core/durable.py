"""Writing a file so that a pulled plug leaves the old one or the new one, never a mixture."""

import errno
import fcntl
import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from leafkey.core.errors import LeafkeyError
from leafkey.core.language import N_, _

RESERVE_BYTES = 8 << 20

REMEDIES = {
    errno.ENOSPC: N_("the disk is full; make room on it"),
    errno.EDQUOT: N_("the disk is full; make room on it"),
    errno.EROFS: N_("the disk is read-only; restart, and replace it if that does not help"),
    errno.EIO: N_("the disk failed or was pulled out; check it and try again"),
    errno.EEXIST: N_("a file stands where a folder is needed; choose another name"),
    errno.EFBIG: N_("the file is too large for this disk; use another"),
}


class StorageError(LeafkeyError):
    """A disk is full, read-only, failing or gone."""


@contextmanager
def storage_errors(action: str) -> Iterator[None]:
    """Turns an `OSError` into a `StorageError` that reads "cannot <action>: <cause>"."""
    try:
        yield
    except OSError as error:
        cause = _(REMEDIES.get(error.errno or 0, "")) or (error.strerror or str(error)).lower()
        # Translators: the action is an infinitive phrase, such as "write {path}".
        message = _("cannot {action}: {cause}")
        raise StorageError(message.format(action=action, cause=cause)) from error


@contextmanager
def durable_file(path: Path) -> Iterator[BinaryIO]:
    """Yields a file to write, which replaces `path` once the block ends without an error.

    Missing folders are made. When the block is left, the bytes and the name are on the disk.
    """
    with storage_errors(_("write {path}").format(path=path)):
        if path.exists() and not path.is_file():
            raise StorageError(f"{path} is a folder or a device; name a file")
        path = Path(os.path.realpath(path))  # Replace what a link points to, not the link.
        partial = path.parent / f".{os.urandom(6).hex()}.partial"
        make_folder(path.parent)
        try:
            with partial.open("xb") as file:
                fcntl.flock(file, fcntl.LOCK_EX)  # Tells `remove_partial_files` that it is alive.
                yield file
                file.flush()
                os.fsync(file.fileno())
                partial.replace(path)
        except BaseException:
            with suppress(OSError):
                partial.unlink()
            raise
        sync_folder(path.parent)


def write_durably(path: Path, content: bytes) -> None:
    """Replaces a file's content atomically: write, fsync, rename. Raises `StorageError`."""
    with durable_file(path) as file:
        file.write(content)


def require_room(folder: Path, size: int) -> None:
    """Raises `StorageError` unless `size` bytes fit, beside what deleting and booting need."""
    import shutil  # It brings three compressors with it, and few commands get here.

    if shutil.disk_usage(folder).free < size + RESERVE_BYTES:
        raise StorageError(_("the card is full; export some finds, then delete them"))


def set_aside_name(path: Path) -> Path:
    """Returns an unused name beside a damaged file, to keep it under."""
    names = (path.with_stem(f"{path.stem}-damaged-{number}") for number in itertools.count(1))
    return next(name for name in names if not name.exists())


def remove_partial_files(folder: Path) -> None:
    """Clears what a killed `durable_file` left in a folder, but no file that is being written."""
    for partial in folder.glob(f".{'[0-9a-f]' * 12}.partial"):
        with suppress(OSError), partial.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            partial.unlink()


def make_folder(folder: Path) -> None:
    """Makes a folder and its parents, and flushes each new name to the disk."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Flushes a folder's names: syncing a file does not save the entry that points to it."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
