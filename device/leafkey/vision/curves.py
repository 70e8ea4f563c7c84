"""Closed curves as complex numbers, x + iy: resampling, smoothing and measuring them."""

from functools import lru_cache
from typing import TypeAlias

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers, Points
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


def spectrum(signals: Floats, flags: int = 0) -> Floats:
    """The Fourier transform along the last axis. At these lengths numpy's is far slower."""
    pairs = np.ascontiguousarray(signals, np.complex128).view(np.float64)
    transformed: Floats = cv2.dft(
        pairs.reshape(-1, signals.shape[-1], 2), flags=flags | cv2.DFT_ROWS
    )
    return transformed.view(np.complex128).reshape(signals.shape)


@lru_cache(maxsize=32)
def _gaussian_gain(count: int, sigma: float) -> Floats:
    frequencies = np.minimum(np.arange(count), np.arange(count, 0, -1)) / count
    gain: Floats = np.exp(-2 * (np.pi * sigma * frequencies) ** 2)
    return gain


def smooth(curve: Curve, sigma: float) -> Curve:
    """Gaussian smoothing, with `sigma` in points."""
    gain = _gaussian_gain(len(curve), sigma)
    # For a length with a large prime factor, OpenCV's time and memory grow as its square.
    if cv2.getOptimalDFTSize(len(curve)) != len(curve):
        return np.fft.ifft(np.fft.fft(curve) * gain)
    return spectrum(spectrum(curve) * gain, cv2.DFT_INVERSE | cv2.DFT_SCALE)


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
