"""The leaf's edge at full detail: how much of each pixel along it is leaf."""

from dataclasses import dataclass

import cv2
import numpy as np

from leafkey.arrays import Floats, Integers, Mask, Picture, Points
from leafkey.native import vision as native
from leafkey.vision.ground import opponent_colours
from leafkey.vision.locate import Location
from leafkey.vision.resizing import shrink

CELL = 4
"""Colours are judged in cells of this many pixels a side, and edges within them."""
_SMALLEST_SIDE, _LARGEST_SIDE = 560, 880
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_SQUARE = np.ones((3, 3), np.uint8)
_IN_DOUBT = 128
_BLADE_PRIOR = 0.8


@dataclass(frozen=True, eq=False)
class Matte:
    """The part of a picture round the leaf, brought to a working size."""

    cover: Mask
    """From 0 on the ground to 255 on the leaf."""
    origin: tuple[int, int]
    zoom: tuple[float, float]

    def to_picture(self, points: Points) -> Points:
        placed: Points = (points + 0.5) / self.zoom - 0.5 + self.origin
        return placed.astype(np.float32)


def plain_matte(picture: Picture, location: Location) -> Matte:
    height, width = picture.shape[:2]
    rows, columns = location.mask.shape
    x, y, across, down = cv2.boundingRect(location.mask)
    # Room for the end of a petiole too thin to show in the thumbnail.
    room = 2 + max(across, down) // 12
    box = (
        max(0, x - room),
        max(0, y - room),
        min(columns, x + across + room),
        min(rows, y + down + room),
    )
    left, right = (side * width // columns for side in box[::2])
    top, bottom = (side * height // rows for side in box[1::2])
    crop, zoom = working_size(picture[top : max(bottom, top + 1), left : max(right, left + 1)])

    size = (crop.shape[1] // CELL, crop.shape[0] // CELL)
    cells = shrink(crop, size)
    window = (
        2 * left / width - 1,
        2 * top / height - 1,
        2 * (left + crop.shape[1] / zoom[0]) / width - 1,
        2 * (top + crop.shape[0] / zoom[1]) / height - 1,
    )
    contrast = location.ground.contrast(opponent_colours(cells), window) / location.threshold
    near = cv2.resize(location.mask[box[1] : box[3], box[0] : box[2]], size)
    return Matte(refine(crop, cells, *_leaf_and_stalks(contrast, near)), (left, top), zoom)


def working_size(crop: Picture) -> tuple[Picture, tuple[float, float]]:
    """The crop in whole cells, with its zoom. Resampling blurs teeth, so most are left as is."""
    height, width = crop.shape[:2]
    side = max(height, width)
    zoom = min(max(side, _SMALLEST_SIDE), _LARGEST_SIDE) / side
    columns, rows = (max(2, int(length * zoom) // CELL) * CELL for length in (width, height))
    if zoom == 1 and columns <= width and rows <= height:
        return np.ascontiguousarray(crop[:rows, :columns]), (1.0, 1.0)
    return shrink(crop, (columns, rows)), (columns / width, rows / height)


def _leaf_and_stalks(contrast: Floats, near: Mask) -> tuple[Mask, Mask]:
    """The cells that are mostly leaf, and those that a thin stalk only tints."""
    leaf = (contrast > 1).view(np.uint8) * np.uint8(255)
    # A stalk stands out from the cells on both its sides. A shadow does not.
    ridge = cv2.morphologyEx(contrast, cv2.MORPH_TOPHAT, np.ones((4, 4), np.uint8))
    cv2.copyTo(ridge * np.float32(0.7), cv2.dilate(leaf, _SQUARE), ridge)
    grain = cv2.mean(ridge, ~(near | leaf))[0]
    stalks = ((ridge > 0.22 + 4 * grain) & (contrast > 0.3)).view(np.uint8) * np.uint8(255)
    count, labels = _components(leaf | stalks, 8)
    wanted = np.zeros(count, np.uint8)
    wanted[labels[(near & leaf) > 0]] = 255
    kept = wanted.take(labels)
    return _with_highlights(leaf & kept, contrast), stalks & kept


def _with_highlights(leaf: Mask, contrast: Floats) -> Mask:
    """Fill each hole that shows no clear ground: it is a gloss or a pale spot."""
    count, labels = _components(~leaf, 4)
    if count <= 2:
        return leaf
    filled = np.full(count, 255, np.uint8)
    filled[labels[contrast < 0.33]] = 0
    filled[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = 0
    return leaf | filled.take(labels)


def _components(mask: Mask, connectivity: int) -> tuple[int, Integers]:
    return cv2.connectedComponents(mask, connectivity=connectivity)


def refine(crop: Picture, cells: Picture, leaf: Mask, stalks: Mask) -> Mask:
    """Place the edge halfway between the colours of the leaf and the ground on either side.

    Both are local, so a shadow beside the leaf is just a darker ground.
    """
    anything: Mask = leaf | stalks
    near = cv2.dilate(anything, _SQUARE)
    inner = cv2.erode(leaf, _CROSS)
    _, doubt = cv2.threshold(near, 0, _IN_DOUBT, cv2.THRESH_BINARY)
    trimap = cv2.max(doubt, cv2.erode(inner, _CROSS))

    # Cells on the edge hold some of each, so they count only where nothing purer is near.
    leaf_weight = cv2.addWeighted(inner, 0.97, anything, 0.03, 0)
    clear = cv2.bitwise_not(cv2.dilate(anything, _CROSS))
    ground_weight = cv2.addWeighted(clear, 0.9, ~anything, 0.1, 0)
    # A faint streak is more often a shadow than a stalk, so lean towards the blade's own colour.
    blade = (*cv2.mean(cells, leaf)[:3], cv2.countNonZero(leaf) > 0)
    prior = [_BLADE_PRIOR * part for part in blade]
    return native.cover(crop, cells, trimap, (leaf_weight, ground_weight), prior)
