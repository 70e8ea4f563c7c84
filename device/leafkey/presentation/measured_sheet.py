"""A drawing of what `leafkey measure` measured, over the picture itself."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw

from leafkey.core.arrays import Points
from leafkey.presentation import palette
from leafkey.presentation.palette import Colour
from leafkey.presentation.typesetting import font
from leafkey.vision.curves import as_points
from leafkey.vision.measuring.anatomy import Anatomy
from leafkey.vision.measuring.plane import projected, zooming
from leafkey.vision.measuring.search import SheetLeaf
from leafkey.vision.measuring.sheet import Sheet
from leafkey.vision.resizing import shrink, zoomed

_LEAST_SIDE, _MOST_SIDE = 1400, 2800
_OUTLINE, _AXES = (230, 0, 140), palette.LIVE_OUTLINE
_PETIOLE, _HOLE, _LEFT_OUT = palette.PIT, (0, 200, 230), (130, 130, 130)
_KEY = {
    "blade": _OUTLINE,
    "length, width": _AXES,
    "petiole": _PETIOLE,
    "hole": _HOLE,
    "tooth": palette.TOOTH,
    "lobe": palette.GREEN,
    "left out": _LEFT_OUT,
}


def draw_measured(sheet: Sheet, anatomies: Sequence[Anatomy]) -> Image.Image:
    """The sheet with each leaf's number and parts, over a key and a scale bar."""
    side = max(sheet.picture.shape[:2])
    zoom = min(max(side, _LEAST_SIDE), _MOST_SIDE) / side
    shown = shrink(sheet.picture, zoomed(sheet.picture.shape[1::-1], zoom))
    drawing = _Drawing(cv2.cvtColor(shown, cv2.COLOR_BGR2RGB), zoom)
    for box in sheet.left_out:
        drawing.line(box.corners(), _LEFT_OUT, closed=True)
    for one, anatomy in zip(sheet.leaves, anatomies, strict=True):
        drawing.leaf(one, anatomy)

    em, (height, width) = round(zoom * side / 70), shown.shape[:2]
    page = Image.new("RGB", (max(width, 44 * em), height + 6 * em), palette.PAPER)
    page.paste(Image.fromarray(drawing.pixels))
    pen = ImageDraw.Draw(page)
    for number, (one, anatomy) in enumerate(zip(sheet.leaves, anatomies, strict=True), 1):
        lines = [str(number), *one.flags]
        if scale := one.leaf.mm_per_pixel:
            lines[0] += f": {anatomy.measured(scale).area_mm2:,.0f} mm²"
        label, colour = "\n".join(lines), palette.RED if one.flags else palette.INK
        left, _top, right, bottom = (edge * zoom for edge in one.box)
        at = (left + right) / 2, min(bottom + em / 4, height - 1.4 * em * len(lines))
        halo = {"stroke_width": em // 6, "stroke_fill": palette.PAPER}
        pen.text(at, label, colour, font(em, bold=True), "ma", align="center", **halo)
    _key(pen, height + 1.5 * em, em)
    _scale_bar(pen, height + 4 * em, em, sheet.mm_per_pixel and sheet.mm_per_pixel / zoom)
    return page


class _Drawing:
    """A zoomed copy of the sheet, on which lines are drawn from the sheet's own pixels."""

    def __init__(self, pixels: np.ndarray, zoom: float) -> None:
        self.pixels, self.zoom = pixels, zooming(zoom, zoom)

    def line(self, points: Points, colour: Colour, closed: bool = False, width: int = 1) -> None:
        sixteenths = np.rint(projected(points, self.zoom) * 16).astype(np.int32)
        cv2.polylines(self.pixels, [sixteenths], closed, colour, width, cv2.LINE_AA, shift=4)

    def leaf(self, one: SheetLeaf, anatomy: Anatomy) -> None:
        def draw(curve: Sequence[complex], colour: Colour, width: int = 1) -> None:
            points = projected(as_points(np.array(curve)), one.to_sheet)
            self.line(points, colour, True, width)

        draw(list(anatomy.edge), _OUTLINE)
        draw(anatomy.length, _AXES)
        draw(anatomy.width, _AXES)
        if len(one.leaf.petiole):
            self.line(projected(one.leaf.petiole, one.to_sheet), _PETIOLE, closed=True)
        for hole in anatomy.holes:
            colour, width = (_OUTLINE, 1) if hole.is_gap else (_HOLE, 2)
            self.line(projected(hole.outline, one.to_sheet), colour, True, width)
        for tooth in anatomy.teeth:
            draw(list(tooth.edge[[0, -1]]), palette.TOOTH)
            draw([tooth.tip] * 2, palette.TOOTH, 5)
        for lobe in anatomy.lobes:
            draw([lobe.tip] * 2, palette.GREEN, 9)


def _key(pen: ImageDraw.ImageDraw, y: float, em: int) -> None:
    x = float(em)
    for name, colour in _KEY.items():
        pen.rectangle((x, y - em / 3, x + 2 * em / 3, y + em / 3), colour)
        pen.text((x + em, y), name, palette.INK, font(em), "lm")
        x += font(em).getlength(name) + 2.2 * em


def _scale_bar(pen: ImageDraw.ImageDraw, y: float, em: int, mm_per_pixel: float | None) -> None:
    if not mm_per_pixel:
        pen.text((em, y), "no scale", palette.RED, font(em, bold=True), "lm")
        return
    lengths = [step * 10**power for power in range(-2, 7) for step in (1, 2, 5)]
    mm = min(lengths, key=lambda length: abs(np.log(length / mm_per_pixel / (14 * em))))
    end = em + mm / mm_per_pixel
    pen.rectangle((em, y - em / 5, end - 1, y + em / 5), palette.INK)
    pen.text((end + em / 2, y), f"{mm:g} mm", palette.INK, font(em, bold=True), "lm")
