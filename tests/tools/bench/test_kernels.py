from dataclasses import replace

import numpy as np
import pytest

from leafkey.margin.distance import edit_distance
from leafkey.margin.sequence import Attribute
from leafkey.native.edit import KERNELS
from leafkey.tools.bench import kernels
from leafkey.tools.bench.kernels import Workload, cell_rates, kernel_contenders, peer_contenders
from tests.margin.oracle import WEIGHTS, toothed_margin

WORKLOAD = Workload(
    queries=[toothed_margin(length) for length in (4, 0, 6)],
    members=[toothed_margin(length, seed=1) for length in (0, 7, 13)],
    weights=WEIGHTS,
)


def test_each_kernel_does_the_whole_workload():
    expected = [[edit_distance(q, m, WEIGHTS) for m in WORKLOAD.members] for q in WORKLOAD.queries]
    contenders = kernel_contenders(WORKLOAD)
    assert tuple(contenders) == KERNELS
    for contender in contenders.values():
        np.testing.assert_allclose(contender(), expected, atol=2e-4)


def test_a_rate_counts_the_cells_of_the_full_tables(monkeypatch):
    seconds = {"scalar": 2, "dtaidistance": 10, "motifs_scalar": 4}
    monkeypatch.setattr(kernels, "best_seconds", lambda *_: seconds)
    # Three large teeth are in the 7 views of teeth, the 5 of lobes and the 4 of all symbols.
    rates = cell_rates(WORKLOAD, [np.ones((3, len(Attribute)), np.float32)])
    assert rates == {"scalar": 200 / 2, "dtaidistance": 200 / 10, "motifs_scalar": 3 * 16 * 160 / 4}


def warped(one, other):
    table = np.full((len(one) + 1, len(other) + 1), np.inf)
    table[0, 0] = 0
    for row, column in np.ndindex(len(one), len(other)):
        before = min(table[row, column], table[row + 1, column], table[row, column + 1])
        table[row + 1, column + 1] = before + np.sum((one[row] - other[column]) ** 2)
    return np.sqrt(table[-1, -1])


def test_dtaidistance_fills_the_tables_that_we_count_and_no_others():
    queries, members = (filter(len, each) for each in (WORKLOAD.queries, WORKLOAD.members))
    members = list(members)
    expected = [warped(query, member) for query in queries for member in members]
    distances = peer_contenders(WORKLOAD)["dtaidistance"]()
    assert list(distances) == pytest.approx(expected, rel=1e-5)


def test_no_peer_is_set_a_workload_without_cells():
    assert peer_contenders(replace(WORKLOAD, queries=[toothed_margin(0)])) == {}


def test_a_peer_that_is_not_installed_is_left_out(monkeypatch):
    monkeypatch.setattr(kernels, "find_spec", lambda name: None)
    assert peer_contenders(WORKLOAD) == {}
