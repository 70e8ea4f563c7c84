"""The blade's surface laid out for measuring: upright, at one size, with the light evened out."""

from typing import NamedTuple

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Points
from leafkey.native import surface as native
from leafkey.vision.curves import as_curve, as_points
from leafkey.vision.descriptors.signals import clipped
from leafkey.vision.leaf import Leaf

_LONGEST = 640 / 260
"""The limit on the blade's extent, over the square root of its area."""
_RIM_PIXELS, _RIM_SHARE = 2.0, 0.3
"""The edge that is left out: the lesser of half-size pixels and a share of the greatest depth."""
_HALVE_ABOVE, _BLUR_ABOVE = 2.5, 1.1
"""The reductions above which the picture is first halved, and blurred, in pixels a pixel."""
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)


class Patch(NamedTuple):
    """The blade's surface, laid out at a standard size."""

    high_pass: Floats
    """The log brightness less its local mean, which is zero off the blade."""
    zones: Mask
    """Each pixel's zone, from 1 to 18: left or right; lower, middle or upper; by the midrib,
    between, or by the margin. It is 0 off the blade and on its very edge."""
    level: float
    """The blade's mean grey, from 0 to 255."""
    surround: float
    """The ground's."""


def lay_out(leaf: Leaf, size: int) -> Patch:
    """Returns a patch in which the blade covers `size` squared pixels, or fewer if it is long."""
    upright = leaf.upright()
    corner, far_corner = _bounds(upright)
    extent = far_corner - corner
    zoom = min(size / np.sqrt(cv2.contourArea(upright)), size * _LONGEST / extent.max())
    width, height = (np.ceil(extent * zoom / 8).astype(int) * 8 + 16).tolist()
    # Centred, so that a mirrored leaf falls on the mirrored pixels.
    base = (np.array([width, height]) - 1 - extent * zoom) / 2 - corner * zoom

    rings = [upright, *(leaf.to_upright(hole) for hole in leaf.holes)]
    origin = 8 * complex(*base - 0.5)
    blade = np.zeros((height // 2, width // 2), np.uint8)
    halved = [np.rint(as_points(as_curve(ring) * (8 * zoom) + origin)) for ring in rings]
    cv2.fillPoly(blade, [ring.astype(np.int32) for ring in halved], (1,), shift=4)
    depth = cv2.distanceTransform(blade, cv2.DIST_L2, 3)
    inside = (depth > min(_RIM_PIXELS, _RIM_SHARE * depth.max())).view(np.uint8)
    coarse_zones = _zones(depth, (base[0] - 0.5) / 2) * inside

    source, to_source = _source_grey(leaf, zoom, base)
    grey = native.warp(source, to_source, (width, height), cells=coarse_zones)
    high_pass, zones = native.high_pass(grey, coarse_zones, _LOG), _double(coarse_zones)
    # A sample of the ground is enough for its mean.
    sample = native.warp(source, to_source * (8, 8, 1), (width // 8, height // 8))
    surround = cv2.mean(sample, 1 - blade[::4, ::4])[0]
    return Patch(high_pass, zones, cv2.mean(_halve(grey), coarse_zones)[0], surround)


def _bounds(points: Points) -> tuple[Points, Points]:
    columns = np.ascontiguousarray(points.T)
    return columns.min(axis=1), columns.max(axis=1)


def _halve(image: Floats) -> Floats:
    return cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))


def _double(mask: Mask) -> Mask:
    """Times 257, a byte fills both halves of a 16-bit word: far quicker than a resize."""
    return (mask.astype(np.uint16) * np.uint16(257)).view(np.uint8).repeat(2, axis=0)


def _source_grey(leaf: Leaf, zoom: float, base: Floats) -> tuple[Mask, Floats]:
    """Returns the leaf in grey, no sharper than the patch can hold, and the map to it."""
    corner, far_corner = _bounds(leaf.outline)
    origin = np.maximum(corner.astype(int) - 8, 0)
    right, bottom = far_corner.astype(int) + 9
    grey = cv2.cvtColor(leaf.picture[origin[1] : bottom, origin[0] : right], cv2.COLOR_BGR2GRAY)
    reduction = 1
    while leaf.length / reduction > _HALVE_ABOVE * zoom and min(grey.shape) > 1:
        grey, reduction = _halve(grey[: grey.shape[0] & ~1, : grey.shape[1] & ~1]), reduction * 2
    # Blur away what the patch is too coarse to hold, or veins would alias differently at each size.
    step = leaf.length / reduction / zoom
    if step > _BLUR_ABOVE:
        taps = np.rint(256 * cv2.getGaussianKernel(5, 0.5 * np.sqrt(step**2 - 1)))
        grey = native.blur(grey, int(taps[1, 0]), int(taps[0, 0]))

    x, y = (leaf.apex - leaf.base) / (zoom * reduction)
    to_picture = np.array([(-y, -x), (x, -y)])
    offset = (leaf.base - origin + 0.5) / reduction - 0.5 - to_picture @ base
    return grey, np.column_stack((to_picture, offset))


def _zones(depth: Floats, axis: float) -> Mask:
    rows, columns = depth.shape
    across = np.arange(columns, dtype=np.float32) - np.float32(axis)
    band = (depth < 4 * np.abs(across)).view(np.uint8) + (depth < 0.54 * np.abs(across))
    third = clipped(3 * (rows - 4.5 - np.arange(rows)) // (rows - 8), 0, 2).astype(np.uint8)
    zones: Mask = band + (1 + 3 * third)[:, None] + (across > 0) * np.uint8(9)
    return zones
