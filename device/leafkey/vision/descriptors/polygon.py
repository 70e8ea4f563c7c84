"""The polygonal leaf model, and Folia's global, basal and apical vectors (9 + 5 + 5 values).

The margin paper cites these without defining them, so the details are our own.
"""

from dataclasses import astuple, dataclass
from functools import cache

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.vision.curves import Curve, area, as_curve
from leafkey.vision.descriptors.shape import end_angles, ends
from leafkey.vision.descriptors.signals import joined
from leafkey.vision.leaf import Leaf

_HEIGHTS = (np.arange(24) + 0.5) / 24
_BEARINGS = 30
_LOBE_RISE = 0.035
"""How far a lobe stands out from the sinus before it, as a share of the leaf's length."""
_END_RADII = np.array([0.04, 0.1, 0.22, 0.45])


@dataclass(frozen=True)
class Polygon:
    """A hexagon about the axis, with pairs of side lobes. Lengths are in blade lengths."""

    base_angle: float
    apex_angle: float
    width: float
    widest_at: float
    lobe_pairs: int
    first_lobe_length: float
    first_lobe_angle: float
    last_lobe_length: float
    last_lobe_angle: float


def fit_polygon(curve: Curve) -> Polygon:
    """Returns an upright outline's least-squares hexagon, by trying every pair of shoulders."""
    span = np.ptp(curve.imag)
    height = (curve.imag.max() - curve.imag) / span
    profile = _outermost(height, curve.real / span, np.abs(curve.real) / span, len(_HEIGHTS))
    lower, upper, templates = _hexagons()
    overlap, norm = templates @ profile, np.einsum("ij,ij->i", templates, templates)
    best = np.argmax(overlap**2 / norm)
    half_width = overlap[best] / norm[best]

    bearing = np.abs(np.arctan2(curve.real, -curve.imag)) / np.pi
    reach = _outermost(bearing, curve.real, np.abs(curve), _BEARINGS)
    lobes = [(reach[at], (at + 0.5) * np.pi / _BEARINGS) for at in _lobes(reach)]
    return Polygon(
        2 * np.arctan2(half_width, lower[best]),
        2 * np.arctan2(half_width, 1 - upper[best]),
        2 * half_width,
        (lower[best] + upper[best]) / 2,
        len(lobes),
        *(lobes[0] if lobes else (0, 0)),
        *(lobes[-1] if lobes else (0, 0)),
    )


def measure_polygon(leaf: Leaf) -> Floats:
    """Returns the global, basal and apical vectors, end to end."""
    curve = as_curve(leaf.upright())
    radii = _END_RADII * np.sqrt(abs(area(curve)))
    basal, apical = (
        end_angles(end, radii)[[0, 1, 2, 3, 5]] for end in ends(curve, leaf.apex_index)
    )
    return joined(list(astuple(fit_polygon(curve))), basal, apical)


@cache
def _hexagons() -> tuple[Floats, Floats, Floats]:
    """Returns the heights of each hexagon's two shoulders, and its profile at unit width."""
    lower, upper = (np.array(np.triu_indices(25)) + 0.5) / 25
    rising, falling = _HEIGHTS / lower[:, None], (1 - _HEIGHTS) / (1 - upper[:, None])
    return lower, upper, np.minimum(1, np.minimum(rising, falling))


def _outermost(place: Floats, side: Floats, distance: Floats, bins: int) -> Floats:
    """Returns the greatest distance in each bin of `place`, averaged over the leaf's two sides."""
    greatest = np.zeros(2 * bins)
    index = np.minimum((place * bins).astype(np.intp), bins - 1) + bins * (side > 0)
    order = np.argsort(distance)
    greatest[index[order]] = distance[order]
    return (greatest[:bins] + greatest[bins:]) / 2


def _lobes(reach: Floats) -> list[int]:
    """Returns the bearings from the apex at which the blade swells again after a sinus."""
    lobes, sinus = [], reach[0]
    for at in range(1, len(reach) - 1):
        sinus = min(sinus, reach[at])
        if reach[at] >= reach[at + 1] and reach[at] - sinus > _LOBE_RISE:
            lobes.append(at)
            sinus = reach[at]
    return lobes
