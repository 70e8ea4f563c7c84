"""What each species of a flora is called, and the changes that the owner can make to that."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from leafkey.storage.journal.find import tidy_name
from leafkey.storage.library.lessons import Lesson
from leafkey.storage.species_names import Names, Renaming, TaughtSpecies, provisional_number

if TYPE_CHECKING:
    from leafkey.learning.lesson_learner import Learner
    from leafkey.recognition.flora.flora import Species


@dataclass(frozen=True)
class Naming:
    """The names of one flora's species. Each change returns new `Names`, and writes nothing."""

    flora: str
    learner: "Learner"

    def taught_as(self, names: Names, name: str) -> list[TaughtSpecies]:
        """The taught species that are learnt under this name, any that joined another last."""
        ours = (each for each in names.taught if each.flora == self.flora)
        same = (each for each in ours if self.learner.name_in_flora(each.name) == name)
        return sorted(same, key=lambda each: each.joined)

    def species(self, names: Names, name: str) -> "Species":
        """A species with its id and its common name: as taught, else the owner's, else usual."""
        usual, taught = self.learner.usual(name), self.taught_as(names, name)
        given = [each.common_name for each in reversed(taught)]
        if self.learner.is_trained(name):
            given.append(names.common_names.get(name, ""))
        elif taught:
            usual = replace(usual, id=taught[0].id)
        return replace(usual, common_name=next(filter(None, given), usual.common_name))

    def on_site(self, names: Names, listed: Collection[str]) -> set[str]:
        """The species that a site list means today. One that joined another brings that in."""
        ours = (each for each in names.taught if each.flora == self.flora)
        joined = (each.name for each in ours if each.joined and each.former_name in listed)
        return set(map(self.learner.name_in_flora, (*listed, *joined)))

    def species_for(self, typed: str, names: Names, ignored: str = "") -> "Species":
        """The species that a typed name means: the flora's, one yet to be learnt, or new."""
        from leafkey.learning.teaching import species_to_teach  # They bring in OpenCV.
        from leafkey.recognition.flora.flora import Species

        known = {each.name: each for each in self.learner.learnt.flora.species}
        for each in names.taught:
            if each.flora == self.flora:
                name = self.learner.name_in_flora(each.name)
                known.setdefault(name, Species(name, each.common_name, taught=True))
        known.pop(ignored, None)
        return species_to_teach(tidy_name(typed), known.values())

    def with_common_name(self, names: Names, name: str, common_name: str) -> Names:
        """The names, with the owner's common name for the flora's species of this name."""
        taught = [replace(each, common_name="") for each in self.taught_as(names, name)]
        if self.learner.is_trained(name):
            return names.with_species(*taught).with_common_name(name, common_name)
        return names.with_species(
            *taught, *(replace(each, common_name=common_name) for each in taught[:1])
        )

    def renamed(
        self, names: Names, old: TaughtSpecies, typed: str, common_name: str, given: bool
    ) -> Names:
        """The names after `FloraLibrary.rename`. With `given`, the finds named by hand follow."""
        old_name = self.learner.name_in_flora(old.name)
        namesakes = self.taught_as(names, old_name)
        # One that has its name in its own right takes along those that joined it.
        owns_name = old == namesakes[0] and not self.learner.is_trained(old_name)
        followers = namesakes[1:] if owns_name else []
        # Looked up without the old name in view, so that its capitals can be mended.
        name = self.species_for(typed, names, ignored=old_name if owns_name else "").name

        new = old
        if name != old_name:
            joins = bool(self.taught_as(names, name)) or self.learner.is_trained(name)
            # However many species it is joined to in turn, undoing brings back its own names.
            own_name = old.former_name if old.joined else old.name
            own_common = (old.former_common_name or "") if old.joined else old.common_name
            new = replace(
                old,
                name=name,
                common_name="" if joins else own_common,
                former_name=own_name if joins else old.name,
                former_common_name=own_common if joins else None,
                joined=joins,
            )
        # The form offers the old common name, which must not displace that of the species joined.
        if common_name not in ("", old.common_name, new.former_common_name):
            new = replace(new, common_name=common_name)

        last = {renaming.species_id: renaming for renaming in names.renamings}

        def step(species: TaughtSpecies, was: str, given_too: bool) -> Renaming:
            flora_name = "" if provisional_number(was) else self.learner.base.name
            return Renaming(names.next_revision, species.id, new.name, was, flora_name, given_too)

        def followed(species: TaughtSpecies) -> bool:
            return species.id not in last or last[species.id].given_too

        # Finds that followed it into another species leave that with it.
        steps = [step(old, old.name * owns_name, given or (old.joined and followed(old)))]
        steps += [step(each, "", given and followed(each)) for each in followers]
        is_free = not (
            self.learner.is_trained(old.former_name) or self.taught_as(names, old.former_name)
        )
        if old.former_name and old.id not in last and is_free:  # Release 1.1 noted no renamings.
            steps.append(step(old, old.former_name, given))
        after = names.with_species(
            new, *(replace(each, name=new.name) for each in followers)
        ).with_renamings(steps)
        return self.as_finds_show_them(names, after, always=[name])

    def as_finds_show_them(
        self, before: Names, after: Names, always: Collection[str] = ()
    ) -> Names:
        """The names `after` a change, with each changed common name noted for the finds to show."""
        changed = set(before.taught) ^ set(after.taught)
        shown = dict(after.shown_common_names)
        for name in sorted({*always, *(self.learner.name_in_flora(each.name) for each in changed)}):
            now, was = (self.species(names, name).common_name for names in (after, before))
            is_known = self.learner.is_trained(name) or self.taught_as(after, name)
            if is_known and (name in always or now != shown.get(name, was)):
                shown[name] = now
        return replace(after, shown_common_names=shown)


def without_lesson(names: Names, lesson_id: str, lessons: Collection[Lesson]) -> Names:
    """The names without one of these recorded lessons, or the common name that it gave.

    A species goes with its last lesson.
    """
    given, left = {lesson.id: lesson.common_name for lesson in lessons}, []
    for species in names.taught:
        others = tuple(each for each in species.lessons if each != lesson_id)
        common_name = species.common_name
        if others != species.lessons and common_name == given.get(lesson_id):
            common_name = next(filter(None, map(given.get, reversed(others))), "")
        left += [replace(species, lessons=others, common_name=common_name)] * bool(others)
    return replace(names, taught=tuple(left))
