"""A leaf that has come to rest, traced once for both its answer and its photo."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import cv2
import numpy as np

from leafkey.apps.kiosk.detection import Detection
from leafkey.core.arrays import Mask, Picture
from leafkey.core.errors import NoLeafError
from leafkey.vision.leaf import Flaw, Leaf
from leafkey.vision.masks import grown
from leafkey.vision.resizing import at_most
from leafkey.vision.segmentation.segment import find_leaf

Tracer: TypeAlias = Callable[[Picture], Leaf]
"""A function like `find_leaf`, which may also give the leaf a scale."""

_LONGEST_PHOTO = 1200
"""The longer side of a stored photo at most, in pixels."""
_KEPT_GROUND, _ROOM = 0.02, 0.12
"""How far round a leaf its photo is unmasked, and how far it goes, as shares of its length."""


@dataclass(frozen=True, eq=False)
class Sighting:
    """One leaf, or a mass of foliage, as it lay when it came to rest."""

    leaf: Leaf | None
    """The traced leaf, or None. Its picture may show a visitor, so it is never stored."""
    photo: Picture
    """The part round the leaf, with all else in one flat colour."""
    is_foliage: bool = False
    is_first: bool = False
    """Whether nothing came to rest before it, so that it may have lain there through a restart."""

    @classmethod
    def of(
        cls, picture: Picture, seen: Detection, hand: Mask, tracer: Tracer, is_first: bool
    ) -> "Sighting":
        """Traces the leaf that was `seen` in a frame, as `leafkey identify` would."""
        leaf = traced(picture, tracer)
        if leaf and seen.is_foliage and Flaw.NOT_A_LEAF in leaf.flaws:
            leaf = replace(leaf, flaws=(Flaw.BUSY_GROUND,))
        if leaf and not leaf.flaws:
            mask = leaf.mask()
            if len(leaf.petiole):
                cv2.fillPoly(mask, [leaf.petiole.astype(np.int32)], (255,))
            photo = _masked(leaf.picture, mask)
        else:
            mask = cv2.subtract(seen.extent, hand)
            photo = _masked(picture, cv2.resize(mask, picture.shape[1::-1]))
        return cls(leaf, photo, seen.is_foliage, is_first)

    @property
    def flaws(self) -> set[Flaw]:
        """The leaf's flaws. With no outline, it has them all."""
        return set(self.leaf.flaws if self.leaf else Flaw)


def traced(picture: Picture, tracer: Tracer = find_leaf) -> Leaf | None:
    """The most prominent leaf in a picture, or None."""
    try:
        return tracer(picture)
    except NoLeafError:
        return None


def _masked(picture: Picture, mask: Mask) -> Picture:
    """The part of a picture round a mask, fading to the colour of the ground just outside it."""
    x, y, width, height = cv2.boundingRect(mask)
    room = 1 + round(_ROOM * max(width, height))
    window = np.s_[max(0, y - room) : y + height + room, max(0, x - room) : x + width + room]
    crop, mask = (at_most(each[window], _LONGEST_PHOTO) for each in (picture, mask))
    fade = 2 * round(_KEPT_GROUND / 2 * max(mask.shape)) + 3
    kept = grown(mask, 2 * fade)
    beside = (grown(kept, fade) > kept)[::3, ::3]
    colour = np.median(crop[::3, ::3][beside if beside.any() else ~beside], axis=0)
    weight = cv2.blur(kept, (fade, fade)) / np.float32(255)
    return cv2.blendLinear(crop, np.full_like(crop, colour), weight, 1 - weight)
