"""The kiosk's memory of its empty tray, and how a frame differs from it: background subtraction.

Colours are `opponent_colours`, so a shadow changes little but lightness.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture
from leafkey.vision.masks import as_mask, border_of, grown, square
from leafkey.vision.resizing import at_most, shrink
from leafkey.vision.segmentation.ground import opponent_colours

_THUMBNAIL_PIXELS = 160 * 120
_TRAY_PIXELS = 800
_PLAIN: Picture = np.full((1, 1, 3), 255, np.uint8)

# In log colour.
_SHADE_WEIGHT = 0.33
_FAINTEST_TINT, _SHADOW_TINT = 0.1, 0.2
"""The least tint of something solid, and what is added to that for each unit of shade."""
_DEEPEST_SHADOW = 1.1
_FAINTEST_SKIN = 0.05
_PLAIN_TO_SEE = 0.25
_DARKEST_STAIN = 0.6
"""The most that a stain darkens the tray, in the channel that it darkens least."""
_SAME_TRAY = 0.12
"""The largest difference, after allowing for the light, that is still the tray."""

_SAME_EDGES = 0.6
"""The correlation from which a part has the tray's own edges."""
BORDER = 9
"""The width of the strip along the frame where the tray's rim may be, in thumbnail pixels."""
_LEAST_GONE = 45
"""The thumbnail pixels of a remembered thing that must go for the tray to be outdated."""
_MOVED_SHARE = 0.35
"""The share of the frame's border that is new when the camera or the tray has moved."""


def thumbnail(picture: Picture) -> Picture:
    """The picture shrunk to about 160 x 120 pixels' area, whatever the camera."""
    return shrink(picture, _thumbnail_size(picture))


def _thumbnail_size(picture: Picture) -> tuple[int, int]:
    height, width = picture.shape[:2]
    scale = (_THUMBNAIL_PIXELS / (height * width)) ** 0.5
    columns, rows = (min(max(24, round(side * scale)), 800) for side in (width, height))
    return columns, rows


def contrast(difference: Floats) -> Floats:
    """The size of a difference of colours: about 0.7 from paper to leaf, and 0.2 to a shadow."""
    light, yellow, green = cv2.split(difference)
    return cv2.magnitude(cv2.magnitude(yellow, green), light * _SHADE_WEIGHT)


def colour_beside(colours: Floats | Picture, part: Mask) -> Floats:
    """The median colour round a part of a thumbnail, or of all of it if nothing lies round it."""
    ring = grown(part, 7) > part
    median: Floats = np.median(colours[ring if ring.any() else ~ring], axis=0)
    return median


def high_pass(colours: Floats) -> Floats:
    """The edges and veins in lightness, which neither a soft shadow nor a change of light moves."""
    light = cv2.extractChannel(colours, 0)
    return cv2.subtract(light, cv2.GaussianBlur(light, (5, 5), 1.2))


def correlation(first: Floats, second: Floats) -> float:
    """The cosine between two sets of high-pass values."""
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-9))


@dataclass(frozen=True, eq=False)
class Tray:
    """The empty tray, with its stains and its rim."""

    picture: Picture
    """A picture of it, at most `_TRAY_PIXELS` long."""
    size: tuple[int, int]
    """The width and the height of the frames' thumbnails."""

    @classmethod
    def seen_in(cls, picture: Picture) -> "Tray":
        """The tray that a frame shows, taken to be empty."""
        return cls(at_most(picture, _TRAY_PIXELS), _thumbnail_size(picture))

    def patched(self, part: Mask, source: Picture = _PLAIN) -> "Tray":
        """This tray with a part taken from another picture of it, in this one's light.

        `part` is a mask in the thumbnail. With no `source`, it is painted plain.
        """
        size = self.picture.shape[1::-1]
        source = cv2.resize(source, size)
        here, there = (
            colour_beside(shrink(one, self.size), part) for one in (self.picture, source)
        )
        patch = cv2.transform(source, np.diag((here + 1) / (there + 1)))
        return Tray(cv2.copyTo(patch, cv2.resize(part, size), self.picture.copy()), self.size)

    @cached_property
    def colours(self) -> Floats:
        """Its `opponent_colours` at the thumbnail's size."""
        return opponent_colours(shrink(self.picture, self.size))

    @cached_property
    def detail(self) -> Floats:
        return high_pass(self.colours)

    def lift_stains(self, picture: Picture, leaf: Mask) -> Picture:
        """A frame with the stains round a leaf evened out, lest they join its outline.

        `leaf` is a mask in the thumbnail. With no stain beside it, the frame is returned as it is.
        """
        near = grown(leaf, 11)
        beside = self.colours[near > 0]
        if np.ptp(beside, axis=0).max() < _PLAIN_TO_SEE:
            return picture
        size = picture.shape[1::-1]
        near, leaf, empty = (cv2.resize(each, size) for each in (near, leaf, self.picture))
        x, y, width, height = cv2.boundingRect(near)
        window, lifted = np.s_[y : y + height, x : x + width], picture.copy()
        ring = (near > leaf)[window][::3, ::3]
        lifted[window] = _flat_field(picture[window], empty[window], ring | ~ring.any())
        return lifted


