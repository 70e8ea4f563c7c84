"""What the kiosk says, in the same words on its screen and on its page."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from leafkey.apps.kiosk.state import Answer, KioskState
from leafkey.apps.kiosk.watcher import TrayState
from leafkey.botany import catalogue
from leafkey.botany.character_table import states_of
from leafkey.botany.characters import Question
from leafkey.botany.terms import Edge, Topic
from leafkey.botany.tree_facts import poison_warning
from leafkey.botany.trees import common_name
from leafkey.core.errors import FloraError
from leafkey.core.language import N_, _, current_language, using
from leafkey.core.reason import Reason
from leafkey.presentation.explain.species import LookAlike, look_alikes
from leafkey.presentation.explain.words import (
    Phrase,
    describe_leaf,
    describe_species,
    paired,
)
from leafkey.presentation.wording import to_a_tenth
from leafkey.recognition.flora.flora import Flora, Species
from leafkey.recognition.identification import Status

LAST_LEAF = N_("The last leaf")
_VERY_SURE = 0.9
"""The probability from which the kiosk stops saying "probably"."""
_WORTH_A_GUESS = 0.05
"""The least probability at which a guess is offered."""
_MOST_OTHERS = 3
_PROMPTS = {
    TrayState.EMPTY: N_("Lay a leaf on the tray"),
    TrayState.HAND: N_("Now take your hand away"),
    TrayState.SETTLING: N_("Looking…"),
    TrayState.LEAF: N_("Swap it for another leaf"),
    TrayState.OBJECT: N_("Swap it for a leaf"),
    TrayState.DARK: N_("It is too dark to see"),
}
# What a child can do at a tray, where the camera is fixed and leaves cannot be pooled.
_FLAW_ADVICE: dict[Reason | None, str] = {
    Reason.SEVERAL: N_("Lay down one leaf at a time"),
    Reason.CUT_OFF: N_("Slide it to the middle, or try a smaller leaf"),
    Reason.TOO_SMALL: N_("Try a bigger leaf"),
    Reason.BLURRED: N_("Lay it flat, and let it lie still"),
}


@dataclass(frozen=True)
class Clue:
    """One trait of the leaf on the tray."""

    phrase: Phrase
    typical: bool
    """Whether the named species' usual leaf has it too."""

    @property
    def label(self) -> str:
        """The term, for a screen that has no room for its topic."""
        return catalogue.term_without_heading(self.phrase.state, self.phrase.teeth)


@dataclass(frozen=True)
class AnswerText:
    """All the words of one answer."""

    lead_in: str
    headline: str
    name: str = ""
    """The species or genus, as the flora spells it, if the kiosk is sure enough of one."""
    probability: float | None = None
    """The probability of `name`. Nothing that the kiosk doubts is given a figure."""
    is_species: bool = False
    advice: str = ""
    poison: str = ""
    others: tuple[LookAlike, ...] = ()
    """A named species' look-alikes, or else the best guesses."""
    clues: tuple[Clue, ...] = ()
    source: str = ""
    """A few words on which opinion this is, where there are two."""
    length: str = ""
    """The blade's length in words, if the tray has a scale."""
    question: Question | None = None
    """The key's question to answer at the tree, if that would help."""
    decided_by: tuple[str, ...] = ()

    @property
    def headline_is_latin(self) -> bool:
        return self.headline == self.name

    @property
    def scientific_name(self) -> str:
        """The scientific name, or "" if the headline has already given it."""
        return "" if self.headline_is_latin else self.name

    @property
    def others_heading(self) -> str:
        return _("Look-alikes") if self.is_species else _("My best guesses")

    @property
    def guesses_by_state(self) -> dict[str, str]:
        """The guesses that each answer to `question` points to. Empty unless it parts them."""
        if not self.question or self.is_species:
            return {}
        usual = {one: states_of(one.name).get(self.question.id, ("",))[0] for one in self.others}
        named = {
            option.id: ", ".join(names)
            for option in self.question.options
            if (names := [one.common_name or one.name for one in usual if usual[one] == option.id])
        }
        return named if len(named) > 1 else {}

    @property
    def toothed(self) -> bool:
        """Whether the marks on the outline may be called teeth."""
        margins = (clue.phrase for clue in self.clues if clue.phrase.topic is Topic.MARGIN)
        return any(margin.state is not Edge.ENTIRE for margin in margins)


def prompt(state: KioskState) -> str:
    """What the visitor should do next, or why the kiosk cannot look."""
    if state.tray is None:
        return _("The camera is not working") if state.fault else _("Waking up…")
    return _(_PROMPTS[TrayState.OBJECT if state.holds_object else state.tray])


def notice(state: KioskState) -> tuple[str, str] | None:
    """A headline and a sentence that take the place of the welcome and of any answer."""
    if state.fault:
        return _("I cannot see the tray"), _("Please tell someone who looks after me.")
    if state.shows_card:
        return _("The tray is measured"), _("From now on I can tell how long each leaf is.")
    if state.holds_object:
        advice = _("I only know leaves. Find one under a tree, and lay it on the tray.")
        return _("That is not a leaf"), advice
    return None


