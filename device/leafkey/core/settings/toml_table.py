"""Typed access to a TOML table, in which every mistake is reported with its key."""

import difflib
import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any, TypeVar

from leafkey.core.errors import LeafkeyError

Choice = TypeVar("Choice", str, int)


class SettingsError(LeafkeyError):
    """The settings file cannot be read, or one of its keys is wrong."""


class SettingsTable:
    """The values under one dotted `prefix`, such as `boards.hdmi.`."""

    def __init__(self, values: Mapping[str, Any], prefix: str = "") -> None:
        self._values = values
        self._prefix = prefix

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __getitem__(self, key: str) -> Any:
        if key not in self._values:
            raise self.error(key, "is missing; add it")
        return self._values[key]

    def error(self, key: str, problem: str) -> SettingsError:
        """Returns a `SettingsError` that names the key in full."""
        return SettingsError(f"{self._prefix}{key} {problem}")

    def mistake(self, key: str, expected: str) -> SettingsError:
        """Returns a `SettingsError` that says what the key's value must be, and what it is."""
        found = json.dumps(self[key], default=str, ensure_ascii=False)
        return self.error(key, f"must be {expected}, not {found:.60}")

    def allow_only(self, *known: str) -> "SettingsTable":
        """Returns this table, or raises `SettingsError` if it has a key that is not known."""
        for key in self:
            if key not in known:
                close = difflib.get_close_matches(key.lower(), known, n=1)
                hint = f"did you mean {close[0]}?" if close else f"use {', '.join(known)}"
                raise self.error(key, f"is not a setting; {hint}")
        return self

    def table(self, key: str) -> "SettingsTable":
        """Returns the key's value, which must be a table."""
        if not isinstance(self[key], dict):
            raise self.mistake(key, "a table")
        return SettingsTable(self[key], f"{self._prefix}{key}.")

    def text(self, key: str) -> str:
        """Returns the key's value, which must be one line of text."""
        value = self[key]
        if not isinstance(value, str) or not value.strip() or not value.isprintable():
            raise self.mistake(key, "one line of text in quotes")
        return value.strip()

    def flag(self, key: str) -> bool:
        """Returns the key's value, which must be true or false."""
        if not isinstance(self[key], bool):
            raise self.mistake(key, "true or false, without quotes")
        return bool(self[key])

    def choice(self, key: str, choices: Collection[Choice]) -> Choice:
        """Returns the key's value, which must be one of `choices`."""
        for choice in choices:
            if type(self[key]) is type(choice) and self[key] == choice:
                return choice
        raise self.mistake(key, " or ".join(json.dumps(choice) for choice in choices))

    def number(self, key: str, low: float, high: float) -> float:
        """Returns the key's value, which must be a number from `low` to `high`."""
        if type(self[key]) not in (int, float) or not low <= self[key] <= high:
            raise self.mistake(key, f"a number from {low} to {high}")
        return float(self[key])

    def integer(self, key: str, low: int, high: int) -> int:
        """Returns the key's value, which must be a whole number from `low` to `high`."""
        if not _is_integer(self[key], low, high):
            raise self.mistake(key, f"a whole number from {low} to {high}")
        return int(self[key])

    def integers(self, key: str, low: int, high: int) -> tuple[int, ...]:
        """Returns the key's one whole number or list of them, each from `low` to `high`."""
        values = self[key] if isinstance(self[key], list) else [self[key]]
        if not values or not all(_is_integer(value, low, high) for value in values):
            raise self.mistake(key, f"a whole number from {low} to {high}, or a list of them")
        return tuple(values)

    def pair(self, key: str, low: int, high: int) -> tuple[int, int]:
        """Returns the key's two whole numbers, each from `low` to `high`."""
        match self[key]:
            case [first, second] if _is_integer(first, low, high) & _is_integer(second, low, high):
                return first, second
        raise self.mistake(key, f"two whole numbers from {low} to {high} in square brackets")


def _is_integer(value: object, low: int, high: int) -> bool:
    return type(value) is int and low <= value <= high
