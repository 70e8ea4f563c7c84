"""Switching off, once everything has reached the card."""

import math
import time
from collections.abc import Sequence
from typing import Any

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.message import Message
from leafkey.apps.handheld.views.dialogues import ask_before_loss
from leafkey.apps.handheld.views.view import Back, Destination, Stop, Task, Unsaved, View
from leafkey.apps.handheld.workers import Lane
from leafkey.core.keys import Key
from leafkey.core.language import N_, _

ADVICE = N_("Unplug the power once the board's green light has stopped flashing.")
COUNTDOWN_SECONDS = 30


class PowerQuestion(View):
    """The question whether to power off. `saving` is kept, as is `unsaved` unless dropped."""

    def __init__(
        self, context: AppContext, unsaved: Sequence[Unsaved[Any]], saving: Sequence[Unsaved[Any]]
    ) -> None:
        super().__init__(context)
        self._unsaved, self._saving = unsaved, saving

    def screen(self) -> Message:
        if self._unsaved:
            keys = Keys(down=_("Drop"), ok=_("Save"), back=_("Back"))
            title = _("Save and power off?")
            return Message(Icon.POWER, title, self._warning(), Tone.DOUBT, keys=keys)
        keys = Keys(ok=_("Power off"), back=_("Back"))
        return Message(Icon.POWER, _("Power off?"), _(ADVICE), keys=keys)

    def ok(self) -> Destination:
        return self._power_off(*self._unsaved)

    def move(self, step: int) -> Destination:
        if step < 0 or not self._unsaved:
            return None
        question = _("Drop and power off?")
        return ask_before_loss(self.context, question, self._warning(), _("Drop"), self._power_off)

    def _warning(self) -> str:
        return " ".join(work.warning for work in self._unsaved)

    def _power_off(self, *kept: Unsaved[Any]) -> Destination:
        def halt() -> None:
            self.context.workers.finish(Lane.JOURNAL)
            # A save that fails raises, and the device stays on.
            for work in (*self._saving, *kept):
                work.save()
            self.context.host.power_off()

        farewell = Message(Icon.POWER, _("Goodbye"), _(ADVICE))
        # This lane, so that it waits its turn behind a lesson or an export.
        return Task(_("Powering off"), halt, lambda done: Stop(), Lane.LONG_TASKS, screen=farewell)


class IdleCountdown(PowerQuestion):
    """A countdown that saves everything and powers off, unless a button is pressed first."""

    def __init__(
        self, context: AppContext, unsaved: Sequence[Unsaved[Any]], saving: Sequence[Unsaved[Any]]
    ) -> None:
        super().__init__(context, unsaved, saving)
        self._due = time.monotonic() + COUNTDOWN_SECONDS

    def screen(self) -> Message:
        seconds = max(0, math.ceil(self._due - time.monotonic()))
        if self._unsaved:
            text = _("Your work will be saved first. Any button keeps it on.")
        else:
            text = _("This spares the battery. Any button keeps it on.")
        title = _("Powering off in {seconds} s").format(seconds=seconds)
        return Message(Icon.MOON, title, text, keys=Keys(ok=_("Stay on")))

    def press(self, key: Key) -> Destination:
        return Back()

    def update(self) -> Destination:
        return Back(self.ok()) if time.monotonic() >= self._due else None

    @property
    def busy(self) -> bool:
        return True
