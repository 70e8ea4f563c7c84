"""Teaching the device a species from a few of its leaves, and undoing that."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.examination import refuse_unfit
from leafkey.apps.handheld.known_names import KnownNames, known_names
from leafkey.apps.handheld.preview import Preview
from leafkey.apps.handheld.screens.aiming import Aiming
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import Row
from leafkey.apps.handheld.screens.message import Message
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.views.adding import OddLeaf
from leafkey.apps.handheld.views.dialogues import Choice, Choices, ask_before_loss, tell
from leafkey.apps.handheld.views.naming import ways_to_a_name
from leafkey.apps.handheld.views.view import Back, Destination, Home, Task, Unsaved, View
from leafkey.apps.handheld.views.viewfinder import Viewfinder, try_picture
from leafkey.apps.handheld.workers import Lane
from leafkey.core.arrays import Picture
from leafkey.core.language import _, ngettext
from leafkey.learning.lesson_check import other_tree
from leafkey.presentation.wording import date_and_time, leaves
from leafkey.recognition.repeats import Fingerprint
from leafkey.storage.library import Lesson
from leafkey.vision.segmentation.segment import find_leaf

# Well above the quality at which a photo is finally kept, so that this step does not show.
QUALITY = 98


# Enough for a species, and all that a Zero 2 W should hold at once. A lesson can be repeated.
MAX_LEAVES = 5


def teaching_menu(context: AppContext) -> View:
    """The ways to name a species that is to be taught, and the way to undo a lesson."""

    def choose(names: KnownNames) -> View:
        title, teach = _("Teach which?"), partial(Collecting, context)
        species = [name for name in names.everything if not name.is_genus]
        ways = ways_to_a_name(context, title, replace(names, everything=species), teach, _("Teach"))
        return Choices(context, title, ways, _("Open"))

    choices = (
        Choice(
            Row(_("Name it from a list"), _("New, or one that it knows"), Icon.LIST),
            lambda: Task(_("Opening"), partial(known_names, context), choose),
        ),
        Choice(
            Row(_("Name it later"), _("From the browser"), Icon.PLUS),
            lambda: Collecting(context, Name("")),
        ),
        Choice(
            Row(_("Undo a lesson"), _("Forget taught leaves"), Icon.BIN),
            lambda: Task(_("Opening"), context.library.lessons, partial(_lessons, context)),
        ),
    )
    return Choices(context, _("Teach a species"), choices)


class _Taken(NamedTuple):
    jpeg: bytes
    fingerprint: Fingerprint
    other: str
    """The tree that the flora takes it for, if that is plainly not the one being taught."""


class Collecting(Viewfinder):
    """The viewfinder for a lesson's leaves. It refuses a poor picture while the leaf is at hand."""

    def __init__(self, context: AppContext, name: Name) -> None:
        super().__init__(context)
        self._name = name
        self._title = str(name) or _("New species")
        self._hold([])

    def keys(self) -> Keys:
        if not self._leaves:
            return Keys(ok=_("Add leaf"), back=_("Back"))
        if len(self._leaves) == MAX_LEAVES:
            return Keys(ok=_("Learn"), back=_("Undo"))
        return Keys(down=_("Learn"), ok=_("Add"), back=_("Undo"))

    def aiming(self, screen: Aiming) -> Aiming:
        tally = _("{count} of {most} leaves").format(count=len(self._leaves), most=MAX_LEAVES)
        if len(self._leaves) == MAX_LEAVES or (screen.has_leaf and not screen.flawed):
            screen = replace(screen, hint=self._title, flawed=False)
        return replace(screen, badges=((Icon.LEAF, tally, Tone.GOOD),))

    def ok(self) -> Destination:
        return super().ok() if len(self._leaves) < MAX_LEAVES else self.move(1)

    def take(self, seen: Preview) -> Destination:
        def keep(taken: _Taken) -> Destination:
            self._hold([*self._leaves, taken])
            self.context.notices.say(_("Leaf {number} added").format(number=len(self._leaves)))
            return Back(to=self)

        def consider(taken: _Taken) -> Destination:
            # Once for each name, since the flora may well take a new tree for an old one.
            if taken.other in ("", *(each.other for each in self._leaves)):
                return keep(taken)
            taught = str(self._name) or _("a new species")
            return OddLeaf(self.context, Name(taken.other), taught, partial(keep, taken))

        work = partial(_checked, self.context, seen, self._name, self._leaves)
        return try_picture(self.context, _("Checking"), work, consider)

    def back(self) -> Destination:
        if not self._leaves:
            return Back()
        text = _("Leaf {number} taken out").format(number=len(self._leaves))
        self.context.notices.say(text, Tone.PLAIN)
        self._hold(self._leaves[:-1])
        return None

    def move(self, step: int) -> Destination:
        if step < 0 or not self._leaves:
            return None
        return Task(
            _("Learning"),
            self._lesson.save,
            self._learnt,
            Lane.LONG_TASKS,
            meanwhile=self.closed(Home()),
            screen=Message(Icon.LEAF, self._title, leaves(len(self._leaves))),
            saves=self._lesson,
        )

    def update(self) -> Destination:
        # It may have been learnt by a power-off that then failed.
        return self._learnt(self._lesson.save()) if self._lesson.is_saved else super().update()

    @property
    def unsaved(self) -> Unsaved[Lesson] | None:
        return self._lesson if self._leaves else None

    def _hold(self, taken: list[_Taken]) -> None:
        name = self._name
        warning = ngettext(
            "A lesson of {count} leaf has not been learnt.",
            "A lesson of {count} leaves has not been learnt.",
            len(taken),
        ).format(count=len(taken))

        def teach() -> Lesson:
            now = self.context.clock.now()
            time = now.time if now.trusted else None
            pictures = (_decompressed(each.jpeg) for each in taken)
            return self.context.library.teach(name.scientific, pictures, name.english, time=time)

        self._leaves, self._lesson = taken, Unsaved(warning, teach)

    def _learnt(self, lesson: Lesson) -> Destination:
        text = ngettext(
            "{name}, from {count} leaf.", "{name}, from {count} leaves.", lesson.leaves
        ).format(name=_name_of(lesson), count=lesson.leaves)
        if lesson.provisional:
            text += " " + _("Give it a name on the owner's pages.")
        return self.closed(Home(tell(self.context, Icon.TICK, _("Learnt"), text, Tone.GOOD)))


