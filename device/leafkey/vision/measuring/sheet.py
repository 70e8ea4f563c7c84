"""Finding every leaf on a scanned sheet, or in a photograph of the card or of a tray."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import cv2
import numpy as np

from leafkey.core.arrays import Mask, Picture
from leafkey.core.errors import NoLeafError
from leafkey.vision.leaf import Flaw
from leafkey.vision.masks import as_mask
from leafkey.vision.measuring.card import FIELD, PAGE, inked, without_print
from leafkey.vision.measuring.objects import bare_sheet, find_objects
from leafkey.vision.measuring.plane import Box, Plane, projected
from leafkey.vision.measuring.search import Search, SheetLeaf
from leafkey.vision.measuring.to_scale import (
    leaf_on_card,
    share_within,
    tray_view,
)
from leafkey.vision.resizing import at_most
from leafkey.vision.segmentation.segment import find_leaf

_SQUARED_SIDE, _PAPER_SIDE = 3300, 700
"""The longer sides, in pixels, of the squared-up card and of the copy that gives its colour."""
_MOST_MISFIT_MM = 0.6


@dataclass(frozen=True, eq=False)
class Sheet:
    """A picture, squared up if it can be, with its leaves in reading order."""

    picture: Picture
    mm_per_pixel: float | None
    leaves: list[SheetLeaf]
    left_out: list[Box]
    """The things as large as a leaf that were not taken for one."""


def read_sheet(picture: Picture, mm_per_pixel: float | None = None) -> Sheet:
    """The leaves in a picture that needs no squaring up."""
    sheet = _searched(picture, mm_per_pixel, np.zeros((1, 1), np.uint8))
    if not sheet.leaves:
        # The ground may be no sheet at all, but bark, grass or a hand.
        with suppress(NoLeafError):
            leaf = replace(find_leaf(picture), mm_per_pixel=mm_per_pixel)
            if Flaw.NOT_A_LEAF not in leaf.flaws:
                flags = ("cut_off",) * (Flaw.CUT_OFF in leaf.flaws) + ("doubtful_outline",)
                return Sheet(picture, mm_per_pixel, [SheetLeaf(leaf, np.eye(3), flags)], [])
    return sheet


def read_tray(picture: Picture, tray: Plane) -> Sheet:
    """The leaves in a picture of a calibrated tray."""
    view = tray_view(picture, tray, _SQUARED_SIDE)
    return _searched(view.picture, view.mm_per_pixel, view.unseen)


def read_card(picture: Picture, card: Plane) -> Sheet:
    """The leaves on the card, or the one that overhangs it or lies beside it."""
    view = card.view(picture, PAGE, _SQUARED_SIDE)
    small, printed = at_most(view.picture, _PAPER_SIDE), inked(view)
    ignored = as_mask(at_most(cv2.max(printed, view.unseen), _PAPER_SIDE) > 0)
    paper = bare_sheet(small, find_objects(small, ignored) | ignored, printed.shape[::-1])
    clean = without_print(view, paper).picture
    sheet = _searched(clean, view.mm_per_pixel, view.unseen)
    leaves = [
        one.flagged("on_print") if share_within(one.outline, printed) else one
        for one in sheet.leaves
        # What lies mostly among the markers is a thumb or a clip.
        if FIELD.holds(*projected(one.outline, view.to_plane).mean(axis=0))
    ]
    sheet = replace(sheet, picture=view.picture, leaves=leaves)
    if len(leaves) <= 1 and all("cut_off" in one.flags for one in leaves):
        with suppress(NoLeafError):
            leaf = leaf_on_card(picture, card)
            if not leaf.flaws:
                alone = SheetLeaf(leaf, np.eye(3), ("off_card",))
                sheet = Sheet(leaf.picture, leaf.mm_per_pixel, [alone], [])
    if card.misfit_mm > _MOST_MISFIT_MM:
        return replace(sheet, leaves=[one.flagged("bent_card") for one in sheet.leaves])
    return sheet


def _searched(picture: Picture, mm_per_pixel: float | None, unseen: Mask) -> Sheet:
    leaves, others = Search(picture, mm_per_pixel, unseen).leaves_and_others()
    # Specks and written letters are not worth a word.
    least = min((math.prod(one.box.size) for one in leaves), default=0) / 2
    others = [box for box in others if math.prod(box.size) > least]
    return Sheet(picture, mm_per_pixel, _in_reading_order(leaves), others)


def _in_reading_order(leaves: list[SheetLeaf]) -> list[SheetLeaf]:
    """The leaves row by row from the top, and from the left within a row."""
    boxes = {one: one.box for one in leaves}
    waiting, ordered = sorted(leaves, key=lambda one: boxes[one].top + boxes[one].bottom), []
    while waiting:
        row = [waiting.pop(0)]
        for one in list(waiting):
            box, others = boxes[one], [boxes[other] for other in row]
            if any(_overlap(box, other, 1) > 0.4 for other in others) and not any(
                _overlap(box, other, 0) > 0.5 > _overlap(box, other, 1) for other in others
            ):
                row.append(one)
                waiting.remove(one)
        ordered += sorted(row, key=lambda one: boxes[one].left + boxes[one].right)
    return ordered


def _overlap(one: Box, other: Box, axis: int) -> float:
    """The share of the smaller box that the other is level with (axis 1), or above or below (0)."""
    return one.within(other).size[axis] / min(one.size[axis], other.size[axis])
