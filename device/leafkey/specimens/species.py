"""The species that can be drawn, each from its botanical description."""

from itertools import pairwise

import numpy as np

from leafkey.specimens.curves import Rng, arc, jittered, mirrored, rippled, spaced, spline, toothed
from leafkey.specimens.geometry import Geometry, LeafStyle, Side, Vein, branches, side_veins, stalk


def _norway_maple(rng: Rng) -> Geometry:
    """The blade has five palmate lobes with a few drawn-out teeth, and rounded sinuses."""
    # Points in order from the base; each is followed by a hollow arc of the given depth.
    corners = [
        *[(0, -0.15), (0.14 - 0.12j, -0.1), (0.31 - 0.15j, -0.2), (0.42 - 0.05j, -0.16)],
        *[(0.61 + 0.04j, -0.14), (0.5 + 0.17j, -0.4), (0.5 + 0.22j, -0.08), (0.66 + 0.3j, -0.2)],
        *[(0.64 + 0.47j, -0.14), (0.67 + 0.69j, -0.14), (0.48 + 0.68j, -0.2)],
        *[(0.35 + 0.72j, -0.08), (0.25 + 0.56j, -0.5), (0.2 + 0.58j, -0.04), (0.27 + 0.83j, -0.24)],
        *[(0.14 + 0.89j, -0.14), (1.03j, 0)],
    ]
    teeth, lobe_tips = [1, 2, 3, 4, 7, 8, 9, 10, 11, 14, 15], [4, 9]

    def side() -> Side:
        points = jittered([point for point, _ in corners], 0.007, rng)
        arcs = [
            arc(start, end, sag, 24)[1:]
            for (start, end), (_, sag) in zip(pairwise(points), corners, strict=False)
        ]
        ribs = [Vein(arc(0, points[tip], 0.02, 24), 0.011) for tip in lobe_tips]
        ribs.append(Vein(arc(0, points[2], -0.05), 0.005))
        to_teeth = [(0, 10, 3), (1, 5, 7), (1, 11, 8), (1, 15, 10), (1, 10, 11)]
        veins = [Vein(arc(ribs[r].path[at], points[t], 0.02), 0.005) for r, at, t in to_teeth]
        veins += [Vein(arc(y, points[t], 0.04), 0.005) for y, t in ((0.42j, 14), (0.66j, 15))]
        veins += [veinlet for rib in ribs[:2] for veinlet in branches(rib, 6, 0.16, rng)]
        return Side(np.concatenate([points[:1], *arcs]), veins + ribs, points[teeth])

    return Geometry.of_sides(side, midrib=0.013)


def _silver_birch(rng: Rng) -> Geometry:
    """The blade is triangular, long-pointed and doubly serrate, with an untoothed base."""
    drop = rng.uniform(0.06, 0.14) * 1j
    knots = [0, 0.19 + 0.5 * drop, 0.34 + 0.05j + drop, 0.37 + 0.33j, 0.28 + 0.54j]
    knots += [0.13 + 0.72j, 0.04 + 0.85j, 1j]

    def side() -> Side:
        count = int(rng.integers(25, 29))
        main = np.arange(count) % 3 == 1
        heights = np.where(main, 0.036, 0.015) * rng.uniform(0.8, 1.2, count)
        heights *= np.interp(np.arange(count), [0, 5, count - 6, count], [0.5, 1, 1, 0.5])
        edge = spline(jittered(knots, 0.007, rng), 600)
        edge, tips = toothed(edge, spaced(count, 0.22, 0.94, rng), heights, lean=0.7, hollow=1.1)
        return Side(edge, side_veins(tips[main][:-1], 0.95, 0.03, 0.006), tips)

    return Geometry.of_sides(side, midrib=0.013)


def _sweet_chestnut(rng: Rng) -> Geometry:
    """The blade is long and narrow, and a straight vein runs into each bristle-tipped tooth."""
    knots = [0, 0.07 + 0.07j, 0.135 + 0.24j, 0.165 + 0.47j, 0.14 + 0.68j, 0.065 + 0.86j, 1j]
    count = int(rng.integers(17, 21))

    def side() -> Side:
        heights = 0.019 * np.sin(np.linspace(0.4, 2.6, count)) * rng.uniform(0.85, 1.15, count)
        edge = spline(jittered(knots, 0.003, rng), 600)
        edge, tips = toothed(edge, spaced(count, 0.11, 0.94, rng), heights, lean=0.72, hollow=1.7)
        return Side(edge, side_veins(tips, 0.7, 0.04, 0.004), tips)

    return Geometry.of_sides(side, midrib=0.011)


