"""Drawing one leaf on a ground, with its true mask and landmarks."""

import zlib
from dataclasses import dataclass

import numpy as np

from leafkey.core.arrays import Mask, Picture, Points
from leafkey.core.errors import UsageError
from leafkey.specimens.curves import Curve, Rng, arc
from leafkey.specimens.geometry import Colour, Geometry, LeafStyle, stalk
from leafkey.specimens.paint import paint_leaf, paper
from leafkey.specimens.species import STYLES

SPECIMENS = tuple(STYLES)
PAPER: Colour = (240, 245, 247)


@dataclass(frozen=True, eq=False)
class Specimen:
    """A drawn leaf and its ground truth. All coordinates are the picture's pixels."""

    picture: Picture
    blade_mask: Mask
    """The mask leaves out the petiole, but includes a compound leaf's rachis."""
    base: Points
    apex: Points
    teeth: Points
    """These are the tips of every tooth, spine and lobe but the apex."""


def draw_specimen(
    species: str,
    seed: int = 0,
    size: tuple[int, int] = (800, 600),
    angle: float | None = None,
    ground: Colour | Picture = PAPER,
) -> Specimen:
    """Draws a leaf of one of `SPECIMENS` in the middle of a picture of `size` (width, height).

    The seed picks the leaf, which is the same at any size and angle. `angle` turns it clockwise
    from upright, in degrees; without one, the seed picks that too. `ground` is the paper's colour
    (blue, green, red), or a picture to lay the leaf on, whose size then replaces `size`.
    """
    if species not in STYLES:
        raise UsageError(f"cannot draw {species}; choose from {', '.join(SPECIMENS)}")
    style = STYLES[species]
    rng = np.random.default_rng([seed, zlib.crc32(species.encode())])
    geometry, petiole = _upright_leaf(style, rng)
    any_angle, fill = rng.uniform(0, 360), rng.uniform(0.78, 0.86)
    picture = paper(ground, size, rng) if isinstance(ground, tuple) else ground.copy()
    frame = np.array(picture.shape[1::-1])

    turn = np.exp(1j * np.radians(any_angle if angle is None else angle))
    extent = _xy(np.concatenate([*geometry.blades, petiole]).conj() * turn)
    low, high = extent.min(axis=0), extent.max(axis=0)
    length = fill * float(np.min(frame / (high - low)))
    base = (frame - length * (low + high)) / 2

    # Only the part of the picture that the leaf and its shadow reach is painted.
    left, top = np.maximum(base + length * (low - 0.05), 0).astype(int)
    right, bottom = (base + length * (high + 0.05) + 2).astype(int)
    window, corner = np.s_[top:bottom, left:right], complex(left, top)

    def place(points: Curve) -> Curve:
        placed: Curve = points.conj() * turn * length + complex(*base) - corner
        return placed

    geometry = geometry.moved(place)
    mask = np.zeros(picture.shape[:2], np.uint8)
    covered = paint_leaf(picture[window], geometry, place(petiole), style, length, rng)
    mask[window] = (covered > 127) * np.uint8(255)
    apex = _xy(np.array(geometry.apex + corner))
    return Specimen(picture, mask, base.astype(np.float32), apex, _xy(geometry.teeth + corner))


def _upright_leaf(style: LeafStyle, rng: Rng) -> tuple[Geometry, Curve]:
    """Returns an upright leaf with a random breadth and bend, and the outline of its petiole."""
    breadth, bend = rng.uniform(0.92, 1.08), rng.normal(0, 0.04)
    geometry = style.geometry(rng).moved(
        lambda points: breadth * points.real + points.imag * (1j + bend * (points.imag - 1))
    )
    reach, sway = style.petiole_length * rng.uniform(0.85, 1.15), rng.normal(0, 0.04)
    # It starts under the blade, so that no paper shows between the two.
    path = arc(0.04j, reach * (4 * sway - 1j), sway, 16)
    return geometry, stalk(path, style.petiole_width, 1.25 * style.petiole_width)


def _xy(points: Curve) -> Points:
    return np.stack([points.real, points.imag], axis=-1).astype(np.float32)
