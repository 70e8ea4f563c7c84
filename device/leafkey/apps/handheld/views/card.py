"""A species' card: its typical leaf, any warning, its traits in words, and its look-alikes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.botany import (
    DRAWING_SIZE,
    FIELD_MARKS,
    MARK_SIZE,
    Card,
    FieldMarks,
    Glossary,
)
from leafkey.apps.handheld.screens.frame import ScreenContent
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import PICTURE_SIZE
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.views.dialogues import Choice, Choices, Pages, in_pages, numbered
from leafkey.apps.handheld.views.naming import name_row
from leafkey.apps.handheld.views.view import Destination, Task, View
from leafkey.botany.character_table import states_of
from leafkey.botany.tree_facts import poison_warning
from leafkey.botany.trees import tree_named
from leafkey.core.language import _, ngettext
from leafkey.presentation.character_drawings import state_image
from leafkey.presentation.explain.drawing import typical_leaf_image
from leafkey.presentation.explain.species import (
    LookAlike,
    field_characters,
    look_alikes,
    source_note,
)
from leafkey.presentation.explain.words import describe_species
from leafkey.presentation.wording import leaves
from leafkey.recognition.flora.flora import Flora, Species


def open_card(context: AppContext, flora: Flora, name: Name) -> Destination:
    """The way to a species' card, which is drawn in a task."""

    def build() -> View:
        alike = look_alikes(flora, name.scientific)
        cards = [
            (Name(one.name, one.common_name), "")
            for one in alike
            if one.in_flora or states_of(one.name)
        ]
        keys = Keys(_("Page"), _("Page"), _("Similar") if cards else "", _("Back"))
        similar = partial(_open_gallery, context, flora, _("Look-alikes"), cards)
        return Pages(context, _pages(context, flora, name, alike, keys), similar if cards else None)

    return Task(_("Opening"), build, lambda view: view)


def open_candidates(
    context: AppContext, flora: Flora, ranking: Sequence[tuple[Name, str]]
) -> Destination:
    """The way to a list of an answer's candidates, each of which opens its card."""
    return _open_gallery(context, flora, _("Candidates"), ranking)


def _open_gallery(
    context: AppContext, flora: Flora, title: str, names: Sequence[tuple[Name, str]]
) -> Destination:
    def illustrated(name: Name, value: str) -> Choice:
        drawing = typical_leaf_image(flora, name.scientific, context.display.pixels(PICTURE_SIZE))
        row = replace(name_row(name, value), picture=drawing)
        return Choice(row, partial(open_card, context, flora, name))

    return Task(
        _("Opening"),
        lambda: [illustrated(*entry) for entry in names],
        lambda choices: Choices(context, title, choices, _("Open")),
    )


def _pages(
    context: AppContext, flora: Flora, name: Name, alike: Sequence[LookAlike], keys: Keys
) -> list[ScreenContent]:
    scientific, pixels = name.scientific, context.display.pixels
    species = next((each for each in flora.species if each.name == scientific), None)
    traits = [
        (phrase.heading, phrase.term, "; ".join(filter(None, (phrase.gloss, phrase.variation))))
        for phrase in describe_species(flora, scientific)
    ]
    checks = [
        (state_image(one.id, one.state, pixels(MARK_SIZE)[0]), one.usual)
        for one in field_characters(scientific)
    ]
    marks = [("", one.common_name or one.name, one.mark) for one in alike if one.mark]
    family = tree.family if (tree := tree_named(scientific)) else species and species.family
    title = family or (_("Taught species") if species and species.taught else str(name))
    learnt = _provenance(species) if species else _("Named by the key, not by a picture")
    drawing = typical_leaf_image(flora, scientific, pixels(DRAWING_SIZE))
    notes = learnt, source_note(flora, scientific)
    return numbered(
        [
            Card(name, title, drawing, notes, "", poison_warning(scientific)),
            *(Glossary(str(name), entries, "") for entries in in_pages(traits)),
            *(FieldMarks(_("At the tree"), group, "") for group in in_pages(checks, FIELD_MARKS)),
            *(Glossary(_("Look-alikes"), entries, "") for entries in in_pages(marks)),
        ],
        keys,
    )


def _provenance(species: Species) -> str:
    # Translators: {leaves} is such as "12 leaves".
    text = _("Learnt from {leaves}")
    if species.trees:
        text = ngettext(
            "Learnt from {leaves} of {count} tree",
            "Learnt from {leaves} of {count} trees",
            species.trees,
        )
    return text.format(leaves=leaves(species.leaves), count=species.trees)
