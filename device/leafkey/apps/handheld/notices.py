"""Short messages that lie over the top of a screen, and need no answer."""

import logging
import time

from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.frame import Notice
from leafkey.presentation.wording import sentence

log = logging.getLogger(__name__)

# Long enough to copy a find's number.
REPLY_SECONDS = 5.0
WARNING_SECONDS = 8.0


class Notices:
    """The queue of notices, which only the main thread may use.

    Each is shown in turn, until its time is up or a key is pressed.
    """

    def __init__(self) -> None:
        self._waiting: list[Notice] = []
        self._until: float | None = None
        self._refusal: Notice | None = None

    def say(self, text: str, tone: Tone = Tone.GOOD) -> None:
        """Shows the reply to a press, ahead of any warning."""
        if self._until is not None and self._waiting[0].tone is not Tone.DOUBT:
            self.dismiss()
        self._waiting.insert(0, Notice(text, tone))
        self._until, self._refusal = None, self._waiting[0] if tone is Tone.DOUBT else None

    def drop_refusal(self) -> None:
        """Takes down a reply that refused a picture, which is not about the one now in view."""
        if self._waiting and self._waiting[0] is self._refusal:
            self.dismiss()

    def warn(self, text: str) -> None:
        """Logs a warning and queues it, unless it is waiting already."""
        notice = Notice(sentence(text), Tone.DOUBT)
        if notice not in self._waiting:
            log.warning("%s", text)
            self._waiting.append(notice)

    def dismiss(self) -> None:
        """Takes down the notice that is on the screen, if there is one."""
        if self._until is not None:
            del self._waiting[0]
            self._until = None

    def current(self) -> Notice | None:
        """The notice to draw now. Its time runs from the first call that returns it."""
        now = time.monotonic()
        if self._until is not None and now >= self._until:
            self.dismiss()
        if not self._waiting:
            return None
        notice = self._waiting[0]
        if self._until is None:
            self._until = now + (REPLY_SECONDS if notice.tone is Tone.GOOD else WARNING_SECONDS)
        return notice
