"""The regions whose common trees an answer can favour, for the settings and the key alike."""

from leafkey.core.errors import UsageError
from leafkey.core.language import N_

REGIONS = {
    "british_isles": N_("British Isles"),
    "central_europe": N_("Central Europe"),
    "nordic": N_("Nordic countries"),
    "mediterranean": N_("Mediterranean"),
}
"""Each region's name by its id, to be passed to `_`."""


def checked_region(typed: str | None) -> str | None:
    """Returns a region's id from how it was typed, or None for none. Raises `UsageError`."""
    if typed and as_id(typed) not in REGIONS:
        raise UsageError(f"there is no region {typed!r:.40}; choose from {', '.join(REGIONS)}")
    return as_id(typed) if typed else None


def as_id(typed: object) -> str:
    """Returns typed words as an id is spelt: "British Isles" gives "british_isles"."""
    return "_".join(str(typed).lower().replace("-", " ").split())
