"""`margin`: a discriminant space over the margin's edit distances to a flora's motifs.

The motifs say what a margin is like. The space learns which of those likenesses vary within a
species, and which part one species from another. docs/margin.md has the reasons and the figures.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.margin.distance import Weights
from leafkey.margin.motifs import (
    LEVELS,
    VIEWS,
    FloatMotifs,
    Kind,
    draw_motifs,
    fit_scaling,
    motif_bank,
)
from leafkey.margin.sequence import Attribute
from leafkey.native.edit import MOTIF_LENGTH, MOTIFS, MotifBank
from leafkey.recognition.methods.calibration import Scorer, calibrate, calibrated
from leafkey.recognition.methods.discriminant import fit_embedding
from leafkey.recognition.methods.embedding import Embedding
from leafkey.recognition.methods.method import (
    Arrays,
    Classifier,
    Examples,
    Method,
    TaughtLeaves,
    corrupt_flora_error,
    stored,
)
from leafkey.vision.descriptors.description import SYMBOLS, Description

SPACE = "margin"
LIKENESS = "likeness"
"""The name under which `with_likenesses` adds each leaf's row to its description."""
_MOST_AXES = 56
_USUAL_CALIBRATION = (18, 9)


class Stretch(NamedTuple):
    """Part of one side, between two shares of its length from the base."""

    on_right: bool
    start: float
    end: float

    def holds(self, symbols: Floats) -> Integers:
        """Which of a leaf's `SYMBOLS` lie in it."""
        along, on_right = symbols[:, Attribute.ALONG], symbols[:, Attribute.SIDE] > 0
        held: Integers = (on_right == self.on_right) & (along >= self.start) & (along <= self.end)
        return held


_STRETCHES = [Stretch(side, at / 8, (at + 2) / 8) for side in (False, True) for at in range(7)]


def fit_motifs(examples: Examples) -> Arrays:
    """Motifs drawn from the examples, with all that is needed to compare a margin with them."""
    originals = examples.where(examples.originals)
    margins = [each[SYMBOLS.name] for each in originals.descriptions]
    scaling = fit_scaling(margins)
    return {
        "margin.views": np.array(VIEWS, np.uint8),
        "margin.scaling": scaling,
        "margin.motifs": draw_motifs(margins, originals.species, scaling),
    }


def read_motifs(arrays: Arrays) -> MotifBank | FloatMotifs:
    """The motifs that `fit_motifs` stored. Raises `FloraError` if they are damaged."""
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


def with_likenesses(examples: Examples, arrays: Arrays) -> Examples:
    """The examples, each aligned once with the motifs, so that refitting the space is quick."""
    motifs = read_motifs(arrays)
    descriptions = [
        {**each, LIKENESS: motifs.likeness(each[SYMBOLS.name])} for each in examples.descriptions
    ]
    return replace(examples, descriptions=descriptions)


def fit_space(examples: Examples, motifs: Arrays) -> Arrays:
    """All that a `MarginModel` needs, from `fit_motifs` and examples `with_likenesses` to them."""
    space = fit_embedding(examples, examples.vectors(LIKENESS), SPACE, _MOST_AXES)
    return {**motifs, **space, "margin.trained": np.array([len(space["margin.species"])], np.int32)}


class MarginModel:
    """A flora's motifs and their space. Threads may share one."""

    def __init__(self, arrays: Arrays) -> None:
        self._motifs, self._space = read_motifs(arrays), Embedding(arrays, SPACE)

    def likeness(self, description: Description) -> Floats:
        """To each motif."""
        if LIKENESS in description:
            return description[LIKENESS]
        return self._motifs.likeness(description[SYMBOLS.name])

    def cosines(self, description: Description) -> Floats:
        """A score for each species, from -1 to 1."""
        return self._space.cosines(self.likeness(description))

    def deciding_stretch(self, symbols: Floats, species: int, rival: int) -> Stretch | None:
        """The stretch without which the species' lead over its rival falls most, by occlusion.

        None if the margin does not favour the species, or no stretch adds to its lead.
        """

        def lead(kept: Floats) -> float:
            cosines = self.cosines({SYMBOLS.name: kept})
            return float(cosines[species] - cosines[rival])

        whole = lead(symbols)
        if whole <= 0:
            return None
        without = {stretch: lead(symbols[~stretch.holds(symbols)]) for stretch in _STRETCHES}
        deciding = min(without, key=without.__getitem__)
        return deciding if without[deciding] < whole else None

    def taught(self, lesson: TaughtLeaves, trained: bool) -> Arrays:
        """The arrays that a lesson changes. The motifs stay as they are."""
        originals, everything = (
            np.array([self.likeness(each) for each in leaves])
            for leaves in (lesson.originals, lesson.descriptions)
        )
        return self._space.taught(lesson, originals, everything, trained)


def teach_margin(arrays: Arrays, lesson: TaughtLeaves) -> Arrays:
    """The arrays of `fit_space` that a lesson changes."""
    trained = lesson.species < stored(arrays, "margin.trained", 1)[0]
    return MarginModel(arrays).taught(lesson, bool(trained))


def _scorer(arrays: Arrays) -> Scorer:
    model, count = MarginModel(arrays), len(arrays["margin.species"])
    return lambda description: model.cosines(description)[None, :count]


def _fit(examples: Examples) -> Arrays:
    # The inner folds share the motifs, which hold no species' name.
    motifs = fit_motifs(examples)
    aligned, fit = with_likenesses(examples, motifs), partial(fit_space, motifs=motifs)
    calibration = calibrate(aligned, fit, _scorer, _USUAL_CALIBRATION)
    return {**fit(aligned), "margin.calibration": calibration}


def _load(arrays: Arrays) -> Classifier:
    return calibrated(_scorer(arrays), arrays, "margin.calibration")


METHOD = Method("margin", (SYMBOLS,), _fit, _load, teach_margin, copies=3, uses_outsiders=True)
