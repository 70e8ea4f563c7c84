import itertools

import pytest
from PIL import Image, ImageDraw

from leafkey.presentation.palette import INK, PAPER
from leafkey.presentation.typesetting import Type, draw_line, font, font_file, typeset

BODY = Type(17, 14)
STYLES = list(itertools.product((False, True), repeat=2))


@pytest.mark.parametrize(("bold", "italic"), STYLES)
def test_accented_letters_have_glyphs_of_their_own(bold, italic):
    typeface = font(20, bold, italic)
    missing = bytes(typeface.getmask("\N{SNOWMAN}"))
    assert [char for char in "éèêçñüßøåłčőșÆŒ°…" if bytes(typeface.getmask(char)) == missing] == []


def test_the_four_styles_differ():
    assert len({bytes(font(20, *style).getmask("Acer")) for style in STYLES}) == 4


def test_the_licence_lies_beside_the_fonts():
    assert "SIL Open Font License" in font_file().with_name("OFL.txt").read_text(encoding="utf-8")


def test_text_is_wrapped_then_shrunk_then_cut():
    assert typeset("Sessile Oak", BODY, 60, 60) == (17, ("Sessile", "Oak"))
    size, lines = typeset("Sessile Oak", BODY, 80, 20)
    assert size < 17 and lines == ("Sessile Oak",)
    size, (line,) = typeset("Sessile Oak " * 1000, BODY, 80, 20)
    assert size == BODY.smallest and line.startswith("Sessile") and line.endswith("…")


def test_a_limit_on_lines_holds_though_there_is_room_for_more():
    _, (first, second) = typeset("Sessile Oak " * 9, BODY, 80, 500, max_lines=2)
    assert first == "Sessile Oak" and second.endswith("…")


def test_a_separate_accent_is_joined_to_its_letter():
    assert typeset("E\u0301rable", BODY, 200, 20)[1] == ("Érable",)


def test_a_line_is_drawn_where_pillow_would_draw_it():
    ours, pillows = (Image.new("RGB", (400, 100), PAPER) for _ in range(2))
    draw_line(ours, (30, 20), "Holly", BODY, 50, INK)
    ImageDraw.Draw(pillows).text((30, 20), "Holly", INK, font(50))
    inked = [image.point(lambda level: level < 128).getbbox() for image in (ours, pillows)]
    assert inked[0] == pytest.approx(inked[1], abs=2)
