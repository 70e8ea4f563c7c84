"""A find as a row of the journal, which is also its line in a backup, and the queries on rows."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeAlias
from uuid import UUID

from leafkey.botany.trees import tree_named
from leafkey.core.language import _
from leafkey.recognition.identification import Candidate
from leafkey.storage.checksums import MALFORMED, bounded, checksum, printable, reader_of
from leafkey.storage.journal.find import MAX_PHOTOS, Find, JournalError, Verdict

Condition: TypeAlias = tuple[str, list[Any]]
"""A condition in SQL on the table `finds`, and the values of its parameters."""

MAX_ID = 2**63 - 1
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT)

_PLAIN = (
    *("id", "time_trusted", "sort_time", "position_typed", "status", "reason", "genus"),
    *("genus_probability", "verdict", "photo_count", "method", "flora_name", "flora_identity"),
    *("given_species", "given_common_name", "given_species_id", "identified_by", "note"),
    *("survey", "recorder", "country", "from_kiosk"),
)
"""The fields of a find that are columns as they stand. Earlier releases lack some."""
_PLACE = {"latitude": 90, "longitude": 180, "altitude": 1e8, "accuracy": 1e8}
"""The columns of a position, each with its greatest size."""
# No query needs these, so they share one column of JSON, which a new field can join.
_DETAILS = (
    *("answers", "measurements", "tag", "trunk_diameter_cm", "photo_checksums", "touched"),
    *("saved_revision", "named_revision"),
)
_CHECKED = (*_PLAIN, *_PLACE, "uuid", "time", "candidates", "details", "droppable")


class MalformedFind(ValueError):
    """A row or a line of a backup is not a find."""


class Totals(NamedTuple):
    """The running counts that a journal keeps beside its finds."""

    finds: int
    confirmed: int
    photo_bytes: int
    dropped_photos: int
    dropped_finds: int
    last_drop: int
    """The Unix time at which the quota last dropped something, or 0 if it never has."""
    copy_updates: int
    kiosk_bytes: int


def error_code(error: Exception) -> int:
    """SQLite's primary result code for an error, or 0 if it is not SQLite's."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def select(
    connection: sqlite3.Connection, column: Literal["id", "uuid"], key: int | str
) -> Find | None:
    key = _clamp(key) if isinstance(key, int) else key
    row = connection.execute(f"SELECT * FROM finds WHERE {column} = ?", (key,)).fetchone()
    return as_find(row) if row else None


def in_saved_order(
    connection: sqlite3.Connection, where: Condition, after: int, limit: int
) -> list[Find]:
    """The next finds by number, past the number `after`."""
    condition, values = where
    query = f"SELECT * FROM finds NOT INDEXED WHERE id > ? AND {condition} ORDER BY id LIMIT ?"
    finds = list(map(as_find, connection.execute(query, (after, *values, limit))))
    ids = [after, *(find.id for find in finds)]
    if ids != sorted(set(ids)):  # Paging could go round for ever.
        raise MalformedFind("the finds are out of order")
    return finds


def newest_first(
    connection: sqlite3.Connection, where: Condition, before: int | None, skip: int, limit: int
) -> list[Find]:
    """A page of finds by when they were found, from after the find `before` if it is given."""
    condition, values = where
    time, number = (MAX_ID, MAX_ID) if before is None else _place(connection, before)
    # Two ranges, since SQLite would scan every find of one second to compare a pair.
    query = f"""SELECT * FROM finds WHERE sort_time = ? AND id < ? AND {condition}
        UNION ALL SELECT * FROM finds WHERE sort_time < ? AND {condition}
        ORDER BY sort_time DESC, id DESC LIMIT ? OFFSET ?"""
    parameters = (time, number, *values, time, *values, limit, _clamp(skip))
    return list(map(as_find, connection.execute(query, parameters)))


def count(connection: sqlite3.Connection, where: Condition, newer_than: int | None) -> int:
    """How many finds are selected, or how many of those are listed above the find `newer_than`."""
    condition, values = where
    place = () if newer_than is None else _place(connection, newer_than)
    query = f"SELECT count(*) FROM finds WHERE {condition}"
    query += " AND (sort_time, id) > (?, ?)" if place else ""
    return int(connection.execute(query, (*values, *place)).fetchone()[0])


