"""One run of the demo: both devices, and what they share."""

import secrets
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from leafkey.apps.demo.samples import Album, bare_paper, drawn_leaf
from leafkey.apps.demo.simulator import HandheldSimulator, KioskSimulator, Simulator
from leafkey.apps.handheld.context import BenchmarkRunner
from leafkey.apps.web.password import set_password


class Demo:
    """A handheld and a kiosk that keep their files in `folder`. Each is idle until `start`."""

    def __init__(self, folder: Path, benchmark: BenchmarkRunner) -> None:
        self.handheld = HandheldSimulator(folder / "handheld", drawn_leaf(0), benchmark)
        self.kiosk = KioskSimulator(folder / "kiosk", bare_paper())
        self.album = Album()
        self.password = secrets.token_hex(5)
        """The owner's password on both devices, for this run alone."""
        self.language_is_chosen = False
        """Whether the devices have a language. They take that of the first browser that comes."""
        self.ended = threading.Event()
        """The event that ends the demo. It is also set if a device fails."""
        self._threads = ThreadPoolExecutor(2, "demo")
        self._runs: dict[Simulator, Future[None]] = {}
        self._starting = threading.Lock()
        for simulator in (self.handheld, self.kiosk):
            set_password(simulator.device.journal.folder, self.password)

    def start(self, simulator: Simulator) -> None:
        """Switches one of the two on, unless it is on already."""
        with self._starting:
            if simulator not in self._runs:
                self._runs[simulator] = self._threads.submit(simulator.run)
                self._runs[simulator].add_done_callback(lambda run: self.ended.set())

    def close(self) -> None:
        """Stops both devices, and raises whatever made one fail."""
        for simulator in (self.handheld, self.kiosk):
            simulator.stop()
        self._threads.shutdown()
        for simulator in (self.handheld, self.kiosk):
            simulator.device.journal.close()
        for run in self._runs.values():
            run.result()
