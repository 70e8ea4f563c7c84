"""Noticing, once, that a new leaf has come to rest. All times are the camera's."""

import math
from enum import StrEnum

import cv2
import numpy as np

from leafkey.apps.kiosk.detection import Detections
from leafkey.apps.kiosk.sighting import Sighting, Tracer
from leafkey.apps.kiosk.tracker import PATIENCE_SECONDS, LeafTracker
from leafkey.apps.kiosk.tray import Tray, thumbnail
from leafkey.core.arrays import Picture
from leafkey.hardware.camera import Frame
from leafkey.vision.segmentation.segment import find_leaf

_LEAST_FRAME_SECONDS = 0.09
"""The least time between the frames that are looked at. Faster ones are skipped."""
_ACTIVE_SECONDS = 1.5
"""The time after any motion for which the finder runs on every frame."""
_IDLE_INTERVAL_SECONDS = 2.0
"""The time between the finder's runs after that."""
_DARKEST, _LEAST_MOTION = 14, 7
"""The brightness below which it is dark, and the change that is motion, in grey levels."""
_MARK_SECONDS = 0.5
"""How long a new mark must keep still to be learnt as part of the tray."""
_MOTIONLESS_SECONDS = 2.0
"""The time for which what reaches into an empty tray must keep still to be no hand."""
_RIM = 14
"""The thumbnail pixels from the frame within which a resting hand only holds the tray."""


class TrayState(StrEnum):
    """What lies on the tray. The values are those of `tray` in the HTTP API."""

    EMPTY = "empty"
    HAND = "hand"
    SETTLING = "settling"
    LEAF = "leaf"
    """A leaf that has been answered is lying there."""
    OBJECT = "object"
    """Something new is lying there, and it is no leaf."""
    DARK = "dark"


class Watcher:
    """The state of the tray, kept up to date from a camera's frames."""

    def __init__(self, tracer: Tracer = find_leaf) -> None:
        self.state = TrayState.EMPTY
        self._at_rest: Picture = np.zeros((1, 1, 3), np.uint8)
        self._looked = self._moved = self._searched = self._object_since = -math.inf
        self._shape: tuple[int, ...] = ()
        self._tray: Tray | None = None
        """The background model, which learns an object at once, as it must a stain."""
        self._clear_trays: list[Tray] = []
        """The trays from which an object must be absent.

        They are the tray as last seen with none, and as it was before the last object was taken for
        a stain, since that may have hidden real stains.
        """
        self._tracker = LeafTracker(tracer)

    @property
    def leaf(self) -> Sighting | None:
        """The very sighting that `look` once returned for the leaf, or None unless in `LEAF`."""
        return self._tracker.current if self.state is TrayState.LEAF else None

    def look(self, frame: Frame) -> Sighting | None:
        """The leaf to answer, if this is the frame in which a new one has come to rest."""
        if frame.picture.shape != self._shape:
            self._shape, self._searched = frame.picture.shape, -math.inf
            self._tray, self._clear_trays = None, []
        now = frame.time
        if now - self._looked < _LEAST_FRAME_SECONDS:
            return None
        self._looked = now
        small = thumbnail(frame.picture)
        if self._shows_motion(small):
            self._moved = now
        still = now - self._moved
        is_undecided = self._tracker.waiting or self.state is TrayState.HAND
        is_idle = still > _ACTIVE_SECONDS and not is_undecided
        if is_idle and now - self._searched < _IDLE_INTERVAL_SECONDS:
            return None
        self._searched = now
        if small.mean() < _DARKEST and small.max() < 4 * _DARKEST:
            self.state = TrayState.DARK
            return None
        return self._search(frame, small, still)

    def _search(self, frame: Frame, small: Picture, still: float) -> Sighting | None:
        """Runs the finder and updates the state. `still` is the seconds since anything moved."""
        tracker, found = self._tracker, Detections(frame, small, self._tray, is_still=still > 0)
        if found.tray is not self._tray and len(self._clear_trays) > 1:
            # What was learnt has gone, and the tray from before it is better than a guess.
            del self._clear_trays[0]
            found = Detections(frame, small, self._clear_trays[0], is_still=still > 0)
        reaching = found.hand[_RIM:-_RIM, _RIM:-_RIM] if still else found.hand
        # A photo has no hand to wait for.
        hand_present = not frame.is_photo and (
            bool(reaching.any()) or any(map(found.is_held, found.leaves))
        )
        arrival = tracker.update(found, hand_present, frame.time)
        was_object = self.state is TrayState.OBJECT
        if tracker.current and not tracker.waiting:
            self.state = TrayState.LEAF
        elif hand_present:
            is_motionless = (was_object or still > _MOTIONLESS_SECONDS) and not found.leaves
            self.state = TrayState.OBJECT if is_motionless else TrayState.HAND
        elif found.leaves:
            self.state = TrayState.SETTLING
        elif (still or was_object) and found.shows_object(self._clear_trays):
            self.state = TrayState.OBJECT
        else:
            self.state = TrayState.EMPTY

        in_doubt = hand_present or tracker.is_missing_a_leaf
        is_learnt = (
            still > (PATIENCE_SECONDS if in_doubt else _MARK_SECONDS) and not tracker.waiting
        )
        self._tray = found.learnt_tray() if is_learnt else found.tray
        if self.state is not TrayState.OBJECT:
            self._object_since = frame.time
            if is_learnt or not self._clear_trays:
                self._clear_trays[:1] = [self._tray]
        elif frame.time - self._object_since > PATIENCE_SECONDS or (is_learnt and hand_present):
            # It may be a stain, or the tray's new rim.
            self._tray = found.learnt_tray()
            self._clear_trays = [self._tray, *self._clear_trays[:1]]
        return arrival

    def _shows_motion(self, small: Picture) -> bool:
        """Whether anything has moved. On most frames, this is all that an idle tray costs."""
        size = (small.shape[1] // 4, small.shape[0] // 4)
        coarse = cv2.resize(small, size, interpolation=cv2.INTER_AREA)
        if coarse.shape == self._at_rest.shape:
            # A flickering lamp or a hunting exposure is not movement.
            gain = (cv2.mean(self._at_rest)[1] + 1) / (cv2.mean(coarse)[1] + 1)
            evened = cv2.convertScaleAbs(coarse, alpha=min(max(gain, 0.9), 1.1))
            if cv2.norm(evened, self._at_rest, cv2.NORM_INF) <= _LEAST_MOTION:
                return False
        self._at_rest = coarse
        return True
