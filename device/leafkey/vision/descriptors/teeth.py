"""Finding every tooth and pit of a leaf in the curvature scale space.

The outline's turning is blurred at ever coarser scales. Each extremum is followed from fine to
coarse: the last scale that it survives is its size, and its mean curvature is its sharpness.
"""

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.margin.distance import Weights
from leafkey.margin.median import pair_median
from leafkey.margin.sequence import MAX_SYMBOLS, SCALE, Margin, Symbols
from leafkey.native import curves as native
from leafkey.native.outline import measure_sides
from leafkey.vision.curves import Curve, as_curve, perimeter, smooth, turning
from leafkey.vision.descriptors.signals import clipped
from leafkey.vision.leaf import OUTLINE_POINTS, Leaf

WEIGHTS = Weights(curvature=1.2, scale=30.0, position=0.15)
"""The edit weights, within sampling error of the best that models/fit_edit_weights.py finds."""

SIGMAS = 1.5 * 2 ** (np.arange(13) / 3)
"""The scales, in outline points."""
_FLOORS = 0.02 + np.pi * SIGMAS / OUTLINE_POINTS
"""The least curvature of a symbol at each scale. It keeps the faint waves that tell untoothed
leaves apart. The second term is half the curvature of a circle."""
_REACHES = np.ceil(0.7 * SIGMAS).astype(np.int32)
_SEED_SCALES = 12
_SHORTEST_CHAIN = 1.0
_END_ZONE = 0.02
"""The share of each side, at the base and at the apex, that holds no teeth."""


def scale_space(curve: Curve) -> Floats:
    """Returns the curvature scale space: curvature times scale, a row for each of `SIGMAS`.

    A corner gives one value in all rows.
    """
    return native.scale_space(turning(smooth(curve, 0.7), 1), SIGMAS)


def read_margin(leaf: Leaf) -> Margin:
    """Returns a leaf's teeth and pits, as the extrema of its curvature scale space."""
    return margin_in(scale_space(as_curve(leaf.upright())), leaf)


def margin_in(space: Floats, leaf: Leaf) -> Margin:
    """Does as `read_margin`, given the scale space of the upright leaf."""
    curve = as_curve(leaf.upright())
    chains = native.link_extrema(space, _FLOORS, _REACHES, _SEED_SCALES)
    chains = chains[chains[:, 2] - chains[:, 4] >= _SHORTEST_CHAIN]
    found_at, _, last, total, first = chains[chains[:, 0].argsort()].T
    at = found_at.astype(np.intp)

    _, step = _extent_and_step(curve)
    sharpness = clipped(total / (np.floor(last) - first + 1), -1, 1)
    size = np.minimum(SIGMAS[0] * 2 ** (last / 3) * step, 1)
    height = clipped(-curve.imag[at], 0, 1)
    symbols = np.array((sharpness, size, height), np.float32).T

    left = _side(symbols, at / leaf.apex_index)
    right = _side(symbols, (OUTLINE_POINTS - at) / (OUTLINE_POINTS - leaf.apex_index))[::-1]
    sides = symbols[left], symbols[right]
    return Margin(*sides, at[left], at[right], pair_median(*sides, WEIGHTS))


def measure_symbols(leaf: Leaf, margin: Margin, space: Floats) -> Floats:
    """Returns a row for each tooth and pit, with a column for each `Attribute`.

    The left side comes first. Each side runs from the base to the apex, which are symbols too.
    """
    curve, inner = as_curve(leaf.upright()), np.s_[: MAX_SYMBOLS - 2]
    sides = (
        (margin.left_at[inner], margin.left[inner]),
        (margin.right_at[inner], margin.right[inner]),
    )
    return measure_sides(curve, space, leaf.apex_index, _extent_and_step(curve), sides)


def _extent_and_step(curve: Curve) -> tuple[float, float]:
    """Returns an upright outline's greater side, and its points' spacing as a share of that."""
    xs, ys = curve.real.copy(), curve.imag.copy()
    extent = max(1.0, float(xs.max() - xs.min()), float(ys.max() - ys.min()))
    return extent, perimeter(curve) / OUTLINE_POINTS / extent


def _side(symbols: Symbols, along: Floats) -> Integers:
    """Returns the symbols between a side's two end zones: the largest, if there are too many."""
    chosen = ((along > _END_ZONE) & (along < 1 - _END_ZONE)).nonzero()[0]
    if len(chosen) > MAX_SYMBOLS:
        chosen = np.sort(chosen[np.argsort(-symbols[chosen, SCALE])[:MAX_SYMBOLS]])
    return chosen
