"""The leaves that `identify --same-tree` combines, held without their pictures."""

from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

import numpy as np

from leafkey.core.arrays import Picture
from leafkey.core.errors import PictureError
from leafkey.core.language import _
from leafkey.recognition.identification import Identification
from leafkey.recognition.recogniser import Recogniser, usable_answers
from leafkey.recognition.repeats import Fingerprint
from leafkey.vision.picture import read_picture

_RECENT = 16
"""How many of the leaves before it a leaf is compared with, at about 2 ms each."""
_NO_PIXELS = np.empty((0, 0, 3), np.uint8)


class LeafPool:
    """One tree's leaves, each counted once. `warn` is told of each picture that is left out."""

    def __init__(self, recogniser: Recogniser, warn: Callable[[str], None]) -> None:
        self._recogniser, self._warn = recogniser, warn
        self._names: dict[Identification, str] = {}
        self._by_digest: dict[bytes, str] = {}
        # Flawed pictures are kept apart, so that a sharp one never gives way to its blurred twin.
        self._recent: dict[bool, deque[tuple[str, Fingerprint]]]
        self._recent = defaultdict(lambda: deque(maxlen=_RECENT))

    def add(self, name: str, picture: Picture, answer: Identification) -> None:
        """Takes in a picture's answer, unless its leaf was shown before."""
        if earlier := self._shown_before(name, picture, answer):
            repeat = _("{picture} shows the same leaf as {earlier} (left out)")
            self._warn(repeat.format(picture=name, earlier=earlier))
            return
        if answer.evidence and answer.evidence.leaf:
            bare = replace(answer.evidence.leaf, picture=_NO_PIXELS, fine_outline=None)
            answer = replace(answer, evidence=replace(answer.evidence, leaf=bare), belief=None)
        self._names[answer] = name

    def combined(self, top: int, with_pixels: bool) -> tuple[list[str], Identification] | None:
        """Returns the pictures that were used and their answer, or None if there are none.

        `with_pixels` reads the answer's one leaf afresh, since reasons are drawn from its picture.
        """
        answers = list(self._names)
        used = set(usable_answers(answers))
        if not used:
            return None
        for answer, name in self._names.items():
            if answer not in used:
                self._warn(
                    _("{picture}: {cause} (left out)").format(picture=name, cause=answer.message)
                )
        names = [name for answer, name in self._names.items() if answer in used]
        together = self._recogniser.combine(answers, top)
        is_measured = bool(together.evidence and together.evidence.length_cm)
        return names, self._with_pixels(together) if with_pixels or is_measured else together

    def _shown_before(self, name: str, picture: Picture, answer: Identification) -> str | None:
        fingerprint = Fingerprint.of(picture, answer.evidence.leaf if answer.evidence else None)
        digest, recent = (
            sha256(fingerprint.grey.tobytes()).digest(),
            self._recent[bool(answer.flaws)],
        )
        alike = (earlier for earlier, other in recent if other.matches(fingerprint))
        if earlier := self._by_digest.get(digest) or next(alike, None):
            return earlier
        self._by_digest[digest] = name
        recent.appendleft((name, fingerprint))
        return None

    def _with_pixels(self, together: Identification) -> Identification:
        if not (together.evidence and together.evidence.leaf):
            return together
        shown, leaf = together.evidence.leaf, None
        name = next(
            n for one, n in self._names.items() if one.evidence and one.evidence.leaf is shown
        )
        # A pipe cannot be read twice. It loses only the reasons.
        with suppress(PictureError):
            again = self._recogniser.identify(read_picture(name)).evidence
            leaf = again.leaf if again else None
        return replace(together, evidence=replace(together.evidence, leaf=leaf))
