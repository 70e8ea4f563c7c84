"""Sleeping and powering off, neither of which may lose anything."""

import time

import pytest

from leafkey.core.errors import HardwareError
from leafkey.storage.journal import Verdict
from tests.apps.handheld.rig import fill_the_card, leaf

MOMENT, NEVER = 0.01, 3600


def names(rig):
    return [find.name for find in rig.journal.finds()]


def test_holding_back_offers_to_power_off_from_anywhere(rig):
    rig.walk(("down,hold-back", "Power off?"), ("back", "Menu"), ("up,ok", "Power off?"))
    assert not rig.host.powered_off
    rig.press("ok")
    assert rig.host.powered_off


@pytest.mark.parametrize("beneath", ["", "up", "down,down,ok", "down,down,down,ok"])
def test_power_off_saves_the_find_under_any_screen(rig, beneath):
    rig.walk((f"ok,{beneath},hold-back", "Save and power off?", "1 leaf has not been saved"))
    rig.press("ok")
    assert rig.host.powered_off and names(rig) == ["Acer platanoides"]


def test_a_find_is_dropped_at_power_off_only_when_that_is_asked_twice(rig):
    rig.walk(("ok,hold-back,down", "Drop and power off?"), ("back,back", "Identified"))
    rig.press("hold-back,down,ok")
    assert rig.host.powered_off and names(rig) == []


def test_power_off_learns_the_leaves_of_a_lesson(rig):
    rig.open("Teach a species")
    rig.walk(("down,ok,ok,down,hold-back", "A lesson of 1 leaf"), ("ok",))
    assert rig.host.powered_off and len(rig.library.lessons()) == 1


def test_the_device_stays_on_if_the_find_cannot_be_saved(rig):
    rig.press("ok,down,down,ok")
    with pytest.MonkeyPatch.context() as patch:
        fill_the_card(patch)
        rig.walk(("ok", "Saving failed"), ("hold-back,ok", "The card is full"))
    assert not rig.host.powered_off
    rig.press("ok")
    assert rig.host.powered_off
    assert [find.verdict for find in rig.journal.finds()] == [Verdict.CORRECTED]


def test_a_find_saved_by_a_power_off_that_failed_is_not_saved_again(rig):
    def refuse():
        raise HardwareError("not allowed")

    rig.host.power_off = refuse
    rig.walk(("ok,hold-back,ok", "Not allowed"), ("back,back", "Saved as find 1", "Identify"))
    assert len(names(rig)) == 1


def fall_asleep(rig):
    rig.handheld.dim_after = rig.handheld.sleep_after = MOMENT
    rig.until(lambda: rig.panel.blanked)
    rig.handheld.dim_after = rig.handheld.sleep_after = NEVER


def test_a_sleeping_device_does_no_work_and_a_press_only_wakes_it(rig, monkeypatch):
    rig.settle()
    fall_asleep(rig)
    assert rig.camera.latest is None
    with monkeypatch.context() as patch:
        work = []
        patch.setattr(rig.context.workers, "submit", lambda *task: work.append(task))
        patch.setattr(rig.context.display, "present", lambda *state: work.append(state))
        patch.setattr(rig.context.monitor, "_due", 0)
        rig.handheld.sleep_after = MOMENT
        rig.until(lambda: True)
        assert work == []
    rig.handheld.sleep_after = NEVER
    rig.tap("ok")
    rig.walk(("", "Identify"))
    assert not rig.panel.blanked and not rig.panel.dimmed and rig.screen.has_leaf


def test_an_answer_outlasts_sleep(rig):
    rig.press("ok")
    fall_asleep(rig)
    rig.tap("back")
    rig.walk(("", "Identified"), ("ok", "Saved"))


def test_a_long_idle_lights_a_countdown_that_any_button_stops(rig):
    rig.press("ok")
    fall_asleep(rig)
    rig.handheld.power_off_after = MOMENT
    rig.until_it_says("Powering off in 30 s")
    rig.handheld.power_off_after = NEVER
    assert not rig.panel.blanked and "saved first" in rig.words
    rig.tap("ok")
    assert "Identified" in rig.words and not rig.host.powered_off and names(rig) == []


def test_left_alone_it_saves_every_leaf_and_powers_off(rig, monkeypatch):
    monkeypatch.setattr("leafkey.apps.handheld.views.power.COUNTDOWN_SECONDS", 0)
    rig.press("ok")
    rig.add(leaf(seed=1))
    rig.handheld.power_off_after = MOMENT
    rig.until(lambda: rig.host.powered_off)
    assert [(find.photo_count, find.verdict) for find in rig.journal.finds()] == [
        (2, Verdict.UNREVIEWED)
    ]


def test_left_alone_with_a_full_card_it_stays_on(rig, monkeypatch):
    monkeypatch.setattr("leafkey.apps.handheld.views.power.COUNTDOWN_SECONDS", 0)
    rig.press("ok")
    fill_the_card(monkeypatch)
    rig.handheld.power_off_after = MOMENT
    rig.until_it_says("The card is full")
    assert not rig.host.powered_off


def test_it_stays_on_while_the_owners_pages_are_in_use(rig, monkeypatch):
    rig.settle()
    rig.handheld.power_off_after = MOMENT
    monkeypatch.setattr(type(rig.context.pages), "last_use", property(lambda _: time.monotonic()))
    fall_asleep(rig)
    assert "Powering off" not in rig.words
