import numpy as np
import pytest

from leafkey.core.errors import UsageError
from leafkey.margin.motifs import Kind
from leafkey.margin.sequence import Attribute
from leafkey.native.edit import KERNELS, MOTIF_LENGTH, MOTIFS, TOP_LEVEL, MotifBank
from tests.margin import oracle

VIEWS = np.array([(kind, 1 + kind, len(Attribute) - 1 - kind) for kind in Kind])
SCALING = np.full(len(Attribute), -1, np.float32), np.full(len(Attribute), 60, np.float32), 0.1


def margin(rng, left, right, spread):
    symbols = rng.normal(0, spread, (left + right, len(Attribute))).astype(np.float32)
    symbols[:, Attribute.SIDE] = np.arange(left + right) >= left
    return symbols


def motifs(rng, spread):
    levels = rng.normal(60, 60 * spread, (len(VIEWS), MOTIFS, MOTIF_LENGTH, 3))
    return levels.clip(0, TOP_LEVEL).astype(np.uint8)


# The least spread saturates the lanes, and the greatest is clipped at both ends.
@pytest.mark.parametrize("spread", [0.01, 0.2, 1.5])
@pytest.mark.parametrize("sides", [(0, 0), (0, 7), (1, 2), (33, 12)])
def test_every_kernel_gives_exactly_the_oracles_likeness(sides, spread):
    rng = np.random.default_rng(sum(sides))
    symbols, levels = margin(rng, *sides, spread), motifs(rng, spread)
    expected = [
        oracle.motif_likeness(symbols, view, SCALING, motif)
        for view, its_motifs in zip(VIEWS, levels, strict=True)
        for motif in its_motifs
    ]
    for kernel in KERNELS:
        assert MotifBank(VIEWS, levels, SCALING, kernel).likeness(symbols).tolist() == expected


def test_what_does_not_fit_is_refused():
    rng = np.random.default_rng(0)
    bank = MotifBank(VIEWS, motifs(rng, 1), SCALING)
    assert bank.likeness(margin(rng, 255, 255, 1)).max() <= 1
    with pytest.raises(UsageError, match="too long"):
        bank.likeness(margin(rng, 0, 256, 1))
    with pytest.raises(ValueError, match="rows of attributes"):
        bank.likeness(margin(rng, 5, 5, 1)[:, 1:])
    with pytest.raises(ValueError, match="do not fit"):
        MotifBank(VIEWS, motifs(rng, 1)[1:], SCALING)
