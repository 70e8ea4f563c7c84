from datetime import UTC, datetime, timedelta, timezone
from types import SimpleNamespace

import pytest

from leafkey.core.errors import HardwareError
from leafkey.hardware import clock as clock_module
from leafkey.hardware.clock import Clock, Moment, TimeSource
from leafkey.hardware.host import PretendHost

LAST_SHUTDOWN = datetime(2026, 3, 1, 17, tzinfo=UTC)
TODAY = datetime(2026, 6, 14, 9, 30, tzinfo=UTC)


class Pi:
    """A board that wakes at the time it was switched off."""

    CLOCK_MONOTONIC = 1

    def __init__(self, root):
        self.root, self.host = root, PretendHost()
        self.system_time, self.uptime = LAST_SHUTDOWN.timestamp(), 20.0
        self.write("proc/sys/kernel/random/boot_id", "first")

    def time(self):
        return self.system_time

    def clock_gettime(self, _):
        return self.uptime

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def start_service(self):
        return Clock(self.root / "data", self.host, self.root)


@pytest.fixture
def pi(tmp_path, monkeypatch):
    monkeypatch.setattr(clock_module, "time", pi := Pi(tmp_path))
    return pi


def test_a_plausible_time_that_nothing_vouches_for_is_not_trusted(pi):
    now = pi.start_service().now()
    assert (now.time, now.trusted) == (LAST_SHUTDOWN, False)


def test_a_set_time_runs_on_whatever_the_system_clock_does(pi):
    clock = pi.start_service()
    clock.set(TODAY.astimezone(timezone(timedelta(hours=2))))
    assert pi.host.time == TODAY
    pi.uptime += 600
    pi.system_time = 0
    assert clock.now() == Moment(TODAY + timedelta(minutes=10), TimeSource.USER)


def test_a_set_time_outlives_the_service_but_not_the_boot(pi):
    pi.start_service().set(TODAY)
    assert pi.start_service().now() == Moment(TODAY, TimeSource.USER)
    pi.write("proc/sys/kernel/random/boot_id", "second")
    assert not pi.start_service().now().trusted


def test_setting_works_with_no_privilege_and_no_disk(pi):
    def refuse(_):
        raise HardwareError("cannot set the clock")

    pi.host = SimpleNamespace(set_time=refuse)
    pi.write("data", "a file where the folder should be")
    clock = pi.start_service()
    clock.set(TODAY)
    assert clock.now() == Moment(TODAY, TimeSource.USER)


@pytest.mark.parametrize(
    "damage",
    ["", "[]", "{}", "\0\0\0"]
    + [
        f'{{"boot": "first", "booted_at": {value}, "source": "user"}}'
        for value in ("0", "1e99", "NaN", '"noon"')
    ],
)
def test_a_damaged_record_only_loses_the_trust(pi, damage):
    pi.write("data/clock.json", damage)
    assert pi.start_service().now() == Moment(LAST_SHUTDOWN, TimeSource.UNKNOWN)


def test_network_time_overrules_the_user_and_says_so(pi):
    clock = pi.start_service()
    clock.set(TODAY - timedelta(days=1))
    pi.system_time = TODAY.timestamp()
    pi.write("run/systemd/timesync/synchronized", "")
    clock.set(TODAY + timedelta(seconds=50))
    with pytest.raises(HardwareError, match="already set from the network"):
        clock.set(TODAY + timedelta(hours=1))
    assert clock.now() == Moment(TODAY, TimeSource.NETWORK)


def test_a_receiver_that_repeats_the_time_sets_the_system_once(pi):
    clock = pi.start_service()
    for second in range(5):
        clock.set(TODAY + timedelta(seconds=second), TimeSource.GPS)
        pi.uptime += 1
    assert (pi.host.time, clock.now().source) == (TODAY, TimeSource.GPS)


@pytest.mark.parametrize(
    ("chip", "source"), [(LAST_SHUTDOWN.timestamp(), TimeSource.RTC), (20, TimeSource.UNKNOWN)]
)
def test_a_clock_chip_counts_only_if_its_battery_kept_it_going(pi, chip, source):
    pi.write("sys/class/rtc/rtc0/since_epoch", f"{chip:.0f}\n")
    assert pi.start_service().now().source is source


@pytest.mark.parametrize("year", [1, 1970, 2006, 2100, 9999])
def test_an_absurd_date_is_refused(pi, year):
    clock = pi.start_service()
    with pytest.raises(HardwareError, match="from 2025 to 2099"):
        clock.set(TODAY.replace(year=year))
    assert not clock.now().trusted


def test_nothing_can_vouch_for_the_year_2110(pi):
    pi.system_time = datetime(2110, 1, 1, tzinfo=UTC).timestamp()
    pi.write("sys/class/rtc/rtc0/since_epoch", f"{pi.system_time:.0f}")
    pi.write("run/systemd/timesync/synchronized", "")
    clock = pi.start_service()
    assert not clock.now().trusted
    clock.set(TODAY)
    assert clock.now() == Moment(TODAY, TimeSource.USER)
