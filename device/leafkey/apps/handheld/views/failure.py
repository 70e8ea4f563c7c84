"""Saying that something failed, logging it, and offering a way on."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.message import Message
from leafkey.apps.handheld.views.dialogues import Dialogue, ask_before_loss
from leafkey.apps.handheld.views.export import export_menu
from leafkey.apps.handheld.views.finds import open_finds
from leafkey.apps.handheld.views.menu import MainMenu
from leafkey.apps.handheld.views.view import Back, Destination, Unsaved
from leafkey.core.durable import StorageError
from leafkey.core.errors import LeafkeyError, UsageError
from leafkey.core.language import _
from leafkey.presentation.wording import sentence

log = logging.getLogger(__name__)


class FailedTask(Dialogue):
    """The message that a task failed, with an offer to try again.

    On a full card, finds can be exported and deleted from here, with the new one still held.
    """

    def __init__(
        self,
        context: AppContext,
        label: str,
        error: BaseException,
        try_again: Callable[[], Destination],
        unsaved: Unsaved[Any] | None = None,
    ) -> None:
        self._offers_room, self._unsaved = isinstance(error, StorageError), unsaved
        keys = Keys(ok=_("Try again"), back=_("Back"))
        if isinstance(error, UsageError):  # The same request would be refused again.
            keys, try_again = replace(keys, ok=""), lambda: None
        if self._offers_room:
            keys = Keys(up=_("Finds"), down="USB", ok=_("Retry"), back=_("Back"))
        # Translators: {task} is a step such as "Saving".
        title = _("{task} failed").format(task=label)
        super().__init__(context, _explain(error, title, keys), try_again)

    @property
    def unsaved(self) -> Unsaved[Any] | None:
        return self._unsaved

    def back(self) -> Destination:
        if not self._unsaved:
            return Back()
        return ask_before_loss(
            self.context, _("Drop it?"), self._unsaved.warning, _("Drop"), self.closed
        )

    def move(self, step: int) -> Destination:
        if not self._offers_room:
            return None
        return open_finds(self.context) if step < 0 else export_menu(self.context)


def failed_view(context: AppContext, error: Exception) -> Dialogue:
    """The message that a view failed. It offers the menu, in case the viewfinder keeps failing."""
    message = _explain(error, _("Something went wrong"), Keys(ok=_("Menu"), back=_("Back")))
    return Dialogue(context, message, lambda: Back(MainMenu(context)))


def _explain(error: BaseException, title: str, keys: Keys) -> Message:
    if isinstance(error, LeafkeyError):
        log.error("%s: %s", title, error)
        text = sentence(str(error))
    else:
        log.error("%s", title, exc_info=error)
        text = _("A fault in leafkey ({fault}) was logged. Your saved finds are safe.")
        text = text.format(fault=type(error).__name__)
    return Message(Icon.WARNING, title, text, Tone.BAD, keys=keys)
