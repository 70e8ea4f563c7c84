import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafkey.core.errors import FloraError, UsageError
from leafkey.margin.distance import SequenceBank, edit_distance
from leafkey.margin.median import pack_sequences, unpack_sequences
from leafkey.margin.sequence import MAX_SYMBOLS
from tests.margin import oracle
from tests.margin.oracle import WEIGHTS, symbols, toothed_margin


def test_the_stored_bytes_never_change():
    packed = pack_sequences([symbols((1, 0.04, 0), (-0.6, 1, 0.4)), symbols()])
    assert {name: (array.dtype, array.tolist()) for name, array in packed.items()} == {
        "lengths": (np.uint8, [2, 0]),
        "symbols": (np.uint8, [[255, 51, 0], [51, 255, 102]]),
    }


@given(st.lists(oracle.margins, max_size=5))
def test_each_value_comes_back_within_half_a_step(sequences):
    unpacked = unpack_sequences(pack_sequences(sequences))
    for before, after in zip(sequences, unpacked, strict=True):
        assert (after.shape, after.dtype) == (before.shape, np.float32)
        assert np.allclose(after[:, 0], before[:, 0], atol=1 / 255)
        assert np.allclose(np.sqrt(after[:, 1]), np.sqrt(before[:, 1]), atol=0.501 / 255)
        assert np.allclose(after[:, 2], before[:, 2], atol=0.501 / 255)


def test_faint_teeth_and_pits_keep_their_kind():
    (margin,) = unpack_sequences(pack_sequences([symbols((1e-6, 0.1, 0), (-1e-6, 0.1, 0))]))
    assert np.sign(margin[:, 0]).tolist() == [1, -1]


def test_every_code_is_a_valid_symbol_that_packs_to_itself():
    codes = np.repeat(np.arange(256, dtype=np.uint8), 3).reshape(-1, 3)
    sequences = unpack_sequences({"lengths": np.uint8([MAX_SYMBOLS, 1]), "symbols": codes})
    assert SequenceBank(sequences, WEIGHTS).distances(sequences[1]).argmin() == 1
    assert np.array_equal(pack_sequences(sequences)["symbols"], codes)


def test_packing_barely_moves_a_margin():
    margin = toothed_margin(40)
    (unpacked,) = unpack_sequences(pack_sequences([margin]))
    assert edit_distance(margin, unpacked, WEIGHTS) < 0.02


@pytest.mark.parametrize(
    "bad", [symbols((math.nan, 0, 0)), symbols((0, -0.1, 0)), toothed_margin(MAX_SYMBOLS + 1)]
)
def test_what_would_not_come_back_is_refused(bad):
    with pytest.raises(UsageError, match="cannot be stored"):
        pack_sequences([bad])


@pytest.mark.parametrize(
    "damaged",
    [
        {},
        {"lengths": np.uint8([1])},
        {"lengths": np.uint8([2]), "symbols": np.zeros((1, 3), np.uint8)},
        {"lengths": np.uint8([[1]]), "symbols": np.zeros((1, 3), np.uint8)},
        {"lengths": np.int8([2, -1]), "symbols": np.zeros((1, 3), np.uint8)},
        {"lengths": np.uint8([1]), "symbols": np.zeros((1, 3), np.float32)},
    ],
)
def test_damaged_arrays_are_refused(damaged):
    with pytest.raises(FloraError, match="damaged"):
        unpack_sequences(damaged)
