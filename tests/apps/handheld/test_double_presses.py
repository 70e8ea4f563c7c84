"""A second press that comes before its screen could be read does nothing."""

import pytest

from leafkey.core.keys import parse_presses
from leafkey.storage.journal import Verdict
from tests.apps.handheld.rig import leaf


@pytest.fixture
def double(rig):
    """Presses a key twice, the second time before the screen has been read."""

    def double(key):
        rig.press(key)
        rig.handheld.reading_seconds = 3600
        rig.press(key)
        rig.handheld.reading_seconds = 0

    return double


def test_it_does_not_save_an_answer_unread_or_hide_that_one_was_saved(rig, double):
    double("ok")
    assert "Identified" in rig.words and not list(rig.journal.finds())
    double("ok")
    assert "Saved as find 1" in rig.words and "Identified" not in rig.words


def test_it_does_not_pass_through_a_warning(rig, double):
    rig.press("ok,ok,up,ok,ok,up")
    double("ok")
    assert "This cannot be undone" in rig.words and rig.journal.get(1)


def test_it_does_not_choose_a_correction_unseen(rig, double):
    rig.press("ok,down,down")
    double("ok")
    assert "Which is it?" in rig.words and not list(rig.journal.finds())


def test_it_does_not_drop_an_answer_on_the_way_back_from_why(rig, double):
    rig.press("ok,up")
    double("back")
    assert "Identified" in rig.words


def test_it_counts_as_one_at_every_step_of_a_lesson(rig, double, monkeypatch):
    monkeypatch.setattr("leafkey.apps.handheld.views.teaching.MAX_LEAVES", 2)
    rig.open("Teach a species")
    rig.walk(("down,ok,ok", "Another tree?"))
    double("down")
    rig.lay(leaf(seed=1))
    double("ok")
    assert "2 of 2 leaves" in rig.words and not rig.library.lessons()
    double("back")
    assert "1 of 2 leaves" in rig.words


def test_a_correction_is_never_offered_the_rejected_guess_to_confirm(rig):
    rig.walk(("ok,down,down,ok,ok", "Saved"), ("up,ok,ok", "Correct"))
    assert "Confirm" not in rig.words
    rig.walk(("ok", "Which is it?"))
    assert rig.journal.get(1).verdict is Verdict.CORRECTED


def test_quick_presses_that_lose_nothing_all_count(rig):
    rig.handheld.reading_seconds = 3600
    rig.walk(("down,down,down,ok", "Name it later"), ("back,back", "Identify"))
    rig.open("Date and time")
    rig.walk(("up,back,down,down,up,up,ok,up,ok,up,ok", "Day"))


def test_an_ok_that_follows_a_dropped_answer_counts_at_once(rig):
    rig.press("ok")
    rig.handheld.reading_seconds = 3600
    rig.handheld.drop_answer()
    rig.press("ok")
    assert "Identified" in rig.words and not list(rig.journal.finds())


def test_a_script_is_never_too_quick(rig):
    rig.handheld.reading_seconds = 3600
    rig.handheld.run(parse_presses("ok,ok"))
    assert len(list(rig.journal.finds())) == 1
