"""The owner's pages as the handheld serves them: on the local network, on its hotspot, or both."""

import logging
import threading
import time
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from leafkey.core.errors import HardwareError, LeafkeyError
from leafkey.core.settings import WebSettings
from leafkey.hardware.camera import Camera
from leafkey.hardware.clock import Timekeeper
from leafkey.hardware.host import Host
from leafkey.hardware.hotspot import Hotspot
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary

if TYPE_CHECKING:
    from leafkey.apps.web.guards import GuardedApp
    from leafkey.apps.web.password import SetupCode
    from leafkey.apps.web.server import Server

log = logging.getLogger(__name__)


class OwnerPages:
    """The site and its servers. Its methods can block for seconds, so they belong in a `Task`.

    Flask is slow to import on a Pi and takes memory, so nothing is loaded until it is served.
    """

    def __init__(
        self, journal: Journal, library: FloraLibrary, camera: Camera, clock: Timekeeper, host: Host
    ) -> None:
        self.address = ""
        """The pages' address on the network, or why they have none; empty if not asked for."""
        self.hotspot: Hotspot | None = None
        """The hotspot, while it is up."""
        self._parts, self._host = (journal, library, camera, clock), host
        self._server: Server | None = None
        self._on_network, self._on_hotspot = ExitStack(), ExitStack()
        self._raised_at = 0.0
        self._lock = threading.Lock()

    @property
    def last_use(self) -> float:
        """The `time.monotonic` of the last request or start of the hotspot; 0 at first."""
        return max(self._raised_at, self._server.last_request if self._server else 0)

    def first_password_code(self) -> str:
        """The code that a phone must give to set the first password; empty once there is one."""
        from leafkey.apps.web.password import has_password

        with self._lock:
            offered = self.hotspot and not has_password(self._parts[0].folder)
            return self._code.show() if offered else ""

    def serve(self, settings: WebSettings) -> None:
        """Serves the pages on the local network. A failure is logged, and kept in `address`."""
        from leafkey.apps.web.server import Server

        with self._lock:
            try:
                server = Server(self._site, settings.host, settings.port)
            except LeafkeyError as error:
                log.error("%s", error)
                self.address = str(error)
            else:
                self._server, self.address = self._on_network.enter_context(server), server.url
                log.info("the owner's pages are at %s", server.url)

    def start_hotspot(self) -> Hotspot:
        """Starts the hotspot with the pages on it, unless it is up already."""
        from leafkey.apps.web.server import served_hotspot

        with self._lock:
            if not (hotspot := self.hotspot):
                served = served_hotspot(self._host, self._site)
                # Every server of one site notes all of its requests, so the newest will do.
                hotspot, self._server = self._on_hotspot.enter_context(served)
                self._on_hotspot.callback(self._code.withdraw)
            self._raised_at, self.hotspot = time.monotonic(), hotspot
            return hotspot

    def stop_hotspot(self) -> None:
        """Stops the hotspot, if it is up."""
        with self._lock:
            self.hotspot = None
            self._on_hotspot.close()

    def close(self) -> None:
        """Stops every server, and the hotspot."""
        # During a shutdown systemd may refuse, and it then lowers the hotspot itself.
        with self._on_network, suppress(HardwareError):
            self.stop_hotspot()

    @cached_property
    def _site(self) -> "GuardedApp":
        from leafkey.apps.web.device import Device
        from leafkey.apps.web.site import make_site

        return make_site(Device(*self._parts, setup_code=self._code))

    @cached_property
    def _code(self) -> "SetupCode":
        from leafkey.apps.web.password import SetupCode

        return SetupCode()
