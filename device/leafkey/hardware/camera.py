"""What every camera offers, live or recorded, and turning its pictures upright."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import cv2

from leafkey.core.arrays import Picture
from leafkey.core.settings import ROTATIONS

_OPENCV_CODES = {
    90: cv2.ROTATE_90_CLOCKWISE,
    180: cv2.ROTATE_180,
    270: cv2.ROTATE_90_COUNTERCLOCKWISE,
}


class Rotation:
    """The degrees clockwise by which a camera's pictures are turned. Any thread may set it.

    It is done in software, since a Pi's sensor can only flip and a USB camera cannot even do that.
    """

    def __init__(self, degrees: int = 0, store: Callable[[int], None] | None = None) -> None:
        self._degrees = degrees
        self._store = store

    @property
    def degrees(self) -> int:
        return self._degrees

    def set(self, degrees: int) -> None:
        """Turns the frames to come. If the choice cannot be stored, raises and changes nothing."""
        if degrees not in ROTATIONS:
            raise ValueError(f"a rotation is one of {ROTATIONS}, not {degrees}")
        if self._store:
            self._store(degrees)
        self._degrees = degrees

    def apply(self, picture: Picture) -> Picture:
        """The picture, turned upright."""
        code = _OPENCV_CODES.get(self._degrees)
        return picture if code is None else cv2.rotate(picture, code)


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture from a camera, and when it was taken."""

    picture: Picture
    time: float
    """When it was taken, in seconds on the camera's own clock, which never runs backwards."""
    is_photo: bool = False
    """Whether it comes from a picture file, and so need not show what the last frame showed."""


class CameraState(StrEnum):
    """What a camera is doing."""

    STARTING = "starting"
    RUNNING = "running"
    PAUSED = "paused"
    MISSING = "missing"
    """It is absent, failing or has been silent for some seconds, and keeps trying by itself."""
    STUCK = "stuck"
    """Its driver has hung, and only a new process can free it."""
    ENDED = "ended"


@dataclass(frozen=True)
class CameraStatus:
    """A camera's state, with a few words for the user."""

    state: CameraState
    detail: str = ""
    """The camera's name or, after a fault, the remedy."""


class Camera(Protocol):
    """A source of frames, live or recorded. One thread reads them; any may use the rest."""

    @property
    def live(self) -> bool:
        """Whether it drops the frames that nobody reads. A recording waits for its reader."""

    @property
    def status(self) -> CameraStatus:
        """Its state, with its name or the remedy for its fault."""

    @property
    def rotation(self) -> Rotation:
        """How its frames are turned upright."""

    @property
    def latest(self) -> Frame | None:
        """The newest frame, without taking it from the reader. None if it is seconds old."""

    def read(self, timeout: float = 1.0) -> Frame | None:
        """A frame that has not been read before, or None if none comes in `timeout` seconds."""

    def pause(self) -> None:
        """Stops taking frames until `resume`, to save power. It returns at once."""

    def resume(self) -> None:
        """Starts taking frames again after `pause`."""

    def close(self) -> None:
        """Frees the camera for good."""
