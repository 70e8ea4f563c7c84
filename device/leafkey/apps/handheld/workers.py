"""The threads that do everything slow, so that the main loop only ever reads keys and draws."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum, auto
from typing import TypeVar

T = TypeVar("T")


class Lane(Enum):
    """A kind of work with a thread of its own, so that it never waits for another kind."""

    CAMERA = auto()
    GUESSES = auto()
    ANSWERS = auto()
    SECOND_OPINION = auto()
    JOURNAL = auto()
    LONG_TASKS = auto()
    """The lane for teaching, exporting and the benchmark, which can take minutes."""
    NETWORK = auto()
    MONITOR = auto()


class Workers:
    """A thread for each `Lane`."""

    def __init__(self) -> None:
        self.wakeup = threading.Event()
        """The event that is set whenever the main loop has something to look at."""
        self._lanes = {lane: ThreadPoolExecutor(1, lane.name.lower()) for lane in Lane}

    def submit(self, lane: Lane, work: Callable[[], T]) -> Future[T]:
        future = self._lanes[lane].submit(work)
        future.add_done_callback(lambda _: self.wakeup.set())
        return future

    def finish(self, *lanes: Lane) -> None:
        """Blocks until those lanes have done all that they were given so far."""
        for lane in lanes:
            self._lanes[lane].submit(lambda: None).result()

    def close(self) -> None:
        """Lets saving and long tasks finish, and drops whatever else has not begun."""
        for lane, thread in self._lanes.items():
            thread.shutdown(cancel_futures=lane not in (Lane.JOURNAL, Lane.LONG_TASKS))
