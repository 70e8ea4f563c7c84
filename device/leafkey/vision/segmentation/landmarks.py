"""The base and the apex: the ends of the axis that best divides the blade into mirror images."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.native.curves import Blade, turnings
from leafkey.vision.curves import (
    Curve,
    area,
    as_points,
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
from leafkey.vision.segmentation.petiole import Stalk, hull_area, ramp

_COUNT = Blade.POINTS
_COARSE = OUTLINE_POINTS // _COUNT
_SPANS = (2, 8, 24)
_LONGEST_LOBE_TIP = 8
"""The greatest `Stalk.slenderness` of what may be a lobe's tip, in widths."""

# How much each sign counts towards a line being the axis, from its base to its apex, in a blade
# that is unlobed, lobed and broad, or lobed and long. `python -m models.fit_axis` fits the last two
# columns. The first is adapted from a regression on upright scans as well as on cut leaves.
AXIS_WEIGHTS = {
    "stalk": (3.0, 0.35, 0.22),
    "uneven area": (4.4, -0.5, 0.3),
    "uneven edge": (-6.5, -4.3, -1.38),
    "length": (3.7, 4.18, 4.61),
    "asymmetry": (-31.9, -36.87, -24.56),
    "centre": (-2.8, 11.24, 2.83),
    "teeth lean": (3.9, 2.73, 3.36),
    "lobes lean": (0.9, 4.06, 1.5),
    "hidden from base": (0.0, -10.44, 2.25),
    "hidden from apex": (0.0, 17.48, 6.5),
    "base point 2": (-0.1, 0.2, -1.01),
    "base notch 2": (0.5, 0.41, 0.65),
    "base point 8": (-0.3, -0.94, -0.89),
    "base notch 8": (0.8, -0.54, -0.48),
    "base point 24": (0.0, -0.58, 0.26),
    "base notch 24": (1.0, -0.46, -1.37),
    "apex point 2": (1.2, -0.65, 0.29),
    "apex notch 2": (0.4, 1.12, 0.21),
    "apex point 8": (0.4, -0.36, -0.53),
    "apex notch 8": (-0.3, 0.2, -0.09),
    "apex point 24": (0.2, 0.54, 0.31),
    "apex notch 24": (-0.5, 0.23, 0.92),
}
_WEIGHTS = np.array(list(AXIS_WEIGHTS.values()))


class Axes(NamedTuple):
    """The lines that might be a blade's axis, and what there is to choose between them."""

    bases: Curve
    apexes: Curve
    signs: dict[str, Floats]
    """The value of each sign for each line, by the sign's name."""
    form: Floats
    """How far the blade is unlobed, lobed and broad, and lobed and long. These add up to 1."""


def candidate_axes(edge: Curve, stalk: Stalk | None) -> Axes | None:
    """Returns the axes that `orient` chooses from, or None if the stalk leaves no choice."""
    blade = resample(stalk.blade if stalk else edge, OUTLINE_POINTS)
    shape = _Shape(blade)
    if stalk and shape.starts_at_base(stalk):
        return None
    choice, ends = _Choice(shape, stalk), blade[::_COARSE]
    return Axes(ends[choice.bases], ends[choice.apexes], choice.signs(), shape.form)


def orient(edge: Curve, stalk: Stalk | None) -> tuple[Curve, int, Stalk | None]:
    """Returns the blade's outline from its base, its apex's index, and any petiole."""
    blade = resample(stalk.blade if stalk else edge, OUTLINE_POINTS)
    shape = _Shape(blade)
    if stalk and shape.starts_at_base(stalk):
        return blade, shape.apex_along(stalk), stalk

    choice = _Choice(shape, stalk)
    bases, apexes, signs = choice.bases, choice.apexes, choice.signs()
    scores = _WEIGHTS @ shape.form @ np.array([signs[name] for name in AXIS_WEIGHTS])
    best = int(np.argmax(scores))
    if stalk and _at_start(bases[best]):
        return blade, shape.apex_along(stalk) if stalk.is_sure else shape.snap(apexes[best]), stalk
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
    """Returns the indices once each, in order. `np.unique` would import numpy.ma, slowly."""
    return np.array(sorted(set(indices)), np.intp)


