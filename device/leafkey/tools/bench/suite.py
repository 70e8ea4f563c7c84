"""The whole benchmark, as the command line and the handheld's menu run it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import cv2

from leafkey.core.arrays import Picture
from leafkey.core.errors import HardwareError, UsageError
from leafkey.core.language import N_
from leafkey.core.settings import load_settings
from leafkey.hardware.camera import Camera, CameraState
from leafkey.hardware.cameras import open_camera
from leafkey.hardware.screen import DEFAULT_SIZE, Screen, rgb565
from leafkey.hardware.screens import open_screen
from leafkey.recognition.recogniser import Recogniser
from leafkey.tools.bench.classifiers import time_scaling
from leafkey.tools.bench.frames import (
    Capture,
    Show,
    Size,
    sustain,
    time_card,
    time_stages,
    time_viewfinder,
)
from leafkey.tools.bench.kernels import (
    cell_rates,
    paper_workload,
)
from leafkey.tools.bench.machine import handicaps, peak_bytes, read_condition, read_machine
from leafkey.tools.bench.report import Report, Setup
from leafkey.tools.bench.resources import measure_footprint, time_startup
from leafkey.tools.bench.shots import BenchPicture, decode, drawn_shots, folder_shots
from leafkey.tools.bench.timing import Budget, Stage

_POLL_SECONDS = 0.2
_FRAME_SECONDS = 60.0
"""A Zero 2 W is slow to import the camera's driver, and so to give its first frame."""


@contextmanager
def real_camera(source: str) -> Iterator[Camera]:
    """The live camera that `source` names, open and past its first frame."""
    with closing(open_camera(source, load_settings())) as camera:
        if not camera.live:
            raise UsageError("--camera takes pi or usb; for a folder of pictures, use --pictures")
        next_picture(camera)
        yield camera


def next_picture(camera: Camera) -> Picture:
    """The camera's next picture. Raises `HardwareError` if it fails or gives none."""
    deadline = time.monotonic() + _FRAME_SECONDS
    while not (frame := camera.read(_POLL_SECONDS)):
        status = camera.status
        if status.state not in (CameraState.STARTING, CameraState.RUNNING):
            raise HardwareError(status.detail)
        if time.monotonic() > deadline:
            raise HardwareError("the camera gives no pictures; run `leafkey doctor`")
    return frame.picture


def real_panel() -> Screen:
    """The board's screen. Raises `HardwareError` if it has none."""
    if not (screen := open_screen(load_settings())):
        raise HardwareError("the board in the settings has no screen; leave out --panel")
    return screen


SECONDS = 45.0
"""What is left of a minute on a Zero 2 W, after its imports and each step's warming up."""
_MOST_QUERIES = 20
_BUSY = 1.5
"""Time on the wall, over CPU time."""


def run_benchmark(
    recogniser: Recogniser,
    capture: Capture | None = None,
    show: Show | None = None,
    progress: Callable[[float], None] | None = None,
    *,
    size: Size = DEFAULT_SIZE,
    pictures: Path | None = None,
    seconds: float = SECONDS,
    sustain_seconds: float = 0,
) -> Report:
    """The report of timing every stage for about `seconds`, then a load for `sustain_seconds`.

    Stand-ins replace a missing `capture` or `show`, and `size` is the panel's, in pixels.
    `progress` is told the share that is done, often, and may raise to stop the run.
    """
    whole = Budget(seconds + sustain_seconds, progress or (lambda share: None))
    budget = whole.part(0, seconds / whole.seconds)
    flora, before = recogniser.flora, read_condition()
    with _one_thread():
        loading = budget.part(0, 0.2)
        shots, skipped = folder_shots(pictures, loading) if pictures else (drawn_shots(loading), [])
        work = time_stages(recogniser, shots, size, budget.part(0.2, 0.41))
        card = time_card(budget.part(0.41, 0.45))
        copy = decode(shots[0].jpeg).copy
        live = time_viewfinder(
            shots, capture or copy, show or rgb565, size, budget.part(0.45, 0.56)
        )
        rates = _time_kernels(shots, budget.part(0.56, 0.6))
        scaling, untried = time_scaling(flora, shots, budget.part(0.6, 0.8))
        startup = time_startup(recogniser, shots[0].jpeg, budget.part(0.8, 1))
        intervals = sustain(recogniser, shots, whole.part(seconds / whole.seconds, 1))
    after, stages = read_condition(), work.stages() | card.stages() | live.stages()
    whole.progress(1)
    return Report(
        time=datetime.now(UTC).isoformat(timespec="seconds"),
        machine=read_machine(),
        before=before,
        after=after,
        setup=Setup(
            flora.name,
            len(flora.species),
            recogniser.method,
            len(shots),
            pictures.resolve().name if pictures else None,
            tuple(name for name, part in (("capture", capture), ("panel", show)) if not part),
        ),
        stages=stages,
        decodes={
            "answer": work.ratio("answer", unit="decode"),
            "outline": work.ratio("outline", unit="decode"),
            "viewfinder": work.ratio("outline", "draw", unit="decode"),
        },
        cells_a_second=rates,
        classify_ms=scaling,
        startup=startup,
        peak_bytes=peak_bytes(),
        footprint=measure_footprint(flora),
        sustained=intervals,
        warnings=[
            *handicaps(before, *(interval.condition for interval in intervals), after),
            *_contention(stages["answer"]),
            *untried,
            *(f"left out: {reason}" for reason in skipped),
        ],
    )


def _time_kernels(shots: Sequence[BenchPicture], budget: Budget) -> dict[str, float]:
    some = shots[:_MOST_QUERIES]
    workload = paper_workload([shot.margin for shot in some])
    return cell_rates(workload, [shot.symbols for shot in some], budget)


def _contention(answer: Stage) -> list[str]:
    if answer.median_ms > _BUSY * answer.cpu_ms:
        return [N_("other programs were using the processor; trust only the CPU times")]
    return []


@contextmanager
def _one_thread() -> Iterator[None]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)
