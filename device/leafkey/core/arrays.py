"""Names for the kinds of array that pass between modules."""

from typing import Any, TypeAlias

import numpy as np

# The element types are left open because OpenCV's stubs do not carry them through a call.

Picture: TypeAlias = np.ndarray[Any, Any]
"""An array of height x width x 3 bytes, in OpenCV's order: blue, green, red."""

Mask: TypeAlias = np.ndarray[Any, Any]
"""An array of height x width bytes, which are 255 inside and 0 outside."""

Points: TypeAlias = np.ndarray[Any, Any]
"""An array of N x 2 floats, which are x and y in pixels, with y downwards."""

Floats: TypeAlias = np.ndarray[Any, Any]
Integers: TypeAlias = np.ndarray[Any, Any]
