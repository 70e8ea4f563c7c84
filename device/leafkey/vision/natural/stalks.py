"""Stalks, which are too thin and too unlike the blade to be found by colour.

They are sought as straight lines that differ from the ground on both sides. Averaging along a
line cancels the grain of soil or asphalt, which would drown any one pixel of it.
"""

from typing import TypeAlias

import cv2
import numpy as np

from leafkey.arrays import Floats, Mask
from leafkey.vision.curves import Curve, as_curve
from leafkey.vision.natural.masks import disc

Line: TypeAlias = tuple[complex, complex]

_STRETCHES = 3
_ALONG = (np.arange(5 * _STRETCHES) + 0.5) / (5 * _STRETCHES)
_SIDES = np.array([0, 2.5j, -2.5j])[:, None, None]
_SWERVES = np.exp(1j * np.radians(np.linspace(-30, 30, 9)))
_MOST_PIECES, _MOST_STARTS, _MOST_LINKS = 30, 800, 800
_PETIOLE_LENGTH = 0.3
"""How much of a petiole must show, as a share of the root of the blade's area."""
_FAINTEST_PETIOLE = 0.12
_LEAD = 2.2
"""A petiole is this many times as plain as any line elsewhere. Among twigs, none is."""


def find_petiole(colours: Floats, leaf: Mask) -> Line | None:
    """The one plain line that leads away from the middle of the leaf, from the blade outwards."""
    blade = cv2.morphologyEx(leaf, cv2.MORPH_OPEN, disc(5))
    body = cv2.morphologyEx(blade, cv2.MORPH_CLOSE, disc(11))
    moments = cv2.moments(body, binaryImage=True)
    if moments["m00"] < 100:
        return None
    edge = _thinned(np.concatenate(_borders(body)), _MOST_STARTS)
    outward = np.exp(1j * np.angle(edge - (moments["m10"] + 1j * moments["m01"]) / moments["m00"]))
    starts, headings = np.repeat(edge, len(_SWERVES)), np.outer(outward, _SWERVES).ravel()
    ends = starts + headings * _PETIOLE_LENGTH * np.sqrt(moments["m00"])

    # A line must stay in view, and leave the blade: one between two lobes is no stalk.
    in_open = cv2.erode(cv2.bitwise_not(body), np.ones((5, 5), np.uint8))
    way = starts[:, None] + (ends - starts)[:, None] * _ALONG[5::3]
    clear = _sample(in_open, way, cv2.BORDER_CONSTANT).min(axis=1) > 127
    if not clear.any():
        return None
    starts, ends, headings = starts[clear], ends[clear], headings[clear]
    prominence = _prominence(colours, starts + 2 * headings, ends)
    best = np.argmax(prominence)
    rival = prominence[np.abs(starts - starts[best]) > 8].max(initial=0)
    if prominence[best] < max(_FAINTEST_PETIOLE, _LEAD * rival):
        return None
    cells = as_curve(cv2.findNonZero(blade).reshape(-1, 2))
    offsets = (cells - starts[best]) / headings[best]
    return cells[np.argmin(np.abs(offsets.real) + 4 * np.abs(offsets.imag))], ends[best]


def join_leaflets(colours: Floats, leaf: Mask) -> list[Line]:
    """Lines that make the leaf one piece: across the shortest gaps, along a stalk if one shows."""
    joined, *adrift = (_thinned(edge, 150) for edge in _borders(leaf))
    gaps = [_gaps(piece, joined).min() for piece in adrift]
    lines = []
    while adrift:
        nearest = int(np.argmin(gaps))
        piece = adrift.pop(nearest)
        here, there = np.nonzero(_gaps(piece, joined) <= 2.5 * gaps.pop(nearest) + 4)
        starts, ends = _thinned(piece[here], _MOST_LINKS), _thinned(joined[there], _MOST_LINKS)
        plainness = np.maximum(_prominence(colours, starts, ends), 0) + 0.03
        best = np.argmax(plainness / np.sqrt(np.abs(ends - starts)))
        lines.append((starts[best], ends[best]))
        joined = np.concatenate((joined, piece))
        gaps = [
            min(gap, _gaps(other, piece).min()) for gap, other in zip(gaps, adrift, strict=True)
        ]
    return lines


def _prominence(colours: Floats, starts: Curve, ends: Curve) -> Floats:
    """How much each line stands out from both its sides, along its faintest stretch."""
    spans = (ends - starts)[:, None]
    points = starts[:, None] + spans * _ALONG + _SIDES * np.exp(1j * np.angle(spans))
    samples = _sample(colours, points.reshape(-1, len(_ALONG)), cv2.BORDER_REPLICATE)
    means = cv2.resize(samples, (_STRETCHES, len(samples)), interpolation=cv2.INTER_AREA)
    means = means.reshape(len(_SIDES), len(starts), _STRETCHES, 3)
    rises = means[0] - means[1:]
    tint = np.einsum("slkc->lc", rises)
    tint /= np.linalg.norm(tint, axis=1, keepdims=True) + 1e-6
    prominence: Floats = np.einsum("slkc,lc->skl", rises, tint).min(axis=(0, 1))
    return prominence


def _sample(image: Floats, points: Curve, beyond: int) -> Floats:
    x, y = points.real.astype(np.float32), points.imag.astype(np.float32)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=beyond)


def _borders(mask: Mask) -> list[Curve]:
    rings, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    largest = sorted(rings, key=cv2.contourArea, reverse=True)[:_MOST_PIECES]
    return [as_curve(ring.reshape(-1, 2)) for ring in largest]


def _thinned(points: Curve, most: int) -> Curve:
    return points[:: 1 + len(points) // most]


def _gaps(one: Curve, other: Curve) -> Floats:
    gaps: Floats = np.abs(one[:, None] - other)
    return gaps
