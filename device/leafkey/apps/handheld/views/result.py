"""The answer for one tree, and all that can be done with it before it is saved."""

import logging
from concurrent.futures import Future
from functools import partial
from typing import Any

from PIL import Image

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.examination import MAX_LEAVES, Examination
from leafkey.apps.handheld.screens.answer import PHOTO_SIZE, Answer, Named, NamedToGenus, Unsure
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import Row
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.verdicts import doubt, first_name, name_of, ranking, safe_name
from leafkey.apps.handheld.views.adding import AnotherLeaf, choose_leaf_to_take_out
from leafkey.apps.handheld.views.card import open_candidates
from leafkey.apps.handheld.views.dialogues import Choice, Choices, ask_before_loss
from leafkey.apps.handheld.views.finds import find_name
from leafkey.apps.handheld.views.naming import choose_correction
from leafkey.apps.handheld.views.questions import (
    Questions,
    ask_last_again,
    choose_answer_to_take_back,
)
from leafkey.apps.handheld.views.view import Back, Destination, Home, Task, Unsaved, View
from leafkey.apps.handheld.views.why import has_reasons, open_why
from leafkey.apps.handheld.workers import Lane
from leafkey.core.language import _, ngettext
from leafkey.core.reason import Reason
from leafkey.presentation.explain.drawing import typical_leaf_image
from leafkey.presentation.wording import centimetres, leaves, sentence
from leafkey.recognition.identification import Status
from leafkey.storage.journal import Find
from leafkey.vision.leaf import Flaw

log = logging.getLogger(__name__)

_ASKING_FOR_A_LEAF = (Reason.GENUS_ONLY, Reason.CLOSE_CALL, Reason.UNKNOWN_SPECIES)


