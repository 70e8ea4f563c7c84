"""Noticing, once, that a new leaf has come to rest. All times are the camera's."""

import math
from enum import StrEnum

import cv2
import numpy as np

from leafkey.arrays import Picture
from leafkey.hardware.camera import Frame
from leafkey.kiosk.cutout import cut_out, cut_out_foliage
from leafkey.kiosk.foliage import Foliage
from leafkey.kiosk.memory import TrayMemory
from leafkey.kiosk.roster import Roster
from leafkey.kiosk.tray import thumbnail

_GLANCE_SECONDS = 0.09
"""Frames that come faster than this are not looked at."""
_ALERT_SECONDS = 1.5
"""Every glance is a full survey for this long after anything moves."""
_DOZE_SECONDS = 2.0
"""After that, there is one this often."""
_DARKEST = 14
_UNCHANGED = 7


class TrayState(StrEnum):
    EMPTY = "empty"
    HAND = "hand"
    SETTLING = "settling"
    LEAF = "leaf"
    """The leaf that was last returned is lying there."""
    DARK = "dark"


class Watcher:
    def __init__(self) -> None:
        self.state = TrayState.EMPTY
        self._memory, self._roster, self._foliage = TrayMemory(), Roster(), Foliage()
        self._shape: tuple[int, ...] = ()
        self._at_rest: Picture = np.zeros((1, 1, 3), np.uint8)
        self._glanced = self._surveyed = self._stirred = -math.inf

    def look(self, frame: Frame) -> Picture | None:
        """The leaf alone, if this is the frame in which a new one has come to rest."""
        if frame.picture.shape != self._shape:
            self._memory, self._roster, self._foliage = TrayMemory(), Roster(), Foliage()
            self._shape, self._surveyed = frame.picture.shape, -math.inf
        now, roster = frame.time, self._roster
        if now - self._glanced < _GLANCE_SECONDS:
            return None
        self._glanced = now
        small = thumbnail(frame.picture)
        if self._stirs(small):
            self._stirred = now
            if frame.is_photo:
                self._foliage.forget()
        calm = now - self._stirred
        if calm > _ALERT_SECONDS and now - self._surveyed < _DOZE_SECONDS and not roster.waiting:
            return None
        self._surveyed = now
        if small.mean() < _DARKEST and small.max() < 4 * _DARKEST:
            self.state = TrayState.DARK
            return None
        if self._foliage.is_unmoved(small):
            self.state = TrayState.LEAF
            return None
        return self._survey(frame, small, calm)

    def _survey(self, frame: Frame, small: Picture, calm: float) -> Picture | None:
        now, roster = frame.time, self._roster
        found = self._memory.survey(frame, small, calm)
        arrival = roster.update(found, now)
        if not found.leaves and (foliage := self._foliage_in(frame, small, calm)) is not None:
            # By now it may have been learnt as part of the tray.
            self._memory, self.state = TrayMemory(), TrayState.LEAF
            return foliage
        if arrival:
            self._foliage.forget()
        self._memory.learn(found, now, calm, roster.waiting or roster.any_hidden)
        if roster.newest_in_view and not roster.waiting:
            self.state = TrayState.LEAF
        elif found.visitor:
            self.state = TrayState.HAND
        else:
            self.state = TrayState.SETTLING if roster.waiting else TrayState.EMPTY
        return cut_out(found.scene, arrival) if arrival else None

    def _foliage_in(self, frame: Frame, small: Picture, calm: float) -> Picture | None:
        if frame.is_photo:
            return frame.picture if self._foliage.is_in_photo(small, calm) else None
        greenery = self._foliage.arrival(small, calm, self._roster.any_hidden)
        return None if greenery is None else cut_out_foliage(frame.picture, greenery)

    def _stirs(self, small: Picture) -> bool:
        """The only work that an idle tray costs on most frames."""
        size = (small.shape[1] // 4, small.shape[0] // 4)
        coarse = cv2.resize(small, size, interpolation=cv2.INTER_AREA)
        if coarse.shape == self._at_rest.shape:
            # A flickering lamp or a hunting exposure is not movement.
            gain = (cv2.mean(self._at_rest)[1] + 1) / (cv2.mean(coarse)[1] + 1)
            evened = cv2.convertScaleAbs(coarse, alpha=min(max(gain, 0.9), 1.1))
            if cv2.norm(evened, self._at_rest, cv2.NORM_INF) <= _UNCHANGED:
                return False
        self._at_rest = coarse
        return True
