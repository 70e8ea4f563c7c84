"""The screens that hold one message: a question, a fault, progress, or a QR code."""

from dataclasses import dataclass

from leafkey.apps.handheld.screens.canvas import BODY, MIDDLE, SMALL_BOLD, Box, Canvas, Tone
from leafkey.apps.handheld.screens.frame import MARGIN, ScreenContent, draw_bar, draw_heading
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.presentation.palette import GREEN, INK
from leafkey.presentation.sketch import qr_image
from leafkey.presentation.typesetting import Type

BADGE, SMALL_BADGE = 56, 30
TITLE = Type(24, 14, bold=True)

LINE_HEIGHT = 16


@dataclass(frozen=True)
class Message(ScreenContent):
    """An icon over a title and a few words, with a bar if there is `progress` from 0 to 1."""

    icon: Icon
    title: str
    text: str = ""
    tone: Tone = Tone.PLAIN
    progress: float | None = None

    def draw(self, canvas: Canvas, box: Box) -> None:
        box = box.inset(MARGIN + 4, 6)
        if self.progress is not None:
            bar, box = box.take_bottom(24)
            draw_bar(canvas, bar.centre(190, 10), self.progress, GREEN)
        title_height = canvas.text_height(box._replace(height=44), self.title, TITLE)
        # A long text takes room from the badge before it shrinks.
        room = box._replace(height=box.height - SMALL_BADGE - title_height - 10)
        text_height = canvas.text_height(room, self.text, BODY)
        side = min(BADGE, SMALL_BADGE + room.height - text_height)
        group = box.centre(box.width, side + title_height + text_height + 10)
        badge, group = group.take_top(side, 6)
        canvas.fill(badge.centre(side, side), self.tone.tint, side / 2)
        canvas.icon(badge, self.icon, side * 4 / 7, self.tone.strong)
        title, text = group.take_top(title_height, 4)
        canvas.text(title, self.title, TITLE, INK, MIDDLE)
        canvas.text(text, self.text, BODY, INK, MIDDLE)


@dataclass(frozen=True)
class QrCode(ScreenContent):
    """A code that holds `text`, with up to two lines beneath it for those who must type."""

    title: str
    page: str
    text: str
    lines: tuple[str, ...]

    def draw(self, canvas: Canvas, box: Box) -> None:
        words, place = draw_heading(canvas, box, self.title, self.page).take_bottom(2 * LINE_HEIGHT)
        code = qr_image(self.text, round(place.height * canvas.scale))
        # Pixel for pixel, since a resampled code is blurred.
        canvas.picture(place.centre(*(side / canvas.scale for side in code.size)), code)
        for text in self.lines:
            line, words = words.take_top(LINE_HEIGHT)
            canvas.text(line.inset(MARGIN)._replace(y=line.y - 1), text, SMALL_BOLD, across=MIDDLE)