def _place(connection: sqlite3.Connection, find_id: int) -> tuple[int, int]:
    """A find's key in the order of finding. A deleted one takes the time of the one before it."""
    query = "SELECT sort_time FROM finds WHERE id <= ? ORDER BY id DESC LIMIT 1"
    row = connection.execute(query, (_clamp(find_id),)).fetchone()
    return row[0] if row else -MAX_ID, _clamp(find_id)


def as_newest(connection: sqlite3.Connection, find: Find) -> Find:
    """A find that is being saved, with a `sort_time` that no other exceeds, whatever the clock."""
    now = int(find.time.timestamp())
    if find.time_trusted:  # Then any later time came from a clock that was wrong.
        rewrite(connection, "sort_time > ?", [now], lambda later: replace(later, sort_time=now))
    (latest,) = connection.execute("SELECT max(sort_time) FROM finds").fetchone()
    return replace(find, sort_time=max(now, latest or now))


def totals(connection: sqlite3.Connection) -> Totals:
    row = connection.execute(f"SELECT {', '.join(Totals._fields)} FROM totals").fetchone()
    if not row or not all(isinstance(total, int) and total >= 0 for total in row):
        raise MalformedFind("the totals are garbled")
    return Totals(*row)


def database_bytes(connection: sqlite3.Connection) -> int:
    """The size of the database's pages that are in use, without its spare copy."""
    database: int = connection.execute(
        """SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    ).fetchone()[0]
    return database


def verify(connection: sqlite3.Connection) -> None:
    """Raises `MalformedFind` if a find has dropped out of the table, an index or the totals."""
    counts = connection.execute("SELECT count(*), total(given_species != '') FROM finds").fetchone()
    (report,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if report != "ok" or tuple(counts) != totals(connection)[:2]:
        raise MalformedFind("its tables disagree")


def last_number(connection: sqlite3.Connection) -> int:
    """The highest number that a find has ever had."""
    (number,) = connection.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()
    if not isinstance(number, int):
        raise MalformedFind("the numbering is garbled")
    return number


def retire_numbers(connection: sqlite3.Connection, last: int) -> None:
    """Sees that no number up to `last` is given out again."""
    last = max(last, last_number(connection))
    connection.execute("DELETE FROM sqlite_sequence")
    connection.execute("INSERT INTO sqlite_sequence VALUES ('finds', ?)", (last,))


def insert(connection: sqlite3.Connection, find: Find, photo_bytes: int = 0) -> Find:
    """Adds a row and returns its find, which gets the next number if its own is 0."""
    find = replace(find, id=find.id or last_number(connection) + 1)
    row = _with_checksum(find) | {"photo_bytes": photo_bytes}
    connection.execute(f"INSERT INTO finds ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
    return find


def update(connection: sqlite3.Connection, find: Find, photo_bytes: int | None = None) -> None:
    row = _with_checksum(find) | ({} if photo_bytes is None else {"photo_bytes": photo_bytes})
    changes = ", ".join(f"{column} = :{column}" for column in row if column != "id")
    connection.execute(f"UPDATE finds SET {changes} WHERE id = :id", row)


def rewrite(
    connection: sqlite3.Connection, condition: str, values: list[Any], edit: Callable[[Find], Find]
) -> int:
    """Edits each find that meets a condition, and returns how many do."""
    numbers = connection.execute(f"SELECT id FROM finds WHERE {condition}", values).fetchall()
    for find in filter(None, (select(connection, "id", number) for (number,) in numbers)):
        update(connection, edit(find))
    return len(numbers)


def delete(connection: sqlite3.Connection, find_id: int) -> None:
    connection.execute("DELETE FROM finds WHERE id = ?", (find_id,))


def checked(find: Find) -> Find:
    """The find as it will read back. Raises `JournalError` if it would not read back at all."""
    try:
        return as_find(as_row(find))
    except MalformedFind as error:
        raise JournalError(_("cannot save the find: {cause}").format(cause=error)) from None


def as_row(find: Find) -> dict[str, Any]:
    """A find's columns, with the types that SQLite gives them back in."""
    plain = ((name, getattr(find, name)) for name in _PLAIN)
    details = {name: getattr(find, name) for name in _DETAILS if getattr(find, name)}
    # A candidate's fourth item is there only for a taught species.
    candidates = [[*vars(each).values()][: 4 if each.species_id else 3] for each in find.candidates]
    return {
        **{name: int(value) if isinstance(value, bool) else value for name, value in plain},
        **(vars(find.position) if find.position else dict.fromkeys(_PLACE)),
        "uuid": find.uuid,
        "time": find.time.isoformat(),
        "candidates": _as_json(candidates),
        "details": _as_json(details),
    }


def _with_checksum(find: Find) -> dict[str, Any]:
    untouched = find.verdict is Verdict.UNREVIEWED and not find.touched
    row = as_row(find) | {"droppable": int(find.from_kiosk and untouched)}
    return row | {"checksum": checksum(row), "unmerged_candidates": "[]"}


def as_find(row: sqlite3.Row | dict[str, Any]) -> Find:
    """The find in a row. Raises `MalformedFind` if it is none.

    Every field is checked, since a row may come from a failing card or someone else's backup.
    """
    try:
        # `dict` would look each of a sqlite3.Row's columns up by name, in quadratic time.
        row = dict(zip(row.keys(), row, strict=True)) if isinstance(row, sqlite3.Row) else row
        if not (row.get("details") or row.get("checksum")):
            # Release 1.1 merged joined species in the row, and kept what was said beside it.
            if row.get("unmerged_candidates", "[]") != "[]":
                row["candidates"] = row["unmerged_candidates"]
        elif "checksum" in row and row["checksum"] != checksum({key: row[key] for key in _CHECKED}):
            raise ValueError("it fails its checksum")
        fields = {name: row[name] for name in (*_PLAIN, "time") if name in row}
        fields |= json.loads(row.get("details") or "{}") | {"uuid": str(UUID(row["uuid"]))}
        fields["sort_time"] = (
            row.get("sort_time") or datetime.fromisoformat(row["time"]).timestamp()
        )
        fields["candidates"] = [_candidate(*each) for each in json.loads(row["candidates"])]
        fields["genus"] = _genus(row["genus"], fields["candidates"])
        find: Find = reader_of(Find)(fields | {"position": _position(row)})
    except MALFORMED as error:
        raise MalformedFind(str(error)) from error
    if not (find.time.tzinfo and 1 < find.time.year < 9999 and 0 <= find.photo_count <= MAX_PHOTOS):
        raise MalformedFind("its time or its count of photos is impossible")
    if not set(find.touched) <= set(vars(find)) - {"id", "touched", "photo_count"}:
        raise MalformedFind("it names a field that it lacks")
    if find.confirmed != bool(find.given_species):
        raise MalformedFind("its verdict and its name disagree")
    return find


def _candidate(name: str, common: str, chance: float, species_id: str = "") -> Candidate:
    return Candidate(
        printable(name), printable(common), bounded(chance, 1.001), printable(species_id)
    )


def _genus(stored: str | None, candidates: Iterable[Candidate]) -> str | None:
    """The stored genus, unless it is the "Unnamed" or such that the first release took for one."""
    if stored is None or stored == "Unnamed":
        return None
    trained = (each.species for each in candidates if not each.species_id)
    real = any(name.startswith(f"{stored} ") for name in trained) or tree_named(stored)
    return stored if real else None


def _position(row: Mapping[str, Any]) -> dict[str, float] | None:
    if row["latitude"] is None:
        return None
    # Adding zero makes each a float, with no sign on a zero, as SQLite gives it back.
    return {
        key: bounded(row[key], most) + 0.0 for key, most in _PLACE.items() if row[key] is not None
    }


def _clamp(find_id: int) -> int:
    """The nearest number that SQLite can hold to one that someone typed."""
    return max(0, min(find_id, MAX_ID))
