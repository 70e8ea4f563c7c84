"""The parts of a traced leaf, and their sizes in millimetres, as docs/measuring.md defines them."""

from dataclasses import asdict, dataclass

import numpy as np

from leafkey.core.arrays import Points
from leafkey.vision.curves import Curve, area, as_curve, perimeter, resample_path
from leafkey.vision.leaf import Leaf
from leafkey.vision.measuring.holes import Hole, find_holes
from leafkey.vision.measuring.teeth import Projection, find_projections, smooth_edge

_WIDTH_BANDS = 50
_BANDS_A_SPAN = 6
"""How many bands apart the two sides' outermost points may be, since lobes often alternate."""


@dataclass(frozen=True)
class Measurements:
    """One leaf's size, rounded. Lengths and areas are the blade's, without the petiole."""

    area_mm2: float
    """The blade's area without its holes."""
    length_mm: float
    width_mm: float
    perimeter_mm: float
    petiole_mm: float
    """The petiole's length, or 0 if there is none."""
    hole_area_mm2: float
    teeth: int
    lobes: int
    teeth_per_cm: float
    """The teeth in a centimetre of the internal perimeter: the blade's with its teeth cut off."""
    tooth_height_mm: float | None
    """The teeth's mean height. Like their mean area below, it is None if there are no teeth."""
    tooth_area_mm2: float | None

    def to_json(self) -> dict[str, float | int | None]:
        """The fields by name, as `leafkey measure --json` gives them."""
        return asdict(self)


@dataclass(frozen=True, eq=False)
class Anatomy:
    """The parts of a leaf that are measured, in its picture's pixels."""

    edge: Curve
    length: tuple[complex, complex]
    """The ends of a line as long as the blade, along its axis."""
    width: tuple[complex, complex]
    petiole_length: float
    holes: list[Hole]
    teeth: list[Projection]
    lobes: list[Projection]

    @classmethod
    def of(cls, leaf: Leaf) -> "Anatomy":
        """The parts of a traced leaf."""
        edge = smooth_edge(leaf)
        projections = find_projections(leaf, edge)
        return cls(
            edge,
            *_length_and_width(leaf, edge),
            _stalk_length(leaf.petiole),
            find_holes(leaf),
            [one for one in projections if not one.is_lobe],
            [one for one in projections if one.is_lobe],
        )

    @property
    def tissue_area(self) -> float:
        """The area within the outline, less all where the sheet shows through."""
        return abs(area(self.edge)) - sum(hole.area for hole in self.holes)

    @property
    def hole_area(self) -> float:
        """The area of the holes that are not gaps between leaflets."""
        return sum(hole.area for hole in self.holes if not hole.is_gap)

    @property
    def hole_share(self) -> float:
        """The holes' share of the blade as it was before it had any."""
        return self.hole_area / (self.tissue_area + self.hole_area)

    def measured(self, mm_per_pixel: float) -> Measurements:
        """The parts' sizes at a scale."""

        def mm(pixels: float) -> float:
            return round(float(pixels * mm_per_pixel), 2)

        def mm2(pixels: float) -> float:
            return mm(pixels * mm_per_pixel)

        around = perimeter(self.edge)
        internal_cm = mm(around - sum(tooth.extra_edge for tooth in self.teeth)) / 10
        count = len(self.teeth)
        return Measurements(
            area_mm2=mm2(self.tissue_area),
            length_mm=mm(abs(self.length[1] - self.length[0])),
            width_mm=mm(abs(self.width[1] - self.width[0])),
            perimeter_mm=mm(around),
            petiole_mm=mm(self.petiole_length),
            hole_area_mm2=mm2(self.hole_area),
            teeth=count,
            lobes=len(self.lobes),
            teeth_per_cm=round(count / internal_cm, 2),
            tooth_height_mm=mm(sum(tooth.height for tooth in self.teeth) / count)
            if count
            else None,
            tooth_area_mm2=mm2(sum(tooth.area for tooth in self.teeth) / count) if count else None,
        )


def _length_and_width(
    leaf: Leaf, edge: Curve
) -> tuple[tuple[complex, complex], tuple[complex, complex]]:
    base = complex(*leaf.base)
    axis = (complex(*leaf.apex) - base) / leaf.length
    turned = (edge - base) / axis
    along, across = turned.real, turned.imag
    low, high = along.min(), along.max()
    # Band by band, so that a bent leaf is not as wide as its bend.
    bands = ((along - low) / (high - low) * _WIDTH_BANDS).astype(np.intp)
    spans = (across[(bands >= at) & (bands < at + _BANDS_A_SPAN)] for at in range(_WIDTH_BANDS))
    widest = max((span for span in spans if len(span)), key=np.ptp)
    level = along[np.isin(across, (widest.min(), widest.max()))].mean()

    def placed(*ends: complex) -> tuple[complex, complex]:
        return base + axis * ends[0], base + axis * ends[1]

    return placed(low, high), placed(level + 1j * widest.min(), level + 1j * widest.max())


def _stalk_length(outline: Points) -> float:
    """The length of a strip, however it bends, from its area and its edge along three sides."""
    if len(outline) < 3:
        return 0.0
    sides = resample_path(as_curve(outline), max(8, len(outline) // 3))
    edge, surface = np.abs(np.diff(sides)).sum(), abs(area(sides))
    return float(edge + np.sqrt(max(edge**2 - 8 * surface, 0))) / 4
