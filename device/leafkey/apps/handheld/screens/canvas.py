"""The handheld's canvas and text styles, in units that are pixels on the small panels."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from leafkey.apps.handheld.screens.icons import GRID, PEN, Icon, Stroke
from leafkey.presentation.palette import (
    AMBER,
    AMBER_TINT,
    GREEN,
    GREEN_TINT,
    INK,
    MIST,
    PAPER,
    RED,
    RED_TINT,
    Colour,
)
from leafkey.presentation.typesetting import LEADING, Type, lettering, text_width, typeset

SMALLEST = 11
"""The size to which text shrinks rather than be cut. Only a long name or translation needs it."""
HEADLINE = Type(26, SMALLEST, bold=True)
TITLE = Type(18, SMALLEST, bold=True)
LABEL = Type(19, SMALLEST, bold=True)
BODY = Type(17, SMALLEST)
SMALL = Type(15, SMALLEST)
SMALL_BOLD = Type(15, SMALLEST, bold=True)


HEIGHT = 240
NARROWEST, WIDEST = 240, 427
# Beyond this the display enlarges the picture, as drawing it would slow the viewfinder.
MAX_SCALE = 3
# Pillow's shapes have hard edges, so they are drawn this many times too large and reduced.
OVERSAMPLING = 3
# Where a line's baseline lies, as a share of its type size, for capitals to look centred.
BASELINE = 0.90

START, MIDDLE, END = 0.0, 0.5, 1.0


class Tone(Enum):
    """A strong colour, and a tint on which it can be read."""

    PLAIN = (INK, MIST)
    GOOD = (GREEN, GREEN_TINT)
    DOUBT = (AMBER, AMBER_TINT)
    BAD = (RED, RED_TINT)

    def __init__(self, strong: Colour, tint: Colour) -> None:
        self.strong = strong
        self.tint = tint


class Box(NamedTuple):
    """An upright rectangle in canvas units."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def inset(self, x: float, y: float = 0) -> "Box":
        return Box(self.x + x, self.y + y, self.width - 2 * x, self.height - 2 * y)

    def centre(self, width: float, height: float) -> "Box":
        return self.inset((self.width - width) / 2, (self.height - height) / 2)

    def take_left(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        """A strip of that width from the left, and what is left beyond the gap."""
        rest = self._replace(x=self.x + width + gap, width=self.width - width - gap)
        return self._replace(width=width), rest

    def take_right(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        rest, strip = self.take_left(self.width - width - gap, gap)
        return strip, rest

    def take_top(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        rest = self._replace(y=self.y + height + gap, height=self.height - height - gap)
        return self._replace(height=height), rest

    def take_bottom(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        rest, strip = self.take_top(self.height - height - gap, gap)
        return strip, rest


def scale_for(size: tuple[int, int]) -> float:
    """The pixels to a canvas unit, on a display of that size."""
    return min(size[0] / NARROWEST, size[1] / HEIGHT, MAX_SCALE)


class Canvas:
    """An image to draw on, which is `HEIGHT` units high and as wide as suits the display."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size, self.scale = size, scale_for(size)
        width = min(max(HEIGHT * size[0] / size[1], NARROWEST), WIDEST)
        self.box = Box(0, 0, width, HEIGHT)
        self.image = Image.new("RGB", self._pixels(self.box)[1], PAPER)
        self.words: list[str] = []

    def fill(self, box: Box, colour: Colour, radius: float = 0) -> None:
        corner, size = self._pixels(box)
        if min(size) > 0:
            place = (*corner, corner[0] + size[0], corner[1] + size[1])
            self.image.paste(colour, place, _rounded(size, radius * self.scale))

    def text(
        self,
        box: Box,
        text: str,
        style: Type,
        colour: Colour = INK,
        across: float = START,
        down: float = MIDDLE,
    ) -> None:
        """Writes inside the box, whatever the text's length."""
        size, lines = typeset(text, style, box.width, box.height)
        if lines:
            self.words.append(text)
        top = box.y + (box.height - len(lines) * size * LEADING) * down
        for number, line in enumerate(lines):
            mask, (left, above) = lettering(line, style, size * self.scale)
            x = (box.x + (box.width - text_width(line, style, size)) * across) * self.scale
            y = (top + size * (number * LEADING + BASELINE)) * self.scale
            self.stamp(mask, (round(x) - left, round(y) - above), colour)

    def shortened(self, box: Box, text: str, style: Type) -> str:
        """As much of the text as fits on one line at nearly its full size."""
        return "".join(typeset(text, replace(style, smallest=style.size - 2), box.width)[1])

    def text_width(self, text: str, style: Type) -> float:
        return math.ceil(text_width(text, style, style.size)) + 1

    def text_height(self, box: Box, text: str, style: Type) -> float:
        """The height that the text would fill in the box."""
        size, lines = typeset(text, style, box.width, box.height)
        return len(lines) * size * LEADING + 0.01

    def icon(self, box: Box, icon: Icon, size: float, colour: Colour, pen: float = PEN) -> None:
        corner, (side, _) = self._pixels(box.centre(size, size))
        self.stamp(_pictogram(icon, side, pen), corner, colour)

    def stamp(self, mask: Image.Image, corner: tuple[int, int], colour: Colour) -> None:
        self.image.paste(colour, corner, mask)

    def trace(self, box: Box, strokes: Sequence[Stroke], pen: float, colour: Colour) -> None:
        """Draws lines through points that run from 0 to 1 across and down the box."""
        corner, size = self._pixels(box)
        pen *= self.scale
        # The viewfinder traces every frame, so the mask is no larger than the lines need.
        left, top, width, height = _extent(strokes, size, pen)
        mask = _traced((width, height), strokes, size, pen, factor=2, origin=(left, top))
        self.image.paste(colour, (corner[0] + left, corner[1] + top), mask)

    def shape(self, box: Box, outline: Stroke, colour: Colour) -> None:
        """Fills a polygon, whose points are as for `trace`."""
        corner, (width, height) = self._pixels(box)
        mask = Image.new("L", (width * OVERSAMPLING, height * OVERSAMPLING))
        ImageDraw.Draw(mask).polygon([(x * mask.width, y * mask.height) for x, y in outline], 255)
        self.image.paste(colour, corner, mask.reduce(OVERSAMPLING))

    def picture(self, box: Box, image: Image.Image, radius: float = 0) -> Box:
        """Draws the whole image as large as the box allows, and returns where it lies."""
        zoom = min(box.width / image.width, box.height / image.height)
        place = box.centre(image.width * zoom, image.height * zoom)
        corner, size = self._pixels(place)
        if min(size) > 0:
            fitted = image if image.size == size else image.resize(size, Image.Resampling.BICUBIC)
            mask = fitted if fitted.mode == "RGBA" else _rounded(size, radius * self.scale)
            self.image.paste(fitted, corner, mask)
        return place

    def _pixels(self, box: Box) -> tuple[tuple[int, int], tuple[int, int]]:
        x, y, width, height = (round(number * self.scale) for number in box)
        return (x, y), (width, height)


@lru_cache(maxsize=64)
def _rounded(size: tuple[int, int], radius: float) -> Image.Image | None:
    if not radius:
        return None
    mask = Image.new("L", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
    corners = (0, 0, mask.width - 1, mask.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(corners, radius * OVERSAMPLING, 255)
    return mask.reduce(OVERSAMPLING)


@lru_cache(maxsize=64)
def _pictogram(icon: Icon, side: int, pen: float) -> Image.Image:
    zoom = side / GRID
    return _traced((side, side), icon.value, (zoom, zoom), pen * zoom, factor=2 * OVERSAMPLING)


def _extent(
    strokes: Sequence[Stroke], size: tuple[int, int], pen: float
) -> tuple[int, int, int, int]:
    """The left, top, width and height of the pixels that the strokes can touch."""
    xs, ys = zip(*([point for stroke in strokes for point in stroke] or [(0, 0)]), strict=True)
    (left, right), (top, bottom) = (
        (max(int(min(at) * side - pen), 0), min(int(max(at) * side + pen) + 2, side))
        for at, side in zip((xs, ys), size, strict=True)
    )
    return left, top, max(right - left, 1), max(bottom - top, 1)


def _traced(
    size: tuple[int, int],
    strokes: Sequence[Stroke],
    zoom: tuple[float, float],
    pen: float,
    factor: int,
    origin: tuple[int, int] = (0, 0),
) -> Image.Image:
    mask = Image.new("L", (size[0] * factor, size[1] * factor))
    draw, radius = ImageDraw.Draw(mask), (pen * factor - 1) / 2
    left, top = origin[0] * factor, origin[1] * factor
    for stroke in strokes:
        points = [(x * zoom[0] * factor - left, y * zoom[1] * factor - top) for x, y in stroke]
        draw.line(points, 255, round(pen * factor))
        for x, y in points:
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    return mask.reduce(factor)
