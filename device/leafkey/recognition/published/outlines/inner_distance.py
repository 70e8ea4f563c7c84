"""Inner-distance shape contexts (IDSC): the outline as seen along paths that stay in the leaf."""

from collections.abc import Callable

import numpy as np
from scipy.sparse.csgraph import floyd_warshall

from leafkey.core.arrays import Floats, Integers
from leafkey.vision.curves import Curve, as_curve, shifted, smooth
from leafkey.vision.descriptors.description import Descriptor, Subject

POINTS = 20
RINGS, SECTORS = 8, 8
SIZE = POINTS * RINGS * SECTORS
CORNERS = 120
"""How many corners the paths are found among. All count in the contexts of `POINTS` of them."""
_NEAREST, _FARTHEST = 0.2, 2.2
"""The middles of the first and last rings, in mean inner distances."""


def sight_lines(polygon: Curve) -> Integers:
    """Returns which pairs of corners a straight line joins without leaving the polygon."""
    chords = (polygon - polygon[:, None]).astype(np.complex64)
    x, y = chords.real, chords.imag
    # sides[i, j, k]: whether corner k is to the right of the line from i to j.
    sides = x[:, :, None] * y[:, None] > y[:, :, None] * x[:, None]
    corners = np.arange(len(polygon))
    following, preceding = shifted(corners, 1), shifted(corners, -1)
    after, before = sides[corners, following], sides[preceding, corners]

    crossed = (sides != shifted(sides, 1)) & (after.T[:, None] != after.T)
    for own_edges in (corners, preceding):
        crossed[corners, :, own_edges] = crossed[:, corners, own_edges] = False
    convex = before[corners, following][:, None]
    clear: Integers = np.where(convex, after & before, after | before) & ~crossed.any(axis=2)
    clear = clear & clear.T
    # Smoothing can make a thin part cross itself, and its edges must still join up.
    clear[corners, following] = clear[following, corners] = True
    return clear


def inner_paths(polygon: Curve) -> tuple[Floats, Floats]:
    """Returns the length of the shortest inner path between each two corners, and its angle.

    The angle is in radians from the tangent, where the path sets out.
    """
    lengths = np.abs(polygon - polygon[:, None]) + 1e-6
    distances, previous = floyd_warshall(lengths * sight_lines(polygon), return_predecessors=True)
    # The last corner before i on the way from j is the first after it on the way to j.
    headings = polygon[np.maximum(previous.T, 0)] - polygon[:, None]
    tangents = shifted(polygon, 1) - shifted(polygon, -1)
    return distances, np.angle(headings * (1j * tangents[:, None]).conj()) + np.pi / 2


def shape_contexts(curve: Curve) -> Floats:
    """Returns the histograms by point, ring and sector, with each corner split between bins.

    Paths set out into the leaf, so the sectors span half a turn.
    """
    places = np.arange(CORNERS) * len(curve) / CORNERS
    polygon = np.interp(places, np.arange(len(curve)), smooth(curve, len(curve) / CORNERS / 3))
    distances, angles = inner_paths(polygon)
    seen = ~np.eye(CORNERS, dtype=bool)
    reach, heading = (
        values[seen].reshape(CORNERS, -1)[:: CORNERS // POINTS] for values in (distances, angles)
    )
    rings = _split(np.log(reach / reach.mean() / _NEAREST) / np.log(_FARTHEST / _NEAREST), RINGS)
    contexts: Floats = rings.transpose(0, 2, 1) @ _split(heading / np.pi, SECTORS)
    return contexts / (CORNERS - 1)


def alignments(contexts: Floats) -> Floats:
    """Returns a row for each point from which the outline could start, either way round."""
    grid = contexts.reshape(POINTS, RINGS, SECTORS)
    orders = (np.arange(POINTS) + np.arange(POINTS)[:, None]) % POINTS
    return np.concatenate((grid[orders], grid[-orders, :, ::-1])).reshape(2 * POINTS, -1)


def loose_matcher(known: Floats) -> Callable[[Floats], Floats]:
    """Returns a function from a leaf's contexts to its least squared distance to each known row.

    Each point may pair with the one before or after its own, since teeth and bites move the points
    of one leaf along the outline.
    """
    by_point = known.reshape(-1, POINTS, RINGS * SECTORS).transpose(1, 2, 0).copy()
    points = np.arange(POINTS)

    def distances(contexts: Floats) -> Floats:
        both_ways = alignments(contexts)[[0, POINTS]].reshape(2 * POINTS, -1)
        products = both_ways @ by_point
        loose = np.maximum(
            products, np.maximum(products[points - 1], products[points - POINTS + 1])
        )
        # By the known leaf's point, the way round, this leaf's point, and the known leaf.
        loose = loose.reshape(POINTS, 2, POINTS, -1)
        totals = sum(loose[points + at - POINTS, :, at] for at in points)
        # Every context has unit length.
        squared: Floats = 2 * (POINTS - np.max(totals, axis=(0, 1)))
        return squared

    return distances


def _split(shares: Floats, bins: int) -> Floats:
    offsets = np.clip(shares, 0, 1)[..., None] * (bins - 1) - np.arange(bins)
    weights: Floats = np.maximum(1 - np.abs(offsets), 0)
    return weights


def _measure(subject: Subject) -> Floats:
    return np.sqrt(shape_contexts(as_curve(subject.leaf.outline)), dtype=np.float32).ravel()


IDSC = Descriptor("idsc", 1, _measure)
