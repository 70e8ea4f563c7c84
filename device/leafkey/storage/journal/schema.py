"""The journal's tables, and how an older journal comes to have them."""

import sqlite3
from contextlib import closing

from leafkey.core.language import _
from leafkey.storage.journal.find import JournalError
from leafkey.storage.journal.rows import MalformedFind

UNCHECKED = "(details IS NULL OR photo_count > 0 AND NOT instr(details, '\"photo_checksums\"'))"
"""The condition for an earlier release's finds, which get their checksums a few at a time."""

# A journal's version is the number of these that it has been through.
# Append to change the schema; an entry that has been released is never edited.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE finds (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            uuid TEXT NOT NULL UNIQUE,
            time TEXT NOT NULL,
            time_trusted INTEGER NOT NULL,
            latitude REAL,
            longitude REAL,
            altitude REAL,
            accuracy REAL,
            status TEXT NOT NULL,
            candidates TEXT NOT NULL,
            genus TEXT,
            method TEXT NOT NULL,
            flora_name TEXT NOT NULL,
            flora_identity TEXT NOT NULL,
            verdict TEXT NOT NULL,
            given_species TEXT NOT NULL,
            given_common_name TEXT NOT NULL,
            note TEXT NOT NULL,
            photo_count INTEGER NOT NULL,
            photo_bytes INTEGER NOT NULL
        )""",
        # These and the running totals keep browsing and the quota from reading every row.
        "CREATE INDEX confirmed ON finds (id) WHERE given_species != ''",
        "CREATE INDEX unconfirmed ON finds (id) WHERE given_species = ''",
        "CREATE INDEX droppable ON finds (id) WHERE given_species = '' AND photo_count > 0",
        "CREATE TABLE totals (finds INTEGER, confirmed INTEGER, photo_bytes INTEGER)",
        "INSERT INTO totals VALUES (0, 0, 0)",
        """CREATE TRIGGER added AFTER INSERT ON finds BEGIN UPDATE totals SET
            finds = finds + 1,
            confirmed = confirmed + (new.given_species != ''),
            photo_bytes = photo_bytes + new.photo_bytes;
        END""",
        """CREATE TRIGGER changed AFTER UPDATE ON finds BEGIN UPDATE totals SET
            confirmed = confirmed + (new.given_species != '') - (old.given_species != ''),
            photo_bytes = photo_bytes + new.photo_bytes - old.photo_bytes;
        END""",
        """CREATE TRIGGER removed AFTER DELETE ON finds BEGIN UPDATE totals SET
            finds = finds - 1,
            confirmed = confirmed - (old.given_species != ''),
            photo_bytes = photo_bytes - old.photo_bytes;
        END""",
    ),
    (
        *(
            f"ALTER TABLE finds ADD COLUMN {column}"
            for column in (
                "sort_time INTEGER",
                "position_typed INTEGER NOT NULL DEFAULT 0",
                "reason TEXT",
                "genus_probability REAL",
                "unmerged_candidates TEXT NOT NULL DEFAULT '[]'",
                "given_species_id TEXT NOT NULL DEFAULT ''",
                "identified_by TEXT NOT NULL DEFAULT ''",
                "survey TEXT NOT NULL DEFAULT ''",
                "recorder TEXT NOT NULL DEFAULT ''",
                "country TEXT NOT NULL DEFAULT ''",
            )
        ),
        # A find from an unset clock is no older than any that was saved before it.
        """UPDATE finds SET sort_time = iif(time_trusted, own, latest) FROM (
            SELECT id AS number, own, max(own) OVER (ORDER BY id) AS latest
            FROM (SELECT id, CAST(strftime('%s', time) AS INTEGER) AS own FROM finds)
        ) WHERE id = number""",
        "DROP INDEX confirmed",
        "DROP INDEX unconfirmed",
        "DROP INDEX droppable",
        "CREATE INDEX by_time ON finds (sort_time)",
        "CREATE INDEX by_survey ON finds (survey, sort_time)",
        "CREATE INDEX confirmed ON finds (sort_time) WHERE given_species != ''",
        "CREATE INDEX unconfirmed ON finds (sort_time) WHERE given_species = ''",
        "CREATE INDEX droppable ON finds (sort_time) WHERE given_species = '' AND photo_count > 0",
        "ALTER TABLE totals ADD COLUMN dropped_photos INTEGER DEFAULT 0",
        "ALTER TABLE totals ADD COLUMN dropped_finds INTEGER DEFAULT 0",
        "ALTER TABLE totals ADD COLUMN last_drop INTEGER DEFAULT 0",
        # For the spare copy. A migration that changes `finds` must set this count back to 0.
        "ALTER TABLE totals ADD COLUMN copy_updates INTEGER DEFAULT 0",
        "CREATE TABLE uncopied (id INTEGER PRIMARY KEY)",
        *(
            f"""CREATE TRIGGER uncopied_{event.lower()} AFTER {event} ON finds BEGIN
                INSERT OR IGNORE INTO uncopied VALUES ({row}.id);
            END"""
            for event, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old"))
        ),
    ),
    (
        # `unmerged_candidates` stays, unused, so that a rescue reads the pages of every version.
        "ALTER TABLE finds ADD COLUMN details TEXT",
        "ALTER TABLE finds ADD COLUMN from_kiosk INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE finds ADD COLUMN droppable INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE finds ADD COLUMN checksum TEXT",
        "DROP INDEX droppable",
        "CREATE INDEX droppable ON finds (photo_count = 0, sort_time) WHERE droppable",
        f"CREATE INDEX unchecked ON finds (id) WHERE {UNCHECKED}",
        "ALTER TABLE totals ADD COLUMN kiosk_bytes INTEGER DEFAULT 0",
        *(
            f"""CREATE TRIGGER kiosk_{event.lower()} AFTER {event} ON finds BEGIN
                UPDATE totals SET kiosk_bytes = kiosk_bytes {change};
            END"""
            for event, change in (
                ("INSERT", "+ new.from_kiosk * new.photo_bytes"),
                ("UPDATE", "+ new.from_kiosk * new.photo_bytes - old.from_kiosk * old.photo_bytes"),
                ("DELETE", "- old.from_kiosk * old.photo_bytes"),
            )
        ),
        "UPDATE totals SET copy_updates = 0",
    ),
)


def migrate(connection: sqlite3.Connection) -> None:
    """Brings a journal up to this release's schema, all the way or not at all."""
    if version(connection) == len(MIGRATIONS):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[version(connection) :]:
            for statement in migration:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def version(connection: sqlite3.Connection) -> int:
    """The journal's version, which is 0 for an empty file. Raises `JournalError` if it is newer."""
    number: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if not 0 <= number <= 255:
        raise MalformedFind("its version is garbled")
    if number > len(MIGRATIONS):
        raise JournalError(_("the journal was written by a newer leafkey; upgrade to open it"))
    return number


def is_intact(connection: sqlite3.Connection) -> bool:
    """Whether an up-to-date journal defines all that a new one would."""
    query = "SELECT name, sql FROM sqlite_master"
    with closing(sqlite3.connect(":memory:")) as new:
        migrate(new)
        return set(new.execute(query)) <= set(map(tuple, connection.execute(query)))
