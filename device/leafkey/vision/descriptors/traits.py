"""The measurements that a botanist's description is made from.

For a compound leaf, all but the first four are those of its clearest leaflet, as in a flora.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.margin.sequence import CURVATURE, Margin, is_evident
from leafkey.vision.curves import Curve, as_curve, perimeter
from leafkey.vision.descriptors.divisions import Divisions, clearest_leaflet, feet, find_divisions
from leafkey.vision.leaf import Leaf

LOBED_CUT = 0.12
COMPOUND_CUT = 0.87
"""The least `Traits.cut` of a lobed leaf and of a compound one, as shares."""
_LEAST_NOTCH = 0.003
"""The least notch between two teeth, in blade lengths. Any living edge is nearly so rough."""
_LEAST_NOTCH_PIXELS = 0.6
_LEAST_NOTCH_ASPECT = 0.035
"""A notch's depth over its width."""
_LEAST_LATERAL_BEARING = 0.12
"""The least angle of a side tip from the axis, in radians, as seen from the base."""
_LEAST_GAP_PERIMETER = 0.1
"""The least perimeter of a hole that is a gap between leaflets, in blade lengths."""
_DEEPEST_SPINE_SINUS = 0.065
"""The greatest depth of the sinuses between spines, in blade lengths."""
_BLUNTEST_SPINE = np.radians(85)
_BROAD_SHARE = 0.85
"""The share of a side's greatest width above which it is in the blade's broad part."""


class Traits(NamedTuple):
    """A leaf's botanical measurements.

    Lengths are in blade lengths, from base to apex, and angles are in degrees.
    """

    cut: float
    """How far the sinuses reach towards the midrib: 0 if unlobed, 1 between leaflets."""
    divisions: float
    """The number of lobes or leaflets; 1 if there are none."""
    fork: float
    """The height at which the upper divisions leave the midrib: near 0 if they are palmate."""
    intricacy: float
    """The length of all edges over that of an oval of the same size."""
    breadth: float
    """The blade's width over its length, basal lobes included."""
    widest_at: float
    base_angle: float
    """The base's angle in degrees, which is over 180 if it is heart-shaped."""
    apex_angle: float
    """The apex's angle in degrees, which is over 180 if it is notched."""
    apex_taper: float
    """How much narrower the apex's angle is at the tip than further down."""
    teeth: float
    """The number of teeth on one side."""
    tooth_depth: float
    tooth_spacing: float
    tooth_lean: float
    """The share of a tooth that its lower side takes: 0.5 if upright, more if it leans forward."""
    tooth_point: float
    """The notches' mean depth over their greatest: 0.5 for a zigzag, less if the teeth are round,
    more for spines."""
    tooth_doubling: float
    """How far the lesser teeth stop short of their neighbours, in tooth depths."""
    toothed_from: float
    """The height of the lowest teeth."""

    @property
    def compound(self) -> bool:
        """Whether the blade is divided into leaflets."""
        return self.cut >= COMPOUND_CUT

    @property
    def lobed(self) -> bool:
        """Whether the blade has lobes that stop short of being leaflets."""
        return LOBED_CUT <= self.cut < COMPOUND_CUT


@dataclass(frozen=True, eq=False)
class Anatomy:
    """A leaf taken apart. Points are complex, with the base at 0 and the apex at 1."""

    traits: Traits
    sides: tuple[Curve, Curve]
    """The sides of the blade or the clearest leaflet, from base to apex, folded above zero."""
    tips: Curve
    """The tips of the lobes or leaflets, clockwise."""
    feet: Floats
    """Where each of those meets the midrib."""


def measure_traits(leaf: Leaf, margin: Margin) -> Traits:
    """Returns the botanical measurements of one leaf."""
    return dissect(leaf, margin).traits


def dissect(leaf: Leaf, margin: Margin) -> Anatomy:
    """Returns a leaf's traits, with the sides and the divisions that they were measured on."""
    outline = as_curve(leaf.upright()) * 1j
    holes = [as_curve(leaf.to_upright(hole)) * 1j for hole in leaf.holes]
    length, width = float(np.ptp(outline.real)), float(np.ptp(outline.imag))
    divisions = find_divisions(outline)
    tips, heights = outline[divisions.tips], feet(outline, divisions)
    cut = _cut(outline, divisions, holes)

    if cut >= COMPOUND_CUT:
        start, apex, end = clearest_leaflet(outline, divisions)
        base = (outline[start] + outline[end]) / 2
    else:
        start, apex, end, base = 0, leaf.apex_index, len(outline) - 1, 0
    reach = outline[apex] - base or 1
    blade = (outline - base) / reach
    blade[[start, end]] = 0
    sides = blade[start : apex + 1].conj(), blade[apex : end + 1][::-1]

    at = np.concatenate((margin.left_at, margin.right_at))
    symbols = np.concatenate((margin.left, margin.right))
    least_notch = max(_LEAST_NOTCH, _LEAST_NOTCH_PIXELS / (leaf.length * abs(reach)))
    sinuses = divisions.sinuses if cut >= LOBED_CUT else np.empty(0, np.intp)
    teeth = at[is_evident(symbols) & (symbols[:, CURVATURE] > 0)]
    notches = np.concatenate(
        (
            _notches(sides[0], teeth - start, sinuses - start, least_notch),
            _notches(sides[1], end - teeth, end - sinuses, least_notch),
        )
    )
    lateral = heights[np.abs(np.angle(tips)) > _LEAST_LATERAL_BEARING]
    edges = sum(perimeter(ring) for ring in (outline, *holes))
    traits = Traits(
        cut,
        len(tips) if cut >= LOBED_CUT else 1,
        float(np.sort(lateral)[-2:].mean()) if cut >= LOBED_CUT and len(lateral) else 0,
        edges / (np.pi / 2 * (length + width)),
        *_proportions(sides),
        *_ends(sides),
        *_toothing(notches),
    )
    return Anatomy(traits, sides, tips, heights)


