"""What one frame shows: the finder's leaves, less the tray's stains, and any hand.

Lengths and areas are pixels of the frame's thumbnail.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from leafkey.apps.kiosk.tray import BORDER, Change, Tray, colour_beside, contrast
from leafkey.core.arrays import Floats, Mask, Picture
from leafkey.hardware.camera import Frame
from leafkey.recognition.repeats import Fingerprint
from leafkey.vision.leaf import Flaw
from leafkey.vision.masks import as_mask, disc, grown, joined_to, square
from leafkey.vision.segmentation.finder import map_leaves
from leafkey.vision.segmentation.ground import opponent_colours
from leafkey.vision.segmentation.locate import Location, locate_all

_SMALLEST_LEAF, _SMALLEST_OBJECT, _SMALLEST_HAND = 25, 80, 150
_LEAST_CONFIDENCE = 2.0
"""The finder's least log odds. It is more than an answer asks, since no leaf need be there."""
_LEAST_FOLIAGE = 0.5
"""The share of the view's middle that a branch must fill."""
_FAINTEST_LEAF, _STRONGEST_STAIN, _STRONGEST_GREY = 0.13, 0.24, 0.5
"""The `contrast` with the tray of the faintest leaf, a green stain, and a grey thing."""
_FULLEST_LEAF = 0.93
"""The share of its rectangle that a card fills, and no broad leaf does."""
_NEUTRAL = 0.03
"""The log greenness within which a thing counts as grey."""
_SHARP_EDGE = 0.06
"""The `high_pass` lightness from which an edge is sharp."""
_PLAIN_BORDER = 0.05
"""The largest share of the border that edges may cover on a plain ground."""
_FINGERS = 21
"""The side of the kernel that widens a hand, which the finder sees too small among foliage."""
_STALK_GRIP = 0.04
"""The share of a blade that may lie close to fingers that only hold its stalk."""
_LEAST_VEINING = 0.012
"""The least median deviation of a leaf's log lightness. A stain's is less."""


@dataclass(frozen=True, eq=False)
class Detection:
    """A leaf, or a mass of foliage."""

    mask: Mask
    extent: Mask
    """The mask with its stalk and the fringe of its edge."""
    is_whole: bool
    is_foliage: bool = False

    def fingerprint(self, picture: Picture) -> Fingerprint:
        """The fingerprint by which it is known again. Foliage is known by the whole frame."""
        mask = as_mask(cv2.resize(self.mask, picture.shape[1::-1]) > 127)
        rings = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        return Fingerprint.within(picture, [] if self.is_foliage else [one[:, 0] for one in rings])


