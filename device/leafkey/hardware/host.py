"""The three privileged things that leafkey asks of the system: power off, set the time, mount.

The service has no privileges of its own. It asks systemd and udisks, and systemd/leafkey.rules
tells polkit to agree to exactly these requests.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol

from leafkey.hardware.errors import HardwareError

STICK_FORMATS = ("vfat", "exfat", "ntfs")
NO_STICK = "no USB stick found; plug one in and wait a moment"
# Unmounting waits for a slow stick to finish writing.
COMMAND_SECONDS = 120


class Host(Protocol):
    """Each call may block, and raises `HardwareError` if it is refused."""

    def power_off(self) -> None: ...

    def set_time(self, time: datetime) -> None: ...

    def mounted_stick(self) -> AbstractContextManager[Path]:
        """The top folder of a USB stick, which is safe to pull once the context has ended."""


def open_host() -> Host:
    """The real thing only under leafkey's own units, so that a trial cannot halt a laptop."""
    return SystemHost() if os.environ.get("LEAFKEY_SERVICE") else PretendHost()


class PretendHost:
    """Notes what was asked. A folder can play the stick."""

    def __init__(self, stick: Path | None = None) -> None:
        self.stick = stick
        self.powered_off = False
        self.time: datetime | None = None

    def power_off(self) -> None:
        self.powered_off = True

    def set_time(self, time: datetime) -> None:
        self.time = time

    @contextmanager
    def mounted_stick(self) -> Iterator[Path]:
        if self.stick is None or not self.stick.is_dir():
            raise HardwareError(NO_STICK)
        yield self.stick


class SystemHost:
    def power_off(self) -> None:
        _run("power off", "systemctl", "--no-ask-password", "poweroff")

    def set_time(self, time: datetime) -> None:
        # timedatectl refuses while network time is switched on, even with no network in reach.
        unit = f"leafkey-clock@{round(time.timestamp())}.service"
        _run("set the clock", "systemctl", "--no-ask-password", "start", unit)

    @contextmanager
    def mounted_stick(self) -> Iterator[Path]:
        stick = _find_stick()
        target = ("--no-user-interaction", "--block-device", stick["path"])
        if not stick["mountpoint"]:
            _run("open the USB stick", "udisksctl", "mount", *target)
            stick = _find_stick()
        try:
            if not stick["mountpoint"]:
                raise HardwareError("the USB stick was swapped; try again")
            yield Path(stick["mountpoint"])
        except BaseException:
            with suppress(HardwareError):
                _run("release the USB stick", "udisksctl", "unmount", *target)
            raise
        _run("release the USB stick", "udisksctl", "unmount", *target)


def _find_stick() -> dict[str, Any]:
    """The largest writable volume on a USB disk, other than a disk that the system runs from."""
    columns = "NAME,PATH,TRAN,FSTYPE,SIZE,RO,MOUNTPOINT"
    listing = _run("look for a USB stick", "lsblk", "--json", "--bytes", "--output", columns)
    volumes = []
    for disk in json.loads(listing or "{}").get("blockdevices", ()):
        parts = list(_with_descendants(disk))
        mounts = [part["mountpoint"] for part in parts if part["mountpoint"]]
        # An empty card reader is a disk of no size.
        if disk["tran"] == "usb" and disk["size"] and all(m.startswith("/media/") for m in mounts):
            volumes += parts
    if not volumes:
        raise HardwareError(NO_STICK)
    usable = [volume for volume in volumes if volume["fstype"] in STICK_FORMATS]
    if not usable:
        raise HardwareError("cannot use this USB stick; format it as FAT32 or exFAT")
    stick = max(usable, key=lambda volume: int(volume["size"]))
    if stick["ro"]:
        raise HardwareError("the USB stick is write-protected; unlock it or use another")
    return stick


def _with_descendants(device: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield device
    for child in device.get("children", ()):
        yield from _with_descendants(child)


def _run(purpose: str, *command: str) -> str:
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=COMMAND_SECONDS
        )
    except OSError:
        raise HardwareError(f"cannot {purpose} without {command[0]}; run the installer") from None
    except subprocess.TimeoutExpired:
        raise HardwareError(f"cannot {purpose}: {command[0]} does not answer; try again") from None
    if result.returncode:
        reason = result.stderr.strip().partition("\n")[0].rpartition(": ")[2].rstrip(".")
        raise HardwareError(f"cannot {purpose} ({reason}); try again, or run leafkey doctor")
    return result.stdout
