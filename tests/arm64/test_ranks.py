import math

import pytest

from tests.arm64.ranks import faults

EXPECTED = {f"leaf {number}": {"oak": 0.45, "ash": 0.44} for number in range(10)}


def altered(count, odds):
    return EXPECTED | dict.fromkeys(list(EXPECTED)[:count], odds)


@pytest.mark.parametrize(
    "odds", [{"ash": 0.45, "oak": 0.44}, {"oak": 0.6, "ash": 0.3}, {"oak": math.nan}, {}]
)
def test_three_odd_leaves_are_a_fault(odds):
    assert faults(EXPECTED, altered(3, odds))[0] == "ranked differently: leaf 0, leaf 1, leaf 2"


def test_two_tipped_ties_are_none():
    assert faults(EXPECTED, altered(2, {"ash": 0.45, "oak": 0.44})) == []


def test_a_small_shift_of_every_leaf_is_a_fault():
    assert faults(EXPECTED, altered(10, {"oak": 0.46, "ash": 0.44})) == [
        "the median gap is over 0.005"
    ]
