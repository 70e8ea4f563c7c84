"""Browsing the journal, a few finds at a time however many it holds."""

from collections.abc import Callable
from functools import partial

from PIL import Image

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.preview import close_up
from leafkey.apps.handheld.screens.answer import PHOTO_SIZE, Record
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import ROWS, Listing, Row
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.verdicts import first_name, guesses, name_of
from leafkey.apps.handheld.views.dialogues import (
    Choice,
    Choices,
    ask_before_loss,
    first_in_view,
    tell,
)
from leafkey.apps.handheld.views.naming import choose_correction
from leafkey.apps.handheld.views.view import Back, Destination, Task, View
from leafkey.apps.handheld.workers import Lane
from leafkey.core.errors import PictureError
from leafkey.core.language import N_, _
from leafkey.presentation.wording import coordinates, date_and_time
from leafkey.recognition.identification import Status, percent
from leafkey.storage.journal import Find, Verdict
from leafkey.vision.picture import read_picture

BATCH = 5 * ROWS
VERDICTS = {
    Verdict.UNREVIEWED: (Icon.LEAF, N_("Not confirmed")),
    Verdict.CONFIRMED: (Icon.TICK, N_("Confirmed")),
    Verdict.CORRECTED: (Icon.PENCIL, N_("Corrected")),
    Verdict.REJECTED: (Icon.CROSS, N_("Marked wrong")),
}


def open_finds(context: AppContext) -> Destination:
    """The way to the list of finds, whose first rows are read in a task."""

    def show(first: tuple[list[Find], int]) -> View:
        return Finds(context, *first) if first[0] else _no_finds(context)

    return Task(
        _("Opening"), lambda: (context.journal.recent(BATCH), context.journal.usage().finds), show
    )


class Finds(View):
    """The list of finds, newest first. Older ones are read as the user scrolls to them."""

    def __init__(self, context: AppContext, finds: list[Find], total: int) -> None:
        super().__init__(context)
        self._finds = finds
        self._total = max(total, len(finds))
        self._chosen = self._first = 0

    def screen(self) -> Listing:
        rows = tuple(map(_row, self._finds[self._first : self._first + ROWS]))
        keys = Keys(_("Move"), _("Move"), _("Open"), _("Back"))
        return Listing(_("Finds"), rows, self._chosen, self._first, self._total, keys=keys)

    def move(self, step: int) -> Destination:
        self._choose(self._chosen + step)
        return self._read_on()

    def ok(self) -> Destination:
        find = self._finds[self._chosen]
        return Task(
            _("Opening"),
            partial(_photo, self.context, find),
            lambda photo: OneFind(self.context, self, find, photo),
        )

    def changed(self, find: Find) -> None:
        self._finds = [find if each.id == find.id else each for each in self._finds]

    def deleted(self, find: Find) -> Destination:
        self._finds = [each for each in self._finds if each.id != find.id]
        self._total -= 1
        if not self._finds:
            return Back(Back(open_finds(self.context)), to=self)
        self._first = max(0, min(self._first, len(self._finds) - ROWS))
        self._choose(self._chosen)
        return Back(self._read_on(), to=self)

    def _choose(self, number: int) -> None:
        self._chosen = min(max(number, 0), len(self._finds) - 1)
        self._first = first_in_view(self._first, self._chosen)

    def _read_on(self) -> Destination:
        if len(self._finds) == self._total or self._first + ROWS < len(self._finds):
            return None

        def add(older: list[Find]) -> None:
            self._finds += older
            # The owner's pages may have deleted or restored some meanwhile.
            known = len(self._finds)
            self._total = known if len(older) < BATCH else max(self._total, known)

        work = partial(self.context.journal.recent, BATCH, before=self._finds[-1].id)
        return Task(_("Reading"), work, add)


