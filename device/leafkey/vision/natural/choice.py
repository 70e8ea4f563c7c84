"""Whether a picture shows a plain ground, judged from what the plain path has already measured."""

import cv2
import numpy as np

from leafkey.arrays import Picture
from leafkey.vision.ground import Ground, fit_ground, opponent_colours
from leafkey.vision.locate import Location
from leafkey.vision.natural.masks import rim
from leafkey.vision.resizing import shrink

_DIM = 4.55
"""The lightness of a grey of 80."""
_ROUGHEST_DIM, _ROUGHEST_PAPER = 0.015, 0.026
_GREY = 0.08
_FINGER_WIDTH = 18
"""In the thumbnail's pixels, along the frame."""
_SKIN = ((4.3, 0.04, -0.4), (5.5, 0.55, -0.1))
"""The least and the most lightness, yellowness and greenness."""


def is_plain(picture: Picture, location: Location | None) -> bool:
    if location is None:
        return _is_paper(fit_ground(opponent_colours(shrink(picture, (100, 100)))))
    return _is_paper(location.ground) and not _is_held(picture, location)


def _is_paper(ground: Ground) -> bool:
    light, yellow, green = ground.surface[:, 0, 0]
    if light > _DIM:
        return ground.roughness <= _ROUGHEST_PAPER
    # On a dark ground the plain path relies on lightness, which fails if the ground is coloured.
    return ground.roughness <= _ROUGHEST_DIM and float(np.hypot(yellow, green)) < _GREY


def _is_held(picture: Picture, location: Location) -> bool:
    """Whether skin joins the leaf to the frame. The plain path would take it for more leaf."""
    rows, columns = location.mask.shape
    reaching = cv2.bitwise_and(location.mask, rim(location.mask.shape, 1))
    if cv2.countNonZero(reaching) < _FINGER_WIDTH:
        return False
    y, x = np.nonzero(reaching)
    pixels = picture[y * picture.shape[0] // rows, x * picture.shape[1] // columns]
    colours = opponent_colours(pixels[None])[0]
    is_skin = ((colours > _SKIN[0]) & (colours < _SKIN[1])).all(axis=1)
    is_ground = np.abs(colours - location.ground.surface[:, 0, 0])[:, 1:].max(axis=1) < 0.07
    return bool(np.count_nonzero(is_skin & ~is_ground) >= max(_FINGER_WIDTH, 0.4 * len(x)))
