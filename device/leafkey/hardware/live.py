"""A live camera: a thread that keeps the newest frame, and reopens its sensor after any fault."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Protocol

from leafkey.core.arrays import Picture
from leafkey.core.errors import HardwareError
from leafkey.core.language import N_, _
from leafkey.hardware.camera import CameraState, CameraStatus, Frame, Rotation

log = logging.getLogger(__name__)

RETRY_SECONDS = 2.0
# Long enough for a Zero 2 W to import picamera2 from a slow card while it boots.
STUCK_SECONDS = 60.0
# A running camera that sends nothing for this long has stopped, whatever its driver says.
SILENT_SECONDS = 3.0
CLOSE_SECONDS = 3.0
SILENT = N_("the camera stopped sending pictures; check its cable")


class Sensor(Protocol):
    """An open camera driver, used from one thread. Its calls may block or raise anything."""

    @property
    def name(self) -> str: ...

    def start(self) -> None: ...

    def capture(self) -> Picture: ...

    def stop(self) -> None: ...

    def close(self) -> None: ...


class LiveCamera:
    """A `Camera` whose driver runs on a thread of its own, so that a hang freezes no caller."""

    live = True

    def __init__(
        self,
        open_sensor: Callable[[], Sensor],
        retry_after: float = RETRY_SECONDS,
        stuck_after: float = STUCK_SECONDS,
        silent_after: float = SILENT_SECONDS,
        rotation: Rotation | None = None,
    ) -> None:
        self.rotation = rotation or Rotation()
        self._open_sensor = open_sensor
        self._retry_after = retry_after
        self._stuck_after = stuck_after
        self._silent_after = silent_after
        self._changed = threading.Condition()
        self._status = CameraStatus(CameraState.STARTING)
        self._latest: Frame | None = None
        self._unread = self._paused = self._closed = False
        self._in_driver_since: float | None = None
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()

    @property
    def status(self) -> CameraStatus:
        with self._changed:
            since = self._in_driver_since
            if self._closed:
                return CameraStatus(CameraState.ENDED)
            if since is not None and time.monotonic() - since > self._stuck_after:
                return CameraStatus(CameraState.STUCK, _("the camera has hung; restart leafkey"))
            if self._latest and not self.latest:
                return CameraStatus(CameraState.MISSING, _(SILENT))
            return self._status

    @property
    def latest(self) -> Frame | None:
        frame = self._latest
        return frame if frame and time.monotonic() - frame.time < self._silent_after else None

    def read(self, timeout: float = 1.0) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._unread or self._closed, timeout)
            unread, self._unread = self._unread, False
            return self.latest if unread else None

    def pause(self) -> None:
        with self._changed:
            self._paused = True
            self._publish(None)

    def resume(self) -> None:
        with self._changed:
            self._paused = False
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._publish(None)
        self._thread.join(CLOSE_SECONDS)

    def _run(self) -> None:
        while not self._closed:
            self._in_driver_since = time.monotonic()
            try:
                with closing(self._open_sensor()) as sensor:
                    try:
                        self._stream(sensor)
                    except Exception as error:
                        # Reported before closing, which is where a driver hangs.
                        self._report_fault(error)
            except Exception as error:
                self._report_fault(error)
            self._wait_until(lambda: False, self._retry_after)

    def _stream(self, sensor: Sensor) -> None:
        while not self._closed:
            sensor.start()
            while not (self._paused or self._closed):
                self._in_driver_since = time.monotonic()
                frame = Frame(self.rotation.apply(sensor.capture()), time.monotonic())
                with self._changed:
                    self._status = CameraStatus(CameraState.RUNNING, sensor.name)
                    self._publish(None if self._paused or self._closed else frame)
            sensor.stop()
            self._status = CameraStatus(CameraState.PAUSED, sensor.name)
            self._wait_until(lambda: not self._paused)
            self._status = CameraStatus(CameraState.STARTING, sensor.name)

    def _publish(self, frame: Frame | None) -> None:
        """Makes `frame` the newest. None forgets the last, whose leaf may have been put down."""
        self._latest, self._unread = frame, frame is not None
        self._changed.notify_all()

    def _report_fault(self, error: Exception) -> None:
        status = CameraStatus(CameraState.MISSING, _fault_message(error))
        if status != self._status:
            foreseen = isinstance(error, HardwareError)
            log.warning("%s", status.detail, exc_info=None if foreseen else error)
        with self._changed:
            self._status = status
            self._publish(None)

    def _wait_until(self, condition: Callable[[], bool], timeout: float | None = None) -> None:
        """Waits for `condition`, or for `close`. The wait does not count as a hang."""
        with self._changed:
            self._in_driver_since = None
            self._changed.wait_for(lambda: self._closed or condition(), timeout)
            self._in_driver_since = time.monotonic()


def _fault_message(error: Exception) -> str:
    """The words that a user sees for a driver's error. The log has its traceback."""
    match error:
        case HardwareError():
            return str(error)
        # The system and picamera2 give their causes in words. Other errors speak of code.
        case OSError(strerror=str(cause)) | RuntimeError(args=[str(cause)]):
            return _("the camera failed ({cause}); check its cable").format(cause=cause)
    return _("the camera gives no picture; check its cable")
