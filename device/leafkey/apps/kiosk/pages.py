"""The public page. Browsers poll it, and those of one language share the same few fragments.

A visitor who answers the key gets their own page, whose address holds the leaf and the answers.
"""

import hashlib
import json
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from leafkey.apps.kiosk import api
from leafkey.apps.kiosk.state import Answer, KioskDevice, KioskState
from leafkey.apps.kiosk.wording import LAST_LEAF, answer_text, notice, on_offer, prompt
from leafkey.apps.web.drawings import svg_path
from leafkey.apps.web.guards import GuardedApp
from leafkey.apps.web.guide import has_card
from leafkey.apps.web.key import KeyStep, requested_answers
from leafkey.apps.web.site import make_site
from leafkey.botany.trees import CONIFERS, common_name, genus_of, tree_named
from leafkey.core.arrays import Points
from leafkey.core.errors import LeafkeyError
from leafkey.core.language import _, current_language
from leafkey.margin.sequence import CURVATURE, Margin, is_evident
from leafkey.presentation.sketch import LeafPlacement
from leafkey.recognition.flora.flora import Flora
from leafkey.recognition.identification import Identification
from leafkey.storage.journal import Find, Selection
from leafkey.vision.leaf import Leaf

RECENT_FINDS = 8
KEPT_LEAVES = 20
"""The number of recent leaves for which a visitor may still answer, after a walk to the tree."""
_FRESH_SECONDS = 1.0
"""How long rendered fragments serve, since the journal can change while the state does not."""
_EXAMPLE_SPECIES = 7

_PHOTO_SIZE = (720, 860)
_FILL = 0.92  # share of the frame that the leaf spans
_JPEG_QUALITY = 85


def kiosk_site(device: KioskDevice) -> GuardedApp:
    """The device's site, with the public page and the HTTP API."""
    pages, live = _PublicPages(device), Blueprint("live", __name__)
    for path, view in (("/", pages.page), ("/news", pages.poll), ("/tray.jpg", pages.photo)):
        live.add_url_rule(path, view_func=view)
    return make_site(device, live, api.routes(device))


@dataclass(frozen=True)
class _Rendered:
    state: KioskState
    made: float
    parts: dict[str, str]
    json: bytes
    tag: str


class _KeptLeaf(NamedTuple):
    """What the key needs of a leaf that was on show. It holds no frame."""

    found: Identification
    flora_identity: str
    jpeg: bytes


class _RecentFind(NamedTuple):
    name: str
    common_name: str
    link: str
    drawn_as: str
    """The species whose leaf stands for it; empty if none does."""


