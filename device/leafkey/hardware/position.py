"""Where the device is, and the time, from gpsd, which sends one JSON report a line."""

import json
import socket
import threading
import time
from contextlib import suppress
from datetime import datetime
from typing import Any, Protocol

from leafkey.core.errors import HardwareError
from leafkey.core.language import N_, _, pgettext
from leafkey.core.position import Position
from leafkey.core.settings import Settings
from leafkey.hardware.clock import Timekeeper, TimeSource

WATCH = b'?WATCH={"enable":true,"json":true}\n'
MAX_LINE_BYTES = 65_536
FRESH_SECONDS = 10.0
SILENCE_SECONDS = 30.0
RETRY_SECONDS = 3.0
MODE_2D, MODE_3D = 2, 3
# A value outside its range is taken for a receiver's fault.
ALTITUDE_METRES = (-500, 9000)
ACCURACY_METRES = (0.001, 100_000)
# Values of `status` for a position that no satellite gave: dead reckoning, one that was entered
# by hand or surveyed for a timing receiver, and a simulator's.
UNMEASURED = (5, 7, 8)
# Translators: these four say why the GPS receiver has no position.
CONNECTING, UNREACHABLE = N_("connecting"), N_("gpsd is not running")
NO_RECEIVER, SEARCHING = N_("no receiver"), N_("searching")


class Locator(Protocol):
    """A source of the device's position."""

    @property
    def fix(self) -> Position | None:
        """The present position, and never an old one, which would misplace a find."""

    @property
    def status(self) -> str:
        """A few words for a status screen."""

    def close(self) -> None:
        """Stops listening to the receiver."""


class FixedLocator:
    """A stand-in `Locator` that stays at one place or, with none, has no receiver."""

    def __init__(self, fix: Position | None = None) -> None:
        self.fix = fix

    @property
    def status(self) -> str:
        return describe_fix(self.fix) if self.fix else _("no GPS")

    def close(self) -> None:
        pass


def describe_fix(fix: Position) -> str:
    """A few words that say how accurate a fix is."""
    if fix.accuracy is None:
        return pgettext("GPS position", "fix")
    return _("fix, within {metres} m").format(metres=round(fix.accuracy))


def open_locator(settings: Settings, clock: Timekeeper) -> Locator:
    """A listener to gpsd, which also sets `clock`, or a locator with no fix if GPS is off."""
    gpsd = settings.gpsd
    return GpsdLocator((gpsd.host, gpsd.port), clock) if gpsd.enabled else FixedLocator()


class GpsdLocator:
    """A `Locator` that listens to gpsd on its own thread, and sets `clock` from each fix.

    It reconnects for ever. `fresh_for` and `retry_after` are in seconds.
    """

    def __init__(
        self,
        address: tuple[str, int],
        clock: Timekeeper,
        fresh_for: float = FRESH_SECONDS,
        retry_after: float = RETRY_SECONDS,
    ) -> None:
        self._address = address
        self._clock = clock
        self._fresh_for = fresh_for
        self._retry_after = retry_after
        self._last: tuple[Position, float] | None = None
        self._without_fix = CONNECTING
        self._connection: socket.socket | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._run, name="gpsd", daemon=True).start()

    @property
    def fix(self) -> Position | None:
        last = self._last
        return last[0] if last and time.monotonic() - last[1] < self._fresh_for else None

    @property
    def status(self) -> str:
        fix = self.fix
        return describe_fix(fix) if fix else _(self._without_fix)

    def close(self) -> None:
        self._closed.set()
        if connection := self._connection:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                self._listen()
            except TimeoutError:
                # gpsd says nothing while it has no receiver.
                self._without_fix = NO_RECEIVER if self._connection else UNREACHABLE
            except (OSError, UnicodeError):
                self._without_fix = UNREACHABLE
            self._connection = None
            self._closed.wait(self._retry_after)

    def _listen(self) -> None:
        connection = socket.create_connection(self._address, SILENCE_SECONDS)
        with connection, connection.makefile("rb") as lines:
            self._connection = connection
            self._without_fix = NO_RECEIVER
            connection.sendall(WATCH)
            while not self._closed.is_set() and (line := lines.readline(MAX_LINE_BYTES)):
                try:
                    report = json.loads(line)
                except (ValueError, RecursionError):
                    continue
                if isinstance(report, dict) and report.get("class") == "TPV":
                    self._handle_report(report)

    def _handle_report(self, report: dict[str, Any]) -> None:
        self._without_fix = SEARCHING
        if report.get("mode") not in (MODE_2D, MODE_3D) or report.get("status") in UNMEASURED:
            self._last = None
        elif fix := read_fix(report):
            self._last = fix, time.monotonic()
            # Only with a fix: before one, a receiver reports its own guess of the time.
            with suppress(KeyError, TypeError, ValueError, HardwareError):
                self._clock.set(datetime.fromisoformat(report["time"]), TimeSource.GPS)


def read_fix(report: dict[str, Any]) -> Position | None:
    """The position in a time-position-velocity report, of which any field may be absent."""

    def number(key: str, low: float, high: float) -> float | None:
        value = report.get(key)
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return float(report[key]) if is_number and low <= report[key] <= high else None

    latitude, longitude = number("lat", -90, 90), number("lon", -180, 180)
    # Some receivers say "0, 0" for "nowhere", and no tree grows there.
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    altitude = number("altMSL", *ALTITUDE_METRES) if report.get("mode") == MODE_3D else None
    return Position(latitude, longitude, altitude, number("eph", *ACCURACY_METRES))
