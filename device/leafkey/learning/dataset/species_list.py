"""The species of one site, from a typed list or a spreadsheet."""

import re
from pathlib import Path

from leafkey.botany.tree_lookup import holds_scientific_name, is_authority, resolve
from leafkey.core.errors import DataError
from leafkey.core.language import _
from leafkey.learning.dataset.labels import species_name
from leafkey.learning.dataset.spreadsheets import (
    SEPARATORS,
    headings,
    parse_table,
    read_text,
    split_rows,
)

_BULLET = re.compile(r"^([-*\N{BULLET}]|\d+[.)])\s+")
_YEAR = re.compile(r"(17|18|19|20)\d\d\b")


def read_species_list(path: str | Path) -> tuple[str, ...]:
    """Returns the names in a file, in order and without repeats. See `parse_species_list`."""
    return parse_species_list(read_text(Path(path)), str(path))


def parse_species_list(text: str, source: str = "") -> tuple[str, ...]:
    """Returns the `listed_names` of a text. Raises `DataError` if there are none."""
    if not (names := listed_names(text, source)):
        empty = _("{source} names no species; write one scientific name on each line")
        raise DataError(empty.format(source=source or _("the list")))
    return names


def listed_names(text: str, source: str = "") -> tuple[str, ...]:
    """Returns the names in a table's `species` column, or one to a line, or all on one line."""
    source = source or _("the list")
    first, _break, rest = text.lstrip().partition("\n")
    if headings([first.strip().strip('"')]) == ["species"]:
        labels = _without_header(f"\n{rest}", source, first)
    elif (rows := parse_table(text, ["species"], source)) is not None:
        labels = [row["species"] for row in rows]
    else:
        labels = _without_header(text, source)
    names: dict[str, str] = {}
    for label in labels:
        if "\n" in label:
            broken = _("{source} has a line break or open quote after {word}")
            raise DataError(broken.format(source=source, word=label.split()[0]))
        name = _BULLET.sub("", species_name(label))
        if any(map(str.isalpha, name)):
            names.setdefault(name.casefold(), name)
    return tuple(names.values())


def _without_header(text: str, source: str, header: str = "") -> list[str]:
    separator = max(SEPARATORS, key=text.count)
    rows = [
        (line, _rejoined(cells) if separator == "," else cells)
        for line, cells in split_rows(text, separator, source)
        if not header or headings(cells) != ["species"]
    ]
    for line, cells in rows:
        if len(rows) + bool(header) > 1 and sum(map(bool, cells)) > 1:
            crowded = _(
                "{source}, line {line}, has several cells; write one name on each line, "
                'or add a header row with "species" above the scientific names'
            )
            raise DataError(crowded.format(source=source, line=line))
    return [cell for _line, cells in rows for cell in cells]


def _rejoined(cells: list[str]) -> list[str]:
    """Returns a line's cells, with those joined again that a comma within one name parted."""
    names = cells[:1]
    for cell in cells[1:]:
        last, whole = _BULLET.sub("", names[-1]), f"{names[-1]}, {cell}"
        is_citation = holds_scientific_name(last) and (_YEAR.match(cell) or is_authority(cell))
        # As in "Oak, Sessile" and "Apple, crab (Malus sylvestris)".
        word = cell.partition("(")[0]
        is_inverted = (word[:1].islower() and "(" in cell) or resolve(f"{word} {last}")
        if is_citation or (is_inverted and not resolve(word) and not holds_scientific_name(last)):
            names[-1] = whole
        else:
            names.append(cell)
    return names
