import io
import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from leafkey.core.errors import DataError, NoLeafError
from leafkey.presentation.measuring_card import PAPERS, card_file
from leafkey.specimens import draw_specimen
from leafkey.vision.leaf import Flaw
from leafkey.vision.measuring import (
    find_card,
    find_leaf_to_scale,
    measure_leaf,
)
from leafkey.vision.measuring.card import shows_dark_squares
from leafkey.vision.measuring.to_scale import TRAY_FILE, load_tray, save_tray
from leafkey.vision.segmentation.segment import find_leaf
from tests.vision.on_the_card import blank, card, drawn, lay, photograph, under_thumbs


@pytest.fixture(scope="module")
def birch():
    return drawn("Betula pendula")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def area_in(picture, **scale):
    return measure_leaf(find_leaf_to_scale(picture, **scale)).area_mm2


@pytest.mark.parametrize("paper", PAPERS)
def test_the_png_is_the_whole_page_at_the_scale_of_its_markers(paper):
    page = np.array(Image.open(io.BytesIO(card_file("png", paper))).convert("RGB"))
    assert page.shape[1::-1] == tuple(round(10 * side) for side in PAPERS[paper])
    assert find_card(page).pixels_per_mm() == pytest.approx(10, rel=0.002)
    y, x = np.array(page.shape[:2]) // 2
    assert page[y - 1090 : y + 1090, x - 760 : x + 760].min() == 255


def test_the_pdf_is_a4_and_asks_not_to_be_shrunk():
    pdf = card_file("pdf")
    size = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) ", pdf).groups()
    assert [float(points) / 72 * 25.4 for points in size] == pytest.approx([210, 297])
    assert b"/PrintScaling /None" in pdf


@pytest.mark.parametrize(
    ("tilt", "turn", "fill"), [(0, 0, 0.6), (30, 137, 0.92), (45, 270, 0.92), (10, 90, 1.1)]
)
def test_a_leaf_is_measured_at_any_turn_and_tilt_with_two_markers_under_thumbs(
    birch, rng, tilt, turn, fill
):
    page = card()
    area = lay(page, birch, 120, shadow=0.3)
    under_thumbs(page, rng, 2)
    assert area_in(photograph(page, rng, tilt, turn, fill=fill)) == pytest.approx(area, rel=0.02)


def test_in_dim_light_with_a_hard_shadow_over_half_the_card(birch, rng):
    page = card()
    area = lay(page, birch, 80, (0, -55))
    page[950:] *= (0.55, 0.5, 0.47)
    assert area_in(photograph(page * 0.45, rng, 15)) == pytest.approx(area, rel=0.02)


def test_a_marker_under_the_leaf_is_not_measured_with_it(birch, rng):
    page = card()
    area = lay(page, birch, 110, (58, 4))
    assert area_in(photograph(page, rng, 10)) == pytest.approx(area, rel=0.025)


def test_an_empty_card_has_no_leaf(rng):
    with pytest.raises(NoLeafError):
        find_leaf_to_scale(photograph(card(), rng, 20))


def test_two_leaves_on_the_card_are_still_several(birch, rng):
    page = card()
    for y in (-50, 50):
        lay(page, birch, 80, (0, y))
    assert Flaw.SEVERAL in find_leaf_to_scale(photograph(page, rng)).flaws


def test_a_shrunken_print_is_corrected(birch, rng):
    page = card()
    area = lay(page, birch, 120)
    assert area_in(photograph(page, rng), card_scale=0.9) == pytest.approx(0.81 * area, rel=0.02)


@pytest.mark.parametrize("size", [(800, 600), (801, 597)])
def test_with_no_card_nothing_changes_and_no_marker_is_sought(size):
    picture = draw_specimen("Ilex aquifolium", size=size).picture
    leaf = find_leaf_to_scale(picture)
    assert leaf.picture is picture
    assert np.array_equal(leaf.outline, find_leaf(picture).outline)
    assert measure_leaf(leaf) is None
    assert not shows_dark_squares(picture, 3)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 9)])
def test_a_sliver_has_no_card(shape):
    assert find_card(np.zeros((*shape, 3), np.uint8)) is None


def test_another_board_of_markers_and_one_row_of_ours_give_no_scale(rng):
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    board = cv2.aruco.GridBoard((8, 6), 1, 0.3, markers).generateImage((800, 600), None, 20)
    assert find_card(cv2.cvtColor(board, cv2.COLOR_GRAY2BGR)) is None
    page = card()
    page[400:] = 240
    assert find_card(photograph(page, rng)) is None


def test_a_tray_keeps_the_cards_scale_at_any_size_of_its_cameras_picture(birch, tmp_path):
    assert load_tray(tmp_path) is None
    save_tray(find_card(photograph(card(), np.random.default_rng(1), 20)), tmp_path)
    tray, page = load_tray(tmp_path), blank()
    area = lay(page, birch, 150)
    frame = photograph(page, np.random.default_rng(1), 20, across=1280)
    assert area_in(frame, tray=tray) == pytest.approx(area, rel=0.02)
    assert find_leaf_to_scale(frame, tray=replace(tray, size=(1024, 576))).mm_per_pixel is None


@pytest.mark.parametrize(
    "content", ["", "[]", '{"size": [4, 3], "to_picture": [0,0,0,0,0,0,0,0,0]}']
)
def test_a_damaged_calibration_is_refused(tmp_path, content):
    (tmp_path / TRAY_FILE).write_text(content)
    with pytest.raises(DataError, match="lay the card"):
        load_tray(tmp_path)


@pytest.mark.parametrize("width", [1024, 1400, 1599])
def test_a_card_is_found_when_it_fills_a_third_of_the_frame_s_height(width):
    seen = photograph(card(), np.random.default_rng(0), 30)
    zoom = width / 4 / max(seen.shape)
    small = cv2.resize(seen, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    frame = np.full((width * 3 // 4, width, 3), 90, np.uint8)
    frame[: small.shape[0], : small.shape[1]] = small
    assert find_card(frame) is not None
