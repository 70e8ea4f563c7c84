"""A plain ground under uneven light, and how unlike it each pixel is.

Colours are logarithms, so light and shade shift all three channels alike. What is left, the
chroma, tells a leaf from its own shadow.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from leafkey.arrays import Floats, Mask, Picture
from leafkey.native import vision as native

# The offset keeps sensor noise in the darkest pixels from looking like colour.
_LOG = np.log(np.arange(256, dtype=np.float32) + 14)
# From blue, green and red to lightness, yellowness and greenness.
_OPPONENT: Floats = np.array([[1, 1, 1], [-2, 1, 1], [0, 1, -1]], np.float32) / np.array(
    [[3], [6**0.5], [2**0.5]], np.float32
)

Window = tuple[float, float, float, float]
"""Left, top, right and bottom, from -1 to 1 across the picture that the ground was fitted to."""
WHOLE: Window = (-1, -1, 1, 1)


def opponent_colours(picture: Picture) -> Floats:
    return cv2.transform(cv2.LUT(picture, _LOG), _OPPONENT)


@dataclass(frozen=True, eq=False)
class Ground:
    surface: Floats
    """Polynomial coefficients by channel, power of y and power of x."""
    roughness: float
    """How far the ground's own pixels stray from the surface."""
    leaf_is_lighter: bool
    shade_weight: float = 0.33
    """How much darkness counts towards being a leaf, beside a change of colour."""

    def for_leaf(self, colour: Floats) -> "Ground":
        """If colour alone sets this leaf apart, darkness counts less: it would only add shadows."""
        level = self.surface[:, 0, 0]
        light, yellow, green = (colour - level).tolist()
        chroma = math.hypot(yellow, green)
        vividness = min(max(min(chroma / max(-light, 0.01) - 0.45, chroma - 0.3) / 0.2, 0), 1)
        # On white paper, darkness is also all that tells a glossy patch from the ground.
        vividness *= min(max(math.hypot(*level[1:]) / 0.25, 0.25), 1)
        return replace(self, shade_weight=0.33 - 0.25 * vividness) if vividness else self

    def contrast(self, colours: Floats, window: Window = WHOLE) -> Floats:
        """For each pixel of `opponent_colours`: 0 on the ground, about 1 on a green leaf."""
        return native.contrast(
            colours, window, self.surface, self.shade_weight, self.leaf_is_lighter
        )


def fit_ground(colours: Floats, region: Mask | None = None) -> Ground:
    """Start from the rim of the picture, or of `region`, and grow over all that continues it."""
    samples = cv2.resize(colours, native.GRID, interpolation=cv2.INTER_LINEAR)
    inside = None if region is None else cv2.resize(region, native.GRID)
    return Ground(*native.fit_ground(samples, inside))
