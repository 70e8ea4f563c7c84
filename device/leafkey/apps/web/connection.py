"""The bridge from Tornado's HTTP connections to a WSGI app.

Tornado's own `WSGIContainer` holds each upload and each download whole in memory, and has one size
limit for all requests.
"""

import asyncio
import logging
import socket
import sys
import time
from collections.abc import Awaitable, Callable, Collection, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from email.utils import formatdate
from pathlib import Path
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any
from urllib.parse import unquote

from tornado import httputil
from tornado.http1connection import HTTP1ConnectionParameters, HTTP1ServerConnection
from tornado.iostream import IOStream, StreamClosedError
from werkzeug import Request, Response

from leafkey.apps.web.guards import REFUSAL, GuardedApp, refuse_as_busy, refuse_for_want_of_room
from leafkey.core.durable import StorageError, require_room

IDLE_SECONDS = 10
STALLED_SECONDS = 60
HEADER_BYTES = 32_000
UPLOADS = 16
"""The most uploads that may be arriving at once, of those with one limit on their size."""
SLOWEST_BYTES_A_SECOND = 2000
"""The slowest pace of an upload. One that falls `IDLE_SECONDS` behind it is dropped."""
_PIECE_BYTES = 65_536
_READ_BYTES = 16_384
"""The most that is read from a client at once. A body that is no larger is no upload."""

_log = logging.getLogger(__name__)


