"""Opening a flora for use, which teaches an outdated one again."""

from pathlib import Path

from leafkey.recognition.flora.files import DEFAULT_FLORA, read_flora, shipped_floras
from leafkey.recognition.flora.flora import Flora
from leafkey.recognition.methods.registry import BUILT_IN


def load_flora(name_or_path: str | Path = DEFAULT_FLORA) -> Flora:
    """Returns a shipped flora by its name, or any flora by its path. Raises `FloraError`.

    One that was taught from an older edition of a shipped flora, with older descriptors or fewer
    species, learns its kept leaves again on today's.

    >>> leafkey.load_flora("kew").name
    'kew'
    """
    flora = read_flora(name_or_path)
    if not flora.kept or flora.parent not in shipped_floras():
        return flora
    parent = read_flora(flora.parent)
    is_current = all(flora.is_current(method) for method in flora.methods if method in BUILT_IN)
    if is_current and sum(not species.taught for species in flora.species) >= len(parent.species):
        return flora
    from leafkey.learning.teaching import relearn  # Rarely needed, so it need not slow start-up.

    return relearn(flora, parent)