def _checked(context: AppContext, seen: Preview, name: Name, earlier: list[_Taken]) -> _Taken:
    picture = seen.frame.picture
    answer = context.library.recogniser.identify(picture, found=seen.found)
    leaf = answer.outline[0] if answer.outline else find_leaf(picture, seen.found)
    fingerprint = Fingerprint.of(picture, leaf)
    refuse_unfit(leaf.flaws, fingerprint, [each.fingerprint for each in earlier])
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
    return _Taken(jpeg, fingerprint, other_tree(answer, name.scientific))


def _decompressed(jpeg: bytes) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))


def _name_of(lesson: Lesson) -> Name:
    return Name(lesson.species, lesson.common_name)


def _summary(lesson: Lesson) -> str:
    when = [date_and_time(lesson.time.astimezone())] if lesson.time else []
    return ", ".join([leaves(lesson.leaves), *when])


def _lessons(context: AppContext, lessons: tuple[Lesson, ...]) -> View:
    if not lessons:
        return tell(
            context, Icon.LEAF, _("Nothing to undo"), _("This flora has not been taught anything.")
        )

    def ask(lesson: Lesson) -> View:
        def forgotten(done: None) -> Destination:
            context.notices.say(_("Lesson undone: {name}").format(name=_name_of(lesson)))
            return Home()

        work = partial(context.library.forget, lesson.id)
        forget = Task(_("Forgetting"), work, forgotten, Lane.LONG_TASKS, meanwhile=Home())
        text = ngettext(
            "{count} leaf of {name} will be forgotten. Finds are kept.",
            "{count} leaves of {name} will be forgotten. Finds are kept.",
            lesson.leaves,
        ).format(count=lesson.leaves, name=_name_of(lesson))
        return ask_before_loss(context, _("Undo this lesson?"), text, _("Undo"), lambda: forget)

    choices = [
        Choice(Row(str(_name_of(lesson)), _summary(lesson), Icon.LEAF), partial(ask, lesson))
        for lesson in reversed(lessons)
    ]
    return Choices(context, _("Undo a lesson"), choices)
