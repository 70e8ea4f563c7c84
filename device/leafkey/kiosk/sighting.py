"""Whether one thing on the tray is a leaf. Lengths and areas are pixels of the thumbnail."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from leafkey.arrays import Floats
from leafkey.kiosk.masks import Region, area, as_bytes, grown, mean_in, pieces, rim, shrunk
from leafkey.kiosk.tray import Scene

SMALLEST_LEAF = 45
SMALLEST_HAND = 300


class Doubt(IntEnum):
    """How likely it is that a hand is still on a leaf."""

    NONE = 0
    SLIGHT = 1
    """The leaf touches the frame, a hard shadow or a blot."""
    GRAVE = 2
    """What touches it is like a hand, though no arm shows clearly."""


@dataclass(frozen=True, eq=False)
class Sighting:
    body: Region
    extent: Region
    """The body with its stalk and the fringe of its edge."""
    contrast: float
    doubt: Doubt


def sight_leaf(scene: Scene, thing: Region, doubt: Doubt = Doubt.NONE) -> Sighting | None:
    """The leaf that `thing` is, once any stain or skin is taken from it."""
    blots = _blots(scene, thing)
    extent = thing & ~blots
    if area(extent) < SMALLEST_LEAF:
        return None
    level = float(np.percentile(scene.contrast[extent], 80))
    body = extent & (scene.contrast > 0.45 * min(level, 0.8))
    if area(body) < SMALLEST_LEAF or not _is_leaflike(scene, body, level):
        return None
    if blots.any():
        doubt = max(doubt, Doubt.GRAVE if _is_handlike(scene, blots, thing) else Doubt.SLIGHT)
        if doubt is Doubt.GRAVE:
            body = next(pieces(body, 1))
        extent = extent & grown(body, 2)
    return Sighting(body, extent, level, doubt)


def greenery(colours: Floats) -> Region:
    """From the yellow of a turning leaf to the blue-green of a waxy one."""
    _, yellow, green = cv2.split(colours)
    return (green > -0.2 * yellow - 0.02) & (yellow + green > 0.05)


def _is_leaflike(scene: Scene, body: Region, level: float) -> bool:
    size, core = area(body), shrunk(body)
    if area(body & greenery(scene.colours)) > 0.5 * size:
        stands_out = level > 0.45 or (level > 0.16 and not _is_flat(scene, body))
    else:
        _, yellow, green = mean_in(scene.colours, body)
        is_blue = -yellow > max(0.3, abs(green))
        # The ring that a cup leaves can be as brown as a dead leaf, but has no breadth.
        stands_out = level > 0.27 and area(core) > 0.35 * size and not is_blue
    if not stands_out or size == area(core):
        return False
    sharpness = np.median(cv2.dilate(scene.sharpness, np.ones((3, 3), np.uint8))[body & ~core])
    _, (length, width), _ = cv2.minAreaRect(cv2.findNonZero(as_bytes(body)))
    is_card = size > 0.93 * (length + 1) * (width + 1) and min(length, width) > 8
    return bool(sharpness > 0.2 * min(level, 0.6) and not is_card)


def _blots(scene: Scene, thing: Region) -> Region:
    """Stains and skin: the broad parts that are not green, and too pale or flat for a dead leaf."""
    blots = np.zeros_like(thing)
    green = greenery(scene.colours)
    tinted = thing & ~green & (scene.contrast > 0.08)
    for part in pieces(grown(shrunk(tinted, 2), 2), SMALLEST_LEAF):
        if area(part & scene.edges) > 0.85 * area(part):
            continue  # The gaps between leaflets.
        level = np.percentile(scene.contrast[part], 70)
        _, yellowness, greenness = mean_in(scene.colours, part)
        is_warm = yellowness - greenness > 0.3
        is_greener = greenness > mean_in(scene.tray.blank + scene.light, part)[2] + 0.1
        is_pale = level < (0.4 if is_warm and not is_greener else 0.22)
        if is_pale or (is_warm and _is_flat(scene, part)):
            blots |= part
    return grown(blots, 2) & thing & ~(green & scene.solid)


def _is_flat(scene: Scene, part: Region) -> bool:
    """Without the veins and folds that shade every leaf."""
    inside = shrunk(shrunk(part, 2))
    if area(inside) < 12:
        return False
    light = cv2.blur(scene.colours[..., 0] - scene.light[..., 0], (3, 3))
    relief = (light - scene.tray.blank[..., 0])[inside]
    return bool(np.median(np.abs(relief - np.median(relief))) < 0.009)


def _is_handlike(scene: Scene, blots: Region, thing: Region) -> bool:
    """Large, and ruddy, ragged with fingers, or trailing a faint line to the frame."""
    if area(blots) < SMALLEST_HAND:
        return False
    _, yellow, green = mean_in(scene.colours, blots)
    hull = np.zeros_like(blots)
    cv2.fillConvexPoly(as_bytes(hull), cv2.convexHull(cv2.findNonZero(as_bytes(blots))), (1,))
    ragged = area(hull & ~thing) > 0.05 * area(blots)
    return bool(green < -0.5 * yellow or ragged or rim(thing).any())
