"""A plain ground under uneven light, and the leaf that stands out from it.

Colours are logarithms, so light and shade shift all three channels alike. What is left, the
chroma, tells a leaf from its own shadow.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture
from leafkey.native import vision as native
from leafkey.vision.masks import grown, joined_to, square, without_holes

# The offset keeps sensor noise in the darkest pixels from looking like colour.
_LOG = np.log(np.arange(256, dtype=np.float32) + 14)
# Lightness, yellowness and greenness, from blue, green and red. The last row is padding.
_OPPONENT = np.array([[1, 1, 1], [-2, 1, 1], [0, 1, -1], [0, 0, 0]]) / [
    [3],
    [6**0.5],
    [2**0.5],
    [1],
]
_OPPONENT_TABLE = (_OPPONENT.T[:, None] * _LOG[:, None]).astype(np.float32, order="C")
_MID_GREY = math.log(110 + 14)
_LEAST_CONTRAST = 0.11
CLEAR_GROUND = 0.33
"""A contrast, where 1 parts leaf from ground."""


def opponent_colours(picture: Picture) -> Floats:
    """Returns each pixel's lightness, yellowness and greenness, as natural logarithms."""
    return native.mix_colours(picture, _OPPONENT_TABLE)


class Ground(NamedTuple):
    """A quartic surface of `opponent_colours`, across the picture that it was fitted to."""

    surface: Floats
    """The coefficients of its colour's polynomial, by channel, power of y and power of x."""
    roughness: float
    """How far the ground's own pixels stray from the surface."""

    def contrast(self, colours: Floats, leaf: Mask) -> Floats:
        """Returns how unlike the ground each pixel is: 0 on it, and over 1 if more like the leaf.

        `leaf` marks pixels that are mostly leaf.
        """
        level = self.surface[:, 0, 0]
        light, yellow, green = (cv2.mean(colours, leaf)[:3] - level).tolist()
        is_lighter = light > 0.3 and level[0] < _MID_GREY
        # If colour alone sets this leaf apart, darkness counts less: it would only add shadows.
        chroma = math.hypot(yellow, green)
        vividness = min(max(min(chroma / max(-light, 0.01) - 0.45, chroma - 0.3) / 0.2, 0), 1)
        # On white paper, darkness is also all that tells a glossy patch from the ground.
        vividness *= min(max(math.hypot(*level[1:]) / 0.25, 0.25), 1)
        contrast = native.contrast(colours, self.surface, 0.33 - 0.25 * vividness, is_lighter)
        # A share of the leaf's own contrast: low enough for a pale leaf, above a dark one's shadow.
        typical = cv2.mean(contrast, leaf)[0]
        share = min(0.42 * typical, 0.22 + 0.13 * typical)
        contrast /= max(_LEAST_CONTRAST, 3 * self.roughness, share)
        return contrast


def seeds_round(leaf: Mask) -> Mask:
    """Returns a coarse ring round a leaf, about a tenth of the picture wide, for `fit_ground`."""
    covered = native.above(cv2.resize(grown(leaf, 5), native.GRID), 0)
    return cv2.subtract(grown(covered, 7), covered)


def fit_ground(colours: Floats, seeds: Mask) -> Ground | None:
    """Returns a robust fit that starts from `seeds` and grows over all that continues them.

    None if there are too few seeds to go by.
    """
    starts = cv2.resize(seeds, native.GRID, interpolation=cv2.INTER_NEAREST_EXACT)
    if not starts.any():
        return None
    return Ground(*native.fit_ground(cv2.resize(colours, native.GRID), starts))


def leaf_and_stalks(contrast: Floats, expected: Mask, may_be_hole: Mask) -> tuple[Mask, Mask]:
    """Returns the cells that are mostly leaf by contrast, and those that a thin stalk tints.

    Both are limited to what is joined to the `expected` leaf. A hole needs a cell that
    `may_be_hole`.
    """
    leaf = native.above(contrast, 1)
    # A stalk stands out from the cells on both its sides. A shadow does not.
    ridge = cv2.morphologyEx(contrast, cv2.MORPH_TOPHAT, square(4))
    cv2.copyTo(ridge * np.float32(0.7), grown(leaf, 3), ridge)
    bare = cv2.bitwise_not(cv2.max(grown(expected, 5), leaf))
    grain = cv2.mean(ridge[::2], bare[::2])[0]
    stalks = native.above(ridge, 0.22 + 4 * grain) & native.above(contrast, 0.3)
    kept = joined_to(leaf | stalks, expected & leaf)
    # A hole that shows no clear ground is a gloss or a pale spot.
    clear = ~native.above(contrast, CLEAR_GROUND)
    return without_holes(leaf & kept, clear, may_be_hole), stalks & kept