class OneFind(View):
    """One saved find, which can be confirmed, corrected, marked as wrong or deleted."""

    def __init__(
        self, context: AppContext, finds: Finds, find: Find, photo: Image.Image | None
    ) -> None:
        super().__init__(context)
        self._finds, self._find, self._photo = finds, find, photo

    def screen(self) -> Record:
        find, place = self._find, self._find.position
        icon, verdict = VERDICTS[find.verdict]
        verdict = _(verdict)
        if find.verdict is Verdict.UNREVIEWED and find.status is Status.IDENTIFIED:
            verdict += f", {percent(find.candidates[0].probability)}"
        facts = (
            (icon, verdict),
            (Icon.CLOCK, _when(find)),
            (Icon.PIN, coordinates(place.latitude, place.longitude) if place else _("No position")),
        )
        keys = Keys(ok=_("Change"), back=_("Back"))
        return Record(_title(find), self._photo, find_name(find), facts, keys=keys)

    def ok(self) -> Destination:
        find, journal = self._find, self.context.journal
        present = Name(find.name, find.common_name)
        choices = []
        # Confirming would put back a guess that the user has turned down. Correct still offers it.
        if find.verdict is Verdict.UNREVIEWED and (best := first_name(find)):
            row = Row(_("Confirm"), str(best), Icon.TICK)
            choices.append(Choice(row, partial(self._confirm, best)))
        choices += [
            Choice(
                Row(_("Correct"), _("Choose the true name"), Icon.PENCIL),
                partial(choose_correction, self.context, find, self._confirm, present),
            ),
            Choice(
                Row(_("Mark as wrong"), _("Keep it, with no name"), Icon.CROSS),
                lambda: self._change(partial(journal.reject, find.id)),
            ),
            Choice(
                Row(_("Delete"), _("With its photos"), Icon.BIN, tone=Tone.BAD), self._ask_to_delete
            ),
        ]
        return Choices(self.context, _title(find), choices)

    def _confirm(self, name: Name) -> Destination:
        journal, find = self.context.journal, self._find
        return self._change(partial(journal.confirm, find.id, name.scientific, name.english))

    def _change(self, work: Callable[[], Find]) -> Destination:
        def show(find: Find) -> Destination:
            self._find = find
            self._finds.changed(find)
            self.context.notices.say(_(VERDICTS[find.verdict][1]))
            return Back(to=self)

        return Task(_("Saving"), work, show, Lane.JOURNAL, meanwhile=Back(to=self))

    def _ask_to_delete(self) -> View:
        find = self._find

        def gone(done: None) -> Destination:
            self.context.notices.say(_("Deleted find {number}").format(number=find.id))
            return self._finds.deleted(find)

        work = partial(self.context.journal.delete, find.id)
        delete = Task(
            _("Deleting"), work, gone, Lane.JOURNAL, meanwhile=Back(Back(), to=self._finds)
        )
        question = _("Delete find {number}?").format(number=find.id)
        text = _("{name}, {time}. This cannot be undone.")
        text = text.format(name=find_name(find), time=_when(find))
        return ask_before_loss(self.context, question, text, _("Delete"), lambda: delete)


def _no_finds(context: AppContext) -> View:
    return tell(
        context,
        Icon.LIST,
        _("No finds yet"),
        _("Identify a leaf and save it, and it is kept here."),
    )


def find_name(find: Find) -> Name:
    """The name to show for a find: its own, or else the device's guess with a question mark."""
    if find.name:
        return Name(find.name, find.common_name)
    if find.verdict is Verdict.UNREVIEWED and (likely := guesses(find)):
        return name_of(likely[0], guessed=True)
    return Name("", _("Not named"))


def _title(find: Find) -> str:
    return _("Find {number}").format(number=find.id)


def _when(find: Find) -> str:
    return date_and_time(find.time) + ("" if find.time_trusted else " (?)")


def _row(find: Find) -> Row:
    name, icon = find_name(find), VERDICTS[find.verdict][0]
    return Row(str(name), _when(find), icon, str(find.id), italic_label=not name.common)


def _photo(context: AppContext, find: Find) -> Image.Image | None:
    try:
        picture = read_picture(context.journal.photos(find)[0])
    except (IndexError, PictureError):
        return None
    return close_up(picture, context.display.pixels(PHOTO_SIZE))
