"""Cameras that replay a video or a folder: every frame, as fast as it is read, then the end."""

import itertools
import logging
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2

from leafkey.core.arrays import Picture
from leafkey.core.errors import HardwareError, PictureError
from leafkey.core.language import N_, _
from leafkey.hardware.camera import CameraState, CameraStatus, Frame, Rotation
from leafkey.vision.picture import read_picture

log = logging.getLogger(__name__)

STILL_FRAME_SECONDS = 0.1
FRAMES_PER_STILL = 20


class Recording:
    """A `Camera` that plays frames. Time passes only as they are read, so it needs no pause."""

    live = False

    def __init__(
        self,
        frames: Iterable[Frame],
        name: str = N_("a recording"),
        rotation: Rotation | None = None,
    ) -> None:
        self.rotation = rotation or Rotation()
        self._frames = iter(frames)
        self._lock = threading.Lock()
        self.status = CameraStatus(CameraState.RUNNING, _(name))
        self.latest: Frame | None = None

    def read(self, timeout: float = 1.0) -> Frame | None:
        with self._lock:
            frame = next(self._frames, None)
        if frame is None:
            self.close()
        else:
            self.latest = frame = replace(frame, picture=self.rotation.apply(frame.picture))
        return frame

    def pause(self) -> None:
        pass

    def resume(self) -> None:
        pass

    def close(self) -> None:
        with self._lock:
            self._frames = iter(())
            self.status = CameraStatus(CameraState.ENDED, self.status.detail)


def play_video(path: Path, rotation: Rotation | None = None) -> Recording:
    """A recording of every frame of a video file."""
    return _recording_of(_video_frames(path), path.name, rotation)


def play_pictures(paths: Sequence[Path], rotation: Rotation | None = None) -> Recording:
    """A recording in which each picture file lies still for two seconds."""
    held = (picture for picture in readable_pictures(paths) for _ in range(FRAMES_PER_STILL))
    frames = (
        Frame(picture, number * STILL_FRAME_SECONDS, is_photo=True)
        for number, picture in enumerate(held)
    )
    return _recording_of(frames, N_("pictures"), rotation)


def readable_pictures(paths: Sequence[Path]) -> Iterator[Picture]:
    """Each picture in turn. A damaged file is skipped with a warning, unless all are damaged."""
    failures = 0
    for path in paths:
        try:
            yield read_picture(path)
        except PictureError as error:
            failures += 1
            if failures == len(paths):
                raise
            log.warning("%s", error)


def _recording_of(frames: Iterator[Frame], name: str, rotation: Rotation | None) -> Recording:
    # Taking one frame now makes a bad file fail when it is opened.
    return Recording(itertools.chain([next(frames)], frames), name, rotation)


def _video_frames(path: Path) -> Iterator[Frame]:
    # An absolute path cannot be mistaken for one of FFmpeg's protocols.
    video = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
    rate = video.get(cv2.CAP_PROP_FPS)
    interval = 1 / rate if rate > 0 else STILL_FRAME_SECONDS
    time = -interval
    try:
        found, picture = video.read()
        if not found:
            raise HardwareError(f"cannot play {path}; use an MP4, AVI or MKV video, or pictures")
        while found:
            stamp = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
            # A raw stream, as a Pi camera records it, has no timestamps.
            time = stamp if stamp > time else time + interval
            yield Frame(picture, time)
            found, picture = video.read()
    finally:
        video.release()
