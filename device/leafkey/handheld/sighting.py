"""What the viewfinder makes of the camera's frames. All of it runs off the main thread."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from leafkey.arrays import Picture, Points
from leafkey.handheld.screens.icons import Stroke
from leafkey.hardware.camera import Camera, Frame
from leafkey.vision.leaf import Flaw
from leafkey.vision.segment import glimpse

READ_SECONDS = 0.25
# A leaf whose bounds stay within this share of the picture is lying still.
STILL = 0.01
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
    points = cv2.approxPolyDP(leaf.outline.astype(np.float32), max(frame.picture.shape) / 600, True)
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
    # Averaging is fast only by a whole factor, so the last halving is done apart.
    double = cv2.resize(picture, (2 * across, 2 * down), interpolation=cv2.INTER_LINEAR)
    small = cv2.resize(double, (across, down), interpolation=cv2.INTER_AREA)
    return Image.fromarray(cv2.cvtColor(small, cv2.COLOR_BGR2RGB))


def close_up(picture: Picture, size: tuple[int, int]) -> Image.Image:
    """The leaf with a little of its ground, or the whole picture if it shows no outline."""
    if leaf := glimpse(picture):
        picture = _around(picture, leaf.outline)
    return shrunk(picture, size)


def _around(picture: Picture, points: Points) -> Picture:
    low, high = points.min(axis=0), points.max(axis=0)
    frame = np.array(picture.shape[1::-1])
    sides = np.clip(PHOTO_BORDER * (high - low).max(), 1, frame).astype(int)
    left, top = np.clip((low + high - sides) / 2, 0, frame - sides).astype(int)
    return picture[top : top + sides[1], left : left + sides[0]]
