"""A picture in cells: the colour and grain of each, and the edges between them."""

from dataclasses import dataclass

import cv2
import numpy as np

from leafkey.arrays import Floats, Integers, Picture
from leafkey.vision.ground import opponent_colours
from leafkey.vision.natural.palette import colour_codes, colour_odds
from leafkey.vision.resizing import shrink

HUE_EMPHASIS = np.diag([1, 1.6, 2.6])
"""Light and shade change lightness far more than hue, so in an edge hue counts for more."""
_FEWEST_CELLS = 16
_GRAINS = 24
_GRAIN_WEIGHT = 0.7


@dataclass(frozen=True, eq=False)
class Scene:
    codes: Integers
    """Each cell's colour, as a bin of the palette."""
    grain: Integers
    """How rough it is round each cell, in `_GRAINS` steps. This tells a green leaf from grass."""
    edges: Floats
    """How fast the colour changes at each cell."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.codes.shape

    def odds(self, leaf: Floats, ground: Floats) -> Floats:
        """Each cell's log odds of being leaf, given how much each counts towards either side."""
        by_grain = _GRAIN_WEIGHT * np.log(self._grain_shares(leaf) / self._grain_shares(ground))
        odds: Floats = by_grain.astype(np.float32)[self.grain]
        odds += colour_odds(self.codes, leaf, ground)
        return odds

    def _grain_shares(self, weights: Floats) -> Floats:
        counts = np.bincount(self.grain.ravel(), weights.ravel(), _GRAINS)
        shares: Floats = np.convolve(counts, (0.25, 0.5, 0.25), "same") / (counts.sum() + 1e-6)
        return shares + 0.004


def survey(picture: Picture, cells_across: int) -> Scene:
    zoom = cells_across / max(picture.shape[:2])
    columns, rows = (max(_FEWEST_CELLS, round(side * zoom)) for side in picture.shape[1::-1])
    fine = shrink(picture, (2 * columns, 2 * rows))
    colours = opponent_colours(shrink(fine, (columns, rows)))

    grey = np.log(cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY) + np.float32(14), dtype=np.float32)
    detail = cv2.resize(cv2.absdiff(grey, cv2.blur(grey, (3, 3))), (columns, rows))
    # Opening removes the lines of roughness along veins and along the leaf's own edge.
    detail = cv2.morphologyEx(cv2.blur(detail, (2, 2)), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    grain = np.clip(5 * np.log1p(detail / 0.002), 0, _GRAINS - 1).astype(np.intp)

    vivid = cv2.transform(colours, HUE_EMPHASIS)
    across, down = (cv2.Sobel(vivid, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    edges = np.sqrt(cv2.transform(across * across + down * down, np.ones((1, 3))))
    return Scene(colour_codes(colours), grain, edges)
