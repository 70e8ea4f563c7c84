from contextlib import closing
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafkey.core.position import Position
from leafkey.core.settings import parse_settings
from leafkey.hardware.clock import FixedClock, Moment, TimeSource
from leafkey.hardware.position import GpsdLocator, open_locator, read_fix
from tests.hardware.fake_gpsd import FakeGpsd
from tests.hardware.waiting import wait_for

KEW = {"mode": 3, "lat": 51.4787, "lon": -0.2956, "altMSL": 9.5, "eph": 4.2}
NEVER = 3600


@pytest.fixture
def gpsd():
    with FakeGpsd() as server:
        yield server


@pytest.fixture
def clock():
    return FixedClock(datetime(2026, 1, 1, tzinfo=UTC), trusted=False)


@pytest.fixture
def locator(gpsd, clock):
    with closing(GpsdLocator(gpsd.address, clock, fresh_for=NEVER, retry_after=0.01)) as locator:
        yield locator


def test_a_fix_gives_the_place_and_the_time(gpsd, locator, clock):
    gpsd.accept()
    gpsd.report(**KEW, time="2026-06-14T09:30:00.000Z")
    assert wait_for(lambda: locator.fix) == Position(51.4787, -0.2956, 9.5, 4.2)
    assert locator.status == "fix, within 4 m"
    wait_for(lambda: clock.now().trusted)
    assert clock.now() == Moment(datetime(2026, 6, 14, 9, 30, tzinfo=UTC), TimeSource.GPS)


def test_the_status_follows_gpsd_starting_searching_and_restarting(gpsd, locator, clock):
    wait_for(lambda: locator.status == "gpsd is not running")
    gpsd.accept()
    wait_for(lambda: locator.status == "no receiver")
    gpsd.report(mode=1, time="2026-06-14T09:30:00.000Z")
    wait_for(lambda: locator.status == "searching")
    gpsd.client.close()
    gpsd.accept()
    gpsd.report(**KEW)
    wait_for(lambda: locator.fix)
    gpsd.report(**KEW | {"mode": 1})
    wait_for(lambda: locator.fix is None)
    assert not clock.now().trusted


def test_an_old_fix_is_not_offered(gpsd, clock):
    with closing(GpsdLocator(gpsd.address, clock, fresh_for=0, retry_after=0.01)) as locator:
        gpsd.accept()
        gpsd.report(**KEW, time="2026-06-14T09:30:00Z")
        wait_for(lambda: clock.now().trusted)
        assert locator.fix is None


def test_rubbish_is_passed_over(gpsd, locator, clock):
    gpsd.accept()
    for line in (b"\xff\xfe", b"[1]", b"null", b"$GPGGA,,", b"[" * 50_000, b"9" * 300_000):
        gpsd.send(line + b"\n")
    for time in ("2006-10-29T09:30:00Z", "2026-06-14T09:30:00", "soon", 5, None):
        gpsd.report(**KEW, time=time)
    gpsd.report(mode=[3], lat={}, lon="x")
    gpsd.report(mode=2, lat=1, lon=2, altMSL=3)
    wait_for(lambda: locator.fix == Position(1, 2))
    assert not clock.now().trusted


@pytest.mark.parametrize(
    "damage", [{"lat": 91}, {"lon": None}, {"lat": True}, {"lat": 0, "lon": 0}]
)
def test_an_impossible_place_is_no_fix(damage):
    assert read_fix(KEW | damage) is None


@given(st.fixed_dictionaries(dict.fromkeys(KEW, st.floats() | st.integers() | st.text(max_size=2))))
def test_any_fix_that_is_read_is_on_earth(report):
    fix = read_fix(report)
    assert fix is None or (abs(fix.latitude) <= 90 and abs(fix.longitude) <= 180)


def test_gpsd_is_left_alone_unless_the_settings_ask(clock):
    locator = open_locator(parse_settings(), clock)
    assert (locator.fix, locator.status) == (None, "no GPS")
