"""Cutting off the petiole: the part of the outline whose two sides run parallel.

A drawn-out tip is as thin as a petiole, but it tapers. Closing the outline like a zip from each
sharp point gives the width all along it, which tells the two apart at any rotation.
"""

from dataclasses import dataclass

import numpy as np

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
_MOST_TIPS = 12
_SURE = 2.2
"""A stalk this many widths long is taken for the petiole. A shorter one only hints at the base."""
_LEAST = 0.9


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
        length = min(along[cut], 1.3 * abs(middle[cut] - curve[tip]))
        taper = np.interp(0.25 * length, along, gaps) / np.interp(0.8 * length, along, gaps)
        slenderness = length / max(width, 0.02 * size) * np.clip((taper - 0.45) / 0.35, 0, 1)
        # A leaflet swells in the middle and has a neck; a petiole swells only at its foot.
        neck = gaps[np.searchsorted(along, 0.5 * along[cut]) : cut + 1].min()
        swelling = np.interp(0.45 * along[cut], along, gaps) / (neck + 1.5)
        slenderness *= np.clip(2.6 - swelling, 0, 1)
        entry = middle[cut] - middle[np.searchsorted(along, 0.5 * along[cut])]
        entry /= abs(entry) + 1e-9
        # A petiole leads towards the middle of the leaf; a needle or a leaflet stands across it.
        slenderness *= np.clip(0.4 + np.cos(np.angle((centre - middle[cut]) / (entry or 1))), 0, 1)
        claim = slenderness * np.sqrt(width) * abs(curve[tip] - centre)
        if slenderness < _LEAST or claim <= best_claim:
            continue
        around = shifted(curve, int(tip - behind[cut]) % len(curve))
        span = behind[cut] + ahead[cut]
        # A slit between two lobes zips up just as well, but it encloses ground.
        if area(around[: span + 1]) > 0:
            blade = np.concatenate(([middle[cut]], around[span:], around[:1]))
            best, best_claim = Stalk(around[: span + 1], blade, entry, float(slenderness)), claim
    return best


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


def _junction(gaps: np.ndarray, along: np.ndarray) -> tuple[int, float]:
    """The last step before the stalk flares into the blade, and the stalk's width."""
    past_tip = along > 0.12 * along[-1]
    width = float(np.sort(gaps[past_tip])[np.count_nonzero(past_tip) // 4])
    cut = np.flatnonzero(gaps <= 1.5 * width + 1.5)[-1]
    return int(cut), width