class _PublicPages:
    def __init__(self, device: KioskDevice) -> None:
        self._device = device
        # Keeps a browser from showing the first leaf of an earlier run, which had the same number.
        self._run = secrets.token_hex(4)
        self._rendering = threading.Lock()
        self._by_language: dict[str, _Rendered] = {}
        self._kept: dict[str, _KeptLeaf] = {}

    def page(self) -> ResponseReturnValue:
        parts, answers = self._rendered().parts, requested_answers()
        if not (leaf := request.args.get("leaf", "")):
            return render_template("live.html", parts=parts)
        recogniser, kept = self._device.library.recogniser, self._kept.get(leaf)
        if not kept or kept.flora_identity != recogniser.flora.identity:
            return redirect(url_for("guide.index") + KeyStep(None, answers).link())
        found = recogniser.refine(kept.found, answers)
        stage = self._answer(Answer(0, found, recogniser.flora), leaf, answers, bool(kept.jpeg))
        return render_template("live.html", parts=parts | {"stage": stage}, own_leaf=leaf)

    def poll(self) -> Response:
        current = self._rendered()
        if request.args.get("seen") == current.tag:
            return Response(status=204)
        return Response(current.json, mimetype="application/json", headers={"X-Tag": current.tag})

    def photo(self) -> Response:
        kept = self._kept.get(request.args.get("leaf") or self._rendered().parts["leaf"])
        if not (kept and kept.jpeg):
            raise NotFound(_("there is no leaf on show; lay one on the tray"))
        return Response(kept.jpeg, mimetype="image/jpeg")

    def _rendered(self) -> _Rendered:
        with self._rendering:
            state, now = self._device.channel.state, time.monotonic()
            latest = self._by_language.get(current_language())
            if not latest or latest.state is not state or now - latest.made > _FRESH_SECONDS:
                parts = self._parts(state)
                text = json.dumps(parts).encode()
                latest = _Rendered(state, now, parts, text, hashlib.sha256(text).hexdigest()[:16])
                self._by_language[current_language()] = latest
            return latest

    def _parts(self, state: KioskState) -> dict[str, str]:
        library, leaf = self._device.library, ""
        if said := notice(state):
            stage = render_template("live/notice.html", notice=said)
        elif state.answer:
            leaf = self._keep(state.answer)
            stage = self._answer(state.answer, leaf, {})
        else:
            known = on_offer(library.flora, library.site_species)
            examples = known[:: max(1, len(known) // _EXAMPLE_SPECIES)][:_EXAMPLE_SPECIES]
            stage = render_template("live/welcome.html", count=len(known), examples=examples)
        return {
            "state": state.tray or "off",
            "prompt": prompt(state),
            "leaf": leaf,
            "fault": _("Finds are not being saved") if state.storage_fault else "",
            "stage": stage,
            "recent": render_template("live/recent.html", finds=self._recent_finds()),
        }

    def _keep(self, answer: Answer) -> str:
        """Remembers an answer's leaf for the key, and returns its id in addresses."""
        leaf, found = f"{self._run}-{answer.number}", answer.identification
        if leaf in self._kept:
            jpeg = self._kept[leaf].jpeg
        else:
            jpeg = LeafOverlay(*answer.outline).jpeg() if answer.outline else b""
        evidence = found.evidence and replace(found.evidence, leaf=None, margin=None)
        light = replace(found, evidence=evidence, belief=None)
        self._kept[leaf] = _KeptLeaf(light, answer.flora.identity, jpeg)
        if len(self._kept) > KEPT_LEAVES:
            del self._kept[next(iter(self._kept))]
        return leaf

    def _answer(
        self, answer: Answer, leaf: str, answers: dict[str, str], has_photo: bool = False
    ) -> str:
        words = answer_text(answer)
        return render_template(
            "live/answer.html",
            words=words,
            step=KeyStep(words.question, answers, {"leaf": leaf}, words.decided_by),
            last_leaf=_(LAST_LEAF) if answer.number else "",
            leaf=leaf,
            has_photo=has_photo,
            overlay=answer.outline and LeafOverlay(*answer.outline),
        )

    def _recent_finds(self) -> list[_RecentFind]:
        flora, finds = self._device.library.flora, []
        with suppress(LeafkeyError):  # The owner's pages tell of that; visitors still get answers.
            finds = self._device.journal.page(Selection(named=True), 0, 3 * RECENT_FINDS)
        return [*filter(None, (_recent(find, flora) for find in finds))][:RECENT_FINDS]


def _recent(find: Find, flora: Flora) -> _RecentFind | None:
    """A find at its own rank. None if its name is no tree's, since an owner may type anything."""
    name = find.name
    if has_card(name):
        return _RecentFind(name, find.common_name, url_for("guide.species", name=name), name)
    if tree := tree_named(name):
        kin = (one.name for one in flora.species if genus_of(one.name) is tree)
        link = url_for("guide.index", words=tree.genus, trees="all")
        return _RecentFind(name, common_name(name), link, next(kin, ""))
    if name == CONIFERS:
        link = url_for("guide.index", words="conifer", trees="all")
        return _RecentFind(name, common_name(name), link, "Picea abies")
    return None


@dataclass(frozen=True, eq=False)
class LeafOverlay:
    """A leaf's photo, and the marks that the page lays over it, in pixels of that photo."""

    leaf: Leaf
    margin: Margin

    @property
    def size(self) -> tuple[int, int]:
        return _PHOTO_SIZE

    @property
    def blade(self) -> str:
        """The outline and its holes, as SVG path data."""
        rings = (self.leaf.outline, *self.leaf.holes)
        return "".join(f"{svg_path(self._placement.points(ring))}Z" for ring in rings)

    @property
    def base_and_apex(self) -> Points:
        return self._placement.points(np.stack([self.leaf.base, self.leaf.apex])).round(1)

    def symbols(self, teeth: bool) -> Points:
        """The places of the teeth or, without `teeth`, of the notches between them."""
        margin = self.margin
        at = np.concatenate([margin.left_at, margin.right_at]).astype(int)
        symbols = np.concatenate([margin.left, margin.right])
        wanted = is_evident(symbols) & ((symbols[:, CURVATURE] > 0) == teeth)
        return self._placement.points(self.leaf.outline[at[wanted]]).round(1)

    def jpeg(self) -> bytes:
        """The blade alone, upright on white, as a JPEG file. A visitor may be in the frame."""
        upright = self._placement.picture(cv2.INTER_CUBIC)
        ground = np.full(upright.shape[:2], 255, np.uint8)
        rings = (self._placement.points(ring) for ring in (self.leaf.outline, *self.leaf.holes))
        cv2.fillPoly(ground, [np.rint(ring).astype(np.int32) for ring in rings], (0,))
        upright[ground > 0] = 255
        return cv2.imencode(".jpg", upright, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()

    @cached_property
    def _placement(self) -> LeafPlacement:
        return LeafPlacement(self.leaf, self.size, fill=_FILL)
