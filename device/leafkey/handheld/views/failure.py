"""Saying that something failed, logging it, and offering a way on."""

import logging
from collections.abc import Callable

from leafkey.durable import StorageError
from leafkey.errors import LeafkeyError
from leafkey.handheld.kit import Kit
from leafkey.handheld.screens.frame import Keys
from leafkey.handheld.screens.icons import Icon
from leafkey.handheld.screens.message import Message
from leafkey.handheld.screens.style import Tone
from leafkey.handheld.views.dialogue import Dialogue
from leafkey.handheld.views.export import export_menu
from leafkey.handheld.views.finds import open_finds
from leafkey.handheld.views.menu import MainMenu
from leafkey.handheld.views.view import Back, Destination
from leafkey.wording import sentence

log = logging.getLogger(__name__)


class FailedTask(Dialogue):
    """On a full card, finds can be exported and deleted from here, with the new one still held."""

    def __init__(
        self, kit: Kit, label: str, error: BaseException, try_again: Callable[[], Destination]
    ) -> None:
        self._offers_room = isinstance(error, StorageError)
        keys = Keys(ok="Try again", back="Back")
        if self._offers_room:
            keys = Keys(up="Finds", down="USB", ok="Retry", back="Back")
        super().__init__(kit, _explain(error, f"{label} failed", keys), try_again)

    def move(self, step: int) -> Destination:
        if not self._offers_room:
            return None
        return open_finds(self.kit) if step < 0 else export_menu(self.kit)


def failed_view(kit: Kit, error: Exception) -> Dialogue:
    """It offers the menu, in case it is the viewfinder itself that keeps failing."""
    message = _explain(error, "Something went wrong", Keys(ok="Menu", back="Back"))
    return Dialogue(kit, message, lambda: Back(MainMenu(kit)))


def _explain(error: BaseException, title: str, keys: Keys) -> Message:
    if isinstance(error, LeafkeyError):
        log.error("%s: %s", title, error)
        text = sentence(str(error))
    else:
        log.error("%s", title, exc_info=error)
        text = f"A fault in leafkey ({type(error).__name__}) was logged. Your saved finds are safe."
    return Message(Icon.WARNING, title, text, Tone.BAD, keys=keys)
