"""Finding what lies on a plain sheet, and what the sheet would look like without it.

The leaf finder sees a whole picture in 144 pixels, which is too few for a sheet of small leaves.
Contrast with the sheet proposes each object, and the finder then judges it close up.
"""

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture
from leafkey.vision.masks import as_mask, components, grown, joined_to, square
from leafkey.vision.resizing import shrink, zoomed
from leafkey.vision.segmentation.ground import opponent_colours

# In the log units of `opponent_colours`.
_SHADE_WEIGHT = 0.33
"""What a difference in lightness counts for beside one in hue, since a shadow makes it too."""
_FAINTEST_CONTRAST, _FAINTEST_TINT = 0.07, 0.1
_SHADOW_SHARE = 0.45
"""The share of an object's contrast below which a grey part of it is its shadow."""
_ROUGHEST_SHEET = 0.055
"""The most that a sheet's colour scatters. Paper and cloth are below it, and bark above."""
_GREENEST_FRAME = 0.06
_FIT_SIDE = 64
_FRAME_DEPTH, _FRAME_RUN = 0.06, 0.5
"""How far in a scanner's frame reaches, and its least length, as shares of the picture's side."""


def find_objects(picture: Picture, ignored: Mask) -> Mask:
    """The pixels that are unlike the sheet and are no shadow, outside `ignored`.

    There are none on a ground that is too rough to be a sheet.
    """
    tint, contrast, roughness = _against_sheet(picture, ignored)
    if roughness > _ROUGHEST_SHEET:
        return np.zeros_like(ignored)
    faint = (contrast > max(_FAINTEST_CONTRAST, 2.5 * roughness)) & (ignored == 0)
    labels, contrasts = components(as_mask(faint))[1][faint], contrast[faint]
    # Each one's contraharmonic mean, which leans to its strongest part.
    strength = np.bincount(labels, contrasts**3) / (np.bincount(labels, contrasts**2) + 1e-9)
    is_tinted = tint[faint] > max(_FAINTEST_TINT, 2.5 * roughness)
    objects = np.zeros_like(ignored)
    objects[faint] = as_mask(is_tinted | (contrasts > _SHADOW_SHARE * strength[labels]))
    # A pale stalk is as faint as a shadow, but stands out from the sheet on both its sides.
    ridges = cv2.morphologyEx(contrast, cv2.MORPH_TOPHAT, square(2 * (len(contrast) // 250) + 5))
    stalks = as_mask(ridges > max(_FAINTEST_CONTRAST / 2, 2.5 * roughness)) & ~ignored
    return joined_to(objects | stalks, objects)


def scanner_frame(picture: Picture, objects: Mask) -> Mask:
    """The long straight strips along the picture's sides, where a scanner saw past the sheet."""
    height, width = objects.shape
    frame = np.zeros_like(objects)
    rows, columns = 1 + int(_FRAME_DEPTH * height), 1 + int(_FRAME_DEPTH * width)
    level = np.ones((1, int(_FRAME_RUN * width) | 1), np.uint8)
    upright = np.ones((int(_FRAME_RUN * height) | 1, 1), np.uint8)
    for side, run in (
        *((band, level) for band in (np.s_[:rows], np.s_[-rows:])),
        *((band, upright) for band in (np.s_[:, :columns], np.s_[:, -columns:])),
    ):
        # Not the green side of a long leaf in a tightly cropped scan.
        not_green = as_mask(opponent_colours(picture[side])[..., 2] < _GREENEST_FRAME)
        frame[side] |= cv2.morphologyEx(
            cv2.min(objects[side], not_green), cv2.MORPH_OPEN, run, borderValue=(0,)
        )
    return frame


def bare_sheet(picture: Picture, covered: Mask, size: tuple[int, int] | None = None) -> Picture:
    """The picture with all that is `covered` filled in smoothly from around it, at any size."""
    small = zoomed(picture.shape[1::-1], min(1, 4 * _FIT_SIDE / max(picture.shape[:2])))
    clear = grown(cv2.resize(covered, small, interpolation=cv2.INTER_AREA), 3) == 0
    filled = filled_in(shrink(picture, small), clear)
    return cv2.resize(cv2.convertScaleAbs(filled), size or picture.shape[1::-1])


def filled_in(picture: Picture, known: Mask) -> Floats:
    """A picture's `known` pixels spread over the rest, by pull-push interpolation."""
    weight = (known if known.any() else ~known).astype(np.float32)
    levels = [cv2.merge([*(plane * weight for plane in cv2.split(picture)), weight])]
    while max(levels[-1].shape[:2]) > 1:
        levels.append(cv2.pyrDown(levels[-1]))
    filled = levels.pop()
    for level in reversed(levels):
        filled = level + cv2.resize(filled, level.shape[1::-1]) * np.float32(0.05)
    colours: Floats = filled[..., :3] / filled[..., 3:]
    return colours


def share_towards(picture: Picture, start: Floats, end: Floats) -> Floats:
    """Where each pixel lies on the line between two colours: 0 at `start`, and 1 at `end`."""
    axis = (end - start) / (np.sum((end - start) ** 2) + 1)
    return cv2.transform(picture.astype(np.float32), np.array([[*axis, -axis @ start]]))


def _against_sheet(picture: Picture, ignored: Mask) -> tuple[Floats, Floats, float]:
    """How each pixel differs from the sheet in hue and in all, and the sheet's own scatter."""
    colours = opponent_colours(cv2.blur(picture, (3, 3)))
    sheet, roughness = _fit_sheet(colours, ignored)
    light, yellow, green = (colours[..., at] - sheet[..., at] for at in range(3))
    del colours, sheet
    # Shade is often bluer than its sheet, and a leaf hardly ever is.
    tint = cv2.magnitude(np.maximum(yellow, 0.3 * -yellow), green)
    return tint, cv2.magnitude(tint, light * _SHADE_WEIGHT), roughness


def _fit_sheet(colours: Floats, ignored: Mask) -> tuple[Floats, float]:
    """The sheet's colour at each pixel, as a robust quadratic fit, and its scatter about that."""
    size = (_FIT_SIDE, _FIT_SIDE)
    samples = cv2.resize(colours, size, interpolation=cv2.INTER_NEAREST)
    usable = cv2.resize(ignored, size, interpolation=cv2.INTER_NEAREST).ravel() == 0
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1, 1, _FIT_SIDE)] * 2))
    terms = np.stack((x**0, x, y, x * x, x * y, y * y), axis=1)
    weighted = samples.reshape(-1, 3) * (_SHADE_WEIGHT, 1, 1)
    if np.count_nonzero(usable) < _FIT_SIDE:
        return colours, 0.0

    # The sheet starts as the commonest colour, by a narrow measure that leaves are too varied for.
    chosen = np.flatnonzero(usable)[:: 1 + np.count_nonzero(usable) // 300]
    some = weighted[chosen]
    alike = np.linalg.norm(some[:, None] - some, axis=2) < _FAINTEST_CONTRAST / 2
    # One large leaf may have more of the picture than its sheet has, but lies nearer the middle.
    outwardness = np.maximum(x * x, y * y)[chosen]
    votes = alike @ outwardness / (0.5 + np.hypot(some[:, 1], some[:, 2]))
    fitted, roughness = np.broadcast_to(some[votes.argmax()], weighted.shape), 0.0
    for _round in range(5):
        errors = np.linalg.norm(weighted - fitted, axis=1)
        near = usable & (errors < max(0.7 * _FAINTEST_CONTRAST, 2.5 * roughness))
        roughness = float(np.median(errors[near]))
        level = weighted[near].mean(axis=0)
        normal = terms[near].T @ terms[near] + np.eye(6)
        fitted = level + terms @ np.linalg.solve(normal, terms[near].T @ (weighted[near] - level))
    sheet = (fitted / (_SHADE_WEIGHT, 1, 1)).astype(np.float32).reshape(*size, 3)
    return cv2.resize(sheet, colours.shape[1::-1]), roughness
