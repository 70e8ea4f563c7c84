"""Stand-ins for a live camera, pointed at a picture that does not move."""

import itertools
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from leafkey.core.arrays import Picture
from leafkey.core.language import _
from leafkey.hardware.camera import CameraState, CameraStatus, Frame, Rotation
from leafkey.hardware.recordings import STILL_FRAME_SECONDS, readable_pictures


class StillCamera:
    """A stand-in `Camera` that sees what it was last shown. With no picture it is missing."""

    live = True

    def __init__(self, picture: Picture | None = None, rotation: Rotation | None = None) -> None:
        self.rotation = rotation or Rotation()
        self._changed = threading.Condition()
        self._picture = picture
        self._next_due = 0.0
        self._paused = self._closed = False

    @property
    def status(self) -> CameraStatus:
        if self._closed:
            return CameraStatus(CameraState.ENDED)
        if self._picture is None:
            return CameraStatus(CameraState.MISSING, _("no camera found; check its cable"))
        return CameraStatus(
            CameraState.PAUSED if self._paused else CameraState.RUNNING, _("pictures")
        )

    @property
    def latest(self) -> Frame | None:
        picture = self._picture
        if picture is None or self._paused or self._closed:
            return None
        return Frame(self.rotation.apply(picture), time.monotonic())

    def read(self, timeout: float = 1.0) -> Frame | None:
        deadline = time.monotonic() + timeout
        with self._changed:
            while True:
                frame, now = self.latest, time.monotonic()
                if frame and now >= self._next_due:
                    self._next_due = now + STILL_FRAME_SECONDS
                    return frame
                if self._closed or now >= deadline:
                    return None
                self._changed.wait((min(self._next_due, deadline) if frame else deadline) - now)

    def show(self, picture: Picture | None) -> None:
        """Puts a picture before the camera, or with None makes the camera go missing."""
        with self._changed:
            self._picture, self._next_due = picture, 0.0
            self._changed.notify_all()

    def pause(self) -> None:
        self._paused = True

    def resume(self) -> None:
        with self._changed:
            self._paused = False
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()


class Slideshow(StillCamera):
    """A `Camera` that stays on one picture file until `advance`, and goes round for ever."""

    def __init__(self, paths: Sequence[Path], rotation: Rotation | None = None) -> None:
        self._pictures = itertools.chain.from_iterable(
            map(readable_pictures, itertools.repeat(paths))
        )
        super().__init__(next(self._pictures), rotation)

    def advance(self) -> None:
        """Moves on to the next picture file."""
        self.show(next(self._pictures, None))
