import queue
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from leafkey.core.errors import HardwareError, UsageError
from leafkey.core.keys import Key, Press, parse_presses
from leafkey.core.settings import parse_settings
from leafkey.hardware import buttons
from leafkey.hardware.buttons import GpioButtons
from tests.hardware.waiting import PATIENCE, wait_for

HAT_MINI = parse_settings().board.buttons
NEVER = 3600


@pytest.fixture(autouse=True)
def _no_repeats(monkeypatch):
    monkeypatch.setattr(buttons, "REPEAT_SECONDS", NEVER)


@pytest.mark.parametrize(
    ("board", "order", "keys"),
    [
        ("display-hat-mini", [5, 6, 16, 24], "up down ok back"),
        ("waveshare-1in3", [6, 19, 21, 13, 26, 16, 5], "up down ok ok ok back back"),
    ],
)
def test_each_tap_is_one_press(header, board, order, keys):
    presses, wiring = queue.Queue(), parse_settings(f"board = '{board}'").board.buttons
    with closing(GpioButtons(wiring, presses.put, NEVER)):
        for pin, press in zip(order, parse_presses(keys), strict=True):
            header.tap(pin)
            assert presses.get(timeout=PATIENCE) == press
    assert presses.empty()
    assert not header.lines


def test_a_hold_takes_the_place_of_the_tap(header):
    presses = queue.Queue()
    with closing(GpioButtons(HAT_MINI, presses.put, 0.01)):
        header.press(24)
        assert presses.get(timeout=PATIENCE) == Press(Key.BACK, held=True)
        header.release(24)
        wait_for(lambda: not header.lines[24].edges)
    assert presses.empty()


def test_down_acts_at_once_and_repeats(header, monkeypatch):
    monkeypatch.setattr(buttons, "REPEAT_SECONDS", 0.01)
    presses = queue.Queue()
    with closing(GpioButtons(HAT_MINI, presses.put)):
        header.press(6)
        assert [presses.get(timeout=PATIENCE).held for _ in range(3)] == [False, True, True]


def test_a_lost_release_is_never_taken_for_a_hold(header):
    presses = queue.Queue()
    with closing(GpioButtons(HAT_MINI, presses.put, 0.01)):
        header.lines[24].queue_edge(rising=True)
        assert presses.get(timeout=PATIENCE) == Press(Key.BACK)


def test_taps_made_while_the_thread_is_stalled_keep_their_order(header):
    presses, go_on = [], threading.Event()

    def stall(press):
        presses.append(press)
        go_on.wait()

    with closing(GpioButtons(HAT_MINI, stall, 0.001)):
        header.tap(5)
        wait_for(lambda: presses)
        for pin in (24, 6, 16, 6):
            header.tap(pin)
        go_on.set()
        wait_for(lambda: len(presses) == 5)
    assert tuple(presses) == parse_presses("up back down ok down")


def test_idle_buttons_never_wake_their_thread(header):
    with closing(GpioButtons(HAT_MINI, print)):
        thread = next(each for each in threading.enumerate() if each.name == "buttons")
        task = Path(f"/proc/self/task/{thread.native_id}")
        wait_for(lambda: "poll" in (task / "wchan").read_text())
        before = (task / "schedstat").read_text()
        time.sleep(0.2)
        assert (task / "schedstat").read_text() == before


def test_a_failing_handler_does_not_silence_the_buttons(header, caplog):
    presses = []

    def handle(press):
        presses.append(press)
        raise RuntimeError

    with closing(GpioButtons(HAT_MINI, handle, NEVER)):
        header.tap(16)
        header.tap(16)
        wait_for(lambda: presses == [Press(Key.OK)] * 2)
    assert "press of ok was lost" in caplog.text


def test_a_pin_in_use_is_named_and_the_others_are_let_go(header):
    header.lines[16] = "another program's"
    with pytest.raises(HardwareError, match=r"GPIO 16 .*busy"):
        GpioButtons(HAT_MINI, print)
    assert list(header.lines) == [16]


def test_a_board_without_buttons_says_so():
    with pytest.raises(HardwareError, match="no buttons"):
        GpioButtons(parse_settings("board = 'hdmi'").board.buttons, print)


def test_lists_of_keys_are_read_as_people_type_them():
    assert parse_presses(" OK, hold-back,") == (Press(Key.OK), Press(Key.BACK, held=True))
    with pytest.raises(UsageError, match="'left' is not a key"):
        parse_presses("ok,left")
