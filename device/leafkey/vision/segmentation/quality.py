"""Signs that an outline should not be trusted with a name."""

import cv2
import numpy as np

from leafkey.core.arrays import Mask
from leafkey.vision.curves import Curve, area, as_points, centroid
from leafkey.vision.masks import grown
from leafkey.vision.segmentation.cells import Cells

_WIDEST_SHARP_EDGE = 4.8
"""The widest edge that is sharp, in working pixels, from a quarter leaf to three quarters."""
_MOST_HOLES = 8
_LEAST_CONFIDENCE, _SURE = 2.5, 4.0
"""The finder's log odds below which a leaf is in doubt, and above which it is sure."""
_MOST_DOUBT = 0.3
"""The most that may be on the wrong side of the outline, as a share of the leaf's area."""
_NEAR = 15
"""How far from the leaf that doubt is looked for, in cells."""
_LEAST_ELLIPSE_ERROR, _FULLEST_RECTANGLE = 0.02, 0.93
"""How near a leaf may come to an ellipse and to a rectangle, as shares of radius and area."""


def is_blurred(cover: Mask, edge: Curve) -> bool:
    """Returns whether most of the edge is soft. A gloss or a shadow softens only a part of it."""
    some = np.arange(0, len(edge), 1 + len(edge) // 200)
    points, onward = edge[some], edge.take(some + 2, mode="wrap") - edge.take(some - 2, mode="wrap")
    across = 1.5j * onward / (np.abs(onward) + 1e-9)
    sides = as_points(np.concatenate((points + across, points - across))).reshape(2, -1, 2)
    inner, outer = cv2.remap(cover, sides[..., 0], sides[..., 1], cv2.INTER_LINEAR).astype(int)
    steep = np.abs(inner - outer) / 3 > 128 / _WIDEST_SHARP_EDGE
    return bool(np.count_nonzero(steep) < len(steep) / 3)


def is_unlike_a_leaf(cells: Cells) -> bool:
    """Returns whether the finder is unsure of even the surest part of it."""
    return cells.confidence < _LEAST_CONFIDENCE


def is_in_doubt(cells: Cells, holes: int) -> bool:
    """Returns whether much of what lies in or near the outline could be on its other side."""
    # A dense twig is full of holes. So are a few compound leaves, but the finder is sure of those.
    if holes > _MOST_HOLES and cells.confidence < _SURE:
        return True
    if cells.by_contrast:
        return False
    chance = 0.5 + np.tanh(cells.odds / 2) / 2
    near = grown(cells.leaf, _NEAR) > 0
    misplaced = np.abs(chance - cells.leaf / 255)[near].sum()
    return bool(misplaced > _MOST_DOUBT * cv2.countNonZero(cells.leaf))


def is_manufactured(outline: Curve) -> bool:
    """Returns whether it is a truer ellipse or rectangle than any leaf, as a coin or a card is."""
    surface = abs(area(outline))
    points = as_points(outline[::4] - centroid(outline))
    (x, y), axes, degrees = cv2.fitEllipseDirect(points)
    turned = (points @ (1, 1j) - complex(x, y)) * np.exp(-1j * np.radians(degrees))
    radii = np.hypot(turned.real / (axes[0] + 1e-6), turned.imag / (axes[1] + 1e-6)) * 2
    if np.abs(radii - 1).max() < _LEAST_ELLIPSE_ERROR:
        return True
    # A needle fills its rectangle too, so only stout shapes count.
    _, sides, _ = cv2.minAreaRect(points)
    return surface > _FULLEST_RECTANGLE * sides[0] * sides[1] and max(sides) < 4 * min(sides)
