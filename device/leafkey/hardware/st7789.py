"""An ST7789 panel on SPI, as on the Display HAT Mini and Waveshare's 1.3in LCD HAT.

The data/command pin is low for a command byte and high for its parameters. Nothing can be read
back, so a panel that is absent looks the same as one that works.
"""

import struct
import time
from contextlib import ExitStack, suppress
from enum import IntEnum
from typing import Any, Protocol, cast

import gpiozero
import numpy as np
from PIL import Image

from leafkey.core.arrays import Integers
from leafkey.core.errors import HardwareError
from leafkey.core.settings.boards import Panel
from leafkey.hardware.pins import claiming, header_pins
from leafkey.hardware.screen import rgb565


class Command(IntEnum):
    """The controller's command bytes."""

    SOFTWARE_RESET = 0x01
    SLEEP_IN = 0x10
    SLEEP_OUT = 0x11
    INVERSION_ON = 0x21
    DISPLAY_OFF = 0x28
    DISPLAY_ON = 0x29
    COLUMNS = 0x2A
    ROWS = 0x2B
    WRITE_PIXELS = 0x2C


REGISTERS = {
    0x36: "70",  # memory order: landscape
    0xB2: "0C 0C 00 33 33",  # porches
    0x3A: "05",  # 16 bits a pixel
    0xB7: "14",  # gate voltages
    0xBB: "37",  # common voltage
    0xC0: "2C",  # panel control
    0xC2: "01",  # take the next two from commands
    0xC3: "12",  # reference voltage
    0xC4: "20",  # reference offset
    0xD0: "A4 A1",  # power
    0xC6: "0F",  # 60 frames a second
    0xE0: "D0 04 0D 11 13 2B 3F 54 4C 18 0D 0B 1F 23",  # positive gamma
    0xE1: "D0 04 0C 11 13 2C 3F 44 51 2F 1F 1F 20 23",  # negative gamma
}
RESET_PULSE_SECONDS = 0.01
RESET_SECONDS = 0.15
WAKE_SECONDS = 0.1
# The controller needs this long between going to sleep and waking, in either order.
SLEEP_SECONDS = 0.12
BACKLIGHT_HERTZ = 500
DIMMED = 0.1
# A garbled transfer cannot be detected, so the whole panel is rewritten now and then.
FULL_FRAME_EVERY = 30


class SpiBus(Protocol):
    """The part of `spidev.SpiDev` that the panel uses."""

    def writebytes2(self, data: bytes) -> None:
        """Sends bytes. It alone of spidev's calls takes over 4096, and lets other threads run."""

    def close(self) -> None: ...


