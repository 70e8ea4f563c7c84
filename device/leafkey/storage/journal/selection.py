"""A choice among the finds, for a list or an export."""

import json
import re
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache, partial

from leafkey.botany.trees import CONIFERS, common_name, name_key
from leafkey.core.reason import Reason
from leafkey.storage.journal.find import Verdict
from leafkey.storage.species_names import Names

_MOST_WORDS = 8
_BEFORE_NUMBER = re.compile(r"^(#|\N{NUMERO SIGN}|n[or.°º]{0,3})\s*", re.IGNORECASE)
# The columns from which a find's names follow, as the arguments of `_name_keys`.
_NAMING = """given_species, given_common_name, given_species_id, flora_name, reason, genus,
    json_extract(candidates, '$[0][0]', '$[0][1]', '$[0][3]'),
    json_extract(details, '$.saved_revision', '$.named_revision')"""
_TEXTS = "note, survey, recorder, coalesce(json_extract(details, '$.tag'), '')"
_REMEMBERED = 1024
"""How many names and texts a search keeps the keys of, since most finds repeat another's."""


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The finds that meet every condition that is given. With none, it is all of them."""

    survey: str | None = None
    """A survey's name, or "" for the finds that belong to none."""
    since: date | None = None
    """The first day, by the device's calendar at the time of each find."""
    until: date | None = None
    """The last day, which is included."""
    confirmed: bool | None = None
    verdict: Verdict | None = None
    named: bool = False
    """Whether to take only the finds that have a `name`."""
    # Kept out of the repr, from which a Darwin Core Archive's lasting identifier follows.
    with_photos: bool = field(default=False, repr=False)
    """Whether to take only the finds that have photos."""
    text: str = ""
    """A find's number, or words of its names, tag, note, survey or recorder, in any case."""

    def sql(self, connection: sqlite3.Connection, names: Names) -> tuple[str, list[str]]:
        """A condition on the table `finds`, and the values of its parameters."""
        compared = {
            "survey = ?": self.survey,
            "substr(time, 1, 10) >= ?": self.since,
            "substr(time, 1, 10) <= ?": self.until,
            "verdict = ?": self.verdict,
        }
        terms = [term for term, value in compared.items() if value is not None]
        values = [str(compared[term]) for term in terms]
        if self.confirmed is not None:
            # Spelt as in the partial indexes, or SQLite would not use them.
            terms.append("given_species != ''" if self.confirmed else "given_species = ''")
        if self.named:
            said = "status = 'identified' OR genus > '' OR reason = 'conifer'"
            terms.append(f"(given_species != '' OR verdict = 'unreviewed' AND ({said}))")
        if self.with_photos:
            terms.append("photo_count > 0")
        if text := self.text.strip():
            keys = [key for key in map(name_key, text.split()[:_MOST_WORDS]) if key]
            remembering = lru_cache(_REMEMBERED)
            connection.create_function("name_keys", -1, remembering(partial(_name_keys, names)))
            connection.create_function(
                "matches", -1, partial(_matches, keys, remembering(name_key))
            )
            terms.append(f"(id = ? OR matches(name_keys({_NAMING}), {_TEXTS}))")
            values.append(_BEFORE_NUMBER.sub("", text))
        return " AND ".join(terms) or "TRUE", values


EVERYTHING = Selection()


def _name_keys(names: Names, *columns: str) -> str:
    """The `name_key`s of a row's names. An unnamed find goes by its group and first candidate."""
    stored, common, species_id, flora, reason, genus, first, revisions = columns
    saved_revision, named_revision = (each or 0 for each in json.loads(revisions or "[0, 0]"))
    group = ""
    if stored:
        name = names.follow(stored, species_id, named_revision).given_name
    else:
        group = genus or (CONIFERS if reason == Reason.CONIFER else "")
        stored, common, species_id = (each or "" for each in json.loads(first))
        name = stored and names.follow(stored, species_id, saved_revision, flora).name
    common = names.common_name(name, stored, common)
    every = (group, common_name(group), name, common, common_name(name, common))
    return " ".join(map(name_key, every))


def _matches(keys: list[str], key_of: Callable[[str], str], name_keys: str, *texts: str) -> bool:
    """Whether each of `keys` is among a row's names or in its other texts."""
    searched = " ".join((name_keys, *map(key_of, texts)))
    return bool(keys) and all(map(searched.__contains__, keys))
