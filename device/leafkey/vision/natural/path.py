"""The natural path from end to end, at full detail and for the viewfinder."""

import cv2
import numpy as np

from leafkey.arrays import Picture
from leafkey.vision.leaf import Flaw, Glimpse
from leafkey.vision.matte import Matte
from leafkey.vision.natural.edge import natural_matte
from leafkey.vision.natural.region import find_region, rough_region
from leafkey.vision.natural.scene import survey
from leafkey.vision.natural.trust import is_bare_ground, is_faint, is_trusted, rough_flaws

_CELLS_ACROSS, _GLIMPSE_CELLS_ACROSS = 200, 96


def natural_leaf(picture: Picture) -> tuple[Matte, tuple[Flaw, ...]] | None:
    """The leaf nearest the centre, with `BUSY_GROUND` among its flaws if it cannot be trusted."""
    scene = survey(picture, _CELLS_ACROSS)
    region = find_region(scene)
    if region is None or is_bare_ground(scene, region):
        return None
    flaws = rough_flaws(region) if is_trusted(scene, region) else {Flaw.BUSY_GROUND}
    return natural_matte(picture, region), tuple(flaw for flaw in Flaw if flaw in flaws)


def natural_glimpse(picture: Picture) -> Glimpse | None:
    scene = survey(picture, _GLIMPSE_CELLS_ACROSS)
    region = rough_region(scene)
    if region is None or is_faint(region) or is_bare_ground(scene, region):
        return None
    # One ring round all the leaflets, whose stalks do not show at this size.
    joined = cv2.morphologyEx(region.mask, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    rings, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    ring = rings[0] if len(rings) == 1 else cv2.convexHull(np.concatenate(rings))
    zoom = np.divide(picture.shape[1::-1], scene.shape[::-1], dtype=np.float32)
    outline = (ring.reshape(-1, 2).astype(np.float32) + 0.5) * zoom - 0.5
    flaws = rough_flaws(region)
    return Glimpse(outline, tuple(flaw for flaw in Flaw if flaw in flaws))
