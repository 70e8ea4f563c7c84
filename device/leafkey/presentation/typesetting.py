"""The typeface (see fonts/OFL.txt), and fitting text to a space: wrap, shrink, and then cut.

The typeface covers the Latin alphabets of Europe, and has no arrows, ticks or other pictograms. At
small sizes, one FreeType's hinting sets a line 8% wider than another's. So text is measured and
drawn large and then reduced, and a screen is laid out alike on every system.
"""

import math
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from leafkey.presentation.palette import Colour

LEADING = 1.15
"""The distance from one baseline to the next, in ems."""
ASCENT = 0.984
"""The distance from the top of a line to its baseline, in ems, as the typeface gives it."""
_SMALL_TEXT_PIXELS = 32
"""The size of em below which text is oversampled twice as much."""
# More than any screen holds, and a bound on the work that a runaway message can cause.
MAX_CHARACTERS = 400
DESIGN_SIZE = 1000


def font_file(bold: bool = False, italic: bool = False) -> Path:
    """The path of the packaged typeface's TrueType file in that style."""
    # The medium weight stands in for regular, whose strokes wash out in sunlight.
    style = ("Bold" if bold else "Medium") + ("Italic" if italic else "")
    return Path(__file__).with_name("fonts") / f"AtkinsonHyperlegibleNext-{style}.ttf"


@lru_cache(maxsize=64)
def font(size: int, bold: bool = False, italic: bool = False) -> ImageFont.FreeTypeFont:
    """The typeface at `size` pixels to the em."""
    # Pillow would prefer Raqm where that is installed, and set the same text differently.
    basic = ImageFont.Layout.BASIC
    return ImageFont.truetype(str(font_file(bold, italic)), size, layout_engine=basic)


@dataclass(frozen=True)
class Type:
    """A text style. Text is set at `size` if it fits, and shrinks as far as `smallest`.

    Both are the size of an em, in the unit in which the caller measures its space.
    """

    size: int
    smallest: int
    bold: bool = False
    italic: bool = False


def text_width(text: str, style: Type, size: float) -> float:
    """The width of one line, in the unit of `size`, without hinting or kerning."""
    letters = (_advance(letter, style.bold, style.italic) for letter in text)
    return sum(letters) * size / DESIGN_SIZE


@lru_cache(maxsize=512)
def typeset(
    text: str, style: Type, width: float, height: float = 0, max_lines: int = MAX_CHARACTERS
) -> tuple[int, tuple[str, ...]]:
    """The largest size at which the text fits, and its lines at that size, by greedy wrapping.

    One line is allowed whatever the height. Text that fits at no size ends in an ellipsis.
    """
    # The basic layout engine cannot put a separate accent over its letter.
    words = unicodedata.normalize("NFC", text[:MAX_CHARACTERS]).split()
    for size in range(style.size, style.smallest - 1, -1):
        fits = partial(_fits, style, size, width)
        lines, room = _wrap(words, fits), max(1, min(max_lines, int(height / (size * LEADING))))
        if len(lines) <= room and all(map(fits, words)):
            return size, tuple(lines)
    if len(lines) > room:
        rest = " ".join(words)
        for line in lines[: room - 1]:
            rest = rest.removeprefix(line).lstrip()
        lines[room - 1 :] = [rest[: _fitting(rest, "…", fits)].rstrip() + "…"]
    return size, tuple(lines)


@lru_cache(maxsize=128)
def lettering(line: str, style: Type, pixels: float) -> tuple[Image.Image, tuple[int, int]]:
    """The line as a mask, `pixels` to the em, and where in it the baseline starts."""
    fine = 4 if pixels < _SMALL_TEXT_PIXELS else 2
    letters = font(round(pixels * fine), style.bold, style.italic)
    width = text_width(line, style, pixels)
    stretch = letters.getlength(line) / width if width else fine
    side, above, below = (math.ceil(pixels * share) for share in (0.2, 1.05, 0.3))
    size = math.ceil(width) + 2 * side, above + below
    large = Image.new("L", (round(size[0] * stretch), size[1] * fine))
    ImageDraw.Draw(large).text((side * stretch, above * fine), line, 255, letters, anchor="ls")
    return large.resize(size, Image.Resampling.HAMMING), (side, above)


def draw_line(
    image: Image.Image,
    corner: tuple[float, float],
    line: str,
    style: Type,
    pixels: float,
    colour: Colour,
) -> None:
    """Draws a line from `typeset`, `pixels` to the em, with its top left at `corner`."""
    mask, (left, above) = lettering(line, style, pixels)
    image.paste(colour, (round(corner[0]) - left, round(corner[1] + ASCENT * pixels) - above), mask)


@lru_cache(maxsize=1024)
def _advance(letter: str, bold: bool, italic: bool) -> float:
    return font(DESIGN_SIZE, bold, italic).getlength(letter)


def _fits(style: Type, size: int, width: float, text: str) -> bool:
    return text_width(text, style, size) <= width


def _wrap(words: list[str], fits: Callable[[str], bool]) -> list[str]:
    lines: list[str] = []
    for word in words:
        if lines and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
            continue
        while len(word) > 1 and not fits(word):
            cut = max(1, _fitting(word, "", fits))
            lines.append(word[:cut])
            word = word[cut:]
        lines.append(word)
    return lines


def _fitting(text: str, ending: str, fits: Callable[[str], bool]) -> int:
    """How many of the first characters fit, with `ending` after them."""
    counts = range(1, len(text) + 1)
    return bisect_right(counts, False, key=lambda count: not fits(text[:count] + ending))
