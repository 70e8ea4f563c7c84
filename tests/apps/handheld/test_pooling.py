"""Several leaves of one tree: what may join them, and taking one out again."""

import numpy as np
import pytest

from leafkey.apps.handheld.examination import disagree
from leafkey.core.reason import Reason
from leafkey.recognition.identification import Candidate, Identification, Status
from leafkey.vision.leaf import Flaw
from tests.apps.handheld.rig import answer_with, leaf
from tests.recognition.retaking import fresh_frame

GINKGO = "Ginkgo biloba"
JUNK = {"status": Status.UNSURE, "reason": Reason.NOT_A_LEAF, "flaws": (Flaw.NOT_A_LEAF,)}


def saved(rig):
    rig.walk(("ok", "Saved"))
    (find,) = rig.journal.finds()
    return find.name, find.photo_count


@pytest.mark.parametrize("again", [lambda picture, _: picture.copy(), fresh_frame])
def test_a_leaf_counts_once_in_a_find(rig, again):
    rig.press("ok")
    rig.add(leaf(seed=1), again(leaf(), np.random.default_rng(0)))
    rig.walk(("", "this is leaf 1 again", "Leaf 3 of this tree"), ("back", "2 leaves"))
    assert saved(rig) == ("Acer platanoides", 2)


def test_a_leaf_counts_once_in_a_lesson(rig):
    rig.open("Teach a species")
    rig.walk(
        ("down,ok,ok,down,ok", "this is leaf 1 again", "1 of 5"), ("back,ok,down", "Leaf 1 added")
    )


def test_a_lesson_asks_once_before_it_takes_a_tree_that_is_known_as_another(rig):
    rig.open("Teach a species")
    rig.walk(
        ("down,ok,ok", "Another tree?", "Norway Maple"), ("ok", "0 of 5"), ("ok,down", "1 of 5")
    )
    rig.take(leaf(seed=1), leaf(GINKGO))
    rig.walk(("", "Another tree?", "Ginkgo"), ("back", "2 of 5"))


def test_photos_that_were_taught_before_are_not_offered_another_try(rig):
    for outcome in ("Learnt", "failed"):
        rig.go_home()
        rig.open("Teach a species")
        rig.press("ok")
        rig.pick("By scientific name")
        rig.look_up("Acer platanoides")
        rig.walk(("ok", "1 of 5"), ("down", outcome))
    assert "Try again" not in rig.words
    rig.walk(("back", "1 of 5"))


def test_junk_is_kept_out_of_the_pool_and_its_find(rig, monkeypatch):
    rig.press("ok")
    answer_with(monkeypatch, **JUNK)
    rig.add(leaf(seed=1))
    rig.walk(("", "Not added. This does not look like a leaf"), ("back", "Identified"))
    assert saved(rig) == ("Acer platanoides", 1)


def test_junk_that_came_first_gives_way_to_a_leaf(rig, monkeypatch):
    with monkeypatch.context() as patch:
        answer_with(patch, **JUNK)
        rig.walk(("ok", "does not look like a leaf"))
    assert rig.screen.guesses == ()
    rig.add(leaf(GINKGO))
    assert "replaces the poor picture" in rig.words
    assert saved(rig) == (GINKGO, 1)


def test_a_leaf_of_another_tree_is_queried_and_left_out(rig):
    rig.press("ok")
    rig.add(leaf(GINKGO))
    rig.walk(("", "Another tree?", "more like Ginkgo than Norway Maple"), ("ok", "Identified"))
    assert saved(rig) == ("Acer platanoides", 1)


def test_a_leaf_can_be_added_against_advice_and_any_taken_out(rig):
    rig.press("ok")
    rig.add(leaf(GINKGO))
    rig.walk(("down", "2 leaves"))
    rig.open("Take out a leaf")
    rig.walk(("", "Norway Maple", "Leaf 2"), ("ok", "Leaf 1 taken out", GINKGO))
    assert saved(rig) == (GINKGO, 1)


@pytest.mark.parametrize("reason", [Reason.CLOSE_CALL, Reason.GENUS_ONLY, Reason.UNKNOWN_SPECIES])
def test_a_full_pool_does_not_ask_for_another_leaf(rig, monkeypatch, reason):
    monkeypatch.setattr("leafkey.apps.handheld.views.result.MAX_LEAVES", 1)
    answer_with(monkeypatch, status=Status.UNSURE, reason=reason)
    rig.walk(("ok", "name it under More"))
    assert "another" not in rig.words


def answer(*species, sure=False, genus=None):
    status = Status.IDENTIFIED if sure else Status.UNSURE
    return Identification(status, tuple(Candidate(name, "", 0.3) for name in species), genus=genus)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (answer("Quercus petraea", sure=True), False),
        (answer("Quercus ilex", genus="Quercus"), False),
        (answer("Ilex aquifolium", "Quercus ilex"), False),
        (answer("Ilex aquifolium", "Quercus ilex", sure=True), True),
        (answer("Acer opalus", genus="Acer"), True),
        (answer("Acer opalus", "Ilex aquifolium"), True),
        (answer("Unnamed 1", sure=True), True),
    ],
)
def test_only_a_plain_disagreement_is_queried(other, expected):
    oak = answer("Quercus robur", sure=True)
    assert disagree(oak, other) == disagree(other, oak) == expected


def test_two_doubts_do_not_disagree():
    assert not disagree(answer("Acer opalus"), answer("Ilex aquifolium"))
