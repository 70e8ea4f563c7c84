"""What an evaluation found, and the figures that follow from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from leafkey.arrays import Floats, Integers
from leafkey.dataset import Sample

_CALIBRATION_BINS = 10


@dataclass(frozen=True, eq=False)
class Results:
    """A row for each picture tested. One in which no leaf was found counts as wrong."""

    method: str
    species: tuple[str, ...]
    samples: tuple[Sample, ...]
    scores: Floats
    """By picture and species; minus infinity for a species that was not on offer."""
    confidences: Floats
    """The probability given to the first candidate."""
    identified: Integers
    """True where the status would be `identified`."""
    classify_ms: float
    """Median CPU time from a description to its scores."""
    model_bytes: int
    """Of the arrays fitted for the last fold, unpacked."""
    keeps_trees_apart: bool | None

    @cached_property
    def truths(self) -> Integers:
        return np.array([self.species.index(sample.species) for sample in self.samples])

    @cached_property
    def _standing(self) -> tuple[Floats, Integers]:
        """How many species beat the true one, and how many share its score, itself included."""
        own = self.scores[np.arange(len(self.truths)), self.truths][:, None]
        ahead = np.where(np.isfinite(own[:, 0]), (self.scores > own).sum(axis=1), np.inf)
        return ahead, (self.scores == own).sum(axis=1)

    def hits(self, rank: int, ties: str = "expected") -> Floats:
        """For each picture, whether its species is in the first `rank`.

        Tied species share the best rank by the `paper`'s rule and the worst by the `strict` one.
        `expected` gives the chance of a hit if they were put in a random order.
        """
        ahead, tied = self._standing
        chance = np.clip((rank - ahead) / tied, 0, 1)
        by_rule = {"expected": chance, "paper": np.ceil(chance), "strict": np.floor(chance)}
        hits: Floats = by_rule[ties]
        return hits

    @cached_property
    def right(self) -> Integers:
        """Whether the candidate that the user sees first is the true species."""
        right: Integers = (self.scores.argmax(axis=1) == self.truths) & (self.hits(1) > 0)
        return right

    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over ten bins of confidence."""
        bins = np.minimum(self.confidences * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
        return float(np.abs(np.bincount(bins, self.confidences - self.right)).sum() / len(bins))

    def summary(self) -> dict[str, Any]:
        def rate(values: Floats) -> float | None:
            return round(float(values.mean()), 4) if len(values) else None

        return {
            "method": self.method,
            "pictures": len(self.samples),
            "species": len(self.species),
            "trees": len({(one.species, one.plant) for one in self.samples if one.plant}),
            "keeps_trees_apart": self.keeps_trees_apart,
            "unanswered": int(np.isinf(self.scores).all(axis=1).sum()),
            "top1": rate(self.hits(1)),
            "top5": rate(self.hits(5)),
            "ties": {
                rule: {"top1": rate(self.hits(1, rule)), "top5": rate(self.hits(5, rule))}
                for rule in ("paper", "strict")
            },
            "identified": rate(self.identified),
            "right_when_identified": rate(self.right[self.identified]),
            "calibration_error": round(self.calibration_error(), 4),
            "classify_ms": round(self.classify_ms, 3),
            "model_bytes": self.model_bytes,
        }
