"""Where in the data folder the flora library keeps things, and whether they are whole."""

import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from leafkey.core.durable import write_durably
from leafkey.core.errors import DataError, FloraError
from leafkey.core.language import _
from leafkey.storage.checksums import RecordFile, checksum, content_of
from leafkey.storage.library.lessons import RECORD, Lesson, Lessons, as_named, with_lessons_assigned
from leafkey.storage.species_names import NAMES_FILE, Names, provisional_number

CHOICES_FILE = "choices.json"
OWN_NAMES_FILE = "names.txt"
_UPGRADE_SECONDS = 5.0


@dataclass(frozen=True)
class FloraChoices:
    """What the user chose in the flora library."""

    flora: str = ""
    sites: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The species that grow at this site, for each flora."""
    last_provisional: int = 0
    """The number of the last provisional name. None is reused, since finds outlive lessons."""

    def with_site(self, flora: str, species: Iterable[str]) -> "FloraChoices":
        """These choices, with this list for a flora's site. An empty one means every species."""
        return replace(self, sites={**self.sites, flora: tuple(sorted(set(species)))})

    def admitting(self, flora: str, species: Iterable[str]) -> "FloraChoices":
        """These choices, with some species on a flora's site list, if it has one."""
        listed = self.sites.get(flora)
        return self.with_site(flora, [*listed, *species]) if listed else self


def own_names(data_folder: Path) -> tuple[str, ...]:
    """The owner's scientific names, which add to the table of trees. Raises `DataError`."""
    if not (path := data_folder / OWN_NAMES_FILE).exists():
        return ()
    from leafkey.learning.dataset import listed_names, read_text  # They bring in OpenCV.

    return listed_names(read_text(path), str(path))


class Store:
    """The flora library's files. Change them only while `lessons` is locked."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lessons = Lessons(folder / "lessons")
        self.choices = RecordFile(folder / CHOICES_FILE, FloraChoices())
        self.names = RecordFile(folder / NAMES_FILE, Names())

    def add_own_names(self, content: bytes) -> None:
        """Takes in another device's `names.txt`. If either cannot be read, the one here stands."""
        from leafkey.learning.dataset import listed_names

        with suppress(DataError, ValueError):
            ours, theirs = own_names(self.folder), listed_names(content.decode("utf-8-sig"))
            both = "".join(f"{name}\n" for name in dict.fromkeys(ours + theirs)).encode()
            if not set(theirs) <= set(ours):
                write_durably(self.folder / OWN_NAMES_FILE, both if ours else content)

    def own_floras(self) -> dict[str, Path]:
        """The files that the user copied in, by name."""
        return {path.stem: path for path in sorted(self.folder.glob("floras/[!.]*.flora"))}

    def own_flora(self, name: str) -> Path:
        """The path at which the user's own flora of this name is, or would be."""
        return self.folder / "floras" / f"{name}.flora"

    def taught_flora(self, name: str) -> Path:
        """The path at which a flora is kept with its lessons learnt."""
        return self.folder / "taught" / f"{name}.flora"

    def discard_descriptions(self, lesson_ids: Iterable[str]) -> None:
        """Deletes what the taught floras keep of these lessons, which makes each learn anew."""
        wanted = set(lesson_ids)
        for folder in (each for each in self.folder.glob("taught/*.kept/*") if each.name in wanted):
            folder.parent.with_suffix(".recipe").unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)

    def taught(self) -> tuple[Names, list[Lesson]]:
        """The names, with every lesson assigned, and every flora's lessons under those names."""
        names = with_lessons_assigned(self.names.read(), recorded := self.lessons.read())
        return names, as_named(names, recorded)

    def last_provisional(self, names: Names) -> int:
        """The highest number that a provisional name has had."""
        in_use = (provisional_number(species.name) for species in names.taught)
        return max([self.choices.read().last_provisional, *in_use])

    def retired_choices(self, names: Names) -> FloraChoices:
        """The choices to write before a provisional name leaves `names`, lest it be reused."""
        return replace(self.choices.read(), last_provisional=self.last_provisional(names))

    def names_are_lost(self) -> bool:
        """Whether the names are damaged or gone. Release 1.0, which kept no times, had none."""
        if self.names.path.exists():
            return self.names.is_damaged
        return any(lesson.time for lesson in self.lessons.read())

    def lost_lessons(self) -> list[str]:
        """The ids of the lessons whose record, or whole folder, is damaged or gone."""
        assigned = {lesson for species in self.names.read().taught for lesson in species.lessons}
        return sorted(each for each in assigned | self.lessons.ids() if not self.lessons.get(each))

    def unreadable(self) -> Iterator[str]:
        """A sentence for each damaged record. It reads no photo."""
        if self.choices.is_damaged:
            yield _("The choice of flora and of the site's species is damaged; choose them again.")
        if self.names_are_lost():
            yield _(
                "The names of the taught species are damaged; restore a backup, or rename them."
            )
        damaged = _("The lesson in {folder} is lost or damaged; restore a backup, or remove it.")
        for lesson_id in self.lost_lessons():
            yield damaged.format(folder=self.folder / "lessons" / lesson_id)

    def damage(self) -> Iterator[str]:
        """The sentences of `unreadable`, and one for each lesson or own flora that is damaged."""
        yield from self.unreadable()
        lost = _("A lesson on {species} has lost photos; restore a backup, or teach it again.")
        for lesson in self.taught()[1]:
            if len(self.lessons.photos(lesson)) < lesson.leaves:
                yield lost.format(species=lesson.species)
        for path in self.own_floras().values():
            from leafkey.recognition.flora.files import read_flora  # It brings in OpenCV.

            try:
                read_flora(path)
            except FloraError as error:
                yield str(error)

    def files(self) -> Iterator[tuple[str, Path]]:
        """The files for a backup, by path within the folder. Taught floras follow from them."""
        paths = [file.path for file in (self.choices, self.names) if not file.is_damaged]
        paths += [self.folder / OWN_NAMES_FILE, *self.own_floras().values()]
        for lesson in self.lessons.read():
            paths += [*self.lessons.photos(lesson), self.folder / "lessons" / lesson.id / RECORD]
        return ((path.relative_to(self.folder).as_posix(), path) for path in paths if path.exists())

    def upgrade(self) -> None:
        """Gives checksums to what an earlier release stored, for as long as a start can wait."""
        older = [lesson for lesson in self.lessons.read() if not lesson.photo_checksums]
        if not older or self.names_are_lost():
            return
        deadline = time.monotonic() + _UPGRADE_SECONDS
        with self.lessons.locked():
            names = self.taught()[0]
            # Release 1.1 made a lesson's common name the owner's, which outlived the lesson.
            given = {each.id: (each.species, each.common_name) for each in older}
            for species in names.taught:
                called = (species.name, names.common_names.get(species.name, ""))
                if called[1] and called in map(given.get, species.lessons):
                    names = names.with_species(
                        replace(species, common_name=called[1])
                    ).with_common_name(called[0])
            self.names.write(names)
            if not self.choices.is_damaged:
                self.choices.write(self.choices.read())
            for lesson in older:
                if time.monotonic() < deadline and self.lessons.get(lesson.id):
                    sums = {x.name: checksum(content_of(x)) for x in self.lessons.photos(lesson)}
                    checksums = tuple(sums.get(name, "") for name in lesson.photo_names)
                    self.lessons.write(replace(lesson, photo_checksums=checksums))
