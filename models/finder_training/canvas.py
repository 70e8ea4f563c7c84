"""A scene being composed, with the labels that follow from what is laid on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture
from leafkey.vision.masks import as_mask, disc, grown
from leafkey.vision.resizing import shrink
from leafkey.vision.segmentation.finder import SIZE, network_view
from models.finder_training.chance import Chance
from models.finder_training.photos import Photo

_HALF = (SIZE[0] // 2, SIZE[1] // 2)
_LEAST_COMPANION = 0.05
"""A second leaf counts if it shows this share of the first one's area."""


class Kind(Enum):
    LEAF = auto()
    HAND = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Light:
    """How things cast shadows in one scene."""

    throw: tuple[float, float]
    """The shadow's offset, as a share of the size of what casts it."""
    softness: float
    """The width of its soft edge, in pixels."""
    depth: Floats
    """The share of each colour that a shadow takes."""


@dataclass(frozen=True, eq=False)
class Example:
    """What the network is shown, and what it should say. Labels run from 0 to 255."""

    view: Picture
    leaf: Mask
    coarse: Mask
    """`LeafMap`'s other four planes."""
    leaves_known: bool
    """False for foliage, where nobody has said which leaf is meant."""


def blend(under: Picture, over: Picture | Floats, share: Floats) -> Picture:
    """`over`, a picture or one colour, laid on `under` by a share from 0 to 1 at each pixel."""
    if over.ndim == 1:
        over = flat(under.shape, over)
    return cv2.blendLinear(over, under, share, 1 - share)


def flat(shape: Sequence[int], colour: Floats) -> Picture:
    """A picture of one colour."""
    return cv2.resize(colour.clip(0, 255).astype(np.uint8)[None, None], (shape[1], shape[0]))


def dimmed(picture: Picture, shade: Floats, depth: Floats) -> Picture:
    """The picture with `depth` of each colour taken away where `shade` is 1."""
    gains = cv2.merge([1 - shade * np.float32(each) for each in depth])
    return cv2.multiply(picture, gains, dtype=cv2.CV_8U)


def lit(picture: Picture, gain: Floats) -> Picture:
    """The picture times a gain for each pixel."""
    return cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_8U)


def blurred(plane: Floats, sigma: float) -> Floats:
    """A quick, nearly Gaussian blur."""
    side = 2 * round(1.2 * sigma) + 1
    return cv2.blur(cv2.blur(plane, (side, side)), (side, side)) if side > 1 else plane


class Canvas:
    def __init__(self, ground: Picture, light: Light | None = None) -> None:
        self.picture, self.light = ground, light
        self.shape = ground.shape[:2]
        self.leaves: list[Floats] = []
        """How much of each pixel each leaf shows."""
        self.hand: Floats = np.zeros(self.shape, np.float32)
        self.foliage: Floats = np.zeros(self.shape, np.float32)
        self.leaves_known = True

    def placed(
        self, sprite: Photo, centre: Sequence[float], length: float, degrees: float
    ) -> tuple[Picture, Floats]:
        """A sprite's colours and cover on this canvas, with its longer side `length` pixels."""
        zoom = length / max(sprite.cover.shape)
        layer = np.dstack(sprite)
        while zoom < 0.7 and min(layer.shape[:2]) > 3:
            layer, zoom = cv2.resize(layer, None, fx=0.5, fy=0.5), 2 * zoom
        middle = (layer.shape[1] / 2, layer.shape[0] / 2)
        affine = cv2.getRotationMatrix2D(middle, degrees, zoom)
        affine[:, 2] += np.subtract(centre, middle)
        layer = cv2.warpAffine(layer, affine, self.shape[::-1])
        return cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), layer[..., 3] * np.float32(1 / 255)

    def lay(self, colours: Picture, cover: Floats, kind: Kind, rng: Chance) -> None:
        """Lays something over all that is there, with its shadow."""
        if self.light:
            self._cast_shadow(cover, self.light, rng)
        self.picture = blend(self.picture, colours, cover)
        for plane in (*self.leaves, self.hand, self.foliage):
            plane *= 1 - cover
        if kind is Kind.LEAF:
            self.leaves.append(cover.copy())
        elif kind is Kind.HAND:
            self.hand += cover

    def _cast_shadow(self, cover: Floats, light: Light, rng: Chance) -> None:
        """A curled leaf lies higher at one end, so its shadow is also a little skewed."""
        left, top, across, down = cv2.boundingRect(as_mask(cover > 0.5))
        centre = np.array([left + across / 2, top + down / 2])
        skew = rng.normal(0, 0.45 * np.hypot(*light.throw), (2, 2))
        move = np.multiply(light.throw, min(max(across, down), 220)) - skew @ centre
        shade = cv2.warpAffine(cover, np.column_stack((np.eye(2) + skew, move)), self.shape[::-1])
        self.picture = dimmed(self.picture, blurred(shade, light.softness), light.depth)

    def close_in(self, rng: Chance) -> None:
        """Crops to the one leaf, as a scan is cropped and as the finder takes a closer look."""
        left, top, across, down = cv2.boundingRect(as_mask(self.leaves[0] > 0.3))
        if max(across, down) < 60:
            return
        room = (max(across, down) * rng.uniform(0.02, 0.14) * rng.uniform(0.6, 1.4, 4)).astype(int)
        box = np.s_[
            max(top - room[0], 0) : top + down + room[1] + 2,
            max(left - room[2], 0) : left + across + room[3] + 2,
        ]
        self.picture, self.hand, self.foliage, self.leaves[0] = (
            cv2.transpose(plane[box])
            if len(plane[box]) > plane[box].shape[1]
            else plane[box].copy()
            for plane in (self.picture, self.hand, self.foliage, self.leaves[0])
        )

    def example(self) -> Example:
        leaves = [_bytes(each, SIZE) for each in self.leaves]
        areas = sorted(float(each.sum()) for each in leaves)
        several = len(areas) > 1 and areas[-2] > _LEAST_COMPANION * areas[-1]
        everything = np.sum([np.zeros(SIZE[::-1]), *leaves], axis=0).clip(0, 255).astype(np.uint8)
        coarse = (
            _bodies(leaves),
            np.full(_HALF[::-1], 255 * several, np.uint8),
            _bytes(self.hand, _HALF),
            _bytes(self.foliage, _HALF),
        )
        return Example(network_view(self.picture), everything, cv2.merge(coarse), self.leaves_known)


def _bytes(plane: Floats, size: tuple[int, int]) -> Mask:
    return shrink(cv2.convertScaleAbs(plane, alpha=255), size)


def _bodies(leaves: list[Mask]) -> Mask:
    """Each leaf closed over the gaps between its leaflets, and kept apart from its neighbours."""
    shown = [as_mask(cv2.resize(leaf, _HALF) > 40) for leaf in leaves]
    bodies: Mask = np.zeros(_HALF[::-1], np.uint8)
    closed, taken = [], np.max([bodies, *shown], axis=0)
    for leaf in shown:
        gap = 2 * (1 + max(cv2.boundingRect(leaf)[2:]) // 14) + 1
        padded = np.pad(leaf, gap)
        body = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, disc(gap))[gap:-gap, gap:-gap]
        closed.append(body & ~taken | leaf)
    bodies_near = np.sum([grown(body, 3) > 0 for body in closed], axis=0)
    for body in closed:
        bodies |= body & as_mask(bodies_near == 1)
    return bodies
