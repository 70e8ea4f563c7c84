import errno
import sys
from types import SimpleNamespace

import cv2
import gpiozero
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from leafkey.core.errors import HardwareError
from leafkey.core.settings import parse_settings
from leafkey.hardware import st7789
from leafkey.hardware.screens import open_screen
from tests.hardware.fake_panel import FakePanel

# What the panel's vendor sends, a command and its data on each line.
START_UP = """
    01
    36 70
    B2 0C 0C 00 33 33
    3A 05
    B7 14
    BB 37
    C0 2C
    C2 01
    C3 12
    C4 20
    D0 A4 A1
    C6 0F
    E0 D0 04 0D 11 13 2B 3F 54 4C 18 0D 0B 1F 23
    E1 D0 04 0C 11 13 2C 3F 44 51 2F 1F 1F 20 23
    21
    11
    29
"""
HAT_MINI, WAVESHARE = "board = 'display-hat-mini'", "board = 'waveshare-1in3'"


@pytest.fixture
def attach(pins, monkeypatch):
    def attach(toml=HAT_MINI):
        chosen = parse_settings(toml)
        panel = FakePanel(pins.pin(chosen.board.screen.data_command), chosen.board.screen.size)
        panel.pauses = []
        clock = SimpleNamespace(sleep=lambda time: panel.pauses.append((len(panel.wire), time)))
        monkeypatch.setattr(st7789, "time", clock)
        monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: panel))
        return panel, lambda: open_screen(chosen)

    return attach


def packed(image):
    return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR565).view("<u2")[..., 0]


@pytest.mark.parametrize(("toml", "address"), [(HAT_MINI, (0, 1)), (WAVESHARE, (0, 0))])
def test_start_up_byte_for_byte(attach, toml, address):
    panel, open_it = attach(toml)
    open_it()
    lines = map(bytes.fromhex, START_UP.strip().splitlines())
    assert panel.wire == [(line[0], line[1:]) for line in lines]
    assert panel.pauses[-2:] == [(1, 0.15), (17, 0.1)]
    assert (panel.address, panel.mode, panel.max_speed_hz) == (address, 0, 40_000_000)


def test_the_reset_pin_is_pulsed_before_any_command_and_then_held_high(attach, pins):
    panel, open_it = attach(WAVESHARE)
    screen = open_it()
    assert [bool(state.state) for state in pins.pin(27).states][-3:] == [True, False, True]
    assert [sent for sent, _ in panel.pauses[:3]] == [0, 0, 0]
    screen.close()


def test_a_frame_byte_for_byte_turned_for_the_hat_mini(attach):
    panel, open_it = attach()
    image = Image.new("RGB", (320, 240), "blue")
    image.putpixel((0, 0), (255, 0, 0))
    open_it().show(image)
    assert panel.wire[-3:] == [
        (0x2A, bytes.fromhex("0000 013F")),
        (0x2B, bytes.fromhex("0000 00EF")),
        (0x2C, bytes.fromhex("001F") * (320 * 240 - 1) + bytes.fromhex("F800")),
    ]


def test_only_changed_rows_are_sent_but_now_and_then_all(attach):
    panel, open_it = attach(WAVESHARE)
    screen, image = open_it(), Image.new("RGB", (240, 240), "white")
    screen.show(image)
    image.paste("black", (10, 100, 20, 103))
    panel.wire.clear()
    screen.show(image)
    screen.show(image)
    assert [len(data) for _, data in panel.wire] == [4, 4, 3 * 240 * 2]
    panel.memory[0, 0] = 0
    for _ in range(st7789.FULL_FRAME_EVERY):
        screen.show(image)
    assert np.array_equal(panel.memory, packed(image))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_panel_always_ends_up_showing_the_image(attach, rotation):
    panel, open_it = attach(f"{WAVESHARE}\nboards.waveshare-1in3.rotation = {rotation}")
    screen, image = open_it(), Image.new("RGB", (240, 240))

    @settings(max_examples=20, suppress_health_check=list(HealthCheck))
    @given(st.tuples(*[st.integers(0, 239)] * 2), st.tuples(*[st.integers(0, 255)] * 3))
    def paint(corner, colour):
        image.paste(colour, (*corner, corner[0] + 30, corner[1] + 7))
        screen.show(image)
        assert np.array_equal(panel.memory, packed(image.rotate(rotation)))

    paint()


def test_a_failed_transfer_is_reported_and_the_next_frame_is_whole(attach):
    panel, open_it = attach()
    screen, white = open_it(), Image.new("RGB", (320, 240), "white")
    screen.show(white)
    panel.fail_pixels = OSError(errno.ETIMEDOUT, "Connection timed out")
    with pytest.raises(HardwareError, match="cannot write to the panel"):
        screen.show(Image.new("RGB", (320, 240)))
    panel.fail_pixels = None
    screen.show(white)
    assert (panel.memory == 0xFFFF).all()


def test_the_backlight_waits_for_a_frame_dims_and_goes_out(attach, pins):
    panel, open_it = attach()
    screen, light = open_it(), pins.pin(13)
    assert light.state == 0
    screen.show(Image.new("RGB", (320, 240)))
    assert light.state == 1
    screen.dim(True)
    assert 0 < light.state < 0.2
    screen.close()
    screen.close()
    assert light.state == 0
    assert panel.wire[-2:] == [(0x28, b""), (0x10, b"")]
    assert panel.closed


def test_a_blank_panel_is_dark_asleep_and_makes_no_pulses_until_it_wakes(attach, pins):
    panel, open_it = attach()
    screen, light = open_it(), pins.pin(13)
    screen.dim(True)
    for _ in range(2):
        screen.blank(True)
    assert panel.wire[-2:] == [(0x29, b""), (0x10, b"")]
    screen.show(Image.new("RGB", (320, 240), "white"))
    assert (light.state, light.frequency) == (0, None)
    screen.blank(False)
    assert panel.wire[-1] == (0x11, b"")
    assert (light.state, light.frequency) == (st7789.DIMMED, st7789.BACKLIGHT_HERTZ)
    screen.dim(False)
    assert (light.state, light.frequency) == (1, None)
    assert (panel.memory == 0xFFFF).all()


@pytest.mark.parametrize(
    ("error", "remedy"),
    [(FileNotFoundError, "SPI is off.*installer"), (PermissionError, "group spi")],
)
def test_a_bus_that_will_not_open_names_the_fix(attach, error, remedy):
    def refuse(*_):
        raise error

    panel, open_it = attach()
    panel.open = refuse
    with pytest.raises(HardwareError, match=remedy):
        open_it()


def test_a_kernel_that_keeps_gpio_9_for_spi_names_the_overlay(attach, pins):
    panel, open_it = attach()
    with gpiozero.InputDevice(9), pytest.raises(HardwareError, match="spi0-2cs,no_miso"):
        open_it()
    assert panel.closed
