"""What a species looks like, kept to explain answers: its usual traits and its average leaf.

Nothing here is used to rank species.

A side is a complex path from the base, at 0, to the apex, at 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.core.errors import FloraError
from leafkey.margin.sequence import Margin
from leafkey.vision.curves import Curve, resample_path
from leafkey.vision.descriptors.traits import Anatomy, Traits, dissect
from leafkey.vision.leaf import Leaf

_KEPT_SHARE = 0.7
_MOST_KEPT = 60
_ROUNDS = 3
_HEADING_WEIGHT = 0.02
_STEP_COSTS = np.array([0.004, 0, 0.002, 0.008])
"""The cost of moving on by 0, 1, 2 or 3 points of a side between two points of the average."""


def mean_side(sides: Curve, lobed: bool) -> Curve:
    """Returns the mean of some sides, less outliers such as those of a leaf taken upside down."""
    centre = np.median(sides.real, axis=0) + 1j * np.median(sides.imag, axis=0)
    nearest_first = np.argsort(np.abs(sides - centre).sum(axis=1), kind="stable")
    kept = sides[nearest_first[: min(int(np.ceil(_KEPT_SHARE * len(sides))), _MOST_KEPT)]]
    if not lobed:
        return blend_sides(kept[0], kept, np.ones(len(kept)), lobed)
    # The seed only decides which points are averaged together, and so the number of lobes.
    seeds = kept[:: max(1, len(kept) // 12)]
    mean: Curve = min(seeds, key=lambda seed: float(np.median(_match(seed, kept)[1])))
    for _ in range(_ROUNDS):
        mean = blend_sides(mean, kept, np.ones(len(kept)), lobed)
    return mean


def blend_sides(guide: Curve, sides: Curve, weights: Floats, lobed: bool) -> Curve:
    """Returns the weighted mean of some sides. Lobed ones are first warped to match the guide."""
    if lobed:
        sides = np.take_along_axis(sides, _match(guide, sides)[0], axis=1)
    return resample_path(np.average(sides, axis=0, weights=weights), len(guide))


def _match(guide: Curve, sides: Curve) -> tuple[Integers, Floats]:
    """Returns each side's point for each of the guide's, and its cost, by dynamic time warping."""
    count, reach = len(guide), len(_STEP_COSTS) - 1
    headings, guide_headings = _headings(sides), _headings(guide)
    totals = np.full((len(sides), reach + count), np.inf)
    totals[:, reach] = 0
    steps = np.zeros((count, *sides.shape), np.intp)
    for at in range(1, count):
        options = np.stack(
            [totals[:, reach - step :][:, :count] + cost for step, cost in enumerate(_STEP_COSTS)]
        )
        steps[at] = options.argmin(axis=0)
        misfit = np.abs(sides - guide[at]) ** 2
        misfit += _HEADING_WEIGHT * np.abs(headings - guide_headings[at]) ** 2
        totals[:, reach:] = options.min(axis=0) + misfit

    matches = np.full(sides.shape, count - 1)
    for at in range(count - 1, 0, -1):
        matches[:, at - 1] = matches[:, at] - steps[at, np.arange(len(sides)), matches[:, at]]
    return matches, totals[:, -1]


def _headings(sides: Curve) -> Curve:
    headings: Curve = np.exp(1j * np.angle(np.gradient(sides, axis=-1)))
    return headings


# The file format: each trait is stored in 255 steps between these two.
_LOWEST = np.array(Traits(*[0] * len(Traits._fields))._replace(apex_taper=-127, toothed_from=-0.5))
_HIGHEST = np.array(
    Traits(
        cut=1.02,
        divisions=63.75,
        fork=1,
        intricacy=10,
        breadth=2.55,
        widest_at=1,
        base_angle=360,
        apex_angle=360,
        apex_taper=128,
        teeth=63.75,
        tooth_depth=0.05,
        tooth_spacing=0.3,
        tooth_lean=1,
        tooth_point=1,
        tooth_doubling=2,
        toothed_from=1,
    )
)
_STEP = (_HIGHEST - _LOWEST) / 255
_TRAITS = len(_STEP)
_RANKS = 4
_LAYOUT_LOWEST, _LAYOUT_STEP = -0.5, 2 / 255
_SIDE_POINTS = 96
_HARMONICS = np.arange(1, 63)
_CHORD = np.linspace(0, 1, _SIDE_POINTS)
_SINES = np.sin(np.pi * _HARMONICS[:, None] * _CHORD)

PORTRAIT_BYTES = 2 * _TRAITS + 3 * _RANKS + 2 * len(_HARMONICS)


@dataclass(frozen=True, eq=False)
class Portrait:
    """A species' usual traits and its average leaf.

    Points are complex, with the base at 0 and the apex at 1.
    """

    typical: Traits
    spread: Traits
    """Each trait's standard deviation, from the quartiles so that odd leaves do not count."""
    side: Curve
    """One side of the average blade, or of the average leaflet, without its teeth."""
    layout: Floats
    """Rows of side leaflets or lobes, from the lowest to the highest: the height at which one
    leaves the midrib, and the height and reach of its tip."""


