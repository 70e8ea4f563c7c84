"""The overlapping spatial pyramid: the whole picture, then 7 rows of 3 windows.

A window is a quarter of the height by half the width, and overlaps each neighbour by half. So each
is 2 x 2 cells of an 8 x 4 grid, and every pixel is counted once however many windows hold it.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers, Picture

ROWS, COLUMNS = 8, 4
WINDOWS = 1 + (ROWS - 1) * (COLUMNS - 1)
SIDE = 256
"""The length in pixels to which pictures are scaled before they are read."""
_NARROWEST = 64


def at_working_size(picture: Picture) -> Picture:
    """Returns the picture scaled to a longer side of `SIDE` pixels."""
    zoom = SIDE / max(picture.shape)
    height, width = (max(_NARROWEST, round(length * zoom)) for length in picture.shape[:2])
    blend = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    return cv2.resize(picture, (width, height), interpolation=blend)


def cell_numbers(height: int, width: int) -> Integers:
    """Returns the cell of the grid in which each element of such an array lies."""
    rows, columns = np.arange(height) * ROWS // height, np.arange(width) * COLUMNS // width
    return rows[:, None] * COLUMNS + columns


def pool(cells: Floats, combine: np.ufunc) -> Floats:
    """Returns a row of unit length for each window, from a row for each cell."""
    grid = cells.reshape(ROWS, COLUMNS, -1)
    tall = combine(grid[:-1], grid[1:])
    windows = combine(tall[:, :-1], tall[:, 1:]).reshape(WINDOWS - 1, -1)
    pooled = np.vstack((combine.reduce(cells), windows)).astype(np.float32)
    unit: Floats = pooled / (np.linalg.norm(pooled, axis=1, keepdims=True) + 1e-12)
    return unit


def histograms(code_maps: Iterable[Integers], codes: int) -> Integers:
    """Returns the histogram of each map in each window, end to end, as bytes."""
    pyramids = []
    for code_map in code_maps:
        places = cell_numbers(*code_map.shape) * codes + code_map
        counts = np.bincount(places.ravel(), minlength=ROWS * COLUMNS * codes)
        pyramids.append(pool(counts.reshape(-1, codes), np.add))
    return as_bytes(np.ravel(pyramids))


def as_bytes(shares: Floats) -> Integers:
    """Returns 255 times the root of each share, since most are small and need the finer steps."""
    codes: Integers = np.rint(255 * np.sqrt(shares)).astype(np.uint8)
    return codes
