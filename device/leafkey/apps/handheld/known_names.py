"""The names that a user can choose from: the flora's, the table of trees', and their own."""

from collections.abc import Iterable
from dataclasses import dataclass

from leafkey.apps.handheld.context import RECENT_NAMES, AppContext
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.botany.tree_lookup import resolve
from leafkey.botany.trees import Tree, all_trees, name_key, tree_named
from leafkey.core.errors import LeafkeyError
from leafkey.recognition.flora.flora import Flora
from leafkey.storage.journal import Verdict
from leafkey.storage.library.store import own_names

_FINDS_SEARCHED = 100
"""The number of recent finds in which to look for the names that were last chosen."""


@dataclass(frozen=True)
class KnownNames:
    """Every name on offer, each tree once and under the flora's name for it if it has one."""

    everything: list[Name]
    own: list[Name]
    """The names in the user's `names.txt`."""
    recent: list[Name]
    """The names that finds were last corrected to, newest first."""
    problem: str = ""
    """The reason why the user's list could not be read, or ""."""


def names_in(flora: Flora) -> list[Name]:
    """The names of a flora's species."""
    return [Name(species.name, species.common_name) for species in flora.species]


def known_names(context: AppContext) -> KnownNames:
    """The names on offer now. It reads the card, so it belongs in a `Task`."""
    names = {_identity(name): name for name in map(_name_of, all_trees())}
    names |= {_identity(name): name for name in names_in(context.library.flora)}
    folder = context.journal.folder
    try:
        typed, problem = own_names(folder), ""
    except LeafkeyError as error:
        typed, problem = (), str(error).replace(f"{folder}/", "")
    own = [names.setdefault(_identity(name), name) for name in map(_as_typed, typed)]
    corrected = [
        Name(find.name, find.common_name)
        for find in context.journal.recent(_FINDS_SEARCHED)
        if find.verdict is Verdict.CORRECTED
    ]
    recent = distinct([*context.chosen_names, *corrected])[:RECENT_NAMES]
    return KnownNames(list(names.values()), distinct(own), recent, problem)


def distinct(names: Iterable[Name]) -> list[Name]:
    """The first name of each tree, in the order given."""
    first: dict[str, Name] = {}
    for name in names:
        first.setdefault(_identity(name), name)
    return list(first.values())


def _identity(name: Name) -> str:
    """The key that a tree's accepted name and its synonyms share."""
    tree = tree_named(name.scientific)
    return name_key(tree.name if tree else name.scientific)


def _name_of(tree: Tree) -> Name:
    return Name(tree.name, tree.common_names[0] if tree.common_names else "")


def _as_typed(line: str) -> Name:
    """The name for a line of the user's list: the scientific one, or a variety as written."""
    tree = resolve(line)
    if not tree or (not tree.is_genus and line.startswith(f"{tree.name} ")):
        return Name(line)
    return _name_of(tree)
