"""Fits the edit distance's weights: python -m models.fit_edit_weights DATA

A coordinate search from the shipped weights, for the top-5 rate of `lms-median` on the folds of
the plain pictures in the labelled folder DATA. It prints what it finds and changes nothing. The
shipped weights are `WEIGHTS` in leafkey/vision/descriptors/teeth.py.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.core.errors import LeafkeyError
from leafkey.learning.dataset import Sample, read_dataset
from leafkey.learning.evaluation.results import Results
from leafkey.learning.evaluation.splits import Split, by_folds, tree_of
from leafkey.learning.evaluation.trial import tested_samples
from leafkey.learning.training.describing import Recipe, describe_files
from leafkey.learning.training.trainer import gather, training_samples
from leafkey.margin.distance import Weights
from leafkey.margin.median import pair_median
from leafkey.recognition.methods.medians import METHOD, fit_medians, median_scorer
from leafkey.vision.descriptors.description import MARGIN, Description, Descriptor, Subject
from leafkey.vision.descriptors.teeth import WEIGHTS

RANK = 5
STEP = 2.0
"""The factor by which one move raises or lowers one weight."""


def _left(subject: Subject) -> Floats:
    return subject.margin.left


def _right(subject: Subject) -> Floats:
    return subject.margin.right


# The `margin` descriptor will not do: it has already merged the sides with the shipped weights.
LEFT, RIGHT = Descriptor("left", 1, _left), Descriptor("right", 1, _right)


def thinned(samples: Sequence[Sample], per_tree: int) -> list[Sample]:
    """At most `per_tree` pictures of each tree, spread evenly over its pictures."""
    trees = defaultdict(list)
    for sample in samples:
        trees[sample.species, tree_of(sample)].append(sample)
    return [
        pictures[at]
        for pictures in trees.values()
        for at in np.unique(np.linspace(0, len(pictures) - 1, per_tree).astype(int))
    ]


def read_sides(samples: Sequence[Sample]) -> dict[Sample, Description]:
    """The `LEFT` and `RIGHT` margin of each picture in which a leaf is found."""
    outcomes = describe_files([sample.path for sample in samples], Recipe((LEFT, RIGHT)))
    return {
        sample: outcome[0]
        for sample, outcome in zip(samples, outcomes, strict=True)
        if not isinstance(outcome, str)
    }


def cross_validate(split: Split, sides: Mapping[Sample, Description], weights: Weights) -> Results:
    """The ranks of `lms-median` with these weights. Calibration moves no rank, so is left out."""
    margins = {
        sample: {MARGIN.name: pair_median(both[LEFT.name], both[RIGHT.name], weights)}
        for sample, both in sides.items()
    }
    tested = tested_samples(split, "plain")
    species = sorted({sample.species for sample in split.samples})
    scores = np.full((len(tested), len(species)), -np.inf)
    for fold in {sample.fold for sample in tested}:
        training = [sample for sample in margins if sample.fold != fold]
        examples, names = gather(training, [[margins[sample]] for sample in training])
        score = median_scorer(fit_medians(examples, weights))
        columns = np.searchsorted(species, names)
        for row, sample in enumerate(tested):
            if sample.fold == fold and sample in margins:
                scores[row, columns] = score(margins[sample])[0]
    return Results(
        METHOD.name,
        tuple(species),
        tuple(tested),
        scores,
        confidences=np.zeros(len(tested)),
        identified=np.zeros(len(tested), bool),
        classify_ms=0,
        model_bytes=0,
        keeps_trees_apart=split.keeps_trees_apart,
    )


def coordinate_search(start: Weights, objective: Callable[[Weights], float]) -> Weights:
    """Weights whose objective no single `STEP` raises, reached by the best such step each time."""
    while True:
        neighbours = [
            replace(start, **{name: value * factor})
            for name, value in asdict(start).items()
            for factor in (1 / STEP, STEP)
        ]
        # `max` keeps the first of equals, so a tie ends the search.
        if (best := max([start, *neighbours], key=objective)) == start:
            return best
        start = best


def fit(data: Path, per_tree: int | None = None) -> Weights:
    """The best weights found. Prints each trial, and their gain over the shipped ones."""
    split = by_folds(training_samples(read_dataset(data).samples, METHOD))
    if per_tree:
        split = replace(split, samples=tuple(thinned(split.samples, per_tree)))
    print(f"testing {len(tested_samples(split, 'plain'))} of {len(split.samples)} pictures")
    sides = read_sides(split.samples)
    print(f"curvature     scale  position  top-1  top-{RANK}")

    @cache
    def trial(weights: Weights) -> Results:
        results = cross_validate(split, sides, weights)
        rates = (f"{results.hits(rank).mean():.3f}" for rank in (1, RANK))
        print(*(f"{value:9g}" for value in weights.as_tuple()), "", "  ".join(rates), flush=True)
        return results

    best = coordinate_search(WEIGHTS, lambda weights: float(trial(weights).hits(RANK).mean()))
    gains = trial(best).hits(RANK) - trial(WEIGHTS).hits(RANK)
    low, high = trial(best).interval(gains)
    print(f"best: {best}")
    print(f"gain in top-{RANK}: {gains.mean():.3f} (95%, by tree: {low:.3f} to {high:.3f})")
    return best


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA", help="such as data/plantleaves")
    parser.add_argument("--per-tree", type=int, metavar="N", help="use N pictures a tree at most")
    arguments = parser.parse_args()
    if arguments.per_tree is not None and arguments.per_tree < 1:
        parser.error("--per-tree must be 1 or more")
    try:
        fit(arguments.data, arguments.per_tree)
    except LeafkeyError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