def _cut(outline: Curve, divisions: Divisions, holes: list[Curve]) -> float:
    sinuses, tips = outline[divisions.sinuses], outline[divisions.tips]
    # A lone sinus is a bite, or the notch of an apex.
    if len(sinuses) < 2 or _spiny(outline, divisions):
        return 0
    reach = np.abs(tips.imag).max() + 1e-9
    by_depth = divisions.depths / (divisions.depths + np.abs(sinuses.imag))
    # Where leaflets overlap, the paper still shows between them, close to the rachis.
    gaps = [
        1 - np.abs(hole.imag).min() / reach
        for hole in holes
        if perimeter(hole) > _LEAST_GAP_PERIMETER
    ]
    deepest = np.sort(np.concatenate((by_depth, gaps)))
    return float(deepest[-2])


def _spiny(outline: Curve, divisions: Divisions) -> bool:
    """Returns whether the divisions are only the spines of a leaf such as holly."""
    tips = outline[divisions.tips]
    before, after = (outline.take(divisions.tips + step, mode="wrap") - tips for step in (-8, 8))
    angles = np.abs(np.angle(after * before.conj()))
    return bool(
        _middle(divisions.depths) < _DEEPEST_SPINE_SINUS and _middle(angles) < _BLUNTEST_SPINE
    )


def _proportions(sides: tuple[Curve, Curve]) -> tuple[float, float]:
    points = np.concatenate(sides)
    low, length = points.real.min(), np.ptp(points.real) + 1e-9
    reaches = [max(side.imag.max(), 1e-9) for side in sides]
    # The middle of the broad part is steadier than the one widest point.
    broad = [side.real[side.imag >= _BROAD_SHARE * side.imag.max()] for side in sides]
    widest = sum(part.min() + part.max() for part in broad) / 4
    return float(sum(reaches) / length), float((widest - low) / length)


def _ends(sides: tuple[Curve, Curve]) -> tuple[float, float, float]:
    from_apex = [1 - side[::-1].conj() for side in sides]
    tip, shoulder = (sum(_opening(side, reach) for side in from_apex) for reach in (0.08, 0.25))
    return sum(_opening(side, 0.17) for side in sides), tip, shoulder - tip


def _opening(side: Curve, reach: float) -> float:
    """Returns the angle from the axis at which a side lies, about `reach` away from its start."""
    distances = np.abs(side)
    # A stretch is averaged, since any one point may be on a tooth.
    near, far = (int(np.argmax(distances >= share * reach)) for share in (0.7, 1.3))
    point = side[near : max(near, far) + 1].sum()
    return float((np.degrees(np.angle(point)) + 90) % 360 - 90)


def _notches(side: Curve, teeth: Integers, sinuses: Integers, least_depth: float) -> Floats:
    """Returns each notch between teeth: its depth, width, lean, point, doubling and height."""
    tips = np.unique(teeth[(teeth > 0) & (teeth < len(side) - 1)])
    if len(tips) < 2:
        return np.empty((0, 6))
    starts, counts = tips[:-1] - tips[0], tips[1:] - tips[:-1]
    chords = side[tips[1:]] - side[tips[:-1]]
    widths = np.abs(chords) + 1e-9
    # Each point as seen from the chord above it: how far along, and how far below.
    local = side[tips[0] : tips[-1]] - np.repeat(side[tips[:-1]], counts)
    local *= np.repeat(chords.conj() / widths, counts)
    below = np.maximum(-local.imag, 0)
    depths = np.maximum.reduceat(below, starts)
    bottoms = np.where(below == np.repeat(depths, counts), local.real, -np.inf)
    leans = 1 - np.clip(np.maximum.reduceat(bottoms, starts) / widths, 0, 1)
    fullness = np.add.reduceat(below, starts) / counts / (depths + 1e-9)
    sunk = np.append(np.sin(np.angle(chords[1:] * chords[:-1].conj())) * widths[1:] / 2, 0)
    kept = (depths >= least_depth) & (depths > _LEAST_NOTCH_ASPECT * widths)
    kept &= ~((sinuses[:, None] > tips[:-1]) & (sinuses[:, None] < tips[1:])).any(axis=0)
    heights = side.real[tips[:-1]]
    notches: Floats = np.stack((depths, widths, leans, fullness, sunk, heights), axis=1)[kept]
    return notches


def _toothing(notches: Floats) -> tuple[float, ...]:
    if not len(notches):
        return 0, 0, 0, 0.5, 0.5, 0, 0
    depth, spacing, lean, point, _, _ = _middle(notches).tolist()
    sunk, heights = np.sort(notches[:, 4:], axis=0).T
    doubling = max(float(sunk[len(sunk) * 3 // 4]) / depth, 0)
    return len(notches) / 2, depth, spacing, lean, point, doubling, float(heights[:3][-1])


def _middle(values: Floats) -> Floats:
    """Returns the median down the first axis, several times quicker than np.median."""
    ordered = np.sort(values, axis=0)
    middle: Floats = (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2
    return middle
