"""The settings that the menu changes: the language, the region, and which way up the camera is."""

from dataclasses import replace
from functools import partial

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.preview import Preview
from leafkey.apps.handheld.screens.aiming import Aiming
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import Row
from leafkey.apps.handheld.views.dialogues import Choice, Choices
from leafkey.apps.handheld.views.view import Back, Destination, Home, Task, View
from leafkey.apps.handheld.views.viewfinder import Viewfinder
from leafkey.apps.handheld.workers import Lane
from leafkey.core.language import _, default_language, languages, set_default_language
from leafkey.core.regions import REGIONS

QUARTER_TURN = 90


def language_menu(context: AppContext) -> View:
    """Lists each language under its own name, so that anyone can find theirs."""

    def choose(code: str) -> Destination:
        def switch() -> None:
            context.keep_language(code)
            set_default_language(code)

        return Task(_("Saving"), switch, lambda done: Home(), Lane.JOURNAL, meanwhile=Home())

    in_use = default_language()
    choices = [
        Choice(Row(name, icon=Icon.TICK if code == in_use else Icon.GLOBE), partial(choose, code))
        for code, name in languages().items()
    ]
    return Choices(context, _("Language"), choices)


def region_menu(context: AppContext) -> View:
    """Lists the regions whose common trees can be made likelier."""

    def choose(region: str | None) -> Destination:
        def switch() -> None:
            context.keep_region(region)
            context.library.set_region(region)

        return Task(_("Saving"), switch, lambda done: Home(), Lane.JOURNAL, meanwhile=Home())

    names = [(None, _("Anywhere")), *((region, _(name)) for region, name in REGIONS.items())]
    choices = [
        Choice(
            Row(name, icon=Icon.TICK if region == context.library.region else Icon.PIN),
            partial(choose, region),
        )
        for region, name in names
    ]
    return Choices(context, _("Region"), choices)


class TurningCamera(Viewfinder):
    """The viewfinder in which the picture is turned by quarters. Each turn is stored at once."""

    def keys(self) -> Keys:
        return Keys(_("Turn"), _("Turn"), _("Done"))

    def aiming(self, screen: Aiming) -> Aiming:
        badge = (Icon.TURN, f"{self.context.camera.rotation.degrees}°", Tone.GOOD)
        return replace(screen, hint=_("Turn until it is upright"), flawed=False, badges=(badge,))

    def move(self, step: int) -> Destination:
        rotation = self.context.camera.rotation
        turn = partial(rotation.set, (rotation.degrees + step * QUARTER_TURN) % 360)
        return Task(_("Saving"), turn, lambda done: self.leave(), Lane.JOURNAL)

    def ok(self) -> Destination:
        return Back()

    def take(self, seen: Preview) -> Destination:
        return None
