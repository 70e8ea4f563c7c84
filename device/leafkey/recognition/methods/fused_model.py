"""The model of `fused`: serration, shape and texture in one discriminant space, plus `margin`.

A leaf whose surface cannot be seen is scored in a second space, made without the texture.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.margin.distance import SequenceBank
from leafkey.recognition.methods.conifers import ConiferDetector
from leafkey.recognition.methods.embedding import Embedding
from leafkey.recognition.methods.margin_model import MarginModel
from leafkey.recognition.methods.method import (
    Arrays,
    Scores,
    corrupt_flora_error,
    stored,
    vector,
)
from leafkey.recognition.methods.open_set import SOFTNESS, Measured, OpenSet
from leafkey.vision.descriptors.description import (
    MARGIN,
    SERRATION,
    SHAPE,
    TEXTURE,
    Description,
)

OUTLINE = (SERRATION.name, SHAPE.name)
_MARGIN_SHARE = 0.3
"""The share of each cosine that comes from the margin's edit distances."""


class FusedModel(NamedTuple):
    """All that a flora holds for `fused`. Threads may share one."""

    outline: Embedding
    """The space of serration and shape."""
    surface: Embedding | None
    """The space that has texture too, unless the flora was trained on silhouettes."""
    margin: MarginModel | None
    conifers: ConiferDetector | None
    open_set: OpenSet | None
    """The scorer of genera and conifers. A small flora has none, and one kind of unknown."""
    weights: dict[str, Floats]
    """The weights that turn cosines into scores, by space. It is empty during fitting."""
    trained: int
    """How many species were not taught. They come first."""
    imputes_surface: bool
    """Whether a species with no texture gains as others do. Releases 1.0 and 1.1 did not."""
    medians: SequenceBank | None
    """Up to 100 medians, whose distances began a leaf's measurements in release 1.0."""

    @classmethod
    def read(cls, arrays: Arrays) -> "FusedModel":
        """Returns the model in a flora's arrays. Raises `FloraError` if they are damaged."""
        outline = Embedding(arrays, "outline")
        surface = Embedding(arrays, "surface") if "surface.axes" in arrays else None
        if surface and len(surface.unseen) != len(outline.unseen):
            raise corrupt_flora_error("surface.species")
        medians = None
        if "fused.trained" in arrays:
            trained = int(stored(arrays, "fused.trained", 1)[0])
        else:
            from leafkey.recognition.methods.medians import (
                read_medians,
                read_weights,
                trained_count,
            )

            trained = trained_count(arrays)
            chosen = read_medians(arrays)[: trained : 1 + (trained - 1) // 100]
            medians = SequenceBank(chosen, read_weights(arrays))
        open_set = OpenSet(arrays, trained) if "genera.names" in arrays else None
        weights = {
            space: open_set.stored_weights(arrays, name) if open_set else stored(arrays, name, 3)
            for space in ("outline", "surface")
            if (name := f"{space}.{'open_set' if open_set else 'calibration'}") in arrays
        }
        return cls(
            outline,
            surface,
            MarginModel(arrays) if "margin.axes" in arrays else None,
            ConiferDetector(arrays) if "outline.conifer" in arrays else None,
            open_set,
            weights,
            trained,
            "fused.imputes_surface" in arrays,
            medians,
        )

    def score(self, leaf: Description) -> Scores:
        """Returns the log-likelihood of each species, and of each kind of unknown plant."""
        space = "surface" if self.surface and has_surface(leaf) else "outline"
        if space not in self.weights:
            raise corrupt_flora_error(f"{space} calibration")
        measured, weights = self.measure([leaf], space), self.weights[space]
        if self.open_set:
            return self.open_set.scores(measured, weights)
        cosines = measured.cosines[0]
        return Scores(weights[0] * cosines, float(weights[1] + weights[2] * cosines.max()))

    def measure(self, leaves: Sequence[Description], space: str) -> Measured:
        """Returns how like each species and outsider the leaves are, and how like a conifer."""
        outlines = self.outline_values(leaves)
        cosines = self.outline.cosines(outlines)
        if self.surface and space == "surface":
            whole = np.concatenate((outlines, [leaf[TEXTURE.name] for leaf in leaves]), axis=1)
            cosines += self._surface_gains(self.surface, whole, cosines)
        if self.margin:
            by_margin = np.array([self.margin.cosines(leaf) for leaf in leaves])
            if by_margin.shape != cosines.shape:
                raise corrupt_flora_error("margin.species")
            cosines += _MARGIN_SHARE * (by_margin - cosines)
        return Measured(cosines, self.conifers.log_odds(outlines) if self.conifers else None)

    def outline_values(self, leaves: Sequence[Description]) -> Floats:
        """Returns a row for each leaf, of the measurements that the outline space takes."""
        values = np.array([vector(leaf, *OUTLINE) for leaf in leaves])
        if not self.medians:
            return values
        distances = np.array([self.medians.distances(leaf[MARGIN.name]) for leaf in leaves])
        return np.hstack((distances - distances.mean(axis=1, keepdims=True), values))

    def _surface_gains(self, surface: Embedding, whole: Floats, cosines: Floats) -> Floats:
        """Returns what the texture adds to each cosine.

        A species that is known only as silhouettes gains what the leaf's other likely species do.
        Otherwise it would win whenever a dark or odd picture lowers all of theirs.
        """
        gains = surface.cosines(whole) - cosines
        usual: Floats | float = 0.0
        if self.imputes_surface:
            odds = np.exp(SOFTNESS * cosines) * ~surface.unseen
            usual = (odds * gains).sum(axis=1, keepdims=True) / odds.sum(axis=1, keepdims=True)
        return np.where(surface.unseen, usual, gains)


def has_surface(description: Description) -> bool:
    """Returns whether the picture showed the leaf's texture, as a silhouette does not."""
    return len(description[TEXTURE.name]) > 0


def known_in_outline_only(arrays: Arrays, count: int) -> Integers:
    """Returns, for each of `count` species, whether the flora lacks its texture but has others'."""
    directions = arrays.get("surface.species", np.ones((count, 1)))
    unseen: Integers = np.count_nonzero(directions, axis=1) == 0
    return unseen


def likeness(arrays: Arrays, species: int) -> Floats:
    """Returns how like this species each one is in outline, from -1 to 1."""
    directions = Embedding(arrays, "outline").directions
    cosines: Floats = directions @ directions[species]
    return cosines
