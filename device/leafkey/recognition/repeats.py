"""Noticing a leaf that was shown before, so that its evidence does not count twice.

Two leaves of a tree can share an outline, but not their veins and blemishes. One picture is turned
onto the other by polar cross-correlation, fitted by ECC, and compared inside and along the edge.
`python -m tests.benchmarks.repeats DATA` scores the limits below on real leaves.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture, Points
from leafkey.vision.curves import shifted
from leafkey.vision.leaf import Leaf
from leafkey.vision.masks import square
from leafkey.vision.resizing import shrink, zoomed

_SIDE = 96
"""The side of a fingerprint, in pixels."""
_REACH = 2.6
"""The distance from the leaf's centroid to the fingerprint's edge, in radii of gyration."""
_TURNS, _RINGS = 120, 24
_POSES = 2
"""How many turns are tried. Many leaves fit themselves upside down."""
_LEAST_OVERLAP = 0.85
"""The least correlation of two outlines, at their best turn, that is worth a fit."""
_ROUGH_STEPS, _FULL_STEPS = 3, 20
_ROUGH_SLACK = 0.05
"""A rough fit may fall short of a match's correlation by this much, and still be finished."""
_NOISE = 0.15
"""The faintest pattern that is evidence, in grey levels. A silhouette's is fainter."""
_LEAST_WITH_PATTERN = 0.92
"""The mean of the two correlations, whole and inside, from which two leaves are one."""
_LEAST_WITHOUT_PATTERN = 0.993
"""The correlation of the whole leaves that is enough by itself."""
_FAINT_PATTERN = 0.005
"""How far that limit falls, times the patterns' correlation. A smooth leaf's is never high."""


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """A small grey copy of one leaf, centred and brought to a standard size. It takes 30 kB."""

    grey: Mask
    blade: Mask
    traced: bool
    """Whether a leaf was traced. If not, `blade` is the whole picture, and has no inside."""

    @classmethod
    def of(cls, picture: Picture, leaf: Leaf | None) -> "Fingerprint":
        """Returns the fingerprint of a picture's leaf, or of the whole picture if it has none."""
        return cls.within(picture, [leaf.outline] if leaf else [])

    @classmethod
    def within(cls, picture: Picture, outlines: Sequence[Points]) -> "Fingerprint":
        """Returns the fingerprint of what rough outlines enclose, or else of the whole picture."""
        height, width = picture.shape[:2]
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)])
        rings = [ring.astype(np.float32) for ring in outlines or [corners]]
        moments: Counter[str] = Counter()
        for ring in rings:
            moments.update(cv2.moments(ring))
        area = max(moments["m00"], 1.0)
        centre = np.array([moments["m10"], moments["m01"]]) / area
        gyration = np.sqrt(max((moments["m20"] + moments["m02"]) / area - centre @ centre, 1.0))
        zoom = _SIDE / 2 / (_REACH * gyration)

        # Cut out at twice the size and then halved, so that fine veins do not alias.
        small = shrink(picture, zoomed((width, height), min(1.0, 2 * zoom)))
        stretch = 2 * zoom * np.divide((width, height), small.shape[1::-1])
        move = np.column_stack((np.diag(stretch), _SIDE - 2 * zoom * centre))
        large = cv2.warpAffine(small, move, (2 * _SIDE,) * 2, borderMode=cv2.BORDER_REPLICATE)
        blade = np.zeros((_SIDE, _SIDE), np.uint8)
        placed = ((ring - centre) * zoom + _SIDE / 2 - 0.5 for ring in rings)
        cv2.fillPoly(
            blade, [np.rint(ring * 16).astype(np.int32) for ring in placed], (255,), shift=4
        )
        grey = cv2.cvtColor(shrink(large, (_SIDE, _SIDE)), cv2.COLOR_BGR2GRAY)
        return cls(grey, blade, bool(outlines))

    def matches(self, other: "Fingerprint") -> bool:
        """Returns whether both show the same side of one leaf, however it was turned or lit."""
        # Most leaves differ plainly after the first steps of the fit, which is the slow part.
        return any(
            self._lead(other, turn, _ROUGH_STEPS) >= -_ROUGH_SLACK
            and self._lead(other, turn, _FULL_STEPS) >= 0
            for turn in _likely_turns(self._spectrum, other._spectrum)
        )

    def _lead(self, other: "Fingerprint", turn: float, steps: int) -> float:
        """Returns how far the correlation after so many steps of the fit is above a match's."""
        ours, around = self.grey.astype(np.float32), cv2.dilate(self.blade, square(5))
        # The fit drifts unless it sees the ground on both sides of a misplaced edge.
        with_ground = cv2.dilate(around, square(7))
        theirs = _fitted(other.grey.astype(np.float32), turn, ours, with_ground, steps)
        whole, pattern = _agreement(ours, theirs, around), 0.0
        # Below this, not even a perfect pattern would come near a match.
        if self.traced and whole >= 2 * (_LEAST_WITH_PATTERN - _ROUGH_SLACK) - 1:
            pattern = _agreement(ours, theirs, cv2.erode(self.blade, square(5)))
        return max(
            whole + _FAINT_PATTERN * max(pattern, 0) - _LEAST_WITHOUT_PATTERN,
            (whole + pattern) / 2 - _LEAST_WITH_PATTERN,
        )

    @cached_property
    def _spectrum(self) -> Floats:
        """The Fourier transform of each ring of the blade, weighted by area, at unit energy."""
        middle, radii = (_SIDE - 1) / 2, np.sqrt(np.arange(_RINGS) + 0.5)
        size, centre = (_RINGS, _TURNS), (middle, middle)
        rings = radii * cv2.warpPolar(self.blade, size, centre, middle, cv2.INTER_LINEAR)
        return np.fft.rfft(rings / (np.linalg.norm(rings) + 1e-3), axis=0).astype(np.complex64)


