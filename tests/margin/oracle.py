"""The paper's equations 1 and 2 as plainly as Python allows, and margins to try them on."""

import math
from itertools import accumulate

import numpy as np
from hypothesis import strategies as st

from leafkey.margin.distance import Weights
from leafkey.margin.sequence import Attribute

WEIGHTS = Weights(curvature=0.1, scale=10, position=0.5)


def gap(symbol):
    return math.sqrt(symbol[1])


def substitution(a, b, weights):
    return math.sqrt(
        weights.curvature * (float(a[0]) - float(b[0])) ** 2
        + weights.scale * (float(a[1]) - float(b[1])) ** 2
        + weights.position * (float(a[2]) - float(b[2])) ** 2
    )


def cost(first, second, weights):
    first, second = first.tolist(), second.tolist()
    table = {(0, 0): 0.0}
    for i in range(len(first) + 1):
        for j in range(len(second) + 1):
            ways = []
            if i:
                ways.append(table[i - 1, j] + gap(first[i - 1]))
            if j:
                ways.append(table[i, j - 1] + gap(second[j - 1]))
            if i and j:
                ways.append(
                    table[i - 1, j - 1] + substitution(first[i - 1], second[j - 1], weights)
                )
            table[i, j] = min(ways, default=0.0)
    return table[len(first), len(second)]


def distance(first, second, weights):
    cheapest = cost(first, second, weights)
    gaps = sum(map(gap, first)) + sum(map(gap, second))
    return 2 * cheapest / (cheapest + gaps) if gaps else 0.0


def symbols(*rows):
    return np.array(rows, np.float32).reshape(-1, 3)


def toothed_margin(length, seed=0):
    """Teeth and pits by turns from base to apex, most of them small, as on a leaf."""
    random = np.random.default_rng(seed)
    curvature = random.uniform(0.05, 0.8, length) * (-1) ** np.arange(length)
    scale = 0.002 * 50 ** (random.random(length) ** 2)
    return np.stack([curvature, scale, np.sort(random.random(length))], 1).astype(np.float32)


def _floats(low, high):
    return st.floats(low, high, width=32)


_any_symbol = st.tuples(_floats(-1, 1), st.just(0) | _floats(2**-12, 1), _floats(0, 1))
_leaflike = st.builds(toothed_margin, st.integers(0, 30), st.integers(0, 999))
margins = (
    _leaflike
    # A lobed leaf's margin doubles back, so no kernel may count on rising positions.
    | _leaflike.map(lambda margin: np.roll(margin, len(margin) // 3, axis=0))
    | st.lists(_any_symbol, max_size=9).map(lambda rows: symbols(*rows))
)
weights = st.just(WEIGHTS) | st.builds(Weights, _floats(0, 1), _floats(0, 100), _floats(0, 10))


def motif_likeness(symbols, view, scaling, motif):
    """csrc/edit/motifs.h in whole numbers, from the cheapest edit path and not from savings.

    `motif` has levels. A substitution costs the gaps' difference and twice the attributes'.
    """
    kind, first, second = view
    lowest, gain, smallest_lobe = scaling
    levels = np.rint((symbols - lowest) * gain).clip(0, 120).astype(int)
    teeth = symbols[:, Attribute.SHARPNESS] > 0
    kept = (teeth, ~teeth, symbols[:, Attribute.SIZE] > np.float32(smallest_lobe), True)[kind]
    target = [(one, 12 + size // 4, other) for one, size, other in motif.tolist()]
    saved = all_gaps = 0
    for side in (0, 1):
        rows = levels[kept & (symbols[:, Attribute.SIDE] == side)].tolist()
        source = [(row[first], 12 + row[Attribute.SIZE] // 4, row[second]) for row in rows]
        costs = [0, *accumulate(b[1] for b in target)]
        for a in source:
            above, costs = costs, [costs[0] + a[1]]
            for j, b in enumerate(target):
                change = abs(a[1] - b[1]) + 2 * (abs(a[0] - b[0]) + abs(a[2] - b[2]))
                costs.append(min(above[j] + change, above[j + 1] + a[1], costs[j] + b[1]))
        gaps = sum(symbol[1] for symbol in source + target)
        saved, all_gaps = saved + min((gaps - costs[-1]) // 2, 255), all_gaps + gaps
    return np.sqrt(np.float32(saved) / np.float32(all_gaps - saved))
