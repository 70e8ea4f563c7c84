"""The lobes or leaflets of a leaf, read from the sinuses of its outline.

Points are complex, along the axis: the base is 0, the apex 1, and the left side lies below zero.
"""

import cmath
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.vision.curves import Curve, as_points

_TOLERANCE = 0.015
"""How far the outline's polygon may stray from it, as a share of the leaf's size."""
_LEAST_DEPTH = 0.03
"""The least depth of a sinus, as a share of the leaf's size."""
_LEAST_SHARE_BY_BREADTH = (0.6, 1.0), (0.15, 0.38)
"""The least depth of a sinus as a share of the deep ones', by the leaf's breadth. A shallower one
parts two teeth of one lobe, though in a long leaf it may part two overlapping leaflets."""
_DEEP_SINUS = 0.3
"""The depth from which a sinus is deep, in blade lengths."""
_WIDEST_OPENING = np.radians(153)
_HAIRPIN = np.radians(15)
"""A slit between two leaflets may close up so far that their tips cross."""
_MOST_CORNERS = 300
_FEWEST_PALMATE_SINUSES = 6


@dataclass(frozen=True, eq=False)
class Divisions:
    """Indices into the outline, clockwise. An undivided blade has one tip and no sinus."""

    tips: Integers
    sinuses: Integers
    """The sinus between each tip and the next."""
    depths: Floats
    """The depth of each sinus below the line that joins its two tips."""


def find_divisions(outline: Curve) -> Divisions:
    """Starts from every concave corner, and merges divisions across the shallowest sinus."""
    length, width = float(np.ptp(outline.real)), float(np.ptp(outline.imag))
    size = max(length, width)
    least_share = np.interp(width / length, *_LEAST_SHARE_BY_BREADTH)
    points = outline.tolist()
    bounds = [0, *_concave_corners(outline, size), len(outline) - 1]
    tips = [_tip(outline, start, end) for start, end in pairwise(bounds)]

    def depth(number: int, sinus: int) -> float:
        if not tips[number] < sinus < tips[number + 1]:
            return 0
        return _depth(points[tips[number]], points[sinus], points[tips[number + 1]])

    depths = [depth(number, sinus) for number, sinus in enumerate(bounds[1:-1])]
    while depths:
        # The second deepest sets the standard, as the deepest may be a tear.
        standard = sorted(depths)[-2:][0]
        weighed = list(depths)
        # The lowest lobes of a deeply palmate leaf point backwards, and are far the smallest.
        behind = points[tips[0]].real < 0 and points[tips[-1]].real < 0
        if behind and len(depths) >= _FEWEST_PALMATE_SINUSES and standard > _DEEP_SINUS:
            weighed[0], weighed[-1] = 2 * depths[0], 2 * depths[-1]
        if min(weighed) >= max(_LEAST_DEPTH * size, least_share * standard):
            break
        gone = weighed.index(min(weighed))
        del depths[gone], tips[gone]
        dropped = bounds.pop(gone + 1)
        tips[gone] = _tip(outline, bounds[gone], bounds[gone + 1])
        # A deep sinus looks shallow beside a small tooth, so it gets a second chance.
        for near in range(max(gone - 1, 0), min(gone + 1, len(depths))):
            choices = [(depth(near, sinus), sinus) for sinus in (bounds[near + 1], dropped)]
            depths[near], bounds[near + 1] = max(choices, key=itemgetter(0))
    return Divisions(np.array(tips), np.array(bounds[1:-1], np.intp), np.array(depths))


def _flanks(outline: Curve, divisions: Divisions, count: int) -> tuple[Integers, Integers]:
    """Returns `count` indices from each division's tip down to the sinus before, and after."""
    bounds = np.concatenate(([0], divisions.sinuses, [len(outline) - 1]))
    tips, shares = divisions.tips[:, None], np.arange(count) / (count - 1)
    before = tips + np.rint((bounds[:-1, None] - tips) * shares).astype(np.intp)
    after = tips + np.rint((bounds[1:, None] - tips) * shares).astype(np.intp)
    return before, after


def feet(outline: Curve, divisions: Divisions) -> Floats:
    """Returns the height at which each division's own midrib would meet the axis."""
    before, after = _flanks(outline, divisions, 2)
    tips = outline[divisions.tips]
    reach = np.minimum(divisions.tips - before[:, 1], after[:, 1] - divisions.tips) * 4 // 5
    heading = tips - (outline[divisions.tips - reach] + outline[divisions.tips + reach]) / 2
    outwards = np.maximum(heading.imag * np.sign(tips.imag), 0.2 * np.abs(heading) + 1e-9)
    heights: Floats = np.clip(tips.real - heading.real * np.abs(tips.imag) / outwards, 0, 0.95)
    return heights


def clearest_leaflet(outline: Curve, divisions: Divisions) -> tuple[int, int, int]:
    """Returns the start, tip and end of a large leaflet that the others hide least."""
    before, after = _flanks(outline, divisions, 14)
    before, after = before[:, 6:, None], after[:, None, 6:]
    one, other = outline[before], outline[after]
    lengths = np.abs((one + other) / 2 - outline[divisions.tips, None, None])
    # The neck is where the flanks come closest. Past it, they run along the stalk.
    looseness = (np.abs(one - other) + 0.01) / (lengths + 1e-9) + 0.15 * lengths / lengths.max()
    necks = looseness.reshape(len(lengths), -1).argmin(axis=1)
    at_neck = (np.arange(len(necks)), *np.divmod(necks, before.shape[1]))
    best = np.argmin(looseness[at_neck] - 0.5 * lengths[at_neck] / lengths.max())
    start, end = before[best, at_neck[1][best], 0], after[best, 0, at_neck[2][best]]
    return int(start), int(divisions.tips[best]), int(end)


def _concave_corners(outline: Curve, size: float) -> list[int]:
    points = as_points(outline)
    polygon = cv2.approxPolyDP(points, _TOLERANCE * size, closed=False).reshape(-1, 2)
    corners = (polygon[:, 0] + 1j * polygon[:, 1])[:_MOST_CORNERS]
    onward = corners[1:] - corners[:-1]
    turns = np.angle(onward[1:] * onward[:-1].conj()).tolist()
    # A run of concave corners is one sinus, whose bottom is the middle one.
    runs = groupby(zip(corners[1:-1], turns, strict=True), key=lambda corner: corner[1] < 0)
    sinuses = [[point for point, _ in run] for concave, run in runs if concave]
    bottoms = np.array([sinus[len(sinus) // 2] for sinus in sinuses], np.complex64)
    found = (outline.astype(np.complex64) == bottoms[:, None]).argmax(axis=1)
    return sorted(set(found.tolist()) - {0, len(outline) - 1})


def _tip(outline: Curve, start: int, end: int) -> int:
    stretch = outline[start : end + 1]
    return start + int((np.abs(stretch - stretch[0]) + np.abs(stretch - stretch[-1])).argmax())


def _depth(tip: complex, sinus: complex, next_tip: complex) -> float:
    one, other = tip - sinus, next_tip - sinus
    product, span = one.conjugate() * other, next_tip - tip
    opening = cmath.phase(product)
    if not span or not -_HAIRPIN < opening < _WIDEST_OPENING:
        return 0
    along = min(max((-one / span).real, 0), 1)
    return abs(one + along * span)
