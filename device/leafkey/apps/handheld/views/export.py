"""Copying the finds to a USB stick, and carrying a flora to another device on one."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import Row
from leafkey.apps.handheld.screens.message import Message
from leafkey.apps.handheld.views.dialogues import Choice, Choices, Dialogue, tell
from leafkey.apps.handheld.views.survey import finds
from leafkey.apps.handheld.views.view import Back, Destination, Task, View
from leafkey.apps.handheld.workers import Lane
from leafkey.core.language import _
from leafkey.storage.backup import is_backup, write_backup
from leafkey.storage.exports.exports import ALL, Export
from leafkey.storage.journal import Selection
from leafkey.storage.restore import restore


def export_menu(context: AppContext) -> Destination:
    """Offers all the finds, the confirmed ones, and each survey's."""

    def choices() -> list[Choice]:
        usage = context.journal.usage()
        sets = [
            (_("All finds"), Icon.LIST, usage.finds, Selection()),
            (_("Confirmed only"), Icon.TICK, usage.confirmed, Selection(confirmed=True)),
            *(
                (survey.name, Icon.FLAG, count, Selection(survey=survey.name))
                for survey, count in context.journal.surveys.with_counts()
            ),
        ]
        return [
            Choice(Row(label, finds(count), icon), partial(_export, context, selection))
            for label, icon, count, selection in sets
            if count
        ]

    def show(sets: list[Choice]) -> View:
        if sets:
            return Choices(context, _("Export to USB stick"), sets, _("Export"))
        text = _("Identify a leaf and save it first.")
        return tell(context, Icon.STICK, _("Nothing to export"), text)

    return Task(_("Opening"), choices, show)


def _export(context: AppContext, selection: Selection) -> Destination:
    def write() -> list[Message]:
        export = Export(context.journal, selection)
        report = export.report(ALL)
        with context.host.mounted_stick() as stick:
            folder = export.write_everything(stick).name
        text = _("The finds are in the folder {folder}. You can pull the stick out.")
        return [
            Message(Icon.TICK, _("Exported"), text.format(folder=folder), Tone.GOOD),
            *(Message(Icon.INFO, _("Left out"), text, Tone.DOUBT) for text in report.left_out),
            *(Message(Icon.INFO, _("Please note"), text, Tone.DOUBT) for text in report.remarks),
        ]

    return _with_the_stick(context, _("Exporting"), write)


def share_menu(context: AppContext) -> Destination:
    """Offers to write the lessons, names and site list to a stick, or to load them from one."""

    def write() -> list[Message]:
        if not any(context.library.store.files()):
            text = _("This flora has not been taught anything.")
            return [Message(Icon.STICK, _("Nothing to export"), text)]
        with context.host.mounted_stick() as stick:
            names = (stick / f"leafkey-flora-{number:03}.zip" for number in itertools.count(1))
            file = next(name for name in names if not name.exists())
            faults = write_backup(None, context.library, file)[1]
        text = _("The flora is in {file}. You can pull the stick out.").format(file=file.name)
        left_out = (Message(Icon.INFO, _("Left out"), fault, Tone.DOUBT) for fault in faults)
        return [Message(Icon.TICK, _("Exported"), text, Tone.GOOD), *left_out]

    def load(name: str) -> list[Message]:
        with context.host.mounted_stick() as stick:
            count = restore(None, context.library, stick / name).lessons
        text = _("Lessons added: {count}. You can pull the stick out.").format(count=count)
        return [Message(Icon.TICK, _("Learnt"), text, Tone.GOOD)]

    def backups() -> list[str]:
        with context.host.mounted_stick() as stick:
            return sorted((file.name for file in stick.iterdir() if is_backup(file)), reverse=True)

    def choose(names: list[str]) -> Destination:
        if not names:
            return tell(context, Icon.STICK, _("Load from a stick"), _("The stick holds no flora."))
        start = partial(_with_the_stick, context, _("Learning"))
        rows = [Choice(Row(name), partial(start, partial(load, name))) for name in names]
        return Choices(context, _("Load from a stick"), rows)

    choices = [
        Choice(
            Row(_("Write to a stick"), _("Lessons, with no finds"), Icon.STICK),
            partial(_with_the_stick, context, _("Exporting"), write),
        ),
        Choice(
            Row(_("Load from a stick"), icon=Icon.PLUS),
            lambda: Task(_("Opening"), backups, choose),
        ),
    ]
    return Choices(context, _("Share the flora"), choices)


def _with_the_stick(
    context: AppContext, doing: str, work: Callable[[], list[Message]]
) -> Destination:
    waiting = Message(
        Icon.STICK, _("Leave the stick in"), _("The screen will say when it is done.")
    )
    return Task(
        doing,
        work,
        lambda messages: Back(_in_turn(context, messages)),
        Lane.LONG_TASKS,
        meanwhile=Back(),
        screen=waiting,
    )


def _in_turn(context: AppContext, messages: Sequence[Message]) -> View:
    """A view of messages in turn. OK goes on to the next message, and back closes them all."""
    first, *rest = messages
    if not rest:
        return tell(context, first.icon, first.title, first.text, first.tone)
    keys = Keys(ok=_("Next"), back=_("Close"))
    return Dialogue(context, replace(first, keys=keys), lambda: Back(_in_turn(context, rest)))
