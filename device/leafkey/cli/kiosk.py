"""`leafkey kiosk`, which runs the kiosk."""

import json
import logging
import os
import sys
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from leafkey.apps.kiosk.service import run_kiosk
from leafkey.apps.kiosk.wording import in_language
from leafkey.cli import options
from leafkey.cli.data_folder import data_option
from leafkey.core.language import ENGLISH, set_default_language
from leafkey.core.process import stopping_on_signals, tune_process
from leafkey.core.settings import load_settings
from leafkey.core.settings.preferences import Preferences
from leafkey.hardware.cameras import open_camera
from leafkey.hardware.screen import PngScreen
from leafkey.hardware.screens import screen_size
from leafkey.learning.upgrade import load_flora
from leafkey.recognition.flora.files import DEFAULT_FLORA
from leafkey.recognition.identification import percent
from leafkey.storage.library import FloraLibrary


@click.command()
@options.camera
@data_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each leaf.")
@click.option("--flora", metavar="F", help="The flora to use until the owner chooses another.")
@click.option("--port", type=click.IntRange(0, 65535), help="For the pages; 0 for any free one.")
@options.screen
@options.language
def command(
    camera: str | None,
    data: Path,
    as_json: bool,
    flora: str | None,
    port: int | None,
    screen: Path | None,
    language: str | None,
) -> None:
    """Watch a tray, and name each leaf that is laid on it."""

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    settings = replace(load_settings(), data_folder=data)
    preferences = Preferences(settings)
    set_default_language(language or preferences.language)
    if port is not None:
        settings = replace(settings, web=replace(settings.web, port=port))
    if flora:
        load_flora(flora)  # The library would pass over a mistyped name for its fallback.
    library = FloraLibrary(data, flora or DEFAULT_FLORA, preferences.region, settings.card.scale)
    files = PngScreen(screen, screen_size(settings)) if screen else None
    stop = threading.Event()

    def report(line: dict[str, Any]) -> None:
        line = in_language(line, language or ENGLISH)
        try:
            click.echo(json.dumps(line) if as_json else _in_words(line))
        except BrokenPipeError:
            # Whoever read our answers has gone. Python would complain again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            stop.set()

    tune_process()
    with stopping_on_signals(stop.set), closing(open_camera(camera, settings)) as opened:
        run_kiosk(settings, library, opened, report, stop, files)


def _in_words(line: dict[str, Any]) -> str:
    if line["status"] != "identified":
        return f"{line['time']}  {line['status']}: {line['message']}"
    best = line["candidates"][0]
    common_name = f" ({best['common_name']})" if best["common_name"] else ""
    return f"{line['time']}  {best['species']}{common_name}  {percent(best['probability'])}"
