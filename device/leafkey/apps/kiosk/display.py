"""Keeping a screen up to date, on a thread of its own so that a slow one delays no answer."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing

from leafkey.apps.kiosk.poster import poster
from leafkey.apps.kiosk.state import KioskState, StateChannel
from leafkey.core.errors import HardwareError
from leafkey.core.language import current_language
from leafkey.hardware.screen import Screen
from leafkey.recognition.flora.flora import Flora
from leafkey.storage.library import FloraLibrary

log = logging.getLogger(__name__)

RETRY_SECONDS = 5.0
POLL_SECONDS = 0.5
CLOSING_SECONDS = 10.0


class PosterDisplay:
    """A thread that draws the kiosk's latest state on a screen, and skips any that it missed."""

    def __init__(
        self,
        open_screen: Callable[[], Screen | None],
        channel: StateChannel,
        library: FloraLibrary,
        address: str = "",
    ) -> None:
        self._open_screen, self._channel, self._library = open_screen, channel, library
        self._address = address
        self._closing = threading.Event()
        self._failing = False
        self._thread = threading.Thread(target=self._run, name="screen", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Draws the last state, and closes the screen."""
        self._closing.set()
        self._thread.join(CLOSING_SECONDS)

    def _run(self) -> None:
        if screen := self._await_screen():
            with closing(screen):
                self._follow_state(screen)

    def _await_screen(self) -> Screen | None:
        """The screen, once it opens. After a power cut, a television may come up late."""
        told = ""
        while True:
            try:
                return self._open_screen()
            except HardwareError as error:
                if str(error) != told:
                    log.warning("going on without a screen: %s", told := str(error))
            if self._closing.wait(RETRY_SECONDS):
                return None

    def _follow_state(self, screen: Screen) -> None:
        state: KioskState | None = None
        shown: tuple[object, ...] = ()
        while True:
            last = self._closing.is_set()
            state = self._channel.next_state(state, timeout=0 if last else POLL_SECONDS)
            # Until the camera runs, the flora may still be loading.
            recogniser = self._library.recogniser if state.tray else None
            if (wanted := (state, recogniser, current_language())) != shown or self._failing:
                shown = wanted
                self._show(screen, state, recogniser.flora if recogniser else None)
            if last:
                return

    def _show(self, screen: Screen, state: KioskState, flora: Flora | None) -> None:
        try:
            site = self._library.site_species if flora else frozenset()
            screen.show(poster(state, flora, screen.size, self._address, site))
            self._failing = False
        except Exception as error:
            if not self._failing:
                log.warning("the screen failed: %s", error)
            self._failing = True
