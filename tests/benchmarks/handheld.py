"""How soon a press reaches the screen while recognition runs, and how much memory the device takes.

    python -m tests.benchmarks.handheld [FLORA]

The device is the real one but for its parts: the camera gives 30 new frames of 1024 x 768 a
second, and the panel takes as long over a picture as 40 MHz SPI does. On top of the device's own
guesses and answers, another thread identifies leaves without a pause. Exits with 1 on a miss.
"""

import itertools
import resource
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.display import Display
from leafkey.apps.handheld.loop import Handheld
from leafkey.cli.run import benchmark_headlines
from leafkey.core.keys import parse_presses
from leafkey.core.process import tune_process
from leafkey.hardware.clock import Clock
from leafkey.hardware.host import PretendHost
from leafkey.hardware.live import LiveCamera
from leafkey.hardware.position import FixedLocator
from leafkey.hardware.screen import MemoryScreen, rgb565
from leafkey.specimens import draw_specimen
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary

MOST_MS, MOST_MB = 100, 150
WIRE_SECONDS = 320 * 240 * 16 / 40e6
# Identify, see why, add four more leaves, save; open the find; scroll through the menu.
ROUND = (
    "ok,up,down,ok,back," + "down,down,down,ok,lay,ok," * 4 + "ok,up,ok,back,back,"
    "down,down,down,down,down,down,back"
)
ROUNDS = 6
# The most that the device ever holds: a full lesson. Then an export.
LESSON = (
    "down,down,down,ok,down,ok,lay,ok,down,"
    + "lay,ok," * 4
    + "down,ok,down,down,down,down,ok,ok,ok,back"
)


class Sensor:
    name = "drawn leaves"

    def __init__(self):
        self.leaves = [
            draw_specimen("Castanea sativa", seed, (1024, 768)).picture for seed in range(5)
        ]
        self.picture = self.leaves[0]

    def lay_next(self):
        self.leaves.append(self.leaves.pop(0))
        self.picture = self.leaves[0]

    def capture(self):
        time.sleep(1 / 30)
        return self.picture.copy()

    def start(self):
        pass

    stop = close = start


class Panel(MemoryScreen):
    """Times each press from its arrival to the end of the first picture drawn after it."""

    def __init__(self):
        super().__init__()
        self.pressed_at = None
        self.answered = threading.Event()
        self.delays = []
        self.drawing = []
        self.taken_at = None

    def show(self, image):
        rgb565(image)
        time.sleep(WIRE_SECONDS)
        self.image = image
        if self.taken_at is not None:
            self.drawing.append(1000 * (time.thread_time() - self.taken_at))
            self.delays.append(1000 * (time.perf_counter() - self.pressed_at))
            self.taken_at = None
            self.answered.set()


def press_all(handheld, panel, sensor, keys):
    # Uneven pauses, so that presses fall anywhere in a frame.
    pauses = itertools.cycle((0.011, 0.047, 0.023, 0.071, 0.035))
    for key in keys.split(","):
        if key == "lay":
            sensor.lay_next()
            time.sleep(0.5)
            continue
        (press,) = parse_presses(key)
        while not handheld.settled:
            time.sleep(0.01)
        time.sleep(next(pauses))
        panel.answered.clear()
        panel.pressed_at = time.perf_counter()
        handheld.press(press)
        if not panel.answered.wait(30):
            raise RuntimeError(f"{press} changed nothing on: {panel.image.info['words']}")


def measure(folder, flora):
    sensor, no_second_opinion = Sensor(), Future()
    no_second_opinion.set_result(None)
    panel, host, library = Panel(), PretendHost(folder), FloraLibrary(folder / "data", flora)
    with (
        closing(LiveCamera(lambda: sensor)) as camera,
        Journal(folder / "data") as journal,
    ):
        context = AppContext(
            camera=camera,
            display=Display(lambda: panel),
            clock=Clock(folder, host),
            locator=FixedLocator(),
            host=host,
            journal=journal,
            library=library,
            benchmark=benchmark_headlines,
        )
        # The figures are for the base install, whichever extras this computer has.
        context.second_opinion = lambda recogniser: no_second_opinion
        handheld = Handheld(context)
        handheld.reading_seconds = 0
        navigator = handheld._navigator
        take = navigator.press

        def take_press(press):
            panel.taken_at = time.thread_time()
            take(press)

        navigator.press = take_press
        loop = threading.Thread(target=handheld.run)
        loop.start()
        try:
            press_all(handheld, panel, sensor, ROUND)
            calm, panel.delays = panel.delays, []
            done = threading.Event()

            def recognise():
                while not done.is_set():
                    library.recogniser.identify(sensor.picture)

            threading.Thread(target=recognise, daemon=True).start()
            press_all(handheld, panel, sensor, ",".join([ROUND] * ROUNDS))
            done.set()
            busy, panel.delays = panel.delays, []
            press_all(handheld, panel, sensor, LESSON)
        finally:
            handheld.stop()
            loop.join()
        assert journal.usage().finds == ROUNDS + 1 and library.lessons()[0].leaves == 5
        assert (folder / "leafkey-001").is_dir()
    return calm, busy, panel.drawing


def main(flora="europe"):
    tune_process()
    with tempfile.TemporaryDirectory() as folder:
        calm, busy, drawing = measure(Path(folder), flora)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"press to screen, of which {1000 * WIRE_SECONDS:.0f} ms is the panel's wire:")
    for name, delays in (("ordinary use", calm), ("recognition without a pause", busy)):
        median, tail = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
        print(
            f"  {name}: median {median:.0f} ms, 95% {tail:.0f} ms, "
            f"worst {max(delays):.0f} ms ({len(delays)} presses)"
        )
    print(f"  ratio of the medians: {statistics.median(busy) / statistics.median(calm):.2f}")
    median, worst = statistics.median(drawing), max(drawing)
    print(f"  main thread's CPU: median {median:.1f} ms, worst {worst:.1f} ms")
    print(f"peak memory: {megabytes:.0f} MB")
    return int(max(busy) > MOST_MS or megabytes > MOST_MB)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
