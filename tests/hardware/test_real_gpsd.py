"""The locator against the real gpsd, on loopback.

The receiver is on a pseudo-terminal, whose time gpsd never offers to this machine's NTP daemon.
"""

import itertools
import os
import socket
import subprocess
import threading
import tty
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import pytest

from leafkey.hardware.clock import FixedClock, TimeSource
from leafkey.hardware.position import GpsdLocator
from tests.hardware import nmea
from tests.hardware.waiting import wait_for
from tests.programs import program

START = datetime(2026, 6, 14, 9, 30, tzinfo=UTC)
KEW, HOBART = (51.4787, -0.2956), (-42.8656, 147.3303)


class Receiver:
    """Sends a second's sentences every 20 ms, for whatever `says` is."""

    def __init__(self, line):
        self.says = (*KEW, nmea.NONE)
        self.stop = threading.Event()
        self.thread = threading.Thread(target=self.talk, args=(line,))
        self.thread.start()

    def talk(self, line):
        os.set_blocking(line, False)
        for count in itertools.count():
            with suppress(BlockingIOError):
                os.write(line, nmea.second(START + timedelta(seconds=count), *self.says))
            if self.stop.wait(0.02):
                return


@pytest.fixture
def gps():
    command = [program("gpsd"), "-N", "-n", "-b"]
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = spare.getsockname()
    line, port = os.openpty()
    tty.setraw(port)
    receiver, clock = Receiver(line), FixedClock(START, trusted=False)
    with (
        subprocess.Popen([*command, "-S", str(address[1]), os.ttyname(port)]) as gpsd,
        closing(GpsdLocator(address, clock, fresh_for=3600, retry_after=0.02)) as locator,
    ):
        yield receiver, locator, clock
        gpsd.kill()
    receiver.stop.set()
    receiver.thread.join()
    os.close(line)
    os.close(port)


def is_at(locator, place):
    fix = locator.fix
    return fix and fix.altitude and (fix.latitude, fix.longitude) == pytest.approx(place, abs=1e-6)


def test_a_walk_from_no_fix_to_a_fix_and_under_the_trees(gps):
    receiver, locator, clock = gps
    wait_for(lambda: locator.status == "searching")
    assert not clock.now().trusted
    for place, kind in ((KEW, nmea.MEASURED), (HOBART, nmea.DIFFERENTIAL)):
        receiver.says = (*place, kind)
        wait_for(lambda place=place: is_at(locator, place))
    assert locator.fix.altitude == 9.5
    assert 0 < locator.fix.accuracy < 50
    assert clock.now().source is TimeSource.GPS
    assert timedelta(0) < clock.now().time - START < timedelta(hours=3)
    receiver.says = (*HOBART, nmea.NONE)
    wait_for(lambda: locator.fix is None)


@pytest.mark.parametrize("kind", [nmea.DEAD_RECKONED, nmea.ENTERED, nmea.SIMULATED])
def test_a_position_that_no_satellite_gave_is_never_a_fix(gps, kind):
    receiver, locator, _ = gps
    receiver.says = (*KEW, nmea.MEASURED)
    wait_for(lambda: is_at(locator, KEW))
    receiver.says = (*HOBART, kind)
    wait_for(lambda: not is_at(locator, KEW))
    for _ in range(100):
        assert (locator.fix, locator.status) == (None, "searching")
        receiver.stop.wait(0.003)
