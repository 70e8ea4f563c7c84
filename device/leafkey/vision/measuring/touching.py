"""Parting leaves that touch, without parting the leaflets or the lobes of one leaf."""

from collections.abc import Iterator
from itertools import chain

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers, Mask
from leafkey.vision.curves import as_curve, as_points, peaks, turning
from leafkey.vision.masks import as_mask, components, disc, grown, square, without_holes
from leafkey.vision.resizing import zoomed

_SIDE = 240
"""The longer side, in pixels, at which an object is judged."""
_NECKS = (0.07, 0.13, 0.2, 0.3, 0.4)
"""The half-widths of neck that are tried, as shares of the radius of the largest disc inside."""
_NECK_SHARE = 0.5
"""The greatest width of a neck, as a share of the width of a blade that it joins."""
_MOST_BLADES = 4
_LEAST_AREA, _LEAST_IN_BLADES, _LEAST_SOLIDITY = 0.08, 0.92, 0.91
_LEAST_SIDE_BY_SIDE = 0.45
"""A blade's least area, as a share of the one beside it. A fig's lowest lobes make less."""
_LEAST_CUSP_TURN = 1.8
"""The least turn at a cusp between two leaves, in radians. A sinus between lobes turns less."""
_SIDE_REACH = 0.75
"""How far along a blade's half-length its side reaches. Leaflets are joined beyond that."""


def separable_leaf(piece: Mask, surely: bool = True) -> Mask | None:
    """The part of an object that is a leaf of its own, only touching the rest, if there is one.

    Unless `surely`, it may instead be one leaflet beside others that overlap.
    """
    x, y, width, height = cv2.boundingRect(piece)
    size = zoomed((width, height), min(1, _SIDE / max(width, height)))
    small = cv2.resize(piece[y : y + height, x : x + width], size, interpolation=cv2.INTER_AREA)
    shape = cv2.copyMakeBorder(as_mask(small > 0), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    # Holes are filled, since insects make necks too.
    depth = cv2.distanceTransform(without_holes(shape, np.zeros(shape.shape, bool)), cv2.DIST_L2, 5)
    part = next(chain(_beyond_a_neck(shape, depth, surely), _beyond_two_cusps(shape, depth)), None)
    if part is None:
        return None
    whole = np.zeros_like(piece)
    whole[y : y + height, x : x + width] = cv2.resize(
        part[1:-1, 1:-1], (width, height), interpolation=cv2.INTER_NEAREST_EXACT
    )
    return whole & piece


def _beyond_a_neck(shape: Mask, depth: Floats, surely: bool) -> Iterator[Mask]:
    """The blades that meet another at a point. `depth` is the distance from the shape's edge."""
    for share in _NECKS:
        neck = max(2.0, share * float(depth.max()))
        count, labels = components(as_mask(depth > neck))
        cores = [at for at in range(1, count) if depth[labels == at].max() * _NECK_SHARE > neck]
        if not 2 <= len(cores) <= _MOST_BLADES:
            continue
        is_core = np.isin(labels, cores)
        parts = _flooded(np.where(is_core, labels, 0), shape)
        from_core = cv2.distanceTransform(as_mask(~is_core), cv2.DIST_L2, 5)
        blades = np.where(from_core <= 1.5 * neck + 1, parts, 0)
        # Otherwise there are leaflets too narrow to have cores, or long stalks between them.
        if np.count_nonzero(blades) >= _LEAST_IN_BLADES * cv2.countNonZero(shape):
            separate = (core for core in cores if _only_touches(core, parts, blades, surely))
            yield from (as_mask(parts == core) for core in separate)


def _beyond_two_cusps(shape: Mask, depth: Floats) -> Iterator[Mask]:
    """One of two convex blades side by side, with a sharp notch at each end of their seam."""
    radius = float(depth.max())
    blades = cv2.morphologyEx(as_mask(depth > 0), cv2.MORPH_OPEN, disc(int(0.35 * radius) | 1))
    rings = cv2.findContours(blades, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if len(rings) != 1 or cv2.countNonZero(blades) < _LEAST_IN_BLADES * cv2.countNonZero(shape):
        return
    ring = as_curve(rings[0][::-1, 0])
    turns = turning(ring, max(2, int(0.7 * radius)))
    cusps = [at for at in peaks(-turns) if turns[at] < -_LEAST_CUSP_TURN]
    far = [at for at in cusps if abs(ring[at] - ring[cusps[0]]) > radius / 4]
    if not far:
        return
    start, end = as_points(ring[[cusps[0], far[0]]]).astype(int).tolist()
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.line(blades, start, end, (0,), 2))
    two = 1 + np.argsort(-boxes[1:, cv2.CC_STAT_AREA])[:2]
    if len(two) == 2 and all(_is_convex(as_mask(labels == label)) for label in two):
        larger, smaller = boxes[two, cv2.CC_STAT_AREA]
        if smaller > _LEAST_SIDE_BY_SIDE * larger:
            yield as_mask(_flooded(np.where(np.isin(labels, two), labels, 0), shape) == two[0])


def _flooded(seeds: Integers, shape: Mask) -> Integers:
    """Each pixel of a shape, with the label of the seed that is nearest within the shape."""
    labels = seeds.astype(np.uint16)
    while True:
        nearby = cv2.dilate(labels, square(3))
        fresh = (labels == 0) & (nearby > 0) & (shape > 0)
        if not fresh.any():
            return labels
        labels[fresh] = nearby[fresh]


def _only_touches(label: int, parts: Integers, blades: Integers, surely: bool) -> bool:
    """Whether a part meets just one other, and not by its foot as a leaflet would."""
    own = as_mask(parts == label)
    met = parts[(grown(own, 5) > 0) & (parts != label) & (parts > 0)]
    if not len(met) or np.ptp(met):
        return False
    other, blade = as_mask(parts == met[0]), as_mask(blades == label)
    smaller, larger = sorted(map(cv2.countNonZero, (own, other)))
    if smaller < _LEAST_AREA * larger or not _is_convex(blade):
        return False
    # Hardly any leaf has just two leaflets, but the rest may be several that overlap.
    may_be_even = not surely and smaller > _LEAST_SIDE_BY_SIDE * larger
    is_one_of_two = np.isin(parts, (0, label, met[0])).all()
    if is_one_of_two and (may_be_even or _is_convex(as_mask(blades == met[0]))):
        return True
    points, contact = np.argwhere(blade), np.argwhere(own & grown(other, 3))
    axis = np.linalg.eigh(np.cov(points.T))[1][:, 1]
    along = points @ axis
    offsets = np.abs(contact @ axis - (along.max() + along.min()) / 2)
    return bool(len(offsets) and offsets.max() < _SIDE_REACH * np.ptp(along) / 2)


def _is_convex(blade: Mask) -> bool:
    hull = cv2.fillConvexPoly(np.zeros_like(blade), cv2.convexHull(cv2.findNonZero(blade)), (255,))
    return cv2.countNonZero(blade) > _LEAST_SOLIDITY * cv2.countNonZero(hull)
