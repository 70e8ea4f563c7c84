"""Cutting off the petiole: the part of the outline whose two sides run parallel.

A drawn-out tip is as thin as a petiole, but it tapers. Cross-sections from each sharp point
give the width all along it, which tells the two apart at any rotation.
"""

import cmath
import math
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from leafkey.native.curves import Projection, WidthProfile, add_tips
from leafkey.vision.curves import (
    Curve,
    area,
    as_points,
    centroid,
    perimeter,
    resample,
    shifted,
    turning,
)

_SPACING = 1.5
"""The distance between outline points, in working pixels."""
_MOST_TIPS = 40
_BLUNTEST_TIP = 1.2
_SURE = 2.8
"""A stalk this many widths long is taken for the petiole. A shorter one only hints at the base."""
_LEAST = 0.2


class Stalk(NamedTuple):
    """A part of an outline that may be the petiole."""

    outline: Curve
    blade: Curve
    """What is left without the stalk, starting from the middle of the cut."""
    direction: complex
    """The unit vector along which it enters the blade."""
    slenderness: float
    """Its length in widths, discounted by each way in which it is unlike a petiole."""

    @property
    def is_sure(self) -> bool:
        """Whether it is slender enough to be taken for the petiole."""
        return self.slenderness >= _SURE


def find_stalk(edge: Curve, thickness: float) -> Stalk | None:
    """Returns the likeliest petiole of a leaf whose blade is at most `thickness` across."""
    curve = resample(edge, max(64, int(perimeter(edge) / _SPACING)))
    size = math.sqrt(abs(area(curve)))
    centre = centroid(curve)
    widest = min(0.62 * thickness, 0.2 * size + 0.05 * float(np.abs(curve - centre).max()))

    profile = WidthProfile(curve, _SPACING, widest)
    parts = {tip: part for tip in _tips(curve, widest) if (part := profile.projection_at(tip))}
    best, best_score = None, 0.0
    for tip, part in parts.items():
        entry = part.cut.middle - part.half.middle
        entry /= abs(entry) + 1e-9
        # A petiole leads towards the middle of the leaf; a needle or a leaflet stands across it.
        inward = math.cos(cmath.phase((centre - part.cut.middle) * entry.conjugate()))
        slenderness = _slenderness(part, size) * ramp(inward, -0.4, 0.6)
        distance = abs(curve[tip] - centre)
        if slenderness < _LEAST or slenderness * distance <= best_score:
            continue
        slenderness *= 1 - _blade_likeness(part, parts.values(), curve, size)
        if slenderness < _LEAST or slenderness * distance <= best_score:
            continue
        # The profile holds the sections of one projection at a time.
        profile.projection_at(tip)
        # A doubtful projection is cut shorter, so that the base does not jump as the doubt grows.
        cut = profile.section_at(part.cut.along * ramp(slenderness, _LEAST, _LEAST + 1.4))
        around = shifted(curve, (tip - cut.behind) % len(curve))
        span = cut.behind + cut.ahead
        # A slit between two lobes has parallel sides too, but it encloses ground.
        if area(around[: span + 1]) > 0:
            blade = np.concatenate(([cut.middle], around[span:], around[:1]))
            best = Stalk(around[: span + 1], blade, entry, slenderness)
            best_score = slenderness * distance
    return best


def _blade_likeness(
    part: Projection, parts: Iterable[Projection], curve: Curve, leaf_size: float
) -> float:
    """Returns how surely one of a leaf's projecting `parts` belongs to the blade, from 0 to 1.

    A few petioles taper too, but a petiole is the only one of its kind and a small part of the
    leaf. Lobes and leaflets come in sets, and the end of a strap-shaped blade is large.
    """
    # A short petiole is no less one for standing among spines of its own size.
    likeness = _lobe_likeness(part, leaf_size) * ramp(part.length / leaf_size, 0.14, 0.24)
    if not likeness:
        return 0
    alike = sum(
        _lobe_likeness(other, leaf_size)
        * ramp(other.length / part.length, 0.3, 0.6)
        * ramp(other.width / (part.width + 1e-9), 2.0, 1.5)
        for other in parts
        # Two tips on one blunt end measure the same projection.
        if other.length > 0.3 * part.length and abs(other.cut.middle - part.cut.middle) > part.width
    )
    if lobe := likeness * ramp(alike, 1.3, 2.6):
        # Lobes leave room between them, and teeth do not.
        lobe *= ramp(hull_area(curve) / leaf_size**2, 1.2, 1.35)
    strap = _taper(part) * ramp(part.length * part.width / leaf_size**2, 0.1, 0.17)
    # A lobe stays a doubtful stalk, which the axis may yet bear out.
    return max(0.85 * lobe, strap)


def _lobe_likeness(part: Projection, leaf_size: float) -> float:
    """Returns how far a part comes to a point, or has a neck as a leaflet does, from 0 to 1."""
    necked = ramp(part.midway / (part.neck + 1.5), 1.1, 1.3)
    return max(_taper(part), necked * ramp(part.width / leaf_size, 0.055, 0.08))


def _taper(part: Projection) -> float:
    """Returns from 0 if a part keeps its width to the end, to 1 if it comes to a point."""
    return ramp(part.near_tip / (max(part.midway, part.near_blade) + 1e-9), 0.85, 0.68)


def _slenderness(part: Projection, leaf_size: float) -> float:
    """Returns a stalk's length in widths, discounted for each way it is unlike a petiole."""
    untapered = ramp(part.near_tip / (part.near_blade + 1e-9), 0.2, 0.85)
    # A leaflet swells in the middle and has a neck; a petiole swells only at its foot.
    unswollen = ramp(part.midway / (part.neck + 1.5), 3.2, 2.2)
    # A row of tiny leaflets has far more edge than length.
    unfringed = ramp(part.chord / (part.cut.along + 1), 0.35, 0.65)
    return part.length / max(part.width, 0.028 * leaf_size) * untapered * unswollen * unfringed


def hull_area(curve: Curve) -> float:
    """Returns the area of a curve's convex hull."""
    return cv2.contourArea(cv2.convexHull(as_points(curve)))


def ramp(value: float, none: float, full: float) -> float:
    """Returns 0 at `none` and 1 at `full`. It is linear between them, and level beyond."""
    return min(1.0, max(0.0, (value - none) / (full - none)))


def _tips(curve: Curve, widest: float) -> list[int]:
    """Returns the sharpest turns, over a short reach for thin stalks and a long one for thick."""
    bends = turning(curve, 1)
    tips: list[int] = []
    for reach in (0.9 * widest, 0.3 * widest):
        span = int(min(max(reach / _SPACING, 3), len(curve) // 8))
        tips = add_tips(bends, span, _BLUNTEST_TIP, tips, _MOST_TIPS // 2)
    return tips
