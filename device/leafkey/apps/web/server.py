"""Running a site on Tornado beside the device's own work, on the network or on its hotspot.

One thread reads and writes every socket, and a worker sees only whole requests. A slow or stalled
browser therefore costs a buffer, not a thread.
"""

import asyncio
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from ipaddress import ip_address
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from flask import request_started

from leafkey.apps.web.connection import Connection
from leafkey.apps.web.guards import GuardedApp
from leafkey.core.errors import LeafkeyError
from leafkey.hardware.host import Host
from leafkey.hardware.hotspot import Hotspot

log = logging.getLogger(__name__)

THREADS = 8
CONNECTIONS = 400
YIELDING_SECONDS = 1.0
"""The idle time after which a connection gives up its place, while all places are taken."""
_ACCEPT_RETRY_SECONDS = 1
_GRACE_SECONDS = 5
_CLOSING_SECONDS = 7

RETRY_SECONDS = 30.0


T = TypeVar("T")


class ServerError(LeafkeyError):
    """The address cannot be listened on."""


class Server:
    """An HTTP server that runs `app` on daemon threads until closed. Port 0 means any free port."""

    def __init__(self, app: GuardedApp, host: str, port: int) -> None:
        listener = _listen(host, port)
        self.port: int = listener.getsockname()[1]
        self.is_private = ip_address(listener.getsockname()[0]).is_loopback
        if host in ("0.0.0.0", "::"):
            host = f"{socket.gethostname().partition('.')[0]}.local"
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.port}/"

        self.last_request = 0.0
        """The `time.monotonic` at which the app was last asked for anything; 0 at first."""
        request_started.connect(self._note_request, app)

        # Tornado notes each malformed request, with which a visitor could fill the log.
        logging.getLogger("tornado.general").setLevel(logging.ERROR)
        self._stop: Future[None] = Future()
        serving = _serve(app, listener, _Workers(), self._stop)
        self._thread = threading.Thread(target=asyncio.run, args=[serving], name="web", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the port, once running requests have ended or have been given 5 s."""
        if not self._stop.done():
            self._stop.set_result(None)
        self._thread.join(_CLOSING_SECONDS)

    def _note_request(self, app: GuardedApp, **_: object) -> None:
        self.last_request = time.monotonic()


@contextmanager
def served_hotspot(host: Host, app: GuardedApp) -> Iterator[tuple[Hotspot, Server]]:
    """The hotspot, with a server of `app` on it, for as long as the context lasts."""
    hotspot = host.start_hotspot()
    try:
        with Server(app, hotspot.address, hotspot.port) as server:
            log.info("the hotspot %s is up, with the pages at %s", hotspot.name, server.url)
            yield replace(hotspot, port=server.port), server
    finally:
        host.stop_hotspot()


@contextmanager
def keeping_hotspot(
    host: Host, app: GuardedApp, on_up: Callable[[Hotspot], None]
) -> Iterator[None]:
    """Keeps a `served_hotspot` from another thread, which tries until it can call `on_up`."""
    ended = threading.Event()

    def keep() -> None:
        while not ended.is_set():
            try:
                with served_hotspot(host, app) as (hotspot, _server):
                    on_up(hotspot)
                    ended.wait()
            except LeafkeyError as error:
                log.warning("%s", error)
                ended.wait(RETRY_SECONDS)

    thread = threading.Thread(target=keep, name="hotspot", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        # A start can take longer than systemd waits, and the unit lowers what is left anyway.
        thread.join(10)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise ServerError(f"cannot serve on {host}:{port} ({cause}); use another") from None
    listener.setblocking(False)
    return listener


async def _serve(
    app: GuardedApp, listener: socket.socket, workers: Executor, stop: Future[None]
) -> None:
    connections: dict[asyncio.Task[None], Connection] = {}

    async def make_room() -> None:
        while len(connections) >= CONNECTIONS:
            idlest = max(connections.values(), key=lambda connection: connection.seconds_idle)
            if idlest.seconds_idle >= YIELDING_SECONDS:
                idlest.stop()
            await asyncio.wait(connections, timeout=0.2, return_when=asyncio.FIRST_COMPLETED)

    async def accept() -> None:
        while True:
            try:
                client, _ = await asyncio.get_running_loop().sock_accept(listener)
            except OSError:
                # Most likely out of files, until a connection ends.
                await asyncio.sleep(_ACCEPT_RETRY_SECONDS)
                continue
            try:
                await make_room()
            except asyncio.CancelledError:
                client.close()
                raise
            connection = Connection(client, app, workers, connections.values())
            task = asyncio.create_task(connection.serve())
            connections[task] = connection
            task.add_done_callback(connections.pop)

    with workers:
        with listener:
            accepting = asyncio.create_task(accept())
            await asyncio.wrap_future(stop)
            accepting.cancel()
            await asyncio.wait([accepting])
        for connection in connections.values():
            connection.stop()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*connections), _GRACE_SECONDS)


class _Workers(Executor):
    """A pool of daemon threads. With `ThreadPoolExecutor`, a long lesson would hold up the exit."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        for number in range(THREADS):
            threading.Thread(target=self._work, name=f"web-{number}", daemon=True).start()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()

        def job() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(fn(*args, **kwargs))
                except Exception as error:
                    future.set_exception(error)

        self._jobs.put(job)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for _ in range(THREADS):
            self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
            del job  # An idle worker would keep its last response alive.
