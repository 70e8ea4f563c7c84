"""Copying the finds to a USB stick."""

from functools import partial

from leafkey.handheld.kit import Kit
from leafkey.handheld.screens.icons import Icon
from leafkey.handheld.screens.listing import Row
from leafkey.handheld.screens.message import Message
from leafkey.handheld.screens.style import Tone
from leafkey.handheld.views.choices import Choice, Choices
from leafkey.handheld.views.dialogue import tell
from leafkey.handheld.views.view import Back, Destination, Task, View
from leafkey.handheld.workers import Lane
from leafkey.journal.exports import export_everything
from leafkey.journal.journal import Usage
from leafkey.wording import count


def export_menu(kit: Kit) -> Destination:
    def show(usage: Usage) -> View:
        if not usage.finds:
            return tell(kit, Icon.STICK, "Nothing to export", "Identify a leaf and save it first.")
        sets = (
            ("All finds", Icon.LIST, usage.finds, False),
            ("Confirmed only", Icon.TICK, usage.confirmed, True),
        )
        choices = [
            Choice(Row(label, count(finds, "find", "finds"), icon), partial(_export, kit, only))
            for label, icon, finds, only in sets
            if finds
        ]
        return Choices(kit, "Export to USB stick", choices, "Export")

    return Task("Opening", kit.journal.usage, show)


def _export(kit: Kit, confirmed_only: bool) -> Destination:
    def write() -> str:
        with kit.host.mounted_stick() as stick:
            return export_everything(kit.journal, stick, confirmed_only).name

    def report(folder: str) -> Destination:
        text = f"The finds are in the folder {folder}. You can pull the stick out."
        return Back(tell(kit, Icon.TICK, "Exported", text, Tone.GOOD))

    return Task(
        "Exporting",
        write,
        report,
        Lane.CHORES,
        meanwhile=Back(),
        screen=Message(Icon.STICK, "Leave the stick in", "The screen will say when it is done."),
    )
