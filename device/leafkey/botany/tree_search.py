"""The trees that a visitor's words may mean, in any language. Unlike `tree_lookup`, it guesses."""

import difflib
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import TypeVar

from leafkey.botany.tree_lookup import LEAST_LIKENESS, Named, resolve
from leafkey.botany.trees import all_trees, genus_of, name_key, name_words, tree_named
from leafkey.core.language import ENGLISH, current_language, language_codes, using

_MOST_WORDS = 8
_STOP_WORDS = name_words(
    "the a an of tree trees leaf leaves, le la les l un une de d du des arbre arbres feuille "
    "feuilles, der die das ein eine Baum Bäume Blatt Blätter, el los las una del árbol árboles "
    "hoja hojas, il lo i gli uno di albero alberi foglia foglie"
)
"""The words that say nothing of which tree is meant, as in "the oak tree"."""
_PLURALS = ("s", ""), ("ies", "y"), ("es", ""), ("n", ""), ("en", ""), ("e", ""), ("i", "o")
"""The endings of plurals, each with the singular's, in the order in which they are tried."""
_CHRISTMAS = "christmas, xmas, Noël, Weihnachtsbaum, Christbaum, Tannenbaum, Navidad, Natale"
_EVERYDAY_NAMES = {
    "Abies nordmanniana": _CHRISTMAS,
    "Acer pseudoplatanus": "faux platane",
    "Aesculus hippocastanum": "marron, Kastanie",
    "Betula pendula": "bouleau blanc, Sandbirke, Weißbirke",
    "Fagus sylvatica": "fayard, Blutbuche",
    "Picea abies": f"{_CHRISTMAS}, sapin de Noël, Rottanne",
    "Pinus sylvestris": "Föhre",
    "Quercus ilex": "yeuse, carrasca",
    "Quercus petraea": "chêne rouvre, Wintereiche",
    "Quercus robur": "carballo, Sommereiche",
    "Robinia pseudoacacia": "acacia, Akazie",
    "Sorbus aucuparia": "Vogelbeere, Eberesche",
}
"""Names in common use that are too loose for the table of trees, or are not its first choice."""
_CONIFER = "conifer, conifère, résineux, Konifere, Nadelbaum, Nadelbäume, conífera, conifere"

_Named = TypeVar("_Named", bound=Named)


def search(typed: str, species: Sequence[_Named]) -> list[_Named]:
    """Returns the species whose names hold every word: in the language in force, or else in any."""
    if not (words := name_words(typed)[:_MOST_WORDS]):
        return list(species)
    words = [word for word in words if word not in _STOP_WORDS] or words
    for codes in ((current_language(),), language_codes()):
        vocabularies = [_vocabulary(one.name, one.common_name, codes) for one in species]
        known = _table_words().union(*vocabularies)
        meanings = [_meanings(word, known) for word in words]
        fits = (not any(map(its.isdisjoint, meanings)) for its in vocabularies)
        if found := [one for one, fit in zip(species, fits, strict=True) if fit]:
            return found
    tree = resolve(typed)
    return [one for one in species if tree and tree in (resolve(one.name), genus_of(one.name))]


def _meanings(word: str, known: Collection[str]) -> list[str]:
    """Returns the known word that this is, or else those that it starts, or else nearly is.

    A word that names any tree is never stretched, so "pine" is no pin oak and "sapin" no maple.
    """
    for plural, singular in (("", ""), *_PLURALS):
        if word.endswith(plural) and (stem := word.removesuffix(plural) + singular) in known:
            return [stem]
    started = [each for each in known if each.startswith(word)]
    return started or difflib.get_close_matches(word, known, 3, LEAST_LIKENESS)


@cache
def _table_words() -> frozenset[str]:
    codes = language_codes()
    return frozenset().union(*(_vocabulary(tree.name, "", codes) for tree in all_trees()))


@lru_cache(maxsize=2048)
def _vocabulary(name: str, common_name: str, codes: tuple[str, ...]) -> frozenset[str]:
    """Returns the words of all a species' names and its genus's, and each name run together."""
    row = tree_named(name)
    is_own = ENGLISH in codes or not (row and common_name in row.common_names)
    names = [name, common_name if is_own else ""]
    for tree in filter(None, (row, genus_of(name))):
        names += [tree.name, tree.family, *tree.synonyms]
        if len(codes) > 1:  # They are in no one language.
            names += [_EVERYDAY_NAMES.get(tree.name, ""), _CONIFER if tree.is_conifer else ""]
        for code in codes:
            with using(code):
                names += tree.common_names if code == ENGLISH else [tree.common_name]
    return frozenset(word for each in names for word in (*name_words(each), name_key(each)) if word)
