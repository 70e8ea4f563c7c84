"""The flora library that the handheld, the kiosk and the owner's pages share.

The recognition code is imported where it is first needed: on a Pi that takes seconds, and the
start-up screen should not wait for it.
"""

import io
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from leafkey.botany.tree_lookup import match
from leafkey.core.errors import FloraError, LeafkeyError, UsageError
from leafkey.core.language import _, ngettext
from leafkey.storage.checksums import checksum
from leafkey.storage.journal.find import MAX_PHOTOS, tidy_name
from leafkey.storage.journal.photos import as_jpeg
from leafkey.storage.library import merging
from leafkey.storage.library.lessons import Lesson, claiming
from leafkey.storage.library.naming import Naming, without
from leafkey.storage.library.store import Store
from leafkey.storage.species_names import Names, TaughtSpecies, provisional_name

if TYPE_CHECKING:
    from leafkey.core.arrays import Picture
    from leafkey.recognition.flora.flora import Flora, Species
    from leafkey.recognition.recogniser import Recogniser

FALLBACK = "europe"
LEARNING_SECONDS = 20.0
"""How long a start or a change waits for lessons to be learnt. A thread then learns the rest."""


class NothingNewError(UsageError):
    """Every picture of a lesson was taught before."""


@dataclass(frozen=True)
class _InUse:
    naming: Naming
    recogniser: "Recogniser"
    site: frozenset[str]
    unreadable: tuple[str, ...]
    failed: tuple[Lesson, ...]
    waiting: int


