"""The changes that a user makes to a flora: teaching, renaming, forgetting and merging.

As in `in_use`, the recognition code is imported where it is first needed.
"""

import io
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING
from uuid import uuid4

from leafkey.botany.tree_lookup import match
from leafkey.core.errors import FloraError, UsageError
from leafkey.core.language import _
from leafkey.storage.checksums import checksum
from leafkey.storage.journal.find import MAX_PHOTOS, tidy_name
from leafkey.storage.journal.photos import as_jpeg
from leafkey.storage.library import merging
from leafkey.storage.library.in_use import FloraInUse
from leafkey.storage.library.lessons import Lesson, with_lessons_assigned
from leafkey.storage.library.naming import Naming, without_lesson
from leafkey.storage.species_names import Names, TaughtSpecies, provisional_name

if TYPE_CHECKING:
    from leafkey.core.arrays import Picture
    from leafkey.recognition.flora.flora import Species


class NothingNewError(UsageError):
    """Every picture of a lesson was taught before."""


class FloraLibrary(FloraInUse):
    """The floras of one data folder, with all that a user can change in them.

    Threads and processes may share it. A change is on the disk when its method returns. Changes
    take turns, and until one ends, readers get the flora as it was.
    """

    def lessons(self) -> tuple[Lesson, ...]:
        """The lessons of the chosen flora, oldest first."""
        chosen = self.chosen
        return tuple(lesson for lesson in self.store.taught()[1] if lesson.flora == chosen)

    def taught(self) -> dict[TaughtSpecies, list[Lesson]]:
        """Every flora's taught species, oldest first, each with its lessons."""
        names, lessons = self.store.taught()
        by_id = {lesson.id: lesson for lesson in lessons}
        owned = {one: [by_id[key] for key in one.lessons if key in by_id] for one in names.taught}
        return {species: its_own for species, its_own in owned.items() if its_own}

    def learnt_as(self, taught: TaughtSpecies) -> "Species | None":
        """The species of the chosen flora that holds a taught one's leaves, if any does."""
        naming = self._current().naming
        name = naming.learner.name_in_flora(taught.name) if taught.flora == naming.flora else ""
        return next((each for each in self.flora.species if each.name == name), None)

    def with_own_common_names(self) -> "list[Species]":
        """The trained species of the chosen flora whose common names the owner has changed."""
        usual = self._current().naming.learner.base.species
        pairs = zip(usual, self.flora.species, strict=False)
        return [now for was, now in pairs if now.common_name != was.common_name]

    def set_site_species(self, names: Collection[str]) -> None:
        """Limits the chosen flora to these species. An empty collection lifts the limit."""
        with self._change() as (naming, _names):
            site = [self._required(name) for name in names]
            self.store.choices.write(self.store.choices.read().with_site(naming.flora, site))

    def teach(
        self,
        species_name: str,
        pictures: "Iterable[Picture]",
        common_name: str = "",
        *,
        time: datetime | None = None,
    ) -> Lesson:
        """Adds a species or leaves of a known one. An empty name gives "Unnamed 1", and so on."""
        from leafkey.learning.teaching import numbered

        return self.teach_named(species_name, numbered(pictures), common_name, time=time)

    def teach_named(
        self,
        species_name: str,
        pictures: "Iterable[tuple[str, Picture]]",
        common_name: str = "",
        *,
        time: datetime | None = None,
        warn: Callable[[str], object] | None = None,
    ) -> Lesson:
        """Teaches as `teach` does, from pictures that have names and are read one at a time.

        Any `warn` hears of each that is flawed, repeats a leaf or seems to be of another tree. If
        all were taught before, it raises `NothingNewError`.
        """
        from leafkey.learning.described_leaves import LeafDescriber
        from leafkey.learning.lesson_check import warning_of_other_trees

        with self._changing:
            store, typed, common_name = self.store, species_name.strip(), tidy_name(common_name)
            typed = typed and self._current().naming.species_for(typed, store.taught()[0]).name
            if warn:
                pictures = warning_of_other_trees(self.recogniser, typed, pictures, warn)
            leaves, jpegs, offered = [], [], list[bytes]()
            photos = _as_kept(pictures, offered)
            for leaf in LeafDescriber(self.flora).new(typed, photos, warn or (lambda text: None)):
                leaves.append(leaf)
                jpegs.append(offered[-1])
            if not leaves:
                refusal = _("these photos were taught as {species} before, so nothing is added")
                raise NothingNewError(refusal.format(species=typed))

            with self._change() as (naming, names):
                name = typed or provisional_name(store.last_provisional(names) + 1)
                lesson = Lesson(
                    uuid4().hex,
                    max((each.number for each in store.lessons.read()), default=0) + 1,
                    naming.flora,
                    name,
                    "" if common_name == naming.species(names, name).common_name else common_name,
                    len(jpegs),
                    (time or datetime.now()).astimezone().replace(microsecond=0),
                    tuple(map(checksum, jpegs)),
                )
                self._admit(naming, [name])
                store.names.write(names)  # So that a lesson without that file is a sign of loss.
                store.lessons.write(lesson, zip(lesson.photo_names, jpegs, strict=True))
                naming.learner.take(lesson.id, leaves)
                after = with_lessons_assigned(names, [lesson])
                store.names.write(naming.as_finds_show_them(names, after))
            return next(each for each in self.lessons() if each.id == lesson.id)

    def rename(
        self, species: str, new_name: str, common_name: str = "", *, named_by_hand: bool = False
    ) -> TaughtSpecies:
        """Gives a taught species, known by its id or its name, new names, which its finds show.

        A name in the flora joins it to that species, until it is renamed again. Finds that the
        user named keep their names, unless `named_by_hand` is set or the name was provisional.
        """
        with self._change() as (naming, names):
            own = [] if naming.learner.is_trained(species) else naming.taught_as(names, species)
            old = names.by_id.get(species) or next(iter(own), None)
            if not old or old.flora != naming.flora:
                raise FloraError(_("that species is no longer in the flora library"))
            common_name = tidy_name(common_name)
            after = naming.renamed(names, old, new_name, common_name, named_by_hand)
            new, choices = after.by_id[old.id], self.store.retired_choices(names)
            listed = choices.sites.get(naming.flora, ())
            was_listed = naming.learner.name_in_flora(old.name) in naming.on_site(names, listed)
            if was_listed and new.name not in naming.on_site(after, listed):
                choices = choices.admitting(naming.flora, [new.name])
            self.store.choices.write(choices)
            self.store.names.write(after)
            return new

    def set_common_name(self, name: str, common_name: str) -> str:
        """Changes what any species is called, in its finds too, and returns its scientific name.

        An empty `common_name` brings back the usual one.
        """
        with self._change() as (naming, names):
            name = self._required(name)
            after = naming.with_common_name(names, name, tidy_name(common_name))
            self.store.names.write(naming.as_finds_show_them(names, after, [name]))
            return name

    def move(self, species_id: str) -> TaughtSpecies:
        """Takes a taught species from another flora to the chosen one."""
        with self._change() as (naming, names):
            if not (species := names.by_id.get(species_id)):
                raise FloraError(_("that species is no longer in the flora library"))
            if species.flora != naming.flora:
                name = naming.learner.name_in_flora(species.name)
                joined = species.joined or bool(naming.taught_as(names, name))
                species = replace(species, flora=naming.flora, joined=joined)
                self._admit(naming, [name])
                after = names.with_species(species)
                self.store.names.write(naming.as_finds_show_them(names, after))
            return species

    def forget(self, lesson_id: str) -> None:
        """Undoes one teaching, if it is there. A species goes with its last lesson; finds stay."""
        with self._change() as (naming, names):
            store = self.store
            after = without_lesson(names, lesson_id, store.lessons.read())
            store.choices.write(store.retired_choices(names))
            store.names.write(names)  # So that no species' id can follow from another lesson.
            store.lessons.remove(lesson_id)
            store.names.write(naming.as_finds_show_them(names, after))
            store.discard_descriptions([lesson_id])
            self._use(naming)
            self._admit(naming, [])

    def merge(self, incoming: merging.Incoming) -> merging.Merged:
        """Takes in a backup's lessons, floras and names. The choices and names given here stand."""
        with self._changing:
            with self.store.lessons.locked():
                merged = merging.merge(self.store, incoming)
                self.store.discard_descriptions(merged.mended_lessons)
            if self._loaded:
                self._start()
            return merged

    @contextmanager
    def _change(self) -> Iterator[tuple[Naming, Names]]:
        """Locks the files for a change to them, and then brings the flora in use up to date."""
        with self._changing:
            naming = self._current().naming
            with self.store.lessons.locked():
                yield naming, self.store.taught()[0]
            self._use(naming)

    def _admit(self, naming: Naming, species: Iterable[str]) -> None:
        """Puts species on the site's list. One whose species are all forgotten is dropped."""
        choices = self.store.choices.read()
        if choices.sites.get(naming.flora):
            is_alive = self.site_species or self._current().waiting
            choices = choices if is_alive else choices.with_site(naming.flora, ())
            self.store.choices.write(choices.admitting(naming.flora, species))

    def _required(self, typed: str) -> str:
        if species := match(typed, self.flora.species):
            return species.name
        refusal = _("the flora {flora} has no species {name}")
        raise FloraError(refusal.format(flora=self.flora.name, name=repr(typed)))


def _as_kept(
    pictures: "Iterable[tuple[str, Picture]]", jpegs: list[bytes]
) -> "Iterator[tuple[str, Picture]]":
    """Named pictures as they will be kept, so that describing them again gives the same flora.

    Each one's JPEG is added to `jpegs` as it is given out.
    """
    from leafkey.vision.picture import read_picture

    for name, picture in pictures:
        jpegs.append(as_jpeg(picture))
        if len(jpegs) > MAX_PHOTOS:
            break
        yield name, read_picture(io.BytesIO(jpegs[-1]))
    if not 0 < len(jpegs) <= MAX_PHOTOS:
        raise FloraError(_("teach with 1 to {count} leaves at a time").format(count=MAX_PHOTOS))
