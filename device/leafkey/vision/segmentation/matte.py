"""The leaf's edge at full detail: how much of each pixel along it is leaf."""

from typing import NamedTuple

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture, Points
from leafkey.native import vision as native
from leafkey.vision.masks import disc, grown
from leafkey.vision.resizing import shrink

CELL = native.CELL
"""The side of a cell, in pixels. Colours are judged by the cell, and edges within it."""
_SMALLEST_SIDE, _LARGEST_SIDE = 560, 880
_IN_DOUBT = 128
_BLADE_PRIOR = 0.8


class Crop(NamedTuple):
    """The part of a picture round the leaf, brought to a working size in whole cells."""

    picture: Picture
    origin: tuple[int, int]
    zoom: tuple[float, float]

    def to_picture(self, points: Points) -> Points:
        """Points of the crop, in the picture's pixels."""
        (across, down), (left, top) = self.zoom, self.origin
        affine = [(1 / across, 0, 0.5 / across - 0.5 + left), (0, 1 / down, 0.5 / down - 0.5 + top)]
        return cv2.transform(points[None], np.array(affine))[0] if len(points) else points

    def cells_of(self, plane: Floats, picture: Picture) -> Floats:
        """Returns a plane that covers the whole picture, sampled bilinearly at the crop's cells."""
        # One axis at a time, which takes a quarter of what OpenCV 4's warp does on ARM.
        for axis, zoom, origin in zip((1, 0), self.zoom, self.origin, strict=True):
            pitch = picture.shape[axis] / plane.shape[1]
            step, count = CELL / zoom / pitch, self.picture.shape[axis] // CELL
            start = origin / pitch + step / 2 - 0.5
            plane = native.stretch_rows(cv2.transpose(plane), start, step, count)
        return plane


def crop_round(picture: Picture, mask: Mask) -> Crop:
    """Returns the crop round a mask that covers the whole picture at any size."""
    height, width = picture.shape[:2]
    wide, tall = width / mask.shape[1], height / mask.shape[0]
    x, y, across, down = cv2.boundingRect(mask)
    x, y, across, down = x * wide, y * tall, across * wide, down * tall
    # Room for the end of a petiole too thin to show in the mask.
    room = max(across, down) / 12 + max(wide, tall)
    left, top = max(0, int(x - room)), max(0, int(y - room))
    part = picture[top : int(y + down + room) + 1, left : int(x + across + room) + 1]

    height, width = part.shape[:2]
    side = max(height, width)
    zoom = min(max(side, _SMALLEST_SIDE), _LARGEST_SIDE) / side
    columns, rows = (max(2, int(length * zoom) // CELL) * CELL for length in (width, height))
    # Resampling blurs teeth, so most crops are left at their size.
    if zoom == 1 and columns <= width and rows <= height:
        return Crop(np.ascontiguousarray(part[:rows, :columns]), (left, top), (1.0, 1.0))
    return Crop(shrink(part, (columns, rows)), (left, top), (columns / width, rows / height))


def refine(crop: Picture, cells: Picture, leaf: Mask, stalks: Mask) -> Mask:
    """Returns each pixel's cover, from 0 to 255, given the cells that are leaf or hold a stalk.

    The edge is placed halfway between the colours of the leaf and the ground on either side.
    Both are local, so a shadow beside the leaf is just a darker ground.
    """
    anything: Mask = leaf | stalks
    near = grown(anything, 3)
    inner = cv2.erode(leaf, disc(3))
    _, doubt = cv2.threshold(near, 0, _IN_DOUBT, cv2.THRESH_BINARY)
    trimap = cv2.max(doubt, cv2.erode(inner, disc(3)))

    # Cells on the edge hold some of each, so they count only where nothing purer is near.
    leaf_weight = cv2.addWeighted(inner, 0.97, anything, 0.03, 0)
    clear = cv2.bitwise_not(cv2.dilate(anything, disc(3)))
    ground_weight = cv2.addWeighted(clear, 0.9, ~anything, 0.1, 0)
    # A faint streak is more often a shadow than a stalk, so lean towards the blade's own colour.
    blade = (*cv2.mean(cells[::2], leaf[::2])[:3], cv2.countNonZero(leaf[::2]) > 0)
    prior = [_BLADE_PRIOR * part for part in blade]
    return native.cover(crop, cells, trimap, (leaf_weight, ground_weight), prior)


def refine_on_busy_ground(crop: Picture, cells: Picture, leaf: Mask, stalks: Mask) -> Mask:
    """Does as `refine`, in colours that play down what varies within the leaf or the ground.

    On asphalt that is lightness, so the edge is then placed by hue, and grit and shadows fade.
    """
    pixels = crop[1::CELL, 1::CELL]
    inside = pixels[cv2.erode(leaf, disc(3)) > cv2.erode(leaf, disc(9))]
    outside = pixels[cv2.dilate(leaf, disc(11)) > cv2.dilate(leaf, disc(3))]
    if min(len(inside), len(outside)) >= 8:
        variances, axes = np.linalg.eigh((np.cov(inside.T) + np.cov(outside.T)) / 2)
        mixing = 20 * (axes / np.sqrt(variances + 0.02 * variances.sum() + 9)).T
        # Leave room in a byte for both sides and their scatter.
        blade, ground = inside.mean(axis=0), outside.mean(axis=0)
        mixing /= max(1, np.abs(mixing @ (blade - ground)).max() / 130)
        whitening = np.column_stack([mixing, 128 - mixing @ (blade + ground) / 2])
        crop, cells = cv2.transform(crop, whitening), cv2.transform(cells, whitening)
    # Grit that touches the edge would be read as teeth.
    return cv2.GaussianBlur(refine(crop, cells, leaf, stalks), (5, 5), 1.0)
