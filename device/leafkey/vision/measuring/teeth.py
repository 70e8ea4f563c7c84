"""Teeth and lobes, as digital leaf physiognomy defines them (Royer and others, 2005).

A tooth runs from sinus to sinus. Every dip in the edge starts as a sinus, and the shallowest is
dropped, joining the projections on either side, until only those that a person would see are left.
"""

import heapq
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.vision.curves import (
    Curve,
    area,
    as_curve,
    peaks,
    perimeter,
    resample,
    smooth,
    turning,
)
from leafkey.vision.leaf import Leaf

# A breadth is about the width of the blade, or of a leaflet. Turns are in radians.
_POINTS_PER_BREADTH, _MOST_POINTS = 300, 12_000
_SMOOTHING = 1.2
"""The deviation of the edge's Gaussian smoothing. It is in points, as `_SHARP_SPAN` is."""
_SHARP_SPAN, _SHARP_TURN = 4, 0.28
_LEAST_SHARP_SLOPE, _LEAST_ROUND_SLOPE = 0.018, 0.07
"""A notch's least depth over its span, with and without a sharp corner. Less is a wave."""
_LEAST_DEPTH_PIXELS = 0.3
_LEAST_OF_TYPICAL, _ALWAYS_DEEP_ENOUGH = 0.12, 0.01
"""The shares of a typical notch's depth and of a breadth. A notch below both is noise."""
_TIP_REACH, _BASE_REACH = 0.06, 0.1
"""The span over which a tip's turn is taken, and the reach of the base, in breadths."""
_LEAST_TIP_TURNS = (0.2, 0.5)
"""The least turn at the tip of a short tooth, and of a long one, which the blade turns too."""
_LEAST_RISE_IN_BAY = 0.2
"""A tip's least rise, as a share of how far it lies within the line between its neighbours."""
_BASAL_FLANK = 3
"""The length of a side's lowest tooth's lower flank, in lengths of its upper flank."""
_LONGEST_FLANK = 3
"""A tooth's longest flank, in lengths of the leaf's usual tooth. Beyond lies untoothed edge."""
_FEWEST_TEETH, _LEAST_RELIEF = 3, 0.016
"""The fewest teeth, and their least total height over the perimeter. Less is damage."""
_LOBE_DEPTHS = (0.035, 0.09)
"""The depths of sinus between which lobes are sought, in leaf lengths. A lobe may bear teeth."""
_LOBE_SLOPE, _LOBE_NOTCH = 0.15, 0.4
"""The least depth of the sinus above a lobe, over that sinus's span and over the lobe's length."""
_SMALLEST_LOBE = 0.06
"""A lobe's least height, in leaf lengths. Near the apex, any tooth passes Royer's rule."""
_FEWEST_LEAFLETS = 4
_LEAFLET_HEIGHT = 0.5
"""The height from which a projection is a leaflet, in breadths."""
_LOBE_SHARE = 0.25
"""The share of the way to the midvein from which a projection is a lobe, by Royer's rule."""


@dataclass(frozen=True, eq=False)
class Projection:
    """A tooth or a lobe, in the pixels of its leaf's picture."""

    edge: Curve
    """Its edge from one sinus to the next."""
    tip: complex
    is_lobe: bool

    @property
    def height(self) -> float:
        """The distance from the line between its sinuses to its farthest point."""
        return float(_heights(self.edge).max())

    @property
    def area(self) -> float:
        """The area beyond the line between its sinuses."""
        return abs(area(self.edge))

    @property
    def extra_edge(self) -> float:
        """How much longer its edge is than the line between its sinuses."""
        return float(np.abs(np.diff(self.edge)).sum() - abs(self.edge[-1] - self.edge[0]))


def smooth_edge(leaf: Leaf) -> Curve:
    """The blade's edge from its base, in even steps, without the jitter of single pixels."""
    fine = as_curve(leaf.outline if leaf.fine_outline is None else leaf.fine_outline)
    length = perimeter(fine)
    step = max(_breadth(fine) / _POINTS_PER_BREADTH, 0.6, length / _MOST_POINTS)
    edge = smooth(resample(fine, max(64, round(length / step))), _SMOOTHING)
    return np.roll(edge, -int(np.abs(edge - complex(*leaf.base)).argmin()))