def on_offer(flora: Flora, site: Collection[str]) -> list[Species]:
    """The species that the kiosk can name: those of `site`, or all if that is empty."""
    return [species for species in flora.species if not site or species.name in site]


def with_common_names(line: dict[str, Any]) -> dict[str, Any]:
    """An answer's JSON with its common names in the language in force."""
    candidates = [
        one | {"common_name": common_name(one["species"], one["common_name"])}
        for one in line["candidates"]
    ]
    return line | {"candidates": candidates}


def in_language(line: dict[str, Any], language: str) -> dict[str, Any]:
    """An answer's JSON, made earlier in any language, with its words in `language`."""
    with using(language):
        worded = with_common_names(line)
        if line.get("reason", Reason.NO_LEAF) != Reason.NO_LEAF:
            worded["message"] = Reason(line["reason"]).message(line.get("genus"))
        if "question" in line:
            worded["question"] = Question(line["question"]["id"]).to_json()
        return worded


def answer_text(answer: Answer) -> AnswerText:
    """An answer about a leaf, in the language in force, for the screen and the page alike."""
    return _answer_text(answer, current_language())


@lru_cache(maxsize=5)
def _answer_text(answer: Answer, language: str) -> AnswerText:
    found = answer.identification
    text = replace(_verdict(answer), decided_by=found.decided_by)
    if found.evidence and (length := found.evidence.length_cm):
        text = replace(text, length=_("{length} cm long").format(length=to_a_tenth(length)))
    # A flaw that the visitor can mend at the tray comes before the key.
    if found.reason not in _FLAW_ADVICE and found.question:
        advice = text.advice if found.reason is Reason.BUSY_GROUND else ""
        text = replace(text, question=found.question, advice=advice)
    if answer.refining:
        return replace(text, source=_("Quick answer; checking…"))
    return replace(text, source=_("Second opinion")) if answer.refined else text


def _verdict(answer: Answer) -> AnswerText:
    found = answer.identification
    if found.status is Status.IDENTIFIED:
        return _species(answer)
    if advice := _FLAW_ADVICE.get(found.reason):
        return AnswerText(_("I cannot see it well"), _("Not sure"), advice=_(advice))

    if found.reason is Reason.BUSY_GROUND:
        advice = Reason.BUSY_GROUND.message()
        return AnswerText(_("I cannot see it well"), _("Not sure"), advice=advice)

    is_conifer = found.reason is Reason.CONIFER
    if found.genus:
        return AnswerText(
            _("This conifer is some kind of") if is_conifer else _("This is some kind of"),
            common_name(found.genus) or found.genus,
            found.genus,
            found.genus_probability,
            advice="" if is_conifer else _("Try another leaf from the same tree"),
            poison=poison_warning(found.genus),
            others=tuple(one for one in _guesses(answer) if one.name.split()[0] == found.genus),
            clues=() if is_conifer else _clues(answer),
        )
    if is_conifer:
        return AnswerText(
            _("This looks like"),
            _("A conifer"),
            poison=_("Some conifers, such as yew, are very poisonous"),
        )
    if found.reason is Reason.UNKNOWN_SPECIES:
        advice = _("Perhaps nobody has taught me this tree")
        return AnswerText("", _("I may not know this one"), advice=advice, clues=_clues(answer))
    guesses = _guesses(answer)
    is_risky = any(poison_warning(one.name) for one in guesses)
    return AnswerText(
        _("This one has me stumped"),
        _("Not sure"),
        advice=_("Try another leaf from the same tree"),
        poison=_("It could be poisonous") if is_risky else "",
        others=guesses,
        clues=_clues(answer),
    )


def _species(answer: Answer) -> AnswerText:
    best = answer.identification.candidates[0]
    try:
        others, clues = look_alikes(answer.flora, best.species), _clues(answer, best.species)
    except FloraError:  # It was trained without portraits of its species.
        others, clues = (), _clues(answer)
    return AnswerText(
        _("This looks just like") if best.probability >= _VERY_SURE else _("This is probably"),
        common_name(best.species, best.common_name) or best.species,
        best.species,
        best.probability,
        is_species=True,
        poison=poison_warning(best.species),
        others=others[:_MOST_OTHERS],
        clues=clues,
    )


def _guesses(answer: Answer) -> tuple[LookAlike, ...]:
    return tuple(
        LookAlike(one.species, common_name(one.species, one.common_name), "", in_flora=True)
        for one in answer.identification.candidates[:_MOST_OTHERS]
        if one.probability >= _WORTH_A_GUESS
    )


def _clues(answer: Answer, species: str = "") -> tuple[Clue, ...]:
    seen = describe_leaf(*answer.outline) if answer.outline else ()
    pairs = paired(seen, describe_species(answer.flora, species)) if species else ()
    typical = {mine.topic for mine, its in pairs if mine.agrees_with(its)}
    return tuple(Clue(phrase, phrase.topic in typical) for phrase in seen)
