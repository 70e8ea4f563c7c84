"""What the viewfinder makes of the camera's frames. All of it runs off the main thread."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from leafkey.apps.handheld.screens.aiming import PICTURE_SIZE
from leafkey.core.arrays import Picture, Points
from leafkey.hardware.camera import Camera, Frame
from leafkey.presentation.palette import INK, LIVE_OUTLINE
from leafkey.vision.curves import as_curve, as_points, resample, smooth
from leafkey.vision.leaf import Flaw
from leafkey.vision.resizing import halved, shrink, zoomed
from leafkey.vision.segmentation.finder import LeafMap, map_leaves
from leafkey.vision.segmentation.segment import glimpse

READ_SECONDS = 0.25
# A leaf whose bounds stay within this share of the picture is lying still.
STILL = 0.01
# A leaf whose bounds move by this share of the picture may be another.
JUMP = 0.1
OUTLINE_POINTS = 512
OUTLINE_SMOOTHING = 1.5  # outline points
OUTLINE_TOLERANCE = 1 / 600  # share of the picture's longer side
PHOTO_BORDER = 1.12  # the photo's side over the leaf's longer one


@dataclass(frozen=True, eq=False)
class Preview:
    """One camera frame as the viewfinder shows it, with what is known of its leaf."""

    frame: Frame
    image: Image.Image
    """The frame at the viewfinder's size, with the leaf's outline drawn on it."""
    found: LeafMap
    """The leaf finder's output, kept so that an answer need not run the network again."""
    flaws: tuple[Flaw, ...] = ()
    arrived: float = 0.0
    """The time at which the leaf came to lie where it is, in the camera's seconds."""
    bounds: tuple[float, ...] = ()
    """The leaf's bounds at that time, from 0 to 1 across and down; empty if there is no leaf."""
    extent: tuple[float, ...] = ()
    """The leaf's bounds in this very frame."""

    @property
    def has_leaf(self) -> bool:
        """Whether a leaf was found in the frame."""
        return bool(self.bounds)

    def has_jumped_from(self, before: "Preview") -> bool:
        """Whether it shows a leaf that was not in `before`, as far as their places tell."""
        if not (self.bounds and before.bounds):
            return self.has_leaf
        return not np.allclose(self.bounds, before.bounds, rtol=0, atol=JUMP)


def read_preview(camera: Camera, size: tuple[int, int], last: Preview | None) -> Preview | None:
    """The next frame with its leaf's outline, or None if the camera has no new frame."""
    frame = camera.read(READ_SECONDS)
    if frame is None:
        return None
    return preview_of(frame, size, last)


def preview_of(frame: Frame, size: tuple[int, int], last: Preview | None = None) -> Preview:
    """A frame within `size` pixels, with its leaf's outline. `last` is the preview before it."""
    if last and frame.picture is last.frame.picture:
        return replace(last, frame=frame)
    # The preview and the glimpse would each begin with this.
    picture = halved(frame.picture, _fitted(frame.picture, (max(size), max(size))))
    preview, found = _shrunk(picture, size), map_leaves(picture)
    if not (leaf := glimpse(picture, found)):
        return Preview(frame, Image.fromarray(preview), found)

    # The glimpse follows the edges of coarse pixels, which would show as a staircase.
    edge = as_points(smooth(resample(as_curve(leaf.outline), OUTLINE_POINTS), OUTLINE_SMOOTHING))
    outline = cv2.approxPolyDP(edge, max(picture.shape) * OUTLINE_TOLERANCE, True).reshape(-1, 2)
    outline = (outline + 0.5) / picture.shape[1::-1]
    _draw_outline(preview, outline, scale=size[1] / PICTURE_SIZE[1])
    extent = (*outline.min(axis=0), *outline.max(axis=0))
    arrived, bounds = frame.time, extent
    if last and last.bounds and np.allclose(bounds, last.bounds, rtol=0, atol=STILL):
        arrived, bounds = last.arrived, last.bounds
    return Preview(frame, Image.fromarray(preview), found, leaf.flaws, arrived, bounds, extent)


def _fitted(picture: Picture, size: tuple[int, int]) -> tuple[int, int]:
    height, width = picture.shape[:2]
    return zoomed((width, height), min(size[0] / width, size[1] / height))


def _shrunk(picture: Picture, size: tuple[int, int]) -> Picture:
    """The whole picture inside `size`, as red, green and blue."""
    return cv2.cvtColor(shrink(picture, _fitted(picture, size)), cv2.COLOR_BGR2RGB)


def _draw_outline(preview: Picture, outline: Points, scale: float) -> None:
    """Draws a light line on a dark one, to show on any ground. Pillow is several times slower."""
    sixteenths = np.rint((outline * preview.shape[1::-1] - 0.5) * 16).astype(np.int32)
    for colour, pen in ((INK, 3), (LIVE_OUTLINE, 1.4)):
        cv2.polylines(preview, [sixteenths], True, colour, round(pen * scale), cv2.LINE_AA, shift=4)


def close_up(picture: Picture, size: tuple[int, int], seen: Preview | None = None) -> Image.Image:
    """The leaf with a little of its ground, or the middle of a picture that shows no outline.

    `seen` is the picture's preview, if there is one already.
    """
    seen = seen or preview_of(Frame(picture, 0), size)
    frame = np.array(picture.shape[1::-1])
    centre, side = frame / 2, frame.min()
    if seen.extent and Flaw.BUSY_GROUND not in seen.flaws:
        low, high = np.reshape(seen.extent, (2, 2)) * frame
        centre, side = (low + high) / 2, PHOTO_BORDER * (high - low).max()
    # The ground is stretched where the square reaches past the picture's edge.
    zoom = 2 * min(size) / max(side, 1)
    move = np.column_stack((zoom * np.eye(2), np.array(size) - zoom * centre))
    large = cv2.warpAffine(
        picture, move, (2 * size[0], 2 * size[1]), borderMode=cv2.BORDER_REPLICATE
    )
    return Image.fromarray(_shrunk(large, size))
