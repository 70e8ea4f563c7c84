"""Slow steps and failing parts: the device says so, answers its buttons, and loses nothing."""

import random
import socket
import threading
from datetime import timedelta

import pytest

from leafkey.apps.handheld.display import Display
from leafkey.apps.handheld.screens.botany import TeethCompared
from leafkey.apps.handheld.views.result import Result
from leafkey.apps.handheld.workers import Lane
from leafkey.core.errors import FloraError, HardwareError
from leafkey.core.keys import parse_presses
from leafkey.hardware.camera import CameraState, CameraStatus
from leafkey.hardware.clock import TimeSource
from leafkey.hardware.screen import MemoryScreen
from leafkey.hardware.stills import StillCamera
from leafkey.recognition.recogniser import Recogniser
from tests.apps.handheld.rig import NOON, PATIENCE, fill_the_card, leaf


@pytest.fixture
def stall(rig, monkeypatch):
    """Makes a method wait until the event that this returns is set."""
    release = threading.Event()

    def stall(owner, name):
        method = getattr(owner, name)

        def stalled(*arguments, **named):
            assert release.wait(PATIENCE)
            return method(*arguments, **named)

        monkeypatch.setattr(owner, name, stalled)
        return release

    yield stall
    release.set()


def fail(*_, **__):
    raise ZeroDivisionError("on purpose")


def test_the_buttons_work_while_recognition_hangs(rig, stall):
    rig.settle()
    release = stall(Recogniser, "identify")
    rig.tap("ok")
    assert "Identifying" in rig.words
    rig.tap("ok,back,down")
    assert "Teach a species" in rig.words
    release.set()
    rig.context.workers.finish(Lane.ANSWERS)
    rig.walk(("", "Teach a species"))
    assert not list(rig.journal.finds())


def test_saved_is_said_only_once_it_is_true_and_back_need_not_wait(rig, stall):
    rig.press("ok")
    release = stall(rig.journal, "save")
    rig.tap("ok,ok")
    assert "Saving" in rig.words and "Saved" not in rig.words
    rig.tap("back,down")
    assert "Teach a species" in rig.words
    release.set()
    rig.walk(("", "Saved", "Teach a species"))
    assert len(list(rig.journal.finds())) == 1


def test_a_lesson_carries_on_in_the_background_and_reports(rig, stall):
    rig.open("Teach a species")
    rig.press("down,ok,ok,down")
    release = stall(rig.library, "teach")
    rig.tap("down,back,ok")
    rig.until_it_says("Identified")
    release.set()
    rig.walk(("", "Learnt"), ("ok", "Identified"))


def test_power_waits_for_a_save(rig, stall):
    rig.press("ok")
    release = stall(rig.journal, "save")
    finds_at_the_end = []
    rig.host.power_off = lambda: finds_at_the_end.append(len(list(rig.journal.finds())))
    rig.tap("ok,back,hold-back,ok")
    assert "Powering off" in rig.words
    release.set()
    rig.settle()
    assert finds_at_the_end == [1]


def test_a_full_card_keeps_the_find_until_there_is_room(rig, caplog):
    rig.press("ok")
    with pytest.MonkeyPatch.context() as patch:
        fill_the_card(patch)
        rig.walk(("ok", "Saving failed", "The card is full"), ("back", "Identified"))
        rig.walk(("ok,ok", "The card is full", "Retry"))
    rig.walk(("ok", "Saved"))
    assert len(list(rig.journal.finds())) == 1 and "the card is full" in caplog.text


def test_room_can_be_made_on_a_full_card_without_dropping_the_find(rig):
    rig.press("ok,ok,ok")
    with pytest.MonkeyPatch.context() as patch:
        fill_the_card(patch)
        rig.walk(("ok", "The card is full"), ("up", "Finds"), ("ok,ok,up,ok,ok", "Deleted find 1"))
    rig.walk(("back", "Retry"), ("ok", "Saved"))
    assert [find.id for find in rig.journal.finds()] == [2]


def test_a_save_that_fails_after_the_user_has_moved_on_can_be_tried_again(rig, stall):
    rig.press("ok")
    release = stall(rig.journal, "save")
    with pytest.MonkeyPatch.context() as patch:
        fill_the_card(patch)
        rig.tap("ok,back,down")
        release.set()
        rig.walk(("", "Saving failed"))
    rig.walk(("ok", "Saved", "Teach a species"))
    assert len(list(rig.journal.finds())) == 1


