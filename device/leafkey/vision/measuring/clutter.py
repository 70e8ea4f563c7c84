"""Telling a sheet's leaves from its rulers, labels, coins, tape, thumbs and debris.

Alone on blank paper, almost any dark shape looks something like a leaf to the finder. So each
object is also judged by its colour, its shape, and the sure leaves beside it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from leafkey.core.arrays import Picture
from leafkey.vision.leaf import DOUBTFUL_OUTLINE, Leaf
from leafkey.vision.segmentation.ground import opponent_colours

# In the log units of `opponent_colours`.
_FAINTEST_TINT, _FAINTEST_GREEN = 0.1, 0.04
_SAME_HUE, _MOST_MOTTLING = 0.12, 0.25
_MOST_HIDDEN = 0.4
"""The largest share of a leaf's outline along the picture's edge. The table has more."""
DEBRIS_SHARE, _SMALL, _LARGE = 0.002, 0.02, 0.15
"""The areas of debris, a small leaf and a large one, as shares of the largest sure leaf's."""
_FULLEST_RECTANGLE, _FULLEST_CIRCLE = 0.9, 0.93


@dataclass(frozen=True)
class Appearance:
    """The size, colour and shape of a traced object."""

    area: float
    """Its area, in any unit that a sheet's objects share."""
    hue: complex
    """Its yellowness and, as the imaginary part, its greenness, both against the sheet's."""
    mottling: float
    """The standard deviation of its hue, which is far greater in a colour chart."""
    hidden_share: float
    """The share of its outline that lies along the edge of what the picture shows."""
    is_geometric: bool
    finder_is_sure: bool

    @classmethod
    def of(cls, leaf: Leaf, sheet: Picture, area: float, hidden_share: float) -> "Appearance":
        """The appearance of a leaf as traced. `sheet` is a picture of its bare ground."""
        pixels = np.concatenate(
            (np.array([cv2.mean(sheet)[:3]], np.uint8), leaf.picture[leaf.mask() > 0][::7])
        )
        colours = opponent_colours(pixels[None])[0]
        hues = (colours[1:] - colours[0]) @ (0, 1, 1j) if len(colours) > 1 else np.zeros(1)
        # With any petiole, since a label's corner may be taken for one.
        whole = np.concatenate((leaf.outline, leaf.petiole))
        enclosed = sum(cv2.contourArea(ring) for ring in (leaf.outline, leaf.petiole) if len(ring))
        rectangle, radius = cv2.minAreaRect(whole)[1], cv2.minEnclosingCircle(whole)[1]
        is_geometric = (
            enclosed > _FULLEST_RECTANGLE * rectangle[0] * rectangle[1]
            or enclosed > _FULLEST_CIRCLE * np.pi * radius**2
        )
        doubts = DOUBTFUL_OUTLINE & set(leaf.flaws)
        return cls(
            area, complex(hues.mean()), float(hues.std()), hidden_share, is_geometric, not doubts
        )

    @property
    def is_sure(self) -> bool:
        """Whether nothing speaks against its being a whole leaf."""
        return self.finder_is_sure and not self.hidden_share and not self.is_geometric


def are_leaves(looks: Sequence[Appearance]) -> list[bool]:
    """Whether each of a sheet's objects is a leaf, and so is to be measured."""
    largest = max((look.area for look in looks if look.is_sure), default=0)
    largest = largest or max((look.area for look in looks), default=0)
    hues = [look.hue for look in looks if look.is_sure and look.area >= _LARGE * largest]

    def is_leaf(look: Appearance) -> bool:
        is_tinted = abs(look.hue) > _FAINTEST_TINT
        is_green = is_tinted and look.hue.imag > _FAINTEST_GREEN and look.hue.real > 0
        is_alike = any(abs(look.hue - hue) < _SAME_HUE for hue in hues)
        if look.hidden_share > _MOST_HIDDEN or look.area < DEBRIS_SHARE * largest:
            return False
        if look.is_geometric:  # A needle or a leaf disc, or else a ruler or a coin.
            return is_green and look.finder_is_sure and not look.hidden_share
        if look.is_sure:
            plausible = is_green or is_alike or (is_tinted and look.area >= _SMALL * largest)
            return plausible or look.area >= _LARGE * largest
        if look.area < _SMALL * largest or (hues and look.mottling > _MOST_MOTTLING):
            return False
        if is_green or is_alike:
            return True
        if look.hidden_share:
            return is_tinted and look.finder_is_sure and look.area >= _LARGE * largest
        return look.area >= _LARGE * largest and (is_tinted or not hues)

    return [is_leaf(look) for look in looks]
