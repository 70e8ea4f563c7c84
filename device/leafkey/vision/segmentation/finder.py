"""The leaf finder: a small U-Net that maps leaves, hands and foliage in a picture.

`models/finder_training` makes its weights, and docs/finder.md describes it.
"""

import io
import zlib
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers, Picture
from leafkey.core.errors import LeafkeyError
from leafkey.core.shipped import SHIPPED
from leafkey.native.network import GROUP, ONE, Convolution, Features
from leafkey.vision.masks import border_of
from leafkey.vision.resizing import shrink, thumbnail_of
from leafkey.vision.segmentation.ground import opponent_colours

WEIGHTS = SHIPPED / "finder.npy.gz"
"""One numpy record, with the `weights`, `shifts` and `biases` of each layer's `Convolution`."""
_GZIP = 16 + zlib.MAX_WBITS
SIZE = (144, 112)
"""The network's view, in pixels. Any picture is stretched to it, longer side first."""
_SCALING = np.array([(1.5, 0, 0, -6.9), (0, 4, 0, -0.4), (0, 0, 6, 0)], np.float32)
"""The affine map that brings each of `opponent_colours` to about unit spread."""
_BLACK, _WHITE = (np.zeros(3), np.full(3, 6.0)), (np.full(3, 249.0), np.full(3, 255.0))
_TWO_TONED = 0.97
"""The share of a silhouette that lies in those two ranges of bytes."""
_CERTAIN = 10.0
"""The log odds that a silhouette's pixels are given."""
_SURE, _SURE_IN_GREEN = 4.0, 8.5
"""The log odds that settle a leaf, as it is and `greened`. Brown paper in green can reach 8."""
_LEAST_BROWN = 0.01
"""The share of a view that must be brown for a look in green."""


class LeafMap(NamedTuple):
    """Planes of log odds that each cover the whole picture. All but `leaf` have half its detail."""

    leaf: Floats
    """The odds that a pixel is on a leaf or its stalk."""
    body: Floats
    """The odds that it is within one leaf, with leaflets joined and touching leaves parted."""
    several: Floats
    """The odds, for a pixel on a leaf, that there are other leaves in view."""
    hand: Floats
    foliage: Floats
    """The odds that it shows a mass of leaves on their plant."""
    is_brown: bool = False
    """Whether the leaf is so brown that the maps are of the `greened` picture."""


def map_leaves(picture: Picture, thumbnail: Picture | None = None) -> LeafMap:
    """Returns what the finder sees in a picture. Threads may call this at once.

    `thumbnail` is `thumbnail_of` the picture, if the caller has that already.
    """
    view = network_view(thumbnail_of(picture) if thumbnail is None else thumbnail)
    maps = _silhouette_maps(view) if _is_silhouette(picture) else _network_maps(view)
    in_green = None if _is_sure(maps[0], _SURE) else _maps_of_brown_leaf(view)
    maps = in_green or maps
    leaf, body, several, hand, foliage = map(cv2.transpose, maps) if _is_tall(picture) else maps
    return LeafMap(leaf, body, several, hand, foliage, is_brown=in_green is not None)


def greened(picture: Picture) -> Picture:
    """Returns a picture with red and green swapped wherever red is the stronger."""
    blue, green, red = cv2.split(picture)
    return cv2.merge((blue, cv2.max(green, red), cv2.min(green, red)))


