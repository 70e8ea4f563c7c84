"""Tables as spreadsheets save them: any usual separator, titles above, empty rows and columns."""

import csv
import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from leafkey.core.errors import DataError
from leafkey.core.language import _
from leafkey.learning.dataset.labels import species_name

MAX_BYTES = 64_000_000
SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 30
_SYNONYMS = {
    "scientific name": "species",
    "scientificname": "species",
    "latin name": "species",
    "species name": "species",
    "file": "path",
    "file name": "path",
    "filename": "path",
}


@dataclass(frozen=True)
class TableRow:
    """The cells of one row by their columns, and the number of the line on which it starts."""

    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def read_text(path: Path) -> str:
    """Returns the decoded text of a file that a user supplied. Raises `DataError`."""
    not_text = _('{path} is not UTF-8 text; save it as "CSV UTF-8"').format(path=path)
    try:
        if path.stat().st_size > MAX_BYTES:
            too_large = _("{path} is over {size} MB; is it the right file?")
            raise DataError(too_large.format(path=path, size=MAX_BYTES // 10**6))
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        unreadable = _("cannot read {name}: {cause}")
        raise DataError(unreadable.format(name=path, cause=error.strerror)) from None
    except UnicodeDecodeError:
        raise DataError(not_text) from None
    if "\0" in text:
        raise DataError(not_text)
    return text


def read_table(path: Path, required: Collection[str]) -> list[TableRow]:
    """Returns a file's rows, as `parse_table` does. Raises `DataError` if it has no such header."""
    rows = parse_table(read_text(path), required, str(path))
    if rows is None:
        raise DataError(f"{path} needs a header row that names the columns: {', '.join(required)}")
    return rows


def parse_table(text: str, required: Collection[str], source: str) -> list[TableRow] | None:
    """Returns the rows under the first header that has every required column, or None.

    Columns are named in lower case, with spaces for underscores.
    """
    # A lone column name is a header under any separator, so the widest reading wins.
    headers = [
        (headings(cells), line, separator)
        for separator in SEPARATORS
        for line, cells in islice(split_rows(text, separator, source), _MAX_TITLE_ROWS)
        if set(required) <= set(headings(cells))
    ]
    if not headers:
        return None
    columns, header_line, separator = max(headers, key=lambda header: len(header[0]))
    if twice := [name for name in columns if name and columns.count(name) > 1]:
        doubled = _("{source} has two columns for {column}; rename or delete one")
        raise DataError(doubled.format(source=source, column=twice[0]))

    rows = []
    for line, cells in split_rows(text, separator, source):
        if line <= header_line or headings(cells) == columns:
            continue
        if any(cells[len(columns) :]):
            crowded = _(
                "{source}, line {line}, has more cells than the header; "
                "put quotes round any cell that holds {separator}"
            )
            raise DataError(crowded.format(source=source, line=line, separator=repr(separator)))
        rows.append(TableRow(line, dict(zip(columns, cells, strict=False))))
    return rows


def split_rows(text: str, separator: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Yields each row that is neither empty nor a comment, with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            # An unclosed quote would silently swallow the rows after it.
            if any(separator in cell.partition("\n")[2] and "\n" in cell for cell in row):
                raise csv.Error
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith("# "):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        unclosed = _("{source}, line {line}, opens a quote; close or delete it")
        raise DataError(unclosed.format(source=source, line=line)) from None


def headings(cells: list[str]) -> list[str]:
    """Returns a header's cells as the names of columns."""
    names = (species_name(cell).casefold().rstrip(":") for cell in cells)
    return [_SYNONYMS.get(name, name) for name in names]
