"""Measuring in millimetres: the printed card, the leaves of a sheet, and the parts of each.

Most pictures have no scale, so the modules that need one are imported only when there is one.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from leafkey.core.arrays import Picture
from leafkey.vision.leaf import Leaf
from leafkey.vision.measuring.card import find_card
from leafkey.vision.measuring.plane import Plane
from leafkey.vision.resizing import thumbnail_of
from leafkey.vision.segmentation.finder import LeafMap, map_leaves
from leafkey.vision.segmentation.segment import find_leaf

if TYPE_CHECKING:
    from leafkey.vision.measuring.anatomy import Measurements

__all__ = ["Plane", "find_card", "find_leaf_to_scale", "measure_leaf"]


def find_leaf_to_scale(
    picture: Picture,
    card_scale: float = 1.0,
    tray: Plane | None = None,
    found: LeafMap | None = None,
) -> Leaf:
    """The picture's most prominent leaf, squared up and with a scale if it is on a card or `tray`.

    `card_scale` is the card's true size over its nominal size. Raises `NoLeafError`.
    """
    thumbnail = thumbnail_of(picture)
    if card := find_card(picture, card_scale, thumbnail):
        from leafkey.vision.measuring.to_scale import leaf_on_card

        return leaf_on_card(picture, card)
    if tray and (plane := tray.in_picture(picture)):
        from leafkey.vision.measuring.to_scale import leaf_on_tray

        return leaf_on_tray(picture, replace(plane, scale=card_scale))
    return find_leaf(picture, found or map_leaves(picture, thumbnail))


def measure_leaf(leaf: Leaf) -> "Measurements | None":
    """A leaf's measurements, or None if its picture has no scale."""
    if not leaf.mm_per_pixel:
        return None
    from leafkey.vision.measuring.anatomy import Anatomy

    return Anatomy.of(leaf).measured(leaf.mm_per_pixel)
