"""The main menu, with the errands that need no view of their own."""

from functools import partial

from leafkey.flora.flora import Flora
from leafkey.handheld.kit import Kit
from leafkey.handheld.screens.icons import Icon
from leafkey.handheld.screens.listing import Row
from leafkey.handheld.views.benchmark import Benchmarking
from leafkey.handheld.views.card import open_card
from leafkey.handheld.views.choices import Choice, Choices
from leafkey.handheld.views.date import SettingDate
from leafkey.handheld.views.export import export_menu
from leafkey.handheld.views.finds import open_finds
from leafkey.handheld.views.naming import choose_name, names_in
from leafkey.handheld.views.power import PowerQuestion
from leafkey.handheld.views.status import Status
from leafkey.handheld.views.teaching import teaching_menu
from leafkey.handheld.views.view import Destination, Home, Task, View
from leafkey.handheld.workers import Lane


class MainMenu(Choices):
    def __init__(self, kit: Kit) -> None:
        entries = (
            ("Finds", Icon.LIST, open_finds),
            ("Species cards", Icon.BOOK, _open_species),
            ("Teach a species", Icon.LEAF, teaching_menu),
            ("Export to USB stick", Icon.STICK, export_menu),
            ("Choose the flora", Icon.TREE, _open_floras),
            ("Date and time", Icon.CLOCK, SettingDate),
            ("Benchmark", Icon.GAUGE, Benchmarking),
            ("Status", Icon.INFO, Status),
            ("Power off", Icon.POWER, PowerQuestion),
        )
        choices = [Choice(Row(label, icon=icon), partial(go, kit)) for label, icon, go in entries]
        super().__init__(kit, "Menu", choices, "Open")


def _open_species(kit: Kit) -> Destination:
    def show(flora: Flora) -> View:
        return choose_name(kit, "Species", names_in(flora), partial(open_card, kit, flora), "Open")

    return Task("Opening", lambda: kit.shelf.flora, show)


def _open_floras(kit: Kit) -> Destination:
    def switch(name: str) -> Destination:
        def load() -> int:
            kit.shelf.choose(name)
            return len(kit.shelf.flora.species)

        def announce(species: int) -> Destination:
            kit.notices.say(f"Using {name}: {species} species")
            return Home()

        return Task("Loading", load, announce, Lane.CHORES, meanwhile=Home())

    def choices() -> list[Choice]:
        in_use = kit.shelf.chosen
        return [
            Choice(
                Row(name, "In use", Icon.TICK) if name == in_use else Row(name, icon=Icon.TREE),
                partial(switch, name),
            )
            for name in kit.shelf.names()
        ]

    return Task("Opening", choices, lambda floras: Choices(kit, "Choose the flora", floras, "Use"))
