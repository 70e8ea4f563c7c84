"""A second copy of every find, in a file of its own, from which a damaged journal is rebuilt.

Triggers list each changed find in the journal's table `uncopied`, within the change's own
transaction. So a change never depends on the copy, and the copy catches up after any failure.
"""

import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from leafkey.storage.journal import rows


class Spare:
    """The file `journal-copy.sqlite`. Use it only while holding the journal's write lock."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "journal-copy.sqlite"

    def catch_up(self, journal: sqlite3.Connection) -> None:
        """Copies what has changed, or everything if the copy is missing, stale or damaged."""
        try:
            self._catch_up(journal)
        except sqlite3.DatabaseError:
            if self._is_sound():  # Then the fault is the journal's or the disk's.
                raise
            self.path.unlink()
            self._catch_up(journal)

    def last_number(self) -> int:
        """The highest number ever given to a find, or 0 if the copy cannot say."""
        with suppress(sqlite3.DatabaseError, TypeError), closing(self._connect()) as spare:
            return int(spare.execute("SELECT last_number FROM numbering").fetchone()[0])
        return 0

    def rows(self) -> Iterator[sqlite3.Row]:
        """The copy's rows. Raises `sqlite3.DatabaseError` on reaching any damage."""
        with closing(self._connect()) as spare:
            spare.row_factory = sqlite3.Row
            yield from spare.execute("SELECT * FROM finds")

    def _catch_up(self, journal: sqlite3.Connection) -> None:
        # Both files count the updates, from a random start that another journal will not share.
        # The copy is one ahead if the power failed between their two commits.
        updates = rows.totals(journal).copy_updates
        changed = [tuple(row) for row in journal.execute("SELECT id FROM uncopied")]
        with closing(self._connect()) as spare, spare:
            (copied,) = spare.execute("PRAGMA user_version").fetchone()
            in_step = bool(updates) and copied in (updates, updates + bool(changed))
            if in_step and not changed:
                return
            spare.execute("BEGIN IMMEDIATE")
            only = "WHERE id IN (SELECT id FROM uncopied)" if in_step else ""
            finds = journal.execute(f"SELECT * FROM finds {only}")
            columns = [column[0] for column in finds.description]
            if in_step:
                spare.executemany("DELETE FROM finds WHERE id = ?", changed)
            else:
                _start_afresh(spare, columns)
            spare.executemany(f"INSERT INTO finds VALUES ({','.join('?' * len(columns))})", finds)
            spare.execute("UPDATE numbering SET last_number = ?", (rows.last_number(journal),))
            updates = updates + 1 if in_step else random.randrange(1, 1 << 30)
            spare.execute(f"PRAGMA user_version = {updates:d}")
        journal.execute("DELETE FROM uncopied")
        journal.execute("UPDATE totals SET copy_updates = ?", (updates,))

    def _is_sound(self) -> bool:
        try:
            with closing(self._connect()) as spare:
                if spare.execute("PRAGMA user_version").fetchone()[0]:
                    spare.execute("SELECT * FROM finds, numbering LIMIT 0")
                return bool(spare.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
        except sqlite3.DatabaseError as error:
            return rows.error_code(error) not in (*rows.DAMAGE, sqlite3.SQLITE_ERROR)

    def _connect(self) -> sqlite3.Connection:
        spare = sqlite3.connect(self.path, isolation_level=None)
        spare.execute("PRAGMA secure_delete = ON")
        return spare


def _start_afresh(spare: sqlite3.Connection, columns: list[str]) -> None:
    for statement in (
        "DROP TABLE IF EXISTS finds",
        "DROP TABLE IF EXISTS numbering",
        f"CREATE TABLE finds (id INTEGER PRIMARY KEY, {', '.join(columns[1:])})",
        "CREATE TABLE numbering AS SELECT 0 AS last_number",
    ):
        spare.execute(statement)
