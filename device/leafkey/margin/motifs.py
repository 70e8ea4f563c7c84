"""A margin's likeness, by edit distance, to each of some hundreds of short motifs.

One distance over all of a symbol's attributes is ruled by the few that vary most. So the margin is
read in several *views*. Each keeps one kind of symbol, and two attributes beside its size, which
is the paper's three-valued symbol again. A motif is a run of real symbols in one view.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.margin.distance import Weights
from leafkey.margin.sequence import Attribute
from leafkey.native import edit


class Kind(IntEnum):
    """Which symbols a view keeps."""

    TEETH = 0
    PITS = 1
    LOBES = 2
    """The largest teeth and pits, with the base and the apex."""
    ALL = 3


class View(NamedTuple):
    """One way to read a margin: a kind of symbol, and two attributes beside its size."""

    kind: Kind
    first: Attribute
    second: Attribute


_A = Attribute
VIEWS = (
    View(Kind.TEETH, _A.SHARPNESS, _A.WIDTH),
    View(Kind.TEETH, _A.FLANK_RATIO, _A.LEAN),
    View(Kind.TEETH, _A.BEND_1, _A.BEND_3),
    View(Kind.TEETH, _A.SHARPNESS_BEFORE, _A.SHARPNESS_AFTER),
    View(Kind.TEETH, _A.SKEW_1, _A.FLANKS_1),
    View(Kind.TEETH, _A.SKEW_2, _A.FLANKS_2),
    View(Kind.TEETH, _A.ALONG, _A.SPACING),
    View(Kind.PITS, _A.SHARPNESS, _A.WIDTH),
    View(Kind.PITS, _A.SKEW_2, _A.LEAN),
    View(Kind.PITS, _A.BEND_1, _A.BEND_2),
    View(Kind.PITS, _A.ALONG, _A.RISE),
    View(Kind.LOBES, _A.HEIGHT, _A.OFFSET),
    View(Kind.LOBES, _A.BEND_1, _A.BEND_5),
    View(Kind.LOBES, _A.RISE, _A.TILT),
    View(Kind.LOBES, _A.SKEW_3, _A.FLANKS_3),
    View(Kind.LOBES, _A.DOWNWARD, _A.SKEW_4),
    View(Kind.ALL, _A.HEIGHT, _A.OFFSET),
    View(Kind.ALL, _A.OUTWARD, _A.BEND_5),
    View(Kind.ALL, _A.OFFSET, _A.BEND_4),
    View(Kind.ALL, _A.SHARPNESS, _A.SPACING),
)


LEVELS = 15
"""A motif's values are whole numbers up to this. Finer steps gain nothing."""
_DEVIATIONS = 6
"""How many standard deviations fill the range from 0 to 1 to which an attribute is brought."""
_SMALLEST_LOBE = -3.6
"""The least `Attribute.SIZE` of a lobe."""
_SAMPLE = 500
"""How many margins are enough to measure the attributes' spread."""


def motif_bank(
    views: Integers, scaling: Floats, codes: Integers, kernel: str = edit.KERNELS[0]
) -> edit.MotifBank:
    """Motifs laid out for the 8-bit kernel, whose costs csrc/edit/motifs.h defines.

    `views` has a `View` in each row. `scaling` has each attribute's lowest value and its range.
    `codes` is by view, motif, symbol and value.
    """
    lowest, span = scaling.astype(np.float32)
    levels = codes * (edit.TOP_LEVEL // LEVELS)
    return edit.MotifBank(views, levels, (lowest, edit.TOP_LEVEL / span, _SMALLEST_LOBE), kernel)


class FloatMotifs:
    """The motifs of a flora of release 1.1, whose space was fitted to the paper's costs.

    The arrays are as for `motif_bank`. Threads may share them.
    """

    def __init__(self, views: Integers, scaling: Floats, codes: Integers, weights: Weights) -> None:
        self._scaling = scaling.astype(np.float32)
        self._kinds, self._columns = views[:, 0], _columns(views)
        self._banks = [
            edit.Bank(edit.Batch(list(motifs)), weights.as_tuple(), edit.KERNELS[0])
            for motifs in codes / LEVELS
        ]

    def likeness(self, symbols: Floats) -> Floats:
        """Returns each motif's likeness: the root of 1 less the sides' mean distance."""
        by_view = _scaled(symbols, self._scaling).T[self._columns].swapaxes(1, 2).reshape(-1, 3)
        in_view, on_right = kinds_of(symbols)[self._kinds], symbols[:, Attribute.SIDE] > 0
        left, right = (
            edit.distances_in_turn(
                self._banks, by_view.compress(kept.ravel(), axis=0), kept.sum(axis=1).tolist()
            )
            for kept in (in_view & ~on_right, in_view & on_right)
        )
        likeness: Floats = np.sqrt(np.maximum(1 - (left + right) / 2, 0))
        return likeness


def fit_scaling(margins: Sequence[Floats]) -> Floats:
    """Returns the `scaling` of `motif_bank` that gives these margins' attributes one spread."""
    symbols = np.concatenate(margins[:: 1 + len(margins) // _SAMPLE])
    span = _DEVIATIONS * symbols.std(axis=0) + 0.01
    return np.array((symbols.mean(axis=0) - span / 2, span), np.float16)


def draw_motifs(margins: Sequence[Floats], species: Integers, scaling: Floats) -> Integers:
    """Returns the `codes` of `motif_bank`: random subsequences, from each species in turn."""
    rng = np.random.default_rng(0)
    turns = np.resize(rng.permutation(np.unique(species)), (len(VIEWS), edit.MOTIFS))
    codes = np.empty((*turns.shape, edit.MOTIF_LENGTH, 3), np.uint8)
    columns = _columns(np.array(VIEWS))
    for (view, motif), donor in np.ndenumerate(turns):
        symbols = margins[rng.choice(np.flatnonzero(species == donor))]
        symbols = symbols[symbols[:, Attribute.SIDE] == rng.integers(2)]
        # Large symbols are the likelier to be drawn, and other kinds only if there is no choice.
        odds = np.exp(symbols[:, Attribute.SIZE] / 2, dtype=float)
        odds *= kinds_of(symbols)[VIEWS[view].kind] + 1e-6
        few = len(symbols) < edit.MOTIF_LENGTH
        drawn = np.sort(rng.choice(len(symbols), edit.MOTIF_LENGTH, few, odds / odds.sum()))
        codes[view, motif] = np.rint(_scaled(symbols[drawn], scaling)[:, columns[view]] * LEVELS)
    return codes


def _columns(views: Integers) -> Integers:
    """Returns each view's attributes. Size is the paper's scale, and so sets a gap's cost."""
    return np.column_stack((views[:, 1], np.full(len(views), Attribute.SIZE), views[:, 2]))


def _scaled(symbols: Floats, scaling: Floats) -> Floats:
    shares: Floats = np.clip((symbols - scaling[0]) / scaling[1], 0, 1)
    return shares


def kinds_of(symbols: Floats) -> Integers:
    """Returns which symbols are of each `Kind`."""
    teeth = symbols[:, Attribute.SHARPNESS] > 0
    return np.array((teeth, ~teeth, symbols[:, Attribute.SIZE] > _SMALLEST_LOBE, teeth | ~teeth))
