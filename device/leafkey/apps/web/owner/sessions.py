"""Signing in. Sessions live in memory, so there is no key to steal and a restart ends them."""

import os
import secrets
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from flask import Blueprint, current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Conflict
from werkzeug.http import parse_cookie

from leafkey.apps.web.device import device
from leafkey.apps.web.guards import RateLimit
from leafkey.apps.web.password import PasswordError, SetupCode, matches, set_password, stored_hash
from leafkey.apps.web.uploads import WorkLimiter
from leafkey.core.errors import LeafkeyError
from leafkey.core.language import _
from leafkey.presentation.wording import sentence

blueprint = Blueprint("sessions", __name__)

LIFETIME_SECONDS = 8 * 3600
TRIES_A_MINUTE = 6
_MOST_SESSIONS = 20
_RETURN_COOKIE = "leafkey-return"
"""The cookie that holds the page to go back to after signing in."""
_UNSENT_COOKIE = "leafkey-unsent"
"""The cookie that is set when a change was turned away for want of a session."""
_RETURN_SECONDS = 600


@dataclass
class Session:
    """One browser's stay on the owner's pages."""

    password_hash: str
    """The hash that it was opened with, so that changing the password ends it."""
    expires: float
    message: str = ""
    remarks: tuple[str, ...] = ()
    """Sentences on whatever the last change left out, or did with a doubt."""
    last_lesson: tuple[bytes, str] = (b"", "")
    """The digest of the form that last taught, and its lesson's id."""
    last_renaming: tuple[dict[str, str], str] | None = None
    """The form that last renamed, and the names that it left."""

    def take_message(self) -> str:
        """The message on what the last change did, which is given out only once."""
        message, self.message = self.message, ""
        return message

    def take_remarks(self) -> tuple[str, ...]:
        """The remarks that go with the message."""
        remarks, self.remarks = self.remarks, ()
        return remarks


class Sessions:
    """The open sessions of one site, by their tokens."""

    def __init__(self, data_folder: Path) -> None:
        self.data_folder = data_folder
        # A browser shares its cookies between the sites on one host's ports.
        self.cookie = f"leafkey-owner-{zlib.crc32(os.fsencode(data_folder)):08x}"
        self._open: dict[str, Session] = {}
        self._tries = RateLimit(TRIES_A_MINUTE, 60)
        self._hashing = WorkLimiter(waiting=1)

    def open(self, password: str, offer: SetupCode | None = None, code: str = "") -> str | None:
        """A new session's token, if the password is right.

        While there is no password, the code on `offer` makes this one the password.
        """
        self._tries.check()
        with self._hashing.take():
            if offer and not stored_hash(self.data_folder) and offer.matches(code):
                set_password(self.data_folder, password)
                offer.withdraw()
            hashed = stored_hash(self.data_folder)
            if not matches(hashed, password):
                return None
            token = secrets.token_urlsafe(32)
            self._open[token] = Session(hashed, time.monotonic() + LIFETIME_SECONDS)
            for oldest in list(self._open)[:-_MOST_SESSIONS]:
                self.close(oldest)
            return token

    def find(self, cookies: str) -> Session | None:
        """The live session that a Cookie header names, if there is one."""
        session = self._open.get(parse_cookie(cookies).get(self.cookie, ""))
        if not session or time.monotonic() > session.expires:
            return None
        return session if session.password_hash == stored_hash(self.data_folder) else None

    def close(self, token: str) -> None:
        self._open.pop(token, None)


def require_session() -> ResponseReturnValue | None:
    """Sends a request for an owner's page to the sign-in, unless it has a session."""
    if "owner" not in request.blueprints:
        return None
    g.session = _sessions().find(request.headers.get("Cookie", ""))
    if g.session or request.endpoint == "owner.sessions.sign_in":
        return None
    response = redirect(url_for("owner.sessions.sign_in"), 303)
    # A picture or a script's request is no page to go back to.
    if "text/html" in request.accept_mimetypes.values():
        is_change = request.method == "POST" and request.endpoint != "owner.sessions.sign_out"
        page = (
            urlsplit(request.referrer or "") if request.method == "POST" else urlsplit(request.url)
        )
        for name, value in (
            (_RETURN_COOKIE, page._replace(scheme="", netloc="").geturl()),
            (_UNSENT_COOKIE, "yes" if is_change else ""),
        ):
            response.set_cookie(
                name, value, _RETURN_SECONDS, path=response.location, httponly=True, samesite="Lax"
            )
    return response


def done(message: str, location: str, remarks: Iterable[str] = ()) -> ResponseReturnValue:
    """Ends a change: sends the browser on to a page, which then tells what happened."""
    g.session.message, g.session.remarks = message, tuple(remarks)
    return redirect(location, 303)


def refuse_if_stale(now: str) -> None:
    """Raises `Conflict` if a form would overwrite something newer than its field `shown`."""
    if request.form.get("shown", now) != now:
        raise Conflict(_("that has changed since the page was opened; go back and reload the page"))


def owners_page(asked: str, otherwise: str) -> str:
    """The address that a browser asked to go back to, if it is one of the owner's inner pages."""
    home = url_for("owner.health.show")
    return asked if asked.startswith(home) and asked != home and asked.isprintable() else otherwise


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    sessions, offer, form = _sessions(), device().setup_code, request.form
    page = partial(
        render_template,
        "owner/sign_in.html",
        has_password=bool(stored_hash(sessions.data_folder)),
        takes_code=bool(offer and offer.is_on_offer),
        unsent=bool(request.cookies.get(_UNSENT_COOKIE)),
    )
    if request.method != "POST":
        return page()
    if form.get("again", form["password"]) != form["password"]:
        return page(problem=_("The two passwords differ.")), 400
    try:
        token = sessions.open(form["password"], offer, form.get("code", ""))
    except PasswordError as error:
        return page(problem=sentence(str(error))), 400
    if not token:
        wrong = _("That is not the code.") if "code" in form else _("That is not the password.")
        return page(problem=wrong), 403
    response = redirect(owners_page(request.cookies.get(_RETURN_COOKIE, ""), _first_page()), 303)
    response.set_cookie(sessions.cookie, token, path="/owner", httponly=True, samesite="Strict")
    for name in (_RETURN_COOKIE, _UNSENT_COOKIE):
        response.delete_cookie(name, path=request.path)
    return response


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    _sessions().close(request.cookies[_sessions().cookie])
    response = redirect(url_for("owner.sessions.sign_in"), 303)
    response.delete_cookie(_sessions().cookie, path="/owner")
    return response


def _first_page() -> str:
    """The newest find or, if there is none to show, the device's health."""
    with suppress(LeafkeyError):
        if device().journal.recent(1):
            return url_for("owner.finds.index")
    return url_for("owner.health.show")


def _sessions() -> Sessions:
    sessions: Sessions = current_app.extensions["sessions"]
    return sessions
