"""A plain ground under uneven light, and how unlike it each pixel is.

Colours are logarithms, so light and shade shift all three channels alike. What is left, the
chroma, tells a leaf from its own shadow.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from leafkey.arrays import Floats, Mask, Picture

# The offset keeps sensor noise in the darkest pixels from looking like colour.
_LOG = np.log(np.arange(256, dtype=np.float32) + 14)
# From blue, green and red to lightness, yellowness and greenness.
_OPPONENT = np.array([[1, 1, 1], [-2, 1, 1], [0, 1, -1]], np.float32) / np.array(
    [[3], [6**0.5], [2**0.5]], np.float32
)
_DEGREE = 4
_TERMS = [(i, j) for i in range(_DEGREE + 1) for j in range(_DEGREE + 1 - i)]
_X_POWER, _Y_POWER = np.array(_TERMS).T
# Higher terms must earn their place: under the leaf there is no ground to hold them down.
_STIFFNESS = np.diag([1e-6, 0.05, 0.05, 0.15, 0.15])[_X_POWER + _Y_POWER, _X_POWER + _Y_POWER]
_GRID = 28

Window = tuple[float, float, float, float]
"""Left, top, right and bottom, from -1 to 1 across the picture that the ground was fitted to."""
WHOLE: Window = (-1, -1, 1, 1)


def opponent_colours(picture: Picture) -> Floats:
    return cv2.transform(cv2.LUT(picture, _LOG), _OPPONENT)


def _powers(first: float, last: float, count: int) -> Floats:
    centres = first + (last - first) * (np.arange(count, dtype=np.float32) + 0.5) / count
    powers: Floats = np.vander(centres, _DEGREE + 1, increasing=True).astype(np.float32)
    return powers


_AXIS = _powers(-1, 1, _GRID)
_BASIS = (_AXIS[None, :, _X_POWER] * _AXIS[:, None, _Y_POWER]).reshape(_GRID**2, -1).astype(float)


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
        light, yellow, green = colour - self.surface[:, 0, 0]
        chroma = np.hypot(yellow, green)
        vividness = np.clip(min(chroma / max(-light, 0.01) - 0.45, chroma - 0.3) / 0.2, 0, 1)
        # On white paper, darkness is also all that tells a glossy patch from the ground.
        vividness *= np.clip(np.hypot(*self.surface[1:, 0, 0]) / 0.25, 0.25, 1)
        return replace(self, shade_weight=0.33 - 0.25 * float(vividness)) if vividness else self

    def contrast(self, colours: Floats, window: Window = WHOLE) -> Floats:
        """For each pixel of `opponent_colours`: 0 on the ground, about 1 on a green leaf."""
        rows, columns = colours.shape[:2]
        left, top, right, bottom = window
        expected = _powers(top, bottom, rows) @ self.surface @ _powers(left, right, columns).T
        light, yellow, green = (
            plane - under for plane, under in zip(cv2.split(colours), expected, strict=True)
        )
        if self.leaf_is_lighter:
            return cv2.magnitude(cv2.magnitude(yellow, green) * 0.4, np.maximum(light, 0) * 0.6)

        shade = np.maximum(-light, 0)
        # Shadows are not grey: the sky tints them blue, and coloured paper deepens its own hue.
        yellow -= np.clip(yellow, -0.3 * shade, 0)
        tint = self.surface[1:, 0, 0]
        saturation = float(np.hypot(*tint))
        if saturation > 0.15:
            to_yellow, to_green = (float(part) / saturation for part in tint)
            deepening = np.clip(
                yellow * to_yellow + green * to_green, 0, min(1.2, 2 * saturation) * shade
            )
            yellow -= deepening * to_yellow
            green -= deepening * to_green
        return cv2.magnitude(cv2.magnitude(yellow, green), shade * self.shade_weight)


def fit_ground(colours: Floats, region: Mask | None = None) -> Ground:
    """Start from the rim of the picture, or of `region`, and grow over all that continues it."""
    grid = (_GRID, _GRID)
    samples = cv2.resize(colours, grid, interpolation=cv2.INTER_LINEAR).reshape(-1, 3)
    inside = np.full(grid, 255, np.uint8) if region is None else cv2.resize(region, grid)
    usable = (inside == 255).ravel()
    core = cv2.erode(inside, np.ones((3, 3), np.uint8), borderValue=(0,))
    rim = usable & (core < 255).ravel()

    # A leaf may take up much of the rim of a tight crop, but seldom the corners, and is darker.
    corners = samples[[0, _GRID - 1, -_GRID, -1]]
    start = np.median(samples[rim], axis=0)
    if region is None and np.median(corners[:, 0]) > start[0] + 0.3:
        start = np.median(corners, axis=0)
    stray = _stray(samples - start)
    trusted = rim & (stray <= max(0.2, stray[rim].min()))
    for tolerance in (0.22, 0.18, 0.14, 0.1, 0.08):
        basis = _BASIS[trusted]
        weights = np.linalg.solve(basis.T @ basis + np.diag(_STIFFNESS), basis.T @ samples[trusted])
        residual = samples - _BASIS @ weights
        stray = _stray(residual)
        roughness = float(np.sort(stray[rim])[np.count_nonzero(rim) * 2 // 5])
        trusted = usable & (stray <= max(tolerance, 2.5 * roughness))

    surface = np.zeros((3, _DEGREE + 1, _DEGREE + 1), np.float32)
    surface[:, _Y_POWER, _X_POWER] = weights.T
    light = residual[usable, 0]
    lighter = np.sum(light > 0.6) > 2 * np.sum(light < -0.4)
    return Ground(surface, roughness, bool(lighter and surface[0, 0, 0] < _LOG[110]))


def _stray(residual: Floats) -> Floats:
    stray: Floats = np.sqrt(residual**2 @ np.array([0.3, 1, 1]))
    return stray
