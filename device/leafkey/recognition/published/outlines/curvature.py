"""Three summaries of curvature: CURV, CSSP and HoCS."""

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.margin.sequence import CURVATURE, SCALE, Symbols
from leafkey.vision.curves import Curve, area, as_curve, perimeter, shifted, smooth, turning
from leafkey.vision.descriptors.description import Descriptor, Subject
from leafkey.vision.descriptors.signals import joined
from leafkey.vision.descriptors.teeth import scale_space

CURV_SIGMAS = (1, 4, 16, 64)
"""The scales at which CURV smooths the outline, in points of it."""
RADII = np.geomspace(0.02, 1, 25)
"""The radii of HoCS's discs, as shares of the radius of a disc as large as the leaf."""
BINS = 21
CSSP_SIZE = 13
_CENTRES = 256
_FLAT, _FLATNESS_SCALE = 0.1, 9
"""The curvature below which the outline is flat, and the row of the scale space that it is in."""


def curvatures(curve: Curve, sigma: float) -> Floats:
    """Returns the smoothed curve's curvature at each point, in turns a perimeter: 1 for a disc."""
    eased = smooth(curve, sigma)
    steps = np.abs(shifted(eased, 1) - shifted(eased, -1)) / 2
    values: Floats = turning(eased, 1) / (steps + 1e-9) * perimeter(eased) / (2 * np.pi)
    return values


def curvature_moments(curve: Curve) -> Floats:
    """Returns CURV. It takes the magnitude's mean, since all closed curves share a signed mean."""
    rows = np.array([curvatures(curve, sigma) for sigma in CURV_SIGMAS])
    return joined(np.log1p(np.abs(rows).mean(axis=1)), np.log1p(rows.std(axis=1)))


def tooth_parameters(symbols: Symbols, bends: Floats) -> Floats:
    """Returns CSSP, which starts with the convex, concave and flat shares of the outline.

    Then come, for teeth and for pits, their number, and the mean and deviation of their sharpness
    and of their log size.
    """
    parts = [np.mean([bends > _FLAT, bends < -_FLAT, np.abs(bends) <= _FLAT], axis=1)]
    for sign in (1, -1):
        kind = symbols[sign * symbols[:, CURVATURE] > 0]
        sharpness, size = np.log1p(30 * sign * kind[:, CURVATURE]), np.log1p(300 * kind[:, SCALE])
        moments = (
            [sharpness.mean(), sharpness.std(), size.mean(), size.std()] if len(kind) else [0] * 4
        )
        parts.append([np.log1p(len(kind)), *moments])
    return joined(*parts)


def disc_shares(curve: Curve, centres: Curve, radii: Floats) -> Floats:
    """Returns the share of a disc that lies within the curve, by radius and centre.

    Seen from the centre, each edge sweeps a triangle if it is inside the disc and a sector if not.
    Summing these needs no pixels, so the smallest disc is as exact as the largest.
    """
    starts = (curve - centres[:, None]).astype(np.complex64)
    ends = shifted(starts, 1)
    sweeps = starts.conj() * ends + 0  # At the centre, minus zero would have an angle of pi.
    # An edge counts from the first radius that reaches its middle.
    rings = np.searchsorted(radii, np.abs(starts + ends) / 2)
    places = (rings + (len(radii) + 1) * np.arange(len(centres))[:, None]).ravel()

    def within(values: Floats) -> Floats:
        sums = np.bincount(places, values.ravel(), len(centres) * (len(radii) + 1))
        return sums.reshape(len(centres), -1).cumsum(axis=1).T

    triangles, angles = within(sweeps.imag), within(np.angle(sweeps))
    shares: Floats = triangles[:-1] / radii[:, None] ** 2 + angles[-1] - angles[:-1]
    return np.clip(shares / (2 * np.pi), 0, 1)


def curvature_histograms(curve: Curve) -> Floats:
    """Returns HoCS, with a row for each of `RADII`. Each share is split between two bins."""
    centres = curve[:: len(curve) // _CENTRES]
    shares = disc_shares(curve, centres, RADII * np.sqrt(abs(area(curve)) / np.pi))
    offsets = shares[..., None].astype(np.float32) * (BINS - 1) - np.arange(BINS, dtype=np.float32)
    histograms: Floats = np.maximum(1 - np.abs(offsets), 0).mean(axis=1)
    return histograms


def _curv(subject: Subject) -> Floats:
    return curvature_moments(as_curve(subject.leaf.outline))


def _cssp(subject: Subject) -> Floats:
    symbols = np.concatenate((subject.margin.left, subject.margin.right))
    return tooth_parameters(symbols, scale_space(as_curve(subject.leaf.outline))[_FLATNESS_SCALE])


def _hocs(subject: Subject) -> Floats:
    return curvature_histograms(as_curve(subject.leaf.outline)).ravel()


CURV = Descriptor("curv", 1, _curv)
CSSP = Descriptor("cssp", 1, _cssp)
HOCS = Descriptor("hocs", 1, _hocs)
