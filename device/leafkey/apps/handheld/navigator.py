"""Following the destinations that views return, and surviving whatever they raise."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.frame import PanelState
from leafkey.apps.handheld.views.failure import FailedTask, failed_view
from leafkey.apps.handheld.views.power import IdleCountdown, PowerQuestion
from leafkey.apps.handheld.views.view import Back, Destination, Home, PowerOff, Stop, Task, View
from leafkey.core.keys import Key, Press
from leafkey.core.language import _

# From here on a wait shows its seconds, so that it cannot pass for a hang.
PATIENCE_SECONDS = 3


@dataclass(frozen=True)
class _Running:
    task: Task[Any]
    future: Future[Any]
    since: float = field(default_factory=time.monotonic)


class Navigator:
    """A stack of views, and the tasks that they have started."""

    def __init__(self, context: AppContext, home: View) -> None:
        self.stop: Stop | None = None
        self._context = context
        self._views = [home]
        self._awaited: _Running | None = None
        self._left_running: list[_Running] = []

    @property
    def view(self) -> View:
        return self._views[-1]

    @property
    def working(self) -> bool:
        return bool(self._awaited or self._left_running)

    def open(self, destination: Destination) -> None:
        self._go(destination)

    def press(self, press: Press) -> None:
        if self._awaited:
            if press.key is Key.BACK:
                self._stop_waiting(self._awaited)
        elif press == Press(Key.BACK, held=True) and not isinstance(self.view, PowerQuestion):
            self._go(PowerOff())
        else:
            self._attempt(lambda: self.view.press(press.key))

    def update(self) -> None:
        """Acts on any task that has finished, and then gives the top view its turn."""
        if (awaited := self._awaited) and awaited.future.done():
            self._awaited = None
            self._attempt(lambda: self._outcome(awaited, attended=True))
        if self._awaited:
            return
        if done := next((each for each in self._left_running if each.future.done()), None):
            self._left_running.remove(done)
            self._attempt(lambda: self._outcome(done, attended=False))
        try:
            self._go(self.view.update())
        except Exception as error:
            self.abandon_view(error)

    def panel_state(self) -> PanelState:
        notice = self._context.notices.current()
        if not self._awaited:
            return PanelState(self.view.screen(), notice)
        task, waited = self._awaited.task, int(time.monotonic() - self._awaited.since)
        label = task.label if waited < PATIENCE_SECONDS else f"{task.label}, {waited} s"
        return PanelState(task.screen or self.view.screen(), notice, label)

    def abandon_view(self, error: Exception) -> None:
        """Closes a view that has raised, and says so. The views beneath it keep their work."""
        if self._awaited:
            self._stop_waiting(self._awaited)
        if len(self._views) > 1:
            self._views.pop().leave()
        self._go(failed_view(self._context, error))

    def close(self) -> None:
        self.view.leave()

    def _attempt(self, step: Callable[[], Destination]) -> None:
        try:
            self._go(step())
        except Exception as error:
            self._go(failed_view(self._context, error))

    def _go(self, destination: Destination) -> None:
        match destination:
            case View():
                self.view.leave()
                self._views.append(destination)
            case Back(then, to):
                self._keep(self._views.index(to) + 1 if to else len(self._views) - 1)
                self._go(then)
            case Home(then):
                holders = (at for at, view in enumerate(self._views) if view.unsaved)
                self._keep(max(holders, default=0) + 1)
                self._go(then)
            case PowerOff(idle):
                unsaved = [work for view in self._views if (work := view.unsaved)]
                saving = [work for each in self._left_running if (work := each.task.saves)]
                self._go((IdleCountdown if idle else PowerQuestion)(self._context, unsaved, saving))
            case Task():
                self._awaited = self._start(destination)
            case Stop():
                self.stop = destination

    def _keep(self, count: int) -> None:
        self.view.leave()
        del self._views[max(1, count) :]

    def _start(self, task: Task[Any]) -> _Running:
        return _Running(task, self._context.workers.submit(task.lane, task.work))

    def _stop_waiting(self, running: _Running) -> None:
        self._awaited = None
        if running.task.meanwhile:
            self._left_running.append(running)
            self._go(running.task.meanwhile)
            # Translators: {task} is a step such as "Saving".
            text = _("{task} carries on").format(task=running.task.label)
            self._context.notices.say(text, Tone.PLAIN)
        else:
            running.future.cancel()

    def _outcome(self, running: _Running, attended: bool) -> Destination:
        """Where a finished task leads. One that was left running may report, but close nothing."""
        task = running.task
        if not (error := running.future.exception()):
            destination = task.then(running.future.result())
            if attended:
                return destination
            while isinstance(destination, Back | Home):
                destination = destination.then
            return destination if isinstance(destination, View | Stop) else None

        def try_again() -> Destination:
            if attended:
                return Back(task)
            self._left_running.append(self._start(task))
            return Back()

        # The view that held an unattended task's work has closed.
        orphaned = None if attended else task.saves
        return FailedTask(self._context, task.label, error, try_again, orphaned)
