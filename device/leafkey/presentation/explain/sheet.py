"""The picture that `leafkey identify --explain` writes: the whole case for an answer."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import cv2
import numpy as np
from PIL import Image, ImageDraw

from leafkey.botany import catalogue
from leafkey.botany.terms import Topic
from leafkey.botany.trees import common_name
from leafkey.core.language import _
from leafkey.core.reason import Reason
from leafkey.margin.distance import edit_distance
from leafkey.margin.sequence import Margin
from leafkey.presentation.explain.alignment import alignment_image, deciding_stretch
from leafkey.presentation.explain.contrast import contrast
from leafkey.presentation.explain.drawing import (
    mark_apex,
    mark_base,
    mark_symbols,
    marked_leaf,
    typical_leaf_image,
)
from leafkey.presentation.explain.species import is_pictured
from leafkey.presentation.explain.words import Phrase, describe_leaf, describe_species, paired
from leafkey.presentation.palette import GREEN_TINT, INK, PAPER, RULE, SOFT_INK, Colour
from leafkey.presentation.sketch import Sketch
from leafkey.presentation.typesetting import Type, font, typeset
from leafkey.recognition.identification import Candidate, Identification, Status, percent
from leafkey.vision.picture import as_picture

if TYPE_CHECKING:
    from leafkey.recognition.flora.flora import Flora

# The layout is in pixels.
WIDTH = 1200
_EDGE = 24
_HEADER, _ROW, _LINE = 104, 152, 38
_ROWS_LEFT = 500
_TABLE_TOP = _HEADER + 3 * _ROW + 46
_TOPIC, _COLUMN = 72, 272


def explanation_png(flora: "Flora", identification: Identification) -> bytes:
    """The `explanation_sheet` as a PNG file. OpenCV's encoder takes a third of Pillow's time."""
    return cv2.imencode(".png", as_picture(explanation_sheet(flora, identification)))[1].tobytes()


def explanation_sheet(flora: "Flora", identification: Identification) -> Image.Image:
    """A picture that explains an answer: the leaf, its margin against three species', and words.

    Without a leaf or candidates, the sheet holds whatever is left: at least the message.
    """
    named, evidence = identification.status is Status.IDENTIFIED, identification.evidence
    candidates = (identification.candidates if named else identification.plausible)[:3]
    height = _TABLE_TOP + (len(Topic) + 1) * _LINE + 8 if identification.candidates else _HEADER
    sheet = Image.new("RGB", (WIDTH, height), PAPER)
    _header(sheet, flora, identification)

    margin = evidence.margin if evidence else None
    columns = [(one.species, describe_species(flora, one.species)) for one in candidates]
    own_words: Sequence[Phrase] = ()
    if evidence and evidence.leaf and margin:
        size = _ROWS_LEFT - 2 * _EDGE, 3 * _ROW - 10
        stretch = deciding_stretch(flora, identification)
        marked = marked_leaf(evidence.leaf, margin, size, stretch.points if stretch else None)
        sheet.paste(marked, (_EDGE, _HEADER + 10))
        if stretch:
            _write(sheet, (_EDGE, _HEADER + 3 * _ROW + 26), stretch.sentence, 14, SOFT_INK)
        _legend(sheet, _HEADER + 3 * _ROW + 4)
        own_words = describe_leaf(evidence.leaf, margin)
        columns.insert(0, (_("This leaf"), own_words))
    for number, candidate in enumerate(candidates):
        _candidate_row(sheet, _HEADER + number * _ROW, flora, candidate, margin)
    _table(sheet, columns, own_words)
    return sheet


def _header(sheet: Image.Image, flora: "Flora", identification: Identification) -> None:
    if identification.status is Status.IDENTIFIED:
        best = identification.candidates[0]
        called = common_name(best.species, best.common_name)
        title = f"{called} ({best.species})" if called else best.species
    elif identification.genus:
        title = _("A species of {genus}").format(genus=identification.genus)
    elif identification.reason is Reason.CONIFER:
        title = _("A conifer")
    elif identification.candidates:
        title = _("No species is certain")
    else:
        title = _("No answer")
    _write(sheet, (_EDGE, 12), title, 30, bold=True)
    reason = contrast(flora, identification)
    decided_by = "; ".join(identification.decided_by)
    lines = identification.message, decided_by, reason.sentence if reason else ""
    for number, line in enumerate([*filter(None, lines)][:2]):
        _write(sheet, (_EDGE, 52 + 22 * number), line, 17)


def _candidate_row(
    sheet: Image.Image, top: int, flora: "Flora", candidate: Candidate, margin: Margin | None
) -> None:
    left, right = _ROWS_LEFT + 136, WIDTH - _EDGE
    ImageDraw.Draw(sheet).line((_ROWS_LEFT, top, right, top), RULE)
    sheet.paste(_typical_leaf(flora, candidate.species), (_ROWS_LEFT, top + 6))
    _write(sheet, (left, top + 6), candidate.species, 20, room=450, bold=True, italic=True)
    _write(sheet, (right - 56, top + 6), percent(candidate.probability), 20, bold=True)
    called = common_name(candidate.species, candidate.common_name)
    _write(sheet, (left, top + 31), called, 14, SOFT_INK, room=360)
    if margin and is_pictured(flora, candidate.species):
        median = flora.medians[flora.index(candidate.species)]
        distance = edit_distance(margin.merged, median, flora.weights)
        apart = _("margin distance {distance}").format(distance=f"{distance:.2f}")
        _write(sheet, (right - 160, top + 31), apart, 14, SOFT_INK, room=160)
        strip = alignment_image(margin.merged, median, flora.weights, (right - left - 68, 100))
        sheet.paste(strip, (left + 68, top + 50))
        _write(sheet, (left, top + 67), _("this leaf"), 13, SOFT_INK, room=66)
        _write(sheet, (left, top + 117), _("species"), 13, SOFT_INK, room=66)


@lru_cache(maxsize=64)  # A folder's sheets share most of their candidates.
def _typical_leaf(flora: "Flora", species: str) -> Image.Image:
    return typical_leaf_image(flora, species, (124, 140))


def _legend(sheet: Image.Image, top: int) -> None:
    marks, centres = Sketch((380, 20)), np.array([[10 + 100 * number, 11] for number in range(4)])
    mark_base(marks, centres[0], 7)
    mark_apex(marks, centres[1], 6)
    mark_symbols(marks, centres[2:], np.array([1, -1]), 4.5)
    sheet.paste(marks.image(), (80, top))
    for number, label in enumerate((_("base"), _("apex"), _("tooth"), _("pit"))):
        _write(sheet, (102 + 100 * number, top + 1), label, 14, SOFT_INK)
    note = _(
        "Margins run from base to apex. Lines join matching teeth and pits. Shaded words agree."
    )
    _write(sheet, (_ROWS_LEFT, top + 1), note, 14, SOFT_INK, room=WIDTH - _EDGE - _ROWS_LEFT)


def _table(
    sheet: Image.Image, columns: Sequence[tuple[str, Sequence[Phrase]]], own: Sequence[Phrase]
) -> None:
    draw, room, topics = ImageDraw.Draw(sheet), _COLUMN - 14, _topics(columns)
    tops = {topic: _TABLE_TOP + line * _LINE for line, topic in enumerate(topics, 1)}
    for topic, top in tops.items():
        draw.line((_EDGE, top, WIDTH - _EDGE, top), RULE)
        _write(sheet, (_EDGE, top + 3), catalogue.heading(topic), 15, SOFT_INK, room=_TOPIC - 10)
    for number, (heading, phrases) in enumerate(columns):
        left, is_species = _EDGE + _TOPIC + number * _COLUMN, phrases is not own
        _write(sheet, (left, _TABLE_TOP + 12), heading, 17, room=room, bold=True, italic=is_species)
        agreed = [usual for seen, usual in paired(own, phrases) if seen.agrees_with(usual)]
        for phrase in phrases:
            top = tops[phrase.topic]
            if is_species and phrase in agreed:
                draw.rectangle((left - 6, top + 1, left + _COLUMN - 9, top + _LINE - 1), GREEN_TINT)
            term = f"{phrase.term} ({phrase.variation})" if phrase.variants else phrase.term
            _write(sheet, (left, top + 3), term, 15, room=room, bold=True)
            _write(sheet, (left, top + 20), phrase.gloss, 13, SOFT_INK, room=room)


def _topics(columns: Sequence[tuple[str, Sequence[Phrase]]]) -> list[Topic]:
    said = {phrase.topic for _heading, phrases in columns for phrase in phrases}
    return [topic for topic in Topic if topic in said]


def _write(
    sheet: Image.Image,
    corner: tuple[int, int],
    text: str,
    size: int,
    colour: Colour = INK,
    room: int = WIDTH - 2 * _EDGE,
    **style: bool,
) -> None:
    """Draws one line of text, made smaller and then cut short if it is wider than `room` pixels."""
    if text:
        sheet.paste(colour, corner, _lettering(text, Type(size, size * 3 // 4, **style), room))


@lru_cache(maxsize=1024)  # A folder's sheets share most of their words.
def _lettering(text: str, style: Type, room: int) -> Image.Image:
    """A line as a mask. It is hinted, and not oversampled as a screen's is, which is far slower."""
    size, lines = typeset(text, style, room)
    line, letters = "".join(lines), font(size, style.bold, style.italic)
    mask = Image.new("L", (round(letters.getlength(line)) + 2, size * 4 // 3))
    ImageDraw.Draw(mask).text((0, 0), line, 255, letters)
    return mask.resize((min(mask.width, room), mask.height))  # Hinting can widen it.
