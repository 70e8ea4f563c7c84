"""Finding a leaf on the card or on a calibrated tray, and storing that tray's calibration."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from leafkey.core.arrays import Mask, Picture, Points
from leafkey.core.durable import storage_errors, write_durably
from leafkey.core.errors import DataError, NoLeafError
from leafkey.vision.leaf import Flaw, Leaf
from leafkey.vision.masks import grown, square
from leafkey.vision.measuring.card import PAGE, inked, without_print
from leafkey.vision.measuring.objects import bare_sheet, find_objects
from leafkey.vision.measuring.plane import Box, Plane, View, projected
from leafkey.vision.segmentation.segment import find_leaf

TRAY_FILE = "tray.json"
_OVERVIEW_SIDE, _TRACING_SIDE = 320, 1200
"""The longer sides, in pixels, at which things are found on the card and are traced."""
_LEAST_SHARE = 0.08
"""The share of the largest object's area below which another is debris."""
_OVERHANG_MM = 100
"""How far beyond the card a leaf is followed."""


def leaf_on_card(picture: Picture, card: Plane) -> Leaf:
    """The most prominent leaf on a card or beside it. Raises `NoLeafError` if there is none."""
    overview = card.view(picture, PAGE, _OVERVIEW_SIDE)
    ignored = inked(overview) | overview.unseen
    objects = find_objects(overview.picture, ignored)
    paper = bare_sheet(overview.picture, objects | ignored)

    def leaf_within(box: Box) -> Leaf:
        view = card.view(picture, box, _TRACING_SIDE)
        to_overview = np.linalg.inv(overview.to_plane) @ view.to_plane
        how, size = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR, view.picture.shape[1::-1]
        bare = cv2.warpAffine(paper, to_overview[:2], size, None, how, cv2.BORDER_REPLICATE)
        return _leaf_in(without_print(view, bare), bare)

    if objects.any():
        box = Box.around(projected(_large_objects(objects), overview.to_plane))
        with suppress(NoLeafError):
            leaf = leaf_within(with_room(box).within(PAGE))
            if Flaw.CUT_OFF not in leaf.flaws:
                return leaf
    return leaf_within(PAGE.grown(_OVERHANG_MM))


def leaf_on_tray(picture: Picture, tray: Plane) -> Leaf:
    """The most prominent leaf on a calibrated tray. Raises `NoLeafError` if there is none."""
    view = tray_view(picture, tray, 2 * _TRACING_SIDE)
    return _leaf_in(view, bare_sheet(view.picture, view.unseen))


def tray_view(picture: Picture, tray: Plane, most_pixels: int) -> View:
    """All of a tray that its camera sees, squared up."""
    return tray.view(picture, tray.in_view().within(PAGE.grown(3 * _OVERHANG_MM)), most_pixels)


def save_tray(plane: Plane, data_folder: Path) -> None:
    """Keeps where a card lay under a fixed camera, so that leaves can be measured without it."""
    stored = {"to_picture": plane.to_picture.tolist(), "size": plane.size}
    write_durably(data_folder / TRAY_FILE, json.dumps(stored).encode())


def load_tray(data_folder: Path) -> Plane | None:
    """The plane that `save_tray` kept, if any. Raises `DataError` if its file is damaged."""
    path = data_folder / TRAY_FILE
    with storage_errors(f"read {path}"):
        if not path.exists():
            return None
        content = path.read_bytes()
    try:
        stored = json.loads(content)
        width, height = map(int, stored["size"])
        plane = Plane(np.array(stored["to_picture"], float).reshape(3, 3), (width, height))
        if min(width, height) > 0 and 0 < abs(np.linalg.det(plane.to_picture)) < np.inf:
            return plane
    except (ValueError, TypeError, KeyError, OverflowError):
        pass
    raise DataError(f"{path} is damaged; lay the card on the tray again")


def edge_of_view(unseen: Mask) -> Mask:
    """The pixels that are `unseen` or near it, or at the picture's own edge."""
    return cv2.dilate(unseen, square(5), borderType=cv2.BORDER_CONSTANT, borderValue=(255,))


def share_within(points: Points, mask: Mask) -> float:
    """The share of some points that lie on a mask. One beyond it counts as on its border."""
    x, y = np.rint(points).astype(np.intp).T
    return float(np.mean(mask[y.clip(0, len(mask) - 1), x.clip(0, mask.shape[1] - 1)] > 0))


def with_room(box: Box) -> Box:
    """The box with paper all round it, and no more slender than a camera's picture."""
    longer = max(box.size)
    across, down = (max(0.75 * longer - side, 0) / 2 for side in box.size)
    stout = Box(box.left - across, box.top - down, box.right + across, box.bottom + down)
    return stout.grown(0.2 * longer + 3)


def _leaf_in(view: View, bare: Picture) -> Leaf:
    picture = cv2.copyTo(bare, view.unseen, view.picture)
    leaf = replace(find_leaf(picture), mm_per_pixel=view.mm_per_pixel)
    if not share_within(leaf.outline, edge_of_view(view.unseen)):
        return leaf
    return replace(leaf, flaws=tuple(flaw for flaw in Flaw if flaw in (*leaf.flaws, Flaw.CUT_OFF)))


def _large_objects(objects: Mask) -> Points:
    """The outlines of all but debris, so that a second leaf is still seen to be there."""
    rings = cv2.findContours(grown(objects, 3), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    least = _LEAST_SHARE * max(map(cv2.contourArea, rings))
    return np.concatenate([ring[:, 0] for ring in rings if cv2.contourArea(ring) >= least])
