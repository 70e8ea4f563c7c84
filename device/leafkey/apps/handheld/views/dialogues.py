"""The views that many steps share: a message, a list to choose from, and pages to leaf through."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.frame import ScreenContent
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import ROWS, Listing, Row
from leafkey.apps.handheld.screens.message import Message
from leafkey.apps.handheld.views.view import Back, Destination, View
from leafkey.core.language import _

T = TypeVar("T")
ENTRIES_A_PAGE = 3


class Dialogue(View):
    """A message on which OK calls `agree`."""

    def __init__(
        self, context: AppContext, message: Message, agree: Callable[[], Destination] = Back
    ) -> None:
        super().__init__(context)
        self._message = message
        self._agree = agree

    def screen(self) -> Message:
        return self._message

    def ok(self) -> Destination:
        return self._agree()


def tell(
    context: AppContext, icon: Icon, title: str, text: str, tone: Tone = Tone.PLAIN
) -> Dialogue:
    """A message that the user need only close."""
    return Dialogue(
        context, Message(icon, title, text, tone, keys=Keys(ok=_("Close"), back=_("Back")))
    )


def ask_before_loss(
    context: AppContext, question: str, text: str, verb: str, agree: Callable[[], Destination]
) -> Dialogue:
    """A warning on which OK, labelled `verb`, calls `agree`, and back keeps things as they are."""
    keys = Keys(ok=verb, back=_("Keep"))
    return Dialogue(context, Message(Icon.BIN, question, text, Tone.BAD, keys=keys), agree)


class Choice(NamedTuple):
    """A row of a list, and what OK does on it."""

    row: Row
    action: Callable[[], Destination]


class Choices(View):
    """A list to choose from. The ends join up, so the last row is one press above the first."""

    def __init__(
        self, context: AppContext, title: str, choices: Sequence[Choice], verb: str = ""
    ) -> None:
        super().__init__(context)
        self.choices = choices
        self.chosen = 0
        self._title = title
        self._verb = verb or _("Choose")
        self._first = 0

    def screen(self) -> Listing:
        rows = tuple(choice.row for choice in self.choices[self._first : self._first + ROWS])
        move = _("Move") if len(self.choices) > 1 else ""
        keys = Keys(move, move, self._verb, _("Back"))
        return Listing(self._title, rows, self.chosen, self._first, len(self.choices), keys=keys)

    def move(self, step: int) -> Destination:
        self.chosen = (self.chosen + step) % len(self.choices)
        self._first = first_in_view(self._first, self.chosen)
        return None

    def ok(self) -> Destination:
        return self.choices[self.chosen].action()


def first_in_view(first: int, chosen: int) -> int:
    """The top row after scrolling no further than it takes to show the chosen one."""
    return min(max(first, chosen - ROWS + 1), chosen)


def in_pages(entries: Sequence[T], count: int = ENTRIES_A_PAGE) -> list[tuple[T, ...]]:
    """The entries in groups that each fill a page."""
    return [tuple(entries[at : at + count]) for at in range(0, len(entries), count)]


def numbered(pages: Sequence[Any], keys: Keys) -> list[ScreenContent]:
    """Screens that have a `page` field, with that and their keys filled in."""
    return [
        replace(page, page=f"{number}/{len(pages)}", keys=keys)
        for number, page in enumerate(pages, 1)
    ]


class Pages(View):
    """Pages that up and down turn, on which OK calls any `action`."""

    def __init__(
        self,
        context: AppContext,
        pages: Sequence[ScreenContent],
        action: Callable[[], Destination] | None = None,
    ) -> None:
        super().__init__(context)
        self.pages = pages
        self._action = action
        self._number = 0

    def screen(self) -> ScreenContent:
        # The pages may have been replaced by fewer.
        return self.pages[min(self._number, len(self.pages) - 1)]

    def move(self, step: int) -> Destination:
        self._number = (self._number + step) % len(self.pages)
        return None

    def ok(self) -> Destination:
        return self._action() if self._action else None
