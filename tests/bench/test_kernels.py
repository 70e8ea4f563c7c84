import numpy as np

from leafkey.bench.kernels import Workload, cell_rates, kernel_contenders
from leafkey.margin.distance import edit_distance
from leafkey.native.edit import KERNELS
from tests.margin.oracle import WEIGHTS, toothed_margin

WORKLOAD = Workload(
    queries=[toothed_margin(length) for length in (4, 6)],
    members=[toothed_margin(length, seed=1) for length in (0, 7, 13)],
    weights=WEIGHTS,
)


def test_each_kernel_does_the_whole_workload():
    expected = [[edit_distance(q, m, WEIGHTS) for m in WORKLOAD.members] for q in WORKLOAD.queries]
    contenders = kernel_contenders(WORKLOAD)
    assert tuple(contenders) == KERNELS
    for contender in contenders.values():
        np.testing.assert_allclose(contender(), expected, atol=2e-4)


def test_a_rate_is_the_full_tables_over_the_best_round_after_warming_up():
    spent = []

    def taking(*seconds):
        durations = iter(seconds)
        return lambda: spent.append(next(durations))

    contenders = {"quick": taking(1, 4, 2), "slow": taking(99, 10, 20)}
    rates = cell_rates(WORKLOAD, contenders, rounds=2, clock=lambda: sum(spent))
    assert rates == {"quick": 200 / 2, "slow": 200 / 10}
    assert spent == [1, 99, 4, 10, 2, 20]
