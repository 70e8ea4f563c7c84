"""What the kiosk remembers of its empty tray, and how a frame differs from that."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from leafkey.arrays import Floats, Picture
from leafkey.kiosk.colour import (
    as_picture,
    contrast,
    fine_detail,
    middle_colour,
    rim_colour,
    smooth_field,
    strength,
)
from leafkey.kiosk.masks import Region, as_bytes, grown
from leafkey.vision.ground import opponent_colours
from leafkey.vision.resizing import shrink

THUMBNAIL_PIXELS = 160 * 120
"""Every frame is judged at this size, so a length in pixels means the same for any camera."""
_FAINTEST_EDGE = 0.022


def thumbnail(picture: Picture, zoom: int = 1) -> Picture:
    height, width = picture.shape[:2]
    scale = (THUMBNAIL_PIXELS / (height * width)) ** 0.5
    columns, rows = (zoom * min(max(24, round(side * scale)), 800) for side in (width, height))
    return shrink(picture, (columns, rows))


@dataclass(frozen=True, eq=False)
class Tray:
    picture: Picture
    """With its stains and its rim, at the camera's size."""
    colours: Floats
    """The same in the thumbnail."""
    blank: Floats
    """The thumbnail as it would be if the tray were clean and filled the view."""

    guessed: bool = False
    """It is only the blank, fitted to the very frame that it is laid under."""

    @classmethod
    def of(cls, picture: Picture) -> "Tray":
        colours = opponent_colours(thumbnail(picture))
        return cls(picture, colours, smooth_field(colours, middle_colour(colours)))

    @classmethod
    def plain(cls, blank: Floats, size: tuple[int, int]) -> "Tray":
        return cls(cv2.resize(as_picture(blank), size), blank, blank, guessed=True)

    def change_of_light(self, change: Floats) -> Floats:
        """The one colour by which most of the open tray now differs from its memory."""
        if self.guessed:
            return np.zeros(3, np.float32)
        at_rim, in_middle = rim_colour(change), middle_colour(change)
        # A dark table and a bright tray answer a little differently to the same light. If they
        # differ by much, the middle is full of leaf.
        return in_middle if contrast((at_rim - in_middle)[None, None]) < 0.15 else at_rim

    @cached_property
    def edges(self) -> Floats:
        return cv2.dilate(strength(fine_detail(self.colours)), np.ones((3, 3), np.uint8))

    @cached_property
    def reliability(self) -> Floats:
        """Less than 1 where the tray is dark, since logarithms magnify the noise there."""
        weights: Floats = np.exp(np.clip(self.colours[..., 0] - self.blank[..., 0], -1, 0))
        return weights


class Scene:
    """One frame laid over the tray. Its planes are the size of the thumbnail."""

    def __init__(self, picture: Picture, small: Picture, tray: Tray) -> None:
        self.picture = picture
        self.tray = tray
        self.colours = opponent_colours(small)
        self.detail = fine_detail(self.colours)
        change = self.colours - tray.colours
        self.light = smooth_field(change, tray.change_of_light(change))

        from_tray = change - self.light
        from_blank = self.colours - tray.blank - self.light
        unlike_tray, unlike_blank = contrast(from_tray) * tray.reliability, contrast(from_blank)
        least = np.minimum(unlike_tray, unlike_blank)
        self.vanished: Region = (unlike_tray > 0.22) & (unlike_blank < 0.08)
        """Where something solid that was taken for part of the tray has gone."""

        light, yellow, green = cv2.split(from_tray)
        shade, tint = np.abs(light), cv2.magnitude(yellow, green)
        olive = (green > 0) & (yellow + green > 0.22)
        solid = ((tint > 0.12 + 0.2 * shade) | olive | (shade > 1.1)) & (least > 0.12)
        self.solid: Region = solid
        """Too coloured or too dark to be a shadow."""
        self.flushed: Region = green < -0.04 - 0.15 * shade
        """Redder than the tray, as even the palest skin is."""
        _, yellowness, greenness = cv2.split(self.colours)
        leafy = (greenness > -0.2 * yellowness - 0.02) & (yellowness + greenness > 0.05)
        self.green: Region = leafy & ~(self.flushed & (shade < 0.3) & (yellow < 0.25))
        """From a turning leaf's yellow to a waxy one's blue-green, but not skin in green light."""
        self.contrast: Floats = np.where(solid, unlike_blank, least)
        """Nothing wherever the tray shows, stained or clean. A leaf's is the same on either."""

        self.sharpness = strength(self.detail)
        new_edges = strength(fine_detail(change)) * tray.reliability
        threshold = max(_FAINTEST_EDGE, 4.5 * float(np.median(new_edges[::4, ::4])))
        # The tray's own edges shimmer when the light changes or the bench shakes.
        edges = (new_edges > threshold + 0.4 * tray.edges) & (self.sharpness > 0.7 * threshold)
        self.edges: Region = edges

    def tray_without(self, leaves: Region) -> Tray:
        """The tray as this frame shows it. Under `leaves`, memory stands in for sight."""
        if not leaves.any():
            return Tray.of(self.picture)
        size = self.picture.shape[1::-1]
        relit = as_picture(self.tray.colours + self.light).astype(np.float32) + 1
        gain = relit / (as_picture(self.tray.colours).astype(np.float32) + 1)
        remembered = cv2.multiply(self.tray.picture, cv2.resize(gain, size), dtype=cv2.CV_8U)
        hidden = cv2.resize(as_bytes(grown(leaves)) * 255, size)
        return Tray.of(cv2.copyTo(remembered, hidden, self.picture.copy()))
