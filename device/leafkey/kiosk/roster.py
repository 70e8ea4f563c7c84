"""Which leaves have been answered: following each from frame to frame until it has gone."""

import math
from dataclasses import dataclass

import numpy as np

from leafkey.arrays import Floats
from leafkey.kiosk.likeness import Likeness
from leafkey.kiosk.masks import area, grown
from leafkey.kiosk.memory import FURNITURE_SECONDS
from leafkey.kiosk.sighting import Doubt, Sighting
from leafkey.kiosk.survey import Survey
from leafkey.kiosk.tray import Scene

# Just short of round numbers, which frame times would miss by a rounding error.
STILL_SECONDS = {Doubt.NONE: 0.29, Doubt.SLIGHT: 0.79, Doubt.GRAVE: 4.99}
_ODD_LIGHT_SECONDS = 3.0
_MOST_REMEMBERED = 8


@dataclass(eq=False)
class _Rest:
    """A leaf that has not moved `since`."""

    first: Sighting
    scene: Scene
    since: float
    latest: Sighting
    likeness: Likeness | None = None
    """Set once it has been answered, or recognised as a leaf that was."""
    passed_over: bool = False

    @property
    def waiting(self) -> bool:
        return not (self.likeness or self.passed_over)


class Roster:
    def __init__(self) -> None:
        self._rests: list[_Rest] = []
        self._answered: list[_Rest] = []
        """Those that have not been seen to leave, the newest last."""
        self._light_on_leaves: Floats = np.zeros(3)
        self._visited = self._occupied = -math.inf

    @property
    def waiting(self) -> bool:
        """Whether a leaf is in view that is not yet known to be new or old."""
        return any(rest.waiting for rest in self._rests)

    @property
    def newest_in_view(self) -> bool:
        return bool(self._answered) and self._answered[-1] in self._rests

    @property
    def any_hidden(self) -> bool:
        return any(rest not in self._rests for rest in self._answered)

    def update(self, found: Survey, now: float) -> Sighting | None:
        """The leaf to answer, if a new one has just come to rest."""
        self._rests = [self._follow(found.scene, leaf, now) for leaf in found.leaves]
        if found.visitor:
            self._visited = now
        self._forget_if_bare(found, now)
        # Every leaf must be still, so that each can be weighed against all the others.
        if not self._rests or not all(self._has_settled(rest, now) for rest in self._rests):
            return None

        strangers = [
            rest for rest in self._rests if rest.waiting and not self._recognise(rest, found.scene)
        ]
        if not any(rest.likeness for rest in self._rests):
            strangers = self._rests
        if not found.visitor and all(leaf.doubt is Doubt.NONE for leaf in found.leaves):
            self._answered = [rest for rest in self._answered if rest in self._rests]
        if not strangers:
            return None
        # Of several laid down together, the largest is named and the rest wait until it has gone.
        for rest in strangers:
            rest.passed_over = True
        newest = strangers[0]
        newest.likeness = Likeness.of(found.scene, newest.latest)
        self._answered = [*self._answered, newest][-_MOST_REMEMBERED:]
        return newest.latest

    def _follow(self, scene: Scene, leaf: Sighting, now: float) -> _Rest:
        for rest in self._rests:
            if _unmoved(rest, scene, leaf):
                rest.latest = leaf
                return rest
        return _Rest(leaf, scene, now, leaf)

    def _forget_if_bare(self, found: Survey, now: float) -> None:
        scene = found.scene
        light = (scene.tray.blank[::8, ::8] + scene.light[::8, ::8]).mean(axis=(0, 1))
        if found.leaves:
            self._light_on_leaves = light
        covered = any(_is_covered(rest.latest, scene) for rest in self._answered)
        if found.leaves or found.visitor or covered:
            self._occupied = now
            return
        # Glare or a palm over the lens also looks like a bare tray, but in another light.
        if np.abs(light - self._light_on_leaves).max() > 0.15:
            wait = _ODD_LIGHT_SECONDS
        else:
            wait = STILL_SECONDS[Doubt.NONE] if found.marks else 0
        if now - self._occupied > wait:
            self._answered = []

    def _has_settled(self, rest: _Rest, now: float) -> bool:
        left_alone = now - max(rest.since, self._visited) > STILL_SECONDS[rest.latest.doubt]
        return left_alone or now - rest.since > FURNITURE_SECONDS

    def _recognise(self, rest: _Rest, scene: Scene) -> bool:
        if not self.any_hidden:
            return False
        likeness = Likeness.of(scene, rest.latest)
        for place, old in enumerate(self._answered):
            if old not in self._rests and old.likeness and old.likeness.matches(likeness):
                rest.likeness, self._answered[place] = likeness, rest
                return True
        return False


def _unmoved(rest: _Rest, scene: Scene, leaf: Sighting) -> bool:
    """Whether the edges and veins that were there still are."""
    where = rest.first.extent | leaf.extent
    overlap = area(rest.first.extent & leaf.extent) / area(where)
    if overlap < 0.5:
        return False
    then, now = rest.scene.detail[where, 0], scene.detail[where, 0]
    around = grown(grown(where), 2) & ~grown(where)
    # Measured against the best that the noise allows.
    noise = 2.2 * np.median(np.abs(scene.detail[::3, ::3, 0])) ** 2 * len(now)
    signal = max(np.linalg.norm(then) * np.linalg.norm(now) - noise, 1e-9)
    correlation = then @ now / signal
    if correlation > 0.93:
        return True
    if not rest.likeness:
        return bool(
            correlation > 0.5 and area(rest.first.body ^ leaf.body) < 0.06 * area(leaf.body)
        )
    # The edge of a shadow is crossing it. It will be compared again when that has passed.
    shade = scene.colours[around, 0] - rest.scene.colours[around, 0]
    return bool(overlap > 0.6 and shade.size and np.ptp(np.percentile(shade, (5, 95))) > 0.2)


def _is_covered(leaf: Sighting, scene: Scene) -> bool:
    """Whether something other than bare tray lies where the leaf did."""
    covering = scene.solid | (scene.contrast > 0.6 * leaf.contrast)
    return area(covering & leaf.body) > 0.3 * area(leaf.body)
