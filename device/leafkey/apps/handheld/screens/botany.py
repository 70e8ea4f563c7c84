"""The pages of a species' card, and those that hold a leaf against a species."""

from dataclasses import dataclass, replace
from enum import Enum

from PIL import Image

from leafkey.apps.handheld.screens.canvas import (
    BODY,
    MIDDLE,
    SMALL,
    SMALL_BOLD,
    START,
    TITLE,
    Box,
    Canvas,
    Tone,
)
from leafkey.apps.handheld.screens.frame import MARGIN, ScreenContent, draw_heading
from leafkey.apps.handheld.screens.icons import Icon, Stroke
from leafkey.apps.handheld.screens.tree_name import Name, draw_name
from leafkey.core.language import N_, _
from leafkey.presentation.palette import AMBER, GREEN, INK, MIST, RULE, SOFT_INK

DRAWING_SIZE = (116, 138)
PAIR_SIZE = (104, 90)
COMPARISONS = 2
"""The number of traits that are compared on a page."""
MARK_SIZE, FIELD_MARKS = (49, 49), 6
CAPTIONS = (N_("This leaf"), N_("Typical"))
NOTE = replace(SMALL, size=13)
TERM = replace(BODY, size=16)


@dataclass(frozen=True)
class Card(ScreenContent):
    """The first page of a species' card: its names, its typical leaf and any warning."""

    name: Name
    family: str
    drawing: Image.Image
    notes: tuple[str, ...]
    """The lines that say where the drawing and the words come from."""
    page: str
    warning: str = ""

    def draw(self, canvas: Canvas, box: Box) -> None:
        body = draw_heading(canvas, box, self.family, self.page).take_bottom(2)[1]
        for note in reversed(self.notes):
            height = canvas.text_height(body.inset(MARGIN)._replace(height=30), note, NOTE)
            line, body = body.take_bottom(height)
            canvas.text(line.inset(MARGIN), note, NOTE, SOFT_INK)
        band, body = body.take_bottom(2)[1].take_bottom(34 if self.warning else 1)
        canvas.fill(band, Tone.BAD.tint if self.warning else RULE)
        if self.warning:
            place, words = band.inset(MARGIN).take_left(20, 6)
            canvas.icon(place, Icon.WARNING, 20, Tone.BAD.strong)
            canvas.text(words, self.warning, replace(SMALL_BOLD, size=14), Tone.BAD.strong)
        drawing, words = body.inset(MARGIN, 4).take_left(body.width * 0.36, 8)
        canvas.picture(drawing, self.drawing)
        draw_name(canvas, words, self.name)


@dataclass(frozen=True)
class Glossary(ScreenContent):
    """A page of up to three entries, each with any topic, a term, and plain words."""

    title: str
    entries: tuple[tuple[str, str, str], ...]
    page: str

    def draw(self, canvas: Canvas, box: Box) -> None:
        body = draw_heading(canvas, box, self.title, self.page).inset(MARGIN)
        for number, (topic, term, gloss) in enumerate(self.entries):
            entry, body = body.take_top(60)
            if number:
                canvas.fill(entry.take_top(1)[0], RULE)
            height = 20 + canvas.text_height(entry._replace(height=38), gloss, SMALL)
            line, rest = entry.centre(entry.width, height).take_top(20)
            if topic:
                label, line = line.take_left(min(canvas.text_width(topic, SMALL_BOLD), 90), 6)
                canvas.text(label, topic, SMALL_BOLD, GREEN, down=0.8)
            canvas.text(line, term, TITLE)
            canvas.text(rest, gloss, SMALL, SOFT_INK, down=START)


