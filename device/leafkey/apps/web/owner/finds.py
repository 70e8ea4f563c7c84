"""Listing, reviewing and correcting finds."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, NotFound

from leafkey.apps.web.device import device
from leafkey.apps.web.owner import naming
from leafkey.apps.web.owner.review import ACTIONS, ChangedMeanwhile, Review, card_fields
from leafkey.apps.web.owner.sessions import done
from leafkey.apps.web.owner.surveys import selection_from
from leafkey.botany.characters import CHARACTERS, statement
from leafkey.botany.published_names import Taxa
from leafkey.botany.tree_lookup import near_misses
from leafkey.botany.trees import common_name
from leafkey.core.durable import StorageError
from leafkey.core.errors import LeafkeyError
from leafkey.core.language import N_, _
from leafkey.presentation.wording import date_and_time, sentence
from leafkey.storage.journal import Find, Selection, Verdict
from leafkey.storage.journal.find import worth_offering
from leafkey.storage.journal.rows import MAX_ID

blueprint = Blueprint("finds", __name__, url_prefix="/finds")

PAGE = 24
_FILTERS = {
    "all": (N_("All"), Selection()),
    "unreviewed": (N_("Unreviewed"), Selection(verdict=Verdict.UNREVIEWED)),
    "unconfirmed": (N_("Unconfirmed"), Selection(confirmed=False)),
    "confirmed": (N_("Confirmed"), Selection(confirmed=True)),
}
_FIND = f"/<int(max={MAX_ID}):find_id>"
_IN_PLACE = "X-In-Place"
"""The header by which forms.js asks for the card alone."""


@blueprint.get("")
def index() -> str:
    journal, selection = device().journal, _selection()
    total = journal.count(selection)
    pages = max(1, math.ceil(total / PAGE))
    # A later page is counted from a find, since reviewing shortens a filtered list as it is read.
    before = request.args.get("before", type=int)
    passed = PAGE * max(request.args.get("pass", 0, int), 0)
    finds = journal.page(selection, passed, PAGE, before=before) if before else []
    if finds:
        skipped = journal.count(selection, newer_than=finds[0].id)
    else:
        page = pages if before else min(max(request.args.get("page", 1, int), 1), pages)
        finds = journal.page(selection, skipped := (page - 1) * PAGE, PAGE)
    return render_template(
        "owner/finds.html",
        cards=[{"find": find, "shown": card_fields(find)} for find in finds],
        total=total,
        page=math.ceil(skipped / PAGE) + 1,
        pages=pages,
        older=finds[-1].id if finds and skipped + len(finds) < total else None,
        filters={name: _(label) for name, (label, _only) in _FILTERS.items()},
        surveys=journal.surveys.with_counts(),
        open_survey=journal.surveys.current,
        suggestions=naming.suggestions(),
        **_for_cards(),
    )


@blueprint.get(f"{_FIND}/photo/<int:number>")
def photo(find_id: int, number: int) -> Response:
    try:
        jpeg = device().journal.photos(_find(find_id))[number].read_bytes()
    except (IndexError, OSError):
        raise NotFound(_("that photo is no longer on the device")) from None
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.post(_FIND)
def review(find_id: int) -> ResponseReturnValue:
    """Applies a find's card. A near miss is answered by `choose`, with a name, or by `keep`."""
    form = request.form.to_dict()
    if "choose" in form or "keep" in form:
        form |= {"action": "confirm", "species": form.get("choose", form.get("species", ""))}
    if (action := form.get("action")) not in ACTIONS:
        raise BadRequest(_("that cannot be done to a find; use the page's buttons"))
    if action == "delete":
        return _delete(find_id, form)

    find = _find(find_id)
    asked = Review.of_form(action, form, find)
    if survey := asked.typed.get("survey"):
        with suppress(LeafkeyError):  # The card then says what is wrong with it.
            survey = device().journal.surveys.named(survey) or survey
            asked = replace(asked, typed={**asked.typed, "survey": survey})
    names = None
    if (species := asked.species) is not None and not (names := naming.known_names(species, find)):
        is_new = "species" in asked.typed and "keep" not in form
        if is_new and (similar := near_misses(species)):
            return _card(find, asked, 422, similar=similar)
        names = (species, "")
    try:
        edited = device().journal.edit(find_id, lambda now: asked.applied_to(now, names))
    except ChangedMeanwhile:
        return _query(_find(find_id), asked)
    except LeafkeyError as error:
        status = 507 if isinstance(error, StorageError) else 400
        return _card(find, asked, status, problem=sentence(str(error)))
    return _done(find_id, edited, _outcome(asked, find, edited))


