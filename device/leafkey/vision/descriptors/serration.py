"""The margin in numbers: how many teeth there are, how large, how sharp, and how they lean."""

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.margin.sequence import Margin
from leafkey.native.curves import turnings
from leafkey.native.outline import measure_waves
from leafkey.vision.curves import area, as_curve, perimeter, resample, shifted
from leafkey.vision.descriptors.signals import clipped, joined, quantiles, soft_log
from leafkey.vision.leaf import Leaf

_OCTAVES = np.linspace(0, 4.5, 6, dtype=np.float32)[:, None]
_HEIGHTS = np.linspace(0, 1, 5, dtype=np.float32)[:, None]
_FINE_SPANS = (2, 4, 8, 16, 32, 64, 110)
_SHARP_CURVATURE = 0.25
"""A symbol's sharpness, from 0 to 1, above which it is also counted as sharp."""
_CONVEX_TURN, _CONCAVE_TURN = 0.25, -0.15
"""The turns, in radians, of which the edge's crossings are counted."""


def measure_serration(leaf: Leaf, margin: Margin, scale_space: Floats) -> Floats:
    """Returns the margin as one vector: histograms of its teeth, and moments of its curvature."""
    return joined(
        _tooth_histograms(margin), _waves(scale_space, leaf.apex_index), _leaflet_edge(leaf)
    )


def _tooth_histograms(margin: Margin) -> Floats:
    """Returns teeth and pits counted by size, and their sharpness summed by size and by height."""
    curvature, scale, position = np.concatenate((margin.left, margin.right)).T
    octave = clipped(np.log2(scale / 0.004 + 1e-9), 0, 4.5)
    by_size = np.maximum(0, 1 - np.abs(octave - _OCTAVES) / 0.9)
    by_height = np.maximum(0, 1 - np.abs(position - _HEIGHTS) * 4)
    sharpness = np.maximum(np.array((curvature, -curvature)), 0)
    tallies = np.concatenate((sharpness > 0, sharpness > _SHARP_CURVATURE, sharpness))
    shared = len(margin.merged)
    return joined(
        np.sqrt(by_size @ tallies.T),
        np.sqrt(by_height @ sharpness.T),
        [np.sqrt(shared), 2 * shared / (len(scale) + 1)],
    )


def _waves(space: Floats, apex_index: int) -> Floats:
    """Returns the form of the edge's waves in five octaves, less the blade's own curve."""
    waves = measure_waves(space, apex_index)
    bend_skew, bend_kurtosis, slope_skew, *mixed = waves.moments
    return joined(
        np.log(waves.strength + 0.004),
        soft_log(quantiles(waves.flank_bends, (0.01, 0.1, 0.3, 0.7, 0.9, 0.99)), 0.02),
        np.arcsinh(bend_skew),
        np.log(bend_kurtosis + 0.5),
        np.arcsinh(slope_skew),
        *mixed,
        waves.between_octaves,
    )


def _leaflet_edge(leaf: Leaf) -> Floats:
    """Returns the edge's turning at scales set by its breadth, so that leaflets are like leaves."""
    outline = as_curve(leaf.outline)
    fine = outline if leaf.fine_outline is None else as_curve(leaf.fine_outline)
    surface = abs(area(outline))
    breadth = 4 * surface / perimeter(outline[::4])
    step = max(breadth / 64, np.sqrt(surface) / 500)
    count = int(min(max(perimeter(fine) / step, 256), 4096))
    turns = turnings(resample(fine, count), _FINE_SPANS)
    ripples = np.abs(turns[:-1] - turns[1:] / 2)
    beyond = np.concatenate((turns > _CONVEX_TURN, turns < _CONCAVE_TURN))
    crossings = np.array([np.count_nonzero(row) for row in beyond != shifted(beyond, 1)])
    return joined(
        soft_log(quantiles(turns, (0.02, 0.06, 0.15, 0.3, 0.5, 0.7, 0.85, 0.94, 0.98)), 0.1),
        np.log(quantiles(ripples, (0.25, 0.5, 0.75, 0.9)) + 0.005),
        np.log(crossings / turns.shape[1] + 0.001),
    )
