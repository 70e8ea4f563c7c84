"""The main menu, with the actions that need no view of their own."""

from functools import partial

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.known_names import distinct, names_in
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.listing import Row
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.views.benchmark import Benchmarking
from leafkey.apps.handheld.views.card import open_card
from leafkey.apps.handheld.views.date import SettingDate
from leafkey.apps.handheld.views.dialogues import Choice, Choices
from leafkey.apps.handheld.views.export import export_menu, share_menu
from leafkey.apps.handheld.views.finds import open_finds
from leafkey.apps.handheld.views.hotspot import open_hotspot
from leafkey.apps.handheld.views.naming import choose_name
from leafkey.apps.handheld.views.preferences import TurningCamera, language_menu, region_menu
from leafkey.apps.handheld.views.result import open_key
from leafkey.apps.handheld.views.status import StatusView
from leafkey.apps.handheld.views.survey import survey_menu
from leafkey.apps.handheld.views.teaching import teaching_menu
from leafkey.apps.handheld.views.view import Destination, Home, PowerOff, Task, View
from leafkey.apps.handheld.workers import Lane
from leafkey.botany.character_table import keyed_trees
from leafkey.core.language import _, ngettext
from leafkey.recognition.flora.flora import Flora


class MainMenu(Choices):
    """The list of all that the device does besides naming the leaf in view."""

    def __init__(self, context: AppContext) -> None:
        entries = (
            (_("Finds"), Icon.LIST, open_finds),
            (_("Species cards"), Icon.BOOK, _open_species),
            (_("Teach a species"), Icon.LEAF, teaching_menu),
            (_("Export to USB stick"), Icon.STICK, export_menu),
            (_("Choose the flora"), Icon.TREE, _open_floras),
            (_("Date and time"), Icon.CLOCK, SettingDate),
            (_("Benchmark"), Icon.GAUGE, Benchmarking),
            (_("Status"), Icon.INFO, StatusView),
            (_("Turn the camera"), Icon.TURN, TurningCamera),
            (_("Language"), Icon.GLOBE, language_menu),
            (_("Share the flora"), Icon.STICK, share_menu),
            (_("Region"), Icon.PIN, region_menu),
            (_("Wi-Fi hotspot"), Icon.WIFI, open_hotspot),
            (_("Key with no picture"), Icon.QUESTION, open_key),
            (_("Survey"), Icon.FLAG, survey_menu),
            (_("Power off"), Icon.POWER, lambda context: PowerOff()),
        )
        choices = [
            Choice(Row(label, icon=icon), partial(go, context)) for label, icon, go in entries
        ]
        super().__init__(context, _("Menu"), choices, _("Open"))


def _open_species(context: AppContext) -> Destination:
    def show(flora: Flora) -> View:
        return choose_name(
            context,
            _("Species cards"),
            distinct([*names_in(flora), *(Name(tree.name) for tree in keyed_trees())]),
            partial(open_card, context, flora),
            _("Open"),
        )

    return Task(_("Opening"), lambda: show(context.library.flora), lambda view: view)


def _open_floras(context: AppContext) -> Destination:
    def switch(name: str) -> Destination:
        def load() -> int:
            context.library.choose(name)
            return len(context.library.flora.species)

        def announce(species: int) -> Destination:
            text = ngettext(
                "Using {flora}: {count} species", "Using {flora}: {count} species", species
            )
            context.notices.say(text.format(flora=name, count=species))
            return Home()

        return Task(_("Loading"), load, announce, Lane.LONG_TASKS, meanwhile=Home())

    def choices() -> list[Choice]:
        in_use = context.library.chosen
        return [
            Choice(
                Row(name, _("In use"), Icon.TICK) if name == in_use else Row(name, icon=Icon.TREE),
                partial(switch, name),
            )
            for name in context.library.names()
        ]

    return Task(
        _("Opening"),
        choices,
        lambda floras: Choices(context, _("Choose the flora"), floras, _("Use")),
    )
