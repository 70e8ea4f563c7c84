"""A whole handheld on stand-ins, whose main loop turns on the test's own thread."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from types import SimpleNamespace

import numpy as np

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.display import Display
from leafkey.apps.handheld.loop import Handheld
from leafkey.apps.handheld.screens.question import Asking
from leafkey.apps.handheld.views.view import Back
from leafkey.botany.character_table import states_of
from leafkey.botany.trees import name_words
from leafkey.cli.run import benchmark_headlines
from leafkey.core.keys import parse_presses
from leafkey.core.language import _
from leafkey.hardware.clock import FixedClock
from leafkey.hardware.host import PretendHost
from leafkey.hardware.position import FixedLocator
from leafkey.hardware.screen import MemoryScreen
from leafkey.hardware.stills import StillCamera
from leafkey.recognition.recogniser import Recogniser
from leafkey.specimens import draw_specimen
from leafkey.storage.journal import Journal, Position
from leafkey.storage.library import FloraLibrary

PATIENCE = 120
NOON = datetime(2026, 6, 3, 12, 0, tzinfo=UTC)
LYON = Position(45.764, 4.8357, 170, 5)
BARE_PAPER = np.full((600, 800, 3), 240, np.uint8)


@cache
def leaf(species="Acer platanoides", seed=0):
    return draw_specimen(species, seed).picture


def answer_with(patch, **changes):
    """Changes these fields of every answer for a picture, which then has no question to ask."""
    changes["belief"] = None
    identify = Recogniser.identify
    patch.setattr(
        Recogniser,
        "identify",
        lambda *given, **named: replace(identify(*given, **named), **changes),
    )
    refine = Recogniser.refine
    patch.setattr(
        Recogniser,
        "refine",
        lambda self, seen, answers: (
            refine(self, seen, answers) if answers else replace(seen, **changes)
        ),
    )


def fill_the_card(patch):
    patch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=0, total=10**9))


class Rig:
    def __init__(self, folder, flora, *, size=(320, 240), camera=None, display=None):
        self.panel = MemoryScreen(size)
        self.camera = camera or StillCamera(leaf())
        self.host = PretendHost()
        self.clock = FixedClock(NOON)
        self.journal = Journal(folder)
        self.library = FloraLibrary(folder, flora)
        self.context = AppContext(
            camera=self.camera,
            display=display or Display(lambda: self.panel),
            clock=self.clock,
            locator=FixedLocator(LYON),
            host=self.host,
            journal=self.journal,
            library=self.library,
            benchmark=benchmark_headlines,
        )
        self.handheld = Handheld(self.context)
        self.handheld.reading_seconds = 0

    def close(self):
        self.camera.close()
        self.handheld.close()
        self.journal.close()

    @property
    def screen(self):
        return self.handheld.panel_state.screen

    @property
    def words(self):
        """All the text that has reached the panel."""
        return " | ".join(self.panel.image.info["words"]) if self.panel.image else ""

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        self.context.workers.wakeup.set()
        self.handheld.turn()
        while not condition():
            assert time.monotonic() < deadline, f"stuck at: {self.words}"
            self.handheld.turn()

    def until_it_says(self, text):
        self.until(lambda: text in self.words)

    def settle(self):
        self.until(lambda: self.handheld.settled)

    def tap(self, keys):
        """Presses without waiting for what follows."""
        for press in parse_presses(keys):
            self.handheld.press(press)
            self.handheld.turn()

    def press(self, keys):
        self.settle()
        for key in keys.replace(",", " ").split():
            self.tap(key)
            self.settle()

    def walk(self, *steps):
        """Each step is some presses, and what the screen must say after them."""
        for keys, *expected in steps:
            self.press(keys)
            for text in expected:
                assert text in self.words, f"after {keys}: {self.words}"

    def pick(self, label):
        """Scrolls down to the row with this label, and presses ok."""
        for _row in range(self.screen.total):
            row = self.screen.rows[self.screen.chosen - self.screen.first]
            if label == row.label:
                return self.press("ok")
            self.press("down")
        raise AssertionError(f"no row is called {label}")

    def look_up(self, name):
        """Finds a name in a list of any length as a reader would, by the letters of each run."""
        key = " ".join(name_words(name.removesuffix(" sp.")))
        while self.screen.rows[0].sample:
            ends = (
                (row.label, row.label.lower().split(" \N{EN DASH} ")) for row in self.screen.rows
            )
            self.pick(next(label for label, (*first, last) in ends if key[: len(last)] <= last))
        self.pick(name)

    def open(self, entry):
        self.press("down")
        self.pick(entry)

    def answer_as(self, species):
        """Answers the key truly for a species, by the fewest presses, and gives the answers."""
        given = {}
        while isinstance(screen := self.screen, Asking):
            state = given[screen.character] = states_of(species).get(screen.character, ["unknown"])[
                0
            ]
            ring = len(screen.options)
            ahead = ([id_ for id_, _words in screen.options].index(state) - screen.chosen) % ring
            self.press(("down," * ahead if 2 * ahead <= ring else "up," * (ring - ahead)) + "ok")
        return given

    def go_home(self):
        """Closes every screen, and drops whatever they held."""
        navigator = self.handheld._navigator
        navigator.open(Back(to=navigator._views[0]))
        self.settle()

    def read_health(self):
        before = self.context.monitor.reading
        self.context.monitor.read_again()
        self.until(lambda: self.context.monitor.reading is not before)

    def take(self, *pictures):
        """Lays each picture under the camera in turn, and presses ok."""
        for picture in pictures:
            self.lay(picture)
            self.press("ok")

    def add(self, *pictures):
        """From an answer, offers each picture as another leaf of the tree."""
        for picture in pictures:
            self.open(_("Add another leaf"))
            self.take(picture)

    def lay(self, picture):
        """Puts something else under the camera, and waits until the viewfinder shows it."""
        self.settle()
        before = getattr(self.screen, "picture", None)
        self.camera.show(picture)
        self.until(lambda: getattr(self.screen, "picture", None) is not before)
