"""The look of every screen. Colour only ever repeats what a word or an icon says."""

from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]

PAPER: Colour = (255, 255, 255)
INK: Colour = (16, 28, 22)
SOFT_INK: Colour = (66, 80, 72)
RULE: Colour = (200, 210, 202)
MIST: Colour = (236, 242, 234)
GREEN: Colour = (16, 92, 52)
AMBER: Colour = (136, 68, 0)


class Tone(Enum):
    """A strong colour, and a tint on which it can be read."""

    PLAIN = (INK, MIST)
    GOOD = (GREEN, (222, 240, 220))
    DOUBT = (AMBER, (255, 236, 196))
    BAD = ((164, 24, 24), (255, 226, 220))

    def __init__(self, strong: Colour, tint: Colour) -> None:
        self.strong = strong
        self.tint = tint


@dataclass(frozen=True)
class Type:
    """Text is set at `size` if it fits, and shrinks as far as `smallest` before it is cut."""

    size: int
    smallest: int
    bold: bool = False
    italic: bool = False


HEADLINE = Type(26, 16, bold=True)
TITLE = Type(18, 14, bold=True)
LABEL = Type(19, 15, bold=True)
BODY = Type(17, 14)
SMALL = Type(15, 13)
SMALL_BOLD = Type(15, 13, bold=True)
