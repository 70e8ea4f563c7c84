"""Noticing what is too large to lie alone on the tray: a branch, or a leaf that fills the view.

It hides the tray that everything else is compared with, so it is known by its colour alone.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from leafkey.arrays import Floats, Picture
from leafkey.kiosk.colour import fine_detail
from leafkey.kiosk.masks import Region, area, grown, pieces, rim, shrunk
from leafkey.kiosk.roster import STILL_SECONDS
from leafkey.kiosk.sighting import SMALLEST_HAND, Doubt
from leafkey.vision.ground import opponent_colours

_LEAST_SHARE = 0.15
"""Of the view. A green sleeve covers less."""
_LEAST_SHARE_OF_PHOTO = 0.03
_LEAST_RELIEF = 0.008
"""Veins and folds, which a green card lacks."""


@dataclass(frozen=True, eq=False)
class _View:
    green: Region
    ruddy: Region
    pale: Region
    light: Floats

    @classmethod
    def of(cls, small: Picture) -> "_View":
        light, yellow, green = cv2.split(opponent_colours(cv2.blur(small, (3, 3))))
        return cls(
            green=(green > -0.1 * yellow) & (yellow + green > 0.22),
            ruddy=shrunk((yellow > 0) & (green < -0.35 * yellow - 0.04), 2),
            pale=(cv2.magnitude(yellow, green) < 0.15) & (small.min(axis=2) > 100),
            light=light,
        )

    def resembles(self, other: "_View") -> bool:
        where = grown(self.green | other.green, 2)
        ours, theirs = (each.light[where] - each.light[where].mean() for each in (self, other))
        return bool(ours @ theirs >= 0.7 * np.linalg.norm(ours) * np.linalg.norm(theirs))


class Foliage:
    def __init__(self) -> None:
        self._bare: _View | None = None
        """What was green or ruddy before: a lawn, say, or a wooden table."""
        self._answered: _View | None = None

    def is_unmoved(self, small: Picture) -> bool:
        """Whether what was last answered is still lying there."""
        return bool(self._answered and self._answered.resembles(_View.of(small)))

    def forget(self) -> None:
        self._answered = None

    def arrival(self, small: Picture, calm: float, hiding_a_leaf: bool) -> Region | None:
        """Where new foliage has come to rest, in a view in which no leaf was found."""
        if self._bare and calm <= STILL_SECONDS[Doubt.SLIGHT]:
            return None
        view = _View.of(small)
        # At start-up only the tray showing through tells foliage from a green ground.
        if not self._bare and view.pale.mean() < 0.1:
            self._bare = view
        greenery = self._greenery(view)
        if greenery is None:
            self._bare, self._answered = view, None
            return None
        skin = view.ruddy & ~grown(self._bare.ruddy, 2) if self._bare else view.ruddy
        doubt = Doubt.GRAVE if hiding_a_leaf or area(skin) > SMALLEST_HAND / 2 else Doubt.SLIGHT
        if calm <= STILL_SECONDS[doubt]:
            return None
        self._answered = view
        return greenery

    def is_in_photo(self, small: Picture, calm: float) -> bool:
        """A photo has no tray to remember, and no hand to wait for."""
        if calm <= STILL_SECONDS[Doubt.SLIGHT]:
            return False
        view = _View.of(small)
        self._answered = view if view.green.mean() > _LEAST_SHARE_OF_PHOTO else None
        return self._answered is not None

    def _greenery(self, view: _View) -> Region | None:
        fresh = view.green & ~self._bare.green if self._bare else view.green
        piece = next(pieces(fresh, round(_LEAST_SHARE * fresh.size), reach=2), None)
        if piece is None or not rim(piece).any():
            return None
        rows, columns = piece.shape
        in_middle = piece[rows // 3 : -rows // 3, columns // 3 : -columns // 3].mean() > 0.25
        relief = np.abs(fine_detail(view.light))[shrunk(piece, 2)]
        is_flat = relief.size > 0 and np.percentile(relief, 90) < _LEAST_RELIEF
        return piece if in_middle and not is_flat else None
