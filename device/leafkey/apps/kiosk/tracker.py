"""Following each leaf from frame to frame, and knowing it again when it comes back."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from leafkey.apps.kiosk.detection import Detection, Detections
from leafkey.apps.kiosk.sighting import Sighting, Tracer
from leafkey.core.arrays import Floats, Mask
from leafkey.recognition.repeats import Fingerprint

# Just short of round numbers, which frame times would miss by a rounding error.
_STILL_SECONDS, _CUT_OFF_STILL_SECONDS = 0.29, 0.79
PATIENCE_SECONDS = 10.0
"""How long a leaf waits for a hand to leave the view. For a hand on it, it waits twice as long."""
_SHOWN_SECONDS = 1.99
"""The time after which a leaf that is held by its stalk is being shown, and not laid down."""
MEMORY_SECONDS = 30.0
"""How long a leaf is remembered once it has gone. People read with leaf in hand."""
MOST_REMEMBERED = 8
_LONGEST_STEP_SECONDS = 3.0
"""The most that one gap between frames counts for, so that darkness makes no leaf forgotten."""


@dataclass(eq=False)
class _Known:
    """A leaf as it was first seen, with its fingerprint as it was last seen."""

    sighting: Sighting
    fingerprint: Fingerprint
    place: "_Track"
    """The track on which it last lay."""
    seconds_away: float = 0.0
    answered: bool = False


@dataclass(eq=False)
class _Track:
    """A leaf that has not moved `since`. It looked like `first`, in a frame with `detail`."""

    first: Detection
    detail: Floats
    since: float
    latest: Detection
    known_as: _Known | None = None


class LeafTracker:
    """The leaves in view, and those that were lately. The last to come to rest is answered."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._tracks: list[_Track] = []
        self._known: list[_Known] = []
        """The remembered leaves, in the order in which they last came to rest."""
        self._on_show: _Known | None = None
        self._hand_seen = self._leaf_seen = self._updated = -math.inf

    @property
    def waiting(self) -> bool:
        """Whether a leaf is in view that is not yet known to be new or old."""
        return not all(track.known_as for track in self._tracks)

    @property
    def current(self) -> Sighting | None:
        """The leaf whose answer belongs on show, if it is in view."""
        return self._on_show.sighting if self._on_show and self._in_view(self._on_show) else None

    @property
    def is_missing_a_leaf(self) -> bool:
        """Whether that leaf has gone from sight with no hand to take it, as it does in glare."""
        is_lost = self._on_show in self._known and not self.current
        return is_lost and self._hand_seen < self._leaf_seen

    def update(self, found: Detections, hand_present: bool, now: float) -> Sighting | None:
        """The leaf to answer, if one that has had no answer has just come to the fore."""
        self._tracks = [self._follow(found, leaf, now) for leaf in found.leaves]
        if hand_present:
            self._hand_seen = now
        self._forget(0 if self.waiting else min(now - self._updated, _LONGEST_STEP_SECONDS))
        self._updated = now
        # Every leaf must be still, so that each can be weighed against all the others.
        if not self._tracks or not all(self._has_settled(one, found, now) for one in self._tracks):
            return None
        # Of several laid down together, the largest is last, and the rest wait until it has gone.
        earlier = list(self._known)
        for track in sorted(self._tracks, key=lambda track: cv2.countNonZero(track.latest.mask)):
            if not track.known_as:
                # From now on it is compared with this frame, in which no hand shades it.
                track.first, track.detail = track.latest, found.change.detail
                track.known_as = self._recognise(track, found)
        # One that a hand only hid must not displace the leaf that the hand brought.
        self._known.sort(key=lambda leaf: leaf not in earlier)
        self._on_show = leaf = [*filter(self._in_view, self._known)][-1]
        self._leaf_seen = now
        was_answered, leaf.answered = leaf.answered, True
        return None if was_answered else leaf.sighting

    def _in_view(self, leaf: _Known) -> bool:
        return any(track.known_as is leaf for track in self._tracks)

    def _forget(self, seconds: float) -> None:
        for leaf in self._known:
            leaf.seconds_away = 0 if self._in_view(leaf) else leaf.seconds_away + seconds
        last = self._known[-MOST_REMEMBERED:]
        recent = [one for one in last if one.seconds_away < MEMORY_SECONDS]
        self._known = [one for one in self._known if one in recent or self._in_view(one)]

    def _follow(self, found: Detections, leaf: Detection, now: float) -> _Track:
        for track in self._tracks:
            if _unmoved(track, found, leaf):
                track.latest = leaf
                return track
        return _Track(leaf, found.change.detail, now, leaf)

    def _has_settled(self, track: _Track, found: Detections, now: float) -> bool:
        still = _STILL_SECONDS if track.latest.is_whole else _CUT_OFF_STILL_SECONDS
        patience = PATIENCE_SECONDS * (2 if found.is_held(track.latest) else 1)
        if found.is_held_by_stalk(track.latest):
            patience = _SHOWN_SECONDS
        return now - max(track.since, self._hand_seen) > still or now - track.since > patience

    def _recognise(self, track: _Track, found: Detections) -> _Known:
        """The remembered leaf that this is, or else a new one."""
        away = [old for old in reversed(self._known) if not self._in_view(old)]
        picture, is_first = found.showing_only(track.latest), self._on_show is None
        fingerprint = track.latest.fingerprint(picture)
        same = next((old for old in away if _unmoved(old.place, found, track.latest)), None)
        same = same or next((old for old in away if old.fingerprint.matches(fingerprint)), None)
        if not same or same.sighting.flaws:
            sighting = Sighting.of(picture, track.latest, found.hand, self._tracer, is_first)
            # A visitor who has mended a flaw, as the kiosk asked, must get a new answer.
            if not same or sighting.flaws < same.sighting.flaws:
                self._known = [old for old in self._known if old is not same]
                self._known.append(same := _Known(sighting, fingerprint, track))
        same.fingerprint, same.place = fingerprint, track
        self._known.sort(key=lambda leaf: leaf is same)
        return same


def _unmoved(track: _Track, found: Detections, leaf: Detection) -> bool:
    """Whether a leaf has the edges and veins that its track first had, in the same places."""
    if track.first.extent.shape != leaf.extent.shape:
        return False
    either: Mask = track.first.extent | leaf.extent
    overlap = np.count_nonzero(track.first.extent & leaf.extent) / cv2.countNonZero(either)
    if overlap < 0.5:
        return False
    then, now = track.detail[either > 0], found.change.detail[either > 0]
    # Measured against the best that the noise allows. Foliage has no bare ground to tell that by.
    noise = 0 if leaf.is_foliage else 2.2 * np.median(np.abs(found.change.detail[::3, ::3])) ** 2
    energy = float(np.linalg.norm(then) * np.linalg.norm(now))
    correlation = then @ now / max(energy - noise * len(now), energy / 2, 1e-9)
    # Once it is known, it need not be quite still, but only not another leaf.
    if correlation > (0.7 if leaf.is_foliage or track.known_as else 0.93):
        return True
    changed = np.count_nonzero(track.first.mask ^ leaf.mask) / cv2.countNonZero(leaf.mask)
    return bool(correlation > 0.5 and changed < 0.06)
