"""Values as the screens, the pages and the commands put them into words."""

from datetime import datetime

from leafkey.core.language import _, ngettext, pgettext


def capitalised(text: str) -> str:
    """The text with its first letter in upper case, and the rest unchanged."""
    return text[:1].upper() + text[1:]


def sentence(message: str) -> str:
    """An error's one line, as a screen shows it. A path or a file name keeps its case."""
    first = message.partition(" ")[0]
    text = message if "/" in first or "." in first else capitalised(message)
    return text if text.endswith((".", "?", "!")) else f"{text}."


def count(number: int, one: str, many: str) -> str:
    """A number with its noun, such as "1 find" or "1,200 finds"."""
    return f"{number:,} {one if number == 1 else many}"


def leaves(number: int) -> str:
    """A number of leaves, such as "1 leaf" or "3 leaves"."""
    return ngettext("{count:,} leaf", "{count:,} leaves", number).format(count=number)


def date_and_time(time: datetime) -> str:
    """A time in its own zone, such as "3 Jun 2026, 12:00"."""
    return f"{date(time)}, {time:%H:%M}"


def date(time: datetime) -> str:
    """A day, such as "3 Jun 2026"."""
    return _("{day} {month} {year}").format(day=time.day, month=month(time.month), year=time.year)


def month(number: int) -> str:
    """The short name of a month from 1 to 12. `strftime` would follow the locale instead."""
    return _("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()[number - 1]


def coordinates(latitude: float, longitude: float) -> str:
    """A position in decimal degrees, such as "45.7640°N 4.8357°E"."""
    north = pgettext("compass", "N") if latitude >= 0 else pgettext("compass", "S")
    east = pgettext("compass", "E") if longitude >= 0 else pgettext("compass", "W")
    return f"{abs(latitude):.4f}°{north} {abs(longitude):.4f}°{east}"


def storage(size: int) -> str:
    """A number of bytes, such as "200 MB" or "1.5 GB"."""
    if size < 1e9:
        return _("{number} MB").format(number=f"{size / 1e6:.0f}")
    return _("{number} GB").format(number=to_a_tenth(size / 1e9))


def centimetres(millimetres: float) -> str:
    """A length, such as "7.2 cm"."""
    return _("{count} cm").format(count=to_a_tenth(millimetres / 10))


def to_a_tenth(number: float) -> str:
    """A number to one decimal place, with the decimal mark of the language in force."""
    return f"{number:.1f}".replace(".", pgettext("decimal mark", "."))
