"""Of all that has the leaf's colour, the parts that belong to the one leaf."""

import cv2
import numpy as np

from leafkey.arrays import Floats, Integers, Mask
from leafkey.vision.natural.masks import as_mask, border, depths, disc, distances, rim, solidity
from leafkey.vision.natural.prior import polygonal_leaf

_INNER_EDGE = 0.45
"""An edge inside the region parts it if it is this strong, as a share of the region's border."""
_LEAST_LIKENESS = 0.5
"""A part's border must be this crisp, and its odds this good, as shares of the leaf's own."""
_LEAST_IN_POLYGON = 0.3
_LEAFLET_GAP = 19


def prune(found: Mask, odds: Floats, edges: Floats, claim: Floats) -> Mask:
    """Keep or drop whole parts, so that every cut follows an edge or a neck in the picture."""
    parts = _split(found, edges)
    count = int(parts.max()) + 1

    def cells_in(mask: Mask) -> Integers:
        return np.bincount(parts[mask > 0], minlength=count)

    def total(values: Floats, mask: Mask) -> Floats:
        return np.bincount(parts[mask > 0], values[mask > 0], count)

    outer = border(found)
    sizes, lengths = cells_in(found), cells_in(outer)
    claims = total(claim * np.clip(odds, 1e-3, 6), found)
    main = np.argmax(claims)
    crispness = total(cv2.dilate(edges, disc(3)), outer) / np.maximum(lengths, 1)
    likeness = total(odds, found) / np.maximum(sizes, 1)

    # What lies behind a leaf is dimmer or out of focus. A part with little border is within it.
    kept = crispness > _LEAST_LIKENESS * np.average(crispness, weights=claims * lengths + 1e-9)
    kept &= likeness > _LEAST_LIKENESS * likeness[main]
    kept |= lengths < 2 * np.sqrt(sizes)
    kept &= cells_in(found & rim(found.shape, 2)) < 3
    kept[main] = True
    leaf = gather(found * kept[parts], claim)

    # Leaflets flop about too freely to mirror each other.
    if solidity(leaf) < 0.75 and sizes[main] < 0.6 * cv2.countNonZero(leaf):
        return leaf
    kept &= cells_in(cv2.dilate(polygonal_leaf(leaf), disc(7))) >= _LEAST_IN_POLYGON * sizes
    kept[main] = True
    shaped = leaf * kept[parts]
    return gather(shaped, claim) if shaped.any() else leaf


def _split(found: Mask, edges: Floats) -> Integers:
    """Number the calm cores between necks and inner edges, and give each cell its nearest."""
    strong = max(0.05, _INNER_EDGE * float(np.median(edges[border(found) > 0])))
    calm = cv2.erode(found, disc(3)) * (edges < strong)
    cores = cv2.morphologyEx(calm, cv2.MORPH_OPEN, disc(3))
    between = cv2.bitwise_not(cores if cores.any() else found)
    return cv2.distanceTransformWithLabels(between, cv2.DIST_L2, 3)[1]


def gather(found: Mask, claim: Floats) -> Mask:
    """The piece with most claim, and its fellow leaflets: pieces near it and about as thick."""
    count, pieces = cv2.connectedComponents(found)
    inside = found > 0
    labels, depth = pieces[inside], depths(found)[inside]
    main = np.argmax(np.bincount(labels, claim[inside] + 1e-9, count))
    thickness = np.bincount(labels, depth**2, count) / (np.bincount(labels, depth, count) + 1e-6)
    alike = (thickness > 0.35 * thickness[main]) & (thickness < 3 * thickness[main])
    fellows, chief = as_mask(alike[pieces]), pieces == main

    is_leaflet = thickness[main] < (7 if solidity(as_mask(chief)) > 0.72 else 10)
    gap = _LEAFLET_GAP if is_leaflet else 3
    _, groups = cv2.connectedComponents(as_mask(distances(fellows) < gap / 2))
    gathered: Mask = fellows * (groups == groups[chief][0])
    return gathered
