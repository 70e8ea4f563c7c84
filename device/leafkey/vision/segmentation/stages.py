"""A drawing of each stage of `find_leaf`, for `leafkey segment --debug`."""

from collections.abc import Iterator
from contextlib import suppress

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Picture
from leafkey.core.errors import NoLeafError
from leafkey.vision.leaf import Leaf
from leafkey.vision.resizing import shrink, zoomed
from leafkey.vision.segmentation.cells import label_cells
from leafkey.vision.segmentation.finder import map_leaves
from leafkey.vision.segmentation.locate import locate_all
from leafkey.vision.segmentation.segment import leaf_in
from leafkey.vision.segmentation.several import main_leaf

_SIDE = 900
_GREEN, _RED, _BLUE, _YELLOW = (60, 255, 0), (60, 40, 255), (255, 120, 0), (0, 220, 255)


def draw_stages(picture: Picture) -> Iterator[tuple[str, Picture]]:
    """Yields each stage's name and drawing, as far as the picture gets."""
    zoom = _SIDE / max(picture.shape[:2])
    shown = shrink(picture, zoomed(picture.shape[1::-1], zoom))
    found = map_leaves(picture)
    planes = (found.foliage, _BLUE), (found.hand, _RED), (found.leaf, _GREEN)
    yield "finder", _tinted(shown, *((0.5 + np.tanh(odds / 2) / 2, ink) for odds, ink in planes))
    locations = locate_all(found)
    if not locations:
        return
    others = [(other.mask / 255, _YELLOW) for other in locations[1:]]
    yield "location", _tinted(shown, (locations[0].mask / 255, _GREEN), *others)
    cells = main_leaf(picture, locations[0], label_cells(picture, locations))
    ink = _GREEN if cells.by_contrast else _BLUE
    yield (
        "cells",
        _tinted(cells.crop.picture, (cells.stalks / 255, _YELLOW), (cells.leaf / 255, ink)),
    )
    yield "matte", cells.cover()
    with suppress(NoLeafError):
        yield "leaf", _outlined(shown, leaf_in(picture, found, locations[0], cells), zoom)


def _tinted(picture: Picture, *layers: tuple[Floats, tuple[int, int, int]]) -> Picture:
    """Returns the picture under layers of ink, each by a share from 0 to 1 at any size."""
    for share, ink in layers:
        weight = cv2.resize(
            0.55 * share.astype(np.float32), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST
        )
        picture = cv2.blendLinear(np.full_like(picture, ink), picture, weight, 1 - weight)
    return picture


def _outlined(shown: Picture, leaf: Leaf, zoom: float) -> Picture:
    drawing = shown.copy()
    holes = [(hole, _BLUE) for hole in leaf.holes]
    for ring, ink in ((leaf.outline, _GREEN), (leaf.petiole, _YELLOW), *holes):
        sixteenths = np.rint(((ring + 0.5) * zoom - 0.5) * 16).astype(np.int32)
        cv2.polylines(drawing, [sixteenths], True, ink, 1, cv2.LINE_AA, shift=4)
    base, apex = (np.rint(end * zoom).astype(int).tolist() for end in (leaf.base, leaf.apex))
    cv2.arrowedLine(drawing, base, apex, _RED, 2, cv2.LINE_AA, tipLength=0.04)
    for line, flaw in enumerate(leaf.flaws, 1):
        cv2.putText(drawing, flaw, (8, 28 * line), cv2.FONT_HERSHEY_SIMPLEX, 0.8, _RED, 2)
    return drawing
