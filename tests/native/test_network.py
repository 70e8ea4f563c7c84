"""The finder's layers against convolutions in floating point."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from leafkey.native.network import ONE, Convolution, Features


def random_features(rng, width, height, channels):
    features = Features(width, height, channels)
    features.values[:] = rng.integers(-4 * ONE, 4 * ONE, features.values.shape)
    return features


def convolved(values, weights, stride, dilation):
    reach = weights.shape[-1] // 2 * dilation
    padded = np.pad(values[..., : weights.shape[1]], ((reach, reach), (reach, reach), (0, 0)))
    windows = sliding_window_view(padded, (2 * reach + 1,) * 2, (0, 1))
    taps = windows[::stride, ::stride, :, ::dilation, ::dilation]
    return np.einsum("yxirc,oirc->yxo", taps, weights)


@pytest.mark.parametrize("rectified", [True, False])
@pytest.mark.parametrize(
    ("width", "inputs", "outputs", "side", "stride", "dilation"),
    [(37, 3, 16, 3, 2, 1), (20, 12, 8, 3, 1, 1), (9, 48, 48, 3, 1, 2), (18, 16, 12, 1, 1, 1)],
)
def test_a_layer_is_its_convolution_to_half_a_step(
    rng, isa, rectified, width, inputs, outputs, side, stride, dilation
):
    features = random_features(rng, width, 7, inputs + -inputs % 4)
    weights = rng.integers(-127, 128, (outputs, inputs, side, side))
    shifts, biases = rng.integers(6, 11, outputs), rng.uniform(-3, 3, outputs)
    real = weights / 2.0 ** shifts[:, None, None, None]
    expected = convolved(features.values, real, stride, dilation) + biases * ONE
    layer = Convolution(weights, shifts, biases, stride, dilation, rectified)
    limited = expected.clip(0 if rectified else -(2**15), 2**15 - 1)
    assert np.abs(layer(features, isa).values - limited).max() < 0.52


def test_enlarged_features_are_added_and_saturate(rng):
    coarse, fine = random_features(rng, 3, 2, 8), random_features(rng, 5, 4, 8)
    coarse.values[0, 0], fine.values[0, 0] = 30_000, 30_000
    expected = coarse.values.repeat(2, 0).repeat(2, 1)[:, :5] + fine.values.astype(int)
    assert np.array_equal(fine.add_enlarged(coarse, 2).values, expected.clip(max=2**15 - 1))


def test_colours_are_looked_up_and_summed(rng):
    picture = rng.integers(0, 256, (5, 7, 3), np.uint8)
    table = rng.integers(-9000, 9000, (3, 256, 4))
    expected = sum(table[colour, picture[..., colour]] for colour in range(3))
    assert np.array_equal(Features.of_colours(picture, table).values, expected)


def test_what_does_not_fit_is_refused():
    weights, zeros = np.ones((8, 4, 3, 3)), np.zeros(8)
    for layer, channels in (
        (Convolution(weights, zeros, zeros), 8),
        (Convolution(weights, zeros, zeros, dilation=3), 4),
        (Convolution(weights, zeros - 1, zeros), 4),
    ):
        with pytest.raises(ValueError, match="do not fit"):
            layer(Features(9, 9, channels))
    with pytest.raises(ValueError, match="do not cover"):
        Features(9, 9, 4).add_enlarged(Features(4, 4, 4), 2)
