"""Typed calls into csrc/vision/curves.h, which documents each one. Points are complex numbers."""

from collections.abc import Sequence

import numpy as np

from leafkey.arrays import Floats, Integers
from leafkey.native._vision import lib
from leafkey.native.buffers import ISA, doubles, floats, int32s, points


def perimeter(curve: Floats) -> float:
    length: float = lib.lk_perimeter(points(curve, (len(curve),)), len(curve))
    return length


def area(curve: Floats) -> float:
    signed: float = lib.lk_area(points(curve, (len(curve),)), len(curve))
    return signed


def centroid(curve: Floats) -> complex:
    centre = lib.lk_centroid(points(curve, (len(curve),)), len(curve))
    return complex(centre.x, centre.y)


def resample(path: Floats, count: int, closed: bool) -> Floats:
    even = np.empty(count, np.complex128)
    if lib.lk_resample(points(path, (len(path),)), len(path), closed, points(even), count) < 0:
        raise ValueError("an empty path cannot be resampled")
    return even


def turnings(curve: Floats, spans: Sequence[int], isa: int = ISA) -> Floats:
    count = len(curve)
    turns = np.empty((len(spans), count), np.float32)
    if lib.lk_turnings(isa, points(curve, (count,)), count, spans, len(spans), floats(turns)) < 0:
        raise ValueError(f"spans {spans} do not fit a curve of {count} points")
    return turns


def order_statistics(rows: Floats, ranks: Sequence[int]) -> Floats:
    """Along the last axis."""
    count = rows.shape[-1]
    chosen = np.empty((*rows.shape[:-1], len(ranks)), np.float32)
    scratch = floats(np.empty(count, np.float32))
    status = lib.lk_order_statistics(
        floats(rows), rows.size // max(count, 1), count, ranks, len(ranks), scratch, floats(chosen)
    )
    if status < 0:
        raise ValueError(f"ranks {ranks} do not fit a row of {count} values")
    return chosen


def scale_space(signal: Floats, sigmas: Floats, isa: int = ISA) -> Floats:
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
    scales, count = curvature.shape
    chains = np.empty((count, 5), np.float32)
    found = lib.lk_link_extrema(
        floats(curvature),
        scales,
        count,
        floats(floors, (scales,)),
        int32s(reaches, (scales,)),
        seed_scales,
        floats(chains),
        len(chains),
    )
    if found < 0:
        raise ValueError("linking needs three points or more, and floors above zero")
    return chains[:found]
