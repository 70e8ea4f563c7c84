"""The four keys, and presses of them."""

from dataclasses import dataclass
from enum import StrEnum

from leafkey.core.errors import UsageError


class Key(StrEnum):
    """One of the handheld's four buttons."""

    UP = "up"
    DOWN = "down"
    OK = "ok"
    BACK = "back"


@dataclass(frozen=True)
class Press:
    """One press of a key: a tap, or a hold."""

    key: Key
    held: bool = False
    """Whether it is an automatic repeat of up or down, or a long press of ok or back."""


def parse_presses(text: str) -> tuple[Press, ...]:
    """Returns the presses in a list such as `ok,down,hold-back`."""
    presses = []
    for word in text.lower().replace(",", " ").split():
        name = word.removeprefix("hold-")
        try:
            presses.append(Press(Key(name), held=name != word))
        except ValueError:
            raise UsageError(
                f"{word!r} is not a key; use up, down, ok or back, with hold- for a long press"
            ) from None
    return tuple(presses)
