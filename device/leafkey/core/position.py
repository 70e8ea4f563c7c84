"""A place on the Earth, as a receiver gives it, a person types it and the journal keeps it."""

import re
from dataclasses import dataclass

from leafkey.core.errors import UsageError
from leafkey.core.language import _

_LONGEST_TEXT = 100
_NUMBER = r"\d+(?:[.,]\d+)?"
_ANGLE = rf"""([-+]?)({_NUMBER})(?:\s*°(?:\s*({_NUMBER})\s*'(?:\s*({_NUMBER})\s*")?)?)?"""
_PLACE = re.compile(
    rf"{_ANGLE}\s*([NS]?)(?:\s*[;,/]\s*|\s+){_ANGLE}\s*([EW]?)(?:\s*(?:±|\+/?-)\s*({_NUMBER})\s*M?)?",
    re.ASCII,
)
_PLAIN_SIGNS = str.maketrans("\u2212\u2013\u2032\u2019\u2033\u201d\xba\xa0", "--''\"\"° ", "()")


@dataclass(frozen=True)
class Position:
    """A place: latitude and longitude in degrees on WGS 84, altitude and accuracy in metres."""

    latitude: float
    longitude: float
    altitude: float | None = None
    accuracy: float | None = None


def position_text(place: Position) -> str:
    """Returns a place as `parse_position` reads it, such as "51.478700, -0.295600 ± 4 m"."""
    text = f"{place.latitude:.6f}, {place.longitude:.6f}"
    return f"{text} ± {place.accuracy:g} m" if place.accuracy else text


def parse_position(typed: str) -> Position:
    """Reads a latitude and a longitude as maps write them, with any accuracy in metres.

    Each is in decimal degrees, or in degrees, minutes and seconds. Raises `UsageError`.
    """
    text = typed.translate(_PLAIN_SIGNS).strip().upper().replace("''", '"')
    # "51,4787" is one number, and "51,47,0" could be parted in two ways.
    clear = len(text) <= _LONGEST_TEXT and not re.fullmatch(r"[-+\d,]*", text)
    if clear and (match := _PLACE.fullmatch(text)):
        parts = match.groups("")
        latitude, longitude = _degrees(*parts[:5]), _degrees(*parts[5:10])
        if abs(latitude) <= 90 and abs(longitude) <= 180:
            return Position(latitude, longitude, accuracy=_number(parts[10]) or None)
    raise UsageError(_("that is no position; give latitude and longitude, as in 51.4787, -0.2956"))


def _degrees(sign: str, degrees: str, minutes: str, seconds: str, side: str) -> float:
    """Returns an angle in signed degrees, or NaN if its parts disagree or are out of range."""
    if (sign and side) or max(_number(minutes), _number(seconds)) >= 60:
        return float("nan")
    size = round(_number(degrees) + _number(minutes) / 60 + _number(seconds) / 3600, 7)
    return -size if sign == "-" or side in ("S", "W") else size


def _number(text: str) -> float:
    return float(text.replace(",", ".") or 0)