def earlier_match(new: Fingerprint, earlier: Iterable[Fingerprint]) -> int | None:
    """Returns the index of the first earlier fingerprint that shows the same leaf, or None."""
    return next((at for at, each in enumerate(earlier) if each.matches(new)), None)


def _likely_turns(one: Floats, other: Floats) -> list[float]:
    """Returns the angles in degrees at which two blades overlap most, from their spectra."""
    overlap = np.fft.irfft((one.conj() * other).sum(axis=1), _TURNS)
    is_peak = (overlap >= shifted(overlap, 1)) & (overlap >= shifted(overlap, -1))
    peaks = np.flatnonzero(is_peak & (overlap >= _LEAST_OVERLAP))
    return [360 * turn / _TURNS for turn in peaks[np.argsort(-overlap[peaks])][:_POSES].tolist()]


def _fitted(grey: Floats, turn: float, onto: Floats, where: Mask, steps: int) -> Floats:
    """Returns the image turned, and then stretched as by a tilted camera, to lie on another."""

    def warped(image: Floats, pose: Floats) -> Floats:
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, pose, image.shape, None, flags, cv2.BORDER_REPLICATE)

    turned = warped(grey, cv2.getRotationMatrix2D(((_SIDE - 1) / 2,) * 2, -turn, 1))
    start = np.eye(2, 3, dtype=np.float32)
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, steps, 1e-4
    try:
        pose = cv2.findTransformECC(onto, turned, start, cv2.MOTION_AFFINE, until, where, 3)[1]
    except cv2.error:
        return turned  # They are so unlike that nothing brings them closer.
    return warped(turned, pose)


def _agreement(one: Floats, other: Floats, where: Mask) -> float:
    """Returns the correlation of two images' fine detail within a mask, from -1 to 1."""
    if not where.any():
        return 0.0
    weight, inside = (where > 0).astype(np.float32), np.flatnonzero(where > 0)
    planes = one * weight, other * weight, weight

    def blurred(sigma: float) -> Floats:
        *totals, share = (cv2.GaussianBlur(each, (0, 0), sigma).take(inside) for each in planes)
        return np.array(totals) / share

    first, second = blurred(0.8) - blurred(2.5)
    spread = np.sqrt((first @ first) * (second @ second))
    return float(first @ second / (spread + len(inside) * _NOISE**2))
