"""The base and the apex: the ends of the axis that best divides the blade into mirror images."""

from collections.abc import Iterable

import numpy as np

from leafkey.arrays import Floats, Integers
from leafkey.native.curves import turnings
from leafkey.vision.curves import (
    Curve,
    area,
    centroid,
    peaks,
    perimeter,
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

# How much each sign counts towards a line being the axis, from its base to its apex. They are
# adapted from a softmax regression on leaves whose base was known: upright scans, and leaves
# whose petiole was found and then snapped off.
_AXIS_WEIGHTS: dict[str, float | tuple[float, ...]] = {
    "stub": 3.0,
    "uneven area": 4.4,
    "uneven edge": -6.5,
    "length": 3.7,
    "asymmetry": -31.9,
    "centre": -2.8,
    "teeth lean": 3.9,
    "lobes lean": 0.9,
    "base point": (-0.1, -0.3, 0.0),
    "base notch": (0.5, 0.8, 1.0),
    "apex point": (1.2, 0.4, 0.2),
    "apex notch": (0.4, -0.3, -0.5),
}


def orient(edge: Curve, stalk: Stalk | None) -> tuple[Curve, int, Stalk | None]:
    """The blade's outline from its base, its apex's index, and the stalk if it is a petiole."""
    blade = resample(stalk.blade if stalk else edge, OUTLINE_POINTS)
    shape = _Shape(blade)
    if stalk and stalk.is_sure:
        return blade, shape.snap(shape.apexes_from(np.array([0]), stalk.direction)[0]), stalk

    bases, apexes = shape.axes(stalk is not None)
    signs = shape.signs(bases, apexes, stalk.slenderness if stalk else 0)
    claims = sum(np.dot(signs[name], weight) for name, weight in _AXIS_WEIGHTS.items())
    best = int(np.argmax(claims))
    if stalk and _at_start(bases[best]):
        return blade, shape.snap(apexes[best]), stalk
    if stalk:
        # It was a tooth or the tip after all: put it back, and keep the base that was found.
        found = blade[bases[best] * _COARSE]
        blade = resample(edge, OUTLINE_POINTS)
        shape = _Shape(blade)
        bases = np.abs(blade[::_COARSE] - found).argmin(keepdims=True)
        apexes, best = shape.apexes_from(bases), 0
    base = shape.snap(bases[best])
    return shifted(blade, base), (shape.snap(apexes[best]) - base) % OUTLINE_POINTS, None


def _at_start(coarse: Integers) -> Integers:
    near: Integers = (coarse + 4) % _COUNT <= 8
    return near


def _distinct(indices: Iterable[int]) -> Integers:
    """np.unique would import numpy.ma, and delay the first answer."""
    return np.array(sorted(set(indices)), np.intp)


class _Shape:
    """A blade with unit area about its centroid, mostly seen through a quarter of its points."""

    def __init__(self, blade: Curve) -> None:
        self.fine = (blade - centroid(blade)) / np.sqrt(abs(area(blade)))
        self.curve = smooth(self.fine, 2.0)[::_COARSE]
        self.swept = np.concatenate(([0], np.cumsum(sectors(self.curve))))
        self.turns = turnings(self.curve, _SPANS).T
        # Among a compound leaf's many points, being one says little.
        self.plainness = min(1, 8 / perimeter(self.curve))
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
        longest, points = lengths.max(axis=1, keepdims=True), self.point[apexes]
        uneven_area, uneven_edge = self._unevenness(bases[:, None], apexes)
        # A narrow leaf bends, and then its chord no longer halves it.
        breadth = np.minimum(1, 2 / longest**2)
        fitness = (
            3.0 * lengths / longest
            - breadth * (uneven_area + 4 * uneven_area**2)
            - (0.7 * uneven_edge + 6 * uneven_edge**2)
            + 0.5 * points.clip(0, 1.8) * self.plainness
            + 0.35 * (-points).clip(0, 1.5) * breadth
            + 0.5 * (axes * np.conj(direction)).real / lengths
        )
        # On a rounded end the top is flat, and its middle is steadier than its highest point.
        steps = np.arange(len(_OPPOSITE))
        near = np.abs(steps - np.argmax(fitness, axis=1)[:, None]) <= 10
        weights = np.exp((fitness - fitness.max(axis=1, keepdims=True)) / 0.06) * near
        middle = np.rint(weights @ steps / weights.sum(axis=1)).astype(np.intp)
        best: Integers = apexes[np.arange(len(bases)), middle]
        return best

    def axes(self, has_stub: bool) -> tuple[Integers, Integers]:
        """The lines worth weighing when no petiole shows the base, each in both directions."""
        tips = peaks(self.point)
        far = tips[np.argsort(-self.turns[tips, 2])[:3]]
        notches = peaks(-self.point)[:3]
        ends = _distinct(
            [*[0] * has_stub, *tips[:7], *far, *notches[self.point[notches] < -0.3]] or [0]
        )
        others = self.apexes_from(ends)
        backs = _distinct(others)
        bases = np.concatenate((ends, backs))
        apexes = np.concatenate((others, self.apexes_from(backs)))
        # A narrow leaf runs from end to end, however it bends.
        lengths = np.abs(self.curve[apexes] - self.curve[bases])
        long_enough = lengths >= (0.975 * lengths.max() if lengths.max() > 1.9 else 0)
        return bases[long_enough], apexes[long_enough]

    def signs(self, bases: Integers, apexes: Integers, stub: float) -> dict[str, Floats]:
        axes = self.curve[apexes] - self.curve[bases]
        uneven_area, uneven_edge = self._unevenness(bases, apexes)
        length = np.abs(axes) / np.abs(axes).max()
        return {
            "stub": _at_start(bases) * stub,
            "uneven area": uneven_area,
            "uneven edge": uneven_edge,
            "length": length,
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
        x, y = np.ascontiguousarray(upright.real), np.ascontiguousarray(upright.imag)
        squares = (x[:, ::4, None] - x[:, None]) ** 2 + (y[:, ::4, None] + y[:, None]) ** 2
        gaps: Floats = np.sqrt(squares.min(axis=2)).mean(axis=1)
        return gaps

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
        pull = turning(self.fine, 6)[near] * np.sign(self.point[coarse]) - 0.006 * offsets**2
        return int(near[np.argmax(pull)])
