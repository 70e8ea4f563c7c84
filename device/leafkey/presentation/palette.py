"""The colours of every screen, sheet, page and plot.

Colour only ever repeats what a word or a shape says. The style sheets repeat the colours that they
share, and tests/presentation/test_palette.py holds them to these.
"""

from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]
"""Red, green and blue in sRGB, each from 0 to 255."""

PAPER: Colour = (255, 255, 255)
INK: Colour = (16, 28, 22)
SOFT_INK: Colour = (66, 80, 72)
RULE: Colour = (200, 210, 202)
MIST: Colour = (236, 242, 234)

# Each strong colour can be read on paper and on its own tint, in sunlight.
GREEN: Colour = (16, 92, 52)
GREEN_TINT: Colour = (222, 240, 220)
AMBER: Colour = (136, 68, 0)
AMBER_TINT: Colour = (255, 236, 196)
RED: Colour = (164, 24, 24)
RED_TINT: Colour = (255, 226, 220)

BLADE: Colour = (176, 210, 150)
VEIN: Colour = (52, 96, 52)
TOOTH: Colour = (214, 72, 0)
PIT: Colour = (0, 92, 190)
LIVE_OUTLINE: Colour = (255, 214, 0)
"""The colour of an outline that is drawn over the camera's picture."""
GUIDE_BLADES: tuple[Colour, ...] = (
    (143, 191, 106),
    (125, 181, 111),
    (163, 199, 101),
    (111, 174, 122),
    (151, 194, 124),
)
"""The greens of the guide's leaves. They are only for variety: a flora records no colour."""
GUIDE_EDGE: Colour = (35, 73, 47)
"""The outline of those leaves."""

PLOT_SERIES: tuple[Colour, ...] = (
    GREEN,
    (213, 94, 0),
    (0, 114, 178),
    (204, 121, 167),
    (230, 159, 0),
    (85, 85, 85),
)
"""The colours of a plot's series. The middle four are Okabe-Ito's, for colour-blind readers."""


def as_hex(colour: Colour) -> str:
    """The colour as `#rrggbb`, for CSS, SVG and matplotlib."""
    return f"#{bytes(colour).hex()}"
