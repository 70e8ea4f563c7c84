"""The device's settings: one TOML file, laid over `defaults.toml`."""

import os
import re
import tomllib
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from leafkey.core.language import language_codes
from leafkey.core.position import Position
from leafkey.core.regions import REGIONS
from leafkey.core.settings.boards import Board, read_board
from leafkey.core.settings.toml_table import SettingsError, SettingsTable

__all__ = ["Settings", "SettingsError", "load_settings", "parse_settings"]

FORMAT = 1
SYSTEM_FILE = Path("/etc/leafkey/settings.toml")
SYSTEM_DATA_FOLDER = "/var/lib/leafkey"
USER_DATA_FOLDER = "~/.local/share/leafkey"
MAX_CHARACTERS = 100_000
DAY = 86_400
ROTATIONS = (0, 90, 180, 270)
# What each clock module needs in config.txt.
CLOCK_MODULES = {
    "none": (),
    "ds3231": ("dtparam=i2c_arm=on", "dtoverlay=i2c-rtc,ds3231"),
}


@dataclass(frozen=True)
class CameraSettings:
    """Which camera to use, its frames' width and height in pixels, and its focus."""

    source: str
    size: tuple[int, int]
    focus: float | None
    """The distance that is in focus, in centimetres, or None for autofocus."""
    rotation: int
    """How far pictures are turned, in degrees clockwise. `Preferences` has the value in force."""
    exposure: float = 0.0
    """How much light is added to leafkey's own exposure for the leaf, in stops."""


@dataclass(frozen=True)
class CardSettings:
    """The printed measuring card."""

    scale: float
    """The print's true size over its nominal size."""


@dataclass(frozen=True)
class GpsdSettings:
    """Whether to ask gpsd for the position, and its address."""

    enabled: bool
    host: str
    port: int


@dataclass(frozen=True)
class HandheldSettings:
    """The handheld's settings. Each time is in idle seconds, with 0 for never."""

    dim_after: float
    sleep_after: float
    power_off_after: float
    hotspot_off_after: float
    serve_owner_pages: bool


@dataclass(frozen=True)
class KioskSettings:
    """The kiosk's settings, with the room that its finds may take."""

    quota_bytes: int
    position: Position | None
    """The site's position, which is recorded with each find."""
    hotspot: bool
    """Whether the kiosk keeps a Wi-Fi hotspot up."""


@dataclass(frozen=True)
class WebSettings:
    """The address that the web server listens on."""

    host: str
    port: int


@dataclass(frozen=True)
class Settings:
    """All of the device's settings, checked, with the defaults filled in."""

    data_folder: Path
    language: str
    """The code of a language. `Preferences` has the value in force."""
    region: str | None
    """The id of one of `REGIONS`, or None for anywhere. `Preferences` has the value in force."""
    board: Board
    clock_module: str
    """The real-time clock that is fitted, as a key of `CLOCK_MODULES`."""
    camera: CameraSettings
    card: CardSettings
    gpsd: GpsdSettings
    handheld: HandheldSettings
    kiosk: KioskSettings
    web: WebSettings

    @property
    def boot_config(self) -> tuple[str, ...]:
        """The lines that the device's parts need in config.txt."""
        # The clock's come first, since a dtparam after an overlay is taken as that overlay's.
        return (*CLOCK_MODULES[self.clock_module], *self.board.boot_config)


def settings_file() -> Path | None:
    """Returns the file named by LEAFKEY_SETTINGS, else the installer's if there is one."""
    if named := os.environ.get("LEAFKEY_SETTINGS"):
        return Path(named)
    return SYSTEM_FILE if SYSTEM_FILE.exists() else None


