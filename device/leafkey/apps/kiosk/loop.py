"""The kiosk's main loop, which leads from the camera through the watcher to the answerer."""

import logging
import threading

from leafkey.apps.kiosk.answerer import Answerer
from leafkey.apps.kiosk.scale import TrayScale
from leafkey.apps.kiosk.sighting import Sighting
from leafkey.apps.kiosk.state import StateChannel
from leafkey.apps.kiosk.tracker import MEMORY_SECONDS
from leafkey.apps.kiosk.watcher import TrayState, Watcher
from leafkey.core.errors import HardwareError
from leafkey.core.process import Watchdog
from leafkey.hardware.camera import Camera, CameraState, Frame

log = logging.getLogger(__name__)

READ_SECONDS = 0.5


class Kiosk:
    """The kiosk's main loop, which passes each new leaf in the camera's view to the answerer."""

    def __init__(
        self, camera: Camera, answerer: Answerer, channel: StateChannel, scale: TrayScale
    ) -> None:
        self._camera, self._answerer, self._channel = camera, answerer, channel
        self._scale, self._watcher = scale, Watcher(scale.find_leaf)
        self._leaf: Sighting | None = None
        """The leaf whose answer is on show, which was last seen at `_leaf_seen`."""
        self._leaf_seen = 0.0
        self._last_failure = ""

    def run(self, stop: threading.Event, watchdog: Watchdog) -> None:
        """Runs until `stop` is set or a recording ends.

        Raises `HardwareError` if the camera hangs.
        """
        told = ""
        while not stop.is_set():
            watchdog.pulse()
            state = self._channel.state
            if (summary := state.fault or state.storage_fault or "Ready") != told:
                watchdog.status(told := summary)
            if frame := self._camera.read(timeout=READ_SECONDS):
                self._see(frame)
                continue
            status = self._camera.status
            if status.state is CameraState.ENDED:
                return
            if status.state in (CameraState.MISSING, CameraState.STUCK):
                self._answerer.show(None)
                self._channel.post(tray=None, shows_card=False, fault=status.detail)
            if status.state is CameraState.STUCK:
                raise HardwareError(status.detail)

    def _see(self, frame: Frame) -> None:
        try:
            self._follow(frame)
        except Exception as error:
            # Nobody is there to restart us, and the next frame may well be fine.
            if repr(error) != self._last_failure:
                log.exception("a frame could not be handled")
            self._last_failure = repr(error)
        self._channel.post(tray=self._watcher.state, fault="")

    def _follow(self, frame: Frame) -> None:
        if (arrival := self._watcher.look(frame)) is not None:
            self._answerer.answer(arrival, frame.time)
        if (in_view := self._watcher.leaf) is not None:
            self._leaf, self._leaf_seen = in_view, frame.time
        elif not self._lingers(frame.time):
            self._leaf = None
        self._answerer.show(self._leaf)
        before, now = self._channel.state.tray, self._watcher.state
        if now is not before:
            # A card with no leaf on it is an object, unless it lay there from the start.
            may_be_card = now is TrayState.OBJECT or (before is None and now is TrayState.EMPTY)
            shows_card = may_be_card and self._scale.calibrate(frame.picture)
            self._channel.post(tray=now, shows_card=shows_card)

    def _lingers(self, now: float) -> bool:
        """Whether the answer on show stays up, although its leaf is not in view."""
        answer, replaced = self._channel.state.answer, self._watcher.state is TrayState.OBJECT
        is_recent = now - self._leaf_seen <= MEMORY_SECONDS
        return bool(answer and answer.is_of_a_leaf and is_recent and not replaced)