def find_projections(leaf: Leaf, edge: Curve) -> list[Projection]:
    """Every tooth and lobe on a leaf's `smooth_edge`, clockwise. The apex is neither."""
    ring, apex = np.append(edge, edge[0]), int(np.abs(edge - complex(*leaf.apex)).argmin())
    tips = _without_kinks(ring, _tips(ring, apex), apex)
    sinuses = [_deepest(ring, *pair) for pair in pairwise(tips)]
    lobes = set()
    for depth in _LOBE_DEPTHS:
        deep = _notches(ring, sinuses, depth * leaf.length, _LOBE_SLOPE)
        for start, end in pairwise([0, *deep, len(edge)]):
            apical_depth = deep.get(end if end < apex else start, 0)
            lobes.add(_lobe_tip(ring, tips, apex, (start, end), apical_depth))
    found, leaflet_height = [], _LEAFLET_HEIGHT * _breadth(edge)
    longest_flank = _LONGEST_FLANK * int(np.median(np.diff([0, *sinuses, len(edge)])))
    for tip, (start, end) in zip(tips, pairwise([0, *sinuses, len(edge)]), strict=True):
        if tip != apex:
            arc = _arc(ring, tip, apex, start, end)
            is_lobe = tip in lobes or _heights(arc).max() > leaflet_height
            if not is_lobe:
                start, end = max(start, tip - longest_flank), min(end, tip + longest_flank)
                arc = _arc(ring, tip, apex, start, end)
            found.append(Projection(arc, ring[tip], bool(is_lobe)))
    heights = [one.height for one in found if not one.is_lobe]
    # Leaflets that overlap show only their ends, but toothed leaflets would have more teeth.
    leaflets = sum(one.height > leaflet_height for one in found)
    if leaflets >= max(len(heights), _FEWEST_LEAFLETS):
        return [replace(one, is_lobe=True) for one in found]
    is_toothed = len(heights) >= _FEWEST_TEETH and sum(heights) > _LEAST_RELIEF * perimeter(edge)
    return [one for one in found if is_toothed or one.is_lobe]


def _tips(ring: Curve, apex: int) -> list[int]:
    """The indices of the points between notches, the apex among them."""
    edge = ring[:-1]
    breadth, bends = _breadth(edge), turning(edge, 3)
    dips = sorted(int(at) for at in peaks(-bends) if bends[at] < 0 and 2 < at < len(edge) - 2)
    least = _LEAST_DEPTH_PIXELS
    notches = _notches(ring, dips, least)
    # Noise splits the true notches, so each round that drops some shows the rest to be deeper.
    for _round in range(3 if notches else 0):
        depths = np.repeat([*notches.values()], np.diff([0, *notches]))
        typical = float(np.quantile(depths, 0.75))
        least = max(least, min(_LEAST_OF_TYPICAL * typical, _ALWAYS_DEEP_ENOUGH * breadth))
        notches = _notches(ring, [*notches], least) or notches
    points = breadth * len(edge) / perimeter(edge)
    reach, foot = (max(3, round(share * points)) for share in (_TIP_REACH, _BASE_REACH))
    tips = (
        _tip(ring, max(start, foot), min(end, len(edge) - foot), reach, least)
        for start, end in pairwise([0, *notches, len(edge)])
        if not start <= apex <= end
    )
    return sorted({apex, *filter(None, tips)})


def _without_kinks(ring: Curve, tips: list[int], apex: int) -> list[int]:
    """The tips, less those that barely rise from the bottom of a bay between two others."""
    kept = tips[:1]
    for tip, following in pairwise(tips[1:]):
        line = ring[following] - ring[kept[-1]]
        sunk = ((ring[tip] - ring[kept[-1]]) * np.conj(line)).imag / (abs(line) + 1e-9)
        feet = _deepest(ring, kept[-1], tip), _deepest(ring, tip, following)
        if tip == apex or _heights(ring[[feet[0], tip, feet[1]]])[1] > _LEAST_RISE_IN_BAY * sunk:
            kept.append(tip)
    return kept + tips[1:][-1:]


def _arc(ring: Curve, tip: int, apex: int, start: int, end: int) -> Curve:
    """A projection's edge from its basal sinus to its apical one, on either side of the leaf."""
    # The lowest of a side has no sinus below it.
    start = start or max(0, tip - _BASAL_FLANK * (end - tip))
    end = end if end < len(ring) - 1 else min(end, tip + _BASAL_FLANK * (tip - start))
    return ring[start : end + 1] if tip < apex else ring[start : end + 1][::-1]


def _breadth(edge: Curve) -> float:
    """The rough width of the blade or of a leaflet: four times its area over its perimeter."""
    return 4 * abs(area(edge)) / perimeter(resample(edge, 256))


def _heights(arc: Curve) -> Floats:
    chord = arc[-1] - arc[0]
    heights: Floats = np.abs(((arc - arc[0]) * np.conj(chord)).imag) / (abs(chord) + 1e-9)
    return heights


