"""Remakes both pictures of docs/reasons.md.

python -m tests.presentation.explain.manual_pictures
"""

import math
from pathlib import Path

from PIL import Image, ImageDraw

from leafkey.presentation.explain.drawing import typical_leaf_image
from leafkey.presentation.explain.sheet import explanation_sheet
from leafkey.presentation.palette import INK, PAPER
from leafkey.presentation.typesetting import Type, font, typeset
from leafkey.recognition.recogniser import Recogniser
from leafkey.specimens import draw_specimen

FOLDER = Path(__file__).parents[3] / "docs" / "pictures"
COLUMNS, SIDE, CAPTION = 12, 140, 20


def typical_leaves(flora):
    rows = math.ceil(len(flora.species) / COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * SIDE, rows * (SIDE + CAPTION)), PAPER)
    for number, species in enumerate(flora.species):
        x, y = number % COLUMNS * SIDE, number // COLUMNS * (SIDE + CAPTION)
        sheet.paste(typical_leaf_image(flora, species.name, (SIDE, SIDE)), (x, y))
        size, (name,) = typeset(species.name, Type(12, 9, italic=True), SIDE - 4)
        letters = font(size, italic=True)
        ImageDraw.Draw(sheet).text((x + SIDE / 2, y + SIDE), name, INK, letters, anchor="ma")
    return sheet.quantize(64)


def main():
    recogniser = Recogniser()
    answer = recogniser.identify(draw_specimen("Acer platanoides").picture)
    explanation_sheet(recogniser.flora, answer).save(FOLDER / "explain.png", optimize=True)
    typical_leaves(recogniser.flora).save(FOLDER / "typical-leaves.png", optimize=True)


if __name__ == "__main__":
    main()
