"""Whether one thing on the tray is a leaf. Lengths and areas are pixels of the thumbnail."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from leafkey.kiosk.masks import Region, area, as_bytes, grown, mean_in, pieces, rim, shrunk
from leafkey.kiosk.tray import Scene

SMALLEST_LEAF = 45
SMALLEST_HAND = 300
_SMALLEST_FAINT_LEAF = 140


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


def _is_leaflike(scene: Scene, body: Region, level: float) -> bool:
    size, core = area(body), shrunk(body)
    _, yellow, green = colour = mean_in(scene.colours, body)
    lighter, yellower, greener = colour - mean_in(scene.tray.blank + scene.light, body)
    # Stains are faint and even, and most of them brown.
    unlike_a_stain = level > 0.16 and (
        greener > -0.1 * yellower or not -0.55 < lighter < 0.3 or level > 0.4
    )
    unlike_a_stain = unlike_a_stain and size > _SMALLEST_FAINT_LEAF and not _is_flat(scene, body)
    stands_out = level > 0.5 or unlike_a_stain
    if area(body & scene.green) < 0.5 * size:
        is_blue = -yellow > max(0.3, abs(green))
        # The ring that a cup leaves can be as brown as a dead leaf, but has no breadth.
        stands_out = stands_out and level > 0.27 and area(core) > 0.35 * size and not is_blue
    if not stands_out or size == area(core):
        return False
    sharpness = np.median(cv2.dilate(scene.sharpness, np.ones((3, 3), np.uint8))[body & ~core])
    _, (length, width), _ = cv2.minAreaRect(cv2.findNonZero(as_bytes(body)))
    is_card = size > 0.93 * (length + 1) * (width + 1) and min(length, width) > 8
    # A soft edge is a shadow's or a stain's, unless a plainly green leaf is out of focus.
    least_sharpness = 0.04 if level > 0.45 and greener > 0 else 0.2 * min(level, 0.5)
    return bool(sharpness > least_sharpness and not is_card)


def _blots(scene: Scene, thing: Region) -> Region:
    """Stains and skin: the broad parts that are not green, and too pale or flat for a dead leaf."""
    blots = np.zeros_like(thing)
    tinted = thing & ~scene.green & (scene.contrast > 0.05)
    for part in pieces(grown(shrunk(tinted, 2), 2), SMALLEST_LEAF):
        if area(part & scene.edges) > 0.85 * area(part):
            continue  # The gaps between leaflets.
        level = np.percentile(scene.contrast[part], 70)
        _, yellowness, greenness = mean_in(scene.colours, part)
        is_warm = yellowness - greenness > 0.3
        is_greener = greenness > mean_in(scene.tray.blank + scene.light, part)[2] + 0.1
        is_pale = level < (0.4 if is_warm and not is_greener else 0.22)
        if (
            is_pale
            or (is_warm and _is_flat(scene, part))
            or _lies_over(scene, part, scene.green & thing)
        ):
            blots |= part
    return grown(blots, 2) & thing & ~(scene.green & scene.solid)


def _lies_over(scene: Scene, part: Region, green: Region) -> bool:
    """Like a hand on a green leaf. Where a leaf turns brown, one colour fades into the other."""
    blade = shrunk(green & scene.solid)
    seam = grown(part) & grown(blade, 2)
    _, yellowness, greenness = mean_in(scene.colours, part)
    if area(part) < SMALLEST_HAND or area(seam) < 10 or greenness > -0.35 * abs(yellowness):
        return False
    step = mean_in(scene.colours, blade & grown(grown(part, 2), 2))[2] - greenness
    return bool(step > 0.15 and area(seam & scene.edges) > 0.7 * area(seam))


def _is_flat(scene: Scene, part: Region) -> bool:
    """Without the veins and folds that shade every leaf."""
    inside = shrunk(shrunk(part, 2))
    if area(inside) < 12:
        return False
    light = cv2.blur(scene.colours[..., 0] - scene.light[..., 0], (3, 3))
    relief = (light - scene.tray.blank[..., 0])[inside]
    usual = np.median(relief)
    # In logarithms, whatever is brighter than the tray is also less noisy.
    noise = np.median(np.abs(scene.detail[::3, ::3, 0])) * np.exp(-max(usual, 0))
    return bool(np.median(np.abs(relief - usual)) < 0.007 + 0.7 * noise)


def _is_handlike(scene: Scene, blots: Region, thing: Region) -> bool:
    """Large, and ruddy, ragged with fingers, or trailing a faint line to the frame."""
    if area(blots) < SMALLEST_HAND:
        return False
    _, yellow, green = mean_in(scene.colours, blots)
    hull = np.zeros_like(blots)
    cv2.fillConvexPoly(as_bytes(hull), cv2.convexHull(cv2.findNonZero(as_bytes(blots))), (1,))
    ragged = area(hull & ~thing) > 0.05 * area(blots)
    return bool(green < -0.5 * yellow or ragged or rim(thing).any())
