"""The measuring card as a page to print."""

import io
from typing import Literal, TypeAlias

from PIL import Image, ImageDraw, PdfParser

from leafkey.core.language import _
from leafkey.presentation.typesetting import font
from leafkey.vision.measuring.card import LEGEND, MARKERS, marker_pixels

FileKind: TypeAlias = Literal["pdf", "png"]

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
"""Each paper's width and height, in millimetres."""
_PIXELS_PER_MM = {"pdf": 20, "png": 10}
_RULER_MM = 100


def card_file(kind: FileKind = "pdf", paper: str = "a4") -> bytes:
    """The whole page as a file, with its words in the language in force."""
    detail = _PIXELS_PER_MM[kind]
    page, file, dpi = draw_card(paper, detail), io.BytesIO(), 25.4 * detail
    if kind == "png":
        page.save(file, "PNG", dpi=(dpi, dpi))
    else:
        page.convert("1", dither=Image.Dither.NONE).save(file, "PDF", resolution=dpi)
        _ask_for_actual_size(file)
    return file.getvalue()


def draw_card(paper: str, pixels_per_mm: int) -> Image.Image:
    """The whole page in grey."""
    width, height = (round(side * pixels_per_mm) for side in PAPERS[paper])
    page = Image.new("L", (width, height), 255)
    pen = ImageDraw.Draw(page)

    def at(x: float, y: float) -> tuple[int, int]:
        return width // 2 + round(x * pixels_per_mm), height // 2 + round(y * pixels_per_mm)

    def write(text: str, x: float, y: float) -> None:
        size = round(2.8 * pixels_per_mm)
        fitting = int(size * LEGEND.size[0] * pixels_per_mm / font(size).getlength(text))
        pen.text(at(x, y), text, 0, font(min(size, fitting)), "ms")

    for id_, box in MARKERS.items():
        marker = marker_pixels(id_, round(box.size[0] * pixels_per_mm))
        page.paste(Image.fromarray(marker), at(box.left, box.top))
    for mm in range(_RULER_MM + 1):
        x, tick = mm - _RULER_MM / 2, 2 + (mm % 5 == 0) + (mm % 10 == 0)
        page.paste(0, (*at(x - 0.1, LEGEND.top), *at(x + 0.1, LEGEND.top + tick)))
        if mm % 10 == 0:
            write(str(mm), x, LEGEND.top + 7)
    advice = _("Print at actual size: this ruler must be 100 mm long.")
    write(f"leafkey · {advice}", 0, LEGEND.bottom - 2)
    return page


def _ask_for_actual_size(file: io.BytesIO) -> None:
    """Marks a PDF for printing unscaled. Shrunk to fit, it would put areas out by a tenth."""
    with PdfParser.PdfParser(f=file) as pdf:
        pdf.start_writing()
        file.write(b"\n")
        pdf.root_ref = pdf.write_obj(
            None,
            Type=PdfParser.PdfName("Catalog"),
            Pages=pdf.pages_ref,
            ViewerPreferences=PdfParser.PdfDict(PrintScaling=PdfParser.PdfName("None")),
        )
        pdf.write_xref_and_trailer()
