"""Signs that an outline should not be trusted with a name."""

import cv2
import numpy as np

from leafkey.arrays import Mask
from leafkey.vision.curves import Curve, area, as_points, centroid, perimeter

_WIDEST_SHARP_EDGE = 4.8
"""In working pixels, from a quarter leaf to three quarters."""


def is_blurred(cover: Mask, edge: Curve) -> bool:
    soft = np.count_nonzero(cover - np.uint8(64) < 128)  # From 64 to 191: less wraps round.
    return bool(soft > _WIDEST_SHARP_EDGE * perimeter(edge))


def is_manufactured(outline: Curve) -> bool:
    """Whether it is a truer ellipse or rectangle than any leaf, as a coin or a card is."""
    surface = abs(area(outline))
    points = as_points(outline[::4] - centroid(outline))
    (x, y), axes, degrees = cv2.fitEllipseDirect(points)
    turned = (points @ (1, 1j) - complex(x, y)) * np.exp(-1j * np.radians(degrees))
    radii = np.hypot(turned.real / (axes[0] + 1e-6), turned.imag / (axes[1] + 1e-6)) * 2
    if np.abs(radii - 1).max() < 0.02:
        return True
    # A needle fills its rectangle too, so only stout shapes count.
    _, sides, _ = cv2.minAreaRect(points)
    return surface > 0.93 * sides[0] * sides[1] and max(sides) < 4 * min(sides)
