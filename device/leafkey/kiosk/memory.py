"""Keeping the picture of the empty tray up to date, though nobody says when it is empty."""

import math

from leafkey.arrays import Picture
from leafkey.hardware.camera import Frame
from leafkey.kiosk.colour import middle_colour, rim_colour, smooth_field
from leafkey.kiosk.masks import area
from leafkey.kiosk.sighting import SMALLEST_LEAF
from leafkey.kiosk.survey import Survey, survey
from leafkey.kiosk.tray import Scene, Tray
from leafkey.vision.ground import opponent_colours

FURNITURE_SECONDS = 10.0
"""What reaches in and then keeps still this long is taken for part of the tray."""
_MARK_SECONDS = 1.0
_UPHEAVAL_SECONDS = 0.25
_REFRESH_SECONDS = 20.0


class TrayMemory:
    def __init__(self) -> None:
        self._tray: Tray | None = None
        self._learnt = -math.inf

    def survey(self, frame: Frame, small: Picture, calm: float) -> Survey:
        """Starts afresh if the memory has proved wrong. Nothing has moved for `calm` seconds."""
        if self._tray:
            found = survey(Scene(frame.picture, small, self._tray))
            mistaken = area(found.scene.vanished) > SMALLEST_LEAF and not found.visitor
            if not (mistaken or (found.upheaval and calm > _UPHEAVAL_SECONDS)):
                return found
        self._tray, self._learnt = _first_sight(frame.picture, small), frame.time
        return survey(Scene(frame.picture, small, self._tray))

    def learn(self, found: Survey, now: float, calm: float, unsettled: bool) -> None:
        """Takes into the tray whatever has stayed and is no leaf.

        While a leaf is `unsettled` (not yet answered, or out of sight), a mark may be a hand.
        """
        age = now - self._learnt
        if found.visitor or unsettled:
            due = min(calm, age) > FURNITURE_SECONDS
        elif found.marks and age > calm:
            due = calm > _MARK_SECONDS
        else:
            due = calm > 0 and age > _REFRESH_SECONDS
        if due:
            self._tray, self._learnt = found.scene.tray_without(found.under_leaves()), now


def _first_sight(picture: Picture, small: Picture) -> Tray:
    """The tray, from a single frame that may already have a leaf in it."""
    colours = opponent_colours(small)
    # The frame's edge may show the table, and its middle may be all leaf.
    for seed in (rim_colour(colours), middle_colour(colours)):
        plain = Tray.plain(smooth_field(colours, seed), picture.shape[1::-1])
        found = survey(Scene(picture, small, plain))
        if found.leaves:
            return found.scene.tray_without(found.under_leaves())
    return Tray.of(picture)
