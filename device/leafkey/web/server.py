"""Running a site on waitress, beside the device's own work.

One thread reads and writes every socket, and a worker sees only whole requests. A slow or stalled
browser therefore costs a buffer, not a thread.
"""

import copy
import logging
import socket
import threading
from ipaddress import ip_address
from typing import Any, Self

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer

from leafkey.errors import LeafkeyError
from leafkey.web.guards import GuardedApp

THREADS = 8
CONNECTIONS = 400
IDLE_SECONDS = 10
STALLED_SECONDS = 60


class ServerError(LeafkeyError):
    """The address cannot be listened on."""


class Server:
    """Serves from daemon threads until it is closed. Port 0 means any free port."""

    def __init__(self, app: GuardedApp, host: str, port: int) -> None:
        listener = _listen(host, port)
        self.port: int = listener.getsockname()[1]
        self.is_private = ip_address(listener.getsockname()[0]).is_loopback
        if host in ("0.0.0.0", "::"):
            host = f"{socket.gethostname().partition('.')[0]}.local"
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.port}/"

        # Waitress warns whenever a request has to wait its turn, which is no fault.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._channels: dict[Any, Any] = {}
        self._waitress: Any = TcpWSGIServer(
            app,
            self._channels,
            _sock=listener,
            bind_socket=False,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            threads=THREADS,
            connection_limit=CONNECTIONS,
            channel_timeout=IDLE_SECONDS,
            cleanup_interval=1,
            max_request_header_size=32_000,
            outbuf_high_watermark=2_000_000,
            asyncore_use_poll=True,
            log_socket_errors=False,
            ident="leafkey",
        )
        self._waitress.channel_class = _channel_for(app)
        self._thread = threading.Thread(target=self._waitress.run, name="web", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._thread.is_alive():
            self._waitress.task_dispatcher.shutdown(timeout=2)
            # The sockets belong to the serving thread, whose loop ends when they are all shut.
            # The lock keeps it from shutting the trigger before we have pulled it.
            trigger = self._waitress.trigger
            with trigger.lock:
                trigger.thunks.append(lambda: wasyncore.close_all(self._channels))
                trigger.pull_trigger()
            self._thread.join(2)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise ServerError(f"cannot serve on {host}:{port} ({cause}); use another") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Frees the worker that is streaming a download to a browser that has stopped reading.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_SECONDS * 1000)
    return listener


def _channel_for(app: GuardedApp) -> type[HTTPChannel]:
    """Waitress has one limit for all uploads, and stores each before the app can refuse it."""

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv is None:
                return
            path: str = self.path  # type: ignore[attr-defined]
            limit = app.upload_limit(path, self.headers.get("COOKIE", ""))
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = limit + 1
            if self.content_length > limit:
                # Hand on the headers alone: the app reads the stated length, and words the refusal.
                self.body_rcv, self.content_length, self.expect_continue = None, 0, False
                self.headers = {**self.headers, "CONNECTION": "close"}

    class Channel(HTTPChannel):
        parser_class = Parser

        def writable(self) -> bool:
            # A worker sends what it writes. Offering to help would spin this loop until it had.
            if self.requests and self.total_outbufs_len < self.adj.outbuf_high_watermark:
                return bool(self.will_close)
            return bool(super().writable())

    return Channel
