"""The viewfinder: the camera's whole picture, and a guess or a hint."""

from dataclasses import dataclass, replace

from PIL import Image

from leafkey.apps.handheld.screens.canvas import MIDDLE, SMALL, SMALL_BOLD, TITLE, Box, Canvas, Tone
from leafkey.apps.handheld.screens.frame import (
    HEADING_HEIGHT,
    ScreenContent,
    draw_bar,
    draw_heading,
)
from leafkey.apps.handheld.screens.icons import Icon, line
from leafkey.core.language import _
from leafkey.presentation.palette import GREEN, INK, MIST, PAPER, SOFT_INK
from leafkey.recognition.identification import percent

PICTURE_SIZE = (240, 180)
GUESS_SIZE = (68, 91)
NARROWEST_SIDE = 60
"""The least room beside the picture for which the side column is drawn, in canvas units."""
BRACKETS = tuple(
    line(x, y + (0.5 - y) / 4, x, y, x + (0.5 - x) / 5.3, y)
    for x in (0.2, 0.8)
    for y in (0.17, 0.83)
)


@dataclass(frozen=True)
class Guess:
    """What the leaf in view may be. Only a safe species or genus has a probability."""

    words: str
    probability: float | None = None
    drawing: Image.Image | None = None


@dataclass(frozen=True)
class Aiming(ScreenContent):
    """The viewfinder's screen: the camera's picture under a guess or a hint."""

    picture: Image.Image | None
    has_leaf: bool = False
    """Whether a leaf is in view. If not, brackets show where to put one."""
    hint: str = ""
    """The heading to show while there is no guess."""
    flawed: bool = False
    guess: Guess | None = None
    time: str = ""
    located: bool = False
    badges: tuple[tuple[Icon, str, Tone], ...] = ()
    notice_top = HEADING_HEIGHT

    def draw(self, canvas: Canvas, box: Box) -> None:
        window, side = box.take_top(HEADING_HEIGHT)[1].take_left(PICTURE_SIZE[0])
        if side.width < NARROWEST_SIDE:
            window, side = window._replace(width=box.width), side._replace(width=0)
        if self.guess and self.guess.probability is not None:
            aside = "" if side.width else percent(self.guess.probability)
            draw_heading(canvas, box, self.guess.words, aside, Icon.LEAF, Tone.GOOD)
        elif self.guess:
            draw_heading(canvas, box, self.guess.words, "", Icon.QUESTION, Tone.DOUBT)
        elif self.flawed:
            draw_heading(canvas, box, self.hint, "", Icon.WARNING, Tone.DOUBT)
        else:
            draw_heading(canvas, box, self.hint, tone=Tone.PLAIN)
        self._draw_picture(canvas, window)
        if side.width:
            self._draw_side(canvas, side.inset(6, 5))
        elif self.located:
            _draw_badge(canvas, window.inset(4, 4).take_top(22)[0], Icon.PIN, "GPS", Tone.GOOD)
        rest = window.inset(4, 4)
        for badge in self.badges:
            place, rest = rest.take_bottom(22, 3)
            _draw_badge(canvas, place, *badge)

    def _draw_picture(self, canvas: Canvas, window: Box) -> None:
        canvas.fill(window, SOFT_INK if self.picture else MIST)
        place = canvas.picture(window, self.picture) if self.picture else window
        if not self.has_leaf:
            # A light line and a dark one, so that they show on any ground.
            canvas.trace(place, BRACKETS, 4, PAPER)
            canvas.trace(place, BRACKETS, 2, SOFT_INK)

    def _draw_side(self, canvas: Canvas, box: Box) -> None:
        clock, box = box.take_top(20)
        canvas.text(clock, self.time, TITLE, INK, MIDDLE)
        position, box = box.take_top(18, 4)
        words = "GPS" if self.located else _("No GPS")
        canvas.text(position, words, SMALL, GREEN if self.located else SOFT_INK, MIDDLE)
        if not self.guess or self.guess.probability is None:
            canvas.icon(box, Icon.LEAF, 48, Tone.GOOD.tint, pen=2)
            return
        bar, box = box.take_bottom(8, 1)
        draw_bar(canvas, bar, self.guess.probability, GREEN)
        number, box = box.take_bottom(26, 2)
        canvas.text(number, percent(self.guess.probability), replace(TITLE, size=22), INK, MIDDLE)
        if self.guess.drawing:
            canvas.picture(box, self.guess.drawing)


def _draw_badge(canvas: Canvas, row: Box, icon: Icon, words: str, tone: Tone) -> None:
    badge = row._replace(width=min(row.width, canvas.text_width(words, SMALL_BOLD) + 32))
    canvas.fill(badge, tone.tint, badge.height / 2)
    place, rest = badge.inset(6).take_left(15, 4)
    canvas.icon(place, icon, 15, tone.strong, pen=3)
    canvas.text(rest, words, SMALL_BOLD, tone.strong)
