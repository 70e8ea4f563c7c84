"""Leafing through a few screens that are ready to draw."""

from collections.abc import Callable, Sequence

from leafkey.handheld.kit import Kit
from leafkey.handheld.screens.frame import Screen
from leafkey.handheld.views.view import Destination, View


class Pages(View):
    def __init__(
        self, kit: Kit, pages: Sequence[Screen], action: Callable[[], Destination] | None = None
    ) -> None:
        super().__init__(kit)
        self.pages = pages
        self._action = action
        self._number = 0

    def screen(self) -> Screen:
        return self.pages[self._number]

    def move(self, step: int) -> Destination:
        self._number = (self._number + step) % len(self.pages)
        return None

    def ok(self) -> Destination:
        return self._action() if self._action else None
