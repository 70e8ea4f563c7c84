"""What every page shares besides its style sheet: the typeface, and each species' drawn leaf."""

import zlib
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from flask import Blueprint, Response, render_template, send_file, url_for

from leafkey.apps.web.device import device
from leafkey.apps.web.guide import requested_species
from leafkey.core.arrays import Points
from leafkey.presentation.explain.drawing import typical_leaf
from leafkey.presentation.palette import GUIDE_BLADES, GUIDE_EDGE, VEIN, as_hex
from leafkey.presentation.sketch import fit_to_frame
from leafkey.presentation.typesetting import font_file
from leafkey.recognition.flora.flora import Flora

blueprint = Blueprint("drawings", __name__)

_A_WEEK = 7 * 86_400
_SIDE = 1000
_drawn: WeakKeyDictionary[Flora, dict[str, str]] = WeakKeyDictionary()
"""Each species' SVG, kept only as long as something else keeps its flora."""


def drawing_url(name: str) -> str:
    """The address of a species' drawn leaf. It changes with the flora, so browsers may cache it."""
    return url_for("drawings.leaf", name=name, flora=device().library.flora.identity[:8])


@blueprint.get("/leaf.svg")
def leaf() -> Response:
    flora = device().library.flora
    name, drawn = requested_species().name, _drawn.setdefault(flora, {})
    if name not in drawn:
        drawn[name] = _drawing(flora, name)
    return Response(
        drawn[name], mimetype="image/svg+xml", headers={"Cache-Control": f"max-age={_A_WEEK}"}
    )


@blueprint.get("/fonts/<any(regular, bold, italic, 'bold-italic'):style>.ttf")
def typeface(style: str) -> Response:
    return send_file(font_file("bold" in style, "italic" in style), max_age=_A_WEEK)


def _drawing(flora: Flora, name: str) -> str:
    polylines = typical_leaf(flora, name)
    place = fit_to_frame(np.concatenate(polylines), (_SIDE, _SIDE), fill=0.96)
    blades: list[str] = []
    lines: list[str] = []
    for polyline in polylines:
        placed = place(polyline)
        (blades if np.array_equal(polyline[0], polyline[-1]) else lines).append(svg_path(placed))
    green = as_hex(GUIDE_BLADES[zlib.crc32(name.encode()) % len(GUIDE_BLADES)])
    return render_template(
        "leaf.svg",
        blades=blades,
        lines=lines,
        green=green,
        edge=as_hex(GUIDE_EDGE),
        vein=as_hex(VEIN),
    )


def svg_path(points: Points) -> str:
    """The polyline as SVG path data, simplified to within 0.4 of its unit."""
    corners = cv2.approxPolyDP(points.astype(np.float32), 0.4, False).reshape(-1, 2)
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)
