"""The handheld and the kiosk, each run on stand-ins for all of its hardware."""

import threading
from abc import ABC, abstractmethod
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from PIL import Image

from leafkey.apps.handheld.context import AppContext, BenchmarkRunner
from leafkey.apps.handheld.display import Display
from leafkey.apps.handheld.loop import TURN_SECONDS, Handheld
from leafkey.apps.handheld.screens.aiming import Aiming
from leafkey.apps.handheld.screens.answer import Answer
from leafkey.apps.handheld.screens.frame import PanelState
from leafkey.apps.handheld.screens.splash import Splash
from leafkey.apps.kiosk.service import watch_tray
from leafkey.apps.kiosk.state import KioskDevice
from leafkey.apps.web.device import Device
from leafkey.core.arrays import Picture
from leafkey.core.keys import Press
from leafkey.core.language import _
from leafkey.hardware.camera import Frame
from leafkey.hardware.clock import Clock
from leafkey.hardware.host import PretendHost
from leafkey.hardware.position import FixedLocator
from leafkey.hardware.screen import MemoryScreen
from leafkey.hardware.stills import StillCamera
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary

# The panel's layout at twice its pixels, to stay sharp on a laptop.
PANEL_SIZE = (640, 480)
TELEVISION_SIZE = (1280, 720)
_PREVIEW_SECONDS = 2.0


class WatchedScreen(MemoryScreen):
    """A `Screen` that numbers its images, so that a reader can wait for the next."""

    def __init__(self, size: tuple[int, int]) -> None:
        super().__init__(size)
        self._changed = threading.Condition()
        self._number = 0

    def show(self, image: Image.Image) -> None:
        with self._changed:
            super().show(image)
            self._number += 1
            self._changed.notify_all()

    def after(self, number: int, timeout: float) -> tuple[int, Image.Image] | None:
        """The present image and its number, as soon as that is not the number given."""
        with self._changed:
            self._changed.wait_for(lambda: self._number != number, timeout)
            return (self._number, self.image) if self.image and self._number != number else None


class BrowserCamera(StillCamera):
    """A `Camera` whose pictures each have a ground of their own, as photos do."""

    def __init__(self, picture: Picture) -> None:
        super().__init__(picture)
        self._read = threading.Condition()
        self._reads = 0

    @property
    def latest(self) -> Frame | None:
        frame = super().latest
        return frame and replace(frame, is_photo=True)

    def read(self, timeout: float = 1.0) -> Frame | None:
        with self._read:
            self._reads += 1
            self._read.notify_all()
        return super().read(timeout)

    def await_reader(self, timeout: float) -> None:
        """Returns when the reader has taken the present picture, and has come back for more."""
        with self._read:
            wanted = self._reads + 2
            self._read.wait_for(lambda: self._reads >= wanted, timeout)


class Simulator(ABC):
    """A device that keeps everything in `folder`, with `picture` under its camera at first."""

    kind: str
    """The name of its page's template."""

    def __init__(self, folder: Path, picture: Picture, size: tuple[int, int]) -> None:
        self.screen, self.camera = WatchedScreen(size), BrowserCamera(picture)
        self.stick, data = folder / "usb-stick", folder / "data"
        self.stick.mkdir(parents=True)
        self.address = ""
        """The address at which its pages are served."""
        self._host = PretendHost(self.stick)
        clock = Clock(data, self._host)
        clock.set(datetime.now(UTC))
        self.device = Device(Journal(data), FloraLibrary(data), self.camera, clock)
        self._stop = threading.Event()

    @abstractmethod
    def run(self) -> None:
        """Runs the device until `stop`."""

    @property
    @abstractmethod
    def activity(self) -> str:
        """A word for what the device is doing, by which the page chooses its instruction."""

    def lay(self, picture: Picture) -> None:
        """Puts a picture under the camera."""
        self.camera.show(picture)

    def stop(self) -> None:
        """Makes `run` return."""
        self._stop.set()


class KioskSimulator(Simulator):
    """A kiosk with a television."""

    kind = "kiosk"

    def __init__(self, folder: Path, picture: Picture) -> None:
        super().__init__(folder, picture, TELEVISION_SIZE)
        parts = self.device
        self.device: KioskDevice = KioskDevice(
            parts.journal, parts.library, parts.camera, parts.clock
        )

    @property
    def activity(self) -> str:
        return "watching"

    def run(self) -> None:
        watch_tray(self.device, lambda: self.screen, lambda line: None, self._stop)


class HandheldSimulator(Simulator):
    """A handheld. Once it is powered off, any button starts it again."""

    kind = "handheld"

    def __init__(self, folder: Path, picture: Picture, benchmark: BenchmarkRunner) -> None:
        super().__init__(folder, picture, PANEL_SIZE)
        self._benchmark = benchmark
        self._handheld: Handheld | None = None
        self._switched_on = threading.Event()

    @property
    def activity(self) -> str:
        handheld = self._handheld
        match handheld and handheld.panel_state.screen:
            case Aiming():
                return "aiming"
            case Answer():
                return "answering"
        return "elsewhere"

    def press(self, press: Press) -> None:
        """Passes a press to the handheld, or switches it on. Any thread may call it."""
        if handheld := self._handheld:
            handheld.press(press)
        else:
            self._switched_on.set()

    def lay(self, picture: Picture) -> None:
        """Puts a picture under the camera and closes any answer, so that OK names this one."""
        super().lay(picture)
        if (activity := self.activity) == "answering" and (handheld := self._handheld):
            handheld.drop_answer()
        if activity != "elsewhere":
            self.camera.await_reader(_PREVIEW_SECONDS)

    def stop(self) -> None:
        super().stop()
        if handheld := self._handheld:
            handheld.stop()

    def run(self) -> None:
        with closing(Display(lambda: self.screen)) as display:
            while not self._stop.is_set():
                display.present(PanelState(Splash()))
                self._run_until_off(display)
                self._switched_on.clear()
                display.present(PanelState(Splash(_("Off. Any button starts it."))))
                while not (self._stop.is_set() or self._switched_on.wait(TURN_SECONDS)):
                    pass

    def _run_until_off(self, display: Display) -> None:
        self.camera.resume()
        context = AppContext(
            camera=self.camera,
            display=display,
            clock=self.device.clock,
            locator=FixedLocator(),
            host=self._host,
            journal=self.device.journal,
            library=self.device.library,
            benchmark=self._benchmark,
        )
        context.pages.address = f"{self.address}owner/"
        self._handheld = Handheld(context)
        if self._stop.is_set():
            self._handheld.stop()
        self._handheld.run()
        self._handheld = None
