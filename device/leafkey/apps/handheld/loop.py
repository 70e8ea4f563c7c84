"""The main loop: take a press, let the view move on, draw it, and tell the watchdog."""

import time
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.navigator import Navigator
from leafkey.apps.handheld.screens.frame import PanelState
from leafkey.apps.handheld.screens.splash import Splash
from leafkey.apps.handheld.views.home import Identifying
from leafkey.apps.handheld.views.result import Result
from leafkey.apps.handheld.views.view import Back, Home, PowerOff, Stop
from leafkey.apps.handheld.workers import Lane
from leafkey.core.errors import HardwareError
from leafkey.core.keys import Key, Press
from leafkey.core.process import Watchdog
from leafkey.hardware.camera import CameraState

TURN_SECONDS = 0.25
# A press ends the wait at once. This only bounds how long a signal and the watchdog wait.
SLEEPING_TURN_SECONDS = 2.0


class Handheld:
    """The handheld's main loop.

    `press`, `drop_answer` and `stop` are for any thread, and the rest for the loop's own.
    """

    def __init__(self, context: AppContext) -> None:
        self.dim_after = self.sleep_after = self.power_off_after = 0.0
        """The idle seconds until it dims, sleeps and offers to power off; 0 for never."""
        self.hotspot_off_after = 0.0
        """The seconds with no page opened until the hotspot goes off; 0 for never."""
        self.reading_seconds = 0.5
        """How long a press's outcome must be on the screen before the same key counts again."""
        self.panel_state = PanelState(Splash())
        self._context = context
        self._navigator = Navigator(context, Identifying(context))
        self._presses: deque[tuple[Press, float]] = deque()
        self._watchdog = Watchdog()
        self._status = ""
        self._asleep = self._dropping = False
        self._active_at = self._shown_at = time.monotonic()
        self._shown = self._navigator.view
        self._last_key: Key | None = None
        self._hotspot_stopping: Future[None] | None = None
        context.workers.wakeup.set()

    def press(self, press: Press) -> None:
        """Queues a press for the loop."""
        self._presses.append((press, time.monotonic()))
        self._context.workers.wakeup.set()

    def stop(self) -> None:
        """Makes `run` return. It takes no lock, so a signal handler may call it."""
        self._navigator.stop = Stop()

    def drop_answer(self) -> None:
        """Goes back to the viewfinder without asking, if an answer is on the screen."""
        self._dropping = True
        self._context.workers.wakeup.set()

    @property
    def settled(self) -> bool:
        """Whether the screen shows all that the presses so far will lead to."""
        navigator = self._navigator
        idle = not self._presses and not navigator.working
        return idle and navigator.view.settled and self._context.monitor.reading is not None

    def run(self, script: Iterable[Press] | None = None) -> None:
        """Runs until it is stopped, or its recording or script ends.

        A script's presses are made in turn, each once the screen has settled.
        """
        presses = None if script is None else iter(script)
        if presses:
            self.reading_seconds = 0
        self._watchdog.ready()
        try:
            while not self._navigator.stop:
                self.turn()
                if not self.settled:
                    continue
                if presses and (press := next(presses, None)):
                    self.press(press)
                elif presses or self._context.camera.status.state is CameraState.ENDED:
                    break
        finally:
            self.close()
        if (stop := self._navigator.stop) and stop.fault:
            raise HardwareError(stop.fault)

    def turn(self) -> None:
        """Runs the loop once: waits for something to happen, takes one press, and draws."""
        wakeup = self._context.workers.wakeup
        # One press a turn, so that each acts on a screen that has been drawn.
        if not self._presses:
            wakeup.wait(SLEEPING_TURN_SECONDS if self._asleep else TURN_SECONDS)
        wakeup.clear()
        now, navigator = time.monotonic(), self._navigator
        if 0 < self.power_off_after <= now - max(self._active_at, self._context.pages.last_use):
            self._active_at = now
            navigator.open(PowerOff(idle=True))
        if self._presses or navigator.working or navigator.view.busy:
            self._active_at = now
        if self._dropping and not navigator.working:
            # Another leaf has been laid, so the next press is no double of the last.
            self._dropping, self._last_key = False, None
            if isinstance(navigator.view, Result):
                navigator.open(Back(Home()))
        elif self._presses:
            self._take(*self._presses.popleft())
        self._stop_idle_hotspot(now)
        idle = now - self._active_at
        self._sleep(0 < self.sleep_after <= idle)
        if not self._asleep:
            self._context.monitor.update()
            navigator.update()
            self._draw(dimmed=0 < self.dim_after <= idle)
        self._report()

    def close(self) -> None:
        """Stops the workers, once saving and long tasks have finished."""
        self._watchdog.stopping()
        self._navigator.close()
        self._context.workers.close()
        self._context.pages.close()

    def _take(self, press: Press, pressed_at: float) -> None:
        """Acts on a press, unless it only wakes the device or is the second of a double press."""
        again, self._last_key = press.key is self._last_key, press.key
        unread = max(0, pressed_at - self._shown_at) < self.reading_seconds
        if not self._asleep and not (again and unread and self._commits(press)):
            self._shown_at = pressed_at
            self._context.notices.dismiss()
            self._navigator.press(press)

    def _commits(self, press: Press) -> bool:
        """Whether a press does more than scroll, or go back with nothing lost."""
        if press.key is Key.BACK:
            return not press.held and self._shown.back_loses_work
        keys = self.panel_state.screen.keys
        return press.key is Key.OK or keys.up != keys.down

    def _stop_idle_hotspot(self, now: float) -> None:
        pages, workers = self._context.pages, self._context.workers
        if self._hotspot_stopping and self._hotspot_stopping.done():
            error, self._hotspot_stopping = self._hotspot_stopping.exception(), None
            if error:
                self._context.notices.warn(str(error))
        elif pages.hotspot and 0 < self.hotspot_off_after <= now - pages.last_use:
            self._hotspot_stopping = self._hotspot_stopping or workers.submit(
                Lane.NETWORK, pages.stop_hotspot
            )

    def _sleep(self, asleep: bool) -> None:
        """Stops or starts the camera and the panel. Every view stays as it is."""
        camera = self._context.camera
        if asleep == self._asleep or not camera.live:
            return
        self._asleep, self._shown_at = asleep, time.monotonic()
        self._context.display.blank(asleep)
        if asleep:
            self._navigator.view.leave()
            camera.pause()
        else:
            camera.resume()

    def _draw(self, dimmed: bool) -> None:
        was_busy = self.panel_state.busy
        try:
            self.panel_state = self._navigator.panel_state()
            self._context.display.present(self.panel_state, dimmed)
        except Exception as error:
            self._navigator.abandon_view(error)
            self.panel_state = self._navigator.panel_state()
            self._context.display.present(self.panel_state, dimmed)
        if was_busy or self._navigator.view is not self._shown:
            self._shown, self._shown_at = self._navigator.view, time.monotonic()

    def _report(self) -> None:
        self._watchdog.pulse()
        camera = self._context.camera.status
        status = self._context.display.fault or f"camera {camera.state}: {camera.detail}".strip(
            ": "
        )
        if status != self._status:
            self._status = status
            self._watchdog.status(status)
