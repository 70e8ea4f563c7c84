"""Teeth and pits as symbols, a margin as sequences of them, and the edge that they stand for."""

from enum import IntEnum, auto
from typing import NamedTuple, TypeAlias

import numpy as np

from leafkey.core.arrays import Floats, Integers, Points

Symbols: TypeAlias = Floats
"""An array of N x 3 float32, from base to apex, in the columns below."""

CURVATURE = 0
"""The column of sharpness, from -1 to 1: positive for a tooth, and negative for a pit."""
SCALE = 1
"""The column of size: the coarsest smoothing that it survives, as a share of the leaf's size."""
POSITION = 2
"""The column of height along the axis, from 0 at the base to 1 at the apex."""

MAX_SYMBOLS = 255
_EVIDENT_CURVATURE, _EVIDENT_PER_SCALE = 0.075, 2
"""The sharpness that an evident symbol exceeds, and how that rises with its scale."""


def is_evident(symbols: Symbols) -> Integers:
    """Returns which symbols a person would call a tooth or a pit, and not a faint wave."""
    evident: Integers = (
        np.abs(symbols[:, CURVATURE]) > _EVIDENT_CURVATURE + _EVIDENT_PER_SCALE * symbols[:, SCALE]
    )
    return evident


class Margin(NamedTuple):
    """The teeth and pits on both sides of one leaf, as seen with its apex up."""

    left: Symbols
    right: Symbols
    left_at: Integers
    """The index in `Leaf.outline` of each symbol of `left`."""
    right_at: Integers
    merged: Symbols
    """The pair median of the two sides: the sequence that is compared with a species."""


class Attribute(IntEnum):
    """Lengths are logarithms of shares of the leaf's size. Scales are numbered by octave."""

    SIDE = 0
    """The side that it is on: 0 for the left and 1 for the right."""
    ALONG = auto()
    """The share of its side's length that lies between the base and it."""
    HEIGHT = auto()
    OUTWARD = auto()
    """This and `DOWNWARD` give the direction of the edge here, on its way to the apex."""
    DOWNWARD = auto()
    OFFSET = auto()
    """The distance from the axis."""
    SIZE = auto()
    WIDTH = auto()
    """The length of the edge between its two neighbours."""
    SPACING = auto()
    """The length of the edge between their neighbours."""
    FLANK_RATIO = auto()
    """The ratio of the edge from the neighbour before it to that to the neighbour after."""
    RISE = auto()
    """The height of its tip above the chord across its foot, as a share of that chord."""
    LEAN = auto()
    """The offset of its tip along that chord."""
    TILT = auto()
    """The angle of that chord to the direction of the edge."""
    SHARPNESS = auto()
    """The sharpness, which is positive for a tooth and negative for a pit."""
    SHARPNESS_BEFORE = auto()
    SHARPNESS_AFTER = auto()
    BEND_1 = auto()
    """The curvature at its tip."""
    BEND_2 = auto()
    BEND_3 = auto()
    BEND_4 = auto()
    BEND_5 = auto()
    SKEW_1 = auto()
    """The curvature of its upper flank, less that of its lower."""
    SKEW_2 = auto()
    SKEW_3 = auto()
    SKEW_4 = auto()
    FLANKS_1 = auto()
    """The curvature of both flanks together: hollow beside a spine, rounded on a scallop."""
    FLANKS_2 = auto()
    FLANKS_3 = auto()


MAX_HEIGHT = 0.09
_POINTS_A_FLANK = 6
_EVEN_SHARE = 0.3


def unrolled(heights: Floats) -> Floats:
    """Places from 0 to 1 along an edge, in order, for points at these heights on the leaf.

    Height alone will not do: it falls again in a sinus, and stays at 0 round a basal lobe.
    """
    steps = np.abs(np.diff(np.clip(heights, 0, 1), prepend=0, append=1))
    travelled = np.cumsum(steps + _EVEN_SHARE / len(steps))
    places: Floats = travelled[:-1] / travelled[-1]
    return places


def symbol_points(symbols: Symbols) -> Points:
    """Returns where each tooth's tip and each pit's bottom lies on `margin_curve`."""
    # A corner stands out in proportion to its size and its sharpness.
    heights = 2.5 * symbols[:, SCALE] * symbols[:, CURVATURE]
    squeezed = MAX_HEIGHT * np.tanh(heights / MAX_HEIGHT)
    return np.stack((unrolled(symbols[:, POSITION]), -squeezed), axis=1)


def margin_curve(symbols: Symbols) -> Points:
    """Returns the margin laid straight from the base at (0, 0) to the apex at (1, 0), teeth up."""
    knots = np.concatenate(([[0, 0]], symbol_points(symbols), [[1, 0]]))
    sharpness = np.concatenate(([0], np.minimum(2 * np.abs(symbols[:, CURVATURE]), 1), [0]))
    share = np.arange(_POINTS_A_FLANK) / _POINTS_A_FLANK
    # A flank leaves a sharp symbol in a straight line, and a blunt one in a curve.
    straightness = np.where(share < 0.5, sharpness[:-1, None], sharpness[1:, None])
    rise = straightness * share + (1 - straightness) * (1 - np.cos(np.pi * share)) / 2
    x = knots[:-1, :1] + np.diff(knots[:, :1], axis=0) * share
    y = knots[:-1, 1:] + np.diff(knots[:, 1:], axis=0) * rise
    return np.concatenate((np.stack((x.ravel(), y.ravel()), axis=1), knots[-1:]))