def _notches(
    ring: Curve, candidates: list[int], least_depth: float, least_slope: float = 0
) -> dict[int, float]:
    """The dips of the edge that are so deep and steep enough to be notches, with their depths."""
    sharpness = np.abs(turning(ring[:-1], _SHARP_SPAN))
    dips = [0, *candidates, len(sharpness)]
    after = dict(pairwise(dips))
    before = {later: earlier for earlier, later in after.items()}

    depths: dict[int, float] = {}

    def evidence(at: int) -> float:
        """A dip's depth below the line that rests on its two neighbours, over the least needed."""
        back, on = ring[before[at] : at] - ring[at], ring[at + 1 : after[at] + 1] - ring[at]
        left, right = 0, len(on) - 1
        for _round in range(3):
            outward = np.conj(-1j * (on[right] - back[left]))
            left, right = int((back * outward).real.argmax()), int((on * outward).real.argmax())
        line = on[right] - back[left]
        depths[at] = -(np.conj(line) * back[left]).imag / (abs(line) + 1e-9)
        is_sharp = sharpness[before[at] + left : at + right + 2].max() > _SHARP_TURN
        slope = _LEAST_SHARP_SLOPE if is_sharp else _LEAST_ROUND_SLOPE
        return float(depths[at] / max(least_depth, max(slope, least_slope) * abs(line)))

    scores = {at: evidence(at) for at in dips[1:-1]}
    queue = sorted((score, at) for at, score in scores.items())
    while queue and queue[0][0] < 1:
        score, at = heapq.heappop(queue)
        if scores.get(at) != score:
            continue
        del scores[at]
        after[before[at]], before[after[at]] = after[at], before[at]
        for neighbour in (before[at], after[at]):
            if neighbour in scores:
                scores[neighbour] = evidence(neighbour)
                heapq.heappush(queue, (scores[neighbour], neighbour))
    return {at: depths[at] for at in sorted(scores)}


def _tip(ring: Curve, start: int, end: int, reach: int, least_rise: float) -> int | None:
    """The sharpest point between two notches, or None if the edge there is straight or hollow."""
    at = np.arange(start + 2, end - 1)
    if not len(at):
        return None
    behind, ahead = ring[np.maximum(at - reach, start)], ring[np.minimum(at + reach, end)]
    turns = np.angle((ahead - ring[at]) * np.conj(ring[at] - behind))
    rise = np.abs(((ring[at] - behind) * np.conj(ahead - behind)).imag) / (
        np.abs(ahead - behind) + 1e-9
    )
    least_turn = np.interp((end - start) / reach, (4, 12), _LEAST_TIP_TURNS)
    evident = (turns > least_turn) & (rise > least_rise)
    return int(at[np.argmax(turns * evident)]) if evident.any() else None


def _deepest(ring: Curve, tip: int, next_tip: int) -> int:
    """The sinus between two tips: the point that lies farthest within the line that joins them."""
    between = ring[tip + 1 : max(next_tip, tip + 2)] - ring[tip]
    return tip + 1 + int((between * np.conj(ring[next_tip] - ring[tip])).imag.argmax())


def _lobe_tip(
    ring: Curve, tips: list[int], apex: int, ends: tuple[int, int], apical_depth: float
) -> int | None:
    """The outermost tip between two sinuses, if what lies between them is a lobe."""
    start, end = ends
    within = [tip for tip in tips if start < tip < end]
    if not within or start <= apex <= end:
        return None
    at = max(within, key=lambda tip: np.abs(ring[tip] - ring[[start, end]]).sum())
    tip, feet = ring[at], _arc(ring, at, apex, start, end)[[0, -1]]
    bisector = np.exp(1j * np.angle(tip - feet)).sum()
    if abs(bisector) < 1:  # Its flanks open by over 120 degrees, so it is just the blade's side.
        return None
    axis = bisector / abs(bisector)
    standing = ((tip - feet[1]) * np.conj(axis)).real
    to_upright = np.exp(-1j * np.angle(ring[apex] - ring[0]))
    offset, closing = abs(((tip - ring[0]) * to_upright).imag), abs((axis * to_upright).imag)
    to_midvein = min(offset / (closing + 1e-9), abs(tip - ring[0]))
    if apical_depth < _LOBE_NOTCH * standing:  # A shoulder of the blade, with a tooth above it.
        return None
    return (
        at
        if standing > max(_LOBE_SHARE * to_midvein, _SMALLEST_LOBE * abs(ring[apex] - ring[0]))
        else None
    )
