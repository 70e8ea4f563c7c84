"""The screens that scroll through choices: a list of rows, and the fields of a date."""

from dataclasses import dataclass, replace
from datetime import datetime

from PIL import Image

from leafkey.apps.handheld.screens.canvas import END, LABEL, MIDDLE, SMALL, Box, Canvas, Tone
from leafkey.apps.handheld.screens.frame import ScreenContent, draw_heading
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.core.language import N_, _
from leafkey.presentation.palette import GREEN, INK, MIST, PAPER, RULE, SOFT_INK
from leafkey.presentation.typesetting import Type
from leafkey.presentation.wording import month

ROWS = 4
PICTURE_SIZE = (38, 38)

DIGITS = Type(28, 16, bold=True)
# Each field's name, and its place from the middle of the screen: left, top and width.
FIELDS = {
    "year": (N_("Year"), -108, 20, 86),
    "month": (N_("Month"), -16, 20, 66),
    "day": (N_("Day"), 56, 20, 52),
    "hour": (N_("Hour"), -60, 92, 52),
    "minute": (N_("Minute"), 8, 92, 52),
}


@dataclass(frozen=True)
class Row:
    """One entry of a list: a label over a detail, between an icon or picture and a value."""

    label: str
    detail: str = ""
    icon: Icon | None = None
    value: str = ""
    picture: Image.Image | None = None
    tone: Tone = Tone.GOOD
    italic_label: bool = False
    italic_detail: bool = False
    sample: bool = False
    """Whether the detail is only the start of something that the row opens, and may be cut."""


@dataclass(frozen=True)
class Listing(ScreenContent):
    """A list with one row chosen, and a scroll bar if it is long."""

    title: str
    rows: tuple[Row, ...]
    """The rows in view: at most `ROWS`, starting with number `first` of `total`."""
    chosen: int
    first: int
    total: int

    def draw(self, canvas: Canvas, box: Box) -> None:
        scrolls = self.total > ROWS
        aside = f"{self.chosen + 1}/{self.total}" if scrolls else ""
        body = draw_heading(canvas, box, self.title, aside).inset(3, 2)
        if scrolls:
            track, body = body.take_right(4, 3)
            self._draw_scroll_bar(canvas, track.inset(0, 2))
        height = body.height / ROWS
        for number, row in enumerate(self.rows, self.first):
            place, body = body.take_top(height)
            _draw_row(canvas, place, row, number == self.chosen)

    def _draw_scroll_bar(self, canvas: Canvas, track: Box) -> None:
        length = max(16, track.height * ROWS / self.total)
        top = track.y + (track.height - length) * min(1, self.first / (self.total - ROWS))
        canvas.fill(track, RULE, 2)
        canvas.fill(track._replace(y=top, height=length), SOFT_INK, 2)


def _draw_row(canvas: Canvas, box: Box, row: Row, chosen: bool) -> None:
    ink, soft, accent = (PAPER,) * 3 if chosen else (INK, SOFT_INK, row.tone.strong)
    if chosen:
        canvas.fill(box, GREEN if row.tone in (Tone.GOOD, Tone.PLAIN) else row.tone.strong, 8)
    box = box.inset(3, 2).take_right(4)[1]
    if row.picture:
        place, box = box.take_left(PICTURE_SIZE[0], 6)
        canvas.picture(place.centre(*PICTURE_SIZE), row.picture, 6)
    elif row.icon:
        place, box = box.take_left(30, 5)
        canvas.icon(place, row.icon, 22, accent)
    else:
        box = box.take_left(5)[1]
    line, label = box.take_top(box.height - 1)[0].take_bottom(18) if row.detail else (box, box)
    if row.value:
        style = replace(LABEL, size=17)
        width = min(canvas.text_width(row.value, style), box.width / 2)
        # It shares the line of whichever name is shorter.
        if len(row.detail) > len(row.label) or not row.detail:
            place, label = label.take_right(width, 4)
        else:
            place, line = line.take_right(width, 4)
        canvas.text(place, row.value, style, ink, END)
    if row.detail:
        style = replace(SMALL, italic=row.italic_detail)
        detail = canvas.shortened(line, row.detail, style) if row.sample else row.detail
        canvas.text(line, detail, style, soft)
    canvas.text(label, row.label, replace(LABEL, italic=row.italic_label), ink)


@dataclass(frozen=True)
class Dial(ScreenContent):
    """The fields of a date and a time, with the one that is being set marked."""

    time: datetime
    field: str
    zone: str

    def draw(self, canvas: Canvas, box: Box) -> None:
        body = draw_heading(canvas, box, _("Date and time"), _(FIELDS[self.field][0]))
        middle = body.x + body.width / 2
        for field, (_name, left, top, width) in FIELDS.items():
            place, chosen = Box(middle + left, body.y + top, width, 44), field == self.field
            number = getattr(self.time, field)
            value = month(number) if field == "month" else f"{number:02}"
            canvas.fill(place, GREEN if chosen else MIST, 8)
            canvas.text(place, value, DIGITS, PAPER if chosen else INK, MIDDLE)
            if chosen:
                canvas.icon(place._replace(y=place.y - 31), Icon.UP, 16, GREEN, pen=4)
                canvas.icon(place._replace(y=place.y + 31), Icon.DOWN, 16, GREEN, pen=4)
        canvas.text(Box(middle - 8, body.y + 90, 16, 44), ":", DIGITS, INK, MIDDLE)
        weekdays = _("Monday Tuesday Wednesday Thursday Friday Saturday Sunday").split()
        caption = f"{weekdays[self.time.weekday()]}, {self.zone}"
        canvas.text(body.take_bottom(26)[0], caption, SMALL, SOFT_INK, MIDDLE)
