"""Typed calls into csrc/vision/, whose header documents each one.

Sizes are taken from the arrays here, so that the C never sees one that does not fit.
"""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from leafkey.arrays import Floats, Integers, Mask, Picture, Points
from leafkey.native._vision import ffi, lib

_C_TYPES = {"uint8": "uint8_t[]", "int32": "int32_t[]", "float32": "float[]"}


def _buffer(array: NDArray[Any], dtype: DTypeLike, shape: tuple[int, ...] | None = None) -> Any:
    if shape is not None and array.shape != shape:
        raise ValueError(f"expected an array of shape {shape}, not {array.shape}")
    array = np.ascontiguousarray(array, dtype)
    return ffi.from_buffer(_C_TYPES[array.dtype.name], array)


def matte(picture: Picture, trimap: Mask, leaf: Floats, ground: Floats, cell: int) -> Mask:
    rows, columns = trimap.shape
    result = np.empty((rows * cell, columns * cell), np.uint8)
    lib.lk_matte(
        _buffer(picture, np.uint8, (*result.shape, 3)),
        _buffer(trimap, np.uint8),
        _buffer(leaf, np.float32, (rows, columns, 4)),
        _buffer(ground, np.float32, (rows, columns, 4)),
        columns,
        rows,
        cell,
        _buffer(result, np.uint8),
    )
    return result


def trace(field: Mask, x: int, y: int, capacity: int) -> Points | None:
    """None if the line has more than `capacity` points, or does not start there."""
    height, width = field.shape
    points = np.empty((capacity, 2), np.float32)
    count = lib.lk_trace(
        _buffer(field, np.uint8), width, height, x, y, _buffer(points, np.float32), capacity
    )
    return points[:count] if count > 0 else None


def zip_from(outline: Points, tip: int, widest: float) -> tuple[Integers, Integers, Floats]:
    count = len(outline)
    behind, ahead = np.empty((2, count), np.int32)
    gaps = np.empty(count, np.float32)
    steps = lib.lk_zip(
        _buffer(outline, np.float32, (count, 2)),
        count,
        tip,
        widest,
        _buffer(behind, np.int32),
        _buffer(ahead, np.int32),
        _buffer(gaps, np.float32),
    )
    if steps < 0:
        raise ValueError(f"tip {tip} is not on the outline")
    return behind[:steps], ahead[:steps], gaps[:steps]


def link_extrema(curvature: Floats, floors: Floats, reaches: Integers, seed_scales: int) -> Floats:
    scales, count = curvature.shape
    chains = np.empty((count, 5), np.float32)
    found = lib.lk_link_extrema(
        _buffer(curvature, np.float32),
        scales,
        count,
        _buffer(floors, np.float32, (scales,)),
        _buffer(reaches, np.int32, (scales,)),
        seed_scales,
        _buffer(chains, np.float32),
        len(chains),
    )
    if found < 0:
        raise ValueError("linking needs three points or more, and floors above zero")
    return chains[:found]


def count_patterns(
    grey: Mask, zones: Mask, zone_count: int, ring: tuple[int, int], margin: int
) -> Integers:
    height, width = grey.shape
    counts = np.zeros((zone_count, 2, 256), np.int32)
    lib.lk_count_patterns(
        _buffer(grey, np.uint8),
        _buffer(zones, np.uint8, grey.shape),
        width,
        height,
        *ring,
        margin,
        zone_count,
        _buffer(counts, np.int32),
    )
    return counts


def sum_lines(grey: Mask, zones: Mask, zone_count: int, strongest: float) -> Floats:
    height, width = grey.shape
    sums = np.zeros((zone_count, 2, 5), np.float32)
    lib.lk_sum_lines(
        _buffer(grey, np.uint8),
        _buffer(zones, np.uint8, grey.shape),
        width,
        height,
        strongest,
        zone_count,
        _buffer(sums, np.float32),
    )
    return sums
