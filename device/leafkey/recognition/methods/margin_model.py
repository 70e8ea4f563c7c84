"""The model of `margin`, which `fused` holds too: a flora's motifs and their discriminant space."""

from typing import NamedTuple

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.margin.distance import Weights
from leafkey.margin.motifs import LEVELS, FloatMotifs, Kind, motif_bank
from leafkey.margin.sequence import Attribute
from leafkey.native.edit import MOTIF_LENGTH, MOTIFS, MotifBank
from leafkey.recognition.methods.embedding import Embedding
from leafkey.recognition.methods.method import Arrays, TaughtLeaves, corrupt_flora_error, stored
from leafkey.vision.descriptors.description import SYMBOLS, Description

SPACE = "margin"
LIKENESS = "likeness"
"""The name under which `with_likenesses` adds each leaf's row to its description."""


class Stretch(NamedTuple):
    """A part of one side, between two shares of its length from the base."""

    on_right: bool
    start: float
    end: float

    def holds(self, symbols: Floats) -> Integers:
        """Returns which of a leaf's `SYMBOLS` lie in it."""
        along, on_right = symbols[:, Attribute.ALONG], symbols[:, Attribute.SIDE] > 0
        held: Integers = (on_right == self.on_right) & (along >= self.start) & (along <= self.end)
        return held


_STRETCHES = [Stretch(side, at / 8, (at + 2) / 8) for side in (False, True) for at in range(7)]


def read_motifs(arrays: Arrays) -> MotifBank | FloatMotifs:
    """Returns the motifs that `fit_motifs` stored. Raises `FloraError` if they are damaged."""
    views = stored(arrays, "margin.views", None, 3).astype(np.uint8)
    scaling = stored(arrays, "margin.scaling", 2, len(Attribute))
    codes = stored(arrays, "margin.motifs", len(views), MOTIFS, MOTIF_LENGTH, 3).astype(np.uint8)
    in_range = views.max(axis=0) < (len(Kind), len(Attribute), len(Attribute))
    if not (in_range.all() and np.all(scaling[1] > 0) and codes.max() <= LEVELS):
        raise corrupt_flora_error("margin.motifs")
    if "margin.weights" not in arrays:
        return motif_bank(views, scaling, codes)
    return FloatMotifs(
        views, scaling, codes, Weights(*stored(arrays, "margin.weights", 3).tolist())
    )


class MarginModel:
    """A flora's motifs and their space. Threads may share one."""

    def __init__(self, arrays: Arrays) -> None:
        self._motifs, self._space = read_motifs(arrays), Embedding(arrays, SPACE)

    def likeness(self, description: Description) -> Floats:
        """Returns a leaf's likeness to each motif."""
        if LIKENESS in description:
            return description[LIKENESS]
        return self._motifs.likeness(description[SYMBOLS.name])

    def cosines(self, description: Description) -> Floats:
        """Returns a score for each species, from -1 to 1."""
        return self._space.cosines(self.likeness(description))

    def deciding_stretch(self, symbols: Floats, species: int, other: int) -> Stretch | None:
        """Returns the stretch without which the species' lead over another falls most.

        This is occlusion analysis. It gives None if there is no lead, or no stretch adds to it.
        """

        def lead(kept: Floats) -> float:
            cosines = self.cosines({SYMBOLS.name: kept})
            return float(cosines[species] - cosines[other])

        whole = lead(symbols)
        if whole <= 0:
            return None
        without = {stretch: lead(symbols[~stretch.holds(symbols)]) for stretch in _STRETCHES}
        deciding = min(without, key=without.__getitem__)
        return deciding if without[deciding] < whole else None

    def taught(self, lesson: TaughtLeaves, trained: bool) -> Arrays:
        """Returns the arrays that a lesson changes. The motifs stay as they are."""
        originals, everything = (
            np.array([self.likeness(each) for each in leaves])
            for leaves in (lesson.originals, lesson.descriptions)
        )
        return self._space.taught(lesson, originals, everything, trained)
