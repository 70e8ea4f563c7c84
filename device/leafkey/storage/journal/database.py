"""The journal's SQLite file: one connection for all threads, and what to do when it fails."""

import errno
import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from leafkey.core.durable import REMEDIES, StorageError, make_folder, storage_errors
from leafkey.core.language import N_, _
from leafkey.storage.journal import rows, schema
from leafkey.storage.journal.find import JournalError
from leafkey.storage.journal.photos import Photos
from leafkey.storage.journal.rows import DAMAGE, MalformedFind, error_code
from leafkey.storage.journal.salvage import Rescue, salvage
from leafkey.storage.journal.spare import Spare

T = TypeVar("T")

_REMEDIES = {
    sqlite3.SQLITE_FULL: REMEDIES[errno.ENOSPC],
    sqlite3.SQLITE_READONLY: REMEDIES[errno.EROFS],
    sqlite3.SQLITE_CANTOPEN: N_("its folder is read-only, full or another user's; check it"),
    sqlite3.SQLITE_BUSY: N_("another program is holding it; close that and try again"),
}
_UNWRITABLE = (*_REMEDIES, sqlite3.SQLITE_IOERR)
_VERIFIED_AT_OPENING = 2 << 20
"""The size in bytes up to which a journal is verified on opening. More would delay the start."""


class _Damaged(Exception):
    pass


class Database:
    """The connection to the journal's file, which is made afresh after any failure.

    An older journal that cannot be migrated, for want of room or of the right to write, is read
    through a migrated copy in memory.
    """

    def __init__(self, folder: Path, photos: Photos, *, read_only: bool) -> None:
        self.path = folder / "journal.sqlite"
        self.spare = Spare(folder)
        self.rescue: Rescue | None = None
        self._photos = photos
        self._read_only = read_only
        self._connection: sqlite3.Connection | None = None
        self._is_current = False
        self._in_memory: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Runs `work` in one transaction, and returns its result."""
        return self._transact("BEGIN", work, lambda: self._current(writing=False))

    def write(self, work: Callable[[sqlite3.Connection], T], *, any_version: bool = False) -> T:
        """Runs `work` with other writers shut out. On return its changes are on the disk.

        With `any_version`, an older journal is not migrated first, so a full card is no bar.
        """
        if self._read_only:
            raise JournalError("this journal was opened only for reading")

        with self._lock:
            if any_version:
                self.read(lambda connection: None)  # Finds out whether it can be migrated.
            if not (any_version and self._in_memory):
                return self._transact("BEGIN IMMEDIATE", work, lambda: self._current(writing=True))
            changes = self._file().total_changes
            result = self._transact("BEGIN IMMEDIATE", work, self._file)
            if self._file().total_changes != changes:
                self._in_memory = None
            return result

    def wipe_rollback_file(self, connection: sqlite3.Connection) -> None:
        """Zeroes the old pages, deleted notes and all, that a commit leaves in that file.

        Call it in a `write` that changes nothing, when no transaction can be using the file.
        """
        with suppress(FileNotFoundError), Path(f"{self.path}-journal").open("r+b") as file:
            if used := len(file.read().rstrip(b"\0")):
                os.pwrite(file.fileno(), bytes(used), 0)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection, self._is_current = None, False

    def _transact(
        self,
        begin: str,
        work: Callable[[sqlite3.Connection], T],
        connect: Callable[[], sqlite3.Connection],
    ) -> T:
        def attempt() -> T:
            try:
                with (connection := connect()):
                    connection.execute(begin)
                    return work(connection)
            except (MalformedFind, UnicodeDecodeError) as error:
                raise _Damaged(error) from error
            except sqlite3.DatabaseError as error:
                # With the tables in place, "no such table" and its like would be our own bug.
                unreadable = error_code(error) == sqlite3.SQLITE_ERROR and not (
                    self._is_current and self.path.stat().st_size
                )
                if unreadable or error_code(error) in DAMAGE:
                    raise _Damaged(error) from error
                raise

        with self._lock, storage_errors(_("use the journal")):
            try:
                try:
                    return attempt()
                except _Damaged:
                    self._recover()
                    return attempt()
            except (sqlite3.DatabaseError, _Damaged) as error:
                self.close()
                remedy = _(_REMEDIES.get(error_code(error), ""))
                cause = remedy or _("{error}; check the disk").format(error=error)
                raise StorageError(
                    _("cannot use the journal: {cause}").format(cause=cause)
                ) from error

    def _current(self, *, writing: bool) -> sqlite3.Connection:
        """A connection to the finds in this release's schema."""
        file = self._file()
        if self._is_current:
            return file
        if writing or not (self._in_memory or self._read_only):
            try:
                schema.migrate(file)
            except sqlite3.OperationalError as error:
                if writing or error_code(error) not in _UNWRITABLE or not schema.version(file):
                    raise
        if schema.version(file) < len(schema.MIGRATIONS):
            if not self._in_memory:
                file.backup(copy := _open(":memory:"))
                schema.migrate(copy)
                self._in_memory = copy
            return self._in_memory
        if not schema.is_intact(file):
            raise _Damaged("its tables are garbled")
        if self.path.stat().st_size <= _VERIFIED_AT_OPENING:
            with file:
                file.execute("BEGIN")
                rows.verify(file)
        self._is_current, self._in_memory = True, None
        return file

    def _file(self) -> sqlite3.Connection:
        if self._connection:
            return self._connection
        if not self._read_only:
            make_folder(self.path.parent)
        elif not self.path.exists():
            raise JournalError(f"there is no journal in {self.path.parent}; name the data folder")
        connection = _open(self.path)
        try:
            # Deleted rows are zeroed, or a rescue would bring them back.
            for setting in ("cell_size_check = ON", "synchronous = FULL", "secure_delete = ON"):
                connection.execute(f"PRAGMA {setting}")
            if not schema.version(connection) and (self._read_only or self._has_held_finds()):
                raise _Damaged("it has been emptied")
            # Unlike a write-ahead log, a rollback file needs no room or writing to be read, and
            # one that persists already has the blocks for deleting a find on a full card.
            connection.execute("PRAGMA journal_mode = PERSIST")
            connection.execute("PRAGMA journal_size_limit = 262144")
        except BaseException:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _has_held_finds(self) -> bool:
        return self.spare.path.exists() or any(self._photos.on_disk())

    def _recover(self) -> None:
        self.close()
        self._in_memory = None
        if self._read_only:
            raise JournalError(
                f"{self.path} is damaged; start the handheld or the kiosk on it, "
                "which rescues what can be read"
            )
        self.rescue = salvage(self.path, self.spare, self._photos)


def _open(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=15, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    connection.text_factory = bytes.decode  # Its error can be told from sqlite3's others.
    return connection
