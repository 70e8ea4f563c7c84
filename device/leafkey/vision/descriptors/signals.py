"""The small steps from measurements to a vector that every descriptor shares."""

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.native import curves as native


def quantiles(rows: Floats, shares: tuple[float, ...]) -> Floats:
    """Returns each row's quantiles, without interpolation."""
    count = rows.shape[-1]
    return native.order_statistics(rows, [int(share * count) for share in shares])


def clipped(values: Floats, lowest: float, highest: float) -> Floats:
    """Returns the same as `np.clip`, which takes 100,000 instructions to start in numpy 1.24."""
    within: Floats = np.minimum(np.maximum(values, lowest), highest)
    return within


def soft_log(values: Floats, knee: float) -> Floats:
    """Returns values that are linear below `knee` and logarithmic above, so small teeth count."""
    compressed: Floats = np.arcsinh(values / knee)
    return compressed


def joined(*parts: Floats | list[float]) -> Floats:
    """Returns the parts flattened end to end, as one float32 vector."""
    return np.concatenate(parts, axis=None, dtype=np.float32)
