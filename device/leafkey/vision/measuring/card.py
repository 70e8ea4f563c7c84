"""The measuring card: what is printed where, finding it in a picture, and erasing its print.

Cards that people have printed must go on working, so this layout and these ids never change.
"""

from functools import cache

import cv2
import numpy as np

from leafkey.core.arrays import Mask, Picture, Points
from leafkey.native.pieces import Pieces
from leafkey.vision.masks import as_mask, disc, joined_to, square
from leafkey.vision.measuring.plane import Box, Plane, View, projected, zooming
from leafkey.vision.resizing import at_most, thumbnail_of

# In millimetres from the middle of the page, which is alike on A4 and Letter paper.
PAGE = Box(-102, -136, 102, 136)
"""The part of the page that is sure to be paper."""
FIELD = Box(-77, -110, 77, 110)
"""The plain middle."""
LEGEND = Box(-66, 113, 66, 128)
"""The part of the page that holds the ruler and the words."""
_CENTRES = (
    *((x, -119) for x in (-86, -29, 29, 86)),
    *((x, y) for y in (-60, 0, 60, 119) for x in (-86, 86)),
)
_IDS = (5, 6, 9, 10, 12, 18, 22, 29, 31, 33, 37, 38)
MARKERS = {id_: Box(x, y, x, y).grown(9) for id_, (x, y) in zip(_IDS, _CENTRES, strict=True)}
"""Each marker's place, by its id in ArUco's DICT_4X4_50."""
_INKED = (*(box.grown(1.5) for box in MARKERS.values()), LEGEND.grown(1.5))

_FEWEST_MARKERS = 3
_LEAST_SPREAD_MM2 = 1500
"""The least area between the markers' centres. Markers in a row say little about the tilt."""
_MOST_MISFIT_MM = 4.0
_SEARCH_SIDE = 1600
_FAINTEST_COVER = 0.06
"""How much yellower than ink a leaf or a thumb is, as a share of the paper's brightness."""

_BLOCK = 8
_DARK = 0.7
"""The brightness below which a pixel is ink, as a share of the brightness round about."""
_SMALLEST_MARKER, _LARGEST_MARKER = 5, 120
"""The least and the greatest side of a marker, in pixels of the thumbnail."""
_RING_LENGTHS = range(3 * _SMALLEST_MARKER, 4 * _LARGEST_MARKER + 1)


def marker_pixels(id_: int, side: int) -> Mask:
    """One marker in black and white, `side` pixels across."""
    pixels: Mask = _detector().getDictionary().generateImageMarker(id_, side)
    return pixels


def find_card(
    picture: Picture, card_scale: float = 1.0, thumbnail: Picture | None = None
) -> Plane | None:
    """The card's plane, or None if too few of its markers show.

    `card_scale` is the print's true size over its nominal size. `thumbnail` is `thumbnail_of` the
    picture, if the caller has that already.
    """
    if not shows_dark_squares(picture if thumbnail is None else thumbnail, _FEWEST_MARKERS):
        return None
    grey = at_most(cv2.extractChannel(picture, 1), _SEARCH_SIDE)
    corners, ids, _ = _detector().detectMarkers(grey)
    found = zip(() if ids is None else map(int, ids.ravel()), corners, strict=True)
    ours = [(MARKERS[id_].corners(), seen.reshape(4, 2)) for id_, seen in found if id_ in MARKERS]
    if len(ours) < _FEWEST_MARKERS:
        return None
    printed, seen = (np.concatenate(points) for points in zip(*ours, strict=True))
    seen = projected(seen, zooming(*np.divide(picture.shape[:2], grey.shape)[::-1]))
    to_card, fitting = cv2.findHomography(seen, printed, cv2.RANSAC, _MOST_MISFIT_MM)
    if to_card is None:
        return None
    whole = fitting.reshape(-1, 4).all(axis=1)
    # Someone else's board of ArUco markers has some of these ids, but not in these places.
    if whole.mean() <= 0.5 or _spread(printed.reshape(-1, 4, 2)[whole]) < _LEAST_SPREAD_MM2:
        return None
    # By centres, since blur and exposure move all of a marker's corners inwards or outwards.
    errors = (projected(seen, to_card) - printed).reshape(-1, 4, 2)[whole].mean(axis=1)
    misfit = float(np.sqrt(np.mean(np.sum(errors**2, axis=1))))
    return Plane(np.linalg.inv(to_card), (picture.shape[1], picture.shape[0]), card_scale, misfit)


