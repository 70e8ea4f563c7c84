"""Which states each tree has, from `models/characters.csv`. The table is read on first use."""

import csv
from collections.abc import Mapping
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TypeAlias

from leafkey.botany.characters import CHARACTERS
from leafkey.botany.trees import Tree, items, tree_named
from leafkey.core.errors import DataError
from leafkey.core.regions import REGIONS
from leafkey.core.shipped import SHIPPED

TABLE = SHIPPED / "characters.csv"
_ALLOWED = {
    **{column: tuple(character.states) for column, character in CHARACTERS.items()},
    "irritant": ("yes", "no"),
    **dict.fromkeys(REGIONS, ("0", "1", "2")),
}


class Profile(NamedTuple):
    """One tree's row of the table."""

    states: Mapping[str, tuple[str, ...]]
    """The usual state of each character that applies, then others that a beginner may choose."""
    is_irritant: bool
    """Whether its sap or its crushed leaves can harm the skin."""
    abundance: Mapping[str, int]
    """How common it is in each region: 0 if rare or absent, 1 if occasional, and 2 if common."""


CharacterTable: TypeAlias = Mapping[Tree, Profile]


@cache
def shipped_table() -> CharacterTable:
    """Returns the table that the key uses."""
    return read_character_table(TABLE)


def keyed_trees() -> tuple[Tree, ...]:
    """Returns every species that has characters, in the table's order."""
    return tuple(shipped_table())


def states_of(scientific_name: str) -> Mapping[str, tuple[str, ...]]:
    """Returns a species' states by character, the usual one first, if the table has it."""
    tree = tree_named(scientific_name)
    return shipped_table()[tree].states if tree and tree in shipped_table() else {}


def read_character_table(path: Path) -> CharacterTable:
    """Reads a table of characters. Raises `DataError`, naming the line, for a mistake in it."""
    table: dict[Tree, Profile] = {}
    try:
        with path.open(encoding="utf-8-sig", newline="") as lines:
            rows = csv.reader(lines)
            header = [column.strip().lower() for column in next(rows, [])]
            if missing := [column for column in ("name", *_ALLOWED) if column not in header]:
                raise DataError(f"{path} has no column {missing[0]}; part columns by commas")
            places = {column: at for at, column in enumerate(header)}
            wanted = itemgetter(*(places[column] for column in ("name", *_ALLOWED)))
            for cells in rows:
                if not any(map(str.strip, cells)):
                    continue
                if len(cells) != len(header):
                    raise ValueError(f"it has {len(cells)} cells, and the header has {len(header)}")
                _add_row(table, *wanted(cells))
    except UnicodeError:
        raise DataError(f"{path} is not UTF-8; save it as CSV in UTF-8") from None
    except (ValueError, csv.Error) as error:
        raise DataError(f"{path}, line {rows.line_num}: {error}") from None
    return table


def _add_row(table: dict[Tree, Profile], name: str, *cells: str) -> None:
    tree = tree_named(name)
    if tree is None or tree.is_genus:
        raise ValueError(f"{name!r} is no species of trees.csv; add it there first")
    if tree in table:
        raise ValueError(f"{tree.name} has two rows")
    row = zip(_ALLOWED, cells, strict=True)
    states = {column: given for column, cell in row if cell and (given := _states(column, cell))}
    abundance = {region: int(states.pop(region, "0")[0]) for region in REGIONS}
    is_irritant = "yes" in states.pop("irritant", ())
    table[tree] = Profile(states, is_irritant, abundance)


@cache  # Most cells are alike.
def _states(column: str, cell: str) -> tuple[str, ...]:
    states = tuple(dict.fromkeys(items(cell.lower())))
    if wrong := [state for state in states if state not in _ALLOWED[column]]:
        raise ValueError(f"{column} cannot be {wrong[0]!r}; use {', '.join(_ALLOWED[column])}")
    return states
