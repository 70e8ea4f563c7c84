"""The kiosk's picture for a panel or an HDMI screen, at any size."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from PIL import Image, ImageDraw

from leafkey.apps.kiosk import poster_layout as layout
from leafkey.apps.kiosk.state import Answer, KioskState
from leafkey.apps.kiosk.wording import (
    LAST_LEAF,
    AnswerText,
    answer_text,
    notice,
    on_offer,
    prompt,
)
from leafkey.botany.characters import Question
from leafkey.core.errors import FloraError
from leafkey.core.language import _, ngettext
from leafkey.hardware.hotspot import Hotspot
from leafkey.presentation.character_drawings import state_image
from leafkey.presentation.explain.drawing import marked_leaf, typical_leaf_image
from leafkey.presentation.palette import (
    AMBER,
    AMBER_TINT,
    GREEN,
    GREEN_TINT,
    INK,
    PAPER,
    RED,
    SOFT_INK,
    Colour,
)
from leafkey.presentation.sketch import qr_image
from leafkey.presentation.typesetting import LEADING, Type, draw_line, text_width, typeset
from leafkey.recognition.flora.flora import Flora
from leafkey.recognition.identification import percent
from leafkey.vision.resizing import zoomed

_LARGEST_DRAWING = 560
"""The root of a drawing's area in pixels, beyond which it is drawn smaller and enlarged."""

Box = tuple[int, int, int, int]


