"""The outlines, veins and colours of a drawn leaf, before it is painted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

import numpy as np

from leafkey.specimens.curves import Curve, Rng, arc, mirrored

Colour: TypeAlias = tuple[int, int, int]
"""A colour is blue, green and red, like the pixels of a picture."""


@dataclass(frozen=True, eq=False)
class Vein:
    """A vein, which tapers along its path from a `width` in leaf lengths."""

    path: Curve
    width: float


@dataclass(frozen=True, eq=False)
class Side:
    """The right half of a blade."""

    edge: Curve
    veins: list[Vein]
    teeth: Curve = field(default_factory=lambda: np.empty(0, complex))


@dataclass(frozen=True, eq=False)
class Geometry:
    """A leaf without its petiole: its outlines, its veins, and the tips of its teeth."""

    blades: list[Curve]
    """A simple leaf has one closed outline. A compound one has its leaflets' and its rachis's."""
    veins: list[Vein]
    teeth: Curve
    apex: complex

    @classmethod
    def of_sides(cls, draw_side: Callable[[], Side], midrib: float) -> Self:
        """Returns a blade whose halves are drawn separately, so that they differ a little."""
        right, left = draw_side(), draw_side()
        apex = complex(right.edge[-1])
        veins = right.veins + [Vein(mirrored(vein.path), vein.width) for vein in left.veins]
        return cls(
            blades=[np.r_[right.edge, mirrored(left.edge)[-2:0:-1]]],
            veins=[*veins, Vein(arc(0, apex, 0, 24), midrib)],
            teeth=np.r_[right.teeth, mirrored(left.teeth)],
            apex=apex,
        )

    def moved(self, move: Callable[[Curve], Curve]) -> Self:
        """Returns the leaf with `move` applied to all its points."""
        return replace(
            self,
            blades=[move(blade) for blade in self.blades],
            veins=[Vein(move(vein.path), vein.width) for vein in self.veins],
            teeth=move(self.teeth),
            apex=complex(move(np.array(self.apex))),
        )


@dataclass(frozen=True)
class LeafStyle:
    """The shape and colours of one species' leaves. Sizes are in leaf lengths."""

    geometry: Callable[[Rng], Geometry]
    petiole_length: float
    petiole_width: float
    blade_colour: Colour
    vein_colour: Colour
    petiole_colour: Colour
    puckering: float = 1.0
    """This scales how far the blade bulges between its veins."""
    reticulation: float = 1.0
    """This scales how plainly the net of finest veins shows."""


def stalk(path: Curve, start_width: float, end_width: float) -> Curve:
    """Returns the closed outline of a stalk that runs along the path."""
    tangent = np.gradient(path)
    across = 0.5j * tangent / np.abs(tangent) * np.linspace(start_width, end_width, len(path))
    outline: Curve = np.r_[path + across, (path - across)[::-1]]
    return outline


def side_veins(ends: Curve, slope: float, sag: float, width: float) -> list[Vein]:
    """Returns a vein from the midrib to each end, climbing `slope` for each step outwards."""
    starts = np.maximum(ends.imag - slope * ends.real, np.linspace(0.01, 0.3, len(ends)))
    return [Vein(arc(1j * y, end, sag), width) for y, end in zip(starts, ends, strict=True)]


def branches(vein: Vein, count: int, reach: float, rng: Rng) -> list[Vein]:
    """Returns `count` finer veins that leave a vein on alternate sides."""
    veinlets = []
    for number, share in enumerate(np.linspace(0.25, 0.85, count)):
        at = int(share * (len(vein.path) - 1))
        start, heading = vein.path[at], vein.path[at + 1] - vein.path[at]
        sign = (-1) ** number
        heading *= np.exp(1j * sign * rng.uniform(0.6, 0.9)) / abs(heading)
        path = arc(start, start + heading * reach * (1.25 - share), -0.08 * sign, 6)
        veinlets.append(Vein(path, 0.5 * vein.width))
    return veinlets
