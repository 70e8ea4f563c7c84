"""Everything that a view can reach."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol

from PIL import Image

from leafkey.apps.handheld.display import Display
from leafkey.apps.handheld.monitor import DeviceMonitor
from leafkey.apps.handheld.notices import Notices
from leafkey.apps.handheld.owner_pages import OwnerPages
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.workers import Lane, Workers
from leafkey.core.arrays import Picture
from leafkey.hardware.camera import Camera
from leafkey.hardware.clock import Timekeeper
from leafkey.hardware.host import Host
from leafkey.hardware.position import Locator
from leafkey.recognition.recogniser import Recogniser
from leafkey.recognition.second_opinion import SecondOpinion, second_opinion
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary

RECENT_NAMES = 4

Headline = tuple[str, str, bool | None]
"""A benchmark's row: a label, a value, and whether it passed if it has a limit."""


class BenchmarkRunner(Protocol):
    """A function from a higher layer that times the device, on a stand-in if `capture` is None."""

    def __call__(
        self,
        recogniser: Recogniser,
        capture: Callable[[], Picture] | None,
        show: Callable[[Image.Image], object],
        progress: Callable[[float], None],
        size: tuple[int, int],
    ) -> list[Headline]:
        """The headlines of one run on a panel of `size` pixels.

        `progress` is told the share that is done, and may raise to stop the run.
        """


class AppContext:
    """The hardware, storage and worker threads that the views share.

    The parts belong to the caller, who closes them. The journal and the library can block, so a
    view touches them only inside a `Task`.
    """

    def __init__(
        self,
        *,
        camera: Camera,
        display: Display,
        clock: Timekeeper,
        locator: Locator,
        host: Host,
        journal: Journal,
        library: FloraLibrary,
        benchmark: BenchmarkRunner,
        keep_language: Callable[[str], None] = lambda code: None,
        keep_region: Callable[[str | None], None] = lambda region: None,
    ) -> None:
        self.camera = camera
        self.display = display
        self.clock = clock
        self.locator = locator
        self.host = host
        self.journal = journal
        self.library = library
        self.benchmark = benchmark
        self.keep_language = keep_language
        """The function that stores a language's code for the next start."""
        self.keep_region = keep_region
        """The function that stores a region, or None for anywhere, for the next start."""
        self.chosen_names: deque[Name] = deque(maxlen=RECENT_NAMES)
        """The names that finds were last corrected to since the start, newest first."""
        self.pages = OwnerPages(journal, library, camera, clock, host)
        self.workers = Workers()
        self.notices = Notices()
        self.monitor = DeviceMonitor(journal, library, clock, self.workers, self.notices)
        self._second: tuple[Recogniser, Future[SecondOpinion | None]] | None = None

    def second_opinion(self, recogniser: Recogniser) -> Future[SecondOpinion | None]:
        """The slower, better recogniser, if one is installed. It is loaded once for each flora."""
        known = self._second
        if not known or known[0] is not recogniser:
            loading = self.workers.submit(Lane.SECOND_OPINION, lambda: second_opinion(recogniser))
            known = self._second = recogniser, loading
        return known[1]
