"""The owner's password, kept as a salted hash in the data folder."""

import os
import secrets
import threading
import unicodedata
from pathlib import Path

from werkzeug.security import check_password_hash, generate_password_hash

from leafkey.core.durable import durable_file
from leafkey.core.errors import LeafkeyError
from leafkey.core.language import _

SHORTEST, LONGEST = 8, 200
_TRIES_AT_A_CODE = 5
_FILE_NAME = "owner-password"


class PasswordError(LeafkeyError):
    """A new password is not acceptable."""


class SetupCode:
    """Six digits on the device's screen, with which whoever holds it may set the first password."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._digits, self._wrong_tries = "", 0

    @property
    def is_on_offer(self) -> bool:
        """Whether a code has been shown, and not yet withdrawn."""
        return bool(self._digits)

    def show(self) -> str:
        """The code to put on the screen. A few wrong tries replace it, so ask at each redraw."""
        with self._lock:
            self._digits = self._digits or _six_digits()
            return self._digits

    def withdraw(self) -> None:
        """Makes the code that was shown worthless."""
        with self._lock:
            self._digits, self._wrong_tries = "", 0

    def matches(self, typed: str) -> bool:
        """Whether this is the code on offer, with or without spaces."""
        with self._lock:
            if not self._digits:
                return False
            if secrets.compare_digest("".join(typed.split()).encode(), self._digits.encode()):
                return True
            self._wrong_tries += 1
            if self._wrong_tries % _TRIES_AT_A_CODE == 0:
                self._digits = _six_digits()
            return False


def set_password(data_folder: Path, password: str) -> None:
    """Stores the password's salted hash. Raises `PasswordError` if it is not acceptable."""
    if not SHORTEST <= len(password) <= LONGEST or not password.isprintable():
        refusal = _("a password must be {least} to {most} characters on one line")
        raise PasswordError(refusal.format(least=SHORTEST, most=LONGEST))
    with durable_file(data_folder / _FILE_NAME) as file:
        os.fchmod(file.fileno(), 0o600)
        if os.geteuid() == 0:
            # Set through sudo, it must still be readable by the service that owns the folder.
            folder = data_folder.stat()
            os.fchown(file.fileno(), folder.st_uid, folder.st_gid)
        file.write(generate_password_hash(_as_typed(password)).encode())


def has_password(data_folder: Path) -> bool:
    """Whether the owner has set a password, without which the owner's pages stay shut."""
    return bool(stored_hash(data_folder))


def stored_hash(data_folder: Path) -> str:
    """The password's hash, or "" if none can be read, which keeps the owner's pages shut."""
    try:
        return (data_folder / _FILE_NAME).read_text("ascii").strip()
    except (OSError, ValueError):
        return ""


def matches(hashed: str, password: str) -> bool:
    """Whether a password has this hash."""
    try:
        return check_password_hash(hashed, _as_typed(password))
    except ValueError:
        return False


def _six_digits() -> str:
    return f"{secrets.randbelow(10**6):06}"


def _as_typed(password: str) -> str:
    """The password with its accents composed, since keyboards differ in that."""
    return unicodedata.normalize("NFC", password)
