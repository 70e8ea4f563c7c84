"""Typed calls into csrc/vision/pieces.h: the connected components of a mask, and of its ground."""

import numpy as np

from leafkey.core.arrays import Mask
from leafkey.native._vision import ffi, lib
from leafkey.native.buffers import uint8s

_MOST_PIXELS = 2**31 - 64


class Pieces:
    """The solid pieces of a mask, which are over 127, and the pieces of ground round and in them.

    Each attribute is an array with a value for each piece, as `lk_piece` defines it.
    """

    def __init__(self, mask: Mask) -> None:
        height, width = self._shape = mask.shape
        if mask.size > _MOST_PIXELS:
            raise ValueError(f"a mask of {width} x {height} pixels is too large")
        pixels, count = uint8s(mask), ffi.new("int *")
        # Room for the worst case costs nothing, since untouched pages are never mapped.
        runs = ffi.from_buffer("lk_run[]", np.empty((mask.size, 2), np.int32))
        self._runs = runs, lib.lk_find_pieces(pixels, width, height, runs, count)
        table = np.empty((count[0], 8), np.int32)
        lib.lk_measure_pieces(pixels, width, *self._runs, ffi.from_buffer("lk_piece[]", table))
        solid, self.area, self.left, self.top, self.right, self.bottom, *starts = table.T
        self.left_row, self.top_end = starts
        self.is_solid: Mask = solid > 0

    @property
    def is_hole(self) -> Mask:
        """Whether each piece is ground that does not reach the mask's edge."""
        height, width = self._shape
        inside = (self.left > 0) & (self.top > 0) & (self.right < width) & (self.bottom < height)
        holes: Mask = inside > self.is_solid
        return holes

    def touching(self, seeds: Mask, among: Mask) -> Mask:
        """Whether each piece is `among` those chosen, and holds a pixel of `seeds`."""
        touched = np.zeros(self.area.shape, np.uint8)
        chosen = uint8s(among, touched.shape)
        lib.lk_touch_pieces(*self._runs, uint8s(seeds, self._shape), chosen, uint8s(touched))
        return touched.view(bool)

    def painted(self, chosen: Mask) -> Mask:
        """A mask of the chosen pieces."""
        mask = np.empty(self._shape, np.uint8)
        lib.lk_paint_pieces(*self._runs, uint8s(chosen, self.area.shape), uint8s(mask))
        return mask
