"""The way in: from a picture to a `Leaf`, or to a quick `Glimpse` of one."""

import numpy as np

from leafkey.arrays import Picture
from leafkey.errors import NoLeafError
from leafkey.vision.curves import as_points
from leafkey.vision.landmarks import orient
from leafkey.vision.leaf import Flaw, Glimpse, Leaf
from leafkey.vision.locate import locate
from leafkey.vision.matte import Matte, plain_matte
from leafkey.vision.natural.choice import is_plain
from leafkey.vision.natural.path import natural_glimpse, natural_leaf
from leafkey.vision.outline import trace_silhouette
from leafkey.vision.petiole import find_stalk
from leafkey.vision.quality import is_blurred, is_manufactured

_FEWEST_PIXELS = 90


def glimpse(picture: Picture) -> Glimpse | None:
    """The leaf's rough outline, at a fraction of the cost of `find_leaf`."""
    location = locate(picture)
    if not is_plain(picture, location):
        return natural_glimpse(picture)
    if location is None:
        return None
    zoom = np.divide(picture.shape[1::-1], location.mask.shape[::-1], dtype=np.float32)
    return Glimpse((location.outline + 0.5) * zoom - 0.5, location.flaws)


def find_leaf(picture: Picture) -> Leaf:
    """The most prominent leaf in a picture. Raises `NoLeafError` if there is none."""
    location = locate(picture)
    if is_plain(picture, location):
        found = (plain_matte(picture, location), location.flaws) if location else None
    else:
        found = natural_leaf(picture)
    if found is None:
        raise NoLeafError("no leaf found; lay one leaf flat on plain paper")
    return leaf_in(picture, *found)


def leaf_in(picture: Picture, matte: Matte, flaws: tuple[Flaw, ...]) -> Leaf:
    silhouette = trace_silhouette(matte.cover)
    stalk = find_stalk(silhouette.edge, silhouette.thickness)
    blade, apex_index, stalk = orient(silhouette.edge, stalk)
    outline = matte.to_picture(as_points(blade))
    pixels, soft = np.ptp(outline, axis=0).max(), is_blurred(matte.cover, silhouette.edge)
    checks = {
        # A small leaf is soft when enlarged, however well it was focused.
        Flaw.TOO_SMALL: pixels < _FEWEST_PIXELS * (2 if soft else 1),
        Flaw.BLURRED: soft and pixels >= 2 * _FEWEST_PIXELS,
        Flaw.NOT_A_LEAF: stalk is None and is_manufactured(blade),
    }
    return Leaf(
        picture,
        outline,
        apex_index,
        matte.to_picture(as_points(stalk.outline if stalk else blade[:0])),
        tuple(matte.to_picture(hole) for hole in silhouette.holes),
        tuple(flaw for flaw in Flaw if flaw in flaws or checks.get(flaw)),
        matte.to_picture(as_points(stalk.blade if stalk else silhouette.edge)),
    )
