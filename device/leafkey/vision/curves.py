"""Closed curves as complex numbers, x + iy: resampling, smoothing and measuring them."""

from functools import cache
from typing import TypeAlias

import numpy as np

from leafkey.arrays import Floats, Integers, Points
from leafkey.native import curves as native

Curve: TypeAlias = Floats
"""Complex points, clockwise on the screen, the last joined to the first."""


def as_curve(points: Points) -> Curve:
    return np.ascontiguousarray(points, np.float64).view(np.complex128)[:, 0]


def as_points(curve: Curve) -> Points:
    return np.ascontiguousarray(curve, np.complex64).view(np.float32).reshape(-1, 2)


def shifted(values: Floats, by: int) -> Floats:
    """Each value's neighbour `by` places further round. Several times quicker than np.roll."""
    return np.concatenate((values[..., by:], values[..., :by]), axis=-1)


def resample_path(path: Curve, count: int) -> Curve:
    """Evenly spaced points along an open path, both ends included."""
    return native.resample(path, count, closed=False)


def resample(curve: Curve, count: int) -> Curve:
    """Evenly spaced points round a closed curve, from its first."""
    return native.resample(curve, count, closed=True)


@cache
def _gaussian_gain(count: int, sigma: float) -> Floats:
    gain: Floats = np.exp(-2 * (np.pi * sigma * np.fft.fftfreq(count)) ** 2)
    return gain


def smooth(curve: Curve, sigma: float) -> Curve:
    """Gaussian smoothing, with `sigma` in points."""
    return np.fft.ifft(np.fft.fft(curve) * _gaussian_gain(len(curve), sigma))


def turning(curve: Curve, span: int) -> Floats:
    """The angle between the chords `span` points before and after; positive where convex."""
    turns: Floats = native.turnings(curve, [span])[0]
    return turns


def peaks(values: Floats) -> Integers:
    """The local maxima round a closed curve, highest first."""
    found = np.flatnonzero((values > shifted(values, -1)) & (values >= shifted(values, 1)))
    return found[np.argsort(-values[found])]


def sectors(curve: Curve) -> Floats:
    """The signed area between the origin and each edge."""
    areas: Floats = (curve.conj() * shifted(curve, 1)).imag / 2
    return areas


def area(curve: Curve) -> float:
    return native.area(curve)


def perimeter(curve: Curve) -> float:
    return native.perimeter(curve)


def centroid(curve: Curve) -> complex:
    return native.centroid(curve)
