"""How each part of the device is doing, kept up to date while it is open."""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import version

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.listing import Row
from leafkey.apps.handheld.views.dialogues import Choice, Choices, tell
from leafkey.apps.handheld.views.view import Destination
from leafkey.apps.handheld.views.viewfinder import NO_PICTURE
from leafkey.core.language import N_, _
from leafkey.hardware.camera import CameraState
from leafkey.hardware.clock import TimeSource
from leafkey.hardware.health import HOT_CELSIUS, LOW_SPACE_BYTES, Alarm, Health
from leafkey.presentation.wording import capitalised, coordinates, date_and_time, sentence, storage

TIME_SOURCES = {
    TimeSource.NETWORK: N_("Time from the network"),
    TimeSource.GPS: N_("Time from GPS"),
    TimeSource.RTC: N_("Time from the clock chip"),
    TimeSource.USER: N_("Time set by hand"),
    TimeSource.UNKNOWN: N_("Date not set"),
}
CAMERA_STATES = {
    CameraState.STARTING: N_("Starting the camera…"),
    CameraState.RUNNING: N_("Camera running"),
}
CAMERA_OFF = N_("Camera stopped")
SUPPLY = {
    Alarm.NEVER: N_("Voltage is good"),
    Alarm.EARLIER: N_("Voltage has dipped"),
    Alarm.NOW: N_("Voltage is low"),
    None: N_("Not measured"),
}


class StatusView(Choices):
    """A list with a row for each part of the device, and one for each warning."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, _("Status"), (), _("Read"))
        self._version = version("leafkey")
        self.update()

    def update(self) -> Destination:
        self.choices = [
            Choice(
                row,
                partial(tell, self.context, row.icon or Icon.INFO, row.label, row.detail, row.tone),
            )
            for row in self._rows()
        ]
        return self.move(min(0, len(self.choices) - 1 - self.chosen))

    def _rows(self) -> Iterator[Row]:
        context = self.context
        camera, fix, moment = context.camera.status, context.locator.fix, context.monitor.moment
        reading = context.monitor.reading
        health = reading.health if reading else Health()
        if camera.state in NO_PICTURE:
            yield _row(_("No camera"), sentence(camera.detail), Icon.CAMERA, True)
        else:
            yield _row(_(CAMERA_STATES.get(camera.state, CAMERA_OFF)), camera.detail, Icon.CAMERA)
        place = coordinates(fix.latitude, fix.longitude) if fix else _("Finds get no position")
        yield _row(capitalised(context.locator.status), place, Icon.PIN)
        now = date_and_time(moment.time.astimezone())
        yield _row(_(TIME_SOURCES[moment.source]), now, Icon.CLOCK, not moment.trusted)
        free, heat = health.free_bytes, health.temperature
        space = _("Not measured") if free is None else _("{space} free").format(space=storage(free))
        yield _row(_("Storage"), space, Icon.CARD, free is not None and free < LOW_SPACE_BYTES)
        degrees = _("Not measured") if heat is None else f"{heat:.0f} °C"
        yield _row(_("Temperature"), degrees, Icon.HEAT, (heat or 0) >= HOT_CELSIUS)
        dipped = health.undervoltage in (Alarm.EARLIER, Alarm.NOW)
        yield _row(_("Power supply"), _(SUPPLY[health.undervoltage]), Icon.BOLT, dipped)
        for warning in reading.warnings if reading else ():
            yield _row(_("Warning"), sentence(warning), Icon.WARNING, True)
        if context.pages.address:
            yield _row(_("Owner's pages"), context.pages.address, Icon.BOOK)
        yield _row(f"leafkey {self._version}", health.model or "", Icon.LEAF)


def _row(label: str, detail: str, icon: Icon, worrying: bool = False) -> Row:
    if worrying:
        return Row(label, detail, Icon.WARNING, tone=Tone.DOUBT, sample=True)
    return Row(label, detail, icon, sample=True)
