"""Holes within a blade: where the sheet shows through it, as after an insect has fed."""

from dataclasses import dataclass

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture, Points
from leafkey.vision.leaf import Leaf
from leafkey.vision.masks import as_mask, disc, grown
from leafkey.vision.measuring.objects import bare_sheet, share_towards
from leafkey.vision.measuring.plane import Box
from leafkey.vision.segmentation.ground import opponent_colours

_FEWEST_PIXELS = 6
_ROUNDEST_GAP = 0.45
"""The largest share of its enclosing circle that a gap between leaflets fills."""
_DIVIDED, _FINELY_DIVIDED = 1.3, 1.8
"""The perimeters, over that of the convex hull, from which a blade counts as so divided."""
_BESIDE = 0.04
"""The distance within which a gap is beside the base or the rachis, in leaf lengths."""
_PALEST_RIM = 0.22
"""The greatest clearness of the blade round a hole. A gloss lightens the blade round it too."""
_LEAST_CLEARNESS = 0.55
"""The least clearness of a hole's middle, from 0 at the blade's colour to 1 at the sheet's."""
_MOST_TINT, _TINT_SHARE = 0.07, 0.15
"""How far a hole's hue may be from the sheet's: in log colour, plus a share of the blade's."""
_LEAST_STEP = 0.45
"""The least share of a hole's contrast that is gained at its edge. A gloss fades in slowly."""


@dataclass(frozen=True, eq=False)
class Hole:
    """One hole, in the pixels of its leaf's picture."""

    outline: Points
    area: float
    is_gap: bool = False
    """Whether it only lies between leaflets or lobes that overlap, so that no tissue is lost."""


def find_holes(leaf: Leaf) -> list[Hole]:
    """Each patch within the outline that has the sheet's colour and a sharp edge."""
    edge = leaf.outline if leaf.fine_outline is None else leaf.fine_outline
    box = Box.around(edge)
    left, top, right, bottom = (max(0, int(side)) for side in box.grown(8 + max(box.size) / 20))
    picture = leaf.picture[top:bottom, left:right]
    blade = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillPoly(blade, [np.rint(edge - (left, top)).astype(np.int32)], (255,))
    inner = cv2.erode(blade, disc(5))
    if not inner.any():
        return []
    sheet = bare_sheet(picture, grown(blade, 2 * (max(blade.shape) // 60) + 1))
    colour = np.median(picture[inner > 0][::7], axis=0).astype(np.float32)
    clearness = share_towards(picture, colour, np.array(cv2.mean(sheet, inner)[:3]))

    clear = as_mask(clearness > 0.8 * _LEAST_CLEARNESS) & blade
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(clear)
    # The paper that shows just inside the outline is no hole, however far in it leads.
    open_ = set(labels[(blade > cv2.erode(blade, disc(3))) & (clear > 0)].tolist())
    holes = []
    for label in range(1, count):
        x, y, width, height, pixels = boxes[label].tolist()
        if label in open_ or pixels < _FEWEST_PIXELS:
            continue
        x0, y0 = max(0, x - 6), max(0, y - 6)
        near = np.s_[y0 : y + height + 6, x0 : x + width + 6]
        patch = as_mask(labels[near] == label)
        tissue = blade[near] & ~grown(clear[near], 3)
        if hole := _hole(picture[near], sheet[near], patch, tissue, colour):
            outline = np.add(hole.outline, (left + x0, top + y0), dtype=np.float32)
            holes.append(Hole(outline, hole.area, _is_gap(outline, hole.area, leaf)))
    return holes


def _is_gap(outline: Points, area: float, leaf: Leaf) -> bool:
    """Whether a hole is only a gap: angular, and by the base or a rachis, or among leaflets."""
    if area > _ROUNDEST_GAP * np.pi * (cv2.minEnclosingCircle(outline)[1] + 0.5) ** 2:
        return False
    upright = leaf.to_upright(outline)
    coarse = leaf.outline[::4].copy()
    winding = cv2.arcLength(coarse, True) / cv2.arcLength(cv2.convexHull(coarse), True)
    by_axis = winding > _DIVIDED and np.abs(upright[:, 0]).min() < _BESIDE
    return bool(np.hypot(*upright.T).min() < _BESIDE or by_axis or winding > _FINELY_DIVIDED)


def _hole(
    picture: Picture, sheet: Picture, patch: Mask, tissue: Mask, blade: Floats
) -> Hole | None:
    """The hole that a pale patch is, if it is one. `tissue` is the blade near it."""
    rim = cv2.subtract(cv2.min(tissue, grown(patch, 11)), cv2.dilate(patch, disc(5)))
    if not rim.any():
        return None
    ground = np.array(cv2.mean(sheet, patch)[:3])
    around = np.median(picture[rim > 0], axis=0).astype(np.float32)
    if share_towards(around[None, None], blade, ground).item() > _PALEST_RIM:
        return None
    clearness = share_towards(picture, around, ground)
    level = float(np.percentile(clearness[patch > 0], 80))
    middle = picture[(patch > 0) & (clearness >= level)].mean(axis=0)
    hues = opponent_colours(np.array([[middle, ground, blade]], np.uint8))[0, :, 1:]
    tint, blade_tint = np.linalg.norm(hues[[0, 2]] - hues[1], axis=1)
    if level < _LEAST_CLEARNESS or tint > _MOST_TINT + _TINT_SHARE * blade_tint:
        return None

    # Blur spreads a hole's light but keeps its sum. The sheet just inside may be in shade.
    others: Mask = ~(tissue | grown(patch, 3))
    reach = cv2.subtract(cv2.dilate(patch, disc(7)), others)
    core = (cv2.erode(patch, disc(5)) > 0) | (
        (patch > 0) & (clearness >= clearness[patch > 0].max())
    )
    weight = cv2.GaussianBlur(core.astype(np.float32), (0, 0), 2)
    inside = (cv2.GaussianBlur(clearness * core, (0, 0), 2) + 1e-4 * level) / (weight + 1e-4)
    cover = np.where(core, 1, clearness / np.maximum(inside, _LEAST_CLEARNESS) * (reach > 0))
    solid = as_mask(cover > 0.5)
    rings = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not cv2.erode(solid, disc(3)).any():  # A glint along a vein.
        return None
    ring = max(rings, key=len)[:, 0].astype(np.intp)
    step = cv2.morphologyEx(clearness, cv2.MORPH_GRADIENT, disc(5))[ring[:, 1], ring[:, 0]]
    if np.median(step) < _LEAST_STEP * level:
        return None
    return Hole(ring.astype(np.float32), float(cover.sum()))
