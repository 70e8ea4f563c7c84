"""The value that segmentation produces and everything after it reads."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from leafkey.core.arrays import Mask, Picture, Points
from leafkey.core.reason import Reason

OUTLINE_POINTS = 1024


class Flaw(StrEnum):
    """Something about a picture that the user can mend. The value is its code in JSON."""

    SEVERAL = auto()
    CUT_OFF = auto()
    TOO_SMALL = auto()
    BLURRED = auto()
    NOT_A_LEAF = auto()
    BUSY_GROUND = auto()
    """The outline is in doubt."""

    @property
    def reason(self) -> Reason:
        """The reason of the same name, for which `catalogue` has the words."""
        return Reason(self.value)


DOUBTFUL_OUTLINE = frozenset({Flaw.NOT_A_LEAF, Flaw.BUSY_GROUND})
"""The flaws that mean the outline may not be a leaf's at all."""


class Glimpse(NamedTuple):
    """A coarse outline for the viewfinder, in the picture's pixels, petiole included."""

    outline: Points
    flaws: tuple[Flaw, ...]


@dataclass(frozen=True, eq=False)
class Leaf:
    """One leaf in a picture. All coordinates are the picture's pixels."""

    picture: Picture
    outline: Points
    """The blade's edge: `OUTLINE_POINTS` evenly spaced points, clockwise from the base."""
    apex_index: int
    petiole: Points
    """The outline of the petiole that was cut off; empty if there was none."""
    holes: tuple[Points, ...] = ()
    """Ground seen through the blade, such as between overlapping leaflets."""
    flaws: tuple[Flaw, ...] = ()
    fine_outline: Points | None = None
    """`outline` with a point every pixel or two, which a compound leaf needs to show its teeth."""
    on_plain_ground: bool = True
    """Whether the ground right round it is as smooth as paper."""
    mm_per_pixel: float | None = None
    """The picture's scale in millimetres, where a measuring card gave one."""

    @property
    def base(self) -> Points:
        base: Points = self.outline[0]
        return base

    @property
    def apex(self) -> Points:
        apex: Points = self.outline[self.apex_index]
        return apex

    @cached_property
    def length(self) -> float:
        """The distance from base to apex, in pixels."""
        return float(np.hypot(*(self.apex - self.base)))

    def upright(self) -> Points:
        """The outline with the base at (0, 0) and the apex at (0, -1), so pointing up."""
        return self._upright.copy()

    @cached_property
    def _upright(self) -> Points:
        return self.to_upright(self.outline)

    def to_upright(self, points: Points) -> Points:
        """Any points of the picture, in the frame of `upright`."""
        base, apex = complex(*self.base), complex(*self.apex)
        pairs = np.ascontiguousarray(points, np.float32).view(np.complex64)
        turned: Points = ((pairs - base) * (-1j / (apex - base))).view(np.float32)
        return turned

    def mask(self) -> Mask:
        """The blade in white at the picture's size, without the petiole."""
        mask = np.zeros(self.picture.shape[:2], np.uint8)
        edge = self.outline if self.fine_outline is None else self.fine_outline
        # OpenCV fills every pixel that the line touches, so draw the line half a pixel inside.
        onward = np.roll(edge, -2, axis=0) - np.roll(edge, 2, axis=0)
        inward = onward[:, ::-1] * (-0.5, 0.5) / (np.hypot(*onward.T)[:, None] + 1e-6)
        rings = [np.rint(ring * 16).astype(np.int32) for ring in (edge + inward, *self.holes)]
        cv2.fillPoly(mask, rings, (255,), shift=4)
        return mask
