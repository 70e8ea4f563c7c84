"""The export for a spreadsheet: everything that the journal knows, as CSV."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TypeAlias

from leafkey.botany.published_names import Taxa
from leafkey.storage.exports.fields import answers, identifier, is_masked, photo_names
from leafkey.storage.exports.records import Records
from leafkey.storage.journal.find import Find

Cell: TypeAlias = str | float | None

_MEASUREMENTS = (
    *("area_mm2", "length_mm", "width_mm", "perimeter_mm", "petiole_mm", "hole_area_mm2", "teeth"),
    *("lobes", "teeth_per_cm", "tooth_height_mm", "tooth_area_mm2"),
)
COLUMNS = (
    *("number", "time", "time_trusted", "species", "common_name", "verdict", "note"),
    *("latitude", "longitude", "altitude_m", "accuracy_m"),
    *("status", "suggested_species", "probability", "other_candidates"),
    *("method", "flora", "flora_identity", "photos", "uuid"),
    *("accepted_name", "rank", "family", "survey", "recorder", "identified_by", "country"),
    *("qualifier", "tag", "trunk_diameter_cm", "answers", "ground_masked", *_MEASUREMENTS),
)


def cells(find: Find, taxa: Taxa) -> tuple[Cell, ...]:
    """A find's values, in the order of `COLUMNS`."""
    best = find.candidates[0] if find.candidates else None
    others = " | ".join(f"{each.species} {each.probability:g}" for each in find.candidates[1:])
    taxon = taxa.of(find.name)
    return (
        *(find.id, find.time.isoformat(), find.time_trusted),
        *(find.name, find.common_name, find.verdict.value, find.note),
        *(vars(find.position).values() if find.position else (None,) * 4),
        *(find.status.value, best.species if best else "", best.probability if best else None),
        *(others, find.method, find.flora_name, find.flora_identity),
        *(" | ".join(photo_names(find, taxa)), find.uuid),
        *(("", "") if taxon.is_fallback else (taxon.name, taxon.rank)),
        *(taxon.family, find.survey, find.recorder, identifier(find), find.country),
        *(taxon.qualifier, find.tag, find.trunk_diameter_cm, answers(find), is_masked(find)),
        *map(find.measurements.get, _MEASUREMENTS),
    )


def table(records: Records) -> Iterator[bytes]:
    """The finds as UTF-8 CSV, a line at a time."""
    yield codecs.BOM_UTF8  # Without it, Excel garbles accents.
    yield from csv_lines(COLUMNS, (cells(find, records.taxa) for find in records.finds()))


def csv_lines(
    header: Sequence[str], rows: Iterable[Sequence[Cell]], encoding: str = "utf-8"
) -> Iterator[bytes]:
    """The encoded lines of a CSV file, in which no text can pass for a formula."""
    line = io.StringIO()
    # Quoting all text keeps a semicolon from starting a cell where that is the local separator.
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    yield f"{','.join(header)}\n".encode(encoding)
    for row in rows:
        writer.writerow(map(_inert, row))
        yield line.getvalue().encode(encoding)
        line.seek(0)
        line.truncate()


class _Plain(float):
    """A number that is written without an exponent, which importers take for text."""

    def __repr__(self) -> str:
        return format(Decimal(float.__repr__(self)), "f")


def _inert(cell: Cell) -> Cell:
    """The cell, with an apostrophe before any text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return _Plain(cell) if isinstance(cell, float) else cell
