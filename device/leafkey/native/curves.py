"""Typed calls into csrc/vision/curves.h, which documents each one. Points are complex numbers."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.native._vision import ffi, lib
from leafkey.native.buffers import ISA, doubles, floats, int32s, points


def perimeter(curve: Floats) -> float:
    """The length round a closed curve, in its points' units."""
    length: float = lib.lk_perimeter(points(curve, (len(curve),)), len(curve))
    return length


def area(curve: Floats) -> float:
    """The signed area by the shoelace formula: positive if clockwise on the screen."""
    signed: float = lib.lk_area(points(curve, (len(curve),)), len(curve))
    return signed


def centroid(curve: Floats) -> complex:
    """The centre of the area that a closed curve encloses."""
    centre = lib.lk_centroid(points(curve, (len(curve),)), len(curve))
    return complex(centre.x, centre.y)


def resample(path: Floats, count: int, closed: bool) -> Floats:
    """`count` points evenly spaced by arc length, starting from the path's first."""
    even = np.empty(count, np.complex128)
    if lib.lk_resample(points(path, (len(path),)), len(path), closed, points(even), count) < 0:
        raise ValueError("an empty path cannot be resampled")
    return even


def turnings(curve: Floats, spans: Sequence[int], isa: int = ISA) -> Floats:
    """The turning angle at each point in radians, positive where convex: a row for each span."""
    count = len(curve)
    turns = np.empty((len(spans), count), np.float32)
    if lib.lk_turnings(isa, points(curve, (count,)), count, spans, len(spans), floats(turns)) < 0:
        raise ValueError(f"spans {spans} do not fit a curve of {count} points")
    return turns


def add_tips(bends: Floats, span: int, least: float, known: list[int], most: int) -> list[int]:
    """The indices in `known`, then those of up to `most` more turns of `least` radians or over."""
    (count,), tips = bends.shape, ffi.new("int32_t[]", known + [0] * most)
    work = doubles(np.empty(count)), int32s(np.empty(count, np.int32))
    found = lib.lk_add_tips(floats(bends), count, span, least, tips, len(known), len(tips), *work)
    if found < 0:
        raise ValueError(f"a span of {span} does not fit a curve of {count} points")
    return list(tips[0:found])


class Section(NamedTuple):
    """A cross-section: two outline points that face each other, counted from a tip."""

    behind: int
    ahead: int
    along: float
    middle: complex


class Projection(NamedTuple):
    """The measurements of a narrow projection that may be a petiole, in the curve's units."""

    cut: Section
    half: Section
    width: float
    neck: float
    chord: float
    length: float
    near_tip: float
    midway: float
    near_blade: float


class WidthProfile:
    """Measures the projections of one curve. Not for sharing between threads."""

    def __init__(self, curve: Floats, spacing: float, widest: float) -> None:
        self._curve, self._sizes = points(curve, (len(curve),)), (spacing, widest)
        self._sections = ffi.new("lk_section[]", len(curve))
        self._steps = 1
        self._scratch = ffi.new("float[]", len(curve))

    def projection_at(self, tip: int) -> Projection | None:
        """The projection that ends at the index `tip`; None if its sides part at once or never."""
        curve, found = self._curve, ffi.new("lk_projection *")
        steps = lib.lk_measure_projection(
            curve, len(curve), tip, *self._sizes, self._sections, self._scratch, found
        )
        if steps < 0:
            raise ValueError(f"tip {tip} is not on the curve")
        if steps == 0:
            return None
        self._steps, cut, half = steps, self._section(found.cut), self._section(found.half)
        gaps = found.near_tip, found.midway, found.near_blade
        return Projection(cut, half, found.width, found.neck, found.chord, found.length, *gaps)

    def section_at(self, along: float) -> Section:
        """The first section of the latest projection that is so far along it, or else its last."""
        at = bisect_left(range(self._steps - 1), along, key=lambda at: self._sections[at].along)
        return self._section(at)

    def _section(self, at: int) -> Section:
        one = self._sections[at]
        return Section(one.behind, one.ahead, one.along, complex(one.middle.x, one.middle.y))


class Blade:
    """A blade's coarse outline, held ready for choosing its axis. `lk_blade` defines each part."""

    POINTS: int = lib.LK_BLADE_POINTS

    def __init__(self, curve: Floats, swept: Floats, point: Floats, plainness: float) -> None:
        each, ends = (self.POINTS,), (self.POINTS + 1,)
        self._buffers = points(curve, each), doubles(swept, ends), doubles(point, each)
        self._blade = ffi.new("lk_blade *", (*self._buffers, plainness))

    def apex_from(self, base: int, direction: complex = 0) -> int:
        """The index of the best apex for a base, which a petiole may enter in some direction."""
        apex: int = lib.lk_apex_from(self._blade, base, (direction.real, direction.imag))
        return apex

    def unevenness(self, base: int, apex: int) -> tuple[float, float]:
        """How unequally a line divides the area, and the edge, from 0 to 1."""
        uneven = lib.lk_unevenness_of(self._blade, base, apex)
        return uneven.area, uneven.edge


def order_statistics(rows: Floats, ranks: Sequence[int], isa: int = ISA) -> Floats:
    """The values that sorting the last axis would put at `ranks`."""
    count = rows.shape[-1]
    chosen = np.empty((*rows.shape[:-1], len(ranks)), np.float32)
    work = int32s(np.empty(count, np.int32)), floats(np.empty(count, np.float32))
    row_count = rows.size // max(count, 1)
    status = lib.lk_order_statistics(
        isa, floats(rows), row_count, count, ranks, len(ranks), *work, floats(chosen)
    )
    if status < 0:
        raise ValueError(f"ranks {ranks} do not fit a row of {count} values")
    return chosen


def scale_space(signal: Floats, sigmas: Floats, isa: int = ISA) -> Floats:
    """The Gaussian scale space of a periodic signal: a row for each sigma, times that sigma."""
    (count,), (scales,) = signal.shape, sigmas.shape
    space = np.empty((scales, count), np.float32)
    scratch = floats(np.empty(3 * count, np.float32))
    status = lib.lk_scale_space(
        isa, floats(signal), count, doubles(sigmas), scales, scratch, floats(space)
    )
    if status < 0:
        raise ValueError(f"sigmas {sigmas} do not suit a signal of {count} values")
    return space


def link_extrema(curvature: Floats, floors: Floats, reaches: Integers, seed_scales: int) -> Floats:
    """Curvature's extrema linked from fine scales to coarse: five values for each chain."""
    scales, count = curvature.shape
    chains = np.empty((count, 5), np.float32)
    found = lib.lk_link_extrema(
        floats(curvature),
        scales,
        count,
        floats(floors, (scales,)),
        int32s(reaches, (scales,)),
        seed_scales,
        int32s(np.empty(count, np.int32)),
        floats(chains),
        len(chains),
    )
    if found < 0:
        raise ValueError("linking needs three points or more, and floors above zero")
    return chains[:found]
