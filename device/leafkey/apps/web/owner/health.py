"""The page on the device's health, and setting its clock."""

import threading
import time
from collections.abc import Iterator
from datetime import datetime

from flask import Blueprint, current_app, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from leafkey.apps.web.device import Device, device
from leafkey.apps.web.owner.sessions import done, owners_page
from leafkey.core.errors import LeafkeyError
from leafkey.core.language import _, current_language, using
from leafkey.hardware.camera import Camera, CameraState
from leafkey.hardware.health import read_health
from leafkey.storage.backup import damage
from leafkey.storage.journal.journal import Usage

blueprint = Blueprint("health", __name__)

_BLACK_MEAN, _BLACK_BRIGHTEST = 14, 56
"""The mean and the brightest level, of 255, below both of which a picture shows nothing."""
_FULL_SHARE = 0.9
"""The share of the quota from which it is nearly full. Dropping photos stays just below it."""
_WAIT_SECONDS = 3.0


class _DamageCheck:
    """A check of all that is stored, which runs on a thread since it can take minutes."""

    def __init__(self, here: Device) -> None:
        self._here, self._lock = here, threading.Lock()
        self._thread: threading.Thread | None = None
        self._found: list[str] = []
        self._due = 0.0

    def findings(self) -> tuple[list[str], bool]:
        """What the last check found, and whether one is still running."""
        with self._lock:
            if not (self._thread and self._thread.is_alive()) and time.monotonic() >= self._due:
                self._thread = threading.Thread(
                    target=self._check, args=[current_language()], name="checksums", daemon=True
                )
                self._thread.start()
        assert self._thread
        self._thread.join(_WAIT_SECONDS)
        return self._found, self._thread.is_alive()

    def _check(self, language: str) -> None:
        started = time.monotonic()
        with using(language):
            try:
                self._found = damage(self._here.journal, self._here.library)
            except LeafkeyError as error:
                self._found = [str(error), *self._here.library.store.damage()]
        # A slow check is not repeated for each look at the page.
        seconds = time.monotonic() - started
        self._due = time.monotonic() + 10 * seconds * (seconds > _WAIT_SECONDS)


@blueprint.get("/")
def show() -> str:
    here = device()
    board, moment = read_health(here.journal.folder), here.clock.now()
    flora = here.library.flora  # Its notice is empty until it has loaded.
    try:
        usage = here.journal.usage()
    except LeafkeyError:
        usage = None  # The journal's notice says why.
    damaged, is_checking = current_app.extensions.setdefault("check", _DamageCheck(here)).findings()
    notice = here.library.notice
    warnings = (
        *_camera_warnings(here.camera),
        here.channel.state.storage_fault if here.channel else "",
        here.journal.notice,
        *(_quota_warnings(usage) if usage else ()),
        notice,
        *(fault for fault in damaged if fault not in notice),
        "" if moment.trusted else _("the clock has not been set since the device started"),
        *board.warnings,
    )
    return render_template(
        "owner/health.html",
        warnings=[warning for warning in dict.fromkeys(warnings) if warning],
        is_checking=is_checking,
        board=board,
        camera=here.camera.status,
        usage=usage,
        time=moment.time.astimezone(),
        time_source=moment.source,
        flora_name=here.library.chosen,
        flora=flora,
        site=here.library.site_species,
    )


@blueprint.post("/clock")
def set_clock() -> ResponseReturnValue:
    try:
        when = datetime.fromisoformat(request.form["time"])
    except ValueError:
        raise BadRequest(_("the browser sent no time; turn on JavaScript and try again")) from None
    device().clock.set(when)
    return done(_("The clock is set."), owners_page(request.form.get("back", ""), url_for(".show")))


def _camera_warnings(camera: Camera) -> Iterator[str]:
    status, frame = camera.status, camera.latest
    if status.state in (CameraState.MISSING, CameraState.STUCK):
        yield status.detail or _("the camera gives no picture; check its cable")
    elif frame:
        # Thinned, so that a few hot pixels seldom count.
        levels = frame.picture[::16, ::16]
        if levels.mean() < _BLACK_MEAN and (levels > _BLACK_BRIGHTEST).mean() < 0.001:
            yield _("the camera's picture is black; take off the lens cap, or light the leaf")


def _quota_warnings(usage: Usage) -> Iterator[str]:
    if not usage.quota_bytes or usage.used_bytes < _FULL_SHARE * usage.quota_bytes:
        return
    if usage.dropped_photos or usage.dropped_finds:
        yield _(
            "the quota is full, and the oldest unconfirmed finds are losing their photos; "
            "export and delete some finds, or raise quota_megabytes in the settings"
        )
    else:
        yield _(
            "the quota is nearly full, and the oldest unconfirmed finds will soon lose their "
            "photos; export and delete some finds, or raise quota_megabytes in the settings"
        )
