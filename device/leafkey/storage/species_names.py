"""What the species are called today, which is kept in `names.json` alone.

A find stores what was said at the time, and its names are looked up here when it is read. So a
renaming, its undoing and a new common name are each one write, and change no find.
"""

import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

NAMES_FILE = "names.json"


def provisional_name(number: int) -> str:
    """The provisional name with this number. It is stored, so it is the same in every language."""
    return f"Unnamed {number}"


def provisional_number(name: str) -> int:
    """The number in a provisional name, or 0 for any other name."""
    match = re.fullmatch(r"Unnamed ([0-9]{1,9})", name)
    return int(match[1]) if match else 0


@dataclass(frozen=True)
class TaughtSpecies:
    """The lessons that the user gave of one tree, and its names."""

    id: str
    """The id of its first lesson, which never changes."""
    flora: str
    name: str
    common_name: str = ""
    """The common name that the user typed, or "". It is forgotten with the species."""
    lessons: tuple[str, ...] = ()
    """The ids of its lessons."""
    former_name: str = ""
    """Its name before it was last renamed or, while it is `joined`, before it joined."""
    joined: bool = False
    """Whether it was renamed to a species that the flora already had."""
    former_common_name: str | None = None
    """The common name that it gets back on leaving the species that it joined."""

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ValueError("a taught species has no name")
        if self.joined and self.former_common_name is None:  # As release 1.1 kept it.
            vars(self).update(former_common_name=self.common_name, common_name="")


@dataclass(frozen=True)
class Renaming:
    """One change to a taught species' name."""

    revision: int
    species_id: str
    new_name: str
    old_name: str = ""
    """The name by which finds with no living species' id follow. Empty if it was shared."""
    flora_name: str = ""
    """The only flora whose answers go by `old_name`, if set. Another may be trained on it."""
    given_too: bool = False
    """Whether the finds that a person had named were to follow."""


class Followed(NamedTuple):
    """What has become of a name that a find holds."""

    species_id: str
    name: str
    given_name: str
    """The name to show if a person gave it, which follows only the renamings that it was to."""


@dataclass(frozen=True)
class Names:
    """Every flora's taught species, oldest first, and the changes that were made to names."""

    taught: tuple[TaughtSpecies, ...] = ()
    common_names: Mapping[str, str] = field(default_factory=dict)
    """The owner's common names for trained species, by their scientific names."""
    renamings: tuple[Renaming, ...] = ()
    shown_common_names: Mapping[str, str] = field(default_factory=dict)
    """The present common name of each species whose common name has ever changed."""

    @cached_property
    def by_id(self) -> dict[str, TaughtSpecies]:
        """The taught species by their ids."""
        return {species.id: species for species in self.taught}

    @property
    def revision(self) -> int:
        """The number of the last renaming. A find notes it, to know which came afterwards."""
        return self.renamings[-1].revision if self.renamings else 0

    @property
    def next_revision(self) -> int:
        """The next renaming's number: Unix time, so that it rises even if this file is lost."""
        return max(self.revision + 1, int(time.time()))

    def with_species(self, *changed: TaughtSpecies) -> "Names":
        """These names, with some species added or in place of those of their ids."""
        by_id = self.by_id | {species.id: species for species in changed}
        return replace(self, taught=tuple(by_id.values()))

    def with_common_name(self, name: str, common_name: str = "") -> "Names":
        """These names, with the owner's common name for a trained species, or with none."""
        others = {key: value for key, value in self.common_names.items() if key != name}
        return replace(self, common_names=others | ({name: common_name} if common_name else {}))

    def with_renamings(self, renamings: Iterable[Renaming]) -> "Names":
        """These names, with some more renamings, each once and in its place."""
        every = dict.fromkeys((*self.renamings, *renamings))
        return replace(self, renamings=tuple(sorted(every, key=lambda each: each.revision)))

    def follow(self, name: str, species_id: str, since: int, flora_name: str = "") -> Followed:
        """What has become of a name that was stored at the revision `since`."""
        key = (name, species_id, since, flora_name)
        if key not in self._followed:
            self._followed[key] = self._follow(*key)
        return self._followed[key]

    def common_name(self, name: str, stored_name: str, stored_common_name: str) -> str:
        """The common name to show beside `name`, for a find that stored these two."""
        if name in self.shown_common_names or name == stored_name:
            return self.shown_common_names.get(name, stored_common_name)
        return next((each.common_name for each in self.taught if each.name == name), "")

    @cached_property
    def _followed(self) -> dict[tuple[str, str, int, str], Followed]:
        return {}

    def _follow(self, stored: str, stored_id: str, since: int, flora_name: str) -> Followed:
        owner, name, given = stored_id, stored, stored
        for renaming in self.renamings:
            is_later = renaming.revision > since
            # With no id, or a forgotten one, it belongs to the species that had its name.
            inherits = is_later and renaming.old_name == name and owner not in self.by_id
            if flora_name and renaming.flora_name not in ("", flora_name):
                inherits = False
            if inherits or renaming.species_id in (stored_id, owner):
                owner, name = renaming.species_id, renaming.new_name
                given = name if is_later and renaming.given_too else given
        name = self.by_id[owner].name if owner in self.by_id else name
        return Followed(owner, name, name if provisional_number(stored) else given)
