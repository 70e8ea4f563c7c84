from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from leafkey import LeafkeyError, read_picture
from leafkey.learning.dataset import read_table
from leafkey.specimens import SPECIMENS, draw_specimen
from leafkey.vision.leaf import Flaw
from leafkey.vision.segmentation import finder
from leafkey.vision.segmentation.segment import find_leaf
from tests.vision.composites import SOIL, gritty, overlap


@pytest.mark.parametrize("size", [(800, 600), (600, 800), (500, 500), (1280, 560)])
def test_the_map_lies_over_the_picture_whatever_its_shape(size):
    specimen = draw_specimen("Quercus petraea", size=size)
    picture, blade = (
        np.roll(each, (25, -30), (0, 1)) for each in (specimen.picture, specimen.blade_mask)
    )
    assert overlap(cv2.resize(finder.map_leaves(picture).leaf, size) > 0, blade > 0) > 0.85


def test_threads_share_the_network():
    pictures = [draw_specimen(species, size=(320, 240)).picture for species in SPECIMENS] * 4
    alone = [finder.map_leaves(picture).leaf for picture in pictures]
    with ThreadPoolExecutor(4) as pool:
        together = [found.leaf for found in pool.map(finder.map_leaves, pictures)]
    assert np.array_equal(alone, together)


@pytest.mark.parametrize("kept", [None, 0, 50_000])
def test_lost_weights_get_one_line(monkeypatch, tmp_path, kept):
    weights = tmp_path / "finder.npy.gz"
    if kept is not None:
        weights.write_bytes(finder.WEIGHTS.read_bytes()[:kept])
    monkeypatch.setattr(finder, "WEIGHTS", weights)
    finder._network.cache_clear()
    with pytest.raises(LeafkeyError, match="missing or damaged; install leafkey again"):
        finder.map_leaves(np.zeros((60, 80, 3), np.uint8))


def test_an_answer_runs_the_network_twice_at_most_and_once_given_the_map(monkeypatch):
    picture, runs = draw_specimen("Acer platanoides", ground=gritty(SOIL)).picture, []
    found, run = finder.map_leaves(picture), finder._network_maps
    monkeypatch.setattr(finder, "_network_maps", lambda view: runs.append(1) or run(view))
    outline = find_leaf(picture).outline
    assert len(runs) == 2
    assert np.array_equal(find_leaf(picture, found).outline, outline)
    assert len(runs) == 3


@pytest.mark.parametrize("room", [0, 900])
def test_dead_leaves_on_paper_are_found_near_and_far(real_leaves, room):
    rows = read_table(real_leaves / "plantleaves" / "index.csv", ["path", "type", "content"])
    dead = [row for row in rows if (row["type"], row["content"]) == ("pseudoscan", "dead leaf")]
    beeches = [row["path"] for row in dead if row["path"].startswith("Fagus")]
    assert len(beeches) > 12
    for path in beeches:
        picture = read_picture(real_leaves / "plantleaves" / path)
        framed = cv2.copyMakeBorder(picture, *[room // 3] * 2, *[room] * 2, cv2.BORDER_REPLICATE)
        assert Flaw.NOT_A_LEAF not in find_leaf(framed).flaws, path
