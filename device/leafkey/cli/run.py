"""`leafkey run`, which runs the handheld."""

import logging
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from PIL import Image

from leafkey.apps.handheld.display import Display
from leafkey.apps.handheld.screens.frame import PanelState
from leafkey.apps.handheld.screens.splash import Splash
from leafkey.cli import options
from leafkey.core.keys import parse_presses
from leafkey.core.language import set_default_language
from leafkey.core.regions import REGIONS, checked_region
from leafkey.core.settings import load_settings
from leafkey.core.settings.preferences import Preferences
from leafkey.hardware.screen import PngScreen
from leafkey.hardware.screens import open_screen, screen_size

# The first screen is up before these are imported.
if TYPE_CHECKING:
    from leafkey.apps.handheld.context import Headline
    from leafkey.core.arrays import Picture
    from leafkey.recognition.recogniser import Recogniser


def benchmark_headlines(
    recogniser: "Recogniser",
    capture: "Callable[[], Picture] | None",
    show: Callable[[Image.Image], object],
    progress: Callable[[float], None],
    size: tuple[int, int],
) -> "list[Headline]":
    """Returns the headlines of one run of the whole benchmark. This is a `BenchmarkRunner`."""
    # Rarely used, so it need not slow start-up.
    from leafkey.tools.bench.suite import run_benchmark

    return run_benchmark(recogniser, capture, show, progress, size=size).headlines()


@click.command()
@options.camera
@options.screen
@click.option("--keys", metavar="ok,down,...", help="Press these in turn, then exit.")
@click.option("--data", type=options.FOLDER, help="Keep finds here, not where the settings say.")
@click.option("--flora", metavar="F", help="The flora to use until another is chosen in the menu.")
@click.option("--region", metavar="R", help=f"Favour its common trees: {', '.join(REGIONS)}.")
@options.language
def command(
    camera: str | None,
    screen: Path | None,
    keys: str | None,
    data: Path | None,
    flora: str | None,
    region: str | None,
    language: str | None,
) -> None:
    """Run the handheld: camera, screen and four buttons.

    The keys are up, down, ok and back. From start-up, ok identifies the leaf in view and a
    second ok saves the find.
    """
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    script = None if keys is None else parse_presses(keys)
    region, settings = checked_region(region), load_settings()
    if data:
        settings = replace(settings, data_folder=data)
    set_default_language(language or Preferences(settings).language)
    files = PngScreen(screen, screen_size(settings)) if screen else None
    with closing(Display((lambda: files) if files else partial(open_screen, settings))) as display:
        display.present(PanelState(Splash()))
        # OpenCV and the recogniser take seconds to import on a Pi, and the panel must not be blank.
        from leafkey.apps.handheld.start import run_device

        run_device(
            settings,
            display,
            benchmark_headlines,
            source=camera,
            flora=flora,
            region=region or Preferences(settings).region,
            script=script,
            on_desk=bool(screen),
        )
