"""The time, and whether it can be trusted.

A Pi with no battery wakes at the time that it was switched off, which looks plausible and is
wrong. So the time counts as known only if something has vouched for it since this boot.
"""

import json
import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from leafkey.core.errors import HardwareError
from leafkey.core.language import _
from leafkey.hardware.host import Host

log = logging.getLogger(__name__)

# Earlier than this is a clock that was never set, or a GPS receiver whose week counter wrapped.
EARLIEST = datetime(2025, 1, 1, tzinfo=UTC)
LATEST = datetime(2100, 1, 1, tzinfo=UTC)
DRIFT_SECONDS = 5
# People set the time to the minute, and by a watch.
WATCH_ERROR_SECONDS = 300


class TimeSource(StrEnum):
    """Where the time came from. `UNKNOWN` means that nothing vouches for it."""

    NETWORK = "network"
    GPS = "gps"
    RTC = "rtc"
    USER = "user"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Moment:
    """A time, with its time zone, and where it came from."""

    time: datetime
    source: TimeSource

    @property
    def trusted(self) -> bool:
        """Whether anything vouches for the time."""
        return self.source is not TimeSource.UNKNOWN


class Timekeeper(Protocol):
    """A clock that knows whether it can be trusted."""

    def now(self) -> Moment:
        """The present time, and its source."""

    def set(self, when: datetime, source: TimeSource = TimeSource.USER) -> None:
        """Takes the time from `source`. Raises `HardwareError` if it is implausible."""


class FixedClock:
    """A stand-in `Timekeeper` that stays where it was put."""

    def __init__(self, time: datetime, trusted: bool = True) -> None:
        self._moment = Moment(time, TimeSource.USER if trusted else TimeSource.UNKNOWN)

    def now(self) -> Moment:
        return self._moment

    def set(self, when: datetime, source: TimeSource = TimeSource.USER) -> None:
        self._moment = Moment(_plausible(when), source)


class Clock:
    """The real `Timekeeper`. Once it is told the time, it remembers when the board booted.

    That is immune to jumps of the system clock, needs no privilege, and outlives a restart of the
    service but not of the board.
    """

    def __init__(self, data_folder: Path, host: Host, root: Path = Path("/")) -> None:
        self._file = data_folder.absolute() / "clock.json"
        self._host = host
        self._root = root
        self._lock = threading.Lock()
        self._told: tuple[float, TimeSource] | None = None
        with suppress(OSError, ValueError, KeyError, TypeError, OverflowError, HardwareError):
            saved = json.loads(self._file.read_bytes())
            if saved["boot"] == self._boot_id():
                _plausible(datetime.fromtimestamp(saved["booted_at"] + _uptime(), UTC))
                self._told = saved["booted_at"], TimeSource(saved["source"])

    def now(self) -> Moment:
        """The present time, from the best source that there is."""
        system = datetime.fromtimestamp(time.time(), UTC)
        if (self._root / "run/systemd/timesync/synchronized").exists() and system < LATEST:
            return Moment(system, TimeSource.NETWORK)
        if self._told:
            booted_at, source = self._told
            return Moment(datetime.fromtimestamp(booted_at + _uptime(), UTC), source)
        return Moment(system, TimeSource.RTC if self._rtc_agrees(system) else TimeSource.UNKNOWN)

    def set(self, when: datetime, source: TimeSource = TimeSource.USER) -> None:
        """Takes the time from a person or a satellite. Network time overrules both."""
        when = _plausible(when)
        with self._lock:
            now = self.now()
            difference = abs((now.time - when).total_seconds())
            if now.source is TimeSource.NETWORK:
                if source is TimeSource.USER and difference > WATCH_ERROR_SECONDS:
                    raise HardwareError(
                        _("the clock is already set from the network; check the zone")
                    )
                return
            if now.source is source and difference < DRIFT_SECONDS:
                return
            booted_at = when.timestamp() - _uptime()
            self._told = booted_at, source
            # Neither step is needed for the time to be right in this process.
            try:
                saved = {"boot": self._boot_id(), "booted_at": booted_at, "source": source}
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.write_text(json.dumps(saved))
            except OSError as error:
                log.warning("the time will be forgotten at a restart: %s", error)
            try:
                self._host.set_time(when)
            except HardwareError as error:
                log.warning("%s", error)

    def _boot_id(self) -> str:
        return (self._root / "proc/sys/kernel/random/boot_id").read_text().strip()

    def _rtc_agrees(self, system: datetime) -> bool:
        """Whether a clock chip has the system's time. A Pi 5's needs a battery to keep it."""
        try:
            chip = int((self._root / "sys/class/rtc/rtc0/since_epoch").read_text())
        except (OSError, ValueError):
            return False
        return EARLIEST <= system < LATEST and abs(chip - system.timestamp()) < DRIFT_SECONDS


def _uptime() -> float:
    """The seconds since the computer booted."""
    # Linux's monotonic clock stops while a laptop sleeps. Other systems have nothing better.
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


def _plausible(when: datetime) -> datetime:
    if when.tzinfo is None or not EARLIEST <= when < LATEST:
        message = _("the date must be from {first} to {last}")
        raise HardwareError(message.format(first=EARLIEST.year, last=LATEST.year - 1))
    return when.astimezone(UTC)
