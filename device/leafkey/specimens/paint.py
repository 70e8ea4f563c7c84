"""Painting a leaf's geometry, given in a picture's pixels, so that it looks photographed."""

from collections.abc import Sequence

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers, Mask, Picture
from leafkey.specimens.curves import Curve, Rng
from leafkey.specimens.geometry import Colour, Geometry, LeafStyle, Vein

_SHIFT = 4
"""The coordinates that are given to OpenCV have this many fractional bits."""
_OVERSAMPLING = 3
_MOTTLING = (0.3, 0.05), (0.05, 0.022), (0.015, 0.036), (0.004, 0.042)
"""Each octave of mottling has a wavelength, in leaf lengths, and a strength."""


def coverage(outlines: Sequence[Curve], size: tuple[int, int]) -> Mask:
    """Returns how much of each pixel the outlines cover, from 0 to 255."""
    width, height = size
    fine = np.zeros((height * _OVERSAMPLING, width * _OVERSAMPLING), np.uint8)
    centre = (_OVERSAMPLING - 1) / 2 * (1 + 1j)
    # One call for all would leave a hole wherever two outlines overlap.
    for outline in outlines:
        cv2.fillPoly(fine, [_fixed_point(outline * _OVERSAMPLING + centre)], (255,), shift=_SHIFT)
    return cv2.resize(fine, size, interpolation=cv2.INTER_AREA)


def paper(colour: Colour, size: tuple[int, int], rng: Rng) -> Picture:
    """Returns a sheet of paper under slightly uneven light."""
    light = rng.uniform(0.965, 1, (3, 3, 1))
    return cv2.resize((light * colour).astype(np.uint8), size, interpolation=cv2.INTER_LINEAR)


def paint_leaf(
    ground: Picture, geometry: Geometry, petiole: Curve, style: LeafStyle, length: float, rng: Rng
) -> Mask:
    """Paints the leaf and its shadow on the ground, and returns the blade's coverage."""
    size = ground.shape[1], ground.shape[0]
    blade, stem = coverage(geometry.blades, size), coverage([petiole], size)

    drop = np.array([[1, 0, 0.008 * length], [0, 1, 0.012 * length]])
    shadow = _blurred(cv2.warpAffine(cv2.max(blade, stem), drop, size), 0.012 * length)
    _lighten(ground, 1 - shadow * np.float32(0.2 / 255))

    veins = _vein_map(geometry.veins, size, length)
    surface = _flat(style.blade_colour * rng.uniform(0.9, 1.1, 3), size)
    _blend(surface, _flat(np.array(style.vein_colour), size), veins)
    _lighten(surface, _shading(veins, blade, style, length, rng))
    _blend(ground, _flat(np.array(style.petiole_colour), size), stem)
    _blend(ground, surface, blade)
    return blade


def _vein_map(veins: Sequence[Vein], size: tuple[int, int], length: float) -> Mask:
    drawn = np.zeros(size[::-1], np.uint8)
    for vein in sorted(veins, key=lambda vein: vein.width):
        path, width = _fixed_point(vein.path), vein.width * length
        for reach, share in ((1, 0.35), (0.7, 0.6), (0.35, 0.85)):
            # A line cannot be thinner than a pixel, but it can be fainter.
            strength, thickness = 170 * min(1, share * width / 1.5), max(1, int(share * width))
            part = path[: max(2, round(reach * len(path)))]
            cv2.polylines(drawn, [part], False, (strength,), thickness, cv2.LINE_AA, _SHIFT)
    return drawn


def _shading(veins: Mask, blade: Mask, style: LeafStyle, length: float, rng: Rng) -> Floats:
    """Returns the brightness of the blade, around 1, with light from the top left."""
    size = veins.shape[1], veins.shape[0]
    hollows = _blurred(cv2.max(veins, ~blade // 3), 0.014 * length)
    slope = cv2.Sobel(hollows, cv2.CV_32F, 1, 0) + cv2.Sobel(hollows, cv2.CV_32F, 0, 1)
    # The zero crossings of smooth noise make a passable net of veinlets.
    net = np.maximum(0, 1 - 3 * np.abs(_noise(size, 0.016 * length, rng)))
    light: Floats = 1 - slope * np.float32(style.puckering * length * 8e-6)
    light += net * np.float32(0.16 * style.reticulation)
    for wavelength, strength in _MOTTLING:
        light += strength * _noise(size, wavelength * length, rng)
    return light


def _noise(size: tuple[int, int], wavelength: float, rng: Rng) -> Floats:
    """Returns smooth noise of unit height, whose bumps are `wavelength` pixels apart."""
    cells = [2 + int(side / max(wavelength, 2)) for side in size[::-1]]
    return cv2.resize(rng.standard_normal(cells, np.float32), size, interpolation=cv2.INTER_CUBIC)


def _blurred(layer: Mask, radius: float) -> Floats:
    box = (2 * int(radius) + 1,) * 2
    return cv2.blur(cv2.boxFilter(layer, cv2.CV_32F, box), box)


def _flat(colour: Floats, size: tuple[int, int]) -> Picture:
    return cv2.merge([np.full(size[::-1], level, np.uint8) for level in colour.astype(int)])


def _lighten(picture: Picture, light: Floats) -> None:
    gain = cv2.cvtColor(cv2.convertScaleAbs(light, alpha=128), cv2.COLOR_GRAY2BGR)
    picture[:] = cv2.multiply(picture, gain, scale=1 / 128)


def _blend(picture: Picture, paint: Picture, opacity: Mask) -> None:
    share = cv2.cvtColor(opacity, cv2.COLOR_GRAY2BGR)
    kept = cv2.multiply(picture, cv2.bitwise_not(share), scale=1 / 255)
    picture[:] = cv2.add(kept, cv2.multiply(paint, share, scale=1 / 255))


def _fixed_point(curve: Curve) -> Integers:
    points: Integers = np.rint(np.c_[curve.real, curve.imag] * 2**_SHIFT).astype(np.int32)
    return points
