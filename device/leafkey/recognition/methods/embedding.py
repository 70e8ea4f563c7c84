"""A linear discriminant space in which each species is a direction, or a few if it varies.

The space is whitened against everything that varies within a species: between its leaves, between
its trees, and between cameras. A leaf's score is the cosine to each direction, so a leaf unlike
any species scores low for all of them, and a new species is just one more direction.
"""

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.core.errors import FloraError
from leafkey.native.vision import Rows
from leafkey.recognition.methods.method import (
    Arrays,
    TaughtLeaves,
    as_directions,
    stored,
    unit,
    with_row,
)

_TAUGHT_GAIN = 1.2
"""The factor on a taught species' cosines, since the axes were not chosen to suit it."""


class Embedding:
    """A space from `fit_embedding`, used as a nearest-prototype classifier by cosine."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._name = name
        inputs = stored(arrays, f"{name}.inputs", 3, None).astype(np.float32)
        self._centre, self._spread, gains = inputs
        codes = stored(arrays, f"{name}.axes", len(gains), None)
        self._axes = Rows(codes.T * gains)
        self._origin = stored(arrays, f"{name}.origin", codes.shape[1])
        self._table = stored(arrays, f"{name}.species", None, len(self._origin))
        self.directions = unit(self._table)
        """A row for each species of the flora; zeros for one that was never seen in this space."""
        outsiders = self._optional_rows(arrays, "outsiders")
        directions = np.concatenate((self.directions, unit(outsiders)))
        self.unseen = np.count_nonzero(directions, axis=1) == 0
        """Whether each column of `cosines` has no direction here."""
        forms, form_owners = self._prototypes(arrays, "forms", "form_owners")
        self._leaves, self._owners = self._prototypes(arrays, "leaves", "owners")
        self._prototypes_by_owner = Rows(
            np.concatenate((directions, unit(forms), self._leaves)),
            np.concatenate((np.arange(len(directions)), form_owners, self._owners)),
        )

    def _optional_rows(self, arrays: Arrays, part: str) -> Floats:
        name, width = f"{self._name}.{part}", len(self._origin)
        rows = stored(arrays, name, None, width) if name in arrays else np.empty((0, width))
        return rows.astype(np.float32)

    def _prototypes(self, arrays: Arrays, part: str, owners_part: str) -> tuple[Floats, Floats]:
        rows = self._optional_rows(arrays, part)
        if not len(rows):
            return rows, np.empty(0, np.int32)
        owners = stored(arrays, f"{self._name}.{owners_part}", len(rows)).astype(np.int32)
        if not 0 <= owners.min() <= owners.max() < len(self._table):
            raise FloraError(f"the flora's {part} are damaged; copy or teach it again")
        return rows, owners

    def place(self, raw: Floats) -> Floats:
        """Returns the direction of one leaf's measurements, or of each row of them."""
        if raw.shape[-1] != len(self._centre):
            raise FloraError("the flora does not fit its descriptors; train it again")
        return unit(self._axes.dots(np.tanh((raw - self._centre) / self._spread)) - self._origin)

    def cosines(self, raw: Floats) -> Floats:
        """Returns the cosine to the nearest prototype of each species, and then of each outsider.

        A prototype is a direction, a form or a taught leaf. Rows of measurements give rows.
        """
        return self._prototypes_by_owner.dots(self.place(raw))

    def taught(
        self, lesson: TaughtLeaves, originals: Floats, copies: Floats, trained: bool
    ) -> Arrays:
        """Returns the arrays that change when a species is taught.

        With no leaves to go by, a new species gets no direction.
        """
        at = lesson.species
        leaves: Floats = np.empty((0, len(self._origin)), np.float32)
        mean = 0 * self._origin
        if len(originals):
            leaves = self.place(originals)
            mean = unit(leaves.mean(axis=0) + self.place(copies).mean(axis=0))
        direction = unit(with_row(self.directions, lesson, mean)[at])
        # A few leaves cannot show a species' range, so each also stands for those that are like it.
        leaves = unit(leaves + direction) * (1 if trained else _TAUGHT_GAIN)
        rows = (self._table[:at], as_directions(direction[None]), self._table[at + 1 :])
        changed = {"species": np.concatenate(rows)}
        if len(leaves):
            changed["leaves"] = np.concatenate((self._leaves, leaves)).astype(np.float16)
            changed["owners"] = np.append(self._owners, [at] * len(leaves)).astype(np.int32)
        return {f"{self._name}.{part}": array for part, array in changed.items()}
