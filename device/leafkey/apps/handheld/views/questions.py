"""The key's questions, asked in turn until a name is safe, and the taking back of answers."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.examination import Examination
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import PICTURE_SIZE, Row
from leafkey.apps.handheld.screens.question import STOP, Asking
from leafkey.apps.handheld.views.dialogues import Choice, Choices
from leafkey.apps.handheld.views.view import Back, Destination, View
from leafkey.botany.characters import Question, question, statement
from leafkey.core.language import _
from leafkey.presentation.character_drawings import state_image

Show: TypeAlias = Callable[[Examination], Destination]
"""A function that makes an examination the find in hand, and gives the way back to its answer."""

# A typical length is in the middle of its scale, and so is fewest presses from there.
_STARTING_STATES = {"length": "8_to_15"}


class Questions(View):
    """One question of the key. OK answers it, and back takes back the answer before it.

    The choices form a ring that ends with "Can't tell", which is thus one press up from the first.
    """

    def __init__(
        self, context: AppContext, found: Examination, show: Show, asked: Question, start: str = ""
    ) -> None:
        super().__init__(context)
        self._found, self._show, self._asked = found, show, asked
        *states, unknown = (option.id for option in asked.options)
        self._states = (*states, STOP, unknown)
        self._chosen = self._states.index(start or _STARTING_STATES.get(asked.id, states[0]))

    def screen(self) -> Asking:
        asked = self._asked
        options = tuple(
            (state, _("Stop here") if state == STOP else statement(asked.id, state))
            for state in self._states
        )
        back = _("Undo") if self._found.answers else _("Back")
        keys = Keys(_("Move"), _("Move"), _("Choose"), back)
        return Asking(asked.text, asked.hint, asked.id, options, self._chosen, keys=keys)

    def move(self, step: int) -> Destination:
        self._chosen = (self._chosen + step) % len(self._states)
        return None

    def ok(self) -> Destination:
        if (state := self._states[self._chosen]) == STOP:
            return Back()
        found = self._found.answered({**self._found.answers, self._asked.id: state})
        to_answer, asked = self._show(found), found.identification.question
        return Back(Questions(self.context, found, self._show, asked)) if asked else to_answer

    def back(self) -> Destination:
        if not self._found.answers:
            return Back()
        return Back(ask_last_again(self.context, self._found, self._show))

    @property
    def back_loses_work(self) -> bool:
        return bool(self._found.answers)


def ask_last_again(context: AppContext, found: Examination, show: Show) -> View:
    """Takes back the last answer, and asks its question again."""
    *earlier, (character, state) = found.answers.items()
    found = found.answered(dict(earlier))
    show(found)
    return Questions(context, found, show, question(character), state)


def choose_answer_to_take_back(context: AppContext, found: Examination, show: Show) -> View:
    """Lists the answers so far, each with its drawing."""

    def take_back(character: str) -> Destination:
        context.notices.say(_("Answer taken back"), Tone.PLAIN)
        return show(
            found.answered({id_: to for id_, to in found.answers.items() if id_ != character})
        )

    def choice(character: str, state: str) -> Choice:
        drawing = state_image(character, state, context.display.pixels(PICTURE_SIZE)[0])
        row = Row(
            statement(character, state), question(character).text, picture=drawing, sample=True
        )
        return Choice(row, partial(take_back, character))

    choices = [choice(*answer) for answer in found.answers.items()]
    return Choices(context, _("Your answers"), choices, _("Take back"))
