"""Teaching from photos, and renaming, moving and forgetting what was taught."""

import hashlib
from collections import Counter

import cv2
from flask import Blueprint, Response, g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import BadRequest, NotFound

from leafkey.apps.web.device import device
from leafkey.apps.web.owner.sessions import done, refuse_if_stale
from leafkey.apps.web.uploads import LESSON_BYTES, WorkLimiter, read_upload
from leafkey.botany.tree_lookup import near_misses
from leafkey.botany.trees import common_name
from leafkey.core.errors import PictureError
from leafkey.core.language import _, ngettext
from leafkey.storage.journal import Selection
from leafkey.storage.journal.find import MAX_PHOTOS
from leafkey.storage.library import Lesson, NothingNewError, TaughtSpecies
from leafkey.vision.picture import opened_picture, pixels_of
from leafkey.vision.resizing import at_most

blueprint = Blueprint("teaching", __name__)

_THUMBNAIL_SIDE = 240
# One for the process, like the memory that it protects. A double press waits its turn.
_teaching = WorkLimiter(waiting=1)


@blueprint.get("/teach")
def lessons() -> str:
    library = device().library
    return render_template(
        "owner/teach.html",
        library=library,
        species=library.flora.species,
        taught=library.taught(),
        common_name=common_name,
        state_of=_state_of,
        most_photos=MAX_PHOTOS,
        most_bytes=LESSON_BYTES,
    )


@blueprint.get("/lessons/<lesson_id>.jpg")
def thumbnail(lesson_id: str) -> Response:
    for photo in device().library.photos(lesson_id):
        try:
            with opened_picture(photo) as image:
                small = at_most(pixels_of(image, _THUMBNAIL_SIDE), _THUMBNAIL_SIDE)
        except PictureError:
            continue
        jpeg = cv2.imencode(".jpg", small)[1].tobytes()
        headers = {"Cache-Control": "private, max-age=3600"}
        return Response(jpeg, mimetype="image/jpeg", headers=headers)
    raise NotFound(_("that photo is no longer on the device"))


@blueprint.post("/teach")
def teach() -> ResponseReturnValue:
    here, remarks = device(), list[str]()
    with _teaching.take():
        photos = [photo for photo in request.files.getlist("photos") if photo.filename]
        if not 1 <= len(photos) <= MAX_PHOTOS:
            refusal = _("choose from 1 to {count} photos, each of one leaf")
            raise BadRequest(refusal.format(count=MAX_PHOTOS))
        form, sent = request.form, _digest(photos)
        refuse_if_stale(here.library.chosen)
        if not (lesson := _just_taught(sent)):
            named = ((one.filename or "", one.stream) for one in photos)
            try:
                lesson = here.library.teach_named(
                    form["species"],
                    ((name, read_upload(stream, name)) for name, stream in named),
                    form.get("common_name", ""),
                    time=here.clock.now().time,
                    warn=remarks.append,
                )
            except NothingNewError as nothing:
                return done(str(nothing), url_for(".lessons"))
            g.session.last_lesson = sent, lesson.id
    message = ngettext(
        "Learnt {species} from {count} leaf.",
        "Learnt {species} from {count} leaves.",
        lesson.leaves,
    ).format(species=lesson.species, count=lesson.leaves)
    return done(message, url_for(".lessons"), [*remarks, *_spelling(lesson.species)])


@blueprint.post("/rename")
def rename() -> ResponseReturnValue:
    here, form = device(), request.form
    typed, common = form["species"], form.get("common_name", "")
    for old in (one for one in here.library.taught() if one.id == form["id"]):
        # The second half of a double press finds the name that it asks for.
        if g.session.last_renaming != (dict(form), _state_of(old)):
            refuse_if_stale(_state_of(old))
    species = here.library.rename(form["id"], typed, common, named_by_hand="named_by_hand" in form)
    g.session.last_renaming = dict(form), _state_of(species)
    remarks = _spelling(species.name)
    named = here.journal.finds(Selection(confirmed=True))
    kept = Counter(find.name for find in named if find.given_species_id == species.id)
    del kept[species.name]
    for name, count in kept.items():
        left = ngettext(
            "{count} find that you named yourself still says {name}. "
            "To change it too, tick the box on the species' card and press Rename.",
            "{count} finds that you named yourself still say {name}. "
            "To change them too, tick the box on the species' card and press Rename.",
            count,
        )
        remarks.append(left.format(count=count, name=name))
    message = (
        _("Those leaves now count as {species}, which the flora already had.")
        if species.joined
        else _("Those leaves are now called {species}.")
    )
    return done(message.format(species=species.name), url_for(".lessons"), remarks)


@blueprint.post("/move")
def move() -> ResponseReturnValue:
    species = device().library.move(request.form["id"])
    message = _("The lessons on {species} now belong to {flora}.")
    return done(message.format(species=species.name, flora=species.flora), url_for(".lessons"))


@blueprint.post("/forget")
def forget() -> ResponseReturnValue:
    device().library.forget(request.form["lesson"])
    return done(_("That lesson is forgotten."), url_for(".lessons"))


def _state_of(species: TaughtSpecies) -> str:
    """What a form shows of a species, by which a stale one is known."""
    return f"{species.name}|{species.common_name}"


def _digest(photos: list[FileStorage]) -> bytes:
    """A digest of all that the form holds, by which a double press is known."""
    digest = hashlib.sha256(ascii(sorted(request.form.items())).encode())
    for photo in photos:
        while piece := photo.stream.read(1 << 16):
            digest.update(piece)
        photo.stream.seek(0)
    return digest.digest()


def _just_taught(digest: bytes) -> Lesson | None:
    sent, lesson_id = g.session.last_lesson
    lessons = device().library.lessons() if sent == digest else ()
    return next((lesson for lesson in lessons if lesson.id == lesson_id), None)


def _spelling(name: str) -> list[str]:
    question = _("By {typed}, did you mean {name}?")
    return [question.format(typed=name, name=tree.name) for tree in near_misses(name, 1)]
