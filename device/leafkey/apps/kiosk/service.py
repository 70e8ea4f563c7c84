"""Putting a kiosk together from its settings. Only the camera and a flora are essential."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any

import cv2

from leafkey.apps.kiosk.answerer import Answerer
from leafkey.apps.kiosk.display import PosterDisplay
from leafkey.apps.kiosk.loop import Kiosk
from leafkey.apps.kiosk.pages import kiosk_site
from leafkey.apps.kiosk.scale import TrayScale
from leafkey.apps.kiosk.state import KioskDevice
from leafkey.apps.web.server import Server, ServerError, keeping_hotspot
from leafkey.core.position import Position
from leafkey.core.process import Watchdog
from leafkey.core.settings import Settings
from leafkey.hardware.camera import Camera
from leafkey.hardware.clock import Clock
from leafkey.hardware.host import open_host
from leafkey.hardware.position import open_locator
from leafkey.hardware.screen import Screen
from leafkey.hardware.screens import open_screen
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary

log = logging.getLogger(__name__)


def run_kiosk(
    settings: Settings,
    library: FloraLibrary,
    camera: Camera,
    report: Callable[[dict[str, Any]], None],
    stop: threading.Event,
    screen: Screen | None = None,
) -> None:
    """Runs the kiosk, with its pages and its screen, until `stop` is set or a recording ends.

    `report` is given each leaf's JSON. `screen` replaces the one that the settings name.
    """
    folder, host = settings.data_folder, open_host()
    clock = Clock(folder, host)
    with ExitStack() as stack:
        # For the time alone: a leaf that is brought to a kiosk grew somewhere else.
        stack.enter_context(closing(open_locator(settings, clock)))
        journal = stack.enter_context(Journal(folder, quota_bytes=settings.kiosk.quota_bytes))
        device, address = KioskDevice(journal, library, camera, clock), ""
        site, channel = kiosk_site(device), device.channel
        if settings.kiosk.hotspot:
            stack.enter_context(keeping_hotspot(host, site, lambda up: channel.post(hotspot=up)))
        try:
            server = stack.enter_context(Server(site, settings.web.host, settings.web.port))
            log.info("the pages are at %s", server.url)
            address = "" if server.is_private else server.url
        except ServerError as error:
            log.warning("going on without the pages: %s", error)
        watch_tray(
            device,
            lambda: screen or open_screen(settings),
            report,
            stop,
            address=address,
            position=settings.kiosk.position,
        )


def watch_tray(
    device: KioskDevice,
    open_screen: Callable[[], Screen | None],
    report: Callable[[dict[str, Any]], None],
    stop: threading.Event,
    *,
    address: str = "",
    position: Position | None = None,
) -> None:
    """Runs the kiosk on parts that are already open. The screen shows the pages' `address`."""
    # Our pictures are small, and OpenCV's idle workers spin.
    cv2.setNumThreads(1)
    channel, library, journal = device.channel, device.library, device.journal
    with ExitStack() as stack:
        stack.enter_context(closing(PosterDisplay(open_screen, channel, library, address)))
        answerer = Answerer(
            library, journal, device.clock, channel, report, device.camera.live, position
        )
        stack.enter_context(closing(answerer))
        for notice in filter(None, (journal.notice, library.notice)):
            log.warning("%s", notice)
        watchdog = Watchdog()
        watchdog.ready()
        stack.callback(watchdog.stopping)
        scale = TrayScale(journal.folder, library.recogniser.card_scale)
        Kiosk(device.camera, answerer, channel, scale).run(stop, watchdog)
