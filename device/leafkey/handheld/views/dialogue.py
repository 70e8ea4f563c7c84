"""A message, with at most one thing to agree to."""

from collections.abc import Callable

from leafkey.handheld.kit import Kit
from leafkey.handheld.screens.frame import Keys
from leafkey.handheld.screens.icons import Icon
from leafkey.handheld.screens.message import Message
from leafkey.handheld.screens.style import Tone
from leafkey.handheld.views.view import Back, Destination, View


class Dialogue(View):
    def __init__(self, kit: Kit, message: Message, agree: Callable[[], Destination] = Back) -> None:
        super().__init__(kit)
        self._message = message
        self._agree = agree

    def screen(self) -> Message:
        return self._message

    def ok(self) -> Destination:
        return self._agree()


def tell(kit: Kit, icon: Icon, title: str, text: str, tone: Tone = Tone.PLAIN) -> Dialogue:
    return Dialogue(kit, Message(icon, title, text, tone, keys=Keys(ok="Close", back="Back")))


def ask_before_loss(
    kit: Kit, question: str, text: str, verb: str, agree: Callable[[], Destination]
) -> Dialogue:
    keys = Keys(ok=verb, back="Keep")
    return Dialogue(kit, Message(Icon.BIN, question, text, Tone.BAD, keys=keys), agree)
