"""Sorting what lies on the tray into leaves, visitors and marks.

A visitor always reaches in from outside, and a leaf lies alone. So place decides first, and colour
only where that leaves a doubt: a sleeve may be any colour, and so may a dead leaf.
"""

from dataclasses import dataclass, field

import cv2
import numpy as np

from leafkey.kiosk.masks import Region, area, as_bytes, grown, mean_in, pieces, rim, shrunk
from leafkey.kiosk.sighting import (
    SMALLEST_HAND,
    SMALLEST_LEAF,
    Doubt,
    Sighting,
    sight_leaf,
)
from leafkey.kiosk.tray import Scene

_SMALLEST_VISITOR = 60
_VERGE = 6
"""What stays this close to the frame is the rim of the tray, or a hand that has all but gone."""
_WIDEST_STALK = 9


@dataclass
class Survey:
    scene: Scene
    leaves: list[Sighting] = field(default_factory=list)
    """Largest first."""
    visitor: bool = False
    marks: bool = False
    """There are stains, crumbs or hard shadows that the tray's memory lacks."""
    upheaval: bool = False
    """So much of the frame's edge is new that the camera or the tray must have moved."""

    def under_leaves(self) -> Region:
        cover = np.zeros_like(self.scene.solid)
        for leaf in self.leaves:
            cover |= leaf.extent
        return cover


def survey(scene: Scene) -> Survey:
    things = _things(scene)
    found = Survey(scene, upheaval=bool(rim(things).mean() > 0.35))
    for thing in pieces(things, SMALLEST_LEAF, reach=2):
        if _breadth_at_frame(thing) > _WIDEST_STALK:
            _survey_intruder(scene, thing, found)
        elif leaf := sight_leaf(scene, thing):
            found.leaves.append(leaf)
        else:
            found.marks = True
    found.leaves.sort(key=lambda leaf: -area(leaf.body))
    return found


def _things(scene: Scene) -> Region:
    """All that is solid, flushed or has an edge, and whatever that cuts off from the open tray."""
    skin = grown(shrunk(scene.flushed & (scene.contrast > 0.05), 2), 2)
    drawn = shrunk(grown(scene.solid | scene.edges | skin))
    count, labelled = cv2.connectedComponents(as_bytes(~drawn), connectivity=4)
    if count <= 2:
        return drawn
    labels = labelled.astype(np.intp)
    areas = np.bincount(labels.ravel())
    enclosed = np.bincount(labels.ravel(), scene.contrast.ravel()) > 0.1 * areas
    enclosed[1 + np.argmax(areas[1:])] = False
    enclosed[0] = True
    things: Region = enclosed[labels]
    return things


def _breadth_at_frame(thing: Region) -> int:
    """From first to last, since a sleeve as white as the tray shows only as two lines."""
    touches = map(np.flatnonzero, (thing[0], thing[-1], thing[:, 0], thing[:, -1]))
    return max((int(touch[-1] - touch[0]) + 1 for touch in touches if touch.size), default=0)


def _survey_intruder(scene: Scene, thing: Region, found: Survey) -> None:
    """What reaches in from the frame is an arm, unless it is a shadow or a leaf too large."""
    found.marks = True
    pale_skin = shrunk(thing & scene.flushed & ~scene.solid)
    doubt = Doubt.GRAVE if area(pale_skin) > SMALLEST_HAND / 2 else Doubt.SLIGHT
    for piece in pieces(thing & scene.solid, SMALLEST_LEAF):
        is_green = area(shrunk(piece & ~scene.green)) < 0.03 * area(piece)
        is_free = is_green and _lies_mostly_within(scene, piece)
        if is_free and (leaf := sight_leaf(scene, piece, doubt)):
            found.leaves.append(leaf)
        elif area(piece[_VERGE:-_VERGE, _VERGE:-_VERGE]) >= _SMALLEST_VISITOR:
            found.visitor = True


def _lies_mostly_within(scene: Scene, piece: Region) -> bool:
    """Unlike a green sleeve, which does not taper to the frame and differs from what it holds."""
    at_frame = rim(piece)
    if area(at_frame) <= _WIDEST_STALK / 2:
        return True
    if area(at_frame) < 0.6 * area(rim(piece[4:-4, 4:-4])):
        return True
    step = rim(scene.colours)[at_frame].mean(axis=0) - mean_in(scene.colours, piece)
    return bool(area(at_frame) < 0.3 * area(piece) ** 0.5 and np.hypot(*step[1:]) < 0.15)
