"""Adding a backup's floras, lessons and choices to a flora library, displacing none of its own."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from leafkey.core.durable import require_room, write_durably
from leafkey.recognition.identification import Candidate
from leafkey.storage.checksums import checksum, decoded
from leafkey.storage.journal import Find
from leafkey.storage.library.lessons import RECORD, Lesson, as_named, with_lessons_assigned
from leafkey.storage.library.store import CHOICES_FILE, OWN_NAMES_FILE, FloraChoices, Store
from leafkey.storage.species_names import (
    NAMES_FILE,
    Names,
    Renaming,
    TaughtSpecies,
    provisional_name,
    provisional_number,
)

_FLORA = re.compile(r"floras/([^./\x00][^/\x00]*)\.flora")


class Incoming:
    """The files that `Store.files` listed on some device. Raises `ValueError` if malformed."""

    def __init__(self, entries: Collection[str], read: Callable[[str], bytes]) -> None:
        self.read, self.entries = read, set(entries)
        self.choices, names = FloraChoices(), Names()
        if CHOICES_FILE in self.entries:
            self.choices = decoded(FloraChoices, read(CHOICES_FILE))
        if NAMES_FILE in self.entries:
            names = decoded(Names, read(NAMES_FILE))
        self.floras = {match[1]: match[0] for match in map(_FLORA.fullmatch, entries) if match}
        lessons = (decoded(Lesson, read(each)) for each in entries if each.endswith(f"/{RECORD}"))
        # A lesson that had lost photos still teaches with the rest.
        usable = (lesson for lesson in lessons if any(self.photos(lesson)))
        self.lessons = sorted(usable, key=lambda lesson: lesson.number)
        self.names = with_lessons_assigned(names, self.lessons)

    def photos(self, lesson: Lesson, but: Collection[str] = ()) -> Iterator[tuple[str, bytes]]:
        """The name and the JPEG of each of a lesson's photos that is whole in the backup."""
        for name in lesson.photo_names:
            is_wanted = name not in but and (entry := f"lessons/{lesson.id}/{name}") in self.entries
            if is_wanted and lesson.is_photo(name, jpeg := self.read(entry)):
                yield name, jpeg


@dataclass(frozen=True)
class Merged:
    """What a backup added to the flora library, and how to read its finds."""

    lessons: int
    """The number of lessons that were new."""
    mended_lessons: tuple[str, ...]
    """The ids of the lessons whose damaged record or photos the backup replaced."""
    their_names: Names
    """The backup's names, with the renamings that their species have had here since."""
    counterparts: Mapping[str, TaughtSpecies]
    """The species here for each of the backup's, by its id there."""
    revision: int

    def translate(self, find: Find) -> Find:
        """One of the backup's stored finds, with the ids that its species have here."""

        def here(name: str, species_id: str, since: int, flora_name: str = "") -> tuple[str, str]:
            owner, last_name, _given = self.their_names.follow(name, species_id, since, flora_name)
            if not (species := self.counterparts.get(owner)):
                return last_name, owner
            is_renumbered = provisional_number(name) and provisional_number(species.name)
            return species.name if is_renumbered else name, species.id

        candidates = []
        for each in find.candidates:
            name, owner = here(each.species, each.species_id, find.saved_revision, find.flora_name)
            candidates.append(Candidate(name, each.common_name, each.probability, owner))
        name, owner = here(find.given_species, find.given_species_id, find.named_revision)
        shown = find.as_shown(self.their_names)
        return replace(
            find,
            candidates=tuple(candidates),
            verdict=shown.verdict,
            given_species=name if provisional_number(find.given_species) else shown.given_species,
            given_common_name=shown.given_common_name,
            given_species_id=owner,
            saved_revision=self.revision,
            named_revision=self.revision,
        )


def merge(store: Store, incoming: Incoming) -> Merged:
    """Takes in all that `store` lacks. If that is cut short, merging again finishes it."""
    floras = {
        name: _add_flora(store, name, incoming.read(entry))
        for name, entry in incoming.floras.items()
    }
    if OWN_NAMES_FILE in incoming.entries:
        store.add_own_names(incoming.read(OWN_NAMES_FILE))
    here, lost = store.lessons.ids(), store.lost_lessons()
    if store.names_are_lost() and here & {lesson.id for lesson in incoming.lessons}:
        store.names.write(incoming.names)
    ours, lessons = store.taught()
    merged, counterparts = _merged_names(ours, store.last_provisional(ours), incoming, floras)
    new = as_named(merged, (lesson for lesson in incoming.lessons if lesson.id not in here))

    # The lessons go last: while one is missing, its species is put on the site's list again.
    store.choices.write(_merged_choices(store, incoming, floras, counterparts, lessons, new))
    store.names.write(merged)
    given = {lesson.id: lesson.common_name for lesson in incoming.lessons}
    for number, lesson in enumerate(new, max((each.number for each in lessons), default=0) + 1):
        record = replace(lesson, number=number, common_name=given[lesson.id])
        store.lessons.write(record, incoming.photos(lesson))
    mended = [each.id for each in new if each.id in lost]
    mended += [
        each.id for each in incoming.lessons if each.id in here and _mend(store, incoming, each)
    ]

    since = [each for each in merged.renamings if each.species_id in counterparts]
    # A find of release 1.0 knows its "Unnamed 1" by that name alone.
    provisional = (each for each in incoming.names.taught if provisional_number(each.name))
    since += [Renaming(merged.next_revision, each.id, each.name, each.name) for each in provisional]
    added = sum(lesson.id not in lost for lesson in new)
    return Merged(
        added, tuple(mended), incoming.names.with_renamings(since), counterparts, merged.revision
    )


