"""What leafkey asks of the system: to power off, set the time, mount a stick and be a hotspot.

The service has no privileges of its own. It asks systemd and udisks, and systemd/leafkey.rules
tells polkit to agree to exactly these requests.
"""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Protocol

from leafkey.core.errors import HardwareError
from leafkey.core.language import _
from leafkey.hardware.commands import run_command
from leafkey.hardware.hotspot import Hotspot, start_hotspot, stop_hotspot
from leafkey.hardware.udisks import NO_STICK, mounted_stick


class Host(Protocol):
    """The privileged services of the operating system.

    Each call may block, and raises `HardwareError` if it is refused.
    """

    def power_off(self) -> None:
        """Starts an orderly shutdown."""

    def set_time(self, time: datetime) -> None:
        """Sets the system clock."""

    def mounted_stick(self) -> AbstractContextManager[Path]:
        """The top folder of a USB stick, which is safe to pull once the context has ended."""

    def start_hotspot(self) -> Hotspot:
        """Turns on the Wi-Fi hotspot, in place of any network that the device had joined."""

    def stop_hotspot(self) -> None:
        """Turns off the hotspot."""


def is_service() -> bool:
    """Whether one of leafkey's own units started this process."""
    return bool(os.environ.get("LEAFKEY_SERVICE"))


def open_host() -> Host:
    """The real host under leafkey's own units, or else a stand-in that cannot halt a laptop."""
    return SystemHost() if is_service() else PretendHost()


class PretendHost:
    """A stand-in `Host` that notes each request, and takes a folder for the stick."""

    def __init__(self, stick: Path | None = None) -> None:
        self.stick = stick
        self.powered_off = False
        self.time: datetime | None = None
        self.hotspot: Hotspot | None = None

    def power_off(self) -> None:
        self.powered_off = True

    def set_time(self, time: datetime) -> None:
        self.time = time

    @contextmanager
    def mounted_stick(self) -> Iterator[Path]:
        if self.stick is None or not self.stick.is_dir():
            raise HardwareError(_(NO_STICK))
        yield self.stick

    def start_hotspot(self) -> Hotspot:
        self.hotspot = Hotspot("leafkey-demo", "pretend2wifi", "127.0.0.1", 0)
        return self.hotspot

    def stop_hotspot(self) -> None:
        self.hotspot = None


class SystemHost:
    """The real `Host`, which asks systemd and udisks."""

    def power_off(self) -> None:
        run_command(_("cannot power off: {cause}"), "systemctl", "--no-ask-password", "poweroff")

    def set_time(self, time: datetime) -> None:
        # timedatectl refuses while network time is switched on, even with no network in reach.
        unit = f"leafkey-clock@{round(time.timestamp())}.service"
        failure = _("cannot set the clock: {cause}")
        run_command(failure, "systemctl", "--no-ask-password", "--no-block", "start", unit)

    def mounted_stick(self) -> AbstractContextManager[Path]:
        return mounted_stick()

    def start_hotspot(self) -> Hotspot:
        return start_hotspot()

    def stop_hotspot(self) -> None:
        stop_hotspot()
