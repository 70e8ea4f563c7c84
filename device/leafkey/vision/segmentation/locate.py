"""The leaves in the finder's map, and what is wrong with where each lies."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask
from leafkey.native.vision import above
from leafkey.vision.leaf import Flaw
from leafkey.vision.masks import as_mask, square
from leafkey.vision.segmentation.finder import LeafMap

# Lengths and areas are pixels of the finder's map, and odds are its log odds.
_FAINT_ODDS = -1.5
"""The least log odds of a stalk that hangs on a leaf."""
_FAINTEST_PEAK, _SURE_ODDS = -7.0, 4.0
_LEAST_AREA = 8
_LEAST_CONFIDENCE, _LEAST_OTHER_CONFIDENCE = 0.8, 3.5
_MOST_LEAVES = 8
_SHORTEST_LEAF = 0.1
"""The least length of a leaf, as a share of the picture's longer side."""
_WIDEST_AT_FRAME = 0.33
"""How much of a whole leaf, such as a tip, may touch the frame, over the root of its area."""
_LEAST_OTHER = 0.08
"""The share of the main leaf's area at which another counts."""
_CROWDED_ODDS, _TWIG_ODDS = -4.2, 2.5
"""The log odds of several leaves at which seams are looked for, and at which none is needed."""
_WIDEST_SEAMS = 0.2
"""The most that the seams between leaves may cover, as a share of the leaves' area."""
_FOLIAGE_ODDS = -2.0
SOME_FOLIAGE = 0.3
"""The `foliage_share` at which there are leaves in view, even if the finder picks out none."""


class Location(NamedTuple):
    """One leaf in the finder's map, or several that touch."""

    mask: Mask
    reach: Mask
    """The mask with its faint stalks, the gaps between its leaflets and a pixel all round."""
    odds: Floats
    """The map's `leaf`, raised if even its peak is unsure."""
    confidence: float
    """The log odds that the surest quarter of the mask exceeds."""
    flaws: frozenset[Flaw]
    several: float
    """The log odds that it is one of several leaves, or a group of them."""
    main_body: Mask | None
    """The largest leaf in it, if the finder parts it into leaves that touch."""
    is_brown: bool
    """The map's `is_brown`."""


def locate_all(found: LeafMap) -> list[Location]:
    """Returns each leaf, starting with the largest and surest near the middle."""
    peak = _peak(found.leaf)
    if peak < _FAINTEST_PEAK and foliage_share(found) < SOME_FOLIAGE:
        return []
    # Doubt that a thing is a leaf lowers all its odds alike, and they still show its shape.
    lift = _SURE_ODDS - peak
    found = found._replace(leaf=found.leaf + lift) if lift else found
    leaves = above(found.leaf, 0)
    rows, columns = leaves.shape
    bodies = cv2.resize(above(found.body, 0), (columns, rows), interpolation=cv2.INTER_NEAREST)
    count, labels = cv2.connectedComponents(
        cv2.max(cv2.dilate(above(found.leaf, _FAINT_ODDS - min(lift, 2)), square(3)), bodies)
    )
    order = np.arange(1, count)
    if count > 2:
        y, x = np.nonzero(leaves)
        central = np.exp(-4 * ((x / columns - 0.5) ** 2 + (y / rows - 0.5) ** 2))
        scores = np.bincount(labels[y, x], np.minimum(found.leaf[y, x], _SURE_ODDS) ** 2 * central)
        order = np.argsort(-scores)[: min(np.count_nonzero(scores), _MOST_LEAVES)]
    reaches = (as_mask(labels == label) for label in order)
    return [one for reach in reaches if (one := _location(found, leaves & reach, reach, lift))]


def _peak(odds: Floats) -> float:
    """Returns the highest mean of 3 x 3 log odds, or `_SURE_ODDS` if that is lower."""
    y, x = divmod(int(odds.argmax()), odds.shape[1])
    if odds[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].min() > _SURE_ODDS:
        return _SURE_ODDS
    return min(_SURE_ODDS, cv2.minMaxLoc(cv2.blur(odds, (3, 3)))[1])