@dataclass(frozen=True)
class FieldMarks(ScreenContent):
    """A page of up to `FIELD_MARKS` things to check at the tree, each with its drawing."""

    title: str
    marks: tuple[tuple[Image.Image, str], ...]
    page: str

    def draw(self, canvas: Canvas, box: Box) -> None:
        body = draw_heading(canvas, box, self.title, self.page).inset(2, 1)
        rows = body.take_top(body.height / 2)
        for number, (drawing, words) in enumerate(self.marks):
            row = rows[number // 3]
            tile = row._replace(x=row.x + number % 3 * row.width / 3, width=row.width / 3)
            above, label = tile.inset(2).take_top(MARK_SIZE[1])
            canvas.picture(above, drawing)
            canvas.text(label, words, NOTE, INK, MIDDLE, down=START)


@dataclass(frozen=True)
class Reasons(ScreenContent):
    """A few sentences on what an answer rests on."""

    title: str
    page: str
    sentences: tuple[str, ...]

    def draw(self, canvas: Canvas, box: Box) -> None:
        body = draw_heading(canvas, box, self.title, self.page).inset(MARGIN, 2)
        height = body.height / max(len(self.sentences), 2)
        for number, sentence in enumerate(self.sentences):
            place, body = body.take_top(height)
            if number:
                canvas.fill(place.take_top(1)[0], RULE)
            canvas.text(place.inset(0, 2), sentence, BODY)


@dataclass(frozen=True)
class MarginStrip:
    """A drawing of a leaf, over its margin unrolled."""

    drawing: Image.Image
    margin: Stroke
    """The margin, from 0 to 1 across and down, with its base at the left. It may be empty."""


@dataclass(frozen=True)
class TeethCompared(ScreenContent):
    """A page with this leaf's margin beside a species' typical one."""

    title: str
    page: str
    leaf: MarginStrip
    species: MarginStrip
    remark: str = ""

    def draw(self, canvas: Canvas, box: Box) -> None:
        body = draw_heading(canvas, box, self.title, self.page)
        if self.remark:
            strip, body = body.take_bottom(33)
            canvas.fill(strip, Tone.GOOD.tint)
            canvas.text(strip.inset(MARGIN), self.remark, SMALL_BOLD, GREEN, MIDDLE)
        body = body.inset(MARGIN, 3)
        halves = body.take_left(body.width / 2 - 6, 12)
        canvas.fill(body.centre(1, body.height - 8), RULE)
        for half, label, side in zip(halves, CAPTIONS, (self.leaf, self.species), strict=True):
            caption, half = half.take_top(18, 1)
            canvas.text(caption, _(label), SMALL_BOLD, SOFT_INK, MIDDLE)
            strip, drawing = half.take_bottom(28, 1)
            canvas.picture(drawing, side.drawing)
            if side.margin:
                canvas.shape(strip, (*side.margin, (1, 1), (0, 1)), Tone.GOOD.tint)
                canvas.trace(strip, (side.margin,), 1.5, GREEN)


class TraitMatch(Enum):
    """How well two traits agree, as the icon and the colour that stand between them."""

    SAME = (Icon.TICK, GREEN)
    NEAR = (Icon.NEARLY, GREEN)
    DIFFERENT = (Icon.UNEQUAL, AMBER)


@dataclass(frozen=True)
class Comparison:
    """One trait of this tree beside a species' usual one, each as a term and in plain words."""

    topic: str
    seen: tuple[str, str]
    usual: tuple[str, str]
    match: TraitMatch


@dataclass(frozen=True)
class TraitsCompared(ScreenContent):
    """A page of up to `COMPARISONS` traits in two columns. It holds one more if `answered`."""

    title: str
    page: str
    rows: tuple[Comparison, ...]
    answered: bool = False
    """Whether the first column has the user's answers, and not what the picture shows."""

    def draw(self, canvas: Canvas, box: Box) -> None:
        body = draw_heading(canvas, box, self.title, self.page)
        captions, body = body.take_top(18)
        ours = _("Your answers") if self.answered else _(CAPTIONS[0])
        for place, caption in zip(_columns(captions), (ours, _(CAPTIONS[1])), strict=True):
            canvas.text(place, caption, SMALL_BOLD, SOFT_INK, MIDDLE)
        height = body.height / (COMPARISONS + self.answered)
        for number, compared in enumerate(self.rows):
            row, body = body.take_top(height)
            if number % 2 == 0:
                canvas.fill(row, MIST)
            label, row = row.inset(0, 1).take_top(17)
            canvas.text(label.inset(4), compared.topic, SMALL_BOLD, GREEN, MIDDLE)
            sides = compared.seen, compared.usual
            for place, (term, gloss) in zip(_columns(row), sides, strict=True):
                room = place.inset(5)._replace(height=20 if gloss else row.height)
                line, rest = place.take_top(canvas.text_height(room, term, TERM))
                canvas.text(line.inset(5), term, TERM, INK, MIDDLE)
                canvas.text(rest, gloss, NOTE, SOFT_INK, MIDDLE, down=START)
            mark, colour = compared.match.value
            canvas.icon(row._replace(height=20), mark, 13, colour, pen=3.6)


def _columns(row: Box) -> tuple[Box, Box]:
    row = row.inset(2)
    return row.take_left(row.width / 2 - 4, 8)