class Connection(httputil.HTTPServerConnectionDelegate, httputil.HTTPMessageDelegate):
    """One client's requests, in turn. It waits for the client on the loop, never on a worker."""

    def __init__(
        self,
        client: socket.socket,
        app: GuardedApp,
        workers: Executor,
        peers: "Collection[Connection]",
    ) -> None:
        self._socket, self._app, self._workers, self._peers = client, app, workers, peers
        self._stream = IOStream(client, 4 * _PIECE_BYTES, _READ_BYTES)
        self._waiting_since = self._body_began = time.monotonic()
        self._limit = 0
        self._uploading = False
        self._loop = asyncio.get_running_loop()
        self._ended: asyncio.Future[None] = self._loop.create_future()
        self._stopping = False
        self._timer: asyncio.TimerHandle | None = None
        self._answering: asyncio.Task[None] | None = None
        self._body = SpooledTemporaryFile(_PIECE_BYTES)  # noqa: SIM115

    @property
    def seconds_idle(self) -> float:
        """How long it has held its place with no answer being made and no upload being taken."""
        in_use = self._answering or self._uploading
        return 0 if in_use else time.monotonic() - self._waiting_since

    async def serve(self) -> None:
        """Answers requests until the connection is closed and the app has done with them."""
        limits = HTTP1ConnectionParameters(
            chunk_size=_READ_BYTES,
            header_timeout=IDLE_SECONDS,
            # Tornado's own refusals do not say why, so its limits lie beyond ours.
            max_header_size=2 * HEADER_BYTES,
            max_body_size=sys.maxsize,
        )
        try:
            HTTP1ServerConnection(self._stream, limits).start_serving(self)
            await asyncio.shield(self._ended)
            if self._answering:
                await self._answering
        finally:
            self._close_in(None)
            self._stream.close()
            self._discard_body()

    def stop(self) -> None:
        """Closes the connection, as soon as no request is being answered."""
        self._stopping = True
        if not self._answering:
            self._stream.close()

    def on_close(self, server_conn: object) -> None:
        self._ended.set_result(None)

    def start_request(
        self, server_conn: object, request_conn: httputil.HTTPConnection
    ) -> httputil.HTTPMessageDelegate:
        self._http = request_conn
        return self

    def headers_received(
        self,
        start_line: httputil.RequestStartLine | httputil.ResponseStartLine,
        headers: httputil.HTTPHeaders,
    ) -> Awaitable[None] | None:
        assert isinstance(start_line, httputil.RequestStartLine)
        if self._stream.closed():
            return None
        self._discard_body()
        self._body_began = time.monotonic()
        if start_line.version == "HTTP/1.0":
            # It has no chunks, so only the connection's end can mark that of a streamed reply.
            headers.pop("Connection", None)
            self._stopping = True
        self._environ = _environ(start_line, headers, self._socket.getsockname())
        if len(start_line.path) + len(str(headers)) > HEADER_BYTES:
            return self._refuse(Response("the headers are too large; clear the cookies\n", 431))
        request = Request(self._environ, populate_request=False)
        self._limit = self._app.upload_limit(request.path, headers.get("Cookie", ""))
        self._close_in(IDLE_SECONDS)
        return self._admit(request.content_length or 0)

    def data_received(self, chunk: bytes) -> Awaitable[None] | None:
        if self._stream.closed():
            return None
        if refusal := self._admit(self._body.tell() + len(chunk)):
            return refusal
        try:
            self._body.write(chunk)
            self._body.flush()
        except OSError:
            return self._refuse(self._app, refuse_for_want_of_room)
        self._keep_pace(self._body.tell())
        return None

    def finish(self) -> None:
        if self._stream.closed():
            return
        self._environ.pop("HTTP_TRANSFER_ENCODING", None)
        self._environ["CONTENT_LENGTH"] = str(self._body.tell())
        self._answering = asyncio.create_task(self._answer(self._http))

    def _admit(self, size: int) -> Awaitable[None] | None:
        """The refusal of a body that has at least this size, if it cannot be taken."""
        if size > self._limit:
            # The app reads the length, and words the refusal.
            self._environ.pop("HTTP_TRANSFER_ENCODING", None)
            self._environ["CONTENT_LENGTH"] = str(size)
            return self._refuse(self._app)
        if size <= _READ_BYTES or self._uploading:
            return None
        # Counted by their limits, so that visitors cannot take the owner's places.
        if sum(peer._uploading and peer._limit == self._limit for peer in self._peers) >= UPLOADS:
            return self._refuse(self._app, refuse_as_busy)
        try:
            if size > _PIECE_BYTES:
                require_room(Path(gettempdir()), size)
        except (StorageError, OSError):
            return self._refuse(self._app, refuse_for_want_of_room)
        self._uploading = True
        return None

    def _keep_pace(self, received: int) -> None:
        behind = time.monotonic() - self._body_began - received / SLOWEST_BYTES_A_SECOND
        self._close_in(IDLE_SECONDS - max(0.0, behind))

    def _discard_body(self) -> None:
        with suppress(OSError):  # On a full card, closing fails to flush.
            self._body.close()
        self._body = SpooledTemporaryFile(_PIECE_BYTES)  # noqa: SIM115
        self._uploading = False

    async def _answer(self, http: httputil.HTTPConnection) -> None:
        try:
            await self._send(http, self._app, closing=False)
            http.finish()
            self._close_in(STALLED_SECONDS)  # The last chunk can stall too.
        except StreamClosedError:
            pass
        except Exception:
            _log.exception("cannot answer a request for %r", self._environ["PATH_INFO"])
            # Without its last chunk, a broken download cannot pass for a whole one.
            self._stream.close()
        self._answering, self._waiting_since = None, time.monotonic()
        if self._stopping:
            self._stream.close()

    async def _refuse(
        self, app: GuardedApp | Response, reason: Callable[[], None] | None = None
    ) -> None:
        self._discard_body()
        self._environ[REFUSAL] = reason
        with suppress(OSError):
            await self._send(self._http, app, closing=True)
            # A browser reads nothing until it has sent all. Closing now would reset it instead.
            self._socket.shutdown(socket.SHUT_WR)
            self._body_began, discarded = time.monotonic(), 0
            while True:
                self._keep_pace(discarded)
                discarded += len(await self._stream.read_bytes(_READ_BYTES, partial=True))
                await asyncio.sleep(0)
        self._stream.close()

    async def _send(
        self, http: httputil.HTTPConnection, app: GuardedApp | Response, closing: bool
    ) -> None:
        """Asks the app for each piece of its response only when the last piece has been sent."""
        self._close_in(None)
        self._body.seek(0)
        reply = _Reply(app, self._environ | {"wsgi.input": self._body})
        try:
            piece = await self._loop.run_in_executor(self._workers, reply.begin)
            self._discard_body()
            if closing:
                reply.headers["Connection"] = "close"
            self._stream.set_nodelay(True)
            await self._sent(http.write_headers(reply.start_line, reply.headers, piece))
            while not reply.ended:
                piece = await self._loop.run_in_executor(self._workers, reply.next_piece)
                await self._sent(http.write(piece))
        finally:
            if not reply.ended:
                self._workers.submit(reply.close)

    async def _sent(self, writing: asyncio.Future[None]) -> None:
        self._close_in(STALLED_SECONDS)
        # Tornado leaves a write unresolved if the connection closes under it.
        await asyncio.wait([writing, self._ended], return_when=asyncio.FIRST_COMPLETED)
        self._close_in(None)
        if self._stream.closed():
            raise StreamClosedError

    def _close_in(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        if seconds is not None:
            self._timer = self._loop.call_later(seconds, self._stream.close)


class _Reply:
    """An app's response, in pieces of an even size. Its methods block, so they run on workers."""

    def __init__(self, app: GuardedApp | Response, environ: dict[str, Any]) -> None:
        self.headers = httputil.HTTPHeaders(Server="leafkey")
        self.ended = False
        self._app, self._environ = app, environ
        self._chunks: Iterable[bytes] = ()
        self._unsent = bytearray()

    def begin(self) -> bytes:
        """Runs the app, and returns the first piece."""
        self._chunks = self._app(self._environ, self._start_response)
        self._rest = iter(self._chunks)
        return self.next_piece()

    def _start_response(
        self, status: str, headers: list[tuple[str, str]], exc_info: object = None
    ) -> Callable[[bytes], None]:
        code, _, reason = status.partition(" ")
        self.start_line = httputil.ResponseStartLine("HTTP/1.1", int(code), reason)
        for name, value in headers:
            self.headers.add(name, value)
        self.headers.setdefault("Date", formatdate(usegmt=True))
        return self._unsent.extend

    def next_piece(self) -> bytes:
        while len(self._unsent) < _PIECE_BYTES and not self.ended:
            if (chunk := next(self._rest, None)) is None:
                self.close()
            else:
                self._unsent += chunk
        piece = bytes(self._unsent[:_PIECE_BYTES])
        del self._unsent[:_PIECE_BYTES]
        return piece

    def close(self) -> None:
        self.ended = True
        if hasattr(self._chunks, "close"):
            self._chunks.close()


def _environ(
    start_line: httputil.RequestStartLine, headers: httputil.HTTPHeaders, address: tuple[Any, ...]
) -> dict[str, Any]:
    path, _, query = start_line.path.partition("?")
    if not path.startswith("/"):
        path = "/" + path.partition("://")[2].partition("/")[2]  # A whole URL, as for a proxy.
    environ = {
        "REQUEST_METHOD": start_line.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote(path, "latin-1"),
        "QUERY_STRING": query,
        "SERVER_NAME": address[0],
        "SERVER_PORT": str(address[1]),
        "SERVER_PROTOCOL": start_line.version,
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": False,
        "wsgi.run_once": False,
    }
    for name, value in headers.items():
        # Content_Length must not pass for Content-Length.
        if "_" not in name:
            key = name.upper().replace("-", "_")
            environ[key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"] = value
    return environ
