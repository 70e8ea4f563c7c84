"""The first screen, shown while the rest of the program loads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from leafkey.apps.handheld.screens.canvas import BODY, MIDDLE, Box, Canvas
from leafkey.apps.handheld.screens.frame import ScreenContent
from leafkey.apps.handheld.screens.icons import Stroke
from leafkey.core.language import _
from leafkey.presentation.palette import GREEN, PAPER, SOFT_INK
from leafkey.presentation.typesetting import Type

TEETH = 9
WORDMARK = Type(42, 42, bold=True)


@dataclass(frozen=True)
class Splash(ScreenContent):
    """The emblem and the name, over a few words."""

    words: str = field(default_factory=lambda: _("Starting…"))

    def draw(self, canvas: Canvas, box: Box) -> None:
        emblem, rest = box.take_top(14)[1].take_top(132)
        _draw_emblem(canvas, emblem.centre(132, 132))
        wordmark, rest = rest.take_top(48)
        canvas.text(wordmark, "leafkey", WORDMARK, GREEN, MIDDLE)
        canvas.text(rest._replace(height=30), self.words, BODY, SOFT_INK, MIDDLE)


def _draw_emblem(canvas: Canvas, box: Box) -> None:
    """Draws a toothed leaf whose stalk is the shank of a key."""

    def breadth(along: float) -> float:
        return 0.27 * math.sin(math.pi * along**0.72)

    def placed(points: Sequence[tuple[float, float]]) -> Stroke:
        """Points along and across the blade as points of the box, with the apex at top right."""
        return tuple((0.33 + 0.58 * a + 0.72 * b, 0.67 - 0.58 * a + 0.72 * b) for a, b in points)

    side = []
    for step in range(TEETH * 8 + 1):
        along, tooth = step / (TEETH * 8), step % 8 / 8 if step > 8 else 0.6
        side.append((along + 0.025 * tooth * (along < 0.9), breadth(along) * (0.93 + 0.12 * tooth)))
    canvas.shape(box, placed(side + [(a, -b) for a, b in reversed(side)]), GREEN)
    for stroke in (
        [(0.02, 0), (-0.4, 0)],
        [(-0.36, 0), (-0.36, 0.09)],
        [(-0.24, 0), (-0.24, 0.07)],
    ):
        canvas.trace(box, [placed(stroke)], 6, GREEN)
    canvas.trace(box, [placed([(0.1, 0), (0.84, 0)])], 2.5, PAPER)
    for along in (0.14, 0.32, 0.5):
        reach = 0.68 * breadth(along + 0.17)
        vein = [(along + 0.17, reach), (along, 0), (along + 0.17, -reach)]
        canvas.trace(box, [placed(vein)], 2, PAPER)
