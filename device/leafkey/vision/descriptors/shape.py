"""The blade's shape. No value changes with the leaf's size, rotation or mirror image."""

import cv2
import numpy as np

from leafkey.core.arrays import Floats
from leafkey.native.curves import turnings
from leafkey.native.outline import measure_profiles
from leafkey.vision.curves import (
    Curve,
    area,
    as_curve,
    centroid,
    perimeter,
    resample_path,
    shifted,
    spectrum,
)
from leafkey.vision.descriptors.signals import joined, quantiles, soft_log
from leafkey.vision.leaf import OUTLINE_POINTS, Leaf

_SPANS = (3, 6, 11, 18, 28, 42, 64, 96, 140, 200)
_SHARES = (0.004, 0.02, 0.06, 0.15, 0.3, 0.5, 0.7, 0.85, 0.94, 0.98, 0.996)
_BANDS = np.array([*range(1, 9), 10, 12, 15, 19, 24, 30, 38, 48, 60, 76, 96, 120, 150, 200, 280])
_END_RADII = np.array([0.04, 0.08, 0.13, 0.21, 0.33, 0.52])


def measure_shape(leaf: Leaf) -> Floats:
    """Returns the blade's turning angles, Fourier descriptors and width profiles as one vector."""
    curve = as_curve(leaf.upright())
    size = np.sqrt(abs(area(curve)))
    turns = turnings(curve, _SPANS)
    return joined(
        # These hold even if the base or the apex was misplaced.
        soft_log(quantiles(turns, _SHARES), 0.1),
        np.log(_band_powers(turns[0:7:3]) / OUTLINE_POINTS + 1e-3),
        _about_centre((curve - centroid(curve)) / size),
        np.log([perimeter(curve) / size, size]),
        # These say where on the leaf things are.
        turns[:, [0, leaf.apex_index]],
        _mean_side(curve, leaf.apex_index),
        measure_profiles(curve, leaf.apex_index),
        *(end_angles(end, _END_RADII * size) for end in ends(curve, leaf.apex_index)),
        _petiole(leaf, size),
    )


def ends(curve: Curve, apex_index: int) -> tuple[Curve, Curve]:
    """Returns an upright outline as seen along the x axis from its base, and from its apex."""
    return curve * 1j, (shifted(curve, apex_index) + 1j) * -1j


def end_angles(end: Curve, radii: Floats) -> Floats:
    """Returns the angle that the blade spans at each distance from an end, then its asymmetry."""
    squares = (end * end.conj()).real
    onwards = np.maximum.accumulate(squares[:-1]).searchsorted(radii * radii)
    backwards = np.maximum.accumulate(shifted(squares, 1)[:0:-1]).searchsorted(radii * radii)
    reached = end[np.array((onwards, -backwards))]
    one, other = np.abs(np.arctan2(reached.imag, reached.real))
    return np.concatenate((one + other, np.abs(one - other)[1::2]))


def _band_powers(signals: Floats) -> Floats:
    """Returns each row's power in `_BANDS`. OpenCV packs frequency k at 2k - 1 and 2k."""
    packed = cv2.dft(signals, flags=cv2.DFT_ROWS)
    return np.add.reduceat(packed * packed, 2 * _BANDS - 1, axis=1)


def _about_centre(curve: Curve) -> Floats:
    radius = np.abs(curve[::4])
    lobing, loops = np.abs(spectrum(np.array((radius, curve[::4])))) / len(radius)
    spectra = np.concatenate((lobing[1:13], loops[1:10], loops[-9:]))
    return joined(np.log(quantiles(radius, _SHARES) + 0.03), np.sqrt(spectra))


def _mean_side(curve: Curve, apex_index: int) -> Floats:
    left = -resample_path(curve[: apex_index + 1], 33).conj()
    right = resample_path(np.concatenate((curve[apex_index:], curve[:1]))[::-1], 33)
    mean = (left + right)[1::2] / 2
    asymmetry = np.abs(left - right).sum() / len(left)
    return joined(np.log(np.abs(mean.real) + 0.02), mean.imag, [np.log(asymmetry + 0.005)])


def _petiole(leaf: Leaf, size: float) -> Floats:
    length = width = 0.0
    if len(leaf.petiole):
        petiole = as_curve(leaf.to_upright(leaf.petiole))
        length = perimeter(petiole) / 2
        width = abs(area(petiole)) / length
    lengths = [length > 0, min(length, 0.15), min(length, 0.4), np.sqrt(length)]
    return joined(lengths, [np.log(length / size + 0.05), np.sqrt(width / size)])
