"""The page that gives exports, backups and the measuring card, and restores a backup."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, NotFound, TooManyRequests

from leafkey.apps.web.device import device
from leafkey.apps.web.owner.sessions import done
from leafkey.apps.web.owner.surveys import selection_from
from leafkey.core.language import _
from leafkey.presentation.measuring_card import PAPERS, card_file
from leafkey.storage.backup import MAX_BACKUP_BYTES, check_backup, stream_backup
from leafkey.storage.exports.exports import FORMATS, Export
from leafkey.storage.exports.records import DEFAULT_LICENCE, LICENCES
from leafkey.storage.journal.find import country_code, tidy_name
from leafkey.storage.restore import restore

blueprint = Blueprint("transfer", __name__)

# A download holds a worker for as long as the browser takes, and visitors need the others.
_downloads = threading.Semaphore(2)


@blueprint.get("/backup")
def show(heading: str = "", remarks: Sequence[str] = (), form: str = "") -> str:
    """The page, with any remarks on a download and a button that sends `form` in spite of them."""
    return render_template(
        "owner/transfer.html",
        formats=FORMATS,
        licences=LICENCES,
        surveys=device().journal.surveys.with_counts(),
        most_bytes=MAX_BACKUP_BYTES,
        heading=heading,
        remarks=remarks,
        remarked_form=form,
    )


@blueprint.get("/export")
def export() -> ResponseReturnValue:
    """Sends an export. With `check`, one that leaves out more than was asked is first described."""
    asked = request.args
    name, licence = asked.get("format", ""), asked.get("licence", DEFAULT_LICENCE)
    if name not in FORMATS or licence not in LICENCES:
        raise NotFound(_("there is no such format or licence; use the page's lists"))
    chosen = Export(
        device().journal,
        replace(selection_from(asked), confirmed="confirmed" in asked or None),
        LICENCES[licence],
        tidy_name(asked.get("recorder", "")),
        country_code(asked.get("country", "")),
    )
    if _is_checked():
        report = chosen.report(name)
        heading = _("Finds in this export: {count}").format(count=report.finds)
        remarks = [*report.left_out, *report.remarks]
        if not report.finds:
            return show(heading, remarks or [_("There are none here yet.")])
        if set(remarks) - set(chosen.not_selected()):
            return show(heading, remarks, "export")
    return _download(chosen.stream(name), FORMATS[name].file_name, FORMATS[name].media_type)


@blueprint.get("/backup.zip")
def backup() -> ResponseReturnValue:
    """Sends a backup. With `check`, one that would lack anything is first described."""
    here, is_flora = device(), "without_finds" in request.args
    journal = None if is_flora else here.journal
    faults = check_backup(journal, here.library)
    if faults and _is_checked():
        heading = _("This backup will be incomplete. Keep your earlier ones.")
        return show(heading, faults, "flora" if is_flora else "backup")
    day = f"{here.clock.now().time.astimezone():%Y-%m-%d}"
    name = f"leafkey-{'flora' if is_flora else 'backup'}-{day}{'-incomplete' * bool(faults)}.zip"
    return _download(stream_backup(journal, here.library), name, "application/zip")


@blueprint.get("/card.pdf")
def card() -> Response:
    if (paper := request.args.get("paper", "a4")) not in PAPERS:
        raise NotFound
    response = Response(card_file("pdf", paper), mimetype="application/pdf")
    response.headers.set("Content-Disposition", "attachment", filename=f"leafkey-card-{paper}.pdf")
    return response


@blueprint.post("/restore")
def restore_backup() -> ResponseReturnValue:
    if not (upload := request.files.get("backup")):
        raise BadRequest(_("no file was sent; choose a leafkey backup"))
    restored = restore(device().journal, device().library, upload.stream)
    return done(str(restored), url_for(".show"))


def _is_checked() -> bool:
    return "check" in request.args and "anyway" not in request.args


def _download(chunks: Iterator[bytes], name: str, media_type: str) -> Response:
    response = Response(chunks, content_type=media_type)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    if not _downloads.acquire(blocking=False):
        raise TooManyRequests(_("two downloads are running; wait for one to end"), retry_after=5)
    response.call_on_close(_downloads.release)
    return response