class Result(View):
    """The answer's view, which has the quick answer at once and then any second opinion.

    The answer changes only while it is on the screen, so what is saved is what was seen.
    """

    def __init__(self, context: AppContext, examination: Examination) -> None:
        super().__init__(context)
        self._refining: Future[Examination] | None = None
        self._asks_at_once = examination.is_blank
        self._show(examination)

    def screen(self) -> Answer:
        found, answer = self._found, self._found.identification
        up = _("Key") if answer.question else _("Why") if has_reasons(found) else ""
        common: dict[str, Any] = {
            "photo": self._picture,
            "tally": leaves(len(found.shots)) if len(found.shots) > 1 else "",
            "length": centimetres(answer.measurements.length_mm) if answer.measurements else "",
            "source": self._source(),
            "keys": Keys(up, _("More"), _("Save"), _("Undo") if found.answers else _("Drop")),
        }
        if answer.status is Status.IDENTIFIED:
            odds = tuple((name_of(each), each.probability) for each in answer.candidates)
            return Named(ranking=odds, decided_by=next(iter(answer.decided_by), ""), **common)
        advice = sentence(_advice(found))
        guesses = tuple(name_of(each, guessed=True) for each in answer.candidates)
        if genus := answer.genus:
            return NamedToGenus(
                genus=Name(genus),
                probability=answer.genus_probability,
                guess=next((name for name in guesses if name.scientific.startswith(genus)), None),
                advice=advice,
                **common,
            )
        return Unsure(title=doubt(answer), advice=advice, guesses=guesses, **common)

    def ok(self) -> Destination:
        return self._save(None)

    def move(self, step: int) -> Destination:
        if step > 0:
            return self._more()
        if asked := self._found.identification.question:
            return Questions(self.context, self._found, self._show, asked)
        return open_why(self.context, self._found) if has_reasons(self._found) else None

    def back(self) -> Destination:
        if self._found.answers:
            return ask_last_again(self.context, self._found, self._show)
        return Back() if len(self._found.shots) == 1 else self._ask_to_drop()

    def update(self) -> Destination:
        if self._found.is_blank:  # The key opens over it, and backing out of the key closes it.
            asks, self._asks_at_once = self._asks_at_once, False
            return self.move(-1) if asks else Back()
        if self._unsaved.is_saved:
            return self._announce(self._unsaved.save())  # By a power-off that then failed.
        if self._refining and self._refining.done():
            refining, self._refining = self._refining, None
            if error := refining.exception():
                log.error("no second opinion", exc_info=error)
                self.context.notices.say(_("The second opinion failed"), Tone.DOUBT)
            else:
                self._hold(refining.result())
        elif not self._refining and self._unasked:
            self._ask_again()
        return None

    def leave(self) -> None:
        if self._refining and self._refining.cancel():
            self._refining, self._unasked = None, True

    @property
    def unsaved(self) -> Unsaved[Find] | None:
        return None if self._found.is_blank else self._unsaved

    @property
    def busy(self) -> bool:
        return self._refining is not None or self._unasked

    def _show(self, examination: Examination) -> Destination:
        self._hold(examination)
        self._second = self.context.second_opinion(examination.recogniser)
        self._refining, self._unasked = (
            None,
            not (examination.is_reconsidered or self._has_no_second()),
        )
        return Back(to=self)

    def _hold(self, found: Examination, name: Name | None = None) -> None:
        warning = ngettext(
            "A find of {count} leaf has not been saved.",
            "A find of {count} leaves has not been saved.",
            len(found.shots),
        ).format(count=len(found.shots))
        if not found.shots:
            warning = _("A find from the key has not been saved.")
        self._found, self._picture = found, _picture_of(self.context, found)
        self._unsaved = Unsaved(warning, partial(found.save, self.context, name))

    def _ask_again(self) -> None:
        found, loading = self._found, self._second

        def refine() -> Examination:
            second = loading.result()
            return found.reconsidered(second) if second else found

        self._refining = self.context.workers.submit(Lane.SECOND_OPINION, refine)
        self._unasked = False

    def _source(self) -> str:
        if self._found.is_reconsidered:
            changed = any(shot.second is not shot.quick for shot in self._found.shots)
            return _("2nd opinion") if changed else ""
        if self.busy:
            return _("checking…")
        return "" if self._has_no_second() else _("quick look")

    def _has_no_second(self) -> bool:
        loading = self._second
        return loading.done() and not loading.exception() and not loading.result()

    def _save(self, name: Name | None) -> Destination:
        # After a correction that failed to save, a plain Save must not put the guess in its place.
        if name:
            self._hold(self._found, name)
        work = self._unsaved
        return Task(
            _("Saving"),
            work.save,
            self._announce,
            Lane.JOURNAL,
            meanwhile=self.closed(),
            saves=work,
        )

    def _announce(self, find: Find) -> Destination:
        if find.position:
            text = _("Saved as find {number}: {name}")
        else:
            text = _("Saved as find {number}, with no position: {name}")
        self.context.notices.say(text.format(number=find.id, name=find_name(find)))
        return self.closed()

    def _ask_to_drop(self) -> View:
        question, text = _("Drop this find?"), self._unsaved.warning
        return ask_before_loss(self.context, question, text, _("Drop"), self.closed)

    def _more(self) -> View:
        context, found = self.context, self._found
        answer, choices = found.identification, []
        if best := first_name(answer):
            row = Row(_("Confirm and save"), str(best), Icon.TICK)
            choices.append(Choice(row, partial(self._save, best)))
        row = Row(_("Correct and save"), _("Choose the true name"), Icon.PENCIL)
        choices.append(Choice(row, partial(choose_correction, context, answer, self._save)))
        if len(found.shots) < MAX_LEAVES:
            row = Row(_("Add another leaf"), _("From the same tree"), Icon.PLUS)
            choices.append(Choice(row, lambda: Back(AnotherLeaf(context, found, self._show))))
        if len(found.shots) > 1:
            row = Row(_("Take out a leaf"), _("If it does not belong"), Icon.MINUS)
            choices.append(
                Choice(row, partial(choose_leaf_to_take_out, context, found, self._show))
            )
        if found.answers:
            row = Row(_("Your answers"), _("Take one back"), Icon.BACK)
            choices.append(
                Choice(row, partial(choose_answer_to_take_back, context, found, self._show))
            )
            choices.append(Choice(Row(_("Drop"), icon=Icon.BIN, tone=Tone.BAD), self._ask_to_drop))
        if answer.question and has_reasons(found):
            row = Row(_("Why"), _("What it rests on"), Icon.QUESTION)
            choices.append(Choice(row, partial(open_why, context, found)))
        if answer.candidates:
            row = Row(_("Species cards"), _("Traits and look-alikes"), Icon.BOOK)
            flora = found.recogniser.flora
            choices.append(Choice(row, partial(open_candidates, context, flora, ranking(answer))))
        return Choices(context, _("This find"), choices)


def open_key(context: AppContext) -> Destination:
    """The way to the key with no picture."""

    def begin() -> Examination:
        return Examination.of(context.library.recogniser, (), {})

    return Task(_("Opening"), begin, lambda blank: Home(Result(context, blank)))


def _picture_of(context: AppContext, found: Examination) -> Image.Image | None:
    """The last photo, or else a drawing of the tree that the key has named."""
    if found.shots:
        return found.shots[-1].photo
    if not (safe_name(answer := found.identification) and answer.candidates):
        return None
    size = context.display.pixels(PHOTO_SIZE)
    return typical_leaf_image(found.recogniser.flora, answer.candidates[0].species, size)


def _advice(found: Examination) -> str:
    """A few words on what to do about a doubtful answer."""
    answer = found.identification
    reason = Reason.NOT_A_LEAF if Flaw.NOT_A_LEAF in answer.flaws else answer.reason
    if reason and answer.flaws and not found.answers and reason is not Reason.CONIFER:
        offer = _("Or press up for the key.") if answer.question else ""
        return f"{sentence(reason.handheld_advice())} {offer}".strip()
    if answer.question:
        return _("Press up to answer the key's questions")
    if answer.genus and answer.decided_by:
        return answer.decided_by[0]
    if not found.answers and len(found.shots) < MAX_LEAVES and reason in _ASKING_FOR_A_LEAF:
        return reason.handheld_advice()
    if reason is Reason.UNKNOWN_SPECIES:
        return _("May not be in this flora: save it, or name it under More")
    return _("Save it, or name it under More")
