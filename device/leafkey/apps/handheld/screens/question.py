"""One question of the key: a drawing and a few words for each answer, over a hint."""

from dataclasses import dataclass, replace

from leafkey.apps.handheld.screens.canvas import MIDDLE, SMALL, SMALL_BOLD, TITLE, Box, Canvas, Tone
from leafkey.apps.handheld.screens.frame import MARGIN, ScreenContent
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.botany.characters import UNKNOWN
from leafkey.presentation.character_drawings import state_image
from leafkey.presentation.palette import AMBER, GREEN, INK, PAPER, RULE, SOFT_INK

STOP = ""
"""The id, among the states', of the choice that ends the questions."""
COLUMNS = 3
"""The number of answers in view on the narrowest panel. Any more slide in sideways."""
HINT = replace(SMALL, size=13)
LABEL = replace(SMALL_BOLD, size=14)


@dataclass(frozen=True)
class Asking(ScreenContent):
    """A question's states side by side, and beneath them the two ways of not answering."""

    question: str
    hint: str
    character: str
    options: tuple[tuple[str, str], ...]
    """Each state's id and words, and then those of `STOP` and of `UNKNOWN`."""
    chosen: int

    def draw(self, canvas: Canvas, box: Box) -> None:
        heading, body = box.take_top(36, 2)
        canvas.fill(heading, Tone.GOOD.tint)
        canvas.text(heading.inset(MARGIN, 1), self.question, replace(TITLE, size=17), GREEN, MIDDLE)
        hint, body = body.take_bottom(39, 1)
        canvas.text(hint.inset(5), self.hint, HINT, SOFT_INK, MIDDLE)
        ways_out, states = body.inset(2).take_bottom(22, 2)
        count = len(self.options) - 2
        self._draw_states(canvas, states, count)
        stop, unknown = ways_out.take_left(ways_out.width / 2 - 2, 4)
        for number, place in enumerate((stop, unknown), count):
            self._draw_way_out(canvas, place, number)

    def _draw_states(self, canvas: Canvas, box: Box, count: int) -> None:
        shown = min(count, COLUMNS + (box.width > 300))
        first = max(0, min(self.chosen - 1, count - shown)) if self.chosen < count else 0
        if count > shown:
            dots, box = box.take_bottom(9, 1)
            self._draw_dots(canvas, dots, count, range(first, first + shown))
        width = box.width / shown
        for number in range(first, first + shown):
            tile, box = box.take_left(width)
            state, words = self.options[number]
            if number == self.chosen:
                canvas.fill(tile, GREEN, 8)
            label, above = tile.inset(2, 2).take_bottom(39 if shown > 2 else 33)
            side = min(above.width, above.height) - 1
            drawing = state_image(self.character, state, round(side * canvas.scale))
            canvas.picture(above.centre(side, side), drawing)
            canvas.text(label, words, LABEL, PAPER if number == self.chosen else INK, MIDDLE)

    def _draw_dots(self, canvas: Canvas, box: Box, count: int, shown: range) -> None:
        """Draws a dot for each state, and an arrow at each side that has more of them."""
        for side, hidden, arrow in (
            (box.take_left(36)[0], shown.start, Icon.LEFT),
            (box.take_right(36)[0], count - shown.stop, Icon.RIGHT),
        ):
            if hidden:
                canvas.fill(side, AMBER, side.height / 2)
                canvas.icon(side, arrow, side.height, PAPER, pen=4)
        row = box.centre(12 * count, box.height)
        for number in range(count):
            dot, row = row.take_left(12)
            colour = GREEN if number == self.chosen else SOFT_INK if number in shown else RULE
            canvas.fill(dot.centre(8, 5), colour, 2.5)

    def _draw_way_out(self, canvas: Canvas, box: Box, number: int) -> None:
        (state, words), chosen = self.options[number], number == self.chosen
        canvas.fill(box, GREEN if chosen else Tone.PLAIN.tint, box.height / 2)
        icon, label = box.inset(6).take_left(13, 3)
        colour = PAPER if chosen else INK
        canvas.icon(icon, Icon.QUESTION if state == UNKNOWN else Icon.TICK, 13, colour, pen=3.4)
        canvas.text(label, words, LABEL, colour, MIDDLE)
