import numpy as np
import pytest

from leafkey.margin.sequence import MAX_HEIGHT, margin_curve, symbol_points


def test_no_symbols_draw_a_straight_edge():
    curve = margin_curve(np.empty((0, 3), np.float32))
    assert curve[[0, -1]].tolist() == [[0, 0], [1, 0]]
    assert not curve[:, 1].any()


def test_teeth_rise_and_pits_sink_by_their_size():
    symbols = np.array([[0.5, 0.01, 0.25], [-0.5, 0.01, 0.5], [0.5, 0.03, 0.75]], np.float32)
    points, curve = symbol_points(symbols), margin_curve(symbols)
    assert points[:, 0] == pytest.approx([0.25, 0.5, 0.75])
    assert points[2, 1] < points[0, 1] < 0 < points[1, 1]
    assert np.interp(points[:, 0], *curve.T) == pytest.approx(points[:, 1])


def test_a_margin_that_doubles_back_is_laid_out_in_order():
    symbols = np.array([[1, 1, 0], [-1, 1, 0], [1, 1, 0.7], [-1, 1, 0.4], [1, 1, 1]], np.float32)
    curve = margin_curve(symbols)
    assert (np.diff(curve[:, 0]) > 0).all()
    assert np.abs(curve[:, 1]).max() == pytest.approx(MAX_HEIGHT)