def test_a_camera_can_be_absent_come_and_go(make_rig):
    rig = make_rig(camera=StillCamera())
    rig.walk(("", "No camera", "check its cable"), ("ok", "no picture"), ("down", "Menu"))
    rig.press("back")
    rig.lay(leaf())
    rig.walk(("ok", "Identified"), ("back", "Identify"))
    rig.camera.show(None)
    rig.until_it_says("No camera")
    rig.walk(("ok", "no picture"))


def test_a_hung_camera_restarts_the_process_but_only_after_the_find_is_saved(rig, monkeypatch):
    rig.press("ok")
    monkeypatch.setattr(StillCamera, "status", CameraStatus(CameraState.STUCK, "it has hung"))
    with pytest.raises(HardwareError, match="it has hung"):
        rig.handheld.run(parse_presses("ok"))
    assert "It has hung" in rig.words and len(list(rig.journal.finds())) == 1


def test_the_device_works_without_its_panel_and_takes_it_back(make_rig, caplog):
    class LoosePanel(MemoryScreen):
        plugged = False

        def show(self, image):
            if not self.plugged:
                raise HardwareError("check the panel")
            super().show(image)

    panel = LoosePanel()
    rig = make_rig(display=Display(lambda: panel, retry_after=0))
    rig.panel = panel
    rig.press("ok,ok,down")
    assert len(list(rig.journal.finds())) == 1
    assert caplog.text.count("check the panel") == 1
    panel.plugged = True
    rig.until_it_says("Teach a species")


def test_a_screen_that_cannot_be_drawn_is_closed_and_the_find_beneath_survives(
    rig, monkeypatch, caplog
):
    monkeypatch.setattr(TeethCompared, "draw", fail)
    rig.walk(("ok,up", "Something went wrong", "ZeroDivisionError"), ("back,ok", "Saved"))
    assert "Traceback" in caplog.text and "on purpose" in caplog.text


def test_a_press_that_raises_leaves_its_view_open(rig, monkeypatch):
    monkeypatch.setattr(Result, "move", fail)
    rig.walk(("ok,down", "Something went wrong"), ("back,ok", "Saved"))


def test_the_menu_can_be_reached_past_a_broken_viewfinder(rig, monkeypatch):
    monkeypatch.setattr("leafkey.apps.handheld.preview.glimpse", fail)
    rig.walk(("", "Something went wrong"), ("back", "Something went wrong"), ("ok", "Finds"))


def test_with_no_flora_the_rest_still_works(rig, monkeypatch):
    def refuse(*_):
        raise FloraError("the flora is damaged; install leafkey again")

    monkeypatch.setattr("leafkey.learning.upgrade.load_flora", refuse)
    rig.walk(("", "install leafkey again"), ("ok", "Identifying failed"), ("back,up", "No finds"))


def test_a_damaged_journal_is_announced(make_rig, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "journal.sqlite").write_bytes(b"rubbish" * 1000)
    make_rig().walk(("", "damaged"), ("ok,ok", "Saved"))


def test_a_clock_jump_is_announced_and_is_not_taken_for_idleness(rig, caplog):
    rig.handheld.dim_after = rig.handheld.sleep_after = 3600
    rig.settle()
    rig.clock.set(NOON + timedelta(days=400), TimeSource.GPS)
    rig.walk(("", "The clock jumped to", "Jul 2027", "Identify"))
    assert not rig.panel.dimmed and "the clock jumped" in caplog.text


def test_no_run_of_presses_however_hasty_finds_a_bug(rig, caplog):
    chance = random.Random(4)
    rig.press("ok,ok,ok,ok")
    for _ in range(250):
        key = chance.choice(["ok", "ok", "ok", "down", "down", "up", "back", "back"])
        # The benchmark would take a minute, power-off would end the run, and a language outlast it.
        if getattr(rig.screen, "title", "") in ("Benchmark", "Power off?", "Language"):
            key = "back"
        rig.tap(key)
        if chance.random() < 0.6:
            rig.settle()
    rig.settle()
    assert not [record for record in caplog.records if record.exc_info]


def test_the_main_loop_feeds_the_watchdog_even_with_no_camera(make_rig, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("notify")
        listener.settimeout(PATIENCE)
        monkeypatch.setenv("NOTIFY_SOCKET", "notify")
        monkeypatch.setenv("WATCHDOG_USEC", "3600000000")
        make_rig(camera=StillCamera()).handheld.run(script=())
        ready, pulse, status, stopping = (listener.recv(200).decode() for _ in range(4))
    assert (ready, pulse, stopping) == ("READY=1", "WATCHDOG=1", "STOPPING=1")
    assert status.startswith("STATUS=camera missing")
