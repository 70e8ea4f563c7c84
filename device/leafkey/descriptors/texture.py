"""The blade's surface: its grain, and how its veins run. Colour is left out, since it changes
more with the season and the camera than with the species."""

from functools import cache

import cv2
import numpy as np

from leafkey.arrays import Floats, Mask
from leafkey.descriptors.patch import ZONES, Patch, double, lay_out
from leafkey.descriptors.signals import joined
from leafkey.native import vision as native
from leafkey.vision.leaf import Leaf

_LEVELS = 4
_RINGS = ((1, 1), (3, 2))
_SPREAD = 16
"""Each level is scaled to this mean deviation, so that no value depends on contrast."""
_MARGINS = (2, 12)
_STRONGEST_LINE = 150.0
_DARKEST_SURFACE = 0.085
"""As a share of the ground's grey. Lit from above, even the darkest leaves are lighter."""
_LIGHTEST_SURFACE = 245
_FLATTEST_SURFACE = 0.005
_MIRROR = np.array([1, 1, -1, 1, -1], np.float32)
_ZONE_COUNT = int(np.prod(ZONES))


def measure_texture(leaf: Leaf) -> Floats:
    """Empty for a silhouette, or a leaf against the light, whose surface cannot be seen."""
    patch = lay_out(leaf)
    if not _DARKEST_SURFACE * patch.surround < patch.level < _LIGHTEST_SURFACE:
        return np.empty(0, np.float32)
    limit = 5 * (cv2.mean(np.abs(patch.relief), double(patch.zones))[0] + 0.004)
    relief, zones = np.clip(patch.relief, -limit, limit), double(patch.zones)
    parts, energies = [], []
    for level in range(_LEVELS):
        if level:
            size = (relief.shape[1] // 2, relief.shape[0] // 2)
            relief = cv2.resize(cv2.GaussianBlur(relief, (3, 3), 0), size)
            zones = cv2.resize(zones, size, interpolation=cv2.INTER_NEAREST_EXACT)
        energy = cv2.mean(np.abs(relief), zones)[0] + 0.002
        grey = cv2.addWeighted(relief, _SPREAD / energy, relief, 0, 128, dtype=cv2.CV_8U)
        parts += [_grain(grey, zones, level), _veins(grey, zones, level)]
        energies.append(energy)
    # Noise averages out at the coarser levels, but veins and folds do not.
    if energies[2] < _FLATTEST_SURFACE + 0.25 * energies[0] * (patch.level < 40):
        return np.empty(0, np.float32)
    return joined(*parts, np.log(energies))


@cache
def _pattern_classes() -> Floats:
    """Ojala's classes: the length of a pattern's one run of set bits, or 9 for several runs."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
    changes = np.count_nonzero(bits != np.roll(bits, 1, axis=1), axis=1)
    classes: Floats = np.eye(10, dtype=np.float32)[np.where(changes <= 2, bits.sum(axis=1), 9)]
    return classes


def _grain(grey: Mask, zones: Mask, level: int) -> Floats:
    blade = np.minimum(zones, 1)
    rings = _RINGS if level < _LEVELS - 1 else _RINGS[:1]
    counts = np.array(
        [native.count_patterns(grey, blade, 1, ring, step) for ring in rings for step in _MARGINS],
        np.float32,
    )
    shares: Floats = counts @ _pattern_classes() / (counts.sum(axis=-1, keepdims=True) + 1)
    return np.sqrt(shares)


def _veins(grey: Mask, zones: Mask, level: int) -> Floats:
    """In each zone, with both halves of the leaf folded together: how much line, and which way."""
    sums = native.sum_lines(cv2.GaussianBlur(grey, (3, 3), 0), zones, _ZONE_COUNT, _STRONGEST_LINE)
    left, right = sums.reshape(2, -1, 2, 5)
    light, dark = (left * _MIRROR + right).transpose(1, 0, 2)
    pixels = cv2.calcHist([zones], [0], None, [_ZONE_COUNT], [1, _ZONE_COUNT + 1])
    pixels = pixels.reshape(2, -1).sum(axis=0) + 1
    both = light + dark
    total = both[:, 0].sum() + 1
    weight = both[:, :1] + 0.02 * total
    return joined(
        np.clip(np.log(weight[:, 0] / pixels * pixels.sum() / total), -3, 3),
        (light - dark)[:, :1] / weight,
        both[:, 1 : 5 if level in (1, 2) else 3] / weight,
        (light - dark)[:, 1:].sum(axis=0) / total,
        [np.log(total / pixels.sum())],
    )
