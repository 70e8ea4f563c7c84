"""Floors on real leaves and real grounds, a little under what the benchmark measures."""

from itertools import chain

import numpy as np
import pytest

from leafkey import Recogniser, read_picture
from leafkey.vision.segment import glimpse
from tests.vision.natural.measures import (
    answers,
    overlaps,
    photographs,
    plain_pictures,
    takes_plain_path,
)
from tests.vision.natural.scenes import bare_scenes, composites


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser()


def test_leaves_are_cut_from_real_grounds(real_leaves):
    assert np.mean(overlaps(composites(real_leaves, 28))) >= 0.9


def test_leaves_are_cut_from_a_hand(real_leaves):
    assert np.mean(overlaps(composites(real_leaves, 14, hand=True))) >= 0.85


def test_photographs_of_one_leaf_are_named_and_mostly_trusted(real_leaves, recogniser):
    """The flora knows some of these trees, so this guards the outlines and is no fold figure."""
    given = answers(recogniser, photographs(real_leaves, "leaf")[::3])
    assert np.mean(given.in_five) >= 0.8
    assert np.mean(given.trusted) >= 0.75
    assert given.named.sum() >= 10
    assert np.mean(given.first[given.named]) >= 0.9


def test_foliage_is_seldom_trusted_and_hardly_ever_misnamed(real_leaves, recogniser):
    given = answers(recogniser, photographs(real_leaves, "foliage")[::15])
    assert np.mean(given.trusted) <= 0.3
    assert np.sum(given.named & ~given.first) <= 1


def test_bare_ground_and_a_bare_hand_get_no_name(real_leaves, recogniser):
    for picture in chain(bare_scenes(real_leaves, 21), bare_scenes(real_leaves, 7, hand=True)):
        answer = recogniser.identify(picture)
        assert answer.status == "no_leaf" or answer.flaws


def test_the_viewfinder_seldom_outlines_bare_ground(real_leaves):
    assert sum(glimpse(picture) is not None for picture in bare_scenes(real_leaves, 21)) <= 3


@pytest.mark.parametrize("name", ["plantleaves", "leafsnap-field", "coloured-paper", "kew100"])
def test_plain_pictures_take_the_plain_path(real_leaves, name):
    plain = plain_pictures(real_leaves, name)
    # One "pseudoscan" in plantleaves is really a leaf held up before a wood.
    chosen = [one.path for one in plain[:: len(plain) // 40] if one.path.name != "1244.jpg"]
    assert [path for path in chosen if not takes_plain_path(read_picture(path))] == []
