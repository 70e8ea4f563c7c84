"""Keeping a screen up to date, on a thread of its own so that a slow one delays no answer."""

import logging
import threading

from leafkey.flora.flora import Flora
from leafkey.hardware.screen import Screen
from leafkey.kiosk.bulletin import Bulletin, News
from leafkey.kiosk.poster import poster
from leafkey.shelf import Shelf

log = logging.getLogger(__name__)


class Display:
    """Draws only the latest news. `close` draws the last, and closes the screen."""

    def __init__(self, screen: Screen, bulletin: Bulletin, shelf: Shelf, address: str = "") -> None:
        self._screen, self._bulletin, self._shelf = screen, bulletin, shelf
        self._address = address
        self._closing = self._failing = False
        self._thread = threading.Thread(target=self._run, name="screen", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing = True
        self._thread.join(10)
        self._screen.close()

    def _run(self) -> None:
        shown: tuple[News | None, Flora | None] = (None, None)
        while True:
            last = self._closing
            news = self._bulletin.next_news(shown[0], timeout=0 if last else 0.5)
            # Until the camera runs, the flora may still be loading.
            flora = self._shelf.flora if news.tray else None
            if self._failing or news is not shown[0] or flora is not shown[1]:
                shown = news, flora
                self._show(news, flora)
            if last:
                return

    def _show(self, news: News, flora: Flora | None) -> None:
        try:
            self._screen.show(poster(news, flora, self._screen.size, self._address))
            self._failing = False
        except Exception as error:
            if not self._failing:
                log.warning("the screen failed: %s", error)
            self._failing = True
