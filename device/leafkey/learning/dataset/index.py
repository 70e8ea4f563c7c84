"""A folder whose `index.csv` lists the pictures and labels them."""

import re
import unicodedata
from pathlib import Path

from leafkey.core.errors import DataError
from leafkey.learning.dataset.labels import Listing, Sample, species_name, tidy
from leafkey.learning.dataset.spreadsheets import TableRow, read_table

# A column with gaps comes back from pandas as 1.0, and a formatted one as 1,00.
_WHOLE_NUMBER = re.compile(r"'?0*(\d{1,9})([.,]0{1,2})?")
_NOT_GIVEN = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}


def read_index(index: Path) -> Listing:
    """Returns the pictures that an `index.csv` labels. Raises `DataError` if a row is unclear."""
    found = Listing()
    listed: dict[Path, tuple[Sample, int]] = {}
    for row in read_table(index, ["path", "species"]):
        place = f"{index}, line {row.line}"
        species = species_name(_optional(row, "species"))
        if not row["path"] or not species:
            lack = f"no species for {row['path']}" if row["path"] else "no path"
            found.warnings.append(f"{place}, gives {lack}, so it is left out")
            continue
        path = _locate(index.parent, row["path"])
        if path is None:
            found.warnings.append(f"{place}: there is no file {row['path']}, so it is left out")
            continue
        sample = Sample(
            path,
            species,
            plant=_optional(row, "plant"),
            author=_optional(row, "author"),
            kind=_optional(row, "type").lower(),
            content=_optional(row, "content").lower(),
            fold=_fold(row, place),
        )
        earlier, line = listed.setdefault(path, (sample, row.line))
        if earlier != sample:
            raise DataError(f"{place}, labels {row['path']} unlike line {line}; delete one of them")
    found.samples = [sample for sample, _ in listed.values()]
    return found


def _locate(folder: Path, written: str) -> Path | None:
    """Returns the file, even if Windows wrote its slashes or macOS its accents."""
    written = written.replace("\\", "/")
    for name in (written, *(unicodedata.normalize(form, written) for form in ("NFC", "NFD"))):
        if (folder / name).is_file():
            return folder / name
    return None


def _optional(row: TableRow, column: str) -> str:
    cell = tidy(row[column])
    if number := _WHOLE_NUMBER.fullmatch(cell):
        return number[1]
    return "" if cell.lower() in _NOT_GIVEN else cell


def _fold(row: TableRow, place: str) -> int | None:
    fold = _optional(row, "fold")
    if fold and not _WHOLE_NUMBER.fullmatch(fold):
        raise DataError(f"{place}, has the fold {fold!r}; give a whole number or leave it empty")
    return int(fold) if fold else None