class St7789:
    """A `Screen` that sends only the rows that changed, as a frame takes 31 ms at 40 MHz."""

    def __init__(self, panel: Panel, bus: SpiBus, pins: Any) -> None:
        """Takes over `bus`. `pins` is a gpiozero pin factory."""
        self.size = panel.size
        self._rotation = panel.rotation
        self._bus = bus
        self._shown: Integers | None = None
        self._frames = 0
        self._dimmed = self._blanked = False
        with ExitStack() as parts:
            parts.callback(bus.close)

            def output(kind: Any, pin: int, **options: object) -> Any:
                with claiming(pin):
                    return parts.enter_context(kind(pin, pin_factory=pins, **options))

            self._data_command = output(gpiozero.OutputDevice, panel.data_command)
            self._backlight = None
            if panel.backlight is not None:
                self._backlight = output(
                    gpiozero.PWMOutputDevice, panel.backlight, frequency=BACKLIGHT_HERTZ
                )
            if panel.reset is not None:
                reset = output(gpiozero.OutputDevice, panel.reset, initial_value=True)
                for level in (False, True):
                    time.sleep(RESET_PULSE_SECONDS)
                    reset.value = level
                time.sleep(RESET_SECONDS)
            self._initialise()
            self._parts = parts.pop_all()

    def show(self, image: Image.Image) -> None:
        if image.size != self.size:
            raise ValueError(f"an image of {image.size} does not fit a panel of {self.size}")
        pixels = np.rot90(rgb565(image), self._rotation // 90)
        # Forgotten first, so that a frame that fails halfway is followed by a whole one.
        before, self._shown = self._shown, None
        self._frames += 1
        if before is None or self._frames % FULL_FRAME_EVERY == 0:
            self._write_rows(pixels, 0, len(pixels) - 1)
        elif (changed := np.flatnonzero((pixels != before).any(axis=1))).size:
            self._write_rows(pixels, changed[0], changed[-1])
        self._shown = pixels
        if before is None:
            # Lit only now: until its first frame the panel's memory holds noise.
            self._set_backlight()

    def dim(self, dimmed: bool) -> None:
        self._dimmed = dimmed
        self._set_backlight()

    def blank(self, blanked: bool) -> None:
        """Goes dark and puts the controller to sleep, or wakes it. Asleep, it accepts frames."""
        if blanked == self._blanked:
            return
        self._send(Command.SLEEP_IN if blanked else Command.SLEEP_OUT)
        self._blanked = blanked
        # Dark at once, but lit only when the picture is back.
        if blanked:
            self._set_backlight()
        time.sleep(SLEEP_SECONDS)
        self._set_backlight()

    def close(self) -> None:
        with self._parts, suppress(HardwareError):
            if not self._data_command.closed:
                self._send(Command.DISPLAY_OFF)
                self._send(Command.SLEEP_IN)

    def _set_backlight(self) -> None:
        if self._backlight is None:
            return
        level = 0 if self._blanked else DIMMED if self._dimmed else 1
        # lgpio makes its pulses on a thread, which would go on waking for a steady level.
        self._backlight.frequency = BACKLIGHT_HERTZ if level == DIMMED else None
        self._backlight.value = level

    def _initialise(self) -> None:
        self._send(Command.SOFTWARE_RESET)
        time.sleep(RESET_SECONDS)
        for register, values in REGISTERS.items():
            self._send(register, bytes.fromhex(values))
        for command in (Command.INVERSION_ON, Command.SLEEP_OUT, Command.DISPLAY_ON):
            self._send(command)
        time.sleep(WAKE_SECONDS)

    def _write_rows(self, pixels: Integers, first: int, last: int) -> None:
        self._send(Command.COLUMNS, struct.pack(">HH", 0, pixels.shape[1] - 1))
        self._send(Command.ROWS, struct.pack(">HH", first, last))
        self._send(Command.WRITE_PIXELS, pixels[first : last + 1].astype(">u2").tobytes())

    def _send(self, command: int, parameters: bytes = b"") -> None:
        try:
            self._data_command.off()
            self._bus.writebytes2(bytes([command]))
            if parameters:
                self._data_command.on()
                self._bus.writebytes2(parameters)
        except OSError as error:
            raise HardwareError(f"cannot write to the panel ({error.strerror}); reboot") from None


def open_panel(panel: Panel) -> St7789:
    """The panel, opened on its SPI bus and the header's pins."""
    with ExitStack() as on_failure:
        bus = _open_bus(panel)
        on_failure.callback(bus.close)
        screen = St7789(panel, bus, header_pins())
        on_failure.pop_all()
    return screen


def _open_bus(panel: Panel) -> SpiBus:
    try:
        import spidev

        bus = spidev.SpiDev()
        bus.open(*panel.spi)
        bus.mode = 0
        bus.max_speed_hz = panel.spi_hertz
    except ImportError:
        raise HardwareError(
            "spidev is not installed, so there is no panel; run the installer"
        ) from None
    except FileNotFoundError:
        raise HardwareError(
            f"SPI is off (no {panel.device}); run the installer, which turns it on, and reboot"
        ) from None
    except OSError as error:
        raise HardwareError(
            f"cannot use {panel.device} ({error.strerror}); the user must be in the group spi"
        ) from None
    return cast(SpiBus, bus)
