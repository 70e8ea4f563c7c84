"""Masks and weights over a grid of cells."""

from functools import cache

import cv2
import numpy as np

from leafkey.arrays import Floats, Mask


def as_mask(truths: Mask) -> Mask:
    return truths.astype(np.uint8) * np.uint8(255)


@cache
def disc(across: int) -> Mask:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (across, across))


def rim(shape: tuple[int, ...], depth: int) -> Mask:
    """The cells within `depth` of the frame."""
    mask = np.full(shape, 255, np.uint8)
    mask[depth:-depth, depth:-depth] = 0
    return mask


def centrality(shape: tuple[int, ...], spread: float) -> Floats:
    """A bell that is 1 in the middle of the frame. `spread` is a share of each side."""
    down, across = (np.exp(-0.5 * (np.linspace(-0.5, 0.5, side) / spread) ** 2) for side in shape)
    return np.outer(down, across).astype(np.float32)


def depths(mask: Mask) -> Floats:
    """How far each cell lies inside the mask, or the frame if that is nearer."""
    framed = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    return cv2.distanceTransform(framed, cv2.DIST_L2, 3)[1:-1, 1:-1]


def distances(mask: Mask) -> Floats:
    """How far each cell lies outside a mask that is not empty."""
    return cv2.distanceTransform(~mask, cv2.DIST_L2, 3)


def border(mask: Mask) -> Mask:
    """The outermost cells of a mask."""
    return cv2.subtract(mask, cv2.erode(mask, disc(3), borderValue=(0,)))


def contact(mask: Mask) -> int:
    """How many of its cells lie against the frame."""
    return int(np.count_nonzero(mask & rim(mask.shape, 1)))


def solidity(mask: Mask) -> float:
    """The share of its convex hull that a mask fills."""
    return cv2.countNonZero(mask) / (cv2.contourArea(cv2.convexHull(cv2.findNonZero(mask))) + 1)
