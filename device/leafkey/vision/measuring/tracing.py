"""Tracing one object on its sheet, also where its colour misleads the leaf finder."""

from dataclasses import replace

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture
from leafkey.core.errors import NoLeafError
from leafkey.vision.leaf import Flaw, Leaf
from leafkey.vision.masks import as_mask, disc, grown, square
from leafkey.vision.measuring.objects import share_towards
from leafkey.vision.segmentation.segment import find_leaf

_MOST_MISSED = 0.01
"""The share of an object's solid part that a trace may miss before it is tried again."""
_LIKE_THE_BLADE, _FAINTEST_STALK = 0.9, 0.2
"""The least colour of tissue and of a stalk, from 0 at the sheet's to 1 at the blade's."""
_PAPER, _LEAF_GREEN = (240, 240, 240), (40, 105, 65)


def trace_object(picture: Picture, sheet: Picture, expected: Mask) -> Leaf | None:
    """The leaf that covers the `expected` mask, or None. `sheet` is the picture's bare ground.

    The finder doubts a grey, blue or bleached leaf, and may drop a part of it. Such an object is
    traced again in green on white, and keeps the flaws of the first look.
    """
    solid = cv2.erode(expected, disc(3 + 2 * (len(expected) // 200)))
    first = _found_in(picture)
    if not solid.any() or (first and Flaw.SEVERAL in first.flaws):
        return first
    own = cv2.min(solid, first.mask()) if first else solid
    colour, ground = (np.array(cv2.mean(each, own)[:3]) for each in (picture, sheet))
    cover = share_towards(picture, ground, colour) * (grown(expected, 5) > 0)
    # Not all of the object: a deep shadow is part of that, and the finder is right to miss it.
    tissue = cv2.erode(cv2.min(solid, as_mask(cover > _LIKE_THE_BLADE)), disc(5))
    missed = _missed(first, tissue)
    if missed <= _MOST_MISSED * cv2.countNonZero(solid):
        return first
    second = _found_in(_recoloured(_with_bold_stalks(cover) if first else cover, solid))
    if not second or _missed(second, tissue) >= missed / 2:
        return first
    return replace(second, picture=picture, flaws=first.flaws if first else (Flaw.NOT_A_LEAF,))


def _found_in(picture: Picture) -> Leaf | None:
    try:
        return find_leaf(picture)
    except NoLeafError:
        return None


def _missed(leaf: Leaf | None, solid: Mask) -> int:
    rest = solid.copy()
    for ring in filter(len, (leaf.outline, leaf.petiole) if leaf else ()):
        cv2.fillPoly(rest, [np.rint(ring).astype(np.int32)], (0,))
    return cv2.countNonZero(rest)


def _with_bold_stalks(cover: Floats) -> Floats:
    """The cover with any hairline rachis drawn in full, so that the leaflets beyond it stay."""
    broad = cv2.morphologyEx(cover, cv2.MORPH_OPEN, disc(7))
    hairlines = (cover - broad > _FAINTEST_STALK) & (grown(as_mask(broad > 0.5), 3) == 0)
    bold: Floats = np.maximum(cover, grown(as_mask(hairlines), 2) > 0)
    return bold


def _recoloured(cover: Floats, solid: Mask) -> Picture:
    # Well within the edge, only what is as clear as the sheet itself stays a hole.
    deep = cv2.erode(solid, square(2 * (len(solid) // 40) + 1)) > 0
    cover = np.where(deep & (cover > 0.2), np.maximum(cover, 0.9), cover).clip(0, 1.1)
    painted = _PAPER + cover[..., None] * np.subtract(_LEAF_GREEN, _PAPER)
    recoloured: Picture = painted.astype(np.uint8)
    return recoloured
