import itertools

import pytest

from leafkey.presentation.typesetting import font, font_file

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
