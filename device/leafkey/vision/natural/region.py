"""Which cells are the leaf: grown from a seed near the centre, learning its colours as it grows."""

from dataclasses import dataclass

import cv2
import numpy as np

from leafkey.arrays import Floats, Mask
from leafkey.vision.natural.contour import settle
from leafkey.vision.natural.masks import (
    as_mask,
    centrality,
    contact,
    depths,
    disc,
    distances,
    rim,
)
from leafkey.vision.natural.palette import LEAFINESS
from leafkey.vision.natural.pruning import gather, prune
from leafkey.vision.natural.scene import Scene

_FEWEST_CELLS = 30
_MOST_ROUNDS = 3
_SETTLED = 0.03
"""The share of the region that may change in the last round."""
_GROUND_ODDS = 0.5
BRUSHING = 8
"""So many cells against the frame are a petiole or a tip. More are a hand, or half a leaf."""


@dataclass(frozen=True, eq=False)
class Region:
    mask: Mask
    odds: Floats
    """Each cell's log odds of being leaf."""
    pruned: Mask
    """What has the leaf's colour, but was left out."""


def find_region(scene: Scene) -> Region | None:
    ground = _likely_ground(scene)
    first = _grow(scene, _seed(scene, ground))
    if first is None or contact(first.mask) < BRUSHING:
        return first
    # What reaches in from the frame may be the hand under the leaf, so try it as ground.
    reaching = (first.mask & rim(scene.shape, min(scene.shape) // 6)).astype(np.float32)
    second = _grow(scene, _seed(scene, ground + reaching * (ground.sum() / reaching.sum())))
    return second if second and contact(second.mask) < BRUSHING else first


def rough_region(scene: Scene) -> Region | None:
    """One round, with no contour and no pruning."""
    seed = _seed(scene, _likely_ground(scene))
    if seed is None:
        return None
    odds = _learn(scene, seed)
    found = as_mask(cv2.blur(np.clip(odds, -4, 4), (3, 3)) > 0)
    if not (found & seed).any():
        return None
    mask = gather(found, seed)
    return Region(mask, odds, found & ~mask)


def _margin(scene: Scene) -> Mask:
    return rim(scene.shape, min(scene.shape) // 14)


def _likely_ground(scene: Scene) -> Floats:
    """Chiefly the margin of the picture, but any cell a little."""
    return _margin(scene).astype(np.float32) + 12


def _seed(scene: Scene, ground: Floats) -> Mask | None:
    """The patch near the centre whose colours are least like the ground's."""
    odds = scene.odds(centrality(scene.shape, 0.14), ground) + 0.7 * LEAFINESS[scene.codes]
    odds = np.maximum(cv2.blur(np.clip(odds, -3, 4), (3, 3)), 0)
    patch = max(scene.shape) // 30 * 2 + 1
    claim = cv2.blur(odds, (patch, patch)) * centrality(scene.shape, 0.22)
    level = 0.55 * cv2.mean(odds, as_mask(claim >= 0.8 * claim.max()))[0]
    found: Mask = as_mask(odds > level) & ~_margin(scene)
    _, patches = cv2.connectedComponents(cv2.dilate(found, disc(5)))
    claims = np.bincount(patches[found > 0], claim[found > 0] ** 2, 1)
    seed = found * (patches == np.argmax(claims))
    return seed if cv2.countNonZero(seed) >= _FEWEST_CELLS else None


def _learn(scene: Scene, region: Mask) -> Floats:
    """The odds if `region` is most of the leaf. The cells just outside count for neither side."""
    away = distances(region)
    ground = np.clip((away - 2) / 6, 0, 1) + 2 * ((rim(scene.shape, 4) > 0) & (away > 2))
    leaf = np.minimum(depths(region), 3) ** 2 * (centrality(scene.shape, 0.25) + 0.05)
    return scene.odds(leaf, ground) - _GROUND_ODDS


def _grow(scene: Scene, mask: Mask | None) -> Region | None:
    if mask is None:
        return None
    central = centrality(scene.shape, 0.18)
    for _ in range(_MOST_ROUNDS):
        odds = _learn(scene, mask)
        found = settle(odds, scene.edges)
        if not (found & mask).any():
            return None
        before, mask = mask, prune(found, odds, scene.edges, central * (0.05 + (mask > 0)))
        if np.count_nonzero(mask ^ before) < _SETTLED * cv2.countNonZero(mask):
            break
    return Region(mask, odds, found & ~mask) if cv2.countNonZero(mask) >= _FEWEST_CELLS else None
