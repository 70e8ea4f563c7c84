"""The result of an identification, and a find as it was saved."""

from dataclasses import dataclass, replace

from PIL import Image

from leafkey.apps.handheld.screens.canvas import (
    BODY,
    END,
    HEADLINE,
    MIDDLE,
    SMALL,
    Box,
    Canvas,
    Tone,
)
from leafkey.apps.handheld.screens.frame import (
    HEADING_HEIGHT,
    MARGIN,
    ScreenContent,
    draw_bar,
    draw_heading,
)
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.tree_name import Name, draw_name
from leafkey.core.language import _
from leafkey.presentation.palette import INK, MIST, PAPER, RULE, SOFT_INK
from leafkey.presentation.typesetting import Type
from leafkey.recognition.identification import NEGLIGIBLE, percent

PHOTO_SIDE = 100
PHOTO_SIZE = (PHOTO_SIDE, PHOTO_SIDE)
LINE = replace(BODY, size=16)


@dataclass(frozen=True)
class Answer(ScreenContent):
    """The photo and the labels that every kind of answer shows."""

    photo: Image.Image | None
    tally: str = ""
    """The number of leaves in words, if there are several."""
    source: str = ""
    """A word or two on which recogniser answered."""
    length: str = ""
    """The leaf's length, if it lay on the measuring card."""

    def _draw_top(
        self, canvas: Canvas, box: Box, title: str, tone: Tone, height: float = PHOTO_SIDE
    ) -> tuple[Box, Box]:
        """Draws the heading and the photo, and returns the spaces beside and beneath that."""
        icon = Icon.TICK if tone is Tone.GOOD else Icon.QUESTION
        body = draw_heading(canvas, box, title, self.source, icon, tone)
        top, body = body.inset(MARGIN, 5).take_top(height, 1)
        return _draw_photo(canvas, top, self.photo, self.length, self.tally), body


@dataclass(frozen=True, kw_only=True)
class Named(Answer):
    """A name that the device stands behind, with its confidence and the runners-up."""

    ranking: tuple[tuple[Name, float], ...]
    decided_by: str = ""
    """The answer to the key that counted most. It takes the place of the runners-up."""

    def draw(self, canvas: Canvas, box: Box) -> None:
        beside, body = self._draw_top(canvas, box, _("Identified"), Tone.GOOD)
        (name, probability), *others = self.ranking
        draw_name(canvas, beside, name)
        body = _draw_confidence(canvas, body, probability)
        if self.decided_by:
            canvas.text(body._replace(height=body.height + 3), self.decided_by, LINE)
            return
        for other, share in [each for each in others if each[1] >= NEGLIGIBLE][:2]:
            line, body = body.take_top(20)
            number, words = line.take_right(40, 4)
            canvas.text(words, str(other), _type_for(other), SOFT_INK)
            canvas.text(number, percent(share), LINE, SOFT_INK, END)


@dataclass(frozen=True, kw_only=True)
class NamedToGenus(Answer):
    """A genus that the device stands behind, with the confidence of the genus as a whole."""

    genus: Name
    probability: float | None
    guess: Name | None
    advice: str

    def draw(self, canvas: Canvas, box: Box) -> None:
        beside, body = self._draw_top(canvas, box, _("Genus only"), Tone.GOOD, height=80)
        draw_name(canvas, beside, self.genus)
        if self.probability is not None:
            body = _draw_confidence(canvas, body, self.probability)
        if self.guess:
            line, body = body.take_top(20)
            # A genus and its usual species may have one common name.
            if self.guess.common.casefold() in ("", self.genus.common.casefold()):
                canvas.text(line, f"{self.guess.label}?", replace(LINE, italic=True), SOFT_INK)
            else:
                canvas.text(line, str(self.guess), LINE, SOFT_INK)
        canvas.text(body, self.advice, LINE, down=0.3)


@dataclass(frozen=True, kw_only=True)
class Unsure(Answer):
    """An answer with no safe name, in which none is set large or has a figure or a bar."""

    title: str
    advice: str
    guesses: tuple[Name, ...] = ()

    def draw(self, canvas: Canvas, box: Box) -> None:
        height = PHOTO_SIDE if self.guesses else box.height - HEADING_HEIGHT - 10
        beside, body = self._draw_top(canvas, box, self.title, Tone.DOUBT, height)
        canvas.text(beside, self.advice, BODY)
        if self.guesses:
            canvas.fill(body.take_top(2)[1].take_top(1)[0], RULE)
        body = body.take_top(5)[1]
        for name in self.guesses[:3]:
            line, body = body.take_top(22)
            canvas.text(line, str(name), _type_for(name), SOFT_INK)


@dataclass(frozen=True)
class Record(ScreenContent):
    """A saved find: its photo, its name, and a line for each fact."""

    title: str
    photo: Image.Image | None
    name: Name
    facts: tuple[tuple[Icon, str], ...]

    def draw(self, canvas: Canvas, box: Box) -> None:
        body = draw_heading(canvas, box, self.title)
        top, body = body.inset(MARGIN, 5).take_top(PHOTO_SIDE, 4)
        draw_name(canvas, _draw_photo(canvas, top, self.photo), self.name)
        for icon, fact in self.facts:
            line, body = body.take_top(22)
            place, words = line.take_left(16, 6)
            canvas.icon(place, icon, 16, Tone.GOOD.strong)
            canvas.text(words, fact, replace(SMALL, size=16))


def _draw_photo(canvas: Canvas, box: Box, photo: Image.Image | None, *labels: str) -> Box:
    """Draws the photo and returns the space beside it. On a narrow panel it is drawn smaller."""
    column, rest = box.take_left(min(PHOTO_SIDE, box.height, box.width * 0.35), 8)
    place = column.centre(column.width, column.width)
    canvas.fill(place, RULE, 9)
    if photo:
        canvas.picture(place.inset(1, 1), photo, 8)
    else:
        canvas.fill(place.inset(1, 1), MIST, 8)
        canvas.icon(place, Icon.CAMERA, 32, RULE)
    free = column.inset(4)
    for words in filter(None, labels):
        line, free = free.take_bottom(17, 1)
        label = line.centre(min(line.width, 70), line.height)
        canvas.fill(label, Tone.GOOD.strong, 8)
        canvas.text(label, words, replace(SMALL, size=14, bold=True), PAPER, MIDDLE)
    return rest


def _draw_confidence(canvas: Canvas, box: Box, probability: float) -> Box:
    """Draws the probability as a bar and a figure, and returns the space beneath them."""
    line, rest = box.take_top(29, 1)
    number, bar = line.take_right(54, 4)
    draw_bar(canvas, bar.centre(bar.width, 12), probability, Tone.GOOD.strong)
    canvas.text(number, percent(probability), replace(HEADLINE, size=23), INK, END)
    return rest


def _type_for(name: Name) -> Type:
    return replace(LINE, italic=not name.common)