def poster(
    state: KioskState,
    flora: Flora | None,
    size: tuple[int, int],
    address: str = "",
    site: Collection[str] = (),
) -> Image.Image:
    """The kiosk's state as a picture of `size` pixels: a welcome or an answer, over a prompt.

    `address` is that of the web pages. `site` holds the only species on offer; empty if all are.
    The image's `info["words"]` holds its text, for those who cannot see it.
    """
    screen = layout.screen_class(size)
    unit = screen.unit(size)
    image = Image.new("RGB", size, PAPER)
    image.info["words"] = ()
    said = notice(state)
    answer = None if said else state.answer

    # The bands take their room first, so that no warning is ever cut.
    bar, margin = AMBER if state.fault else GREEN, round(layout.MARGIN * unit)
    unsaved = _("Finds are not being saved") if state.storage_fault else ""
    bands = [
        _Band(answer_text(answer).poison if answer else "", screen.poison_text, PAPER, RED),
        _Band(unsaved, screen.warning_text, INK, AMBER_TINT),
        _Band(prompt(state), screen.prompt_text, PAPER, bar),
        _Band(_("No guide to what is safe to eat"), screen.warning_text, PAPER, bar, bold=False),
    ]
    strips = [band.drawn(size[0], unit) for band in bands if band.text]
    top = size[1] - sum(strip.height for strip in strips)
    body = (margin, margin, size[0] - margin, top - margin // 2)
    codes = _codes(state.hotspot, address)
    if answer:
        _draw_answer(image, body, answer, state.leaf_has_gone, unit, screen, codes)
    elif said:
        _draw_notice(image, body, said, unit)
    else:
        _draw_welcome(image, body, flora, site, unit, screen, codes)
    for strip in strips:
        image.paste(strip, (0, top))
        image.info["words"] += strip.info["words"]
        top += strip.height
    return image


def _face(size: float, most_shrunk: float, **style: bool) -> Type:
    largest, smallest = (max(layout.LEAST_TEXT, round(size * each)) for each in (1, most_shrunk))
    return Type(largest, smallest, **style)


class _Column:
    """A box, in pixels, in which texts are set one below another and added to the image's words."""

    def __init__(self, image: Image.Image, box: Box, centred: bool = False) -> None:
        self.image = image
        self.left, self.y, self.right, self.bottom = box
        self._centred = centred

    def write(self, text: str, size: float, colour: Colour, lines: int = 1, **style: bool) -> None:
        """Sets the text in at most `lines` lines, and leaves out a line that has no room."""
        face, width = _face(size, layout.MOST_SHRUNK, **style), self.right - self.left
        em, rows = typeset(text, face, width, self.bottom - self.y, lines)
        if rows and self.y + em * LEADING <= self.bottom:
            self.image.info["words"] += (" ".join(rows),)
        for row in rows:
            if self.y + em * LEADING <= self.bottom:
                indent = (width - text_width(row, face, em)) / 2 if self._centred else 0
                draw_line(self.image, (self.left + indent, self.y), row, face, em, colour)
                self.y += round(em * layout.LINE_PITCH)

    def skip(self, height: float) -> None:
        self.y += round(height)


class _Band(NamedTuple):
    """Text right across the screen, which takes as many lines as it needs."""

    text: str
    size: float
    colour: Colour
    ground: Colour
    bold: bool = True

    def drawn(self, width: int, unit: float) -> Image.Image:
        """The band, `width` pixels across."""
        size, margin = self.size * unit, round(layout.MARGIN * unit)
        face, room = _face(size, layout.BAND_SHRUNK, bold=self.bold), width - 2 * margin
        fewest = typeset(self.text, replace(face, size=face.smallest), room, layout.ANY_HEIGHT)[1]
        em, rows = typeset(self.text, face, room, layout.ANY_HEIGHT, len(fewest))
        padding, pitch = round(layout.BAND_PADDING * unit), round(em * layout.LINE_PITCH)
        strip = Image.new("RGB", (width, 2 * padding + pitch * len(rows)), self.ground)
        for number, row in enumerate(rows):
            corner = (width - text_width(row, face, em)) / 2, padding + number * pitch
            draw_line(strip, corner, row, face, em, self.colour)
        strip.info["words"] = (" ".join(rows),)
        return strip


class _Code(NamedTuple):
    """A QR code's text, and the lines that say the same to a person."""

    text: str
    caption: tuple[str, ...]


def _codes(hotspot: Hotspot | None, address: str) -> list[_Code]:
    """The steps by which a phone reaches the pages."""
    if not hotspot:
        return [_Code(address, (address,))] if address else []
    return [
        _Code(hotspot.join_text, (f"Wi-Fi {hotspot.name}", hotspot.password)),
        _Code(hotspot.url, (hotspot.url,)),
    ]


def _draw_code(image: Image.Image, box: Box, code: _Code, size: float) -> None:
    left, top, right, bottom = box
    caption = round(2 * layout.LINE_PITCH * max(size, layout.LEAST_TEXT))
    drawn = qr_image(code.text, min(right - left, bottom - top - caption))
    top += (bottom - top - caption - drawn.height) // 2
    image.paste(drawn, ((left + right - drawn.width) // 2, top))
    text = _Column(image, (left, top + drawn.height, right, bottom + 1), centred=True)
    for line in code.caption:
        text.write(line, size, SOFT_INK, lines=3 - len(code.caption))


def _cells(box: Box, count: int) -> list[Box]:
    """A box divided into equal columns."""
    left, top, right, bottom = box
    wide = (right - left) // count
    return [(left + at * wide, top, left + (at + 1) * wide, bottom) for at in range(count)]


def _draw_notice(image: Image.Image, box: Box, said: tuple[str, str], unit: float) -> None:
    text = _Column(image, box, centred=True)
    text.skip(layout.NOTICE_GAP * unit)
    text.write(said[0], layout.TITLE_TEXT * unit, GREEN, lines=2, bold=True)
    text.skip(layout.GAP * unit)
    text.write(said[1], layout.SUBTITLE_TEXT * unit, INK, lines=4)


def _draw_welcome(
    image: Image.Image,
    box: Box,
    flora: Flora | None,
    site: Collection[str],
    unit: float,
    screen: layout.ScreenClass,
    codes: list[_Code],
) -> None:
    left, _top, right, bottom = box
    text = _Column(image, box, centred=True)
    text.write(_("Which tree is it?"), layout.TITLE_TEXT * unit, GREEN, bold=True)
    if not flora:
        return
    known = on_offer(flora, site)
    kinds = ngettext(
        "I know {count} kind by its leaves", "I know {count} kinds by their leaves", len(known)
    )
    text.write(kinds.format(count=len(known)), layout.SUBTITLE_TEXT * unit, SOFT_INK)
    top = text.y + round(layout.GAP * unit)
    count = round((right - left) / max(1, bottom - top) * layout.LEAF_ASPECT)
    count = min(max(layout.FEWEST_LEAVES, count), layout.MOST_LEAVES)
    # A code needs half of a small screen's width.
    cells = _cells((left, top, right, bottom), 2 if codes and not screen.is_large else count)
    for code in reversed(codes):
        _draw_code(image, cells.pop(), code, screen.caption_text * unit)
    stride = max(1, len(known) // count)
    for (x, _y, end, _bottom), species in zip(cells, cycle(known[::stride])):
        tall = max(1, min(bottom - top, layout.TALLEST_LEAF * (end - x)))
        drawing = _typical(flora, species.name, (end - x, tall))
        image.paste(drawing, (x, (top + bottom - tall) // 2))


def _draw_answer(
    image: Image.Image,
    box: Box,
    answer: Answer,
    has_gone: bool,
    unit: float,
    screen: layout.ScreenClass,
    codes: list[_Code],
) -> None:
    wording = answer_text(answer)
    # On a small screen, the question needs the leaf's room.
    if screen.is_large or not wording.question:
        box = _draw_leaf(image, box, answer, unit, codes if wording.question else [])
    text = _Column(image, box)
    scale = unit * screen.answer_zoom
    lead_in = _(LAST_LEAF) if has_gone else wording.source or wording.lead_in
    text.write(lead_in, layout.LEAD_IN_TEXT * scale, SOFT_INK)
    text.write(
        wording.headline,
        screen.headline_text * scale * (layout.ASKING_HEADLINE if wording.question else 1),
        SOFT_INK if has_gone else GREEN,
        2 if wording.question or wording.name else 3,
        bold=True,
        italic=wording.headline_is_latin,
    )
    if screen.is_large or not wording.question:
        size, lines = layout.SCIENTIFIC_TEXT * scale, screen.scientific_lines
        text.write(wording.scientific_name, size, INK, lines, italic=True)
        text.skip(layout.GAP * unit)
    if wording.probability:
        _draw_meter(text, wording, scale, has_bar=screen.is_large or not wording.question)
    else:
        text.write(wording.length, layout.METER_TEXT * scale, INK)
    text.write(wording.advice, layout.ADVICE_TEXT * scale, AMBER, lines=3, bold=True)
    text.skip(layout.REASONS_GAP * unit)
    if wording.question:
        if not wording.guesses_by_state:
            text.write(_others(wording), layout.OTHERS_TEXT * scale, SOFT_INK, lines=2)
        _draw_question(text, wording.question, wording.guesses_by_state, scale)
    else:
        _draw_reasons(text, wording, scale, screen.is_large)


def _draw_leaf(
    image: Image.Image, box: Box, answer: Answer, unit: float, codes: list[_Code]
) -> Box:
    """Draws the leaf, over or beside any codes, and returns the room that is left for words."""
    left, top, right, bottom = box
    is_portrait = image.height > layout.PORTRAIT_ASPECT * image.width
    if is_portrait:
        split = top + round((bottom - top) * layout.LEAF_HEIGHT_SHARE)
        words = left, split + round(layout.GAP * unit), right, bottom
        frame, *cells = _cells((left, top, right, split), 1 + len(codes))
    else:
        split = left + round((right - left) * layout.LEAF_WIDTH_SHARE)
        words = split + round(layout.GUTTER * unit), top, right, bottom
        foot = bottom - round(layout.CODES_HEIGHT * unit) if codes else bottom
        frame = left, top, split, foot
        cells = _cells((left, foot, split, bottom), len(codes)) if codes else []
    for cell, code in zip(cells, codes, strict=True):
        _draw_code(image, cell, code, layout.SMALL_CAPTION_TEXT * unit)
    size = max(1, frame[2] - frame[0]), max(1, frame[3] - frame[1])
    if leaf := _leaf_picture(answer, size):
        image.paste(leaf, frame[:2])
    return words if leaf or codes else box


def _draw_question(
    text: _Column, question: Question, guesses: Mapping[str, str], scale: float
) -> None:
    """Draws the key's question, with a drawing for each answer over the trees that it means."""
    text.write(question.text, layout.QUESTION_TEXT * scale, INK, lines=2, bold=True)
    options = [one for one in question.options[:-1] if one.id in guesses or not guesses]
    size = layout.OPTION_TEXT * scale
    captions = round((4 if guesses else 2) * layout.LINE_PITCH * max(size, layout.LEAST_TEXT))
    rows = math.ceil(len(options) / layout.MOST_OPTIONS)
    # The hint may hold a warning, so it always goes before a second row.
    if rows > 1 or text.bottom - text.y - captions > layout.ROOM_FOR_HINT * scale:
        text.write(question.hint, size, SOFT_INK, lines=3 if rows > 1 else 2)
    height = (text.bottom - text.y) // rows
    if rows > 1 and height < captions + layout.LEAST_DRAWING:
        return
    strips = (
        (text.left, text.y + row * height, text.right, text.y + (row + 1) * height)
        for row in range(rows)
    )
    cells = [cell for strip in strips for cell in _cells(strip, math.ceil(len(options) / rows))]
    for (left, top, right, bottom), option in zip(cells, options, strict=False):
        side = min(right - left, bottom - top - captions)
        if side >= layout.LEAST_DRAWING:
            drawing = state_image(question.id, option.id, side)
            text.image.paste(drawing, ((left + right - side) // 2, top), drawing)
            top += side
        cell = _Column(text.image, (left + 2, top, right - 2, bottom), centred=True)
        cell.write(option.text, size, INK, lines=2, bold=True)
        cell.write(guesses.get(option.id, ""), size, GREEN, lines=2)


def _draw_meter(text: _Column, wording: AnswerText, scale: float, has_bar: bool) -> None:
    probability = wording.probability or 0
    sureness = _("{percent} sure").format(percent=percent(probability))
    line = " · ".join(filter(None, (sureness, wording.length)))
    text.write(line, layout.METER_TEXT * scale, INK, bold=True)
    if not has_bar or text.y + layout.METER_HEIGHT * scale > text.bottom:
        return
    top, thickness = text.y + layout.METER_GAP * scale, layout.METER_THICKNESS * scale
    draw = ImageDraw.Draw(text.image)
    for share, colour in ((1, GREEN_TINT), (probability, GREEN)):
        end = text.left + max(thickness, share * (text.right - text.left))
        draw.rounded_rectangle((text.left, top, end, top + thickness), thickness / 2, colour)
    text.skip(layout.METER_HEIGHT * scale)


def _others(wording: AnswerText) -> str:
    names = ", ".join(other.common_name or other.name for other in wording.others)
    others = _("Look-alikes: {names}") if wording.is_species else _("Best guesses: {names}")
    return others.format(names=names) if names else ""


def _draw_reasons(text: _Column, wording: AnswerText, scale: float, shows_clues: bool) -> None:
    others = _others(wording)
    if not shows_clues:
        if text.y + 2 * layout.LINE_PITCH * layout.OTHERS_TEXT * scale <= text.bottom:
            text.write(others, layout.OTHERS_TEXT * scale, SOFT_INK, lines=3)
        return
    floor, left, right = text.bottom, text.left, text.right
    text.bottom -= round(layout.LOOK_ALIKES_HEIGHT * scale)
    divide = left + round(layout.TERM_WIDTH_SHARE * (right - left))
    for clue in wording.clues:
        if text.y + layout.CLUE_HEIGHT * scale > text.bottom:
            break
        top, text.left, text.right = text.y, left, divide - round(layout.TERM_GUTTER * scale)
        text.write(clue.label, layout.TERM_TEXT * scale, INK, bold=True)
        text.y, text.left, text.right = top + round(layout.GLOSS_DROP * scale), divide, right
        text.write(clue.phrase.gloss, layout.GLOSS_TEXT * scale, SOFT_INK)
        text.y = top + round(layout.CLUE_HEIGHT * scale)
    text.left = left
    text.bottom = floor
    text.skip(layout.LOOK_ALIKES_GAP * scale)
    text.write(others, layout.LOOK_ALIKES_TEXT * scale, SOFT_INK, lines=2)


@lru_cache(maxsize=1)
def _leaf_picture(answer: Answer, size: tuple[int, int]) -> Image.Image | None:
    return marked_leaf(*answer.outline, _affordable(size)).resize(size) if answer.outline else None


@lru_cache(maxsize=5)
def _typical(flora: Flora, name: str, size: tuple[int, int]) -> Image.Image:
    try:
        return typical_leaf_image(flora, name, _affordable(size)).resize(size)
    except FloraError:  # It was trained without portraits of its species.
        return Image.new("RGB", size, PAPER)


def _affordable(size: tuple[int, int]) -> tuple[int, int]:
    """The size at which to make a drawing, since a large one takes a Pi longer than the answer."""
    return zoomed(size, min(1, _LARGEST_DRAWING / (size[0] * size[1]) ** 0.5))
