"""Telling several leaves from the leaflets of one."""

import cv2
import numpy as np

from leafkey.core.arrays import Mask, Picture
from leafkey.native.pieces import Pieces
from leafkey.native.vision import above
from leafkey.vision.leaf import Flaw
from leafkey.vision.masks import disc, grown
from leafkey.vision.segmentation.cells import Cells
from leafkey.vision.segmentation.ground import opponent_colours
from leafkey.vision.segmentation.locate import Location, parted

_WIDEST_STALK_GAP, _NARROWEST_BLADE = 4, 7
"""The widest gap that a lost stalk leaves, and the least width of a blade, in cells."""
_CROWDED_ON_PAPER, _CROWDED_ELSEWHERE = -3.0, 0.5
"""The log odds of several leaves that settle it. A rough ground hides more stalks."""
_OTHER_HUE = 0.11
"""The difference in hue, in log colour, that the leaflets of one leaf stay within."""


def main_leaf(picture: Picture, location: Location, cells: Cells) -> Cells:
    """Returns the cells as they are if they hold one leaf, or else the located leaf's alone."""
    main = _main_piece(picture, location, cells)
    if main is None or not (cells.leaf & main).any():
        return cells
    return cells._replace(leaf=cells.leaf & main, stalks=cells.stalks & main, one_of_several=True)


def _main_piece(picture: Picture, location: Location, cells: Cells) -> Mask | None:
    def in_cells(mask: Mask) -> Mask:
        return above(cells.crop.cells_of(mask, picture), 0)

    pieces: Mask = cells.leaf | cells.stalks
    is_one_piece = _count(pieces) <= 1
    if is_one_piece and location.main_body is None:
        return None
    own = cells.leaf & in_cells(location.mask)
    # Leaflets hang on stalks that may be partly lost, and on a rough ground wholly so.
    joined = grown(pieces, _WIDEST_STALK_GAP)
    if not (cells.on_plain_ground and Flaw.SEVERAL in location.flaws):
        joined |= in_cells(location.reach)
    if (main := parted(joined, cells.leaf, own)) is not None:
        return main

    blades: Mask = cv2.morphologyEx(cells.leaf, cv2.MORPH_OPEN, disc(_NARROWEST_BLADE))
    if 2 * cv2.countNonZero(blades) < cv2.countNonZero(cells.leaf):
        return None
    # Away from contrast, what passes for a stalk is often the narrow gap between two leaves.
    apart = pieces if cells.by_contrast else cells.leaf
    main = parted(apart, blades, own & blades)
    if main is not None and _are_whole_leaves(location, cells, main, blades):
        return main
    # Leaves that overlap meet broadly, and leaflets only by their stalks.
    if location.main_body is None or parted(blades, blades, blades) is not None:
        return None
    return in_cells(location.main_body)


def _count(mask: Mask) -> int:
    return int(np.count_nonzero(Pieces(mask).is_solid))


def _are_whole_leaves(location: Location, cells: Cells, main: Mask, blades: Mask) -> bool:
    """Returns whether pieces a little apart are leaves, and not leaflets with lost stalks."""
    own = cv2.min(main, blades)
    # A compound leaf has three blades or more.
    if _count(own) > 2:
        return False
    least = _CROWDED_ON_PAPER if cells.on_plain_ground else _CROWDED_ELSEWHERE
    if location.several > least or _count(blades) <= 2:
        return True
    colours = opponent_colours(cells.colours)
    hues = np.subtract(cv2.mean(colours, own), cv2.mean(colours, cv2.subtract(blades, main)))[1:3]
    # One small leaflet may turn yellow before the rest.
    is_large = 3 * cv2.countNonZero(own) > cv2.countNonZero(blades)
    return is_large and bool(np.hypot(*hues) > _OTHER_HUE)
