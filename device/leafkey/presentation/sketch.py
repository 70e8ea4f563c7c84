"""Drawing with OpenCV: a leaf placed in a frame, anti-aliased shapes, and QR codes.

Sizes are (width, height) in pixels. OpenCV draws shapes several times faster than Pillow.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageOps

from leafkey.core.arrays import Integers, Picture, Points
from leafkey.presentation.palette import PAPER, Colour
from leafkey.vision.leaf import Leaf

_FRACTION_BITS = 4
# OpenCV's finest line is over a pixel wide, so a smaller picture is drawn at twice its size.
_SMALLEST_PLAIN = 400
# OpenCV leaves two modules of white round a code, and the standard asks for four.
EXTRA_BORDER = 2


def fit_to_frame(points: Points, size: tuple[int, int], fill: float) -> Callable[[Points], Points]:
    """The scaling and shift that centre the points' bounding box in a frame.

    The box keeps its shape, and takes the share `fill` of the frame's width or height, whichever
    it reaches first.
    """
    low, high = points.min(axis=0), points.max(axis=0)
    scale = fill * np.min(size / np.maximum(high - low, 1e-6))
    return lambda moved: (moved - (low + high) / 2) * scale + np.array(size) / 2


class LeafPlacement:
    """The similarity transform that stands a leaf apex up in a frame, as by `fit_to_frame`."""

    def __init__(self, leaf: Leaf, size: tuple[int, int], fill: float) -> None:
        self._leaf, self._size = leaf, size
        self._fit = fit_to_frame(leaf.upright(), size, fill)

    def points(self, points: Points) -> Points:
        """Points of the leaf's picture, in pixels of the frame."""
        return self._fit(self._leaf.to_upright(points))

    def picture(self, interpolation: int = cv2.INTER_LINEAR) -> Picture:
        """The leaf's picture warped into the frame, ground and all."""
        origin, across, down = self.points(np.array([[0, 0], [1, 0], [0, 1]], float))
        matrix = np.stack((across - origin, down - origin, origin), axis=1)
        source, border = self._leaf.picture, cv2.BORDER_REPLICATE
        return cv2.warpAffine(source, matrix, self._size, flags=interpolation, borderMode=border)


class Sketch:
    """A white picture to draw on. Places and widths are in pixels of the finished image."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._zoom = 2 if max(size) < _SMALLEST_PLAIN else 1
        self.size = size[0] * self._zoom, size[1] * self._zoom
        """The size at which it is drawn."""
        self._pixels = np.full((*self.size[::-1], 3), PAPER[0], np.uint8)

    def line(self, points: Points, colour: Colour, width: float = 1) -> None:
        """Draws a polyline."""
        self.lines([points], colour, width)

    def lines(self, polylines: Sequence[Points] | Points, colour: Colour, width: float = 1) -> None:
        """Draws several polylines alike."""
        pen, fixed = (
            max(1, round(width * self._zoom - 0.6)),
            [self._fixed(one) for one in polylines],
        )
        cv2.polylines(self._pixels, fixed, False, colour, pen, cv2.LINE_AA, _FRACTION_BITS)

    def fill(self, rings: Sequence[Points], colour: Colour) -> None:
        """Fills a polygon. Any further rings are its holes."""
        fixed = [self._fixed(ring) for ring in rings]
        cv2.fillPoly(self._pixels, fixed, colour, cv2.LINE_AA, _FRACTION_BITS)

    def dots(self, centres: Points, colour: Colour, radius: float) -> None:
        """Draws a disc at each centre."""
        reach = round((radius * self._zoom - 0.5) * 2**_FRACTION_BITS)
        for centre in self._fixed(centres).tolist():
            cv2.circle(self._pixels, centre, reach, colour, -1, cv2.LINE_AA, _FRACTION_BITS)

    def show_through(self, rings: Sequence[Points], picture: Picture) -> None:
        """Fills a polygon from a BGR picture of `size` pixels."""
        mask = np.zeros(picture.shape[:2], np.uint8)
        cv2.fillPoly(mask, [self._fixed(ring) for ring in rings], (1,), shift=_FRACTION_BITS)
        cv2.copyTo(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), mask, self._pixels)

    def image(self) -> Image.Image:
        """The finished picture."""
        size = self.size[0] // self._zoom, self.size[1] // self._zoom
        return Image.fromarray(cv2.resize(self._pixels, size, interpolation=cv2.INTER_AREA))

    def _fixed(self, points: Points) -> Integers:
        fixed: Integers = np.rint((points * self._zoom - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
        return fixed


@lru_cache(maxsize=4)
def qr_image(text: str, side: int) -> Image.Image:
    """A QR code of at most `side` pixels, with its white border and whole pixels to a module."""
    modules = Image.fromarray(cv2.QRCodeEncoder.create().encode(text))
    code = ImageOps.expand(modules, EXTRA_BORDER, 255)
    return ImageOps.scale(code, max(side // code.width, 1), Image.Resampling.NEAREST).convert("RGB")
