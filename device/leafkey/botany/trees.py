"""The table of trees and shrubs, `models/trees.csv`: their names, and what to call them.

`tree_lookup` finds a row from what a user types. The table is read on first use.
"""

import csv
import re
import unicodedata
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from leafkey.core.language import ENGLISH, _, current_language, tree_name
from leafkey.core.shipped import SHIPPED

TABLE = SHIPPED / "trees.csv"
CONIFERS = "Pinopsida"
"""The name of the conifers' class, for a tree that is known only as a conifer."""
_CONIFERS = {"Araucariaceae", "Cupressaceae", "Pinaceae", "Podocarpaceae", "Taxaceae"}
_SCIENTIFIC_FORM = r"(\w+)(\s+(\w\w|[x\N{MULTIPLICATION SIGN}'\u2018]).*)?"


class Tree(NamedTuple):
    """A species or a genus."""

    name: str
    """The accepted scientific name. A genus's is one word."""
    family: str
    common_names: tuple[str, ...]
    """The English names, with the usual one first."""
    synonyms: tuple[str, ...]

    @property
    def genus(self) -> str:
        """The name of its genus."""
        return self.name.partition(" ")[0]

    @property
    def is_genus(self) -> bool:
        """Whether it is a whole genus."""
        return self.name == self.genus

    @property
    def is_conifer(self) -> bool:
        """Whether it is a conifer, as a yew is and a ginkgo is not."""
        return self.family in _CONIFERS

    @property
    def common_name(self) -> str:
        """Its usual name in the language in force, or "" if it has none."""
        return tree_name(self.name, self.common_names[0]) if self.common_names else ""


def all_species() -> tuple[Tree, ...]:
    """Returns every species, in the order of the scientific names."""
    return tuple(tree for tree in all_trees() if not tree.is_genus)


def all_genera() -> tuple[Tree, ...]:
    """Returns every genus in alphabetical order. Some have no species in the table."""
    return tuple(tree for tree in all_trees() if tree.is_genus)


@cache
def all_trees() -> tuple[Tree, ...]:
    """Returns every genus, each followed by its species."""
    rows = table_cells("name", "family", "common_names", "synonyms")
    return tuple(
        Tree(name, family, items(common), items(old)) for name, family, common, old in rows
    )


def tree_named(scientific_name: str) -> Tree | None:
    """Returns the species or genus that has this accepted name or synonym, in any case."""
    return _by_name().get(scientific_name) or _by_name_key().get(name_key(scientific_name))


def genus_of(name: str) -> Tree | None:
    """Returns the genus that a scientific name starts with, or None for "Oak by the gate"."""
    form = re.fullmatch(_SCIENTIFIC_FORM, name.strip())
    return tree_named(form[1]) if form else None


@lru_cache(maxsize=1024)
def is_conifer(name: str) -> bool:
    """Returns whether a scientific name is that of a conifer, or of a genus of conifers."""
    return name.partition(" ")[0] in _conifer_genera()


def common_name(scientific_name: str, english: str = "") -> str:
    """Returns a species' or genus's name in the language in force, or "" if it has none.

    `english` is the name that a flora or a find stores. One that a user chose is left as it is.
    """
    if scientific_name == CONIFERS:
        return _("A conifer")
    if english and current_language() == ENGLISH:
        return english
    tree = tree_named(scientific_name)
    if tree is None or (english and name_key(english) not in map(name_key, tree.common_names[:1])):
        return english
    return english if english and tree.common_name == tree.common_names[0] else tree.common_name


def name_words(text: str) -> list[str]:
    """Returns a name's words in lower case, without accents, punctuation or a hybrid's sign."""
    plain = text.casefold()
    if not plain.isascii():
        letters = unicodedata.normalize("NFKD", plain)
        plain = "".join(one for one in letters if unicodedata.category(one) not in ("Mn", "Cf"))
    return [word for word in re.findall(r"[^\W_]+", plain.replace("gray", "grey")) if word != "x"]


def name_key(text: str) -> str:
    """Returns what a name's spellings share, such as "Horse Chestnut" and "horse-chestnut"."""
    return "".join(name_words(text))


def table_cells(first: str, second: str, *more: str) -> list[tuple[str, ...]]:
    """Reads the table afresh, and returns each row's cells in the named columns."""
    with TABLE.open(encoding="utf-8-sig", newline="") as lines:
        header, *rows = csv.reader(lines)
    name, wanted = header.index("name"), itemgetter(*map(header.index, (first, second, *more)))
    return [wanted(row) for row in rows if row and row[name].strip()]


def items(cell: str) -> tuple[str, ...]:
    """Returns the items of a cell that holds a list."""
    return tuple(filter(None, map(str.strip, cell.split(";")))) if cell else ()


@cache
def _by_name() -> dict[str, Tree]:
    """Returns the trees by their names and synonyms, with and without the sign of a hybrid."""
    named = {name: tree for tree in all_trees() for name in (tree.name, *tree.synonyms)}
    return {name.replace(" x ", " "): tree for name, tree in named.items()} | named


@cache
def _by_name_key() -> dict[str, Tree]:
    """Returns the trees by `name_key`. This is slow to make, so exact names do without it."""
    return {name_key(name): tree for name, tree in _by_name().items()}


@cache
def _conifer_genera() -> frozenset[str]:
    return frozenset(tree.genus for tree in all_trees() if tree.is_conifer)