def sketch(leaf: Leaf, margin: Margin) -> Floats:
    """Returns all that `portray` needs to know of one leaf, as one row of numbers."""
    anatomy = dissect(leaf, margin)
    sides = np.concatenate([resample_path(side, _SIDE_POINTS) for side in anatomy.sides])
    traits = np.clip(anatomy.traits, _LOWEST, _HIGHEST)
    parts = traits, _layout(anatomy).ravel(), sides.real, sides.imag
    return np.concatenate(parts).astype(np.float32)


def portray(sketches: Floats | Sequence[Floats]) -> Portrait:
    """Returns a species' portrait from its leaves' sketches: median traits and a mean side."""
    traits, layouts, heights, reaches = np.split(
        np.asarray(sketches, float), np.cumsum([_TRAITS, 3 * _RANKS, 2 * _SIDE_POINTS]), axis=1
    )
    # A leaflet cannot be averaged with a whole blade, so the commoner form speaks for the species.
    leaves = [Traits(*row) for row in traits]
    middle = sorted(leaves)[len(leaves) // 2]
    alike = np.array([_form(leaf) == _form(middle) for leaf in leaves])
    low, high = np.percentile(traits, [25, 75], axis=0)
    sides = (heights + 1j * reaches)[alike].reshape(-1, _SIDE_POINTS)
    return Portrait(
        Traits(*np.median(traits[alike], axis=0).tolist()),
        Traits(*((high - low) / 1.35).tolist()),
        mean_side(sides, middle.lobed),
        np.median(layouts[alike], axis=0).reshape(_RANKS, 3),
    )


def blend(portrait: Portrait, weight: float, other: Portrait, other_weight: float) -> Portrait:
    """Returns the weighted mean of two portraits.

    Nearly what `portray` would make of both sets of leaves, given how many each held.
    """
    both, weights = (portrait, other), np.array([weight, other_weight], float)
    main = both[weights.argmax()]
    if _form(portrait.typical) != _form(other.typical):
        return main
    typicals = np.array([one.typical for one in both])
    typical = np.average(typicals, axis=0, weights=weights)
    variances = np.square([one.spread for one in both]) + (typicals - typical) ** 2
    return Portrait(
        Traits(*typical.tolist()),
        Traits(*np.sqrt(np.average(variances, axis=0, weights=weights)).tolist()),
        blend_sides(main.side, np.array([one.side for one in both]), weights, main.typical.lobed),
        np.average([one.layout for one in both], axis=0, weights=weights),
    )


def pack_portraits(portraits: Sequence[Portrait]) -> Integers:
    """Returns the portraits quantised to bytes, a row of `PORTRAIT_BYTES` for each."""
    rows = np.array([_pack(portrait) for portrait in portraits]).reshape(-1, PORTRAIT_BYTES)
    packed: Integers = np.clip(np.rint(rows), 0, 255).astype(np.uint8)
    return packed


def unpack_portraits(packed: Integers) -> tuple[Portrait, ...]:
    """Returns the portraits that `pack_portraits` made. Raises `FloraError` if they are damaged."""
    if packed.dtype != np.uint8 or packed.shape[1:] != (PORTRAIT_BYTES,):
        raise FloraError("the flora's portraits are damaged; copy or train it again")
    return tuple(_unpack(row) for row in packed.astype(float))


def _pack(portrait: Portrait) -> Floats:
    # A sine series keeps both ends in place, and rounding it bends the side without jagging it.
    waves = _SINES @ (portrait.side - _CHORD) * 2 / (_SIDE_POINTS - 1) * _HARMONICS / 2
    parts = np.concatenate((waves.real, waves.imag))
    return np.concatenate(
        (
            (np.array(portrait.typical) - _LOWEST) / _STEP,
            np.array(portrait.spread) / _STEP,
            (portrait.layout.ravel() - _LAYOUT_LOWEST) / _LAYOUT_STEP,
            128 + 127 * np.sign(parts) * np.sqrt(np.abs(parts)),
        )
    )


def _unpack(row: Floats) -> Portrait:
    typical, spread, layout, roots = np.split(row, np.cumsum([_TRAITS, _TRAITS, 3 * _RANKS]))
    along, across = ((roots - 128) * np.abs(roots - 128) / 127**2).reshape(2, -1)
    return Portrait(
        Traits(*(_LOWEST + typical * _STEP).tolist()),
        Traits(*(spread * _STEP).tolist()),
        _CHORD + (along + 1j * across) * 2 / _HARMONICS @ _SINES,
        (_LAYOUT_LOWEST + layout * _LAYOUT_STEP).reshape(_RANKS, 3),
    )


def _form(traits: Traits) -> tuple[bool, bool]:
    return traits.lobed, traits.compound


def _layout(anatomy: Anatomy) -> Floats:
    tips = anatomy.tips
    terminal = np.abs(tips - 1).argmin()
    rows = np.stack((anatomy.feet, tips.real, np.abs(tips.imag)), axis=1)
    sides = [side for side in (rows[:terminal], rows[:terminal:-1]) if len(side)]
    if not sides:
        return np.zeros((_RANKS, 3))
    side = max(sides, key=len)
    return resample_layout(side, _RANKS)


def resample_layout(layout: Floats, count: int) -> Floats:
    """Returns a `Portrait.layout` interpolated to `count` leaflets a side."""
    ranks, wanted = np.linspace(0, 1, len(layout)), np.linspace(0, 1, count)
    return np.stack([np.interp(wanted, ranks, column) for column in layout.T], axis=1)