def load_settings(path: Path | None = None) -> Settings:
    """Returns the settings in `path` or `settings_file()`, or the defaults if there is none."""
    path = path or settings_file()
    if path is None:
        return parse_settings()
    data_folder = SYSTEM_DATA_FOLDER if path == SYSTEM_FILE else USER_DATA_FOLDER
    try:
        with path.open(encoding="utf-8-sig") as file:
            return parse_settings(file.read(MAX_CHARACTERS + 1), data_folder)
    except UnicodeDecodeError:
        raise SettingsError(f"{path} is not UTF-8 text; save it again as UTF-8") from None
    except OSError as error:
        raise SettingsError(f"cannot read the settings in {path}: {error.strerror}") from None
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def parse_settings(text: str = "", data_folder: str = USER_DATA_FOLDER) -> Settings:
    """Returns the settings in TOML `text`, with `data_folder` unless it names another."""
    if len(text) > MAX_CHARACTERS:
        raise SettingsError(f"over {MAX_CHARACTERS:,} characters; is this the settings file?")
    try:
        given = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise SettingsError(_explain_syntax(error, text)) from None
    defaults = tomllib.loads(default_text()) | {"data_folder": data_folder}
    table = SettingsTable(_overlay(defaults, given))
    # First, since a newer file's other keys may mean anything.
    if table.integer("format", 1, 1000) > FORMAT:
        raise table.error("format", f"is {table['format']}, from a newer leafkey; upgrade this one")
    table.allow_only(*defaults)

    def section(name: str) -> SettingsTable:
        return table.table(name).allow_only(*defaults[name])

    gpsd, handheld, kiosk, web = map(section, ("gpsd", "handheld", "kiosk", "web"))
    boards = table.table("boards")
    known_boards = {name: read_board(name, boards.table(name)) for name in boards}
    return Settings(
        data_folder=_read_folder(table, "data_folder"),
        language=table.choice("language", language_codes()),
        region=table.choice("region", ("", *REGIONS)) or None,
        board=known_boards[table.choice("board", known_boards)],
        clock_module=table.choice("clock_module", CLOCK_MODULES),
        camera=_read_camera(section("camera")),
        card=CardSettings(section("card").number("scale", 0.25, 4)),
        gpsd=GpsdSettings(gpsd.flag("enabled"), gpsd.text("host"), gpsd.integer("port", 1, 65535)),
        handheld=HandheldSettings(
            handheld.number("dim_after", 0, DAY),
            handheld.number("sleep_after", 0, DAY),
            handheld.number("power_off_after", 0, DAY),
            handheld.number("hotspot_off_after", 0, DAY),
            handheld.flag("serve_owner_pages"),
        ),
        kiosk=KioskSettings(
            round(kiosk.number("quota_megabytes", 1, 10**7) * 10**6),
            _read_position(kiosk),
            kiosk.flag("hotspot"),
        ),
        web=WebSettings(web.text("host"), web.integer("port", 0, 65535)),
    )


def default_text() -> str:
    """Returns the text of `defaults.toml`, with its comments."""
    return (resources.files(__name__) / "defaults.toml").read_text("utf-8")


def _explain_syntax(error: Exception, text: str) -> str:
    """Returns a message that quotes the faulty line, since tomllib gives only its number."""
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]
    return (
        f"cannot read {line.strip()[:60]!r}: {error}; "
        'write each key once, as name = "text", name = 2.5 or name = true'
    )


def _overlay(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = under | over
    for key in under.keys() & over.keys():
        if isinstance(under[key], dict) and isinstance(over[key], dict):
            merged[key] = _overlay(under[key], over[key])
    return merged


def _read_folder(table: SettingsTable, key: str) -> Path:
    # Path.expanduser would raise for an unknown user; this leaves the text to be refused.
    folder = Path(os.path.expanduser(table.text(key)))  # noqa: PTH111
    if not folder.is_absolute():
        raise table.mistake(key, "a full path, starting with / or ~/")
    return folder


def _read_camera(table: SettingsTable) -> CameraSettings:
    width, height = table.pair("size", 240, 2304)
    if width % 2 or height % 2:
        raise table.mistake("size", "two even numbers")
    try:
        focus = None if table["focus"] == "auto" else table.number("focus", 3, 1000)
    except SettingsError:
        raise table.mistake("focus", '"auto" or a distance from 3 to 1000 centimetres') from None
    rotation = table.choice("rotation", ROTATIONS)
    exposure = table.number("exposure", -3, 3)
    return CameraSettings(table.text("source"), (width, height), focus, rotation, exposure)


def _read_position(table: SettingsTable) -> Position | None:
    match table["position"]:
        case []:
            return None
        case [bool(), _] | [_, bool()]:
            pass
        case [int() | float() as latitude, int() | float() as longitude] if (
            abs(latitude) <= 90 and abs(longitude) <= 180
        ):
            return Position(float(latitude), float(longitude))
    raise table.mistake("position", "latitude and longitude in degrees, such as [51.4787, -0.2956]")
