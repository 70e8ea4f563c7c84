"""The curves that a leaf is drawn with: splines, arcs, waves and teeth.

Points are complex numbers, with the leaf's base at 0 and its apex near 1j. An edge is the right
side of a blade, from base to apex, so its outside is on the right hand.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from leafkey.core.arrays import Floats

Curve: TypeAlias = NDArray[Any]
Rng: TypeAlias = np.random.Generator


def spline(knots: Sequence[complex] | Curve, count: int = 400) -> Curve:
    """Returns `count` evenly spaced points on the Catmull-Rom curve through the knots."""
    through = np.asarray(knots, complex)
    padded = np.r_[2 * through[0] - through[1], through, 2 * through[-1] - through[-2]]
    a, b, c, d = (padded[i : len(padded) - 3 + i, None] for i in range(4))
    t = np.linspace(0, 1, 16, endpoint=False)
    spans = b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
    dense = np.r_[spans.ravel(), through[-1]]
    along = np.r_[0, np.abs(np.diff(dense)).cumsum()]
    even: Curve = np.interp(np.linspace(0, along[-1], count), along, dense)
    return even


def arc(start: complex, end: complex, sag: float, count: int = 12) -> Curve:
    """Returns a parabola that bulges to the right of its chord by `sag` chord lengths."""
    t = np.linspace(0, 1, count)
    points: Curve = start + (end - start) * (t - 4j * sag * t * (1 - t))
    return points


def jittered(knots: Sequence[complex], amount: float, rng: Rng) -> Curve:
    """Returns the knots with Gaussian noise of deviation `amount` added to all but the ends."""
    moved = np.array(knots, complex)
    moved[1:-1] += rng.normal(0, amount, (len(moved) - 2, 2)) @ np.array([1, 1j])
    return moved


def outward(edge: Curve) -> Curve:
    """Returns the outward unit normal at each point of an edge."""
    tangent = np.gradient(edge)
    normal: Curve = -1j * tangent / np.abs(tangent)
    return normal


def rippled(edge: Curve, height: float, waves: int, rng: Rng) -> Curve:
    """Returns the edge with irregular waves, whose deviation is `height`. Its ends stay put."""
    swell = spline(np.arange(2 * waves + 1) + 1j * rng.normal(0, height, 2 * waves + 1), len(edge))
    wavy: Curve = (
        edge + outward(edge) * swell.imag * np.sin(np.linspace(0, np.pi, len(edge))) ** 0.5
    )
    return wavy


def spaced(count: int, first: float, last: float, rng: Rng) -> Floats:
    """Returns `count` rising numbers from `first` to `last`, almost evenly spaced."""
    steps = np.r_[0, rng.uniform(0.8, 1.2, count - 1).cumsum()]
    numbers: Floats = first + (last - first) * steps / steps[-1]
    return numbers


def toothed(
    edge: Curve, at: Floats, heights: Floats, *, lean: float = 0.75, hollow: float = 1.3
) -> tuple[Curve, Curve]:
    """Returns the edge with a tooth at each share `at` of its length, and the teeth's tips.

    `lean` is the share of a tooth that its lower side takes, so 0.5 is upright. A `hollow` of 1
    gives straight sides, and more gives spines with rounded bays between them.
    """
    tips = np.rint(at * (len(edge) - 1)).astype(int)
    gaps = np.diff(tips)
    pits = np.r_[tips[0] - lean * gaps[0], tips[1:] - lean * gaps, tips[-1] + (1 - lean) * gaps[-1]]
    knots = np.sort(np.r_[pits, tips])
    index = np.arange(len(edge))
    rise = np.interp(index, knots, np.arange(len(knots)) % 2) ** hollow
    jagged = edge + outward(edge) * rise * np.interp(index, tips, heights)
    return jagged, jagged[tips]


def mirrored(curve: Curve) -> Curve:
    """Returns the curve reflected in the midrib."""
    return -np.conj(curve)
