"""Typed calls into csrc/vision/network.h: the layers of a network in 16-bit fixed point."""

import numpy as np

from leafkey.core.arrays import Floats, Integers, Picture
from leafkey.native._vision import ffi, lib
from leafkey.native.buffers import ISA, int16s, int32s, uint8s

ONE = 512
"""The whole number that stands for 1. Features saturate at 64, and the finder's reach about 40."""
GROUP: int = lib.LK_CHANNEL_GROUP
_BORDER: int = lib.LK_BORDER
_RANGE = np.iinfo(np.int16)


class Features:
    """A picture of features, which starts as zeros. Its channels are whole groups of four."""

    def __init__(self, width: int, height: int, channels: int) -> None:
        self.width, self.height, self.channels = width, height, channels
        self._padded = np.zeros((height + 2 * _BORDER, width + 2 * _BORDER, channels), np.int16)
        self.struct = ffi.from_buffer("int16_t[]", self._padded), width, height, channels

    @classmethod
    def of_colours(cls, picture: Picture, table: Integers) -> "Features":
        """Each pixel's sum of three rows of `table`, which is by colour, level and feature."""
        height, width = picture.shape[:2]
        features = cls(width, height, GROUP)
        pixels = uint8s(picture, (height, width, 3))
        lib.lk_look_up_colours(pixels, int16s(table, (3, 256, GROUP)), features.struct)
        return features

    @property
    def values(self) -> Integers:
        """A writable view, by row, column and channel, in units of 1 / `ONE`."""
        return self._padded[_BORDER:-_BORDER, _BORDER:-_BORDER]

    def add_enlarged(self, coarse: "Features", factor: int) -> "Features":
        """These features, after each pixel of `coarse` is added to a square of so many a side."""
        if lib.lk_add_enlarged(coarse.struct, factor, self.struct) < 0:
            raise ValueError("the coarse features do not cover these")
        return self


class Convolution:
    """One layer, padded with zeros, and by default rectified. Threads may share one.

    `weights` are whole numbers by output, input, row and column. Each output's stand for
    themselves over 2 to the power of its shift.
    """

    def __init__(
        self,
        weights: Integers,
        shifts: Integers,
        biases: Floats,
        stride: int = 1,
        dilation: int = 1,
        rectified: bool = True,
    ) -> None:
        outputs, inputs, side, _ = weights.shape
        self._inputs, self._outputs, self._stride = inputs + -inputs % GROUP, outputs, stride
        pairs = np.zeros((outputs, self._inputs // 2, 2, side, side), np.int16)
        pairs.reshape(outputs, -1, side, side)[:, :inputs] = weights
        self._buffers = (
            int16s(pairs.transpose(3, 4, 1, 0, 2)),
            # With half a step more, the shift rounds to the nearest.
            int32s((biases * ONE + 0.5) * 2.0**shifts, (outputs,)),
            int32s(shifts, (outputs,)),
        )
        lowest = 0 if rectified else _RANGE.min
        self._filters = ffi.new("lk_filters *", (*self._buffers, side, stride, dilation, lowest))

    def __call__(self, features: Features, isa: int = ISA) -> Features:
        stride = self._stride
        out = Features(-(-features.width // stride), -(-features.height // stride), self._outputs)
        fits = features.channels == self._inputs
        if not fits or lib.lk_convolve(isa, features.struct, self._filters, out.struct) < 0:
            raise ValueError("the filters do not fit these features")
        return out
