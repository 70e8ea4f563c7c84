"""The leaf close up, in cells: which are leaf, by contrast where that agrees with the finder."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture
from leafkey.native.vision import above
from leafkey.vision.masks import disc, grown, joined_to, square
from leafkey.vision.resizing import shrink
from leafkey.vision.segmentation.busy import settle_leaf
from leafkey.vision.segmentation.finder import greened, map_leaves
from leafkey.vision.segmentation.ground import (
    CLEAR_GROUND,
    Ground,
    fit_ground,
    leaf_and_stalks,
    opponent_colours,
    seeds_round,
)
from leafkey.vision.segmentation.locate import Location, other_leaves, quantile
from leafkey.vision.segmentation.matte import CELL, Crop, crop_round, refine, refine_on_busy_ground

_ROUGHEST_PLAIN_GROUND = 0.03
"""The greatest `Ground.roughness` of a plain ground, in log colour."""
_COARSEST_MAP = 3.2
"""The most cells to a pixel of the finder's map. With more, the finder always looks closer."""
_MOST_EXTRA, _MOST_MISSING = 0.6, 0.75
"""The cells on which contrast may differ from the finder, as shares of the root of the area."""
_THIN_MISSES = 8
"""How many missed cells in a thin line count as one in a broad patch."""
_SAME_COLOUR = 0.12
"""The greatest difference between two colours that count as one, in log colour."""
_CLOSER_WEIGHT = 0.85
"""The share of the closer look in its mean with the first."""

# Log odds of leaf.
_SURE = 3.5
_HOLE = -0.5
"""A hole that never falls below this is a gloss."""
_SURELY_LEAF, _SURELY_GROUND = 1.5, -2.0
_FAINT_STALK, _TINTED_STALK = -0.5, -4.0
"""The least log odds of a thin line, by itself and where contrast shows it too."""


class Cells(NamedTuple):
    """A crop in cells of `CELL` pixels a side."""

    crop: Crop
    colours: Picture
    odds: Floats
    """The finder's log odds of leaf."""
    confidence: float
    """The finder's log odds that this is a leaf at all."""
    leaf: Mask
    stalks: Mask
    """The cells that a thin stalk only tints."""
    on_plain_ground: bool
    by_contrast: bool
    """Whether contrast with that ground chose the cells."""
    one_of_several: bool = False

    def cover(self) -> Mask:
        """Returns how much of each pixel of the crop is leaf, from 0 to 255."""
        matting = refine if self.by_contrast else refine_on_busy_ground
        return matting(self.crop.picture, self.colours, self.leaf, self.stalks)


def label_cells(picture: Picture, locations: Sequence[Location]) -> Cells:
    """Returns the cells round the first leaf that the finder has located.

    Other leaves are labelled too, since a stalk too thin for the finder may make leaflets of them.
    The finder takes one closer look at most.
    """
    location = locations[0]
    reach = reduce(cv2.max, (other.reach for other in other_leaves(locations)), location.reach)
    crop = crop_round(picture, reach)
    cells = shrink(crop.picture, (crop.picture.shape[1] // CELL, crop.picture.shape[0] // CELL))
    colours = opponent_colours(cells)
    near = above(crop.cells_of(reach, picture), 0)
    odds, confidence = crop.cells_of(location.odds, picture), location.confidence
    pitch = max(crop.zoom) * max(picture.shape[:2]) / max(location.mask.shape) / CELL
    if looked_closer := pitch > _COARSEST_MAP or confidence < _SURE:
        odds, confidence = _with_closer_look(odds, cells, near, location.is_brown)
        pitch = min(pitch, 2)

    expected = above(odds, 0) & near
    ground = fit_ground(colours, seeds_round(expected))
    stalks, is_plain = np.zeros_like(near), False
    if ground and (is_plain := ground.roughness <= _ROUGHEST_PLAIN_GROUND):
        contrast = ground.contrast(colours, expected)
        leaf, stalks = leaf_and_stalks(contrast, expected, ~above(odds, _HOLE))
        if not (
            _misses_pale_parts(leaf, expected, colours, contrast, ground)
            or _takes_in_ground(leaf, stalks, colours, odds, pitch)
        ):
            return Cells(crop, cells, odds, confidence, leaf, stalks, True, True)

    if not looked_closer:
        odds, confidence = _with_closer_look(odds, cells, near, location.is_brown)
    leaf = joined_to(settle_leaf(colours, odds), near & above(odds, 0))
    ridges = above(cv2.morphologyEx(odds, cv2.MORPH_TOPHAT, disc(7)), _SURELY_LEAF)
    stalks = stalks & above(odds, _TINTED_STALK) | ridges & above(odds, _FAINT_STALK)
    stalks &= joined_to(leaf | stalks, leaf)
    return Cells(crop, cells, odds, confidence, leaf, stalks, is_plain, False)


def _with_closer_look(
    odds: Floats, cells: Picture, near: Mask, is_brown: bool
) -> tuple[Floats, float]:
    """Returns the odds averaged with the crop's own map and raised until sure, and how sure."""
    # Turned half round, the network's errors differ more from those of its first look.
    turned = cv2.flip(greened(cells) if is_brown else cells, -1)
    closer = cv2.resize(cv2.flip(map_leaves(turned).leaf, -1), cells.shape[1::-1])
    odds = cv2.addWeighted(closer, _CLOSER_WEIGHT, odds, 1 - _CLOSER_WEIGHT, 0)
    confidence = quantile(odds[::2, ::2][near[::2, ::2] > 0], 0.9)
    return odds + np.float32(min(max(_SURE - confidence, 0), _SURE)), confidence


def _misses_pale_parts(
    leaf: Mask, expected: Mask, colours: Floats, contrast: Floats, ground: Ground
) -> bool:
    """Returns whether contrast lost a gloss or a cream margin that the finder `expected`."""
    missed, most = cv2.subtract(expected, leaf), _MOST_MISSING * cv2.countNonZero(expected) ** 0.5
    broad = cv2.countNonZero(cv2.erode(missed, square(2)))
    if broad + cv2.countNonZero(missed) / _THIN_MISSES < most:
        return False
    # The finder draws needles too wide, and cannot see between them.
    if broad and 5 * cv2.countNonZero(cv2.erode(leaf, square(7))) < cv2.countNonZero(leaf):
        broad = 0
    # Any edge has a thin line of misses, but those are dark or have the ground's own colour.
    at = np.flatnonzero(missed > 0)
    is_light = colours.take(3 * at) > ground.surface[0, 0, 0] - _SAME_COLOUR
    tinted = np.count_nonzero(is_light & (contrast.take(at) > CLEAR_GROUND))
    return bool(broad + tinted / _THIN_MISSES >= most)


def _takes_in_ground(leaf: Mask, stalks: Mask, colours: Floats, odds: Floats, pitch: float) -> bool:
    """Returns whether contrast took in a shadow or a finger, which the finder sees as no leaf."""
    possible = grown(above(odds, _SURELY_GROUND), 2 * round(pitch / 2 + 0.2) + 1)
    extra = cv2.subtract(cv2.max(leaf, stalks), possible)
    most = _MOST_EXTRA * cv2.countNonZero(leaf) ** 0.5
    if cv2.countNonZero(extra) < most:
        return False
    # What has the leaf's very colour is more of it, as in a silhouette.
    usual = np.array(cv2.mean(colours, cv2.min(leaf, possible))[:3])
    unlike = np.abs(colours[extra > 0] - usual) > _SAME_COLOUR
    return bool(np.count_nonzero(unlike.any(axis=1)) >= most)
