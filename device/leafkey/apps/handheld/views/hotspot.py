"""Turning the Wi-Fi hotspot on and off, and leading a phone to the owner's pages on it."""

import time
from concurrent.futures import Future

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.message import QrCode
from leafkey.apps.handheld.views.view import Back, Destination, Home, Task, View
from leafkey.apps.handheld.workers import Lane
from leafkey.core.language import _
from leafkey.hardware.hotspot import Hotspot

# How often the code is read again: wrong guesses replace it, and a password ends it.
CODE_SECONDS = 1.0


def open_hotspot(context: AppContext) -> Destination:
    """Starts the hotspot if it is off, and shows how to join it."""
    return Task(
        _("Starting"),
        context.pages.start_hotspot,
        lambda hotspot: Joining(context, hotspot),
        Lane.NETWORK,
        meanwhile=Back(),
    )


class Joining(View):
    """The QR code that joins the hotspot, and then the one that opens the pages."""

    def __init__(self, context: AppContext, hotspot: Hotspot) -> None:
        super().__init__(context)
        self._hotspot = hotspot
        self._joined = False
        self._code = ""
        self._reading: Future[str] | None = None
        self._due = 0.0

    def screen(self) -> QrCode:
        hotspot, code = self._hotspot, self._code
        keys = Keys(down=_("Turn off"), ok=_("Done") if self._joined else _("Next"), back=_("Back"))
        if not self._joined:
            lines = hotspot.name, _("Password: {password}").format(password=hotspot.password)
            return QrCode(_("Join this Wi-Fi"), "1/2", hotspot.join_text, lines, keys=keys)
        lines = hotspot.url, _("Code: {code}").format(code=code) if code else ""
        return QrCode(_("Open the pages"), "2/2", hotspot.url, lines, keys=keys)

    def ok(self) -> Destination:
        self._joined, done = True, self._joined
        return Home() if done else None

    def back(self) -> Destination:
        self._joined, first = False, not self._joined
        return Back() if first else None

    def move(self, step: int) -> Destination:
        def announce(done: None) -> Destination:
            self.context.notices.say(_("The hotspot is off"), Tone.PLAIN)
            return Home()

        stop = self.context.pages.stop_hotspot
        task = Task(_("Stopping"), stop, announce, Lane.NETWORK, meanwhile=Home())
        return task if step > 0 else None

    def update(self) -> Destination:
        pages = self.context.pages
        if self._reading and self._reading.done():
            self._code, self._reading = self._reading.result(), None
        elif not self._reading and time.monotonic() >= self._due:
            self._due = time.monotonic() + CODE_SECONDS
            self._reading = self.context.workers.submit(Lane.NETWORK, pages.first_password_code)
        return None if pages.hotspot else Home()  # It went off when left idle.

    @property
    def settled(self) -> bool:
        return bool(self._due) and not self._reading