def _sessile_oak(rng: Rng) -> Geometry:
    """The blade is widest above the middle, with seven or eight rounded lobes a side."""

    def side() -> Side:
        heights = spaced(int(rng.integers(7, 9)), rng.uniform(0.14, 0.19), 0.92, rng)
        reach = np.interp(heights, [0, 0.2, 0.45, 0.65, 0.8, 1], [0, 0.125, 0.22, 0.28, 0.23, 0.06])
        tips = reach * rng.uniform(0.92, 1.08, len(reach)) + 1j * heights
        knots = [0j, 0.052 + 0.065j]
        for tip, gap in zip(tips, np.gradient(heights), strict=True):
            heading = np.exp(1j * (0.45 + 0.6 * tip.imag))
            girth, depth = 0.28 * gap, 0.3 * tip.real
            knots += [tip + heading * girth * (-0.9 - 1j), tip, tip + heading * girth * (-0.8 + 1j)]
            knots.append(tip + heading * (-depth + 1.45j * girth))
        edge = spline([*knots[:-1], 0.045 + 0.945j, 0.03 + 0.985j, 1j], 600)
        edge = rippled(edge, 0.0013, 45, rng)
        veins = side_veins(tips, 0.9, 0.03, 0.007)
        veinlets = [veinlet for vein in veins[1:-1] for veinlet in branches(vein, 5, 0.06, rng)]
        return Side(edge, veinlets + veins, tips)

    return Geometry.of_sides(side, midrib=0.015)


def _holly(rng: Rng) -> Geometry:
    """The blade is oval and leathery, with a few spines and shallow bays between them."""
    knots = [0, 0.13 + 0.11j, 0.25 + 0.3j, 0.28 + 0.52j, 0.22 + 0.74j, 0.1 + 0.89j]
    knots += [0.025 + 0.945j, 1j]

    def side() -> Side:
        count = int(rng.integers(8, 11))
        edge = spline(jittered(knots, 0.006, rng), 600)
        at, heights = spaced(count, 0.22, 0.89, rng), rng.uniform(0.026, 0.04, count)
        edge, tips = toothed(edge, at, heights, lean=0.68, hollow=2.8)
        return Side(edge, side_veins(0.85 * tips.real + 1j * tips.imag, 0.8, 0.06, 0.004), tips)

    return Geometry.of_sides(side, midrib=0.016)


def _ginkgo(rng: Rng) -> Geometry:
    """The blade is a notched fan with a wavy rim, and has many fine veins side by side."""
    spread, notch = rng.uniform(0.95, 1.15), rng.uniform(0.72, 0.88)

    def side() -> Side:
        turn = np.linspace(spread, 0.1, 8)
        rim = 1j * np.exp(-1j * turn) * np.linspace(0.88, 1, 8) * rng.uniform(0.98, 1.02, 8)
        flank = spline([0, 0.045 + 0.1j, 0.2 + 0.25j, 0.7 * rim[0] + 0.07j, 0.95 * rim[0]], 120)
        top = spline([flank[-1], rim[0] + 0.05j, *rim[1:], 0.04 + 0.94j, notch * 1j], 300)
        top = rippled(top, 0.011, 13, rng)
        veins = [Vein(spline([0, 0.1 * end.real + 0.24j, end], 12), 0.004) for end in top[:270:9]]
        return Side(np.r_[flank, top[1:]], veins)

    return Geometry.of_sides(side, midrib=0.003)


def _judas_tree(rng: Rng) -> Geometry:
    """The blade is round and entire, with seven veins from a deeply heart-shaped base."""
    depth = rng.uniform(0.17, 0.25) * 1j
    knots = [0, 0.09 - 0.5 * depth, 0.3 - depth, 0.54 - 0.35 * depth, 0.65 + 0.22j]
    knots += [0.61 + 0.55j, 0.44 + 0.83j, 0.2 + 0.98j, 1j]

    def side() -> Side:
        edge = rippled(spline(jittered(knots, 0.008, rng)), 0.003, 9, rng)
        ribs = [Vein(arc(0, 0.93 * edge[at], 0.07, 24), 0.01) for at in (120, 205, 300)]
        veinlets = [veinlet for rib in ribs for veinlet in branches(rib, 5, 0.26, rng)]
        upper = side_veins(np.array([0.24 + 0.74j, 0.19 + 0.88j, 0.09 + 0.95j]), 1.3, 0.06, 0.005)
        return Side(edge, veinlets + upper + ribs)

    return Geometry.of_sides(side, midrib=0.013)


