"""The guide to every tree that the device knows: the key, a search by name, and a card for each."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from weakref import WeakKeyDictionary

from flask import Blueprint, get_template_attribute, render_template, request
from markupsafe import Markup
from werkzeug.exceptions import NotFound

from leafkey.apps.web.device import device
from leafkey.apps.web.key import KeyStep, requested_answers, state_drawing
from leafkey.botany.character_table import keyed_trees, states_of
from leafkey.botany.characters import CHARACTERS, UNKNOWN, Question
from leafkey.botany.tree_facts import poison_warning
from leafkey.botany.tree_lookup import resolve
from leafkey.botany.tree_search import search
from leafkey.botany.trees import common_name, genus_of, name_key, tree_named
from leafkey.core.language import _
from leafkey.presentation.explain.species import field_characters, look_alikes, source_note
from leafkey.presentation.explain.words import describe_species
from leafkey.recognition.flora.flora import Flora, Species
from leafkey.recognition.identification import Identification

blueprint = Blueprint("guide", __name__)
blueprint.add_app_template_filter(common_name)
blueprint.add_app_template_filter(poison_warning)
blueprint.add_app_template_global(state_drawing)

LONGEST_SEARCH = 80
_STILL_LIKELY = 0.05
"""The probability from which a tree stays listed against an answer, since answers can err."""
_cards_by_flora: WeakKeyDictionary[Flora, dict[str, Species]] = WeakKeyDictionary()


def card_of(name: str) -> Species | None:
    """The species of this name, if the flora has it or the key does."""
    return _cards(device().library.flora).get(name)


@blueprint.app_template_test("carded")
def has_card(name: str) -> bool:
    """Whether the guide has a card under this name."""
    return card_of(name) is not None


@blueprint.app_template_filter()
def family(name: str) -> str:
    """The family of a species or a genus, or "" if it is not known."""
    card, genus = card_of(name), genus_of(name)
    return (card.family if card else "") or (genus.family if genus else "")


@blueprint.app_template_global()
@lru_cache(maxsize=2048)
def species_tile(species: Species, grows_here: bool, flora_identity: str, language: str) -> Markup:
    """A species' tile in the guide, which has hundreds. The last two arguments key the cache."""
    tile = get_template_attribute("parts.html", "tile")
    return Markup(tile(species.name, species.common_name, _("grows here") if grows_here else ""))


def requested_species() -> Species:
    """The species that the request's `name` asks for."""
    if card := card_of(request.args.get("name", "")):
        return card
    raise NotFound(_("this device does not know that species; choose one from the guide"))


@blueprint.get("/guide")
def index() -> str:
    library, answers = device().library, requested_answers()
    recogniser, site = library.recogniser, library.site_species
    cards = _cards(recogniser.flora)
    words = request.args.get("words", "")[:LONGEST_SEARCH].strip()
    only_here = bool(site) and request.args.get("trees") != "all"
    found = recogniser.refine(None, answers, top=len(cards))
    is_keyed = any(state != UNKNOWN for state in answers.values())
    chances = {one.species: one.probability for one in found.candidates if is_keyed}
    order = sorted(cards.values(), key=lambda one: (-chances.get(one.name, 0), _sorting_name(one)))
    named = search(words, order)
    fitting = [
        one for one in named if _fits(one, answers) or chances.get(one.name, 0) >= _STILL_LIKELY
    ]
    others = {"words": words, "trees": "all" if site and not only_here else ""}
    step = KeyStep(found.question, answers, others, found.decided_by)
    open_questions = _open_questions(found, fitting)
    if (chosen := Question(request.args.get("ask", ""))) in open_questions:
        step = replace(step, question=chosen)
    return render_template(
        "guide.html",
        flora=recogniser.flora,
        found=found if is_keyed else None,
        step=step,
        open_questions=[one for one in open_questions if one != step.question],
        words=words,
        longest_search=LONGEST_SEARCH,
        site=site,
        only_here=only_here,
        total=len(site if only_here else cards),
        shown=[one for one in fitting if one.name in site or not only_here],
        fitting=fitting,
        named=named,
        tree_not_held=None if named else resolve(words),
    )


@blueprint.get("/species")
def species() -> str:
    flora, wanted = device().library.flora, requested_species()
    tree = tree_named(wanted.name)
    return render_template(
        "species.html",
        species=wanted,
        other_names=[
            name
            for name in ((tree.name, *tree.synonyms) if tree else ())
            if name_key(name) != name_key(wanted.name)
        ],
        phrases=describe_species(flora, wanted.name),
        characters=field_characters(wanted.name),
        source=source_note(flora, wanted.name),
        look_alikes=look_alikes(flora, wanted.name),
    )


def _cards(flora: Flora) -> dict[str, Species]:
    """Every species by name: the flora's, and then those that only the key knows."""
    if flora not in _cards_by_flora:
        held = {tree_named(one.name) for one in flora.species}
        rest = (
            Species(tree.name, next(iter(tree.common_names), ""), tree.family)
            for tree in keyed_trees()
            if tree not in held
        )
        _cards_by_flora[flora] = {one.name: one for one in (*flora.species, *rest)}
    return _cards_by_flora[flora]


def _fits(species: Species, answers: Mapping[str, str]) -> bool:
    """Whether a species fits the answers. One that varies fits either, and an unlisted one any."""
    states = states_of(species.name)
    return not states or all(
        state in (*states.get(name, ()), UNKNOWN) for name, state in answers.items()
    )


def _open_questions(found: Identification, trees: list[Species]) -> list[Question]:
    """The questions that a visitor may choose: those unanswered on which the trees differ.

    Only the key itself asks for a leaf to be crushed, since it knows when that is safe.
    """
    described = [states_of(one.name) for one in trees]
    return [
        Question(name)
        for name, character in CHARACTERS.items()
        if name not in found.answers
        and not character.frees_sap
        and len({states[name] for states in described if name in states}) > 1
    ]


def _sorting_name(species: Species) -> str:
    return name_key(common_name(species.name, species.common_name) or species.name)
