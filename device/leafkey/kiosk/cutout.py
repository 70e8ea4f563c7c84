"""The leaf alone on a clean ground: the only picture that is identified, shown or stored."""

import cv2
import numpy as np

from leafkey.arrays import Floats, Picture
from leafkey.kiosk.colour import as_picture, contrast
from leafkey.kiosk.masks import Region, as_bytes, grown, mean_in, pieces, shrunk
from leafkey.kiosk.sighting import SMALLEST_HAND, Sighting
from leafkey.kiosk.tray import Scene, thumbnail
from leafkey.vision.ground import opponent_colours
from leafkey.vision.resizing import at_most

_LONGEST_SIDE = 1200


def cut_out(scene: Scene, leaf: Sighting) -> Picture:
    rows, columns = leaf.extent.shape
    x, y, across, down = cv2.boundingRect(as_bytes(leaf.extent))
    room = 5 + max(across, down) // 10
    left, top = max(0, x - room), max(0, y - room)
    right, bottom = min(columns, x + across + room), min(rows, y + down + room)
    height, width = scene.picture.shape[:2]
    window = np.s_[
        top * height // rows : -(-bottom * height // rows),
        left * width // columns : -(-right * width // columns),
    ]
    crop, tray = scene.picture[window], scene.tray.picture[window]
    if max(crop.shape) > _LONGEST_SIDE:
        crop, tray = at_most(crop, _LONGEST_SIDE), at_most(tray, _LONGEST_SIDE)

    def enlarged(plane: Floats) -> Floats:
        return cv2.resize(plane[top:bottom, left:right], crop.shape[1::-1])

    near = grown(leaf.extent)
    stained = grown(near, 2) & (contrast(scene.tray.colours - scene.tray.blank) > 0.04)
    if stained.any():
        # A stain darkens the ground by a known factor: undo that, except on the leaf.
        colours, under = opponent_colours(crop), opponent_colours(cv2.blur(tray, (2, 2)))
        unlike = contrast(colours - under - enlarged(scene.light))
        is_tray = np.clip(2 - unlike / (0.25 * leaf.contrast), 0, 1)
        is_tray *= enlarged((grown(stained) & ~shrunk(leaf.body)) * 1.0)
        clean = as_picture(enlarged(scene.tray.blank)).astype(np.float32)
        lift = (clean + 1) / (cv2.blur(tray, (2, 2)).astype(np.float32) + 1) - 1
        crop = cv2.multiply(crop, 1 + lift * is_tray[..., None].astype(np.float32), dtype=cv2.CV_8U)

    kept = enlarged(cv2.blur(near.astype(np.float32), (3, 3)))
    return _on_ground(crop, kept, as_picture(_ground_colour(scene, near)[None, None]))


def cut_out_foliage(picture: Picture, greenery: Region) -> Picture:
    """The whole view, with all but the greenery, its glints and its twigs painted out.

    The paint is the greenery's own colour, since white would give it outlines that it lacks.
    """
    near = np.ones_like(greenery)
    for gap in pieces(~grown(greenery), SMALLEST_HAND):
        near &= ~gap
    kept = cv2.resize(cv2.blur(near.astype(np.float32), (3, 3)), picture.shape[1::-1])
    return _on_ground(picture, kept, mean_in(thumbnail(picture), greenery).astype(np.uint8))


def _on_ground(picture: Picture, kept: Floats, colour: Picture) -> Picture:
    ground = np.empty_like(picture)
    ground[:] = colour
    return cv2.blendLinear(np.ascontiguousarray(picture), ground, kept, 1 - kept)


def _ground_colour(scene: Scene, near: Region) -> Floats:
    """The clean tray beside the leaf, in whatever shade lies there now."""
    beside = grown(near, 2) & ~near & ~scene.solid
    if not beside.any():
        beside = near
    colour: Floats = np.median((scene.tray.blank + scene.light)[beside], axis=0)
    shade = np.median((scene.colours - scene.tray.colours - scene.light)[beside], axis=0)
    return colour + np.array([np.clip(shade[0], -0.6, 0.2), 0, 0], np.float32)
