import numpy as np
import pytest

from leafkey.presentation.sketch import LeafPlacement, fit_to_frame
from leafkey.specimens import draw_specimen
from leafkey.vision.segmentation.segment import find_leaf


@pytest.mark.parametrize(
    ("size", "corners"),
    [((100, 100), [[10, 30], [90, 70]]), ((400, 50), [[160, 5], [240, 45]])],
)
def test_points_keep_their_shape_in_the_middle_of_the_frame(size, corners):
    points = np.array([[-3.0, 1], [1, 3]])
    np.testing.assert_allclose(fit_to_frame(points, size, 0.8)(points), corners)


def test_a_leaf_stands_upright_and_its_picture_moves_with_its_points():
    leaf = find_leaf(draw_specimen("Castanea sativa", angle=100).picture)
    placement = LeafPlacement(leaf, (200, 300), 0.9)
    base, apex = placement.points(np.stack((leaf.base, leaf.apex)))
    assert base - apex == pytest.approx((0, 270), abs=3)

    spot = (0.7 * leaf.base + 0.3 * leaf.outline[leaf.apex_index // 2]).round().astype(int)
    leaf.picture[spot[1] - 4 : spot[1] + 5, spot[0] - 4 : spot[0] + 5] = (255, 0, 255)
    marked = np.argwhere((placement.picture() == (255, 0, 255)).all(axis=2))
    assert marked.mean(axis=0)[::-1] == pytest.approx(placement.points(spot), abs=1)
