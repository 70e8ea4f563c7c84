"""Where on a plain ground the leaf lies, found in a thumbnail."""

from dataclasses import dataclass

import cv2
import numpy as np

from leafkey.arrays import Floats, Mask, Picture, Points
from leafkey.native import vision as native
from leafkey.vision.ground import Ground, fit_ground, opponent_colours
from leafkey.vision.leaf import Flaw
from leafkey.vision.resizing import shrink

THUMBNAIL_SIDE = 200
_LEAST_CONTRAST = 0.11
_LEAST_AREA = 12
_ROUGHEST_PLAIN_GROUND = 0.06
_JOIN = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


@dataclass(frozen=True, eq=False)
class Location:
    ground: Ground
    threshold: float
    """The contrast that parts leaf from ground."""
    mask: Mask
    """The leaf and a little round it, in the thumbnail."""
    outline: Points
    """In the thumbnail's pixels."""
    flaws: tuple[Flaw, ...]


def locate(picture: Picture) -> Location | None:
    height, width = picture.shape[:2]
    zoom = THUMBNAIL_SIDE / max(height, width)
    size = (max(8, round(width * zoom)), max(8, round(height * zoom)))
    colours = opponent_colours(shrink(picture, size))
    location = _locate_within(colours, None)
    sheet = _as_sheet(location) if location else None
    return location if sheet is None else _locate_within(colours, sheet)


def _locate_within(colours: Floats, region: Mask | None) -> Location | None:
    ground = fit_ground(colours, region)
    contrast = _within(ground.contrast(colours), region)
    levels = cv2.convertScaleAbs(contrast, alpha=128)
    _, strong = cv2.threshold(levels, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    if (adapted := ground.for_leaf(np.array(cv2.mean(colours, strong)[:3]))) is not ground:
        ground, contrast = adapted, _within(adapted.contrast(colours), region)
    threshold = _threshold(cv2.mean(contrast, strong)[0], ground)
    found = (contrast > threshold).view(np.uint8)

    # Leaflets hang on stalks so thin that they only tint the thumbnail, or do not show at all.
    ridges = cv2.morphologyEx(contrast, cv2.MORPH_TOPHAT, _JOIN)
    stalks = (ridges > max(0.3 * threshold, 0.03 + 4 * ground.roughness)).view(np.uint8)
    joined = cv2.dilate(found | stalks, _JOIN)
    if not cv2.countNonZero(found):
        return None
    count, labels = cv2.connectedComponents(joined)
    blobs = native.measure_blobs(labels, count - 1, contrast, threshold)
    across, down = blobs["right"] - blobs["left"], blobs["bottom"] - blobs["top"]
    masses, contact = blobs["mass"], blobs["on_frame"] / (2 * (across + down))
    rows, columns = labels.shape
    x, y = blobs["x"] / blobs["pixels"] / columns, blobs["y"] / blobs["pixels"] / rows
    # Table edges, fingers and the photographer's shadow come in from the frame.
    claims = masses * np.exp(-4 * contact - 5 * ((x - 0.5) ** 2 + (y - 0.5) ** 2))
    best = int(claims.argmax())
    area = int(blobs["area"][best])
    if area < _LEAST_AREA:
        return None

    mask = (labels == best + 1).view(np.uint8) * np.uint8(255)
    tight = cv2.erode(mask, _JOIN)
    contours, _ = cv2.findContours(tight, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = max(contours, key=cv2.contourArea)[:, 0].astype(np.float32)

    rivals = (masses > 0.15 * masses[best]) & (contact < 0.1)
    rivals[best] = False
    found = found & mask
    touching = max(map(np.count_nonzero, (found[0], found[-1], found[:, 0], found[:, -1])))
    checks = {
        Flaw.BUSY_GROUND: ground.roughness > _ROUGHEST_PLAIN_GROUND,
        Flaw.SEVERAL: rivals.any(),
        Flaw.CUT_OFF: touching > 0.33 * area**0.5,
        Flaw.TOO_SMALL: max(across[best], down[best]) < 0.14 * THUMBNAIL_SIDE,
    }
    return Location(ground, threshold, mask, outline, tuple(f for f in checks if checks[f]))


def _within(contrast: Floats, region: Mask | None) -> Floats:
    return contrast if region is None else contrast * (region > 0)


def _threshold(typical: float, ground: Ground) -> float:
    """A share of the leaf's own contrast: low enough for a pale leaf, above a dark one's shadow."""
    return max(_LEAST_CONTRAST, 3 * ground.roughness, min(0.42 * typical, 0.22 + 0.13 * typical))


def _as_sheet(location: Location) -> Mask | None:
    """The inside of what was found, if that is a sheet of paper on a table and not a leaf."""
    area = cv2.contourArea(location.outline)
    hull = cv2.convexHull(location.outline)
    if area < 0.04 * location.mask.size or area < 0.9 * cv2.contourArea(hull):
        return None
    perimeter = cv2.arcLength(hull, True)
    corners = cv2.approxPolyDP(hull, 0.008 * perimeter, True)
    # The frame can cut off each corner of a sheet, and so double them.
    height, width = location.mask.shape
    on_frame = (corners[:, 0] < 1) | (corners[:, 0] > (width - 2, height - 2))
    if len(corners) - np.count_nonzero(on_frame.any(axis=1)) / 2 > 4:
        return None
    sheet = np.zeros_like(location.mask)
    cv2.fillConvexPoly(sheet, hull.astype(np.int32), (255,))
    sheet = cv2.erode(sheet, _JOIN)
    return sheet if cv2.countNonZero(cv2.erode(sheet, _JOIN, iterations=4)) else None
