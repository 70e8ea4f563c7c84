"""All text fits the 240 x 240 panel in every language: nothing is cut, and no word is broken."""

import re
import unicodedata
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from babel.messages.extract import extract_from_dir

import leafkey
from leafkey.apps.handheld.known_names import distinct, names_in
from leafkey.apps.handheld.screens.botany import Comparison, TraitMatch
from leafkey.apps.handheld.screens.canvas import Canvas, Tone
from leafkey.apps.handheld.screens.frame import Notice, PanelState
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import Listing
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.views.card import open_card
from leafkey.apps.handheld.views.naming import name_row
from leafkey.apps.handheld.views.questions import Questions
from leafkey.botany import catalogue
from leafkey.botany.character_table import keyed_trees
from leafkey.botany.characters import CHARACTERS, question
from leafkey.botany.terms import Difference
from leafkey.botany.trees import all_trees
from leafkey.core import language as language_module
from leafkey.core.language import ENGLISH, _, languages, set_default_language
from leafkey.core.reason import Reason
from leafkey.presentation.typesetting import typeset
from leafkey.recognition.flora.files import read_flora
from leafkey.recognition.recogniser import Recogniser
from leafkey.vision.leaf import Flaw
from tests.apps.handheld.gallery import DRAWING, PANEL_STATES
from tests.apps.handheld.tour import tour

PANEL = (240, 240)
SOURCE = Path(leafkey.__file__).parent
DOUBTS = (Reason.UNKNOWN_SPECIES, Reason.GENUS_ONLY, Reason.CLOSE_CALL, Reason.CONIFER)


class Ruler(Canvas):
    """Draws nothing, and notes each text that its box cannot hold."""

    def __init__(self):
        super().__init__(PANEL)
        self.misfits = set()

    def text(self, box, text, style, *placing, **named):
        lines = typeset(text, style, box.width, box.height)[1]
        if pieces(" ".join(lines)) != pieces(text):
            self.misfits.add(f"{text!r} is set as {lines}")
        self.words.append(text)

    def picture(self, box, *look):
        return box

    def fill(self, *given, **named):
        pass

    icon = trace = shape = fill


def pieces(text):
    """The runs of letters that must stay on one line."""
    return re.findall(r"[^\s-]+", unicodedata.normalize("NFC", text))


def misfits(states):
    ruler = Ruler()
    for state in states:
        state.draw(ruler)
    return sorted(ruler.misfits)


def varied(example, **fields):
    return PanelState(replace(PANEL_STATES[example].screen, **fields))


@cache
def marked(folder):
    """The English of every message that the source in a folder marks for translation."""
    messages = (found[2] for found in extract_from_dir(SOURCE / folder))
    return {message if isinstance(message, str) else message[0] for message in messages}


@pytest.fixture(params=languages())
def language(request):
    set_default_language(request.param)
    yield request.param
    set_default_language(ENGLISH)


@pytest.fixture
def asked(monkeypatch):
    """The messages that have been looked up."""
    asked, translations = set(), language_module._translations

    def watched(code):
        real = translations(code)
        return SimpleNamespace(
            gettext=lambda text: asked.add(text) or real.gettext(text),
            ngettext=lambda text, *more: asked.add(text) or real.ngettext(text, *more),
            pgettext=real.pgettext,
        )

    monkeypatch.setattr(language_module, "_translations", watched)
    return asked


@pytest.fixture
def quick(monkeypatch, answers={}):  # noqa: B006 (the languages share them)
    """Spares the tour the time of identifying a picture twice, and of painting."""
    identify = Recogniser.identify

    def remembered(recogniser, picture, **found):
        key = len(recogniser.flora.species), picture[::16, ::16].tobytes()
        return answers.get(key) or answers.setdefault(key, identify(recogniser, picture))

    def measured(state, size):
        state.draw(ruler := Ruler())
        ruler.image.info["words"] = tuple(ruler.words)
        return ruler.image

    monkeypatch.setattr(Recogniser, "identify", remembered)
    monkeypatch.setattr(PanelState, "render", measured)


def test_the_ruler_notices_text_that_is_cut_or_broken():
    assert not misfits([varied("fault", title="Speichern fehlgeschlagen")])
    assert misfits([varied("fault", text="WWWW " * 70)])
    assert misfits([varied("unsure", advice="Donaudampfschifffahrtsgesellschaft")])
    assert misfits(
        [varied("named", keys=Keys("Warum", "Weiteres", "Abspeichern", "Alles wegwerfen"))]
    )


def test_every_screen_fits(language, asked, quick, make_rig):
    assert misfits(tour(make_rig(size=PANEL))) == []
    assert marked("apps/handheld") - asked == set(), "the tour must reach these"


def test_every_reason_and_fault_fits(language):
    flaws = [flaw.reason for flaw in Flaw]
    states = [varied("aiming-flaw", hint=reason.message()) for reason in flaws]
    for reason in (*DOUBTS, *flaws):
        advice = reason.handheld_advice()
        states += [varied("unsure", advice=advice, guesses=()), varied("genus", advice=advice)]
        states.append(varied("unsure", advice=advice))
    for message in marked("hardware") | marked("storage"):
        text = re.sub(r"{.*?}", "/dev/video0", _(message))
        states.append(varied("fault", text=text))
        states.append(PanelState(PANEL_STATES["splash"].screen, Notice(text, Tone.DOUBT)))
    assert misfits(states) == []


def test_every_question_fits_with_each_of_its_answers(language):
    states = []
    for asked in map(question, CHARACTERS):
        view = Questions(None, SimpleNamespace(answers={}), None, asked)
        for option in asked.options:
            row = Comparison(asked.text, (option.text, ""), (option.text, ""), TraitMatch.SAME)
            states += [PanelState(view.screen()), varied("traits", rows=(row,), answered=True)]
            view.move(1)
    assert misfits(states) == []


def test_every_trees_name_fits_a_list(language):
    rows = [
        name_row(Name(tree.name), icon=PANEL_STATES["menu"].screen.rows[0].icon)
        for tree in all_trees()
    ]
    assert misfits([PanelState(Listing("", tuple(rows), 0, 0, len(rows)))]) == []


def test_every_shipped_species_fits_its_answer_and_card(language, monkeypatch):
    monkeypatch.setattr("leafkey.apps.handheld.views.card.typical_leaf_image", lambda *on: DRAWING)
    flora, states, traits = read_flora(), [], set()
    context = SimpleNamespace(display=SimpleNamespace(pixels=tuple))
    names = distinct([*names_in(flora), *(Name(tree.name) for tree in keyed_trees())])
    for name in names:
        pages = open_card(context, flora, name).work().pages
        entries = [entry for page in pages for entry in getattr(page, "entries", ()) if entry[0]]
        states += [
            *map(PanelState, pages),
            varied("named", ranking=((name, 0.9),) * 2),
            varied(
                "aiming-guess",
                guess=replace(PANEL_STATES["aiming-guess"].screen.guess, words=f"{name}?"),
            ),
            varied("list", rows=(replace(name_row(name, "99%"), picture=DRAWING),)),
            varied("traits", title=f"99% {name}", rows=()),
        ]
        traits |= {(topic, (term, gloss.partition("; ")[0])) for topic, term, gloss in entries}
    states += [
        varied("traits", rows=(Comparison(topic, words, words, TraitMatch.SAME),))
        for topic, words in traits
    ]
    longest = max(map(str, names_in(flora)), key=len)
    states += [
        varied("teeth", remark=catalogue.short_comparison(one, longest)) for one in Difference
    ]
    assert misfits(states) == []
