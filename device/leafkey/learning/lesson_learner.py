"""A flora with the lessons learnt. Its file only saves time: the lessons can always remake it.

The arrays depend on which lessons share a species, and not on what any species is called. So a new
lesson is learnt on top of the others, and a new name needs no learning at all. Forgetting a lesson,
or joining two species, learns the others again from their kept descriptions.
"""

import json
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from leafkey.core.durable import remove_partial_files, write_durably
from leafkey.core.errors import LeafkeyError
from leafkey.learning.described_leaves import DescribedLeaf, LeafDescriber
from leafkey.learning.kept_descriptions import DescribedLesson, LessonDescriptions, Photos
from leafkey.learning.teaching import learn, new_species, species_to_join
from leafkey.recognition.flora.files import read_flora, save_flora
from leafkey.recognition.flora.flora import Flora, LinkedLeaf, Species, kept_folder

_STEPS_BACK = 8
"""How many of the latest lessons can be forgotten or regrouped without learning the rest again."""


@dataclass(frozen=True)
class Learnt:
    """A flora, and how far it has got with its lessons."""

    flora: Flora
    rows: Mapping[str, int] = field(default_factory=dict)
    """The index of the species of each lesson that it has learnt, in the order of learning."""
    failed: frozenset[str] = frozenset()
    """The lessons of which no leaf could be used."""
    waiting: int = 0
    """How many lessons there was no time for."""


class Learner:
    """A keeper of one base flora with its lessons learnt, in memory and in the file `path`."""

    def __init__(self, base: Flora, path: Path, photos: Photos) -> None:
        self.base, self._path, self._photos = base, path, photos
        self._recipe = path.with_suffix(".recipe")
        self._trained = {species.name: at for at, species in enumerate(base.species)}
        # Kept in the recipe, since looking up a name that is not there is slow.
        self._meant: dict[str, str] = {}
        self._saved = ""
        self._fresh: dict[str, DescribedLesson] = {}
        self._earlier: deque[Learnt] = deque(maxlen=_STEPS_BACK)
        self.learnt = self._read() or Learnt(base)

    def name_in_flora(self, name: str) -> str:
        """Returns the name to learn a taught species under: the base's own, if it has that tree."""
        if name not in self._trained and name not in self._meant:
            species = species_to_join(name, self.base.species)
            self._meant[name] = species.name if species else name
        return self._meant.get(name, name)

    def is_trained(self, name: str) -> bool:
        """Returns whether the base has the species of this name."""
        return self.name_in_flora(name) in self._trained

    def usual(self, name: str) -> Species:
        """Returns the species of this name as the base, or else the table of trees, has it."""
        return (
            self.base.species[self._trained[name]] if name in self._trained else new_species(name)
        )

    def take(self, lesson: str, leaves: Sequence[DescribedLeaf]) -> None:
        """Keeps the leaves of a new lesson, which the next `update` learns."""
        self._fresh[lesson] = self._descriptions.keep(lesson, leaves)

    def update(
        self, lessons: Mapping[str, str], named: Callable[[str], Species], seconds: float
    ) -> Learnt:
        """Brings `learnt` up to date, starting on no lesson after `seconds`.

        `lessons` has each one's species by its id, in order. `named` gives a species its id and
        its common name.
        """
        deadline = time.monotonic() + seconds
        wanted = {lesson: self.name_in_flora(name) for lesson, name in lessons.items()}
        start = self._renamed(self.learnt, wanted)
        while not start:
            start = (
                self._renamed(self._earlier.pop(), wanted) if self._earlier else Learnt(self.base)
            )
        flora, rows, failed = start.flora, dict(start.rows), set(self.learnt.failed)
        waiting = [each for each in lessons if each not in rows and each not in failed]
        while waiting:
            lesson = waiting.pop(0)
            try:
                before, flora = flora, self._after(flora, lesson, wanted[lesson])
                self._earlier.append(Learnt(before, dict(rows)))
                rows[lesson] = flora.index(wanted[lesson])
            except LeafkeyError:
                failed.add(lesson)
            if time.monotonic() > deadline:
                break
        species = (replace(named(each.name), leaves=each.leaves) for each in flora.species)
        flora = replace(flora, species=tuple(species))
        self.learnt = Learnt(flora, rows, frozenset(failed & wanted.keys()), len(waiting))
        self._write()
        return self.learnt

    @cached_property
    def _descriptions(self) -> LessonDescriptions:
        return LessonDescriptions(kept_folder(self._path), LeafDescriber(self.base), self._photos)

    def _after(self, flora: Flora, lesson: str, name: str) -> Flora:
        described = self._fresh.pop(lesson, None) or self._descriptions.of(lesson)
        if not described.kept:
            raise LeafkeyError("no photo of the lesson shows a leaf")
        species = next((each for each in flora.species if each.name == name), None)
        kept = [leaf._replace(species=name) for leaf in described.kept]
        return learn(flora, species or new_species(name), described.descriptions, kept)

    def _renamed(self, learnt: Learnt, wanted: Mapping[str, str]) -> Learnt | None:
        """Returns `learnt` with its species named as `wanted`, or None if that regroups them."""
        flora, rows = learnt.flora, dict(self._trained)
        for lesson, row in learnt.rows.items():
            if lesson not in wanted or rows.setdefault(wanted[lesson], len(rows)) != row:
                return None
        renamed = {old.name: new for old, new in zip(flora.species, rows, strict=True)}
        species = tuple(replace(each, name=renamed[each.name]) for each in flora.species)
        kept = tuple(
            leaf if leaf.species == (name := renamed[leaf.species]) else leaf._replace(species=name)
            for leaf in flora.kept
        )
        return replace(learnt, flora=replace(flora, species=species, kept=kept))

    def _read(self) -> Learnt | None:
        with suppress(LeafkeyError, OSError, LookupError, TypeError, ValueError):
            recipe = json.loads(self._recipe.read_bytes())
            if recipe["base"] == self.base.identity:
                flora, rows = read_flora(self._path), dict(recipe["rows"])
                count = len({*self._trained.values(), *rows.values()})
                if (flora.identity, len(flora.species)) == (recipe["flora"], count):
                    self._meant, self._saved = dict(recipe["meant"]), flora.identity
                    return Learnt(flora, rows)
        return None

    def _write(self) -> None:
        flora, rows = self.learnt.flora, self.learnt.rows
        taught = flora.kept[len(self.base.kept) :]
        with suppress(LeafkeyError, OSError):  # Then the next start is slower, and no more.
            if not rows:
                self._path.unlink(missing_ok=True)
                self._saved = ""
            elif flora.identity != self._saved and all(isinstance(x, LinkedLeaf) for x in taught):
                remove_partial_files(self._path.parent)
                save_flora(flora, self._path)
                recipe = {"base": self.base.identity, "flora": flora.identity}
                content = json.dumps({**recipe, "rows": rows, "meant": self._meant})
                write_durably(self._recipe, content.encode())
                self._saved = flora.identity
