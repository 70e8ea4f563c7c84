"""Finding the row of the table of trees, or the species of a flora, that a typed name means."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Protocol, TypeVar

from leafkey.botany.trees import (
    Tree,
    all_genera,
    all_species,
    all_trees,
    genus_of,
    name_key,
    tree_named,
)
from leafkey.core.language import ENGLISH, _, current_language, language_codes, using

_LONGEST_NAME = 200
LEAST_LIKENESS = 0.8
"""The least `difflib` ratio of a near miss, which is about one wrong letter in five."""
_BETWEEN_NAMES = re.compile(r"[_(),:;]|\s[-\N{EN DASH}\N{EM DASH}]\s")
# "Quercus robur x petraea" and "Tilia cordata or platyphyllos" are neither of the two.
_SECOND_TREE = re.compile(r"(x|or|ou|oder|o)\s|[/?\N{MULTIPLICATION SIGN}]", re.IGNORECASE)
_AFTER_GENUS = re.compile(r"spp?\.?|species|L\.?|Mill\.|['\u2018].*", re.IGNORECASE)
_BELOW_SPECIES = re.compile(r"""\s(['"\u2018\u201c]|(subsp|ssp|var|f|cv)\.?\s)""")
_CULTIVARS = {name_key("Copper Beech"), name_key("Lombardy Poplar")}
"""The cultivars that the table lists among their species' common names, for searches."""
_WORD = re.compile(r"\(?[^\s_(),:;]+[),:;]*")
_DOUBT = re.compile(
    r"\s*(\(?[?\xbf]+\)?|\b(cf|cfr|aff|agg|aggr)\b\.?|\bs\. ?l(at)?\b\.?|\bsensu lato\b)", re.I
)
_JOINING = {"&", "and", "d", "de", "du", "emend", "et", "ex", "f", "fil", "in", "van", "von"}
_UNABBREVIATED = {
    *("Aiton", "Arnold", "Blume", "Bunge", "Carrière", "Chaix", "Crantz", "Dode", "Don", "Franco"),
    *("Hayne", "Koch", "Koehne", "Link", "Linnaeus", "Linné", "Loudon", "Makino", "Marshall"),
    *("Miller", "Moench", "Nakai", "Presl", "Pursh", "Rehder", "Roi", "Roth", "Schott", "Siebold"),
    *("Spach", "Swingle", "Turra", "Vahl", "Walter"),
    # As they are often typed.
    *("DC", "Ehrh", "L", "Liebl", "Mill", "Thunb", "Willd"),
}
"""The authors of common trees. With no full stop, any other word could be a cultivar."""
_YEAR = re.compile(r"(17|18|19|20)\d\d")
_AFTER_FIRST_AUTHOR = re.compile(r"\(.*\.\)\s*\w+")


class Named(Protocol):
    """A species as a flora or a lesson holds it."""

    @property
    def name(self) -> str:
        """Its scientific name, or whatever the user called it."""

    @property
    def common_name(self) -> str:
        """Its common name, or ""."""


_Named = TypeVar("_Named", bound=Named)


@dataclass(frozen=True)
class SiteList:
    """What a list of names means in a flora."""

    species: list[str]
    """The flora's names for them."""
    unknown: list[str]
    """The names that mean none of its species."""
    remarks: list[str]
    """Sentences on what was left out, and on what each common name was taken for."""


def resolve(typed: str) -> Tree | None:
    """Returns the species or genus that a name means, or None. It never guesses at a misspelling.

    The name may be accepted, a synonym, or a common name in any of the languages, in any case.
    An authority, a variety or a second name of the same tree may follow a scientific name.
    """
    if len(typed) > _LONGEST_NAME:
        return None
    return _scientific(typed) or _common(typed) or _of_several_names(typed)


def resolve_whole(typed: str) -> Tree | None:
    """Does as `resolve`, but gives None if a word may mean a variety, a cultivar or one tree.

    So only the tree's own names and an authority may stand in it.
    """
    tree = None if _BELOW_SPECIES.search(typed) else resolve(typed)
    if tree is None or tree.is_genus:
        return tree
    inverted = " ".join(reversed(_BETWEEN_NAMES.split(typed)))
    return tree if any(_says_only(text, tree) for text in (typed, inverted)) else None


def holds_scientific_name(typed: str) -> bool:
    """Returns whether it holds an accepted name or a synonym, as "Holly (Ilex aquifolium)" does."""
    return any(map(_scientific, (typed, *_BETWEEN_NAMES.split(typed))))


def near_misses(typed: str, count: int = 3) -> tuple[Tree, ...]:
    """Returns the trees that a misspelt name may mean, likeliest first, unless it resolves."""
    if len(typed) > _LONGEST_NAME or resolve(typed):
        return ()
    known = {key: tree for code in _languages()[::-1] for key, tree in _common_names(code).items()}
    known |= {name_key(name): tree for tree in all_trees() for name in (tree.name, *tree.synonyms)}
    for name in (typed, " ".join(typed.split()[:2])):
        if close := difflib.get_close_matches(name_key(name), known, 3 * count, LEAST_LIKENESS):
            return tuple(dict.fromkeys(known[key] for key in close))[:count]
    return ()


def match(typed: str, species: Iterable[_Named]) -> _Named | None:
    """Returns the one of a flora's species that a name means, or None.

    A species' own name comes first, then the table's other names for it, then the common name
    that the flora gives it, unless two share that.
    """
    held, key = list(species), name_key(typed)
    same = [one for one in held if one.name == typed]
    if same := same or [one for one in held if key and name_key(one.name) == key]:
        return same[0]
    tree = resolve(typed)
    if tree and (same := [one for one in held if tree_named(one.name) is tree]):
        return same[0]
    # One variety does not stand for its whole species.
    if tree and (same := [one for one in held if resolve_whole(one.name) is tree]):
        return same[0]
    called = [one for one in held if key and name_key(one.common_name) == key]
    return called[0] if len(called) == 1 else None


def read_site_list(typed_names: Iterable[str], species: Iterable[Named]) -> SiteList:
    """Returns the species that a site's list means. "Betula spp." means all of that genus."""
    held, meant, unknown, taken = list(species), [], [], []
    for typed in typed_names:
        genus = tree if (tree := resolve(typed)) and tree.is_genus else None
        one = match(typed, held)
        if one and name_key(one.name) == name_key(typed):
            genus = None
        names = [each.name for each in held if genus and genus_of(each.name) is genus]
        if one and not names:
            names = [one.name]
        meant += names
        if not names:
            unknown.append(typed)
        elif not holds_scientific_name(typed) and name_key(typed) != name_key(names[0]):
            taken.append(f"{typed} = {', '.join(names)}")
    remarks = (
        (_("Not in the flora, and so left out: {names}."), ", ".join(unknown)),
        (_("Common names were taken to mean: {names}."), "; ".join(taken)),
    )
    said = [remark.format(names=names) for remark, names in remarks if names]
    return SiteList(list(dict.fromkeys(meant)), unknown, said)


def split_doubt(typed: str) -> tuple[str, str]:
    """Returns a name without its mark of doubt, and any such mark: "?", "cf." or "agg."."""
    doubt = _DOUBT.search(typed)
    return (_DOUBT.sub("", typed).strip(), doubt[0].strip(" ()")) if doubt else (typed, "")


def is_authority(text: str) -> bool:
    """Returns whether the words can only be the authors of a name, and perhaps its year."""
    words = re.findall(r"[^\s(),:;]+", text)
    if len(words) > 1 and _YEAR.fullmatch(words[-1]):
        words.pop()
    if not words or not all(word[0].isupper() or word.strip(".") in _JOINING for word in words):
        return False
    ends_well = "." in words[-1] or words[-1] in _UNABBREVIATED
    # "Purpurea L." is a cultivar and then an author.
    starts_well = "." in words[0] or words[0] in _UNABBREVIATED or words[0].lower() in _JOINING
    return starts_well and (ends_well or bool(_AFTER_FIRST_AUTHOR.fullmatch(text)))


def _says_only(text: str, tree: Tree) -> bool:
    """Returns whether the words are all names of the tree or its genus, and authorities."""
    own = (tree, tree_named(tree.genus))
    # Common names come last, since a miss loads every language.
    tests = (
        lambda part: tree_named(part) in own or not name_key(part),
        is_authority,
        lambda part: _common(part) in own and name_key(part) not in _CULTIVARS,
    )
    words = _WORD.findall(text)
    while words:
        ends = range(len(words), 0, -1)
        fitting = (end for test in tests for end in ends if test(" ".join(words[:end])))
        if not (end := next(fitting, 0)):
            return False
        words = words[end:]
    return True


def _scientific(typed: str) -> Tree | None:
    for name, rest in _splits(typed):
        if tree := tree_named(name):
            fits = _AFTER_GENUS.fullmatch(rest) if tree.is_genus else not _SECOND_TREE.match(rest)
            return tree if fits or not rest else None
    return None


def _splits(typed: str) -> Iterator[tuple[str, str]]:
    """Yields each way to part the words into a name and the rest, the longest name first."""
    words = typed.replace("_", " ").split()
    for end in range(min(len(words), 5), 0, -1):
        if name_key(words[end - 1]):
            yield " ".join(words[:end]), " ".join(words[end:])


def _common(typed: str) -> Tree | None:
    key = name_key(typed)
    found = (_common_names(code).get(key) for code in _languages())
    return next(filter(None, found), None)


def _of_several_names(typed: str) -> Tree | None:
    """Returns the tree of "Holly (Ilex aquifolium)" or "Oak, Sessile"."""
    parts = list(filter(name_key, _BETWEEN_NAMES.split(typed)))
    if inverted := _common(" ".join(reversed(parts))):
        return inverted
    # In "Sycamore (Platanus occidentalis)", the scientific name says which tree is meant.
    bracketed = _scientific(typed.partition("(")[2].rstrip(") "))
    if bracketed and not bracketed.is_genus and not _scientific(parts[0]):
        return bracketed
    found = {_scientific(part) or _common(part) for part in parts}
    # An unknown word may change what a common name means, as in "Beech, Chilean".
    if None in found and not any(map(_scientific, parts)):
        return None
    trees = sorted(filter(None, found), key=lambda tree: tree.is_genus)
    if trees and all(other.name == trees[0].genus for other in trees[1:]):
        return trees[0]
    return None


def _languages() -> list[str]:
    """Returns the languages in the order in which to ask them, since each is slow to load."""
    return list(dict.fromkeys([current_language(), ENGLISH, *language_codes()]))


@cache
def _common_names(code: str) -> dict[str, Tree]:
    """Returns a language's trees by `name_key`. A species wins over a genus of the same name."""
    with using(code):
        return {
            name_key(name): tree
            for tree in (*all_genera(), *all_species())
            for name in (tree.common_names if code == ENGLISH else (tree.common_name,))
            if name
        }
