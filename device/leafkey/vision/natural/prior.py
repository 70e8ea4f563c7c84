"""The polygonal leaf: two mirrored halves, with a corner on each of a fan of rays.

With so many corners it takes the shape of a lobed leaf as readily as of a simple one. What it
cannot take in is anything on one side only, such as a neighbouring leaf, a twig or a finger.
"""

from typing import NamedTuple

import cv2
import numpy as np

from leafkey.arrays import Floats, Mask
from leafkey.vision.curves import Curve, as_curve, as_points
from leafkey.vision.natural.masks import depths

_RAYS, _RINGS = 64, 32
_BEARINGS = np.exp(2j * np.pi * np.arange(_RAYS) / _RAYS)
_RADII = np.arange(_RINGS, dtype=np.float32) / _RINGS
# For each axis, the rays from one end of it to the other, and their mirror images.
_LEFT, _RIGHT = (
    (np.arange(_RAYS // 2)[:, None] + way * np.arange(_RAYS // 2 + 1)) % _RAYS for way in (-1, 1)
)
_GROUND_COST = 1.8
"""Of enclosing a cell of ground, against 1 for a cell of leaf. What has no mirror image loses."""
_STRIDES = (0.14, 0.08, 0.04)


class _Fit(NamedTuple):
    worth: float
    centre: complex
    corners: Curve


def polygonal_leaf(region: Mask) -> Mask:
    """The polygon that takes in the most of `region` and the least else."""
    moments = cv2.moments(depths(region) ** 2)
    centre = complex(moments["m10"], moments["m01"]) / moments["m00"]
    cells = as_curve(cv2.findNonZero(region).reshape(-1, 2))
    reach = 1.1 * float(np.abs(cells - centre).max()) + 2
    worth = cv2.blur(np.where(region, np.float32(1), np.float32(-_GROUND_COST)), (3, 3))

    best = _fit_about(centre, reach, worth)
    for stride in np.sqrt(len(cells)) * np.array(_STRIDES):
        moved = [_fit_about(best.centre + stride * way, reach, worth) for way in (1, -1, 1j, -1j)]
        best = max(best, *moved, key=lambda fit: fit.worth)
    corners = np.rint(as_points(best.corners)).astype(np.int32)
    return cv2.fillPoly(np.zeros_like(region), [corners], (255,))


def _fit_about(centre: complex, reach: float, worth: Floats) -> _Fit:
    """Try every axis through `centre`. Each pair of mirrored rays ends where it gains most."""
    points = (centre + _BEARINGS[:, None] * _RADII * reach).astype(np.complex64)
    fan = cv2.remap(worth, points.real, points.imag, cv2.INTER_LINEAR, borderValue=(-1,))
    enclosed = np.cumsum(fan * _RADII, axis=1)
    paired = enclosed[_LEFT] + enclosed[_RIGHT]
    gains = paired.max(axis=2)
    totals = gains.sum(axis=1) - (gains[:, 0] + gains[:, -1]) / 2
    axis = np.argmax(totals)
    radii = np.empty(_RAYS)
    radii[_LEFT[axis]] = radii[_RIGHT[axis]] = (paired[axis].argmax(axis=1) + 0.5) * reach / _RINGS
    return _Fit(float(totals[axis]), centre, centre + radii * _BEARINGS)
