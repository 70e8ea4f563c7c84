"""The margin's part in an answer: the stretch that decided, and the edit path to a median."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from leafkey.core.arrays import Integers, Points
from leafkey.core.language import _
from leafkey.margin.distance import Weights, edit_path
from leafkey.margin.sequence import (
    CURVATURE,
    MAX_HEIGHT,
    Symbols,
    is_evident,
    margin_curve,
    symbol_points,
)
from leafkey.presentation.explain.drawing import mark_symbols
from leafkey.presentation.explain.species import is_pictured
from leafkey.presentation.palette import INK, PIT, TOOTH
from leafkey.presentation.sketch import Sketch
from leafkey.recognition.identification import Identification
from leafkey.recognition.methods.margin_model import MarginModel, Stretch
from leafkey.vision.descriptors.description import SYMBOLS, Subject, describe
from leafkey.vision.leaf import OUTLINE_POINTS

if TYPE_CHECKING:
    from leafkey.recognition.flora.flora import Flora

_LEAST_HEIGHT = MAX_HEIGHT / 5
"""The least height that fills the strip, so that ripples are not magnified into teeth."""


class DecidingStretch(NamedTuple):
    """The quarter of one side that most favours the first candidate over the second."""

    points: Integers
    """The stretch's indices into `Leaf.outline`, in order along it."""
    sentence: str


def deciding_stretch(flora: "Flora", identification: Identification) -> DecidingStretch | None:
    """The stretch of margin that counted most, if there is one.

    There is none if the answer did not use the flora's motifs, or if the margin favours the second
    candidate.
    """
    used = identification.method in ("margin", "fused") and "margin.motifs" in flora.arrays
    leaders = [one for one in identification.candidates[:2] if is_pictured(flora, one.species)]
    if not (used and identification.outline and len(leaders) == 2):
        return None
    leaf = identification.outline[0]
    symbols = describe(Subject.from_leaf(leaf), flora.as_trained([SYMBOLS]))[SYMBOLS.name]
    first, second = (flora.index(one.species) for one in leaders)
    stretch = MarginModel(flora.arrays).deciding_stretch(symbols, first, second)
    if stretch is None:
        return None
    base = OUTLINE_POINTS if stretch.on_right else 0
    ends = sorted(round(base + share * (leaf.apex_index - base)) for share in stretch[1:])
    return DecidingStretch(np.arange(ends[0], ends[1] + 1) % OUTLINE_POINTS, _sentence(stretch))


def _sentence(stretch: Stretch) -> str:
    middle = (stretch.start + stretch.end) / 2
    if middle < 1 / 3:
        return _("Of the margin, the marked stretch near the base counted most.")
    if middle > 2 / 3:
        return _("Of the margin, the marked stretch near the apex counted most.")
    return _("Of the margin, the marked stretch midway along counted most.")


def alignment_image(
    upper: Symbols, lower: Symbols, weights: Weights, size: tuple[int, int]
) -> Image.Image:
    """A picture of two margins, with lines between the teeth and pits that the edit path pairs."""
    (width, height), sketch = size, Sketch(size)
    points = symbol_points(upper), symbol_points(lower)
    tallest = np.abs(np.concatenate(points)[:, 1]).max(initial=_LEAST_HEIGHT)

    def place(moved: Points, row: int) -> Points:
        scale, corner = (
            [0.98 * width, 0.2 * height / tallest],
            [0.01 * width, (row + 0.5) * height / 2],
        )
        placed: Points = moved * scale + corner
        return placed

    steps = edit_path(upper, lower, weights).steps
    pairs = np.array([step for step in steps if None not in step], np.intp).reshape(-1, 2)
    pairs = pairs[is_evident(upper[pairs[:, 0]]) & is_evident(lower[pairs[:, 1]])]
    ends = [place(points[row][pairs[:, row]], row) for row in (0, 1)]
    links, is_tooth = np.stack(ends, axis=1), upper[pairs[:, 0], CURVATURE] > 0
    for chosen, (red, green, blue) in ((is_tooth, TOOTH), (~is_tooth, PIT)):
        sketch.lines(links[chosen], (170 + red // 3, 170 + green // 3, 170 + blue // 3))
    for row, symbols in enumerate((upper, lower)):
        sketch.line(place(margin_curve(symbols), row), INK)
        mark_symbols(sketch, ends[row], symbols[pairs[:, row], CURVATURE], 2.8)
    return sketch.image()
