"""Boolean masks, and the few things that the kiosk asks OpenCV to do with them."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from leafkey.arrays import Floats, Mask

Region: TypeAlias = NDArray[Any]
"""Height x width booleans."""

_BRUSHES = {1: np.ones((3, 3), np.uint8), 2: cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))}


def as_bytes(region: Region) -> Mask:
    return region.view(np.uint8)


def area(region: Region) -> int:
    return int(np.count_nonzero(region))


def grown(region: Region, radius: int = 1) -> Region:
    return cv2.dilate(as_bytes(region), _BRUSHES[radius]).view(bool)


def shrunk(region: Region, radius: int = 1) -> Region:
    return cv2.erode(as_bytes(region), _BRUSHES[radius]).view(bool)


def mean_in(plane: Floats, region: Region) -> Floats:
    """One mean for each of up to three channels."""
    return np.array(cv2.mean(plane, as_bytes(region))[:3])


def pieces(region: Region, smallest: int, reach: int = 1) -> Iterator[Region]:
    """Largest first. Leaflets hang on stalks too thin to see, so near neighbours count as one."""
    _, labels = cv2.connectedComponents(as_bytes(grown(region, reach)))
    areas = np.bincount(labels[region].astype(np.intp))
    for label in np.argsort(-areas)[: area(areas >= smallest)]:
        yield (labels == label) & region


def rim(plane: Floats) -> Floats:
    """The pixels along the frame's edge."""
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])
