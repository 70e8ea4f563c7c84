"""The base and the apex: the ends of the axis about which the blade is most nearly a mirror image."""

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
_RAYS = 64


def orient(edge: Curve, stalk: Stalk | None) -> tuple[Curve, int, Stalk | None]:
    """The blade's outline from its base, the index of its apex, and the stalk if it is a petiole."""
    blade = resample(stalk.blade if stalk else edge, OUTLINE_POINTS)
    shape = _Shape(blade)
    if stalk and stalk.is_sure:
        return blade, shape.snap(shape.apex_from(0, stalk.direction)), stalk

    base, apex = shape.axis(stalk.slenderness if stalk else 0)
    if stalk and _apart(base, 0) <= 4:
        return blade, shape.snap(apex), stalk
    if stalk:
        return orient(edge, None)
    base = shape.snap(base)
    return shifted(blade, base), (shape.snap(apex) - base) % OUTLINE_POINTS, None


def _apart(one: Integers | int, other: Integers | int) -> Integers:
    apart: Integers = np.abs((one - other + _COUNT // 2) % _COUNT - _COUNT // 2)
    return apart


class _Shape:
    """A blade with unit area about its centroid, on a quarter of the points."""

    def __init__(self, blade: Curve) -> None:
        self.fine = (blade - centroid(blade)) / np.sqrt(abs(area(blade)))
        self.curve = smooth(self.fine, 2.0)[::_COARSE]
        self.swept = np.concatenate(([0], np.cumsum(sectors(self.curve))))
        self.point = (turning(self.curve, 3) + turning(self.curve, 10)) / 2
        self.reach = np.abs(self.curve).max()
        # The outermost point in each direction: a summary of the shape that ignores teeth.
        rays = np.exp(2j * np.pi * np.arange(_RAYS) / _RAYS)
        self.support = (self.curve[:, None] * rays.conj()).real.max(axis=0)

    def _fitness(self, bases: Integers, apexes: Integers) -> Floats:
        """How well each line from a base to an apex would serve as the midrib."""
        base, apex = self.curve[bases], self.curve[apexes]
        steps = (apexes - bases) % _COUNT
        side = (self.swept[apexes] - self.swept[bases]) % self.swept[-1]
        side += (apex.conj() * base).imag / 2
        length = np.abs(apex - base)
        fitness: Floats = (
            -2.0 * np.abs(2 * side - 1)
            - 3.0 * np.abs(2 * steps / _COUNT - 1)
            + 1.6 * length / (2 * self.reach)
            + 0.4 * np.clip(self.point[apexes], 0, 1.8)
            + 0.15 * np.clip(-self.point[apexes], 0, 1.0)
        )
        return fitness

    def apex_from(self, base: int, direction: complex = 0) -> int:
        apexes = (base + np.arange(_COUNT // 5, 4 * _COUNT // 5)) % _COUNT
        heading = self.curve[apexes] - self.curve[base]
        along = (heading * np.conj(direction)).real / (np.abs(heading) + 1e-9)
        return int(apexes[np.argmax(self._fitness(np.array(base), apexes) + 0.5 * along)])

    def axis(self, stub: float) -> tuple[int, int]:
        """Base and apex when no petiole shows them; `stub` is the slenderness of a stalk at 0."""
        corners = np.concatenate((peaks(self.point)[:8], peaks(-self.point)[:3]))
        ends = np.unique(np.concatenate((corners, peaks(np.abs(self.curve))[:2], [0] * (stub > 0))))
        pairs = [(int(end), self.apex_from(int(end))) for end in ends]
        claims = []
        for base, apex in pairs:
            claim = self._fitness(np.array(base), np.array(apex))
            claim += 0.3 * min(abs(self.point[base]), 1.5) - 6 * self._asymmetry(base, apex)
            claims.append(claim + (0.4 * stub if base == 0 else 0))
        base, apex = pairs[int(np.argmax(claims))]
        lean = self._baseness(base, apex) - self._baseness(apex, base)
        lean += stub * (int(_apart(base, 0) <= 4) - int(_apart(apex, 0) <= 4))
        return (base, apex) if lean >= 0 else (apex, base)

    def _asymmetry(self, base: int, apex: int) -> float:
        """The mean gap between one side and the mirror image of the other."""
        axis = self.curve[apex] - self.curve[base]
        upright = (shifted(self.curve, base) - self.curve[base]) * axis.conj() / abs(axis)
        steps = (apex - base) % _COUNT
        one, other = upright[:steps:2, None], upright[steps::2].conj()
        gaps = np.abs(one - other)
        return float(gaps.min(axis=0).mean() + gaps.min(axis=1).mean()) / 2

    def _baseness(self, end: int, other: int) -> float:
        """Leaves are mostly broader near the base, and notched there if anywhere."""
        axis = self.curve[other] - self.curve[end]
        centre = (-self.curve[end] / axis).real
        return float(-6 * centre - 0.3 * self.point[end])

    def snap(self, coarse: int) -> int:
        """The index in the full outline of the tip or notch at a coarse index."""
        near = coarse * _COARSE + np.arange(-8, 9)
        turn = turning(self.fine, 6)[near % OUTLINE_POINTS]
        pull = turn * np.sign(self.point[coarse]) - 0.002 * np.arange(-8, 9) ** 2
        return int(near[np.argmax(pull)] % OUTLINE_POINTS)
