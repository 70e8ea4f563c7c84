"""A species as its card and the guide tell it: from the table of trees, or else as measured."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from leafkey.botany.character_table import states_of
from leafkey.botany.characters import CHARACTERS, statement
from leafkey.botany.field_marks import MARKS
from leafkey.botany.tree_facts import facts_of
from leafkey.botany.trees import common_name, tree_named
from leafkey.core.language import _

if TYPE_CHECKING:
    from leafkey.recognition.flora.flora import Flora

_OF_CONIFERS = ("needles", "needle_section", "needle_tip", "needle_stripes", "cone", "bark")
# True of nearly every tree.
_UNREMARKABLE = {
    *((id_, "no") for id_ in ("thorns", "glands", "flat_stalk")),
    ("sap", "clear"),
    ("smell", "none"),
    ("tufts", "none"),
}


@dataclass(frozen=True)
class LookAlike:
    """A tree that is easily taken for another."""

    name: str
    """Its scientific name, as the flora spells it if it is there."""
    common_name: str
    mark: str
    """The difference in plain words, or "" if only its measured outline is alike."""
    in_flora: bool


class FieldCharacter(NamedTuple):
    """What the key expects of a species, as the answer to one of its questions."""

    id: str
    state: str
    """The usual state's id."""
    usual: str
    """The usual state, in words that stand alone."""
    others: tuple[str, ...]
    """The other states that a beginner may well choose, likewise."""


def is_pictured(flora: "Flora", name: str) -> bool:
    """Whether the flora learnt a species from pictures. The key can name trees that it did not."""
    return any(species.name == name for species in flora.species)


def field_characters(name: str) -> tuple[FieldCharacter, ...]:
    """The characters to check at a tree that a leaf's picture does not show, if the key has it."""
    states = states_of(name)
    if "needles" in states or "cone" in states:  # The rest are drawn on broad leaves.
        states = {id_: states[id_] for id_ in _OF_CONIFERS if id_ in states}
    return tuple(
        FieldCharacter(
            id_, usual, statement(id_, usual), tuple(statement(id_, one) for one in rest)
        )
        for id_, (usual, *rest) in states.items()
        if not CHARACTERS[id_].in_picture and (id_, usual) not in _UNREMARKABLE
    )


def look_alikes(flora: "Flora", name: str) -> tuple[LookAlike, ...]:
    """The trees that are mistaken for a species; if the table lacks it, the nearest outlines."""
    facts = facts_of(name)
    if facts is None and not is_pictured(flora, name):
        return ()
    if facts is None:
        return tuple(
            LookAlike(one.name, common_name(one.name, one.common_name), "", True)
            for one in flora.look_alikes(name)
        )
    held = {tree.name: one for one in flora.species if (tree := tree_named(one.name))}
    found = []
    for accepted, mark in facts.look_alikes:
        one = held.get(accepted)
        spelt, english = (one.name, one.common_name) if one else (accepted, "")
        found.append(LookAlike(spelt, common_name(spelt, english), _(MARKS[mark]), bool(one)))
    return tuple(found)


def source_note(flora: "Flora", name: str) -> str:
    """A line that says where the words for a species come from."""
    if facts_of(name) or states_of(name):
        return _("From leafkey's model-labelled table")
    return _("Measured from its leaves, not checked")
