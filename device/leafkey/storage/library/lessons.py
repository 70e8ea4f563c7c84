"""What the user taught, kept as photos so that any later flora can learn it again."""

import fcntl
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from leafkey.core.durable import (
    make_folder,
    require_room,
    storage_errors,
    sync_folder,
    write_durably,
)
from leafkey.core.language import _
from leafkey.storage.checksums import content_of, decoded, encoded, is_whole
from leafkey.storage.journal.find import MAX_PHOTOS
from leafkey.storage.species_names import Names, TaughtSpecies, provisional_number

RECORD = "lesson.json"
_ID = re.compile("[0-9a-f]{32}")


@dataclass(frozen=True)
class Lesson:
    """One act of teaching.

    Its record keeps the flora and the names that it was taught under. The flora library gives it
    out with those that its `TaughtSpecies` has today.
    """

    id: str
    number: int
    """Its place in the order in which lessons are learnt."""
    flora: str
    species: str
    common_name: str
    leaves: int
    time: datetime | None = None
    """The time at which it was taught, which release 1.0 did not record."""
    photo_checksums: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (_ID.fullmatch(self.id) and self.species.strip() and 0 < self.leaves <= MAX_PHOTOS):
            raise ValueError("a lesson has no id, no name or no leaves")

    @property
    def provisional(self) -> bool:
        """Whether its species still has a provisional name, such as "Unnamed 1"."""
        return provisional_number(self.species) > 0

    @property
    def photo_names(self) -> list[str]:
        """The names of its photos' files."""
        return [f"{number + 1}.jpg" for number in range(self.leaves)]

    def is_photo(self, name: str, jpeg: bytes) -> bool:
        """Whether this is its photo of that name, undamaged."""
        checksums = dict(zip(self.photo_names, self.photo_checksums, strict=False))
        return is_whole(jpeg, checksums.get(name, ""))


def with_lessons_assigned(names: Names, lessons: Iterable[Lesson]) -> Names:
    """The names, with each lesson that has no species assigned to that of its recorded name.

    That takes in a new lesson, those of release 1.0, and all of them if the names are lost.
    """
    by_id = dict(names.by_id)
    hosts = {(each.flora, each.name): each.id for each in names.taught[::-1] if not each.joined}
    assigned = {lesson for each in names.taught for lesson in each.lessons}
    for lesson in (each for each in lessons if each.id not in assigned):
        host = hosts.setdefault((lesson.flora, lesson.species), lesson.id)
        species = by_id.get(host, TaughtSpecies(host, lesson.flora, lesson.species))
        common_name = lesson.common_name or species.common_name
        by_id[host] = replace(
            species, common_name=common_name, lessons=(*species.lessons, lesson.id)
        )
    return replace(names, taught=tuple(by_id.values()))


def as_named(names: Names, lessons: Iterable[Lesson]) -> list[Lesson]:
    """The assigned lessons, with the flora and the names that their species have today."""
    owners = {lesson: each for each in names.taught for lesson in each.lessons}
    return [
        replace(lesson, flora=owner.flora, species=owner.name, common_name=owner.common_name)
        for lesson in lessons
        if (owner := owners.get(lesson.id))
    ]


class Lessons:
    """The lessons on the card, in a folder each. Change them only while `locked`.

    A lesson's folder comes and goes by a renaming, so it is there whole or not at all.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._draft = folder / ".unfinished"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other processes from changing the library. The kernel frees a dead one's lock."""
        with ExitStack() as stack:
            with storage_errors(_("change the flora library")):
                make_folder(self._folder)
                descriptor = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            shutil.rmtree(self._draft, ignore_errors=True)
            yield

    def ids(self) -> set[str]:
        """The ids of the lessons that have a folder, whether or not their records can be read."""
        return {folder.name for folder in self._folder.glob("[0-9a-f]" * 32)}

    def read(self) -> list[Lesson]:
        """Every flora's readable lessons, in order."""
        return sorted(filter(None, map(self.get, self.ids())), key=lambda one: (one.number, one.id))

    def get(self, lesson_id: str) -> Lesson | None:
        """The lesson with this id, if its record can be read."""
        with suppress(ValueError):
            if _ID.fullmatch(lesson_id):
                return decoded(Lesson, content_of(self._folder / lesson_id / RECORD))
        return None

    def photos(self, lesson: Lesson) -> list[Path]:
        """The files of a lesson's photos that are there and undamaged."""
        paths = (self._folder / lesson.id / name for name in lesson.photo_names)
        return [path for path in paths if lesson.is_photo(path.name, content_of(path))]

    def write(self, lesson: Lesson, jpegs: Iterable[tuple[str, bytes]] = ()) -> None:
        """Writes a lesson's record and these photos of it. A new lesson appears whole or not."""
        home = self._folder / lesson.id
        folder = home if home.exists() else self._draft
        with storage_errors(_("keep the lesson")):
            for name, jpeg in jpegs:
                require_room(self._folder, len(jpeg))
                write_durably(folder / name, jpeg)
            write_durably(folder / RECORD, encoded(lesson))
            folder.rename(home)
            sync_folder(self._folder)

    def remove(self, lesson_id: str) -> None:
        """Deletes a lesson, if it is there."""
        if lesson_id in self.ids():
            with storage_errors(_("forget the lesson")):
                (self._folder / lesson_id).rename(self._draft)
                sync_folder(self._folder)
                shutil.rmtree(self._draft)
