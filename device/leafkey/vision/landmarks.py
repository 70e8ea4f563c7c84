"""The base and the apex: the ends of the axis that best divides the blade into mirror images."""

import numpy as np

from leafkey.arrays import Floats, Integers
from leafkey.vision.curves import (
    Curve,
    area,
    centroid,
    peaks,
    resample,
    sectors,
    shifted,
    smooth,
    turning,
)
from leafkey.vision.leaf import OUTLINE_POINTS
from leafkey.vision.petiole import Stalk

_COARSE = 4
_COUNT = OUTLINE_POINTS // _COARSE
_OPPOSITE = np.arange(_COUNT // 4, 3 * _COUNT // 4 + 1)
_SPANS = (2, 8, 24)

# How much each sign counts towards a line being the axis, from its base to its apex. These are
# rounded from a softmax regression on leaves whose petiole showed the true base before it was cut.
_AXIS_WEIGHTS = {
    "uneven area": 2.5,
    "uneven edge": -8.2,
    "length": 4.6,
    "asymmetry": -33.8,
    "centre": -5.8,
    "teeth lean": 3.7,
    "lobes lean": 0.8,
    "base point": (-0.8, -0.2, 0.1),
    "base notch": (0.2, -0.2, -0.8),
    "apex point": (0.7, 0.7, -0.1),
    "apex notch": (-0.5, -0.9, 0.4),
}
_STUB_WEIGHT = 1.5


def orient(edge: Curve, stalk: Stalk | None) -> tuple[Curve, int, Stalk | None]:
    """The blade's outline from its base, its apex's index, and the stalk if it is a petiole."""
    blade = resample(stalk.blade if stalk else edge, OUTLINE_POINTS)
    shape = _Shape(blade)
    if stalk and stalk.is_sure:
        return blade, shape.snap(shape.apexes_from(np.array([0]), stalk.direction)[0]), stalk

    bases, apexes = shape.axes()
    signs = shape.signs(bases, apexes)
    claims = sum(np.dot(signs[name], weight) for name, weight in _AXIS_WEIGHTS.items())
    at_stalk = (bases + 3) % _COUNT <= 6
    best = np.argmax(claims + at_stalk * (_STUB_WEIGHT * stalk.slenderness if stalk else 0))
    if stalk:
        return (blade, shape.snap(apexes[best]), stalk) if at_stalk[best] else orient(edge, None)
    base = shape.snap(bases[best])
    return shifted(blade, base), (shape.snap(apexes[best]) - base) % OUTLINE_POINTS, None


class _Shape:
    """A blade with unit area about its centroid, mostly seen through a quarter of its points."""

    def __init__(self, blade: Curve) -> None:
        self.fine = (blade - centroid(blade)) / np.sqrt(abs(area(blade)))
        self.curve = smooth(self.fine, 2.0)[::_COARSE]
        self.swept = np.concatenate(([0], np.cumsum(sectors(self.curve))))
        self.turns = np.stack([turning(self.curve, span) for span in _SPANS], axis=1)
        self.point = self.turns[:, :2] @ (0.4, 0.6)

    def _unevenness(self, bases: Integers, apexes: Integers) -> tuple[Floats, Floats]:
        """How unequally each line divides the area, and the edge."""
        side = (self.swept[apexes] - self.swept[bases]) % self.swept[-1]
        side += (self.curve[apexes].conj() * self.curve[bases]).imag / 2
        return np.abs(2 * side - 1), np.abs(2 * ((apexes - bases) % _COUNT) / _COUNT - 1)

    def apexes_from(self, bases: Integers, direction: complex = 0) -> Integers:
        """The best apex for each base: far off, pointed, and with as much leaf on either side."""
        apexes = (bases[:, None] + _OPPOSITE) % _COUNT
        axes = self.curve[apexes] - self.curve[bases, None]
        lengths = np.abs(axes) + 1e-9
        uneven_area, uneven_edge = self._unevenness(bases[:, None], apexes)
        # A narrow leaf bends, and then its chord no longer halves it.
        breadth = np.minimum(1, 2 / lengths.max(axis=1, keepdims=True) ** 2)
        fitness = (
            3.0 * lengths / lengths.max(axis=1, keepdims=True)
            - breadth * (uneven_area + 4 * uneven_area**2)
            - (1.5 * uneven_edge + 6 * uneven_edge**2)
            + 0.5 * np.clip(self.point[apexes], 0, 1.8)
            + 0.35 * np.clip(-self.point[apexes], 0, 1.5) * breadth
            + 0.5 * (axes * np.conj(direction)).real / lengths
        )
        best: Integers = apexes[np.arange(len(bases)), np.argmax(fitness, axis=1)]
        return best

    def axes(self) -> tuple[Integers, Integers]:
        """The lines worth weighing when no petiole shows the base, each in both directions."""
        tips = peaks(self.point)
        far = tips[np.argsort(-self.turns[tips, 2])[:3]]
        ends = np.unique(np.concatenate(([0], tips[:7], far, peaks(-self.point)[:3])))
        others = self.apexes_from(ends)
        backs = np.unique(others)
        return np.concatenate((ends, backs)), np.concatenate((others, self.apexes_from(backs)))

    def signs(self, bases: Integers, apexes: Integers) -> dict[str, Floats]:
        axes = self.curve[apexes] - self.curve[bases]
        uneven_area, uneven_edge = self._unevenness(bases, apexes)
        return {
            "uneven area": uneven_area,
            "uneven edge": uneven_edge,
            "length": np.abs(axes) / np.abs(axes).max(),
            "asymmetry": self._asymmetry(bases, axes),
            "centre": (-self.curve[bases] / axes).real,
            "teeth lean": self._lean(bases, apexes, 1, 8),
            "lobes lean": self._lean(bases, apexes, 5, 30),
            "base point": np.maximum(self.turns[bases], 0),
            "base notch": np.maximum(-self.turns[bases], 0),
            "apex point": np.maximum(self.turns[apexes], 0),
            "apex notch": np.maximum(-self.turns[apexes], 0),
        }

    def _asymmetry(self, bases: Integers, axes: Curve) -> Floats:
        """The mean gap between the outline and its mirror image in each axis."""
        turn = (axes.conj() / np.abs(axes))[:, None]
        upright = ((self.curve[::2] - self.curve[bases, None]) * turn).astype(np.complex64)
        gaps: Floats = np.abs(upright[:, ::4, None] - upright[:, None].conj()).min(axis=2)
        return np.asarray(gaps.mean(axis=1))

    def _lean(self, bases: Integers, apexes: Integers, fine: float, coarse: float) -> Floats:
        """Teeth rise slowly and fall steeply towards the apex, which skews the edge's heading."""
        detail, trend = (smooth(self.fine, sigma) for sigma in (fine, coarse))
        swerve = np.angle((shifted(detail, 1) - detail) * (shifted(trend, 1) - trend).conj())
        skew = np.clip(swerve, -1, 1) ** 3
        total = np.concatenate(([0], np.cumsum(skew))) / (np.abs(skew).sum() + 3)
        outward = total[apexes * _COARSE] - total[bases * _COARSE] + total[-1] * (apexes < bases)
        lean: Floats = 2 * outward - total[-1]
        return lean

    def snap(self, coarse: int) -> int:
        """The index in the full outline of the tip or notch at a coarse index."""
        offsets = np.arange(-8, 9)
        near = (coarse * _COARSE + offsets) % OUTLINE_POINTS
        pull = turning(self.fine, 6)[near] * np.sign(self.point[coarse]) - 0.002 * offsets**2
        return int(near[np.argmax(pull)])