def _add_flora(store: Store, name: str, content: bytes) -> str:
    """Stores a flora and returns its name here, which differs if another has that name already."""
    if store.own_flora(name).exists() and store.own_flora(name).read_bytes() != content:
        name = f"{name}-{checksum(content)[:6]}"
    if not store.own_flora(name).exists():
        require_room(store.folder, len(content))
        write_durably(store.own_flora(name), content)
    return name


def _mend(store: Store, incoming: Incoming, theirs: Lesson) -> bool:
    """Replaces a lesson's damaged record and photos. Returns whether the backup had any."""
    ours = store.lessons.get(theirs.id)
    lesson = ours or theirs
    photos = list(incoming.photos(lesson, [photo.name for photo in store.lessons.photos(lesson)]))
    if photos or not ours:
        store.lessons.write(lesson, photos)
    return bool(photos) or not ours


def _merged_names(
    ours: Names, last_here: int, incoming: Incoming, floras: Mapping[str, str]
) -> tuple[Names, dict[str, TaughtSpecies]]:
    """Our names with theirs, and what each of their species is here.

    Their "Unnamed 1" may have been named since, or be another tree than ours. A species that was
    renamed there, and never here, takes their name.
    """
    theirs, sent = incoming.names, {lesson.id for lesson in incoming.lessons}
    numbers = (provisional_number(species.name) for species in theirs.taught)
    last = max([last_here, incoming.choices.last_provisional, *numbers])
    owners = {key: each.id for each in ours.taught for key in (each.id, *each.lessons)}
    merged = replace(
        ours,
        common_names={**theirs.common_names, **ours.common_names},
        shown_common_names={**theirs.shown_common_names, **ours.shown_common_names},
    )
    counterparts = {}
    for species in theirs.taught:
        flora, number = floras.get(species.flora, species.flora), provisional_number(species.name)
        shared = {owners.get(key) for key in (species.id, *species.lessons)}
        same = next((each for each in merged.taught if each.id in shared), None)
        if same and species.former_name and not (same.former_name or number):
            same = replace(species, id=same.id, flora=same.flora, lessons=same.lessons)
            merged = merged.with_renamings(
                each for each in theirs.renamings if each.species_id == same.id
            )
        if not (same or number or species.joined):
            own = (each for each in merged.taught if not each.joined and each.flora == flora)
            same = next((each for each in own if each.name == species.name), None)
        if not same:
            same = replace(species, flora=flora, lessons=())
            if 0 < number <= last_here:
                last += 1
                same = replace(same, name=provisional_name(last))
        unassigned = (key for key in species.lessons if key in sent and key not in owners)
        counterparts[species.id] = same = replace(
            same,
            common_name=same.common_name or species.common_name * (same.name == species.name),
            lessons=(*same.lessons, *unassigned),
        )
        merged = merged.with_species(same) if same.lessons else merged
    return merged, counterparts


def _merged_choices(
    store: Store,
    incoming: Incoming,
    floras: Mapping[str, str],
    counterparts: Mapping[str, TaughtSpecies],
    old: Collection[Lesson],
    new: Collection[Lesson],
) -> FloraChoices:
    """Both devices' choices. Neither's site list shuts out what the other taught or renamed."""
    ours, theirs = store.choices.read(), incoming.choices
    renamed = {(was.flora, was.name): counterparts[was.id].name for was in incoming.names.taught}
    sites = {
        floras.get(flora, flora): tuple(renamed.get((flora, name), name) for name in listed)
        for flora, listed in theirs.sites.items()
    }
    merged = FloraChoices(
        ours.flora or floras.get(theirs.flora, theirs.flora),
        {**sites, **ours.sites},
        max(store.last_provisional(store.taught()[0]), theirs.last_provisional),
    )
    shared = {lesson.id for lesson in incoming.lessons}
    now = {key: species.name for species in counterparts.values() for key in species.lessons}
    for flora, listed in merged.sites.items():
        gained = new if flora in ours.sites else [one for one in old if one.id not in shared]
        lessons = (*gained, *(one for one in old if one.species in listed))
        names = (now.get(one.id, one.species) for one in lessons if one.flora == flora)
        merged = merged.admitting(flora, names)
    return merged
