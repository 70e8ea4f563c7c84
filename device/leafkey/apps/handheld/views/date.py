"""Setting the date and time with the buttons."""

import calendar
from datetime import datetime
from functools import partial

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import FIELDS, Dial
from leafkey.apps.handheld.views.view import Back, Destination, Task, View
from leafkey.core.language import _
from leafkey.hardware.clock import EARLIEST, LATEST
from leafkey.presentation.wording import date_and_time

ORDER = tuple(FIELDS)


class SettingDate(View):
    """The view that sets the local time. Each field goes round without carrying into the next."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        now = context.monitor.moment.time
        start = now if EARLIEST <= now < LATEST else EARLIEST.replace(day=2)
        self._time = start.astimezone().replace(second=0, microsecond=0, tzinfo=None)
        self._field = 0

    def screen(self) -> Dial:
        ok = _("Set") if self._field == len(ORDER) - 1 else _("Next")
        zone = self._time.astimezone().tzname() or ""
        return Dial(
            self._time, ORDER[self._field], zone, keys=Keys(_("Change"), _("Change"), ok, _("Back"))
        )

    def move(self, step: int) -> Destination:
        self._time = _stepped(self._time, ORDER[self._field], -step)
        return None

    def back(self) -> Destination:
        if not self._field:
            return Back()
        self._field -= 1
        return None

    def ok(self) -> Destination:
        if self._field < len(ORDER) - 1:
            self._field += 1
            return None
        when = self._time.astimezone()

        def announce(done: None) -> Destination:
            self.context.notices.say(_("Set to {time}").format(time=date_and_time(when)))
            return Back()

        return Task(_("Saving"), partial(self.context.clock.set, when), announce, meanwhile=Back())


def _stepped(time: datetime, field: str, step: int) -> datetime:
    values = {name: getattr(time, name) for name in ORDER}
    allowed = {
        "year": range(EARLIEST.year, LATEST.year),
        "month": range(1, 13),
        "day": range(1, calendar.monthrange(time.year, time.month)[1] + 1),
        "hour": range(24),
        "minute": range(60),
    }[field]
    values[field] = allowed[(values[field] - allowed.start + step) % len(allowed)]
    values["day"] = min(values["day"], calendar.monthrange(values["year"], values["month"])[1])
    return datetime(**values)