class FloraLibrary:
    """The floras of one data folder. Threads and processes may share it.

    A change is on the disk when its method returns. Changes take turns, and until one ends,
    readers get the flora as it was. `default`, a shipped flora's name or a file, serves until the
    user chooses another. `region` and `card_scale` are the recogniser's.
    """

    def __init__(
        self,
        data_folder: Path,
        default: str | Path = FALLBACK,
        region: str | None = None,
        card_scale: float = 1.0,
    ) -> None:
        self.region, self._card_scale = region or None, card_scale
        self.store = Store(data_folder)
        """Its files, for a backup to read."""
        self._default = default
        self._default_name = Path(default).stem
        self._in_use: _InUse | None = None
        self._unusable: tuple[str, LeafkeyError] | None = None
        self._changing = threading.RLock()
        self._catching_up = False

    @property
    def recogniser(self) -> "Recogniser":
        """The recogniser for the chosen flora and site.

        Slow the first time. Ask again for each leaf, since any change makes a new one.
        """
        return self._current().recogniser

    @property
    def flora(self) -> "Flora":
        """The chosen flora, with all that it was taught."""
        return self.recogniser.flora

    @property
    def site_species(self) -> frozenset[str]:
        """The only species that the recogniser offers; empty if it offers all."""
        return self._current().site

    @property
    def chosen(self) -> str:
        """The name of the flora in use or, until that has loaded, of the one to be tried first."""
        if in_use := self._in_use:
            return in_use.naming.flora
        return self.store.choices.read().flora or self._default_name

    @property
    def notice(self) -> str:
        """What keeps the flora from being whole; empty until it has loaded, and if all is well."""
        return " ".join(self._notices(self._in_use)) if self._in_use else ""

    def names(self) -> tuple[str, ...]:
        """The names of the floras that can be chosen: shipped, and the user's own."""
        return tuple(self._sources())

    def lessons(self) -> tuple[Lesson, ...]:
        """What the chosen flora was taught, oldest first."""
        chosen = self.chosen
        return tuple(lesson for lesson in self.store.taught()[1] if lesson.flora == chosen)

    def taught(self) -> dict[TaughtSpecies, list[Lesson]]:
        """Every flora's taught species, oldest first, each with its lessons."""
        names, lessons = self.store.taught()
        by_id = {lesson.id: lesson for lesson in lessons}
        owned = {one: [by_id[key] for key in one.lessons if key in by_id] for one in names.taught}
        return {species: its_own for species, its_own in owned.items() if its_own}

    def photos(self, lesson_id: str) -> list[Path]:
        """The undamaged JPEG files of a lesson; none if there is no such lesson."""
        lesson = self.store.lessons.get(lesson_id)
        return self.store.lessons.photos(lesson) if lesson else []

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

    def choose(self, name: str) -> None:
        """Loads one of `names` and keeps it as the flora in use. Raises `FloraError`."""
        with self._changing:
            naming = self._load(name)
            with self.store.lessons.locked():
                self.store.choices.write(replace(self.store.choices.read(), flora=name))
            self._unusable = None
            self._use(naming)

    def set_region(self, region: str | None) -> None:
        """Makes a region's common trees likelier from now on. The caller keeps the choice."""
        with self._changing:
            self.region = region or None
            self._use(self._current().naming)

    def set_site_species(self, names: Collection[str]) -> None:
        """Limits the chosen flora to these species. An empty collection lifts the limit."""
        with self._change() as (naming, _names):
            site = [self._required(name) for name in names]
            self.store.choices.write(self.store.choices.read().with_site(naming.flora, site))

    def teach(
        self,
        species_name: str,
        pictures: "Sequence[Picture]",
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
        """As `teach`, for pictures that have names and are read one at a time.

        Any `warn` hears of each that is flawed, repeats a leaf or seems to be of another tree.
        If all were taught before, it raises `NothingNewError`.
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
                after = claiming(names, [lesson])
                store.names.write(naming.as_finds_show_them(names, after))
            return next(each for each in self.lessons() if each.id == lesson.id)

    def rename(
        self, species: str, new_name: str, common_name: str = "", *, named_by_hand: bool = False
    ) -> TaughtSpecies:
        """Gives a taught species, known by its id or its name, new names, which its finds show.

        A name in the flora joins it to that species, until it is renamed again. Finds that the
        user named keep their names, unless `named_by_hand` is set or the name was a stand-in.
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
                after = names.having(species)
                self.store.names.write(naming.as_finds_show_them(names, after))
            return species

    def forget(self, lesson_id: str) -> None:
        """Undoes one teaching, if it is there. A species goes with its last lesson; finds stay."""
        with self._change() as (naming, names):
            store = self.store
            after = without(names, lesson_id, store.lessons.read())
            store.choices.write(store.retired_choices(names))
            store.names.write(names)  # So that no species' id can follow from another lesson.
            store.lessons.remove(lesson_id)
            store.names.write(naming.as_finds_show_them(names, after))
            store.discard_descriptions([lesson_id])
            self._use(naming)
            self._admit(naming, [])

    def merge(self, incoming: merging.Incoming) -> merging.Merged:
        """Takes in a backup's `files`. The choices and the names given here stand."""
        with self._changing:
            with self.store.lessons.locked():
                merged = merging.merge(self.store, incoming)
                self.store.discard_descriptions(merged.mended_lessons)
            if self._in_use:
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

    def _current(self) -> _InUse:
        if self._in_use:
            return self._in_use
        with self._changing:
            return self._in_use or self._start()

    def _start(self) -> _InUse:
        wanted = self.store.choices.read().flora or self._default_name
        problem = None
        with suppress(LeafkeyError):  # On a full card, what is stored serves as it is.
            self.store.upgrade()
        for name in dict.fromkeys((wanted, self._default_name, FALLBACK)):
            try:
                self._unusable = (wanted, problem) if problem else None
                return self._use(self._load(name))
            except LeafkeyError as error:
                problem = problem or error
        raise FloraError(_("no flora can be used: {problem}").format(problem=problem))

    def _sources(self) -> dict[str, str | Path]:
        from leafkey.recognition.flora.files import shipped_floras

        sources: dict[str, str | Path] = {name: name for name in shipped_floras()}
        for name, path in self.store.own_floras().items():
            sources[f"{name} (own)" if name in sources else name] = path
        if self._default != self._default_name:
            sources[self._default_name] = self._default
        return sources

    def _load(self, name: str) -> Naming:
        from leafkey.learning.lesson_learner import Learner
        from leafkey.learning.upgrade import load_flora

        if name not in (sources := self._sources()):
            refusal = _("there is no flora {name}; choose from {choices}")
            raise FloraError(refusal.format(name=repr(name), choices=", ".join(sources)))
        base = load_flora(sources[name])
        return Naming(name, Learner(base, self.store.taught_flora(name), self.photos))

    def _use(self, naming: Naming) -> _InUse:
        from leafkey.recognition.recogniser import Recogniser

        names, lessons = self.store.taught()
        lessons = [lesson for lesson in lessons if lesson.flora == naming.flora]
        wanted = {lesson.id: lesson.species for lesson in lessons}
        learnt = naming.learner.update(wanted, partial(naming.species, names), LEARNING_SECONDS)
        listed = naming.on_site(names, self.store.choices.read().sites.get(naming.flora, ()))
        site = frozenset(species.name for species in learnt.flora.species).intersection(listed)
        self._in_use = _InUse(
            naming,
            Recogniser(learnt.flora, None, site or None, self.region, self._card_scale),
            site,
            tuple(self.store.unreadable()),
            tuple(lesson for lesson in lessons if lesson.id in learnt.failed),
            learnt.waiting,
        )
        if learnt.waiting and not self._catching_up:
            self._catching_up = True
            threading.Thread(target=self._catch_up, name="lessons", daemon=True).start()
        return self._in_use

    def _catch_up(self) -> None:
        while self._catching_up:
            time.sleep(0.1)  # Locks are not fair, and a change may be waiting.
            with self._changing:
                current = self._current()
                if not (current.waiting and self._use(current.naming).waiting):
                    self._catching_up = False
                    return

    def _notices(self, current: _InUse) -> Iterator[str]:
        if unusable := self._unusable:
            notice = _("Using {flora}, as {wanted} failed: {problem}.")
            yield notice.format(flora=current.naming.flora, wanted=unusable[0], problem=unusable[1])
        yield from current.unreadable
        for species in dict.fromkeys(lesson.species for lesson in current.failed):
            notice = _("A lesson on {species} cannot be learnt; forget it and teach it again.")
            yield notice.format(species=species)
        if count := current.waiting:
            yield ngettext(
                "{count} lesson is still being learnt.",
                "{count} lessons are still being learnt.",
                count,
            ).format(count=count)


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