class Change:
    """The difference between a thumbnail's colours and the tray's, with the light allowed for."""

    def __init__(self, colours: Floats, tray: Tray, leaves: Mask) -> None:
        change, is_open = colours - tray.colours, leaves[::4, ::4] == 0
        is_open |= not is_open.any()
        self.light: Floats = np.median(change[::4, ::4][is_open], axis=0)
        self.colours: Floats = change - self.light
        self.contrast = contrast(self.colours)
        self.detail, self.tray, self._leaves = high_pass(colours), tray, leaves
        plain = np.median(colours[::4, ::4][is_open], axis=0)
        self._gone = (self.contrast > _PLAIN_TO_SEE) & (
            contrast(colours - plain) < _PLAIN_TO_SEE / 3
        )

    @cached_property
    def solid(self) -> Mask:
        """The mask of what is too coloured or too dark to be a shadow."""
        light, yellow, green = cv2.split(self.colours)
        shade = np.abs(light)
        is_tinted = cv2.magnitude(yellow, green) > _FAINTEST_TINT + _SHADOW_TINT * shade
        return as_mask(is_tinted | (shade > _DEEPEST_SHADOW)) | self.ruddy

    @cached_property
    def ruddy(self) -> Mask:
        """The mask of what is redder than the tray, as pale skin is and a tea stain is not."""
        light, yellow, green = cv2.split(self.colours)
        return as_mask(-green > np.maximum(0.45 * yellow, _FAINTEST_SKIN + 0.08 * np.abs(light)))

    @cached_property
    def camera_moved(self) -> bool:
        """Whether much of the frame's border is new, and not only in its light."""
        is_new = border_of(self.solid).mean() > 255 * _MOVED_SHARE
        return bool(is_new and not self.shows_tray(~self._leaves))

    def shows_tray(self, part: Mask) -> bool:
        """Whether a part of the frame has the edges that the tray has there, in any light."""
        return correlation(self.detail[part > 0], self.tray.detail[part > 0]) > _SAME_EDGES

    @property
    def tray_is_outdated(self) -> bool:
        """Whether the camera has moved, or plain tray shows where memory has something else."""
        # A pale sleeve over the tray's rim would pass for plain tray.
        within = self._gone[BORDER:-BORDER, BORDER:-BORDER]
        return self.camera_moved or bool(within.sum() > _LEAST_GONE)


def _flat_field(crop: Picture, empty_tray: Picture, bare: Mask) -> Picture:
    """The crop after flat-field correction, wherever it still shows the empty tray.

    `bare` says which of every third pixel, across and down, should be bare tray.
    """
    now, then = (cv2.log(each + np.float32(14)) for each in (crop, empty_tray))
    light: Floats = np.median((now - then)[::3, ::3][bare], axis=0)
    # Print on a ticket that has since gone is as dark as a leaf, and must not be lifted out of one.
    paper = np.percentile(then[::3, ::3].reshape(-1, 3), 70, axis=0).astype(np.float32)
    too_dark = grown(as_mask((paper - then).min(axis=2) > _DARKEST_STAIN), 9)
    # The nearest colour within a pixel, since a stain's edge never falls in quite the same place.
    then = np.clip(now - light, cv2.erode(then, square(3)), cv2.dilate(then, square(3)))
    change = now - then
    shade = cv2.transform(change - light, np.full((1, 3), 1 / 3))
    tint = np.abs(change - light - shade[..., None]).max(axis=2)
    # A shadow may lie on a stain, so a little darkening is allowed too.
    is_tray = np.clip(2 - np.maximum(tint, np.abs(shade + 0.1) / 2.5) / (_SAME_TRAY / 2), 0, 1)
    if is_tray[::3, ::3][bare].mean() < 0.7:
        return crop  # The camera or the tray has moved.
    stains = paper - then
    stained = as_mask(stains.max(axis=2) > _SAME_TRAY)
    lift = stains * (is_tray * (grown(stained, 3) > too_dark))[..., None]
    lifted: Picture = np.clip(np.exp(now + lift) - 13.5, 0, 255).astype(np.uint8)
    return lifted
