"""Turning the name on a find, which may be any text, into a taxon that can be published."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from leafkey.botany.tree_lookup import resolve, split_doubt
from leafkey.botany.trees import CONIFERS, genus_of, name_key, tree_named
from leafkey.core.language import ENGLISH, using

_BINOMIAL = re.compile(
    r"""
    (?P<name> [A-Z][a-zë]+ \ (?:[x\xd7]\ ?)? [a-zë][a-zë-]{2,}
        (?:\ (?P<rank>subsp|var|f)\.\ [a-zë-]+)? )
    (?:\ [A-Z('\u2018].*)?  # An author or a cultivar, which is left off.
    """,
    re.VERBOSE,
)
_RANKS = {None: "species", "subsp": "subspecies", "var": "variety", "f": "form"}
_HYBRID_SIGN = re.compile(r"(^| )(?:x |\xd7 ?)")


@dataclass(frozen=True)
class Taxon:
    """A scientific name, with a multiplication sign if it is a hybrid's."""

    name: str
    rank: str
    family: str = ""
    checked: bool = False
    """Whether it is known to mean the same as the name on the find."""
    qualifier: str = ""
    """The mark of doubt on the find's name, such as "cf.", which left only this group sure."""

    @property
    def is_fallback(self) -> bool:
        """Whether it is only a group that the plant belongs to, for want of a known name."""
        return not (self.checked or self.qualifier) and self.rank in ("genus", "kingdom")

    @property
    def above(self) -> "Taxon":
        """Its family, or all plants if that is not known."""
        return Taxon(self.family, "family", self.family, self.checked) if self.family else PLANTS


PLANTS = Taxon("Plantae", "kingdom")


class Taxa:
    """The taxa that can be published: the table's, and the binomials in the owner's own list."""

    def __init__(self, own_names: Iterable[str] = ()) -> None:
        forms = filter(None, map(_BINOMIAL.fullmatch, own_names))
        self._own = {name_key(form.string): form for form in forms}

    def of(self, name: str) -> Taxon:
        """Returns a name's accepted taxon. A name in neither list gets its genus, or `PLANTS`.

        A name with a mark of doubt stands only for the group above it.
        """
        plain, doubt = split_doubt(name)
        if doubt and (taxon := self.of(plain)).is_fallback:
            return taxon
        if doubt:
            genus = None if taxon.rank == "genus" else genus_of(taxon.name)
            above = Taxon(_signed(genus.name), "genus", genus.family) if genus else taxon.above
            return replace(above, checked=False, qualifier=doubt)
        if name == CONIFERS:
            return Taxon(CONIFERS, "class", checked=True)
        if listed := _in_table(name):
            return listed
        genus = genus_of(name)
        family = genus.family if genus else ""
        if own := self._own.get(name_key(name)):
            return Taxon(_signed(own["name"]), _RANKS[own["rank"]], family, checked=bool(genus))
        return Taxon(_signed(genus.name), "genus", family) if genus else PLANTS


@lru_cache(maxsize=1024)
def _in_table(name: str) -> Taxon | None:
    with using(ENGLISH):  # Languages may share a common name, and the first one asked wins.
        tree = resolve(name) if name else None
    if not tree:
        return None
    if tree.is_genus:
        return Taxon(_signed(tree.name), "genus", tree.family, checked=True)
    # The table has few ranks below the species, so one that it lacks stands as it was typed.
    form = _BINOMIAL.fullmatch(name)
    if not (form and form["rank"]) or tree_named(form["name"]):
        form = _BINOMIAL.fullmatch(tree.name)
    accepted, rank = (form["name"], form["rank"]) if form else (tree.name, None)
    return Taxon(_signed(accepted), _RANKS[rank], tree.family, checked=True)


def _signed(name: str) -> str:
    return _HYBRID_SIGN.sub("\\1\N{MULTIPLICATION SIGN} ", name)
