"""What an answer stands behind, so that no screen claims more."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.botany.trees import CONIFERS, genus_of, is_conifer
from leafkey.core.language import _
from leafkey.core.reason import Reason
from leafkey.recognition.identification import Candidate, Identification, Status, percent
from leafkey.storage.journal.find import worth_offering
from leafkey.vision.leaf import Flaw

_LIKELY_CONIFER = 0.05
"""The least probability of a conifer worth offering. The flora has pictures of so few."""


class Ranked(Protocol):
    """An identification, or a find that was saved from one."""

    @property
    def status(self) -> Status: ...

    @property
    def candidates(self) -> Sequence[Candidate]: ...

    @property
    def genus(self) -> str | None: ...

    @property
    def reason(self) -> Reason | None: ...


def without_false_guesses(answer: Identification) -> Identification:
    """The answer with no candidate for what is no leaf, and none outside the group that it names.

    Unless it names a species, it also loses the candidates that are negligible.
    """
    if answer.status is Status.IDENTIFIED:
        return answer
    if Flaw.NOT_A_LEAF in answer.flaws and not (answer.belief and answer.belief.is_keyed):
        return replace(answer, candidates=())
    return replace(answer, candidates=guesses(answer))


def guesses(answer: Ranked) -> tuple[Candidate, ...]:
    """The candidates that are worth offering, and that fit any genus or conifer that was named."""
    likely = worth_offering(answer.candidates)
    if answer.genus:
        return tuple(each for each in likely if each.species.split()[0] == answer.genus)
    if answer.reason is Reason.CONIFER:
        return tuple(
            each
            for each in likely
            if is_conifer(each.species) and each.probability >= _LIKELY_CONIFER
        )
    return likely


def name_of(candidate: Candidate, guessed: bool = False) -> Name:
    """A candidate's names."""
    return Name(candidate.species, candidate.common_name, guessed)


def safe_name(answer: Ranked) -> Name | None:
    """The species that the answer stands behind, or else the genus, or else None."""
    if answer.status is Status.IDENTIFIED and answer.candidates:
        return name_of(answer.candidates[0])
    return Name(answer.genus) if answer.genus else None


def first_name(answer: Ranked) -> Name | None:
    """The name that the answer puts first: its safe one, a conifer, or else its best guess."""
    conifer = Name(CONIFERS) if answer.reason is Reason.CONIFER else None
    return safe_name(answer) or conifer or next(map(name_of, guesses(answer)), None)


def safe_genus(answer: Ranked) -> str:
    """The genus of `safe_name`, or "". A name such as "Unnamed 1" is a genus of its own."""
    if not (name := safe_name(answer)):
        return ""
    return genus.name if (genus := genus_of(name.scientific)) else name.scientific


def ranking(answer: Ranked) -> list[tuple[Name, str]]:
    """The candidates, each with its percentage only if the answer names a species."""
    named = answer.status is Status.IDENTIFIED
    return [
        (name_of(each), percent(each.probability) if named else "") for each in answer.candidates
    ]


def doubt(answer: Identification) -> str:
    """A few words for an answer that has no safe name."""
    return _("A conifer") if answer.reason is Reason.CONIFER else _("Not sure")
