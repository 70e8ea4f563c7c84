"""What is wired to the Pi: one table under `[boards]` in the settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from leafkey.core.keys import Key
from leafkey.core.settings.toml_table import SettingsTable

HEADER_PINS = (0, 27)
# The kernel's SPI driver owns these pins. An overlay can make it give up MISO.
SPI0_PINS = (7, 8, 10, 11)
SPI0_MISO = 9
COMMON_KEYS = ("screen", "buttons", "leds")
PANEL_PINS = ("data_command", "reset", "backlight")


@dataclass(frozen=True)
class Panel:
    """An ST7789 panel on SPI."""

    size: tuple[int, int]
    rotation: int
    """How far each image is turned before it is sent, in degrees anticlockwise."""
    spi: tuple[int, int]
    spi_hertz: int
    data_command: int
    reset: int | None
    backlight: int | None

    @property
    def device(self) -> Path:
        """The path of the panel's SPI device."""
        return Path("/dev/spidev{}.{}".format(*self.spi))


@dataclass(frozen=True)
class Framebuffer:
    """An HDMI or DSI screen that the kernel drives."""

    device: Path


@dataclass(frozen=True)
class Board:
    """The screen, buttons and LEDs of one board. Pins have their BCM numbers."""

    name: str
    screen: Panel | Framebuffer | None
    buttons: Mapping[Key, tuple[int, ...]]
    """The pins of all four keys, or nothing."""
    leds: tuple[int, ...] = ()
    """The pins of LEDs that light when low. Left floating they glow, so they are held high."""

    @property
    def boot_config(self) -> tuple[str, ...]:
        """The lines that this board needs in config.txt."""
        lines = [f"dtoverlay={self.spi_overlay}"] if self.spi_overlay else []
        if self.leds:
            lines.append(f"gpio={','.join(map(str, sorted(self.leds)))}=op,dh")
        return tuple(lines)

    @property
    def spi_overlay(self) -> str | None:
        """What config.txt must name after `dtoverlay=` for the panel to work."""
        panel = self.screen
        if not isinstance(panel, Panel):
            return None
        bus, chip_select = panel.spi
        if bus:
            return f"spi{bus}-{chip_select + 1}cs"
        pins = (panel.data_command, panel.reset, panel.backlight, *chain(*self.buttons.values()))
        return "spi0-2cs,no_miso" if SPI0_MISO in pins else "spi0-2cs"


def read_board(name: str, table: SettingsTable) -> Board:
    """Returns the board that a table describes. Raises `SettingsError` for a mistake in it."""
    screen: Panel | Framebuffer | None = None
    match table.choice("screen", ("st7789", "framebuffer", "none")):
        case "st7789":
            table.allow_only(*COMMON_KEYS, "size", "rotation", "spi", "spi_megahertz", *PANEL_PINS)
            screen = _read_panel(table)
        case "framebuffer":
            table.allow_only(*COMMON_KEYS, "device")
            screen = Framebuffer(Path(table.text("device")))
        case _:
            table.allow_only(*COMMON_KEYS)
    buttons = {}
    if "buttons" in table:
        pins = table.table("buttons").allow_only(*Key)
        buttons = {key: pins.integers(key, *HEADER_PINS) for key in Key}
    board = Board(name, screen, buttons)
    taken = _taken_pins(board, table)
    leds = table.integers("leds", *HEADER_PINS) if "leds" in table else ()
    # An owner may have given an LED's pin another use, which holding it high would short.
    return replace(board, leds=tuple(pin for pin in leds if pin not in taken))


def _read_panel(table: SettingsTable) -> Panel:
    size = table.pair("size", 240, 320)
    if size not in ((320, 240), (240, 240)):
        raise table.mistake("size", "[320, 240] or [240, 240]")
    return Panel(
        size=size,
        rotation=table.choice("rotation", (0, 90, 180, 270) if size[0] == size[1] else (0, 180)),
        spi=table.pair("spi", 0, 10),
        spi_hertz=round(table.number("spi_megahertz", 1, 80) * 1e6),
        data_command=table.integer("data_command", *HEADER_PINS),
        reset=table.integer("reset", *HEADER_PINS) if "reset" in table else None,
        backlight=table.integer("backlight", *HEADER_PINS) if "backlight" in table else None,
    )


def _taken_pins(board: Board, table: SettingsTable) -> set[int]:
    """Returns the pins of the screen and the buttons. Refuses one that two of them share."""
    on_spi0 = isinstance(board.screen, Panel) and board.screen.spi[0] == 0
    owners = dict.fromkeys(SPI0_PINS if on_spi0 else (), "the SPI bus")
    uses = [(key, table[key]) for key in PANEL_PINS if key in table]
    uses += [(f"buttons.{key}", pin) for key, pins in board.buttons.items() for pin in pins]
    for key, pin in uses:
        if pin in owners:
            raise table.error(key, f"shares pin {pin} with {owners[pin]}; move one of them")
        owners[pin] = key
    return set(owners)
