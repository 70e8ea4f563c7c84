"""Whether a region is a leaf at all, and whether its outline deserves a name."""

import cv2
import numpy as np

from leafkey.arrays import Mask
from leafkey.vision.leaf import Flaw
from leafkey.vision.natural.masks import border, contact, depths, disc, distances
from leafkey.vision.natural.prior import polygonal_leaf
from leafkey.vision.natural.region import BRUSHING, Region
from leafkey.vision.natural.scene import Scene

_SUREST = 6
_FAINT, _DISTINCT, _UNMISTAKABLE = 5.0, 7.5, 10.0
"""Steps in log odds from the ground beside a leaf to the leaf, of at most twice `_SUREST`."""
_LOPSIDED, _SYMMETRIC = 0.6, 0.9
_NO_EDGE, _CRISP = 1.2, 1.5
_MOST_LEAKING = 0.09
_MOST_PRUNED = 0.08
_SMALLEST = 0.14
_THINNEST = 3
"""Half the width of the thinnest blade, in cells. Less is a twig, or a crack between planks."""


def is_bare_ground(scene: Scene, region: Region) -> bool:
    """Any ground has a patch a little unlike the rest, but no edge runs all round it."""
    return _crispness(scene, region) < _NO_EDGE and _separation(region) < _UNMISTAKABLE


def is_faint(region: Region) -> bool:
    return _separation(region) < _FAINT


def rough_flaws(region: Region) -> set[Flaw]:
    """Those that show in a few cells, and so in the viewfinder."""
    checks = {
        Flaw.CUT_OFF: contact(region.mask) >= BRUSHING,
        Flaw.TOO_SMALL: max(cv2.boundingRect(region.mask)[2:]) < _SMALLEST * max(region.mask.shape),
        Flaw.BUSY_GROUND: _separation(region) < _DISTINCT,
    }
    return {flaw for flaw, found in checks.items() if found}


def is_trusted(scene: Scene, region: Region) -> bool:
    """The less the region is shaped like a leaf, the more its colour must set it apart."""
    mask, polygon = region.mask, polygonal_leaf(region.mask)
    symmetry = np.count_nonzero(mask & polygon) / np.count_nonzero(mask | polygon)
    needed = np.interp(symmetry, (_LOPSIDED, _SYMMETRIC), (_UNMISTAKABLE, _DISTINCT))
    beside = region.odds[_surroundings(mask)]
    pruned_nearby = np.count_nonzero(region.pruned[distances(mask) < 10])
    return bool(
        _separation(region) >= needed
        and depths(mask).max() >= _THINNEST
        and _crispness(scene, region) >= _CRISP
        and np.count_nonzero(beside > -0.5) <= _MOST_LEAKING * len(beside)
        and pruned_nearby <= _MOST_PRUNED * cv2.countNonZero(mask)
    )


def _surroundings(mask: Mask) -> Mask:
    away = distances(mask)
    near: Mask = (away > 1.5) & (away < 5)
    return near


def _separation(region: Region) -> float:
    odds = np.clip(region.odds, -_SUREST, _SUREST)
    beside = odds[_surroundings(region.mask)]
    return float(odds[region.mask > 0].mean() - beside.mean()) if len(beside) else 0


def _crispness(scene: Scene, region: Region) -> float:
    """How much stronger a weak stretch of the outline is than the edges within it."""
    along = cv2.dilate(scene.edges, disc(3))[border(region.mask) > 0]
    depth = depths(region.mask)
    within = scene.edges[depth >= min(2.5, depth.max())]
    return float(np.percentile(along, 15) / (np.median(within) + 0.02))