class _Shape:
    """A blade with unit area about its centroid, mostly seen through a quarter of its points."""

    def __init__(self, blade: Curve) -> None:
        self.fine = (blade - centroid(blade)) / np.sqrt(abs(area(blade)))
        self.curve = smooth(self.fine, 2.0)[::_COARSE]
        self.turns = turnings(self.curve, _SPANS).T
        self.point = self.turns[:, :2] @ (0.4, 0.6)
        swept = np.concatenate(([0], np.cumsum(sectors(self.curve))))
        # Among a compound leaf's many points, being one says little.
        self.blade = Blade(self.curve, swept, self.point, min(1, 8 / perimeter(self.curve)))

    @cached_property
    def form(self) -> Floats:
        """The blade's shares, adding up to 1, in: unlobed, lobed and broad, lobed and long."""
        lobed = ramp(hull_area(self.curve), 1.12, 1.24)
        # The second moments give 0 for a round or star-shaped outline, and 1 for a line.
        elongation = abs(self.curve @ self.curve) / np.vdot(self.curve, self.curve).real
        long = ramp(float(elongation), 0.3, 0.55)
        return np.array([1 - lobed, lobed * (1 - long), lobed * long])

    def starts_at_base(self, stalk: Stalk) -> bool:
        """Returns whether the stalk that was cut off here settles the matter by itself."""
        # The drawn-out tip of a palmate lobe, once it curls, is as slender as a short petiole.
        return stalk.is_sure and (stalk.slenderness >= _LONGEST_LOBE_TIP or self.form[1] <= 0.5)

    def apexes_from(self, bases: Integers) -> Integers:
        """Returns each base's best apex: far off, pointed, and with equal leaf on each side."""
        return np.array([self.blade.apex_from(base) for base in bases])

    def apex_along(self, petiole: Stalk) -> int:
        """Returns the apex's index in the full outline, which starts where the petiole was cut."""
        return self.snap(self.blade.apex_from(0, petiole.direction))

    def snap(self, coarse: int) -> int:
        """Returns the index in the full outline of the tip or notch at a coarse index."""
        reach, span = 8, 6
        offsets = np.arange(-reach - span, reach + span + 1)
        near = (coarse * _COARSE + offsets) % OUTLINE_POINTS
        pull = turning(self.fine[near], span) * np.sign(self.point[coarse]) - 0.006 * offsets**2
        return int(near[span + pull[span:-span].argmax()])


