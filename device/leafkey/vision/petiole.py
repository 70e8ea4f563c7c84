"""Cutting off the petiole: the part of the outline whose two sides run parallel.

A drawn-out tip is as thin as a petiole, but it tapers. Closing the outline like a zip from each
sharp point gives the width all along it, which tells the two apart at any rotation.
"""

from dataclasses import dataclass

import numpy as np

from leafkey.arrays import Floats
from leafkey.native import vision as native
from leafkey.vision.curves import (
    Curve,
    area,
    as_points,
    centroid,
    peaks,
    perimeter,
    resample,
    shifted,
    winding,
)

_SPACING = 1.5
"""Between outline points, in working pixels."""
_MOST_TIPS = 40
_SURE = 2.8
"""A stalk this many widths long is taken for the petiole. A shorter one only hints at the base."""
_LEAST = 0.2


@dataclass(frozen=True, eq=False)
class Stalk:
    outline: Curve
    blade: Curve
    """What is left without the stalk, starting from the middle of the cut."""
    direction: complex
    """The unit vector along which it enters the blade."""
    slenderness: float

    @property
    def is_sure(self) -> bool:
        return self.slenderness >= _SURE


def find_stalk(edge: Curve, thickness: float) -> Stalk | None:
    """The likeliest petiole on the edge of a leaf whose blade is `thickness` across at most."""
    curve = resample(edge, max(64, int(perimeter(edge) / _SPACING)))
    points = as_points(curve)
    size = np.sqrt(abs(area(curve)))
    centre = centroid(curve)
    widest = min(0.62 * thickness, 0.2 * size + 0.05 * np.abs(curve - centre).max())

    best, best_claim = None, 0.0
    for tip in _tips(curve, widest):
        behind, ahead, gaps = native.zip_from(points, tip, widest)
        if len(gaps) < 6 or gaps[-1] <= widest:
            continue
        middle = (curve[tip - behind] + curve[(tip + ahead) % len(curve)]) / 2
        along = np.minimum(behind, ahead) * _SPACING
        cut, width = _junction(gaps, along)
        chord = abs(middle[cut] - curve[tip])
        entry = middle[cut] - middle[np.searchsorted(along, 0.5 * along[cut])]
        entry /= abs(entry) + 1e-9
        slenderness = _slenderness(gaps, along, cut, chord, max(width, 0.028 * size))
        # A petiole leads towards the middle of the leaf; a needle or a leaflet stands across it.
        slenderness *= _ramp(
            np.cos(np.angle((centre - middle[cut]) * entry.conjugate())), -0.4, 0.6
        )
        claim = slenderness * abs(curve[tip] - centre)
        if slenderness < _LEAST or claim <= best_claim:
            continue
        # A doubtful stub is cut shorter, so that the base does not jump as the doubt grows.
        cut = int(np.searchsorted(along, along[cut] * _ramp(slenderness, _LEAST, _LEAST + 1.4)))
        around = shifted(curve, int(tip - behind[cut]) % len(curve))
        span = behind[cut] + ahead[cut]
        # A slit between two lobes zips up just as well, but it encloses ground.
        if area(around[: span + 1]) > 0:
            blade = np.concatenate(([middle[cut]], around[span:], around[:1]))
            best, best_claim = Stalk(around[: span + 1], blade, entry, slenderness), claim
    return best


def _slenderness(gaps: Floats, along: Floats, cut: int, chord: float, width: float) -> float:
    """A stalk's length in widths, discounted by each way in which it is unlike a petiole."""
    length = min(along[cut], 1.3 * chord)
    near_tip, near_blade, halfway = np.interp(
        (0.25 * length, 0.8 * length, 0.45 * along[cut]), along, gaps
    )
    neck = gaps[np.searchsorted(along, 0.5 * along[cut]) : cut + 1].min()
    untapered = _ramp(near_tip / (near_blade + 1e-9), 0.2, 0.85)
    # A leaflet swells in the middle and has a neck; a petiole swells only at its foot.
    unswollen = _ramp(halfway / (neck + 1.5), 3.2, 2.2)
    # A row of tiny leaflets has far more edge than length.
    unfringed = _ramp(chord / (along[cut] + 1), 0.35, 0.65)
    return float(length / width * untapered * unswollen * unfringed)


def _ramp(value: float, none: float, full: float) -> float:
    return min(1.0, max(0.0, float(value - none) / (full - none)))


def _tips(curve: Curve, widest: float) -> list[int]:
    """The sharpest turns, judged over a short reach for stubs and a long one for thick stalks."""
    tips: list[int] = []
    for reach in (0.9 * widest, 0.3 * widest):
        span = int(np.clip(reach / _SPACING, 3, len(curve) // 8))
        turn = winding(curve, span)
        taken = 0
        for tip in peaks(turn).tolist():
            if turn[tip] < 1.2 or taken == _MOST_TIPS // 2:
                break
            if all(span < (tip - other) % len(curve) < len(curve) - span for other in tips):
                tips.append(tip)
                taken += 1
    return tips


def _junction(gaps: Floats, along: Floats) -> tuple[int, float]:
    """The last step before the stalk flares into the blade, and the stalk's width."""
    past_tip = along > 0.12 * along[-1]
    width = float(np.sort(gaps[past_tip])[np.count_nonzero(past_tip) // 4])
    cut = np.flatnonzero(gaps <= 1.5 * width + 1.5)[-1]
    return int(cut), width