def _bay_laurel(rng: Rng) -> Geometry:
    """The blade is narrowly elliptic and pointed at both ends, with a finely wavy margin."""
    knots = [0, 0.062 + 0.11j, 0.135 + 0.29j, 0.16 + 0.48j, 0.132 + 0.69j, 0.06 + 0.87j, 1j]

    def side() -> Side:
        edge = rippled(spline(jittered(knots, 0.004, rng)), 0.0022, 22, rng)
        ends = edge[spaced(9, 80, 350, rng).astype(int)]
        return Side(edge, side_veins(0.88 * ends.real + 1j * ends.imag, 0.9, 0.12, 0.003))

    return Geometry.of_sides(side, midrib=0.011)


def _black_locust(rng: Rng) -> Geometry:
    """The leaf has seven or eight pairs of oval, untoothed leaflets, and one at the end."""
    knots = [0, 0.04 + 0.012j, 0.17 + 0.11j, 0.25 + 0.34j, 0.245 + 0.64j, 0.15 + 0.91j, 1j]

    def side() -> Side:
        edge = spline(jittered(knots, 0.004, rng), 48)
        return Side(edge, side_veins(edge[14:42:7], 0.7, 0.05, 0.001))

    def leaflet(foot: complex, reach: complex) -> Geometry:
        blade = Geometry.of_sides(side, midrib=0.003)
        blade.blades.append(stalk(arc(-0.09j, 0.05j, 0, 2), 0.03, 0.03))
        return blade.moved(lambda points: foot + (points + 0.09j) * reach / 1j)

    pairs = int(rng.integers(7, 9))
    leaflets = [leaflet(0.81j, 0.175j)]
    for height in np.linspace(0, 0.77, pairs):
        size = 0.175 + 0.045 * np.sin(np.pi * height / 0.85)
        right, left = size * np.exp(1j * (rng.normal(0.05, 0.1, 2) + 0.45 * height**2))
        leaflets += [leaflet(1j * height, right), leaflet(1j * height, complex(mirrored(left)))]
    rachis = arc(0, 0.82j, 0, 24)
    return Geometry(
        blades=[stalk(rachis, 0.01, 0.006), *(part for one in leaflets for part in one.blades)],
        veins=[*(vein for one in leaflets for vein in one.veins), Vein(rachis, 0.014)],
        teeth=np.empty(0, complex),
        apex=leaflets[0].apex,
    )


STYLES = {
    "Acer platanoides": LeafStyle(
        _norway_maple, 0.7, 0.016, (34, 104, 58), (84, 160, 126), (60, 110, 140), puckering=0.7
    ),
    "Betula pendula": LeafStyle(
        _silver_birch, 0.36, 0.016, (40, 108, 70), (86, 156, 128), (70, 140, 140), puckering=0.7
    ),
    "Castanea sativa": LeafStyle(
        _sweet_chestnut, 0.09, 0.012, (30, 96, 56), (70, 150, 118), (60, 150, 140), puckering=1.4
    ),
    "Quercus petraea": LeafStyle(
        _sessile_oak, 0.13, 0.017, (42, 104, 74), (88, 160, 142), (64, 140, 150)
    ),
    "Ilex aquifolium": LeafStyle(
        _holly, 0.12, 0.026, (30, 68, 30), (70, 130, 88), (60, 130, 100), reticulation=0.1
    ),
    "Ginkgo biloba": LeafStyle(
        _ginkgo, 0.8, 0.024, (52, 138, 98), (84, 178, 140), (70, 156, 130), 0.5, reticulation=0
    ),
    "Cercis siliquastrum": LeafStyle(
        _judas_tree, 0.5, 0.024, (44, 112, 68), (92, 156, 124), (54, 70, 120), puckering=0.6
    ),
    "Laurus nobilis": LeafStyle(
        _bay_laurel, 0.09, 0.016, (30, 80, 44), (68, 134, 104), (50, 80, 116), puckering=0.6
    ),
    "Robinia pseudoacacia": LeafStyle(
        _black_locust, 0.14, 0.01, (48, 122, 70), (80, 152, 112), (70, 146, 124), 0.4, 0.4
    ),
}
