import itertools
from dataclasses import fields, is_dataclass, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageFilter

from leafkey.apps.handheld.screens.canvas import Box, Canvas, Tone
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.presentation.palette import GREEN, INK, MIST, PAPER, SOFT_INK
from leafkey.presentation.typesetting import typeset
from leafkey.recognition.identification import percent
from tests.apps.handheld.gallery import PANEL_STATES, PANELS, golden_file

# Another FreeType differs by up to 19, and a line that has moved by 2 pixels by 39.
BLUR, TOLERANCE = 2, 28


def difference(one, other):
    blurred = (image.convert("L").filter(ImageFilter.GaussianBlur(BLUR)) for image in (one, other))
    return ImageChops.difference(*blurred).getextrema()[1]


@pytest.mark.parametrize("size", PANELS)
@pytest.mark.parametrize("name", PANEL_STATES)
def test_a_screen_looks_like_its_golden_image(name, size):
    with Image.open(golden_file(name, size)) as golden:
        assert difference(PANEL_STATES[name].render(size), golden) <= TOLERANCE


@pytest.mark.parametrize("fault", ["lowered", "indented", "clipped", "shortened"])
def test_the_comparison_notices_a_fault_in_the_faintest_line(fault):
    good = PANEL_STATES["named"].render((320, 240))
    bad, line = good.copy(), (0, 166, 120, 185)
    if fault in ("lowered", "indented"):
        bad.paste(PAPER, line)
        bad.paste(good.crop(line), (0, 168) if fault == "lowered" else (3, 166))
    else:
        bad.paste(PAPER, (0, 178, 120, 185) if fault == "clipped" else (76, 166, 120, 185))
    assert difference(good, bad) > TOLERANCE


class InkedCanvas(Canvas):
    """Notes where every line of text and every icon puts its ink."""

    def __init__(self, size):
        super().__init__(size)
        self.inked = []

    def stamp(self, mask, corner, colour):
        super().stamp(mask, corner, colour)
        if bounds := mask.getbbox():
            self.inked.append([edge + corner[axis % 2] for axis, edge in enumerate(bounds)])


def assert_tidy(state, size):
    canvas = InkedCanvas(size)
    replace(state, notice=None).draw(canvas)
    # An accent over a capital may reach between the descenders of the line above.
    slack = 4 * canvas.scale
    for left, top, right, bottom in canvas.inked:
        assert left >= 0 and top >= 0
        assert right <= canvas.image.width and bottom <= canvas.image.height
    for one, other in itertools.combinations(canvas.inked, 2):
        across = min(one[2], other[2]) - max(one[0], other[0])
        down = min(one[3], other[3]) - max(one[1], other[1])
        assert across <= 0 or down <= slack


@pytest.mark.parametrize("size", [*PANELS, (480, 320), (800, 480), (720, 1280)])
def test_nothing_overlaps_or_leaves_the_screen(size):
    for state in PANEL_STATES.values():
        assert_tidy(state, size)


@pytest.mark.parametrize("size", [*PANELS, (480, 320), (700, 450)])
def test_remembered_keys_look_and_read_as_freshly_drawn_ones(size):
    for state in PANEL_STATES.values():
        canvas = Canvas(size)
        state.draw(canvas)
        image = state.render(size)
        assert image.tobytes() == canvas.image.tobytes()
        assert image.info["words"] == tuple(canvas.words)


def with_text(value, text):
    """The same screen, with every text that a flora or a user supplies replaced."""
    if isinstance(value, str):
        return text
    if isinstance(value, tuple):
        return tuple(with_text(each, text) for each in value)
    if is_dataclass(value):
        ours = ("keys", "field", "margin", "outline", "character", "options")
        supplied = (field.name for field in fields(value) if field.name not in ours)
        return replace(value, **{name: with_text(getattr(value, name), text) for name in supplied})
    return value


@settings(max_examples=12)
@given(st.text("WMÅÉßğłñ'-il  \n", min_size=1, max_size=120), st.sampled_from(PANELS))
def test_any_name_stays_in_its_place(text, size):
    for state in PANEL_STATES.values():
        assert_tidy(replace(state, screen=with_text(state.screen, text)), size)


@pytest.mark.parametrize(
    "name",
    [
        Name("Metasequoia glyptostroboides", "Dawn Redwood"),
        Name("Celtis australis", "Mediterranean Hackberry"),
        Name("Liquidambar styraciflua", "Érable de Montpellier"),
        Name("Cercidiphyllum japonicum"),
    ],
)
def test_the_longest_real_names_are_shown_whole_on_the_small_panel(name):
    lines = []

    class Recording(Canvas):
        def text(self, box, text, style, *more, **named):
            lines.extend(typeset(text, style, box.width, box.height)[1])

    result, card = PANEL_STATES["named"], PANEL_STATES["card"]
    for screen in (replace(result.screen, ranking=((name, 0.9),)), replace(card.screen, name=name)):
        lines.clear()
        screen.draw(Recording((240, 240)), Box(0, 0, 240, 210))
        assert name.common in " ".join(lines) and name.scientific in " ".join(lines)


@pytest.mark.parametrize(
    ("display", "image"),
    [((800, 480), (800, 480)), ((1920, 1080), (1280, 720)), ((720, 1280), (720, 720))],
)
def test_a_large_display_is_drawn_for_not_enlarged_from_the_panel(display, image):
    assert PANEL_STATES["named"].render(display).size == image


def luminance(colour):
    linear = [(c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4) for c in colour]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_all_text_has_the_contrast_for_sunlight():
    on_white = [(colour, PAPER) for colour in (INK, SOFT_INK, GREEN, *(t.strong for t in Tone))]
    for dark, light in [*on_white, (SOFT_INK, MIST), *((t.strong, t.tint) for t in Tone)]:
        assert (luminance(light) + 0.05) / (luminance(dark) + 0.05) >= 6


def test_no_answer_is_shown_as_certain_or_impossible():
    assert [percent(share) for share in (0, 0.004, 0.5, 0.996, 1)] == [
        "<1%",
        "<1%",
        "50%",
        "99%",
        "99%",
    ]
