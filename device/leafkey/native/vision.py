"""The typed calls into csrc/vision/vision.h and dots.h."""

from collections.abc import Sequence

import numpy as np

from leafkey.core.arrays import Floats, Integers, Mask, Picture, Points
from leafkey.native._vision import ffi, lib
from leafkey.native.buffers import ISA, floats, int32s, uint8s

CELL: int = lib.LK_CELL
GRID: tuple[int, int] = (lib.LK_GRID, lib.LK_GRID)
_SURFACE = (3, lib.LK_POWERS, lib.LK_POWERS)


def halve(picture: Picture, isa: int = ISA) -> Picture:
    """The picture at half the size, by the mean of each 2 x 2 pixels."""
    height, width = picture.shape[:2]
    half = np.empty((height // 2, width // 2, 3), np.uint8)
    lib.lk_halve(isa, uint8s(picture, (height, width, 3)), width, height, uint8s(half))
    return half


def stretch_rows(plane: Floats, start: float, step: float, count: int) -> Floats:
    """`count` rows interpolated linearly between a plane's own, `step` of those apart."""
    height, width = plane.shape
    rows = np.zeros((count, width), np.float32)
    lib.lk_stretch_rows(floats(plane), width, height, start, step, count, floats(rows))
    return rows


def mix_colours(picture: Picture, table: Floats) -> Floats:
    """Each pixel's sum of three rows of `table`, which is by colour and level, and padded to 4."""
    pixels, colours = (
        uint8s(picture, (*picture.shape[:2], 3)),
        np.empty(picture.size + 1, np.float32),
    )
    lib.lk_mix_colours(pixels, picture.size // 3, floats(table, (3, 256, 4)), floats(colours))
    return colours[:-1].reshape(picture.shape)


def above(plane: Floats, level: float) -> Mask:
    """255 where a plane exceeds a level, and 0 elsewhere."""
    mask = np.empty(plane.shape, np.uint8)
    lib.lk_above(floats(plane), plane.size, level, uint8s(mask))
    return mask


def fit_ground(samples: Floats, seeds: Mask) -> tuple[Floats, float]:
    """The polynomial surface fitted to a plain ground's colours, and their scatter about it."""
    ground = ffi.new("lk_ground *")
    if lib.lk_fit_ground(floats(samples, (*GRID, 3)), uint8s(seeds, GRID), ground) < 0:
        raise ValueError("there are no seeds")
    surface = np.frombuffer(ffi.buffer(ground.surface), np.float32).reshape(_SURFACE).copy()
    return surface, ground.roughness


def contrast(
    colours: Floats, surface: Floats, shade_weight: float, leaf_is_lighter: bool, isa: int = ISA
) -> Floats:
    """How unlike the ground each colour is: 0 on it, and about 1 on a green leaf."""
    height, width = colours.shape[:2]
    ground = ffi.new("lk_ground *")
    ground.shade_weight, ground.leaf_is_lighter = shade_weight, leaf_is_lighter
    ffi.memmove(ground.surface, floats(surface, _SURFACE), ffi.sizeof(ground.surface))
    result = np.empty((height, width), np.float32)
    pixels = floats(colours, (height, width, 3))
    lib.lk_contrast(isa, ground, pixels, width, height, floats(result))
    return result


def settle(pull: Floats, cost: Floats, start: Floats, steps: int) -> Floats:
    """How far each pixel is inside the region after so many steps from `start`, from 0 to 1."""
    height, width = pull.shape
    inside = np.array(start, np.float32, order="C")
    scratch = floats(np.empty((3 * height + 2) * width, np.float32))
    planes = floats(pull), floats(cost, pull.shape)
    lib.lk_settle(*planes, width, height, steps, scratch, floats(inside, pull.shape))
    return inside


def cover(
    picture: Picture,
    colours: Picture,
    trimap: Mask,
    weights: tuple[Mask, Mask],
    prior: Sequence[float],
) -> Mask:
    """The alpha matte of a trimap: how much of each pixel is leaf, from 0 to 255.

    `weights` are for the leaf and the ground.
    """
    rows, columns = trimap.shape
    result = np.empty((rows * CELL, columns * CELL), np.uint8)
    arrays = [uint8s(colours, (rows, columns, 3))]
    arrays += [uint8s(each, trimap.shape) for each in (trimap, *weights)]
    cells = ffi.new("lk_cells *", (columns, rows, *arrays, prior))
    lib.lk_cover(uint8s(picture, (*result.shape, 3)), cells, uint8s(result))
    return result


def trace(field: Mask, x: int, y: int, capacity: int) -> Points | None:
    """The sub-pixel contour at level 127.5 that passes left of pixel (x, y).

    None if the line has more than `capacity` points, or does not start there.
    """
    height, width = field.shape
    points = np.empty((capacity, 2), np.float32)
    count = lib.lk_trace(uint8s(field), width, height, x, y, floats(points), capacity)
    return points[:count] if count > 0 else None


class Rows:
    """A matrix, held ready for dot products in single precision. Threads may share one.

    `owners` numbers each row's owner from 0. By default, each row is its own.
    """

    def __init__(self, values: Floats, owners: Integers | None = None, isa: int = ISA) -> None:
        count, self._length = values.shape
        owners = np.arange(count) if owners is None else owners
        self._isa, self._owner_count = isa, int(owners.max(initial=-1)) + 1
        self._buffers = floats(values), int32s(owners, (count,))
        self._rows = ffi.new("lk_rows *", (*self._buffers, count, self._length, self._owner_count))

    def dots(self, vectors: Floats) -> Floats:
        """Each owner's greatest dot product with a vector, or with each row of vectors."""
        if vectors.shape[-1] != self._length:
            raise ValueError(f"expected vectors of {self._length} values, not {vectors.shape[-1]}")
        greatest = np.empty((*vectors.shape[:-1], self._owner_count), np.float32)
        count = vectors.size // max(self._length, 1)
        if lib.lk_greatest_dots(self._isa, floats(vectors), count, self._rows[0], floats(greatest)):
            raise ValueError("an owner's number is negative")
        return greatest