def _delete(find_id: int, form: dict[str, str]) -> ResponseReturnValue:
    if find := device().journal.get(find_id):
        if (asked := Review.of_form("delete", form, find)).stale(find):
            return _query(find, asked)
        device().journal.delete(find_id)
    return _done(find_id, None, _("Find {number} is deleted.").format(number=find_id))


def _outcome(asked: Review, before: Find, after: Find) -> str:
    if asked.species is not None:
        message = _("Find {number} is confirmed as {name}.")
    elif asked.action == "unreview":
        message = _("Find {number} is unreviewed again.")
    elif asked.action == "reject" or after.verdict is not before.verdict:
        message = _("Find {number} is marked as wrong.")
    else:
        message = _("Find {number} is saved.")
    return message.format(number=after.id, name=after.name)


def _query(find: Find, asked: Review) -> ResponseReturnValue:
    return _card(find, asked.brought_up_to(find), 409, changed=asked.stale(find))


def _card(find: Find, asked: Review, status: int, **why: object) -> ResponseReturnValue:
    """The card again, with all that was typed and the reason why nothing was saved."""
    card = {"find": find, "shown": asked.shown, "typed": asked.typed, **why}
    page = "find_card" if _IN_PLACE in request.headers else "find_query"
    return render_template(f"owner/{page}.html", card=card, **_for_cards()), status


def _done(find_id: int, find: Find | None, message: str) -> ResponseReturnValue:
    journal, selection = device().journal, _selection()
    if _IN_PLACE in request.headers:
        card = {"find": find, "shown": find and card_fields(find), "message": message}
        total = journal.count(selection)
        return render_template("owner/find_saved.html", card=card, total=total, **_for_cards())
    # The find may have left the list, so aim at whatever is now in its place.
    there = journal.page(selection, journal.count(selection, newer_than=find_id), 1)
    anchor = f"find-{there[0].id}" if there else None
    return done(message, url_for(".index", _anchor=anchor, **_view("page", "before", "pass")))


def _for_cards() -> dict[str, Any]:
    return {
        "view": _view,
        "card_fields": card_fields,
        "common_name": common_name,
        "date_and_time": date_and_time,
        "observed": _observed,
        "worth_offering": worth_offering,
        "taxa": Taxa(naming.listed_by_owner()),
    }


def _observed(find: Find) -> Iterator[str]:
    """Phrases for the leaf's size, and for what was answered to the key."""
    if {"length_mm", "width_mm"} <= find.measurements.keys():
        yield "{length_mm:.0f} \N{MULTIPLICATION SIGN} {width_mm:.0f} mm".format(
            **find.measurements
        )
    for character, state in find.answers.items():
        # A later release may have stored a character that this one lacks.
        if character in CHARACTERS and state in CHARACTERS[character].states:
            yield statement(character, state)


def _view(*more: str) -> dict[str, Any]:
    """The arguments that say which list is being read."""
    keys = ("show", "q", "survey", "since", "until", *more)
    return {key: request.args[key] for key in keys if request.args.get(key)}


def _selection() -> Selection:
    if (show := request.args.get("show", "all")) not in _FILTERS:
        raise BadRequest(_("there is no such page of finds; start again from the newest"))
    only, text = _FILTERS[show][1], request.args.get("q", "")
    chosen = selection_from(request.args)
    return replace(chosen, verdict=only.verdict, confirmed=only.confirmed, text=text)


def _find(find_id: int) -> Find:
    if find := device().journal.get(find_id):
        return find
    raise NotFound(_("find {number} is no longer in the journal").format(number=find_id))
