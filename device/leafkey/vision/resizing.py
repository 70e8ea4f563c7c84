"""Making a picture smaller, quickly and without aliasing."""

import cv2
import numpy as np

from leafkey.core.arrays import Picture
from leafkey.native import vision as native

_THUMBNAIL_SIDES = (112, 400)
"""The fewest pixels along the shorter side, for the finder, and the longer, for the card."""


def shrink(picture: Picture, size: tuple[int, int]) -> Picture:
    """A copy at any size. Halving averages pixels fastest, so it does most of the shrinking."""
    return _interpolated(halved(picture, size), size)


def halved(picture: Picture, size: tuple[int, int]) -> Picture:
    """The picture halved as often as leaves it at least that size."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        height, width = picture.shape[:2]
        if _is_colour(picture) and height % 2 == width % 2 == 0:
            picture = native.halve(picture)
        else:
            picture = _interpolated(picture, (width // 2, height // 2))
    return picture


def thumbnail_of(picture: Picture) -> Picture:
    """The picture halved as often as suits both the leaf finder and the search for the card."""
    height, width = picture.shape[:2]
    across, down = _THUMBNAIL_SIDES if height > width else _THUMBNAIL_SIDES[::-1]
    if width < 2 * across or height < 2 * down:
        return picture
    # Even sides halve five times as fast, and a last row is a fraction of a thumbnail's pixel.
    return halved(picture[: height & ~1, : width & ~1], (across, down))


def _interpolated(picture: Picture, size: tuple[int, int]) -> Picture:
    if not _is_colour(picture) or picture.shape[1::-1] == size:
        return cv2.resize(picture, size)
    # On ARM, OpenCV resizes four channels in a third of the instructions that it takes for three.
    padded = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA), size)
    return cv2.cvtColor(padded, cv2.COLOR_BGRA2BGR)


def _is_colour(picture: Picture) -> bool:
    return bool(picture.shape[2:] == (3,) and picture.dtype == np.uint8)


def at_most(picture: Picture, side: float) -> Picture:
    """A copy whose longer side is no more than `side`."""
    height, width = picture.shape[:2]
    return shrink(picture, zoomed((width, height), min(1.0, side / max(height, width))))


def zoomed(size: tuple[int, int], zoom: float) -> tuple[int, int]:
    """A size times `zoom`, in whole pixels, and never fewer than one."""
    return max(1, round(size[0] * zoom)), max(1, round(size[1] * zoom))
