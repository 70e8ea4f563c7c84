"""Switching off, once everything has reached the card."""

from leafkey.handheld.kit import Kit
from leafkey.handheld.screens.frame import Keys
from leafkey.handheld.screens.icons import Icon
from leafkey.handheld.screens.message import Message
from leafkey.handheld.views.dialogue import Dialogue
from leafkey.handheld.views.view import Destination, Stop, Task
from leafkey.handheld.workers import Lane

ADVICE = "Unplug the power once the board's green light has stopped flashing."


class PowerQuestion(Dialogue):
    def __init__(self, kit: Kit) -> None:
        keys = Keys(ok="Power off", back="Back")
        super().__init__(kit, Message(Icon.POWER, "Power off?", ADVICE, keys=keys))

    def ok(self) -> Destination:
        # This lane, so that it waits its turn behind a lesson or an export.
        farewell = Message(Icon.POWER, "Goodbye", ADVICE)
        return Task("Powering off", self._halt, lambda _: Stop(), Lane.CHORES, screen=farewell)

    def _halt(self) -> None:
        self.kit.workers.finish(Lane.JOURNAL)
        self.kit.host.power_off()
