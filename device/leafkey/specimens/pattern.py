"""A leaf as geometry and colours, before it is painted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

import numpy as np

from leafkey.specimens.curves import Curve, Rng, bow, mirrored

Colour: TypeAlias = tuple[int, int, int]
"""Blue, green, red, like the pixels of a picture."""


@dataclass(frozen=True, eq=False)
class Vein:
    path: Curve
    width: float
    """At its start, in leaf lengths. It tapers from there."""


@dataclass(frozen=True, eq=False)
class Side:
    """The right half of a blade."""

    edge: Curve
    veins: list[Vein]
    teeth: Curve = field(default_factory=lambda: np.empty(0, complex))


@dataclass(frozen=True, eq=False)
class Pattern:
    blades: list[Curve]
    """One closed outline; for a compound leaf, those of its leaflets and its rachis."""
    veins: list[Vein]
    teeth: Curve
    apex: complex

    @classmethod
    def of_sides(cls, draw_side: Callable[[], Side], midrib: float) -> Self:
        """A blade whose halves are drawn one after the other, so that they differ a little."""
        right, left = draw_side(), draw_side()
        apex = complex(right.edge[-1])
        veins = right.veins + [Vein(mirrored(vein.path), vein.width) for vein in left.veins]
        return cls(
            blades=[np.r_[right.edge, mirrored(left.edge)[-2:0:-1]]],
            veins=[*veins, Vein(bow(0, apex, 0, 24), midrib)],
            teeth=np.r_[right.teeth, mirrored(left.teeth)],
            apex=apex,
        )

    def moved(self, move: Callable[[Curve], Curve]) -> Self:
        return replace(
            self,
            blades=[move(blade) for blade in self.blades],
            veins=[Vein(move(vein.path), vein.width) for vein in self.veins],
            teeth=move(self.teeth),
            apex=complex(move(np.array(self.apex))),
        )


@dataclass(frozen=True)
class Tree:
    """How the leaves of one species are drawn."""

    pattern: Callable[[Rng], Pattern]
    petiole_length: float
    """In leaf lengths, as is the width."""
    petiole_width: float
    blade_colour: Colour
    vein_colour: Colour
    petiole_colour: Colour
    quilting: float = 1.0
    """How much the blade puffs up between its veins."""
    netting: float = 1.0
    """How plainly the finest veins show."""


def stalk(path: Curve, start_width: float, end_width: float) -> Curve:
    """The closed outline of a stalk that runs along the path."""
    tangent = np.gradient(path)
    across = 0.5j * tangent / np.abs(tangent) * np.linspace(start_width, end_width, len(path))
    outline: Curve = np.r_[path + across, (path - across)[::-1]]
    return outline


def side_veins(ends: Curve, slope: float, sag: float, width: float) -> list[Vein]:
    """A vein from the midrib to each end, climbing `slope` for each step outwards."""
    starts = np.maximum(ends.imag - slope * ends.real, np.linspace(0.01, 0.3, len(ends)))
    return [Vein(bow(1j * y, end, sag), width) for y, end in zip(starts, ends, strict=True)]


def branches(vein: Vein, count: int, reach: float, rng: Rng) -> list[Vein]:
    """Finer veins that leave a vein on alternate sides."""
    twigs = []
    for number, share in enumerate(np.linspace(0.25, 0.85, count)):
        at = int(share * (len(vein.path) - 1))
        start, heading = vein.path[at], vein.path[at + 1] - vein.path[at]
        hand = (-1) ** number
        heading *= np.exp(1j * hand * rng.uniform(0.6, 0.9)) / abs(heading)
        path = bow(start, start + heading * reach * (1.25 - share), -0.08 * hand, 6)
        twigs.append(Vein(path, 0.5 * vein.width))
    return twigs
