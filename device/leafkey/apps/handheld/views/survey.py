"""Choosing the survey that new finds belong to."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.listing import Row
from leafkey.apps.handheld.views.dialogues import Choice, Choices
from leafkey.apps.handheld.views.view import Destination, Home, Task
from leafkey.apps.handheld.workers import Lane
from leafkey.core.language import _, ngettext
from leafkey.presentation.wording import date
from leafkey.storage.journal import Survey


def finds(count: int) -> str:
    """A number of finds, such as "3 finds"."""
    return ngettext("{count} find", "{count} finds", count).format(count=count)


def survey_menu(context: AppContext) -> Destination:
    """Offers a new survey, named by its date, and each earlier one. Names are typed elsewhere."""
    journal = context.journal

    def choices() -> list[Choice]:
        current, earlier = journal.surveys.current, journal.surveys.with_counts()
        counts = {survey.name: count for survey, count in earlier}
        others = [survey for survey, count in earlier if not current or survey.name != current.name]
        surveys = [current, *others] if current else others
        recorders = [current.recorder] if current and current.recorder else []
        recorders = list(dict.fromkeys([*recorders, *journal.surveys.recorders()]))
        new = Survey(_new_name(context, surveys), country=surveys[0].country if surveys else "")

        start = partial(_choose_recorder, context, recorders)
        rows = [Choice(Row(_("Start a survey"), new.name, Icon.PLUS), partial(start, new))]
        if current:
            end = partial(_change, context, journal.surveys.end, _("Survey ended"))
            rows.append(Choice(Row(_("End the survey"), current.name, Icon.CROSS), end))
        for survey in surveys:
            icon = Icon.TICK if survey is current else Icon.FLAG
            row = Row(survey.name, finds(counts.get(survey.name, 0)), icon)
            rows.append(Choice(row, partial(start, survey)))
        return rows

    return Task(_("Opening"), choices, partial(Choices, context, _("Survey")))


def _new_name(context: AppContext, surveys: list[Survey]) -> str:
    moment = context.clock.now()
    stem = date(moment.time.astimezone()) if moment.trusted else _("Survey")
    names = itertools.chain([stem], (f"{stem} ({number})" for number in itertools.count(2)))
    taken = {survey.name for survey in surveys}
    return next(name for name in names if name not in taken)


def _choose_recorder(context: AppContext, recorders: list[str], survey: Survey) -> Destination:
    """Asks who records, if anyone is known, with the survey's last recorder first."""

    def start(recorder: str) -> Destination:
        chosen = replace(survey, recorder=recorder)
        work = partial(context.journal.surveys.start, chosen.name, chosen.recorder, chosen.country)
        return _change(
            context, work, _("New finds join the survey {survey}").format(survey=survey.name)
        )

    if not recorders:
        return start("")
    choices = [
        Choice(Row(recorder, icon=Icon.PENCIL), partial(start, recorder))
        for recorder in sorted(recorders, key=lambda recorder: recorder != survey.recorder)
    ]
    choices.append(
        Choice(Row(_("Someone else"), _("Leave it blank"), Icon.QUESTION), partial(start, ""))
    )
    return Choices(context, _("Who is recording?"), choices)


def _change(context: AppContext, work: Callable[[], object], report: str) -> Destination:
    def announce(done: object) -> Destination:
        context.monitor.read_again()
        context.notices.say(report)
        return Home()

    return Task(_("Saving"), work, announce, Lane.JOURNAL, meanwhile=Home())
