"""The result of one check."""

from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    """How serious a finding is."""

    OK = "ok"
    NOTE = "note"
    """The device works, but its owner should know of this."""
    FAIL = "FAIL"


@dataclass(frozen=True)
class Finding:
    """The result of checking one part of the device."""

    text: str
    """One line that says what was seen or, for a fault, its cause and its fix."""
    level: Level = Level.OK

    @property
    def failed(self) -> bool:
        return self.level is Level.FAIL
