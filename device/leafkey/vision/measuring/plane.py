"""The flat surface that a leaf lies on, as a camera sees it, and squared-up views of it."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture, Points
from leafkey.vision.resizing import halved, zoomed

_SAME_PROPORTIONS = 0.005


class Box(NamedTuple):
    """An upright rectangle, in a plane's millimetres or a picture's pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Points) -> Self:
        """The bounding box of some points."""
        return cls(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())

    @property
    def size(self) -> tuple[float, float]:
        """The width and the height."""
        return self.right - self.left, self.bottom - self.top

    def corners(self) -> Points:
        """The four corners, clockwise from the top left."""
        left, top, right, bottom = self
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)

    def grown(self, by: float) -> "Box":
        """The box with each side moved outwards."""
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, x: float, y: float) -> bool:
        """Whether a point is inside."""
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def within(self, other: "Box") -> "Box":
        """The part that two overlapping boxes share."""
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


_MIDDLE = Box(-1, -1, 1, 1)


class View(NamedTuple):
    """A part of a plane as seen from straight above."""

    picture: Picture
    unseen: Mask
    """The mask of where it reaches beyond the camera's picture."""
    to_plane: Floats
    """The 3 x 3 matrix from its pixels to the plane's millimetres."""
    mm_per_pixel: float

    def window(self, box: Box) -> tuple[slice, slice]:
        """The rows and columns that show a box of the plane."""
        seen = Box.around(projected(box.corners(), np.linalg.inv(self.to_plane)))
        left, top, right, bottom = (max(0, round(side + 0.5)) for side in seen)
        return slice(top, bottom), slice(left, right)


@dataclass(frozen=True, eq=False)
class Plane:
    """A card or a tray in a picture. Its millimetres are the card's, from the card's middle."""

    to_picture: Floats
    """The homography from millimetres to pixels."""
    size: tuple[int, int]
    """The picture's width and height."""
    scale: float = 1.0
    """The true length of one of its millimetres, since a printer may shrink the card."""
    misfit_mm: float = 0.0
    """How far the markers lie from where a flat card would have them, as a root mean square."""

    def in_picture(self, picture: Picture) -> "Plane | None":
        """The same plane in a picture of any size from the same camera, or None if it cannot be."""
        size = picture.shape[1], picture.shape[0]
        across, down = np.divide(size, self.size)
        if abs(across / down - 1) > _SAME_PROPORTIONS:
            return None
        return replace(self, to_picture=zooming(across, down) @ self.to_picture, size=size)

    def pixels_per_mm(self, box: Box = _MIDDLE) -> float:
        """The picture's pixels to a millimetre over a box, along whichever side has most."""
        corners = projected(box.corners(), self.to_picture)
        sides = np.hypot(*(corners - np.roll(corners, -1, axis=0)).T).reshape(2, 2).mean(axis=0)
        return float(np.max(sides / box.size))

    def in_view(self) -> Box:
        """The bounding box of all that the picture shows. The horizon must be out of view."""
        frame = Box(0, 0, *self.size).corners() - 0.5
        return Box.around(projected(frame, np.linalg.inv(self.to_picture)))

    def view(self, picture: Picture, box: Box, most_pixels: int) -> View:
        """A box of the plane squared up, at the picture's detail or `most_pixels` a side.

        It is turned by whichever right angle leaves it nearest to how it lies in the picture.
        """
        detail = self.pixels_per_mm(box)
        zoom = min(detail, most_pixels / max(box.size))
        along = np.subtract(*projected(np.array([(1.0, 0), (0, 0)]), self.to_picture))
        turn = 1j ** -round(np.arctan2(along[1], along[0]) / (np.pi / 2)) / zoom
        width, height = (max(2, round(side * zoom)) for side in box.size[:: 1 if turn.real else -1])
        first = complex(*box.corners().mean(axis=0)) - turn * complex(width - 1, height - 1) / 2
        to_plane = np.array(
            [(turn.real, -turn.imag, first.real), (turn.imag, turn.real, first.imag), (0, 0, 1)]
        )

        source = halved(picture, zoomed(self.size, zoom / detail))
        halving = zooming(*np.divide(source.shape[1::-1], self.size))
        to_source = halving @ self.to_picture @ to_plane
        # Bilinear sampling would blunt teeth that are only a few pixels high.
        how = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if zoom == detail else cv2.INTER_LINEAR)
        squared = cv2.warpPerspective(
            source, to_source, (width, height), flags=how, borderMode=cv2.BORDER_REPLICATE
        )
        nothing = np.zeros(source.shape[:2], np.uint8)
        how = cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST
        unseen = cv2.warpPerspective(
            nothing, to_source, (width, height), flags=how, borderValue=(255,)
        )
        return View(squared, unseen, to_plane, float(self.scale / zoom))


def projected(points: Points, homography: Floats) -> Points:
    """Points as a 3 x 3 matrix maps them."""
    moved: Points = cv2.perspectiveTransform(np.asarray(points, np.float64)[None], homography)[0]
    return moved


def zooming(across: float, down: float) -> Floats:
    """The 3 x 3 matrix from a picture's pixels to those of a resized copy."""
    return np.array([(across, 0, (across - 1) / 2), (0, down, (down - 1) / 2), (0, 0, 1)])
