"""The journal's tables, and a find as a row of them."""

import json
import math
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any
from uuid import UUID

from leafkey.identification import Candidate, Status
from leafkey.journal.find import MAX_PHOTOS, Find, JournalError, Position, Verdict

UNCONFIRMED = "given_species = ''"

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
)

_TEXTS = ("method", "flora_name", "flora_identity", "given_species", "given_common_name", "note")


class MalformedFind(ValueError):
    """A row or a line of a backup is not a find."""


def migrate(connection: sqlite3.Connection) -> None:
    """Brings a journal up to this release's schema, all the way or not at all."""
    if _version(connection) == len(MIGRATIONS):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[_version(connection) :]:
            for statement in migration:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise JournalError("the journal was written by a newer leafkey; upgrade to open it")
    return version


def insert(connection: sqlite3.Connection, find: Find, photo_bytes: int) -> int:
    """Adds a row and returns its id. A find whose id is 0 gets the next one."""
    row = as_row(find) | {"id": find.id or None, "photo_bytes": photo_bytes}
    statement = f"INSERT INTO finds ({', '.join(row)}) VALUES (:{', :'.join(row)})"
    return connection.execute(statement, row).lastrowid or 0


def update(connection: sqlite3.Connection, find: Find) -> None:
    row = as_row(find)
    changes = ", ".join(f"{column} = :{column}" for column in row if column != "id")
    connection.execute(f"UPDATE finds SET {changes} WHERE id = :id", row)


def as_row(find: Find) -> dict[str, Any]:
    candidates = [[each.species, each.common_name, each.probability] for each in find.candidates]
    nowhere = dict.fromkeys(("latitude", "longitude", "altitude", "accuracy"))
    return {
        "id": find.id,
        "uuid": find.uuid,
        "time": find.time.isoformat(),
        "time_trusted": find.time_trusted,
        **(asdict(find.position) if find.position else nowhere),
        "status": find.status.value,
        "candidates": json.dumps(candidates, ensure_ascii=False, separators=(",", ":")),
        "genus": find.genus,
        "verdict": find.verdict.value,
        "photo_count": find.photo_count,
        **{column: getattr(find, column) for column in _TEXTS},
    }


def as_find(row: Mapping[str, Any]) -> Find:
    """Checks every field, since a row may come from a failing card or a stranger's backup."""
    try:
        find = Find(
            id=int(row["id"]),
            uuid=str(UUID(row["uuid"])),
            time=datetime.fromisoformat(row["time"]),
            time_trusted=bool(row["time_trusted"]),
            position=None if row["latitude"] is None else _position(row),
            status=Status(row["status"]),
            candidates=tuple(
                Candidate(_text(species), _text(common_name), _number(probability, 1.001))
                for species, common_name, probability in json.loads(row["candidates"])
            ),
            genus=None if row["genus"] is None else _text(row["genus"]),
            verdict=Verdict(row["verdict"]),
            photo_count=range(MAX_PHOTOS + 1).index(row["photo_count"]),
            **{column: _text(row[column]) for column in _TEXTS},
        )
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise MalformedFind(str(error)) from error
    if find.time.tzinfo is None or not 1 < find.time.year < 9999:
        raise MalformedFind("its time is impossible")
    if find.confirmed != bool(find.given_species):
        raise MalformedFind("its verdict and its name disagree")
    return find


def _position(row: Mapping[str, Any]) -> Position:
    metres = (None if row[key] is None else _number(row[key]) for key in ("altitude", "accuracy"))
    return Position(_number(row["latitude"], 90), _number(row["longitude"], 180), *metres)


def _number(value: float, limit: float = 1e8) -> float:
    if not math.fabs(value) <= limit:
        raise ValueError(f"{value} is out of range")
    return float(value)


def _text(value: str) -> str:
    return value.encode().decode()  # Refuses what is not text, and half a surrogate pair.


def mentioning(connection: sqlite3.Connection, species: str) -> Iterator[sqlite3.Row]:
    """The rows that may name a species, fetched one by one so that the caller can change them."""
    query = """SELECT * FROM finds WHERE id > ? AND (given_species = ? OR instr(candidates, ?))
        ORDER BY id LIMIT 1"""
    quoted, after = json.dumps(species, ensure_ascii=False), 0
    while row := connection.execute(query, (after, species, quoted)).fetchone():
        yield row
        after = row["id"]
