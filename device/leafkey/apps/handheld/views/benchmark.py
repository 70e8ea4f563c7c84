"""Running the benchmark on the device's own camera and panel."""

import threading
from concurrent.futures import CancelledError, Future
from functools import partial

from PIL import Image

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import Row
from leafkey.apps.handheld.screens.message import Message
from leafkey.apps.handheld.views.dialogues import Choice, Choices, tell
from leafkey.apps.handheld.views.view import Back, Destination, View
from leafkey.apps.handheld.workers import Lane
from leafkey.core.arrays import Picture
from leafkey.core.errors import HardwareError
from leafkey.core.language import _
from leafkey.hardware.camera import CameraState

MARKS = {
    True: (Icon.TICK, Tone.GOOD),
    False: (Icon.CROSS, Tone.BAD),
    None: (Icon.GAUGE, Tone.PLAIN),
}
FRAME_SECONDS = 5.0


class Benchmarking(View):
    """The benchmark's view. Leaving it stops the run, which would measure what came next."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._progress = 0.0
        self._running: Future[list[Choice]] | None = None
        self._unwanted = threading.Event()

    def screen(self) -> Message:
        if self._running:
            text, progress = _("The screen may flicker."), round(self._progress, 2)
            return Message(
                Icon.GAUGE, _("Measuring"), text, progress=progress, keys=Keys(back=_("Stop"))
            )
        text = _("Times each step on this board, from the camera to the screen.")
        return Message(Icon.GAUGE, _("Benchmark"), text, keys=Keys(ok=_("Start"), back=_("Back")))

    def ok(self) -> Destination:
        if not self._running:
            self._progress, self._unwanted = 0.0, threading.Event()
            self._running = self.context.workers.submit(
                Lane.LONG_TASKS, partial(self._run, self._unwanted)
            )
        return None

    def update(self) -> Destination:
        if self._running and self._running.done():
            return Back(Choices(self.context, _("Benchmark"), self._running.result(), _("Read")))
        return None

    def leave(self) -> None:
        self._unwanted.set()
        self._running = None

    @property
    def busy(self) -> bool:
        return self._running is not None

    def _run(self, unwanted: threading.Event) -> list[Choice]:
        def progress(share: float) -> None:
            if unwanted.is_set():
                raise CancelledError
            self._progress = share

        def show(image: Image.Image) -> None:
            progress(self._progress)
            self.context.display.show(image)

        camera = self.context.camera
        filming = camera.live and camera.status.state is CameraState.RUNNING
        headlines = self.context.benchmark(
            self.context.library.recogniser,
            capture=self._capture if filming else None,
            show=show,
            progress=progress,
            size=self.context.display.size,
        )
        return [self._choice(*headline) for headline in headlines]

    def _capture(self) -> Picture:
        if not (frame := self.context.camera.read(FRAME_SECONDS)):
            raise HardwareError(_("the camera stopped during the benchmark; check its cable"))
        return frame.picture

    def _choice(self, label: str, value: str, passed: bool | None) -> Choice:
        icon, tone = MARKS[passed]
        row = Row(value, label, icon, tone=tone, sample=True)
        return Choice(row, partial(tell, self.context, icon, value, label, tone))
