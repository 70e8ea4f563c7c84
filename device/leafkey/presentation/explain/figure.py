"""The curves of a drawn leaf, and the steps that build them.

Points are complex, with the base at 0 and the apex at 1. A side runs from one to the other, above
zero.
"""

from typing import NamedTuple

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.margin.sequence import unrolled
from leafkey.vision.curves import Curve, resample_path

_TOOTHED_POINTS = 700
_POINTS_A_TOOTH = 10


class Figure(NamedTuple):
    """A leaf or a leaflet, as curves to draw."""

    blades: list[Curve]
    """The outlines, each of which ends at its first point."""
    lines: list[Curve]
    """The stalks and the main veins."""


class Tooth(NamedTuple):
    """The form of a margin's teeth, as `Traits` measures it."""

    depth: float
    spacing: float
    lean: float
    point: float


def blade(side: Curve, other: Curve | None = None) -> Curve:
    """The closed outline of two sides, or of one and its mirror image."""
    other = side if other is None else other
    return np.concatenate((side.conj(), other[-2:0:-1], side[:1].conj()))


def leaflet(side: Curve, stalk: float = 0.07) -> Figure:
    """A leaflet with its midrib, on a stalk that takes this share of its length."""
    return Figure([stalk + (1 - stalk) * blade(side)], [np.array([0, 0.9 + 0j])])


def branched(part: Figure, feet: Floats, tips: Curve, top: float, end: bool = True) -> Figure:
    """A stalk up to `top`, with a pair of parts at each foot, and a single one at the `end`."""
    spans = [*zip(feet, tips, strict=True), *zip(feet, tips.conj(), strict=True)]
    spans += [(top, 1)] if end else []
    blades, lines = (
        [foot + (tip - foot) * curve for foot, tip in spans for curve in curves] for curves in part
    )
    return Figure(blades, [np.array([0j, top]), *lines])


def with_teeth(side: Curve, heights: Floats, sizes: Floats, tooth: Tooth) -> Curve:
    """The side with a tooth of each relative size at each height."""
    if len(heights) < 2:
        return side
    side = resample_path(side, _TOOTHED_POINTS)
    tips = np.interp(heights, unrolled(side.real), np.arange(len(side)))
    return _toothed(side, tips, sizes, tooth)


def with_even_teeth(side: Curve, tooth: Tooth, doubled: bool = False) -> Curve:
    """The side with evenly spaced teeth, of which every third is larger if they are `doubled`."""
    count = max(2, round(0.8 * np.abs(np.diff(side)).sum() / tooth.spacing))
    side = resample_path(side, _POINTS_A_TOOTH * count)
    sizes = np.resize([1.7, 0.8, 0.8] if doubled else [1], count)
    return _toothed(side, np.linspace(0.16, 0.94, count) * len(side), sizes, tooth)


def _toothed(side: Curve, tips: Floats, sizes: Floats, tooth: Tooth) -> Curve:
    index = np.arange(len(side))
    # However far apart two teeth are, each keeps to the width that is usual for the species.
    step = np.abs(np.diff(side)).mean() + 1e-9
    widths = np.minimum(np.diff(tips, prepend=0, append=len(side)), 2 * tooth.spacing / step)
    lean = np.clip(tooth.lean, 0.3, 0.8)
    knots = np.stack((tips - lean * widths[:-1], tips, tips + (1 - lean) * widths[1:]), axis=1)
    rise = np.interp(index, knots.ravel(), np.tile([0, 1, 0], len(tips)))
    rise **= np.interp(tooth.point, [0.42, 0.5, 0.6], [0.6, 1, 2.4])
    # Drawn at their true depth, fine teeth would vanish on a small screen.
    depths = (1.5 * tooth.depth + 0.003) * np.interp(index, tips, sizes)
    outward = 1j * np.exp(1j * np.angle(np.gradient(side)))
    toothed: Curve = side + outward * depths * rise
    return toothed


def softened(side: Curve, passes: int) -> Curve:
    """The side smoothed, with its ends in place."""
    side = side.copy()
    for _ in range(passes):
        side[1:-1] = (side[:-2] + 2 * side[1:-1] + side[2:]) / 4
    return side
