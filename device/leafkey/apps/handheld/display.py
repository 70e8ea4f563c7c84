"""The panel, which may be absent or fail at any moment without stopping the device."""

import logging
import threading
import time
from collections.abc import Callable

from PIL import Image, ImageOps

from leafkey.apps.handheld.screens.canvas import scale_for
from leafkey.apps.handheld.screens.frame import PanelState
from leafkey.core.errors import LeafkeyError
from leafkey.hardware.screen import DEFAULT_SIZE, Screen

log = logging.getLogger(__name__)

RETRY_SECONDS = 5.0


class Display:
    """The panel behind a guard that draws each state once, and reopens it after a failure."""

    def __init__(
        self, open_panel: Callable[[], Screen | None], retry_after: float = RETRY_SECONDS
    ) -> None:
        self.fault = ""
        self._open_panel = open_panel
        self._retry_after = retry_after
        self._retry_at = 0.0
        self._panel: Screen | None = None
        self.size = DEFAULT_SIZE
        self._panel_state: PanelState | None = None
        self._dimmed = False
        # The benchmark sends pictures from its own thread.
        self._lock = threading.RLock()

    def pixels(self, size: tuple[int, int]) -> tuple[int, int]:
        """The size in pixels of a picture that a screen will draw at `size` canvas units."""
        scale = scale_for(self.size)
        return round(size[0] * scale), round(size[1] * scale)

    def present(self, state: PanelState, dimmed: bool = False) -> None:
        """Draws the state if it has changed. A panel's failure is kept in `fault`, not raised."""
        with self._lock:
            if not (panel := self._panel or self._reopen()):
                return
            try:
                if dimmed != self._dimmed:
                    panel.dim(dimmed)
                    self._dimmed = dimmed
                if state != self._panel_state:
                    self.show(state.render(self.size))
                    self._panel_state, self.fault = state, ""
            except LeafkeyError as error:
                self._fail(error)

    def show(self, image: Image.Image) -> None:
        """Puts up any picture, until the next `present`. Raises `HardwareError`."""
        with self._lock:
            self._panel_state = None
            if self._panel:
                fits = image.size == self.size
                self._panel.show(image if fits else ImageOps.pad(image, self.size))

    def blank(self, blanked: bool) -> None:
        """Puts the panel out, or lights it again. A failure is kept in `fault`, not raised."""
        with self._lock:
            try:
                if self._panel:
                    self._panel.blank(blanked)
            except LeafkeyError as error:
                self._fail(error)

    def close(self) -> None:
        """Closes the panel. The next `present` opens it again."""
        with self._lock:
            if self._panel:
                self._panel.close()
            self._panel, self._panel_state, self._dimmed = None, None, False

    def _reopen(self) -> Screen | None:
        if time.monotonic() < self._retry_at:
            return None
        try:
            self._panel = self._open_panel()
        except LeafkeyError as error:
            self._fail(error)
        if self._panel:
            self.size = self._panel.size
        return self._panel

    def _fail(self, error: LeafkeyError) -> None:
        if str(error) != self.fault:
            log.error("%s", error)
        self.fault = str(error)
        self._retry_at = time.monotonic() + self._retry_after
        self.close()