class _Choice:
    """The lines worth weighing when no petiole shows the base, as indices into the coarse curve."""

    def __init__(self, shape: _Shape, stalk: Stalk | None) -> None:
        self.shape, self.curve, self.stalk = shape, shape.curve, stalk
        self.lobing = 1 - shape.form[0]
        self.hidden = self._hidden() if self.lobing else np.zeros(_COUNT)
        self.bases, self.apexes = self._lines()

    def _hidden(self) -> Floats:
        """The area, for each point, swept backwards by a ray from it that follows the outline.

        It is 0 if the whole edge can be seen from there without leaving the blade. Palmate lobes
        spread from the base, so from anywhere else some of them hide the others.
        """
        edge = self.curve[::2]
        steps = shifted(edge, 1) - edge
        backwards = as_points(self.curve) @ as_points(-0.5j * steps).T
        backwards -= sectors(edge).astype(np.float32)
        hidden: Floats = np.maximum(backwards, 0, out=backwards).sum(axis=1)
        return hidden

    def _lines(self) -> tuple[Integers, Integers]:
        shape = self.shape
        tips = peaks(shape.point)
        far = tips[np.argsort(-shape.turns[tips, 2])[:3]]
        notches = peaks(-shape.point)[:3]
        notches = notches[shape.point[notches] < -0.3]
        ends = _distinct([*([0] if self.stalk else []), *tips[:7], *far, *notches] or [0])
        others = shape.apexes_from(ends)
        # A base may be neither a tip nor a notch: it faces the apex, or its lobes spread from it.
        centres = peaks(-self.hidden)[:2]
        backs = _distinct([*others, *centres])
        bases = np.concatenate((ends, backs))
        apexes = np.concatenate((others, shape.apexes_from(backs)))
        # A narrow leaf runs from end to end, however it bends.
        lengths = np.abs(self.curve[apexes] - self.curve[bases])
        narrow = lengths.max() > 1.9 and self.lobing < 0.5
        long_enough = lengths >= 0.975 * lengths.max() * narrow
        return bases[long_enough], apexes[long_enough]

    def signs(self) -> dict[str, Floats]:
        bases, apexes = self.bases, self.apexes
        axes = self.curve[apexes] - self.curve[bases]
        lengths = np.abs(axes)
        uneven_area, uneven_edge = np.array([*map(self.shape.blade.unevenness, bases, apexes)]).T
        slenderness = _at_start(bases) * (self.stalk.slenderness if self.stalk else 0.0)
        signs = {
            "stalk": slenderness,
            "uneven area": uneven_area,
            "uneven edge": uneven_edge,
            "length": lengths / lengths.max(),
            "asymmetry": self._asymmetry(bases, axes),
            "centre": (-self.curve[bases] / axes).real,
            "teeth lean": self._lean(bases, apexes, 1, 8),
            "lobes lean": self._lean(bases, apexes, 5, 30),
            "hidden from base": self.lobing * np.sqrt(self.hidden[bases] + 0.01),
            "hidden from apex": self.lobing * np.sqrt(self.hidden[apexes] + 0.01),
        }
        for end, at in (("base", bases), ("apex", apexes)):
            turns = self.shape.turns[at].T
            points, notches = np.maximum(turns, 0), np.maximum(-turns, 0)
            for span, point, notch in zip(_SPANS, points, notches, strict=True):
                signs[f"{end} point {span}"], signs[f"{end} notch {span}"] = point, notch
        return signs

    def _asymmetry(self, bases: Integers, axes: Curve) -> Floats:
        """Returns the mean gap between the outline and its mirror image in each axis."""
        edge, starts = self.curve[::2], self.curve[bases, None]
        mirrored = (starts + (edge[::4] - starts).conj() * (axes / axes.conj())[:, None]).ravel()
        # The squared distances as one matrix product: |a - b|^2 = |a|^2 + |b|^2 - 2 a.b
        squares = as_points(-2 * edge) @ as_points(mirrored).T
        squares += np.abs(edge).astype(np.float32)[:, None] ** 2
        nearest = np.maximum(squares.min(axis=0) + np.abs(mirrored) ** 2, 0)
        gaps: Floats = np.sqrt(nearest).reshape(len(bases), -1).mean(axis=1)
        return gaps

    def _lean(self, bases: Integers, apexes: Integers, fine: float, coarse: float) -> Floats:
        """Returns the skew of the edge along each axis. Teeth fall steeply towards the apex."""
        detail, trend = (smooth(self.shape.fine, sigma) for sigma in (fine, coarse))
        swerve = np.angle((shifted(detail, 1) - detail) * (shifted(trend, 1) - trend).conj())
        skew = np.minimum(np.maximum(swerve, -1), 1) ** 3
        total = np.concatenate(([0], np.cumsum(skew))) / (np.abs(skew).sum() + 3)
        outward = total[apexes * _COARSE] - total[bases * _COARSE] + total[-1] * (apexes < bases)
        lean: Floats = 2 * outward - total[-1]
        return lean
