"""What an evaluation found, and the figures that follow from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from leafkey.core.arrays import Floats, Integers
from leafkey.learning.dataset import Sample
from leafkey.learning.evaluation.imageclef import RunLine, scores_by_type
from leafkey.learning.evaluation.splits import tree_of

_CALIBRATION_BINS = 10
_RESAMPLINGS = 2000


@dataclass(frozen=True, eq=False)
class Results:
    """One method's answers in an evaluation, with a row for each picture tested.

    A picture in which no leaf was found counts as wrong.
    """

    method: str
    species: tuple[str, ...]
    samples: tuple[Sample, ...]
    scores: Floats
    """The log-likelihoods by picture and species, with minus infinity for one not on offer."""
    confidences: Floats
    """The probability given to the first candidate."""
    identified: Integers
    """Whether each picture's status would be `identified`."""
    classify_ms: float
    """The median CPU time from a description to its scores."""
    model_bytes: int
    """The unpacked size of the arrays that were fitted for the last fold."""
    keeps_trees_apart: bool | None

    @cached_property
    def truths(self) -> Integers:
        """Each picture's true species, as an index into `species`."""
        return np.array([self.species.index(sample.species) for sample in self.samples])

    @cached_property
    def _standing(self) -> tuple[Floats, Integers]:
        """How many species beat the true one, and how many share its score, itself included."""
        own = self.scores[np.arange(len(self.truths)), self.truths][:, None]
        ahead = np.where(np.isfinite(own[:, 0]), (self.scores > own).sum(axis=1), np.inf)
        return ahead, (self.scores == own).sum(axis=1)

    def hits(self, rank: int, ties: str = "expected") -> Floats:
        """Returns, for each picture, whether its species is among the first `rank`.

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

    @cached_property
    def answered(self) -> Integers:
        """Whether the method scored each picture at all."""
        return np.asarray(np.isfinite(self.scores).any(axis=1))

    @cached_property
    def trees(self) -> Integers:
        """A number for each picture, from 0 up, that is equal for the pictures of one tree."""
        names = [f"{sample.species}/{tree_of(sample)}" for sample in self.samples]
        return np.unique(names, return_inverse=True)[1]

    def interval(self, values: Floats) -> tuple[float, float]:
        """Returns the 95% confidence interval of a per-picture value's mean, by cluster bootstrap.

        Leaves of one tree succeed or fail together, so it is whole trees that are drawn again.
        """
        sums, counts = np.bincount(self.trees, values), np.bincount(self.trees)
        draws = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLINGS, len(sums)))
        low, high = np.quantile(sums[draws].sum(axis=1) / counts[draws].sum(axis=1), (0.025, 0.975))
        return round(float(low), 4), round(float(high), 4)

    @cached_property
    def confidence_bins(self) -> Integers:
        """Each picture's bin in a reliability diagram, from 0 to 9."""
        bins: Floats = np.minimum(self.confidences * _CALIBRATION_BINS, _CALIBRATION_BINS - 1)
        return bins.astype(int)

    def calibration_error(self) -> float:
        """Returns the mean gap between confidence and accuracy, over ten bins of confidence."""
        gaps = np.bincount(self.confidence_bins, self.confidences - self.right)
        return float(np.abs(gaps).sum() / len(self.samples))

    def guesses(self, count: int) -> dict[Sample, list[RunLine]]:
        """Returns each picture's first candidates, in the order in which `identify` gives them."""
        ranked = np.argsort(-self.scores, axis=1, kind="stable")[:, :count]
        rows = zip(self.samples, self.scores, self.confidences, ranked, strict=True)
        return {
            sample: [
                RunLine(self.species[at], confidence * np.exp(scores[at] - scores[order[0]]))
                for at in order
                if np.isfinite(scores[at])
            ]
            for sample, scores, confidence, order in rows
        }

    def only(self, wanted: Callable[[Sample], bool]) -> "Results":
        """Returns these results for just the pictures that are `wanted`."""
        rows = [at for at, sample in enumerate(self.samples) if wanted(sample)]
        return replace(
            self,
            samples=tuple(self.samples[at] for at in rows),
            scores=self.scores[rows],
            confidences=self.confidences[rows],
            identified=self.identified[rows],
        )

    def summary(self) -> dict[str, Any]:
        """Returns the headline figures as plain values for JSON. Rates are from 0 to 1."""

        def rate(values: Floats) -> float | None:
            return round(float(values.mean()), 4) if len(values) else None

        return {
            "method": self.method,
            "pictures": len(self.samples),
            "species": len(self.species),
            "trees": len({(one.species, one.plant) for one in self.samples if one.plant}),
            "keeps_trees_apart": self.keeps_trees_apart,
            "unanswered": int((~self.answered).sum()),
            "top1": rate(self.hits(1)),
            "top5": rate(self.hits(5)),
            "intervals": {f"top{rank}": self.interval(self.hits(rank)) for rank in (1, 5)},
            "imageclef_score": scores_by_type(dict(zip(self.samples, self.right, strict=True))),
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


def what_was_tested(summary: dict[str, Any]) -> str:
    """Returns words for how many pictures a summary covers, and whether trees were kept apart."""
    if "flora" in summary:
        return (
            f"{summary['pictures']:,} pictures of species that the flora {summary['flora']} holds"
        )
    caution = {
        True: f"from {summary['trees']} trees not trained on",
        False: "with leaves of one tree on both sides, which flatters",
        None: "whose trees are not named, so leaves of one tree may be on both sides",
    }[summary["keeps_trees_apart"]]
    return f"{summary['pictures']:,} pictures {caution}"
