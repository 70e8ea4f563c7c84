"""A view, and the destinations that it can answer with."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.frame import ScreenContent
from leafkey.apps.handheld.workers import Lane
from leafkey.core.keys import Key

T = TypeVar("T")

Destination: TypeAlias = "View | Back | Home | Task[Any] | PowerOff | Stop | None"
"""What follows a press. A view opens on top of the present one, and None stays put."""


class Unsaved(Generic[T]):
    """A find or a lesson that exists only in memory, with the call that puts it on the card."""

    def __init__(self, warning: str, save: Callable[[], T]) -> None:
        self.warning = warning
        """A sentence that says what has not been saved."""
        self._save = save
        self._lock = threading.Lock()
        self._saved: list[T] = []

    @property
    def is_saved(self) -> bool:
        return bool(self._saved)

    def save(self) -> T:
        """Saves it once, however many threads ask. After a failure it may be called again."""
        with self._lock:
            if not self._saved:
                self._saved.append(self._save())
            return self._saved[0]


@dataclass(frozen=True)
class Back:
    """The destination that closes the present view, or all above `to`, and may `then` go on."""

    then: Destination = None
    to: "View | None" = None


@dataclass(frozen=True)
class Home:
    """The destination that closes all down to the viewfinder or unsaved work, and may go on."""

    then: Destination = None


@dataclass(frozen=True)
class Task(Generic[T]):
    """Slow work, done on another thread while the screen shows `label`.

    If it raises, the user is told why and can try again. Back stops the waiting.
    """

    label: str
    work: Callable[[], T]
    then: Callable[[T], Destination]
    lane: Lane = Lane.ANSWERS
    meanwhile: Back | Home | None = None
    """Where back leads while the work carries on. It is set only for work that must finish."""
    screen: ScreenContent | None = None
    """The screen to show in place of the view, for a long wait."""
    saves: Unsaved[T] | None = None
    """The find or lesson that `work` saves, and that a failure would leave unsaved."""


@dataclass(frozen=True)
class PowerOff:
    """The destination that offers to power off, with whatever is unsaved in any view."""

    idle: bool = False
    """Whether nobody is there to answer, so that the offer is taken unless it is refused."""


@dataclass(frozen=True)
class Stop:
    """The destination that ends the main loop."""

    fault: str = ""
    """The reason why only a new process can go on; empty for an orderly end."""


class View(ABC):
    """The logic of one step: it describes its screen, and answers a press with a destination."""

    def __init__(self, context: AppContext) -> None:
        self.context = context

    @abstractmethod
    def screen(self) -> ScreenContent: ...

    def press(self, key: Key) -> Destination:
        if key is Key.OK:
            return self.ok()
        if key is Key.BACK:
            return self.back()
        return self.move(-1 if key is Key.UP else 1)

    def ok(self) -> Destination:
        return None

    def back(self) -> Destination:
        return Back()

    def move(self, step: int) -> Destination:
        """Answers a press of up, for which `step` is -1, or of down, for which it is 1."""
        return None

    def update(self) -> Destination:
        """Keeps the view up to date, on every turn of the main loop while it is on top."""
        return None

    def leave(self) -> None:  # noqa: B027
        """Stops the view's own work when it is no longer on top. It may be shown again later."""

    def closed(self, then: Destination = None) -> Back:
        """The destination that closes this view and all above it, even if it holds unsaved work."""
        return Back(Back(then), to=self)

    @property
    def unsaved(self) -> Unsaved[Any] | None:
        """The work that would be lost with this view, if there is any."""
        return None

    @property
    def back_loses_work(self) -> bool:
        """Whether back drops something here, so that a double press must count as one."""
        return self.unsaved is not None

    @property
    def busy(self) -> bool:
        """Whether it is waiting for work of its own, so that the device is not idle."""
        return False

    @property
    def settled(self) -> bool:
        """Whether its screen is final, short of a press or a change in the world."""
        return not self.busy