class Detections:
    """The leaves and any hand in one frame, found against the remembered `tray`.

    The tray is guessed if there is none, or if a frame that `is_still` shows it to be out of date.
    A photo has a ground of its own, and its most prominent leaf is taken as the finder gives it.
    """

    def __init__(self, frame: Frame, small: Picture, tray: Tray | None, is_still: bool) -> None:
        self.picture, self._small, self.colours = frame.picture, small, opponent_colours(small)
        self._is_photo, self._map = frame.is_photo, map_leaves(frame.picture)
        tray = None if frame.is_photo else tray
        located = [
            one
            for one in locate_all(self._map)
            if frame.is_photo or one.confidence > _LEAST_CONFIDENCE
        ]
        self._located = [self._detection(one) for one in located]
        apart = [one for one in self._located if not one.is_foliage]
        hidden = self._union([one.extent for one in apart])
        self.change = Change(self.colours, tray or self._guessed_tray(hidden), hidden)
        if tray and is_still and self.change.tray_is_outdated:
            tray, self.change = None, Change(self.colours, self._guessed_tray(hidden), hidden)
        self.leaves = apart[:1] if frame.is_photo else [*filter(None, map(self._new_leaf, apart))]
        """The frame's leaves, the most prominent first."""
        if tray is None and len(self.leaves) < len(apart):
            tray = self._guessed_tray(self._union([leaf.extent for leaf in self.leaves]))
            self.change = Change(self.colours, tray, hidden)
        self.tray = self.change.tray
        self.leaves = self.leaves or self._foliage()

    @cached_property
    def hand(self) -> Mask:
        """The mask of what is new and no leaf, and either reaches in or is skin on a leaf."""
        skin = as_mask(self._fitted(self._map.hand) > 0)
        if self.change.camera_moved or any(leaf.is_foliage for leaf in self.leaves):
            return skin
        leaves = self._union([leaf.extent for leaf in self.leaves])
        others: Mask = self.change.solid & ~leaves
        # The finder can take a hand for more of the leaf that it holds.
        ruddy: Mask = cv2.morphologyEx(cv2.min(self.change.ruddy, leaves), cv2.MORPH_OPEN, disc(5))
        is_cut_off = not all(leaf.is_whole for leaf in self.leaves)
        if cv2.countNonZero(ruddy) > _SMALLEST_HAND and (is_cut_off or self._is_flat(ruddy)):
            others |= ruddy
        others = cv2.morphologyEx(others, cv2.MORPH_OPEN, disc(5))
        hand = joined_to(others, self._border())
        holding = joined_to(cv2.min(others, cv2.max(self.change.ruddy, skin)), grown(leaves, 7))
        return hand | holding if cv2.countNonZero(holding) > _SMALLEST_HAND else hand

    def is_held(self, leaf: Detection) -> bool:
        return bool((grown(self.hand, 7) & leaf.extent).any())

    def is_held_by_stalk(self, leaf: Detection) -> bool:
        """Whether a hand holds a whole leaf, and yet leaves its blade clear."""
        near = np.count_nonzero(grown(self.hand, 13) & leaf.mask)
        is_clear = near < _STALK_GRIP * cv2.countNonZero(leaf.mask)
        return bool(is_clear) and leaf.is_whole and self.is_held(leaf)

    def shows_object(self, trays: Sequence[Tray]) -> bool:
        """Whether something sharp-edged lies apart from the frame, as a passing shadow never does.

        It must be absent from all of the remembered `trays` or, in a photo, lie on a plain ground.
        """
        is_new = np.abs(self.change.detail) > _SHARP_EDGE
        for tray in () if self._is_photo else trays:
            is_new &= np.abs(self.change.detail - tray.detail) > _SHARP_EDGE
        marks: Mask = cv2.morphologyEx(as_mask(is_new), cv2.MORPH_CLOSE, disc(7))
        if cv2.mean(marks, self._border())[0] > 255 * _PLAIN_BORDER and self._is_photo:
            return False
        return bool(np.count_nonzero(marks & ~joined_to(marks, self._border())) > _SMALLEST_OBJECT)

    def showing_only(self, leaf: Detection) -> Picture:
        """The frame without the tray's stains, and without any other leaf that lies apart."""
        if self._is_photo or leaf.is_foliage:
            return self.picture
        picture, near = self.tray.lift_stains(self.picture, leaf.extent), grown(leaf.extent, 3)
        others = [one.extent for one in self._located if not (one.extent & near).any()]
        if not others:
            return picture
        hidden: Mask = grown(self._union(others), 5) & ~near
        ground = cv2.inpaint(self._small, hidden, 3, cv2.INPAINT_TELEA)
        ground, hidden = (cv2.resize(each, picture.shape[1::-1]) for each in (ground, hidden))
        return cv2.copyTo(ground, hidden, picture.copy())

    def learnt_tray(self) -> Tray:
        """The tray as this frame shows it, and under any leaves as it is remembered."""
        seen = Tray.seen_in(self.picture)
        if not self.leaves:
            return seen
        hidden: Mask = grown(self._union([leaf.extent for leaf in self.leaves]), 5)
        return seen.patched(hidden, self.tray.picture)

    def _guessed_tray(self, leaves: Mask) -> Tray:
        """This frame, with the plain ground in place of its leaves and whatever touches them."""
        seen = Tray.seen_in(self.picture)
        if not leaves.any():
            return seen
        plain = Tray(np.full_like(self._small, colour_beside(self._small, leaves)), seen.size)
        solid = Change(self.colours, plain, leaves).solid
        return seen.patched(grown(joined_to(solid & ~self._border() | leaves, leaves), 3))

    def _detection(self, location: Location) -> Detection:
        return Detection(
            as_mask(self._fitted(location.mask) > 127),
            as_mask(self._fitted(location.reach) > 0),
            is_whole=Flaw.CUT_OFF not in location.flaws,
            is_foliage=Flaw.BUSY_GROUND in location.flaws,
        )

    def _new_leaf(self, seen: Detection) -> Detection | None:
        """What the finder saw, if that is not a part of the tray or a fresh stain on it."""
        mask: Mask = seen.mask & as_mask(self.change.contrast > _FAINTEST_LEAF)
        extent = seen.extent
        if cv2.countNonZero(mask) < max(_SMALLEST_LEAF, cv2.countNonZero(seen.mask) / 4):
            return None
        # Against the ground beside it too, which takes out a shadow that lies over both.
        beside = contrast(self.colours - colour_beside(self.colours, extent))
        level = np.percentile(np.minimum(beside, self.change.contrast)[mask > 0], 70)
        greenness = cv2.mean(self.change.colours, mask)[2]
        least = _STRONGEST_STAIN if greenness > _NEUTRAL else _STRONGEST_GREY
        needs_veins = greenness < -_NEUTRAL or level < least
        if level < _FAINTEST_LEAF or (needs_veins and self._is_flat(mask)):
            return None
        if self.change.shows_tray(extent) or _is_card(mask):
            return None
        return replace(seen, mask=mask)

    def _is_flat(self, part: Mask) -> bool:
        """Whether a part lacks the veins and folds that shade a leaf, or is too thin to tell."""
        inside = cv2.erode(part, square(5)) > 0
        if np.count_nonzero(inside) < 9:
            return True
        # A hand is flat as it is seen, and a stain once the tray under it is allowed for.
        lights = (
            cv2.blur(each[..., 0], (3, 3))[inside] for each in (self.colours, self.change.colours)
        )
        return any(np.median(np.abs(light - np.median(light))) < _LEAST_VEINING for light in lights)

    def _foliage(self) -> list[Detection]:
        mask = as_mask(self._fitted(self._map.foliage) > 0)
        rows, columns = mask.shape
        if mask[rows // 4 : -rows // 4, columns // 4 : -columns // 4].mean() < 255 * _LEAST_FOLIAGE:
            return [one for one in self._located if one.is_foliage][:1]
        extent = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(15))
        extent[grown(as_mask(self._fitted(self._map.hand) > -1), _FINGERS) > 0] = 0
        return [Detection(mask, extent, is_whole=False, is_foliage=True)] if extent.any() else []

    def _border(self) -> Mask:
        """The strip along the frame, where the tray's rim may be."""
        border = np.full(self.colours.shape[:2], 255, np.uint8)
        border[BORDER:-BORDER, BORDER:-BORDER] = 0
        return border

    def _fitted(self, plane: Floats) -> Floats:
        return cv2.resize(plane, self.colours.shape[1::-1])

    def _union(self, masks: list[Mask]) -> Mask:
        union: Mask = np.max([np.zeros(self.colours.shape[:2], np.uint8), *masks], axis=0)
        return as_mask(union > 0)


def _is_card(mask: Mask) -> bool:
    _, sides, _ = cv2.minAreaRect(cv2.findNonZero(mask))
    fullness = cv2.countNonZero(mask) / ((sides[0] + 1) * (sides[1] + 1))
    return fullness > _FULLEST_LEAF and max(sides) < 4 * min(sides)
