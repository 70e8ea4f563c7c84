"""The way in: from a picture to a `Leaf`, or to a quick `Glimpse` of one."""

import cv2
import numpy as np

from leafkey.core.arrays import Picture
from leafkey.core.errors import NoLeafError
from leafkey.core.language import N_, _
from leafkey.vision.curves import as_points
from leafkey.vision.leaf import Flaw, Glimpse, Leaf
from leafkey.vision.masks import square
from leafkey.vision.segmentation.cells import Cells, label_cells
from leafkey.vision.segmentation.finder import LeafMap, map_leaves
from leafkey.vision.segmentation.landmarks import orient
from leafkey.vision.segmentation.locate import (
    SOME_FOLIAGE,
    Location,
    foliage_share,
    locate_all,
    other_leaves,
)
from leafkey.vision.segmentation.outline import trace_silhouette
from leafkey.vision.segmentation.petiole import find_stalk
from leafkey.vision.segmentation.quality import (
    is_blurred,
    is_in_doubt,
    is_manufactured,
    is_unlike_a_leaf,
)
from leafkey.vision.segmentation.several import main_leaf

_NO_LEAF = N_("no leaf found; lay one leaf flat on plain paper")
_LEAST_CONFIDENCE, _LEAST_GLIMPSE_CONFIDENCE = -3.0, 1.0
"""The least log odds of a leaf. The viewfinder's is higher, since it takes no closer look."""
_FEWEST_PIXELS = 90
"""The fewest pixels along the longer side of a blade that is not too small."""


def glimpse(picture: Picture, found: LeafMap | None = None) -> Glimpse | None:
    """Returns the leaf's rough outline, at a fraction of the cost of `find_leaf`."""
    locations = locate_all(found or map_leaves(picture))
    if not locations or locations[0].confidence < _LEAST_GLIMPSE_CONFIDENCE:
        return None
    leaf = locations[0]
    rings = cv2.findContours(leaf.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if len(rings) > 1:
        # One ring round all the leaflets, whose stalks do not show at this size.
        joined = cv2.erode(leaf.reach, square(3))
        rings = cv2.findContours(joined | leaf.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    outline = max(rings, key=cv2.contourArea)[:, 0].astype(np.float32)
    zoom = np.divide(picture.shape[1::-1], leaf.mask.shape[::-1], dtype=np.float32)
    checks = {Flaw.SEVERAL: bool(other_leaves(locations))}
    return Glimpse((outline + 0.5) * zoom - 0.5, _flaws(leaf, checks))


def find_leaf(picture: Picture, found: LeafMap | None = None) -> Leaf:
    """Returns the most prominent leaf in a picture. Raises `NoLeafError` if there is none.

    `found` spares a run of the network: it is `map_leaves` of this picture, at any size.
    """
    found = found or map_leaves(picture)
    if not (locations := locate_all(found)):
        raise NoLeafError(_(_NO_LEAF))
    cells = main_leaf(picture, locations[0], label_cells(picture, locations))
    return leaf_in(picture, found, locations[0], cells)


def leaf_in(picture: Picture, found: LeafMap, location: Location, cells: Cells) -> Leaf:
    """Returns the leaf that labelled cells show. Raises `NoLeafError` if they make no outline."""
    is_unsure = is_unlike_a_leaf(cells)
    # Among foliage the finder doubts which leaf is meant, and not that there is one.
    among_leaves = is_unsure and foliage_share(found) > SOME_FOLIAGE
    if cells.confidence < _LEAST_CONFIDENCE and not among_leaves:
        raise NoLeafError(_(_NO_LEAF))
    cover = cells.cover()
    silhouette, to_picture = trace_silhouette(cover), cells.crop.to_picture
    stalk = find_stalk(silhouette.edge, silhouette.thickness)
    blade, apex_index, stalk = orient(silhouette.edge, stalk)
    outline = to_picture(as_points(blade))
    pixels, soft = max(cv2.boundingRect(outline)[2:]) - 1, is_blurred(cover, silhouette.edge)
    checks = {
        Flaw.SEVERAL: cells.one_of_several,
        # A small leaf is soft when enlarged, however well it was focused.
        Flaw.TOO_SMALL: pixels < _FEWEST_PIXELS * (2 if soft else 1),
        Flaw.BLURRED: soft and pixels >= 2 * _FEWEST_PIXELS,
        Flaw.NOT_A_LEAF: (is_unsure and not among_leaves) or (not stalk and is_manufactured(blade)),
        Flaw.BUSY_GROUND: among_leaves or is_in_doubt(cells, len(silhouette.holes)),
    }
    return Leaf(
        picture,
        outline,
        apex_index,
        to_picture(as_points(stalk.outline if stalk else blade[:0])),
        tuple(to_picture(hole) for hole in silhouette.holes),
        _flaws(location, checks),
        to_picture(as_points(stalk.blade if stalk else silhouette.edge)),
        cells.on_plain_ground,
    )


def _flaws(location: Location, checks: dict[Flaw, bool]) -> tuple[Flaw, ...]:
    return tuple(flaw for flaw in Flaw if flaw in location.flaws or checks.get(flaw))