def _maps_of_brown_leaf(view: Picture) -> tuple[Floats, ...] | None:
    """Returns the maps of the view in green, if something brown in it is then surely a leaf.

    The network takes a smooth brown leaf, such as a dead beech's, for skin or cardboard.
    """
    _, green, red = cv2.split(view)
    if np.count_nonzero(cv2.subtract(red, green) > red // 8 + 3) < _LEAST_BROWN * red.size:
        return None
    maps = _network_maps(greened(view))
    return maps if _is_sure(maps[0], _SURE_IN_GREEN) else None


def _is_sure(leaf: Floats, odds: float) -> bool:
    """Returns whether over a quarter of all that a map shows as leaf exceeds the log odds."""
    return bool(4 * np.count_nonzero(leaf > odds) > np.count_nonzero(leaf > 0))


def _is_silhouette(picture: Picture) -> bool:
    """Returns whether it is black and white alone, and so its own mask."""
    sample = cv2.resize(picture, (40, 40), interpolation=cv2.INTER_NEAREST)
    black, white = (cv2.countNonZero(cv2.inRange(sample, *ends)) for ends in (_BLACK, _WHITE))
    return min(black, white) > 0 and black + white > _TWO_TONED * sample.size / 3


def _silhouette_maps(view: Picture) -> tuple[Floats, ...]:
    odds = (view[..., 1] / np.float32(127.5) - 1) * _CERTAIN
    leaf = -odds if border_of(odds).mean() > 0 else odds
    body = cv2.resize(leaf, None, fx=0.5, fy=0.5)
    return leaf, body, *[np.full_like(body, -_CERTAIN)] * 3


def _network_maps(view: Picture) -> tuple[Floats, ...]:
    channels = cv2.split(_network().forward(view).values)
    # The first four channels are the four pixels of `leaf` under each of the others'.
    upper, lower = cv2.merge(channels[:2]), cv2.merge(channels[2:4])
    leaf = np.stack((upper, lower), axis=1).reshape(SIZE[::-1])
    return tuple(plane * np.float32(1 / ONE) for plane in (leaf, *channels[4:]))


class _UNet:
    """The network that `models/finder_training/network.py` trains, with the same layer names."""

    def __init__(self, stored: np.void) -> None:
        def layer(name: str, stride: int = 1, gap: int = 1, rectified: bool = True) -> Convolution:
            weights, shifts, biases = stored[name].item()
            return Convolution(weights, shifts, biases, stride, gap, rectified)

        self.colours = _colour_table()
        self.down = (
            [layer("down.0.0", stride=2)],
            [layer("down.1.0.0", stride=2), layer("down.1.1.0")],
            [layer("down.2.0.0", stride=2), layer("down.2.1.0")],
            [layer("down.3.0.0", stride=2), layer("down.3.1.0"), layer("down.3.2.0", gap=2)],
        )
        self.context = layer("context", gap=2, rectified=False)
        self.summary = [layer("summary.0"), layer("summary.2", rectified=False)]
        self.mix = [layer("mix.0"), layer("narrow.0.0")]
        self.up = (
            [layer("up.0.0"), layer("narrow.1.0")],
            [layer("up.1.0")],
            [layer("up.2.0"), layer("head", rectified=False)],
        )

    def forward(self, view: Picture) -> Features:
        """Returns the maps, by four halvings, a summary of the whole view, and three doublings."""
        features, skips = Features.of_colours(view, self.colours), []
        for stage in self.down:
            skips.append(features := _through(stage, features))
        values = features.add_enlarged(self.context(skips.pop()), 1).values
        np.maximum(values, 0, out=values)
        mean = Features(1, 1, features.channels)
        mean.values[:] = np.rint(values.mean(axis=(0, 1)))
        features.add_enlarged(_through(self.summary, mean), features.width)
        features = _through(self.mix, features)
        for stage in self.up:
            features = _through(stage, skips.pop().add_enlarged(features, 2))
        return features


def _through(layers: list[Convolution], features: Features) -> Features:
    for layer in layers:
        features = layer(features)
    return features


def _colour_table() -> Integers:
    """Returns what each level of each colour adds to `network_input`, which is linear in logs."""
    ramps = np.eye(3, dtype=np.uint8)[:, None] * np.arange(256, dtype=np.uint8)[:, None]
    inputs = network_input(ramps)
    inputs[1:] -= inputs[0, 0]
    table = np.zeros((3, 256, GROUP), np.int16)
    table[..., :3] = np.rint(inputs * ONE)
    return table


def network_view(picture: Picture) -> Picture:
    """Returns the picture or mask at `SIZE`, transposed if it is taller than wide."""
    return (
        cv2.transpose(shrink(picture, SIZE[::-1])) if _is_tall(picture) else shrink(picture, SIZE)
    )


def network_input(view: Picture) -> Floats:
    """Returns log opponent colours, in which a shadow changes little but the first channel."""
    return cv2.transform(opponent_colours(view), _SCALING)


def _is_tall(picture: Picture) -> bool:
    return bool(picture.shape[0] > picture.shape[1])


@cache
def _network() -> _UNet:
    try:
        content = zlib.decompress(WEIGHTS.read_bytes(), _GZIP)
        return _UNet(np.load(io.BytesIO(content))[()])
    except (OSError, zlib.error):
        raise LeafkeyError(f"{WEIGHTS} is missing or damaged; install leafkey again") from None