def foliage_share(found: LeafMap) -> float:
    """Returns how much of the middle of the view shows leaves on their plant, from 0 to 1."""
    rows, columns = found.foliage.shape
    middle = found.foliage[rows // 6 : -rows // 6, columns // 6 : -columns // 6]
    return np.count_nonzero(middle > _FOLIAGE_ODDS) / middle.size


def quantile(values: Floats, share: float) -> float:
    """Returns the value that a share of the others fall below; 0 if there are none."""
    rank = int(share * len(values))
    return float(np.partition(values, rank)[rank]) if len(values) else 0.0


def other_leaves(locations: Sequence[Location]) -> list[Location]:
    """Returns the other whole leaves that are as plain to see as the first."""
    least = _LEAST_OTHER * cv2.countNonZero(locations[0].mask)
    return [
        other
        for other in locations[1:]
        if other.confidence > _LEAST_OTHER_CONFIDENCE
        and other.flaws.isdisjoint((Flaw.CUT_OFF, Flaw.BUSY_GROUND))
        and cv2.countNonZero(other.mask) > least
    ]


def _location(found: LeafMap, mask: Mask, reach: Mask, lift: float) -> Location | None:
    odds = found.leaf[mask > 0]
    if len(odds) < _LEAST_AREA:
        return None
    confidence = quantile(odds, 0.75)
    if confidence < _LEAST_CONFIDENCE:
        return None
    touching = max(map(np.count_nonzero, (mask[0], mask[-1], mask[:, 0], mask[:, -1])))
    is_cut = touching > _WIDEST_AT_FRAME * len(odds) ** 0.5 + 1
    coarse = np.ascontiguousarray(mask[::2, ::2])
    foliage = cv2.mean(found.foliage, coarse)[0]
    in_foliage = foliage > 0 or (foliage > _FOLIAGE_ODDS and foliage_share(found) > 0.5)
    several = cv2.mean(found.several, coarse)[0]
    checks = {
        Flaw.SEVERAL: several > _TWIG_ODDS and not (in_foliage or is_cut),
        Flaw.CUT_OFF: is_cut and not in_foliage,
        Flaw.TOO_SMALL: max(cv2.boundingRect(mask)[2:]) < _SHORTEST_LEAF * max(mask.shape),
        Flaw.BUSY_GROUND: in_foliage,
    }
    flaws = frozenset(flaw for flaw in checks if checks[flaw])
    body = _main_body(found, reach, coarse) if several > _CROWDED_ODDS and not in_foliage else None
    return Location(
        mask, reach, found.leaf, confidence - lift, flaws, several, body, found.is_brown
    )


def _main_body(found: LeafMap, reach: Mask, leaves: Mask) -> Mask | None:
    bodies: Mask = above(found.body, 0) & reach[::2, ::2]
    # Seams between leaves are thin. A broad gap is only doubt about a lobed leaf.
    if cv2.countNonZero(cv2.subtract(leaves, bodies)) > _WIDEST_SEAMS * cv2.countNonZero(leaves):
        return None
    return parted(bodies, bodies, bodies, connectivity=4)


def parted(pieces: Mask, leaf: Mask, preferred: Mask, connectivity: int = 8) -> Mask | None:
    """Returns the piece that holds most of `preferred`, if another holds enough `leaf` to count."""
    count, labels = cv2.connectedComponents(pieces, connectivity=connectivity)
    if count <= 2:
        return None
    areas, scores = (
        np.bincount(labels[each > 0], minlength=count)[1:] for each in (leaf, preferred)
    )
    main = scores.argmax()
    has_other = np.delete(areas, main).max() > _LEAST_OTHER * areas[main]
    return as_mask(labels == main + 1) if has_other else None
