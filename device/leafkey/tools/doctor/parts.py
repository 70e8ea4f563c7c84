"""Checks that open each part of the device, just as the service does.

While a service, the `holder`, has a part open, the check only looks whether it is there.
"""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from PIL import Image, ImageDraw

from leafkey.core.durable import storage_errors
from leafkey.core.settings import Settings
from leafkey.hardware import position
from leafkey.hardware.buttons import GpioButtons
from leafkey.hardware.camera import CameraState
from leafkey.hardware.cameras import open_camera
from leafkey.hardware.clock import Clock, FixedClock
from leafkey.hardware.health import read_health
from leafkey.hardware.host import PretendHost
from leafkey.hardware.pi_camera import find_pi_camera, import_drivers
from leafkey.hardware.pins import find_header_chip
from leafkey.hardware.screens import open_screen
from leafkey.hardware.usb_camera import find_usb_camera
from leafkey.presentation.typesetting import font
from leafkey.storage.journal import Journal
from leafkey.tools.doctor.finding import Finding, Level

CLOCK_CHIP = Path("/sys/class/rtc/rtc0")
TEST_CARD_SECONDS = 3.0
GPS_SECONDS = 5.0
CAMERA_POLL_SECONDS = 0.1
GPS_POLL_SECONDS = 0.05
DARKEST_SCENE = 12


def check_board(settings: Settings) -> Finding:
    health = read_health(settings.data_folder)
    if health.warnings:
        return Finding(". ".join(health.warnings), Level.FAIL)
    heat = None if health.temperature is None else f"{health.temperature:.0f} °C"
    return Finding(", ".join(filter(None, (health.model, health.system, heat))))


def check_camera(settings: Settings, holder: str | None) -> Finding:
    if holder:
        match settings.camera.source.lower():
            case "pi":
                find_pi_camera(import_drivers()[0])
            case "usb":
                find_usb_camera(0)
        return _in_use(holder)
    with closing(open_camera(None, settings)) as camera:
        while (frame := camera.read(CAMERA_POLL_SECONDS)) is None:
            status = camera.status
            if status.state not in (CameraState.STARTING, CameraState.RUNNING):
                return Finding(status.detail, Level.FAIL)
        name = camera.status.detail
    if frame.picture.mean() < DARKEST_SCENE:
        return Finding(f"{name} sees only darkness; take off the lens cap or add light", Level.NOTE)
    turned = f", turned by {camera.rotation.degrees}°" if camera.rotation.degrees else ""
    return Finding(f"{name}, {frame.picture.shape[1]} x {frame.picture.shape[0]}{turned}")


def check_screen(settings: Settings, holder: str | None) -> Finding:
    wired = settings.board.screen
    # A device that cannot be reached is not held, and trying to open it names the fix.
    if holder and wired and os.access(wired.device, os.W_OK):
        return _in_use(holder)
    screen = open_screen(settings)
    if screen is None:
        return Finding("none on this board")
    with closing(screen):
        screen.show(_test_card(screen.size))
        time.sleep(TEST_CARD_SECONDS)
    # A panel cannot be read back, so only a person can tell.
    return Finding("sent a test card: you should have seen red, green and blue, named, upright")


def check_buttons(settings: Settings, holder: str | None) -> Finding:
    if not settings.board.buttons:
        return Finding("none on this board")
    if holder:
        find_header_chip()
        return _in_use(holder)
    with closing(GpioButtons(settings.board.buttons, lambda _: None)) as buttons:
        down = ", ".join(sorted(buttons.keys_down()))
    if down:
        return Finding(f"held down: {down}; free the button, or check `board`", Level.FAIL)
    return Finding(f"all four keys of {settings.board.name} are free")


def check_position(settings: Settings) -> Finding:
    if not settings.gpsd.enabled:
        return Finding("no GPS; finds will have no position")
    with closing(position.open_locator(settings, FixedClock(datetime.now(UTC)))) as locator:
        _wait_for_gps(
            lambda: locator.fix or locator.status in (position.UNREACHABLE, position.SEARCHING)
        )
        status = locator.status
    match status:
        case position.CONNECTING | position.UNREACHABLE:
            return Finding("gpsd does not answer; run the installer with --gps", Level.FAIL)
        case position.NO_RECEIVER:
            return Finding("no receiver; plug it in, or name it in /etc/default/gpsd", Level.FAIL)
        case position.SEARCHING:
            return Finding("no fix yet; give the receiver open sky and a few minutes", Level.NOTE)
    return Finding(status)


def check_clock(settings: Settings) -> Finding:
    now = Clock(settings.data_folder, PretendHost()).now()
    shown = f"{now.time.astimezone():%Y-%m-%d %H:%M %Z}"
    if settings.clock_module != "none" and not CLOCK_CHIP.exists():
        return Finding("the clock module does not answer; check its wires, and reboot", Level.FAIL)
    if now.trusted:
        return Finding(f"{shown}, source: {now.source}")
    return Finding(f"{shown} may be wrong; set it on the device or the owner's pages", Level.NOTE)


def _in_use(holder: str) -> Finding:
    return Finding(f"in use; for a full test, first run: sudo systemctl stop {holder}", Level.NOTE)


def _wait_for_gps(settled: Callable[[], object]) -> None:
    deadline = time.monotonic() + GPS_SECONDS
    while not settled() and time.monotonic() < deadline:
        time.sleep(GPS_POLL_SECONDS)


def _test_card(size: tuple[int, int]) -> Image.Image:
    """An image of three named bands of colour, inside a white border."""
    width, height = size
    card = Image.new("RGB", size)
    draw = ImageDraw.Draw(card)
    for row, colour in enumerate(("red", "green", "blue")):
        draw.rectangle((0, row * height // 3, width, height), colour)
        centre = (width / 2, (row + 0.5) * height / 3)
        draw.text(centre, colour, "white", font(height // 6, bold=True), anchor="mm")
    # An offset window would lose one side of this.
    draw.rectangle((0, 0, width - 1, height - 1), outline="white", width=2)
    return card


def check_storage(folder: Path) -> Finding:
    """Checks that the data folder can be written and the journal read, and changes neither."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not os.statvfs(existing).f_flag & os.ST_RDONLY:
        # Files left by a command that was run as root stop the service from saving.
        for path in (existing, *folder.glob("*"), *folder.glob("photos/*")):
            if not os.access(path, os.R_OK | os.W_OK):
                fix = f"run as its owner, or: sudo chown -R leafkey: {folder}"
                return Finding(f"{path} belongs to another user; {fix}", Level.FAIL)
    with storage_errors(f"write in {folder}"), tempfile.TemporaryFile(dir=existing) as probe:
        probe.write(bytes(4096))
        probe.flush()
        os.fsync(probe.fileno())
    if not (folder / "journal.sqlite").exists():
        return Finding(f"{folder}, no finds yet")
    with Journal(folder, read_only=True) as journal:
        usage = journal.usage()
    return Finding(f"{folder}, {usage.finds} find(s), {usage.free_bytes / 1e9:.1f} GB free")
