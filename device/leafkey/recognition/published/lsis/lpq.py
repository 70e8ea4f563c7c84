"""Decorrelated local phase quantisation (equations 4 to 7)."""

from functools import cache

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.recognition.published.lsis.pyramid import at_working_size, histograms
from leafkey.vision.descriptors.description import Descriptor, Subject

SIZES = (3, 5, 7, 9)
_FREQUENCIES = np.array([(1, 0), (0, 1), (1, 1), (1, -1)])
"""The four frequencies along x and y, in cycles a window."""
_NEIGHBOUR_CORRELATION = 0.9
_ZERO = -2e-3
"""The threshold of a response. On a flat ground it is zero, and rounding must not decide."""


def fourier_filters(size: int) -> Floats:
    """Returns eight filters for a window: Re and Im of equation 4, at each frequency."""
    down, across = np.indices((size, size)).reshape(2, -1) - size // 2
    waves = np.exp(2j * np.pi * (_FREQUENCIES @ (across, down)) / size)
    return np.stack((waves.real, waves.imag), axis=1).reshape(8, -1)


def decorrelation(size: int) -> Floats:
    """Returns the rotation that decorrelates the responses, if correlation fades with distance."""
    pixels = np.indices((size, size)).reshape(2, -1).T
    correlation = _NEIGHBOUR_CORRELATION ** np.linalg.norm(pixels - pixels[:, None], axis=2)
    # Symmetry repeats eigenvalues and leaves signs open. Settle both, or machines would disagree.
    filters = fourier_filters(size) * (1 + 1e-5 * np.arange(8))[:, None]
    axes = np.linalg.eigh(filters @ correlation @ filters.T)[1].T
    rotation: Floats = axes * np.sign(axes @ np.exp(np.arange(8)))[:, None]
    return rotation


@cache
def _separable_form(size: int) -> tuple[list[tuple[Floats, Floats]], Floats]:
    """Returns eight separable filters, and the matrix that mixes them into LPQ's."""
    angles = 2 * np.pi * (np.arange(size) - size // 2) / size
    waves = (np.ones(size), np.cos(angles), np.sin(angles))
    pairs = [(across, down) for across in waves for down in waves][1:]
    basis = np.array([np.outer(down, across).ravel() for across, down in pairs])
    mix = decorrelation(size) @ fourier_filters(size) @ np.linalg.pinv(basis)
    return pairs, mix.astype(np.float32)


def phase_codes(channel: Integers, size: int) -> Integers:
    """Returns a byte for each pixel whose window lies within the picture."""
    pairs, mix = _separable_form(size)
    levels = channel.astype(np.float32) - 128
    responses = np.empty((8, *levels.shape), np.float32)
    for response, (across, down) in zip(responses, pairs, strict=True):
        cv2.sepFilter2D(levels, cv2.CV_32F, across, down, response)
    bits = (mix @ responses.reshape(8, -1) >= _ZERO).view(np.uint8)
    codes: Integers = np.asarray(sum(bit * np.uint8(1 << at) for at, bit in enumerate(bits)))
    rim = size // 2
    return codes.reshape(levels.shape)[rim:-rim, rim:-rim]


def _measure(subject: Subject) -> Integers:
    channels = cv2.split(at_working_size(subject.picture))
    return histograms((phase_codes(one, size) for one in channels for size in SIZES), 256)


MSCLPQ = Descriptor("msclpq", 1, _measure, needs_leaf=False)
