"""Putting the device together from its settings, once the first screen is up."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from leafkey.apps.handheld.context import AppContext, BenchmarkRunner
from leafkey.apps.handheld.display import Display
from leafkey.apps.handheld.loop import Handheld
from leafkey.apps.handheld.workers import Lane
from leafkey.core.errors import LeafkeyError
from leafkey.core.keys import Press
from leafkey.core.process import stopping_on_signals, tune_process
from leafkey.core.settings import Settings
from leafkey.core.settings.preferences import Preferences
from leafkey.hardware.buttons import GpioButtons
from leafkey.hardware.cameras import open_camera
from leafkey.hardware.clock import Clock
from leafkey.hardware.host import open_host
from leafkey.hardware.position import open_locator
from leafkey.learning.upgrade import load_flora
from leafkey.recognition.flora.files import DEFAULT_FLORA
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary

log = logging.getLogger(__name__)


def run_device(
    settings: Settings,
    display: Display,
    benchmark: BenchmarkRunner,
    *,
    source: str | None = None,
    flora: str | None = None,
    region: str | None = None,
    script: Sequence[Press] | None = None,
    on_desk: bool = False,
) -> None:
    """Builds the handheld from its settings, and runs it until it is stopped.

    `source` names the camera, and `script` replaces the buttons. `on_desk` says that files stand in
    for the panel.
    """
    tune_process()
    folder, host = settings.data_folder.absolute(), open_host()
    if flora:
        load_flora(flora)  # The library would carry on with another, but this one was asked for.
        flora = str(Path(flora).absolute()) if Path(flora).is_file() else flora
    with ExitStack() as parts:
        # With nobody to press a key, a folder of pictures plays through once.
        endless = script is not None or not on_desk
        camera = parts.enter_context(closing(open_camera(source, settings, endless=endless)))
        clock = Clock(folder, host)
        context = AppContext(
            camera=camera,
            display=display,
            clock=clock,
            locator=parts.enter_context(closing(open_locator(settings, clock))),
            host=host,
            journal=parts.enter_context(Journal(folder)),
            library=FloraLibrary(folder, flora or DEFAULT_FLORA, region, settings.card.scale),
            benchmark=benchmark,
            keep_language=Preferences(settings).set_language,
            keep_region=Preferences(settings).set_region,
        )
        idle = settings.handheld
        handheld = Handheld(context)
        handheld.hotspot_off_after = idle.hotspot_off_after
        if script is None:
            try:
                parts.enter_context(closing(GpioButtons(settings.board.buttons, handheld.press)))
            except LeafkeyError as error:
                (log.warning if on_desk else context.notices.warn)(str(error))
            else:
                # Only where a button can wake it again.
                handheld.dim_after, handheld.sleep_after = idle.dim_after, idle.sleep_after
                handheld.power_off_after = idle.power_off_after
        if idle.serve_owner_pages:
            # Beside the viewfinder, which must not wait for Flask to load.
            context.workers.submit(Lane.LONG_TASKS, partial(context.pages.serve, settings.web))
        with stopping_on_signals(handheld.stop):
            handheld.run(script)
