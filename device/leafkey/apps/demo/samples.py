"""What the demo offers to lay under a camera: drawn leaves, props, and the user's own photos."""

import io
import threading
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageOps

from leafkey.core.arrays import Picture
from leafkey.core.errors import UsageError
from leafkey.core.language import _
from leafkey.presentation.measuring_card import draw_card
from leafkey.specimens import PAPER, SPECIMENS, draw_specimen
from leafkey.vision.picture import read_picture

CAMERA_SIZE = (1024, 768)
THUMBNAIL_SIZE = (280, 210)
MOST_PHOTOS = 60
_CARD_PIXELS_PER_MM = 4
_JPEG_QUALITY = 97
_STEEL = (112, 108, 104)


def drawn_leaf(number: int, seed: int = 0) -> Picture:
    """The camera's picture of that one of `SPECIMENS`. Each seed draws another leaf of it."""
    return draw_specimen(SPECIMENS[number], seed, CAMERA_SIZE).picture


def bare_paper() -> Picture:
    """The camera's picture of nothing."""
    return np.full((*CAMERA_SIZE[::-1], 3), PAPER, np.uint8)


def door_key() -> Picture:
    """The camera's picture of something that is no leaf."""
    picture = bare_paper()
    cuts = [(760 - 30 * step, 420 - 26 * (step % 2)) for step in range(9)]
    blade = np.array([(400, 352), (765, 352), (795, 384), *cuts, (400, 420)])
    cv2.fillPoly(picture, [blade], _STEEL, cv2.LINE_AA)
    cv2.circle(picture, (340, 384), 105, _STEEL, -1, cv2.LINE_AA)
    cv2.circle(picture, (300, 384), 30, PAPER, -1, cv2.LINE_AA)
    return picture


def leaf_on_card() -> Picture:
    """The camera's picture of a drawn leaf on the measuring card."""
    page = draw_card("a4", _CARD_PIXELS_PER_MM).rotate(90, expand=True).convert("RGB")
    picture: Picture = np.array(page).clip(16, 235)  # Neither the paper nor the ink is pure.
    middle = picture[170:-170, 300:-300]
    middle[:] = draw_specimen("Betula pendula", ground=middle).picture
    return picture


@cache
def drawn_thumbnail(number: int) -> bytes:
    """A small JPEG of that one of `SPECIMENS`."""
    return thumbnail(draw_specimen(SPECIMENS[number], size=THUMBNAIL_SIZE, angle=35).picture)


def thumbnail(picture: Picture) -> bytes:
    """A small JPEG of a picture's middle."""
    return _jpeg(np.asarray(ImageOps.fit(Image.fromarray(picture), THUMBNAIL_SIZE)))


@dataclass(frozen=True)
class Photo:
    """One of the user's own photos, kept compressed."""

    name: str
    jpeg: bytes
    thumbnail: bytes

    @property
    def picture(self) -> Picture:
        return read_picture(io.BytesIO(self.jpeg))


class Album:
    """The user's photos, in the order in which they came. Threads may share it."""

    def __init__(self) -> None:
        self.photos: list[Photo] = []
        self._adding = threading.Lock()

    def add(self, name: str, picture: Picture) -> int:
        """The photo's index, which is the old one if it was added before."""
        photo = Photo(name, _jpeg(picture), thumbnail(picture))
        with self._adding:
            if photo not in self.photos:
                if len(self.photos) >= MOST_PHOTOS:
                    full = _(
                        "{name} was left out, as the demo holds {count} photos; start it again"
                    )
                    raise UsageError(full.format(name=name, count=MOST_PHOTOS))
                self.photos.append(photo)
            return self.photos.index(photo)


def _jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
