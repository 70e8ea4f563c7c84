"""What surrounds every screen: the heading above it, the keys below, and any notice over it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import ClassVar

from PIL import Image

from leafkey.apps.handheld.screens.canvas import END, SMALL, SMALL_BOLD, TITLE, Box, Canvas, Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys, draw_keys
from leafkey.core.language import _, current_language
from leafkey.presentation.palette import GREEN, INK, PAPER, RULE, SOFT_INK, Colour
from leafkey.presentation.typesetting import Type

HEADING_HEIGHT = 30
KEYS_HEIGHT = 30
MARGIN = 8
LEAST_BAR_SHARE = 0.005
"""The share below which a bar is left empty."""
NO_KEYS = Keys()
NOTICE = Type(17, 13, bold=True)
LEAST_ONE_LINE = 14
"""The smallest type in which a notice is kept to one line."""


@dataclass(frozen=True, kw_only=True)
class ScreenContent(ABC):
    """One screen, as an immutable value that draws itself, with the labels of its keys."""

    keys: Keys = NO_KEYS
    notice_top: ClassVar[float] = 0
    """The canvas units above a notice, which leave in view what must not be covered."""

    @abstractmethod
    def draw(self, canvas: Canvas, box: Box) -> None:
        """Fills the box, which is all of the canvas above the keys."""


@dataclass(frozen=True)
class Notice:
    """A short message that lies over the top of a screen."""

    text: str
    tone: Tone


@dataclass(frozen=True)
class PanelState:
    """All that is on the panel. Equal states look alike, so only a change needs drawing."""

    screen: ScreenContent
    notice: Notice | None = None
    busy: str = ""
    """What the device is doing. It takes the place of every key but back."""
    language: str = field(default_factory=current_language)
    """The language in force, since names and captions are translated only as they are drawn."""

    def render(self, size: tuple[int, int]) -> Image.Image:
        """The image for a display of `size` pixels.

        Its `info["words"]` holds all its text, for those who cannot see it.
        """
        canvas = Canvas(size)
        self.draw(canvas, _paste_keys)
        canvas.image.info["words"] = tuple(canvas.words)
        return canvas.image

    def draw(
        self, canvas: Canvas, put_keys: Callable[[Canvas, Box, Keys], None] = draw_keys
    ) -> None:
        footer, above = canvas.box.take_bottom(KEYS_HEIGHT)
        self.screen.draw(canvas, above)
        if self.busy:
            keys = Keys(back=_("Back"))
            put_keys(canvas, footer, keys)
            taken = canvas.text_width(keys.back, SMALL_BOLD) + 22
            canvas.text(footer.inset(MARGIN).take_right(taken)[1], f"{self.busy}…", TITLE, GREEN)
        elif self.screen.keys != NO_KEYS:
            put_keys(canvas, footer, self.screen.keys)
        if self.notice:
            _draw_notice(canvas, above.take_top(self.screen.notice_top)[1], self.notice)


def _paste_keys(canvas: Canvas, box: Box, keys: Keys) -> None:
    """Draws the keys from a cache, since the viewfinder shows the same ones in every frame."""
    strip, words = _drawn_keys(canvas.size, box, keys)
    canvas.image.paste(strip, (0, canvas.image.height - strip.height))
    canvas.words += words


@lru_cache(maxsize=2)
def _drawn_keys(size: tuple[int, int], box: Box, keys: Keys) -> tuple[Image.Image, list[str]]:
    canvas = Canvas(size)
    draw_keys(canvas, box, keys)
    return canvas.image.crop((0, round(box.y * canvas.scale), *canvas.image.size)), canvas.words


def draw_heading(
    canvas: Canvas,
    box: Box,
    title: str,
    aside: str = "",
    icon: Icon | None = None,
    tone: Tone | None = None,
) -> Box:
    """Draws a heading and returns the space beneath. A tone turns it into a coloured band."""
    heading, body = box.take_top(HEADING_HEIGHT)
    colour = tone.strong if tone else INK
    if tone:
        canvas.fill(heading, tone.tint)
    else:
        canvas.fill(heading.take_bottom(1)[0], RULE)
    words = heading.inset(MARGIN, 2)
    if icon:
        place, words = words.take_left(18, 6)
        canvas.icon(place, icon, 18, colour, pen=3.2)
    if aside:
        place, words = words.take_right(min(canvas.text_width(aside, SMALL), words.width * 0.45), 6)
        canvas.text(place, aside, SMALL, colour if tone else SOFT_INK, END)
    canvas.text(words, title, TITLE, colour)
    return body


def draw_bar(canvas: Canvas, box: Box, share: float, colour: Colour, track: Colour = RULE) -> None:
    canvas.fill(box, track, box.height / 2)
    if share >= LEAST_BAR_SHARE:
        length = max(box.height, box.width * min(share, 1))
        canvas.fill(box._replace(width=length), colour, box.height / 2)


def _draw_notice(canvas: Canvas, box: Box, notice: Notice) -> None:
    words = box.inset(MARGIN, 5).take_left(26)[1]._replace(height=100)
    one_line = canvas.text_width(notice.text, replace(NOTICE, size=LEAST_ONE_LINE)) <= words.width
    words = words._replace(
        height=20 if one_line else canvas.text_height(words, notice.text, NOTICE)
    )
    banner = box._replace(height=words.height + 10)
    canvas.fill(banner, notice.tone.strong)
    icon = {Tone.GOOD: Icon.TICK, Tone.PLAIN: Icon.INFO}.get(notice.tone, Icon.WARNING)
    canvas.icon(Box(MARGIN, words.y, 20, 20), icon, 20, PAPER, pen=3)
    canvas.text(words, notice.text, NOTICE, PAPER)
