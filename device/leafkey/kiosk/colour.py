"""Comparing colours under changing light.

Colours are `opponent_colours`: lightness, yellowness and greenness, as logarithms. A change of
light therefore adds a smooth field to a picture, and a shadow changes little but lightness.
"""

import cv2
import numpy as np

from leafkey.arrays import Floats, Picture
from leafkey.kiosk.masks import rim
from leafkey.vision.ground import opponent_colours

_GRID = (20, 15)
_X, _Y = (axis.ravel() for axis in np.meshgrid(*(np.linspace(-1, 1, n) for n in _GRID)))
_QUADRATICS = np.stack([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y], axis=1)
_STIFFNESS = np.diag([1e-3, 0.5, 0.5, 1, 1, 1])
_SHADE_WEIGHT = 0.33
_GREYS = np.repeat(np.arange(256, dtype=np.uint8), 3).reshape(1, 256, 3)
_LOGARITHMS = opponent_colours(_GREYS)[0, :, 0]
_TO_LOGARITHMS = np.array(
    [[1, -2 / 6**0.5, 0], [1, 1 / 6**0.5, 1 / 2**0.5], [1, 1 / 6**0.5, -1 / 2**0.5]], np.float32
)


def smooth_field(colours: Floats, seed: Floats) -> Floats:
    """The gentle surface through the pixels that resemble `seed`, or lead on from such pixels."""
    samples = cv2.resize(colours, _GRID).reshape(-1, 3) - seed
    surface = np.zeros_like(samples)
    for tolerance in (0.13, 0.1, 0.07, 0.05):
        trusted = contrast((samples - surface)[None])[0] < tolerance
        basis = _QUADRATICS[trusted]
        weights = np.linalg.solve(basis.T @ basis + _STIFFNESS, basis.T @ samples[trusted])
        surface = (_QUADRATICS @ weights).astype(np.float32)
    field = (surface + seed).astype(np.float32).reshape(*_GRID[::-1], 3)
    return cv2.resize(field, colours.shape[1::-1])


def contrast(difference: Floats) -> Floats:
    """The size of a difference of colours: about 0.7 from paper to leaf, and 0.2 to a shadow."""
    light, yellow, green = cv2.split(difference)
    return cv2.magnitude(cv2.magnitude(yellow, green), light * _SHADE_WEIGHT)


def fine_detail(colours: Floats) -> Floats:
    """What a slight blur would remove: the edges of things, but not those of soft shadows."""
    return cv2.subtract(colours, cv2.GaussianBlur(colours, (5, 5), 1.2))


def strength(detail: Floats) -> Floats:
    light, yellow, green = cv2.split(detail)
    return cv2.magnitude(cv2.magnitude(yellow, green) * 0.7, light)


def rim_colour(colours: Floats) -> Floats:
    median: Floats = np.median(rim(colours[::2, ::2]), axis=0)
    return median


def middle_colour(colours: Floats) -> Floats:
    rows, columns = colours.shape[:2]
    middle = colours[rows // 8 : -rows // 8 : 3, columns // 8 : -columns // 8 : 3]
    median: Floats = np.median(middle.reshape(-1, 3), axis=0)
    return median


def as_picture(colours: Floats) -> Picture:
    """The inverse of `opponent_colours`."""
    logarithms = cv2.transform(colours, _TO_LOGARITHMS)
    levels = np.interp(logarithms, _LOGARITHMS, np.arange(256))
    picture: Picture = np.rint(levels).astype(np.uint8)
    return picture
