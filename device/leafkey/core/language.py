"""The language that users are spoken to in, and gettext's functions for it.

A language is one file, `translations/<code>.po`. The language in force is the one that `using`
chose for this thread, or else the process's default, or else English. The locale plays no part.
"""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from leafkey.core.errors import UsageError

if TYPE_CHECKING:
    from polib import POFile

ENGLISH = "en"
TRANSLATIONS = Path(__file__).with_name("translations")

_default = ENGLISH
_chosen: ContextVar[str | None] = ContextVar("language", default=None)


@cache
def language_codes() -> tuple[str, ...]:
    """Returns the code of each language, with English first, and opens none of their files."""
    return ENGLISH, *sorted(file.stem for file in TRANSLATIONS.iterdir() if file.suffix == ".po")


@cache
def languages() -> dict[str, str]:
    """Returns each language's own name by its code, such as "Deutsch", with English first."""
    return {code: "English" if code == ENGLISH else _own_name(code) for code in language_codes()}


def current_language() -> str:
    """Returns the code of the language in force."""
    return _chosen.get() or _default


def default_language() -> str:
    """Returns the code of the language of every thread that has not chosen its own."""
    return _default


def set_default_language(code: str) -> None:
    """Changes `default_language`. Raises `UsageError` for a language that has no file."""
    global _default
    _default = _known(code)


@contextmanager
def using(code: str) -> Iterator[None]:
    """Puts a language in force in this thread alone. Raises `UsageError` if it has no file."""
    token = _chosen.set(_known(code))
    try:
        yield
    finally:
        _chosen.reset(token)


def _(message: str) -> str:
    """Returns the message in the language in force."""
    # gettext keeps a file's header under the empty message.
    return message and _translations(current_language()).gettext(message)


def N_(message: str) -> str:
    """Marks a constant for translation. It stays English until `_` is given it."""
    return message


def ngettext(one: str, many: str, number: int) -> str:
    """Returns the form of a message that suits `number`, in the language in force."""
    return _translations(current_language()).ngettext(one, many, number)


def pgettext(context: str, message: str) -> str:
    """Translates a message whose translation depends on where it stands."""
    return _translations(current_language()).pgettext(context, message)


def tree_name(scientific: str, english: str) -> str:
    """Returns the English common name of a species or a genus, in the language in force.

    Both names must match the translation's, so a name that a user chose is left as it is.
    """
    return pgettext(scientific, english)


def _known(code: str) -> str:
    if code not in (codes := language_codes()):
        raise UsageError(f"there is no language {code!r}; choose from {', '.join(codes)}")
    return code


def _own_name(code: str) -> str:
    """Returns a language's name from its file's header, without loading its messages."""
    with (TRANSLATIONS / f"{code}.po").open(encoding="utf-8-sig") as lines:
        header = "".join(takewhile(str.strip, lines))
    return _parsed(header).metadata.get("X-Language-Name", code)


@cache
def _translations(code: str) -> gettext.NullTranslations:
    if code == ENGLISH:
        return gettext.NullTranslations()
    text = (TRANSLATIONS / f"{code}.po").read_text(encoding="utf-8-sig")
    return gettext.GNUTranslations(BytesIO(_parsed(text).to_binary()))


def _parsed(text: str) -> "POFile":
    from polib import pofile  # English needs no file.

    return pofile(text)
