"""The measurements of the kiosk's poster.

Unless it says otherwise, a length is in the units of `ScreenClass.unit`, about a hundredth of the
screen's shorter side. A name that ends in TEXT is the size of an em.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class ScreenClass:
    """The measurements that differ between a large screen and a small panel."""

    squarest: float
    """The shorter side over the longer, beyond which the unit stops growing with the shorter."""
    prompt_text: float
    warning_text: float
    poison_text: float
    caption_text: float
    answer_zoom: float
    """The factor by which an answer's words, meter and reasons are enlarged."""
    headline_text: float
    scientific_lines: int
    is_large: bool

    def unit(self, size: tuple[int, int]) -> float:
        """The pixels to a unit, on a screen of `size` pixels."""
        return min(*size, max(size) * self.squarest) / 100


LARGE = ScreenClass(
    squarest=0.75,
    prompt_text=5.5,
    warning_text=3.2,
    poison_text=4.6,
    caption_text=3.2,
    answer_zoom=1,
    headline_text=11,
    scientific_lines=1,
    is_large=True,
)
SMALL = ScreenClass(
    squarest=0.88,
    prompt_text=8.5,
    warning_text=5.4,
    poison_text=6.6,
    caption_text=5,
    answer_zoom=1.5,
    headline_text=9,
    scientific_lines=2,
    is_large=False,
)
LARGE_FROM = 400  # pixels of the shorter side

# Every poster.
MARGIN = 3.5
GAP = 2
BAND_PADDING = 0.6
BAND_SHRUNK = 0.8  # share of a band's text size, below which it takes another line
ANY_HEIGHT = 10**6  # pixels
LEAST_TEXT = 9  # pixels
MOST_SHRUNK = 0.56  # share of a text's size
LINE_PITCH = 1.2  # ems

# The welcome, over a row of typical leaves.
TITLE_TEXT = 14
SUBTITLE_TEXT = 6.5
NOTICE_GAP = 12
FEWEST_LEAVES, MOST_LEAVES = 3, 5
LEAF_ASPECT = 1.2  # height over width, as aimed for
TALLEST_LEAF = 2  # height over width

# An answer has its leaf beside the words, or above them on a portrait screen.
PORTRAIT_ASPECT = 1.15  # height over width
LEAF_WIDTH_SHARE = 0.38  # of the width within the margins
LEAF_HEIGHT_SHARE = 0.4  # of the height above the bar
GUTTER = 3
REASONS_GAP = 1.5
CODES_HEIGHT = 30
SMALL_CAPTION_TEXT = 2.4

# An answer's words. These lengths are multiplied by `ScreenClass.answer_zoom`.
LEAD_IN_TEXT = 4.2
SCIENTIFIC_TEXT = 5.5
METER_TEXT = 5
METER_GAP = 0.5
METER_THICKNESS = 2
METER_HEIGHT = 3.5
ADVICE_TEXT = 4.4
OTHERS_TEXT = 3.6
CLUE_HEIGHT = 5
TERM_WIDTH_SHARE = 0.33  # of the words' width
TERM_GUTTER = 1
TERM_TEXT = 3.8
GLOSS_DROP = 0.4
GLOSS_TEXT = 3.2
LOOK_ALIKES_HEIGHT = 9.5
LOOK_ALIKES_GAP = 1.5
LOOK_ALIKES_TEXT = 3.3

# The key's question, likewise.
ASKING_HEADLINE = 0.7  # share of the usual headline's size
QUESTION_TEXT = 4.8
OPTION_TEXT = 3.2
ROOM_FOR_HINT = 24
MOST_OPTIONS = 5  # in one row
LEAST_DRAWING = 24  # pixels


def screen_class(size: tuple[int, int]) -> ScreenClass:
    """The class of a screen of `size` pixels. A small one gets only the essentials."""
    return LARGE if min(size) >= LARGE_FROM else SMALL
