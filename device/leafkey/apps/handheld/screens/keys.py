"""The strip at the foot of a screen, which says what each button does."""

from dataclasses import dataclass
from typing import NamedTuple

from leafkey.apps.handheld.screens.canvas import MIDDLE, SMALL_BOLD, SMALLEST, Box, Canvas
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.presentation.palette import GREEN, INK, MIST, PAPER, RULE, Colour
from leafkey.presentation.typesetting import Type

ICON, STACKED_ICON = 13, 10
LEAST_INLINE = 13
"""The smallest type in which labels stand beside their icons, and not under them."""


@dataclass(frozen=True)
class Keys:
    """What each button does now. Up and down share a label when theirs are the same."""

    up: str = ""
    down: str = ""
    ok: str = ""
    back: str = ""


class _Hint(NamedTuple):
    icons: tuple[Icon, ...]
    label: str


def draw_keys(canvas: Canvas, box: Box, keys: Keys) -> None:
    """Draws the strip, with up and down at the left, and back and a filled OK at the right."""
    canvas.fill(box, MIST)
    rule, box = box.take_top(1)
    canvas.fill(rule, RULE)
    scrolling = (
        [_Hint((Icon.UP, Icon.DOWN), keys.up)]
        if keys.up == keys.down
        else [_Hint((Icon.UP,), keys.up), _Hint((Icon.DOWN,), keys.down)]
    )
    hints = [*scrolling, _Hint((Icon.BACK,), keys.back), _Hint((Icon.OK,), keys.ok)]
    hints = [hint for hint in hints if hint.label]
    if not _draw_inline(canvas, box.inset(4, 3), hints):
        _draw_stacked(canvas, box.inset(2, 1), hints)


def _draw_inline(canvas: Canvas, row: Box, hints: list[_Hint]) -> bool:
    """Draws each label beside its icon, or returns False if the labels are too long for that."""
    for size in range(SMALL_BOLD.size, LEAST_INLINE - 1, -1):
        style = Type(size, size, bold=True)
        widths = [
            ICON * len(icons) + (12 if Icon.OK in icons else 2) + canvas.text_width(label, style)
            for icons, label in hints
        ]
        spare = row.width - sum(widths)
        if spare >= 6 * len(hints) - 4:
            break
    else:
        return False
    gap = min(spare / (len(hints) - 0.5), 14)
    row = row.take_left(min(4, gap / 2))[1]
    for (icons, label), width in reversed(list(zip(hints, widths, strict=True))):
        if icons[0] in (Icon.OK, Icon.BACK):
            place, row = row.take_right(width, gap)
            _draw_hint(canvas, place, icons, label, style)
    for (icons, label), width in zip(hints, widths, strict=True):
        if icons[0] in (Icon.UP, Icon.DOWN):
            place, row = row.take_left(width, gap)
            _draw_hint(canvas, place, icons, label, style)
    return True


def _draw_hint(canvas: Canvas, box: Box, icons: tuple[Icon, ...], label: str, style: Type) -> None:
    colour = _draw_button(canvas, box, icons, box.height / 2)
    box = box.inset(4) if Icon.OK in icons else box
    for icon in icons:
        square, box = box.take_left(ICON)
        canvas.icon(square, icon, ICON, colour, pen=4)
    canvas.text(box.take_left(2)[1], label, style, colour)


def _draw_stacked(canvas: Canvas, row: Box, hints: list[_Hint]) -> None:
    for size in range(LEAST_INLINE, SMALLEST - 1, -1):
        style = Type(size, SMALLEST, bold=True)
        widths = [max(canvas.text_width(label, style), 2 * STACKED_ICON) + 6 for _, label in hints]
        if sum(widths) <= row.width:
            break
    stretch = row.width / sum(widths)
    for (icons, label), width in zip(hints, widths, strict=True):
        place, row = row.take_left(width * stretch)
        colour = _draw_button(canvas, place, icons, 7)
        above, below = place.take_top(STACKED_ICON + 2)
        squares = above.centre(STACKED_ICON * len(icons), STACKED_ICON)
        for icon in icons:
            square, squares = squares.take_left(STACKED_ICON)
            canvas.icon(square, icon, STACKED_ICON, colour, pen=4)
        canvas.text(below.inset(2), label, style, colour, MIDDLE)


def _draw_button(canvas: Canvas, box: Box, icons: tuple[Icon, ...], radius: float) -> Colour:
    """Fills the box if it is OK's. Returns the colour in which to write on it."""
    if Icon.OK not in icons:
        return INK
    canvas.fill(box, GREEN, radius)
    return PAPER
