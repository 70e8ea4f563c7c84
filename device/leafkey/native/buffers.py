"""Arrays as csrc/vision/ takes them.

An array that is not contiguous or of the right type is copied. Sizes are always read from the
arrays, and checked against each other here, so that the C never sees one that does not fit.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from leafkey.native._vision import ffi, lib

ISA: int = lib.lk_best_isa()


def _buffer_converter(dtype: type[np.generic], c_name: str) -> Callable[..., Any]:
    exact, c_type = np.dtype(dtype), ffi.typeof(f"{c_name}[]")

    def as_buffer(values: Any, shape: tuple[int, ...] | None = None) -> Any:
        array = np.ascontiguousarray(values, exact)
        if shape is not None and array.shape != shape:
            raise ValueError(f"expected an array of shape {shape}, not {array.shape}")
        return ffi.from_buffer(c_type, array)

    return as_buffer


uint8s = _buffer_converter(np.uint8, "uint8_t")
int16s = _buffer_converter(np.int16, "int16_t")
int32s = _buffer_converter(np.int32, "int32_t")
floats = _buffer_converter(np.float32, "float")
doubles = _buffer_converter(np.float64, "double")
points = _buffer_converter(np.complex128, "lk_point")
