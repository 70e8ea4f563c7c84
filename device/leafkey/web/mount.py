"""A visitor's leaf set upright for the page: its photo, and the marks that are drawn over it."""

from dataclasses import dataclass

import cv2
import numpy as np

from leafkey.arrays import Points
from leafkey.margin.sequence import CURVATURE, Margin, is_evident
from leafkey.vision.leaf import Leaf
from leafkey.web.drawings import svg_path

WIDTH, HEIGHT = 720, 860


@dataclass(frozen=True, eq=False)
class Mount:
    """Coordinates are pixels of `jpeg`, which shows more than the leaf until it is clipped."""

    leaf: Leaf
    margin: Margin

    @property
    def size(self) -> tuple[int, int]:
        return WIDTH, HEIGHT

    @property
    def blade(self) -> str:
        rings = (self.leaf.outline, *self.leaf.holes)
        return "".join(f"{svg_path(self._placed(ring))}Z" for ring in rings)

    @property
    def base_and_apex(self) -> Points:
        return self._placed(np.stack([self.leaf.base, self.leaf.apex])).round(1)

    def symbols(self, teeth: bool) -> Points:
        """The teeth, or else the notches between them."""
        margin = self.margin
        at = np.concatenate([margin.left_at, margin.right_at]).astype(int)
        symbols = np.concatenate([margin.left, margin.right])
        wanted = is_evident(symbols) & ((symbols[:, CURVATURE] > 0) == teeth)
        return self._placed(self.leaf.outline[at[wanted]]).round(1)

    def jpeg(self) -> bytes:
        origin, across, down = self._placed(np.array([[0.0, 0], [1, 0], [0, 1]]))
        placing = np.stack([across - origin, down - origin, origin], axis=1)
        upright = cv2.warpAffine(self.leaf.picture, placing, self.size, flags=cv2.INTER_CUBIC)
        return cv2.imencode(".jpg", upright, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()

    def _placed(self, points: Points) -> Points:
        outline = self.leaf.upright().astype(float)
        low, high = outline.min(axis=0), outline.max(axis=0)
        scale = 0.92 * np.min(self.size / np.maximum(high - low, 1e-6))
        placed: Points = (self.leaf.to_upright(points) - (low + high) / 2) * scale
        placed += np.array(self.size) / 2
        return placed
