"""Putting a kiosk together from its settings. Only the camera and a flora are essential."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any

import cv2

from leafkey.hardware.camera import Camera
from leafkey.hardware.clock import Clock
from leafkey.hardware.gpsd import open_locator
from leafkey.hardware.host import open_host
from leafkey.hardware.screen import Screen
from leafkey.hardware.screens import open_screen
from leafkey.hardware.watchdog import Watchdog
from leafkey.journal import Journal
from leafkey.kiosk.answerer import Answerer
from leafkey.kiosk.bulletin import Bulletin
from leafkey.kiosk.display import Display
from leafkey.kiosk.loop import Kiosk
from leafkey.settings import Settings
from leafkey.shelf import Shelf
from leafkey.web.device import Device
from leafkey.web.server import ServerError
from leafkey.web.site import serve

log = logging.getLogger(__name__)


def run_kiosk(
    settings: Settings,
    shelf: Shelf,
    camera: Camera,
    report: Callable[[dict[str, Any]], None],
    stop: threading.Event,
    screen: Screen | None = None,
) -> None:
    # Our pictures are small, and OpenCV's idle workers spin.
    cv2.setNumThreads(1)
    folder, bulletin, watchdog = settings.data_folder, Bulletin(), Watchdog()
    clock = Clock(folder, open_host())
    with ExitStack() as stack:
        # For the time alone: a leaf that is brought to a kiosk grew somewhere else.
        stack.enter_context(closing(open_locator(settings, clock)))
        journal = stack.enter_context(Journal(folder, quota_bytes=settings.kiosk.quota_bytes))
        address = ""
        try:
            server = serve(Device(journal, shelf, camera, clock, bulletin), settings.web)
            stack.enter_context(server)
            log.info("the pages are at %s", server.url)
            address = "" if server.is_private else server.url
        except ServerError as error:
            log.warning("going on without the pages: %s", error)
        display = Display(lambda: screen or open_screen(settings), bulletin, shelf, address)
        stack.enter_context(closing(display))

        answerer = Answerer(shelf, journal, clock, bulletin, report, hurry=camera.live)
        stack.enter_context(closing(answerer))
        for notice in filter(None, (journal.notice, shelf.notice)):
            log.warning("%s", notice)
        watchdog.ready()
        stack.callback(watchdog.stopping)
        Kiosk(camera, answerer, bulletin).run(stop, watchdog)
