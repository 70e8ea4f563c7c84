"""Periodic checks of the board, the clock, the journal and the flora."""

import logging
import time
from concurrent.futures import Future
from dataclasses import dataclass

from leafkey.apps.handheld.notices import Notices
from leafkey.apps.handheld.workers import Lane, Workers
from leafkey.core.errors import LeafkeyError
from leafkey.core.language import _
from leafkey.hardware.clock import Moment, Timekeeper, TimeSource
from leafkey.hardware.health import Health, read_health
from leafkey.presentation.wording import date_and_time
from leafkey.storage.journal import Journal, Survey
from leafkey.storage.library import FloraLibrary

log = logging.getLogger(__name__)

CHECK_SECONDS = 5.0
JUMP_SECONDS = 60.0


@dataclass(frozen=True)
class Reading:
    """The result of one check of the device."""

    health: Health
    warnings: tuple[str, ...]
    survey: Survey | None = None


class DeviceMonitor:
    """The source of a reading every few seconds. It announces each warning as it first appears."""

    def __init__(
        self,
        journal: Journal,
        library: FloraLibrary,
        clock: Timekeeper,
        workers: Workers,
        notices: Notices,
    ) -> None:
        self.reading: Reading | None = None
        self.moment = clock.now()
        self._journal, self._library, self._clock = journal, library, clock
        self._workers, self._notices = workers, notices
        self._moment_at = time.monotonic()
        self._due = 0.0
        self._taking: Future[Reading] | None = None

    def update(self) -> None:
        """Takes in a finished reading, and starts the next one if it is due."""
        now = time.monotonic()
        self._follow_clock(self._clock.now(), now)
        if self._taking and self._taking.done():
            reading, self._taking = self._taking.result(), None
            for warning in reading.warnings:
                if not self.reading or warning not in self.reading.warnings:
                    self._notices.warn(warning)
            self.reading = reading
        if not self._taking and now >= self._due:
            self._due = now + CHECK_SECONDS
            self._taking = self._workers.submit(Lane.MONITOR, self._read)

    def read_again(self) -> None:
        """Brings the next reading forward to now."""
        self._due = 0.0

    def _follow_clock(self, moment: Moment, now: float) -> None:
        slip = (moment.time - self.moment.time).total_seconds() - (now - self._moment_at)
        if abs(slip) > JUMP_SECONDS and moment.source is not TimeSource.USER:
            when = date_and_time(moment.time.astimezone())
            self._notices.warn(_("the clock jumped to {time}").format(time=when))
        self.moment, self._moment_at = moment, now

    def _read(self) -> Reading:
        try:
            health = read_health(self._journal.folder)
            warnings = (self._journal.notice, self._flora_notice(), *health.warnings)
        except Exception as error:
            if not self.reading or self.reading.health != Health():
                log.exception("cannot check the device")
            return Reading(
                Health(), (_("cannot check the device: {error}").format(error=repr(error)),)
            )
        return Reading(health, tuple(filter(None, warnings)), self._journal.surveys.current)

    def _flora_notice(self) -> str:
        try:
            self._library.recogniser  # noqa: B018 (loading it is the check)
        except LeafkeyError as error:
            return str(error)
        return self._library.notice
