"""What every leafkey site refuses: foreign names, cross-site changes, and too much too fast."""

import errno
import math
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from urllib.parse import urlsplit

from flask import Flask, Response, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import (
    BadRequest,
    Forbidden,
    HTTPException,
    InternalServerError,
    NotFound,
    RequestEntityTooLarge,
    TooManyRequests,
)

from leafkey.apps.web.languages import translate_pages
from leafkey.core.durable import StorageError
from leafkey.core.errors import LeafkeyError, PictureError
from leafkey.core.language import N_, _
from leafkey.core.reason import Reason

REFUSAL = "leafkey.refusal"
"""The key, in a WSGI environ, of a function that raises why the server would not take the body."""

# An address, a bare name, or a name in a domain that nobody on the internet can own.
_LOCAL_HOST = re.compile(
    r"(\[[0-9a-f:.]+\]|\d+(\.\d+){3}|[\w-]+"
    r"|[\w.-]+\.(localhost|local|localdomain|lan|home|home\.arpa|internal)\.?)(:\d+)?",
    re.IGNORECASE | re.ASCII,
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, browsers would blank the Origin of our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_PLAINER = {
    NotFound.description: N_("there is no such page; check the address"),
    BadRequest.description: N_("something is missing from the request; open the page again"),
    InternalServerError.description: N_("the device failed to answer; try again"),
}
_REASONS = {
    403: Reason.FORBIDDEN,
    404: Reason.NOT_FOUND,
    413: Reason.TOO_LARGE,
    429: Reason.TOO_MANY_REQUESTS,
}


class GuardedApp(Flask):
    """A Flask app with its own limits on uploads, and its own way to show a refusal."""

    upload_limit: Callable[[str, str], int]
    """The most bytes that a request may carry, from its path and its Cookie header."""
    turn_away: Callable[[], ResponseReturnValue | None]
    """The response for a request that may not come in, however large it is; else None."""
    render_refusal: Callable[[Reason, str], Response]
    """The response that tells why a request failed."""


def guarded_app(import_name: str, max_upload_bytes: float = 20e6) -> GuardedApp:
    """A Flask app that checks each request's host, origin and size, and explains its refusals."""
    app = GuardedApp(import_name)
    app.upload_limit = lambda path, cookies: int(max_upload_bytes)
    app.turn_away = lambda: None
    app.render_refusal = json_refusal
    translate_pages(app)

    @app.before_request
    def guard() -> ResponseReturnValue | None:
        _require_local_name()
        if request.method not in ("GET", "HEAD", "OPTIONS"):
            _require_same_origin()
        if response := app.turn_away():
            return response
        limit = app.upload_limit(request.path, request.headers.get("Cookie", ""))
        if (request.content_length or 0) > limit:
            too_large = _("the upload is over {size} MB; send less at once")
            raise RequestEntityTooLarge(too_large.format(size=f"{limit / 1e6:g}"))
        if refuse := request.environ.get(REFUSAL):
            refuse()
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        if getattr(getattr(error, "original_exception", None), "errno", None) == errno.ENOSPC:
            return explain(_card_is_full())  # As a form's files were being unpacked.
        message = _(_PLAINER.get(error.description or "", "")) or error.description or error.name
        status = error.code or 500
        response = app.render_refusal(_reason(status), message)
        response.status_code = status
        response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
        return response

    @app.errorhandler(LeafkeyError)
    def explain(error: LeafkeyError) -> Response:
        status = 507 if isinstance(error, StorageError) else 400
        reason = Reason.UNREADABLE_PICTURE if isinstance(error, PictureError) else _reason(status)
        response = app.render_refusal(reason, str(error))
        response.status_code = status
        return response

    return app


def json_refusal(reason: Reason, message: str) -> Response:
    """The JSON body of a refusal. The caller sets the HTTP status."""
    return jsonify(status="error", reason=reason, message=message)


def refuse_for_want_of_room() -> None:
    """A `REFUSAL` for an upload that the card cannot hold."""
    raise _card_is_full()


def refuse_as_busy() -> None:
    """A `REFUSAL` for an upload while too many others are arriving."""
    raise TooManyRequests(_("the device is busy; try again in a moment"), retry_after=1)


def _card_is_full() -> StorageError:
    return StorageError(
        _("the card has no room for the upload; export some finds, then delete them")
    )


def _reason(status: int) -> Reason:
    return _REASONS.get(status, Reason.DEVICE_FAULT if status >= 500 else Reason.BAD_REQUEST)


class RateLimit:
    """A limit of `count` requests in any `seconds`, from all clients together."""

    def __init__(
        self, count: int, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._times = deque([-math.inf] * count, maxlen=count)
        self._seconds = seconds
        self._clock = clock
        self._lock = threading.Lock()

    def check(self) -> None:
        """Counts one request, or refuses it with status 429."""
        with self._lock:
            now = self._clock()
            wait = self._times[0] + self._seconds - now
            if wait > 0:
                wait = math.ceil(wait)
                refusal = _("too many tries; wait {seconds} s").format(seconds=wait)
                raise TooManyRequests(refusal, retry_after=wait)
            self._times.append(now)


def _require_local_name() -> None:
    """Refuses a public host name, which a site on the internet can point at this device."""
    if not _LOCAL_HOST.fullmatch(request.headers.get("Host", "localhost")):
        raise Forbidden(_("open this device by its IP address or its .local name"))


def _require_same_origin() -> None:
    """Refuses a request that a browser says is from another site. Scripts say nothing."""
    site = request.headers.get("Sec-Fetch-Site", "none")
    origin = request.headers.get("Origin")
    try:
        ours = origin is None or urlsplit(origin).netloc.lower() == request.host.lower()
    except ValueError:
        ours = False
    if site not in ("same-origin", "none") or not ours:
        raise Forbidden(_("another site sent this request; use the device's own pages"))
