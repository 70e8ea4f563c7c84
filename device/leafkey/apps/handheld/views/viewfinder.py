"""The live picture, for any view that takes one."""

from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TypeVar

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.preview import Preview, preview_of, read_preview
from leafkey.apps.handheld.screens.aiming import PICTURE_SIZE, Aiming
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.frame import ScreenContent
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.message import Message
from leafkey.apps.handheld.views.view import Destination, Stop, Task, View
from leafkey.apps.handheld.workers import Lane
from leafkey.core.errors import NoLeafError
from leafkey.core.language import _
from leafkey.hardware.camera import CameraState
from leafkey.hardware.health import HOT_CELSIUS, LOW_SPACE_BYTES, Alarm
from leafkey.hardware.stills import Slideshow
from leafkey.presentation.wording import sentence

T = TypeVar("T")

# How long a leaf in a recording must lie still before a scripted press takes it.
STEADY_SECONDS = 0.3
NO_PICTURE = (CameraState.MISSING, CameraState.STUCK)


class Viewfinder(View):
    """A view of the live picture. It asks for one frame at a time, so it always has the newest."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.preview: Preview | None = None
        self._status = context.camera.status
        self._looking: Future[Preview | None] | None = None

    @abstractmethod
    def keys(self) -> Keys: ...

    @abstractmethod
    def take(self, seen: Preview) -> Destination: ...

    def aiming(self, screen: Aiming) -> Aiming:
        """The screen with whatever a subclass adds to it."""
        return screen

    def screen(self) -> ScreenContent:
        status = self._status
        if status.state in NO_PICTURE:
            keys = replace(self.keys(), ok="")
            return Message(
                Icon.CAMERA, _("No camera"), sentence(status.detail), Tone.BAD, keys=keys
            )
        moment = self.context.monitor.moment
        screen = Aiming(
            None,
            hint=_("Starting the camera…"),
            time=f"{moment.time.astimezone():%H:%M}" if moment.trusted else "--:--",
            located=self.context.locator.fix is not None,
            badges=self._badges(),
            keys=self.keys(),
        )
        if seen := self.preview:
            hint = _("Hold still") if seen.has_leaf else _("Lay one leaf on plain paper")
            screen = replace(
                screen,
                picture=seen.image,
                has_leaf=seen.has_leaf,
                hint=seen.flaws[0].reason.message() if seen.flaws else hint,
                flawed=bool(seen.flaws),
            )
        elif status.state is CameraState.RUNNING:
            screen = replace(screen, hint="")
        return self.aiming(screen)

    def ok(self) -> Destination:
        camera = self.context.camera
        if self.preview:
            return self._take(self.preview)
        if frame := camera.latest:  # The press came before the first preview.
            work = partial(preview_of, frame, self.context.display.pixels(PICTURE_SIZE))
            return Task(_("Checking"), work, self._take)
        self.context.notices.say(_("The camera has no picture"), Tone.DOUBT)
        return None

    def _take(self, seen: Preview) -> Destination:
        if isinstance(camera := self.context.camera, Slideshow):
            self.preview = self._looking = None
            self.context.workers.submit(Lane.CAMERA, camera.advance)
        return self.take(seen)

    def update(self) -> Destination:
        status = self._status = self.context.camera.status
        if status.state is CameraState.STUCK and self.may_restart():
            return Stop(status.detail)
        if self._looking and self._looking.done():
            looked, self._looking = self._looking, None
            before, self.preview = self.preview, looked.result() or self.preview
            if before and self.preview and self.preview.has_jumped_from(before):
                self.context.notices.drop_refusal()
        if status.state in NO_PICTURE:
            self.preview = None
        self.consider()
        if not self._looking and status.state is not CameraState.ENDED and self.wants_frame():
            size = self.context.display.pixels(PICTURE_SIZE)
            work = partial(read_preview, self.context.camera, size, self.preview)
            self._looking = self.context.workers.submit(Lane.CAMERA, work)
        return None

    def consider(self) -> None:
        """Lets a subclass act on `preview`, once in each turn."""

    def wants_frame(self) -> bool:
        return True

    def may_restart(self) -> bool:
        """Whether a restart would lose nothing."""
        return False

    def leave(self) -> None:
        # By the time it is shown again, the leaf may be another. A recording stands still.
        if self.context.camera.live:
            self.preview = self._looking = None

    @property
    def settled(self) -> bool:
        camera, seen = self.context.camera, self.preview
        if self._status.state in (*NO_PICTURE, CameraState.ENDED):
            return True
        if not seen or camera.live:
            return seen is not None
        return seen.has_leaf and seen.frame.time - seen.arrived >= STEADY_SECONDS

    def _badges(self) -> tuple[tuple[Icon, str, Tone], ...]:
        monitor = self.context.monitor
        badges = [] if monitor.moment.trusted else [(Icon.CLOCK, _("Date not set"))]
        if monitor.reading:
            health = monitor.reading.health
            if health.undervoltage is Alarm.NOW:
                badges.append((Icon.BOLT, _("Low power")))
            if (health.temperature or 0) >= HOT_CELSIUS:
                badges.append((Icon.HEAT, _("Hot")))
            if health.free_bytes is not None and health.free_bytes < LOW_SPACE_BYTES:
                badges.append((Icon.CARD, _("Card nearly full")))
        return tuple((icon, words, Tone.DOUBT) for icon, words in badges)


def try_picture(
    context: AppContext, label: str, work: Callable[[], T], then: Callable[[T], Destination]
) -> Destination:
    """A task whose `NoLeafError` is only a notice, so that the viewfinder stays ready to retry."""

    def attempt() -> T | NoLeafError:
        try:
            return work()
        except NoLeafError as refusal:
            return refusal

    def finish(outcome: T | NoLeafError) -> Destination:
        if not isinstance(outcome, NoLeafError):
            return then(outcome)
        context.notices.say(sentence(str(outcome)), Tone.DOUBT)
        return None

    return Task(label, attempt, finish)
