"""Small helpers for masks of bytes."""

from functools import cache

import cv2
import numpy as np

from leafkey.core.arrays import Integers, Mask
from leafkey.native.pieces import Pieces


def as_mask(truths: Mask) -> Mask:
    """255 where an array of booleans is true."""
    return truths.view(np.uint8) * np.uint8(255)


@cache
def disc(across: int) -> Mask:
    """A round structuring element; at 3 pixels across it is a cross."""
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (across, across))


@cache
def square(across: int) -> Mask:
    """A square structuring element."""
    return np.ones((across, across), np.uint8)


def components(mask: Mask, connectivity: int = 8) -> tuple[int, Integers]:
    """The number of connected components, the ground included, and each pixel's label."""
    return cv2.connectedComponents(mask, connectivity=connectivity)


def grown(mask: Mask, across: int) -> Mask:
    """The mask dilated by a square of so many pixels."""
    return cv2.dilate(mask, square(across))


def joined_to(mask: Mask, seeds: Mask) -> Mask:
    """The connected components of `mask` that hold a pixel of `seeds`."""
    pieces = Pieces(mask)
    return pieces.painted(pieces.touching(seeds, pieces.is_solid))


def without_holes(mask: Mask, *signs: Mask) -> Mask:
    """The mask with each hole filled, unless each of the `signs` has a pixel in it."""
    pieces = Pieces(mask)
    holes = kept = pieces.is_hole
    for sign in signs:
        kept = pieces.touching(sign, kept)
    return pieces.painted(pieces.is_solid | (holes > kept))


def border_of(plane: Mask) -> Mask:
    """The pixels along the four sides of a mask or a picture."""
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])
