"""Opening and ending a survey, and choosing finds by their survey and their days."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from leafkey.apps.web.device import device
from leafkey.apps.web.owner.sessions import done
from leafkey.core.language import _
from leafkey.storage.journal import Selection

blueprint = Blueprint("surveys", __name__, url_prefix="/surveys")


def selection_from(fields: Mapping[str, str]) -> Selection:
    """The finds that `survey`, `since` and `until` choose. A survey of one space means none."""
    survey = fields.get("survey")
    try:
        since, until = (
            date.fromisoformat(fields[key]) if fields.get(key) else None
            for key in ("since", "until")
        )
    except ValueError:
        raise BadRequest(_("that is no date; write it as in 2026-06-30")) from None
    if since and until and since > until:
        raise BadRequest(_("the first day is after the last; swap them"))
    return Selection(survey=survey.strip() if survey else None, since=since, until=until)


@blueprint.get("")
def show() -> str:
    journal = device().journal
    return render_template(
        "owner/surveys.html",
        open_survey=journal.surveys.current,
        surveys=journal.surveys.with_counts(),
        loose=journal.count(Selection(survey="")),
    )


@blueprint.post("")
def start() -> ResponseReturnValue:
    form = request.form
    survey = device().journal.surveys.start(
        form["name"], form.get("recorder", ""), form.get("country", "")
    )
    return done(_("New finds join the survey {name}.").format(name=survey.name), url_for(".show"))


@blueprint.post("/end")
def end() -> ResponseReturnValue:
    journal, name = device().journal, request.form["name"]
    if journal.surveys.current and journal.surveys.current.name == name:
        journal.surveys.end()
    return done(_("The survey {name} has ended.").format(name=name), url_for(".show"))


@blueprint.post("/gather")
def gather() -> ResponseReturnValue:
    journal, name = device().journal, request.form["name"]
    if not (survey := journal.surveys.current) or survey.name != name:
        raise BadRequest(_("the survey {name} is not open; open it again").format(name=name))
    journal.assign(replace(selection_from(request.form), survey=""), survey)
    message = _("Finds in the survey {name}: {count}.")
    count = journal.count(Selection(survey=name))
    return done(message.format(name=name, count=count), url_for(".show"))
