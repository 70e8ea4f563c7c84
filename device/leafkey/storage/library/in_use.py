"""Loading the chosen flora, and keeping it up to date with the lessons on the card.

The recognition code is imported where it is first needed: on a Pi that takes seconds, and the
start-up screen should not wait for it.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from leafkey.core.errors import FloraError, LeafkeyError
from leafkey.core.language import _, ngettext
from leafkey.storage.library.lessons import Lesson
from leafkey.storage.library.naming import Naming
from leafkey.storage.library.store import Store

if TYPE_CHECKING:
    from leafkey.recognition.flora.flora import Flora
    from leafkey.recognition.recogniser import Recogniser

FALLBACK = "europe"
LEARNING_SECONDS = 20.0
"""The longest that a start or a change waits for lessons. A thread then learns the rest."""


@dataclass(frozen=True)
class _Loaded:
    naming: Naming
    recogniser: "Recogniser"
    site: frozenset[str]
    unreadable: tuple[str, ...]
    failed: tuple[Lesson, ...]
    waiting: int


class FloraInUse:
    """The chosen flora of a data folder, with its lessons learnt. Threads may share it.

    `default`, a shipped flora's name or a file, serves until the user chooses another. `region`
    and `card_scale` are passed to the recogniser.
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
        """The library's files, which a backup reads."""
        self._default = default
        self._default_name = Path(default).stem
        self._loaded: _Loaded | None = None
        self._unusable: tuple[str, LeafkeyError] | None = None
        self._changing = threading.RLock()
        self._catching_up = False

    @property
    def recogniser(self) -> "Recogniser":
        """The recogniser for the chosen flora and site.

        The first call is slow. Ask again for each leaf, since any change makes a new one.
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
        if loaded := self._loaded:
            return loaded.naming.flora
        return self.store.choices.read().flora or self._default_name

    @property
    def notice(self) -> str:
        """A message on any damage or unlearnt lessons. It is empty until the flora has loaded."""
        return " ".join(self._notices(self._loaded)) if self._loaded else ""

    def names(self) -> tuple[str, ...]:
        """The names of the floras that can be chosen: shipped, and the user's own."""
        return tuple(self._sources())

    def photos(self, lesson_id: str) -> list[Path]:
        """The undamaged JPEG files of a lesson; none if there is no such lesson."""
        lesson = self.store.lessons.get(lesson_id)
        return self.store.lessons.photos(lesson) if lesson else []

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

    def _current(self) -> _Loaded:
        if self._loaded:
            return self._loaded
        with self._changing:
            return self._loaded or self._start()

    def _start(self) -> _Loaded:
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

    def _use(self, naming: Naming) -> _Loaded:
        from leafkey.recognition.recogniser import Recogniser

        names, lessons = self.store.taught()
        lessons = [lesson for lesson in lessons if lesson.flora == naming.flora]
        wanted = {lesson.id: lesson.species for lesson in lessons}
        learnt = naming.learner.update(wanted, partial(naming.species, names), LEARNING_SECONDS)
        listed = naming.on_site(names, self.store.choices.read().sites.get(naming.flora, ()))
        site = frozenset(species.name for species in learnt.flora.species).intersection(listed)
        self._loaded = _Loaded(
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
        return self._loaded

    def _catch_up(self) -> None:
        while self._catching_up:
            time.sleep(0.1)  # Locks are not fair, and a change may be waiting.
            with self._changing:
                current = self._current()
                if not (current.waiting and self._use(current.naming).waiting):
                    self._catching_up = False
                    return

    def _notices(self, current: _Loaded) -> Iterator[str]:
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
