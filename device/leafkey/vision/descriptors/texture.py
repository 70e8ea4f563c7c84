"""The blade's surface: its local binary patterns (LBP), and how its veins run.

Colour is left out, since it changes more with the season and the camera than with the species.
"""

from itertools import product

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.native import surface as native
from leafkey.vision.descriptors.patch import lay_out
from leafkey.vision.descriptors.signals import clipped, joined
from leafkey.vision.leaf import Leaf

SIZE = 208
"""The root of the blade's area in pixels. Any less loses accuracy on the plain folds."""
_LEVELS = 4
_RINGS = ((1, 1), (3, 2))
_SPREAD = 16
"""Each level is scaled to this mean deviation, so that no value depends on contrast."""
_LBP_THRESHOLDS = (2, 12)
"""The differences that set a pattern's bit, in grey levels after that scaling."""
_SOFTENING = (64, 0)
"""The taps of a 1 2 1 blur."""
_STRONGEST_LINE = 150.0
_DARKEST_SURFACE = 0.085
"""The least grey of a surface, over the ground's. Lit from above, any leaf is lighter."""
_LIGHTEST_SURFACE = 245
"""A grey level, from 0 to 255."""
_FLATTEST_SURFACE = 0.005
"""The third level's mean deviation, in log brightness."""
_NOISY_BELOW = 40
"""A grey level. A darker blade must also stand out from the sensor's noise."""
_NOISE_SHARE = 0.25
"""The share of the finest level's deviation that noise alone may leave at the third."""
_MIRROR = np.array([1, 1, -1, 1, -1], np.float32)


def measure_texture(leaf: Leaf, size: int = SIZE) -> Floats:
    """Returns local binary pattern histograms and vein orientations, over an image pyramid.

    The blade is first brought to an area of `size` squared pixels. The result is empty for a
    silhouette, or a leaf against the light, whose surface cannot be seen.
    """
    patch = lay_out(leaf, size)
    if not _DARKEST_SURFACE * patch.surround < patch.level < _LIGHTEST_SURFACE:
        return np.empty(0, np.float32)
    high_pass, zones = patch.high_pass, patch.zones
    limit = 5 * (native.clip_high_pass(high_pass, zones) + 0.004)
    energies, patterns, lines = [], [], []
    for level in range(_LEVELS):
        if level:
            high_pass = native.reduce(high_pass)
            zones = cv2.resize(zones, high_pass.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        energy = native.clip_high_pass(high_pass, zones, limit) + 0.002
        grey = native.to_grey(high_pass, _SPREAD / energy)
        rings = _RINGS if level < _LEVELS - 1 else _RINGS[:1]
        energies.append(energy)
        patterns += [native.count_lbp(grey, zones, *way) for way in product(rings, _LBP_THRESHOLDS)]
        lines.append(native.sum_veins(native.blur(grey, *_SOFTENING), zones, _STRONGEST_LINE))
    # Noise averages out at the coarser levels, but veins and folds do not.
    if energies[2] < _FLATTEST_SURFACE + _NOISE_SHARE * energies[0] * (patch.level < _NOISY_BELOW):
        return np.empty(0, np.float32)

    lbp, ways = _lbp_histograms(np.array(patterns)), len(_RINGS) * len(_LBP_THRESHOLDS)
    share, lightness, direction, overall = _veins(*map(np.array, zip(*lines, strict=True)))
    parts = []
    for level in range(_LEVELS):
        harmonics = direction[level, :, : 4 if level in (1, 2) else 2]
        parts += [lbp[level * ways :][:ways], share[level], lightness[level]]
        parts += [harmonics, overall[level]]
    return joined(*parts, np.log(energies))


def _lbp_histograms(counts: Integers) -> Floats:
    shares: Floats = counts / (counts.sum(axis=-1, keepdims=True) + 1)
    return np.sqrt(shares)


def _veins(sums: Floats, pixels: Integers) -> tuple[Floats, Floats, Floats, Floats]:
    """Returns the veins' strength, light share and direction, by level and zone.

    The leaf's halves are folded together. The same follow for the whole blade, by level.
    """
    halves = sums.reshape(_LEVELS, 2, -1, 2, len(_MIRROR))
    folded = halves[:, 0] * _MIRROR + halves[:, 1]
    light, dark = folded[:, :, 0], folded[:, :, 1]
    both, lighter = light + dark, light - dark
    pixels = pixels.reshape(_LEVELS, 2, -1).sum(axis=1) + 1
    total = both[..., 0].sum(axis=1, keepdims=True) + 1
    density = total / pixels.sum(axis=1, keepdims=True)
    weight = both[..., 0] + 0.02 * total
    return (
        clipped(np.log(weight / pixels / density), -3, 3),
        lighter[..., 0] / weight,
        both[..., 1:] / weight[..., None],
        np.concatenate((lighter[..., 1:].sum(axis=1) / total, np.log(density)), axis=1),
    )