def inked(view: View) -> Mask:
    """The mask of a view's markers and legend, with a little room for a misfit."""
    mask = np.zeros_like(view.unseen)
    for box in _INKED:
        mask[view.window(box)] = 255
    return mask


def without_print(view: View, paper: Picture) -> View:
    """The view with `paper` painted over the card's print, but not over a leaf that covers some."""
    picture, printed = view.picture.copy(), inked(view)
    mend = square(2 * round(1 / view.mm_per_pixel) + 1)
    for near in (view.window(box.grown(2)) for box in _INKED):
        if not printed[near].any():
            continue
        # Ink, paper and every grey between them have the paper's hue. A leaf absorbs blue.
        blue, green, red = cv2.split(cv2.divide(picture[near], paper[near], scale=128))
        yellowness = cv2.blur(cv2.subtract(cv2.max(green, red), blue), (3, 3))
        tinted = cv2.morphologyEx(
            as_mask(yellowness > 128 * _FAINTEST_COVER), cv2.MORPH_OPEN, disc(3)
        )
        cover = cv2.morphologyEx(joined_to(tinted, ~printed[near]), cv2.MORPH_CLOSE, mend)
        np.copyto(picture[near], paper[near], where=(printed[near] > cover)[..., None])
    return view._replace(picture=picture)


def shows_dark_squares(picture: Picture, count: int) -> bool:
    """Whether a thumbnail holds so many dark squares, and is worth ArUco's far slower search."""
    thumbnail = thumbnail_of(picture)
    rows, columns = (side // _BLOCK * _BLOCK for side in thumbnail.shape[:2])
    if not rows or not columns:
        return False
    grey = cv2.split(thumbnail[:rows, :columns])[1]
    around = cv2.blur(grey[_BLOCK // 2 :: _BLOCK, _BLOCK // 2 :: _BLOCK], (5, 5))
    limit = cv2.convertScaleAbs(around, alpha=_DARK)
    limit = cv2.resize(limit, None, fx=_BLOCK, fy=1, interpolation=cv2.INTER_NEAREST)
    dark = cv2.compare(grey, limit.repeat(_BLOCK, 0), cv2.CMP_LT)
    pieces = Pieces(dark)
    across, down = pieces.right - pieces.left, pieces.bottom - pieces.top
    narrow, broad = np.minimum(across, down), np.maximum(across, down)
    # A marker's black border is nearly half of it, and turning it at most doubles its box.
    likely = pieces.is_solid & (5 * pieces.area > narrow * broad) & (broad < 2.3 * narrow)
    likely &= (narrow + broad >= 2 * _SMALLEST_MARKER) & (narrow < 1.5 * _LARGEST_MARKER)
    if np.count_nonzero(likely) < count:
        return False
    for at in likely.nonzero()[0]:
        window = dark[pieces.top[at] : pieces.bottom[at], pieces.left[at] : pieces.right[at]]
        rings = cv2.findContours(window, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        if not (count := count - _is_square(max(rings, key=len))):
            return True
    return False


def _is_square(ring: Points) -> bool:
    area = cv2.contourArea(ring)
    if len(ring) not in _RING_LENGTHS or area < len(ring) ** 2 / 36:
        return False
    narrow, broad = sorted(cv2.minAreaRect(ring)[1])
    return broad < 2.2 * narrow and area > 0.72 * narrow * broad


def _spread(markers: Points) -> float:
    return cv2.contourArea(cv2.convexHull(markers.mean(axis=1).astype(np.float32)))


@cache
def _detector() -> cv2.aruco.ArucoDetector:
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.adaptiveThreshWinSizeMin, settings.adaptiveThreshWinSizeMax = 11, 31
    settings.adaptiveThreshWinSizeStep = 20
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return cv2.aruco.ArucoDetector(dictionary, settings)
