"""From a matte to the curves that bound the leaf, placed to a fraction of a pixel."""

from typing import NamedTuple

import cv2
import numpy as np

from leafkey.core.arrays import Mask, Points
from leafkey.core.errors import NoLeafError
from leafkey.core.language import _
from leafkey.native import vision as native
from leafkey.native.pieces import Pieces
from leafkey.vision.curves import Curve, area, as_curve, perimeter

MAX_EDGE_PIXELS = 60_000
"""The longest edge that is not noise: three times the most finely divided real leaf's."""
_MOST_PIECES = 60
_WIDEST_BRIDGE = 0.06
"""The widest gap to bridge, and the least piece to join, over the crop's longer side."""
_SMALLEST_HOLE = 0.001
"""The least area of a hole, as a share of the leaf's."""
_SMALLEST_LEAF = 100
"""The least area of a leaf, in pixels."""


class Silhouette(NamedTuple):
    """The outer edge of a leaf with its petiole, and its holes, in pixels of the crop."""

    edge: Curve
    holes: tuple[Points, ...]
    thickness: float
    """The diameter of the largest disc that fits inside."""


def trace_silhouette(cover: Mask) -> Silhouette:
    """Returns the largest piece of a matte, into which lost stalks are first drawn back."""
    pieces = Pieces(cover)
    edges = _outer_edges(cover, pieces)
    if len(edges) > 1 and _bridge(cover, edges):
        edges = _outer_edges(cover, pieces := Pieces(cover))
    edge = as_curve(edges[0])
    surface = area(edge)
    # A hole counts with half the pixels of its rim, so that a slit between leaflets does too.
    rimmed = pieces.area + (pieces.right - pieces.left) + (pieces.bottom - pieces.top)
    large = (pieces.is_hole & (rimmed > _SMALLEST_HOLE * surface)).nonzero()[0]
    rims = (_trace(cover, pieces.top_end[at], pieces.top[at]) for at in large)
    holes = (rim for rim in rims if cv2.pointPolygonTest(edges[0], rim[0].tolist(), False) >= 0)
    return Silhouette(edge, tuple(holes), _thickness(cover, surface / perimeter(edge)))


def _outer_edges(cover: Mask, pieces: Pieces) -> list[Points]:
    """Returns the edge of the largest piece, and of each other that is no speck, largest first."""
    areas = pieces.area * pieces.is_solid
    main, *others = np.argsort(-areas)[: min(np.count_nonzero(areas), _MOST_PIECES) or 1]
    if areas[main] < _SMALLEST_LEAF:
        raise NoLeafError(_("no leaf found; lay one leaf flat on plain paper"))
    extents = np.maximum(pieces.right - pieces.left, pieces.bottom - pieces.top) - 1
    kept = [main, *(at for at in others if extents[at] > _WIDEST_BRIDGE * max(cover.shape))]
    return [_trace(cover, pieces.left[at], pieces.left_row[at]) for at in kept]


def _trace(cover: Mask, x: int, y: int) -> Points:
    if (edge := native.trace(cover, x, y, MAX_EDGE_PIXELS)) is None:
        raise NoLeafError(_("the outline is too ragged for a leaf; lay one leaf on plain paper"))
    return edge


def _thickness(cover: Mask, mean_depth: float) -> float:
    """Returns the blade's greatest thickness in pixels, by a coarse distance transform."""
    step = max(3, int(mean_depth / 5))
    coarse = (cover[::step, ::step] > 127).view(np.uint8)
    framed = cv2.copyMakeBorder(coarse, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    return 2 * step * float(cv2.distanceTransform(framed, cv2.DIST_L2, 3).max())


def _bridge(cover: Mask, edges: list[Points]) -> bool:
    """Draws back the pale stalks whose loss has left leaflets or a petiole adrift."""
    reach = _WIDEST_BRIDGE * max(cover.shape)
    joined, adrift = edges[:1], edges[1:]
    links = [(np.inf, np.zeros(2), np.zeros(2))] * len(adrift)
    while adrift:
        links = [
            min(link, _nearest_points(piece, joined[-1], reach), key=lambda each: each[0])
            for link, piece in zip(links, adrift, strict=True)
        ]
        nearest = min(range(len(links)), key=lambda at: links[at][0])
        gap, start, end = links.pop(nearest)
        if gap > reach:
            break
        cv2.line(cover, [*map(round, start.tolist())], [*map(round, end.tolist())], (255,), 2)
        joined.append(adrift.pop(nearest))
    return len(joined) > 1


def _nearest_points(one: Points, other: Points, reach: float) -> tuple[float, Points, Points]:
    for _round in range(2):
        left, top, across, down = cv2.boundingRect(np.ascontiguousarray(other))
        close = np.abs(2 * (one[:, 0] - left) - (across - 1)) <= across - 1 + 2 * reach
        close &= np.abs(2 * (one[:, 1] - top) - (down - 1)) <= down - 1 + 2 * reach
        if not close.any():
            return np.inf, one[0], other[0]
        one, other = other, one[close][:: 1 + np.count_nonzero(close) // 300]
    gaps = np.abs(as_curve(one)[:, None] - as_curve(other))
    here, there = np.unravel_index(np.argmin(gaps), gaps.shape)
    return float(gaps[here, there]), one[here], other[there]
