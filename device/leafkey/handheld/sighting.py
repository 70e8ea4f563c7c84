"""What the viewfinder makes of the camera's frames. All of it runs off the main thread."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from leafkey.arrays import Picture
from leafkey.handheld.screens.icons import Stroke
from leafkey.hardware.camera import Camera, Frame
from leafkey.vision.curves import as_curve, as_points, resample, smooth
from leafkey.vision.leaf import Flaw
from leafkey.vision.resizing import shrink
from leafkey.vision.segment import glimpse

READ_SECONDS = 0.25
# A leaf whose bounds stay within this share of the picture is lying still.
STILL = 0.01
OUTLINE_POINTS = 512
PHOTO_BORDER = 1.12


@dataclass(frozen=True, eq=False)
class Sighting:
    frame: Frame
    preview: Image.Image
    outline: Stroke = ()
    """From 0 to 1 across and down the picture; empty if no leaf is in view."""
    flaws: tuple[Flaw, ...] = ()
    arrived: float = 0.0
    """When the leaf came to lie where it is, on the camera's clock."""
    bounds: tuple[float, ...] = ()
    """Where it lay then."""


def look(camera: Camera, size: tuple[int, int], last: Sighting | None) -> Sighting | None:
    """The next frame with its leaf's outline, or None if the camera has no new frame."""
    frame = camera.read(READ_SECONDS)
    if frame is None:
        return None
    if last and frame.picture is last.frame.picture:
        return replace(last, frame=frame)
    preview = shrunk(frame.picture, size)
    if not (leaf := glimpse(frame.picture)):
        return Sighting(frame, preview)
    # The glimpse follows the edges of coarse pixels, which would show as a staircase.
    edge = as_points(smooth(resample(as_curve(leaf.outline), OUTLINE_POINTS), 1.5))
    points = cv2.approxPolyDP(edge, max(frame.picture.shape) / 600, True)
    points = points.reshape(-1, 2) / frame.picture.shape[1::-1]
    outline = tuple((x, y) for x, y in points.tolist())
    arrived, bounds = frame.time, (*points.min(axis=0), *points.max(axis=0))
    if last and last.bounds and np.allclose(bounds, last.bounds, rtol=0, atol=STILL):
        arrived, bounds = last.arrived, last.bounds
    return Sighting(frame, preview, outline + outline[:1], leaf.flaws, arrived, bounds)


def shrunk(picture: Picture, size: tuple[int, int]) -> Image.Image:
    """The whole picture, fitted inside `size`."""
    height, width = picture.shape[:2]
    zoom = min(size[0] / width, size[1] / height)
    across, down = max(1, round(width * zoom)), max(1, round(height * zoom))
    return Image.fromarray(cv2.cvtColor(shrink(picture, (across, down)), cv2.COLOR_BGR2RGB))


def close_up(picture: Picture, size: tuple[int, int]) -> Image.Image:
    """The leaf with a little of its ground, or the middle of a picture that shows no outline."""
    frame = np.array(picture.shape[1::-1])
    centre, side = frame / 2, frame.min()
    if leaf := glimpse(picture):
        low, high = leaf.outline.min(axis=0), leaf.outline.max(axis=0)
        centre, side = (low + high) / 2, PHOTO_BORDER * (high - low).max()
    # The ground is stretched where the square reaches past the picture's edge.
    zoom = 2 * min(size) / max(side, 1)
    move = np.column_stack((zoom * np.eye(2), np.array(size) - zoom * centre))
    large = cv2.warpAffine(
        picture, move, (2 * size[0], 2 * size[1]), borderMode=cv2.BORDER_REPLICATE
    )
    return shrunk(large, size)
