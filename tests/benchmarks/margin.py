"""The `margin` method's top-1, and what the order of a margin's symbols is worth to it.

    python -m tests.benchmarks.margin DATA

On the plain folds of DATA/plantleaves, with one training copy of each leaf to save time.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from leafkey.learning.dataset import read_dataset
from leafkey.learning.evaluation.splits import by_folds
from leafkey.learning.evaluation.trial import tested_samples
from leafkey.learning.training.describing import Recipe, describe_files
from leafkey.learning.training.trainer import gather, training_samples
from leafkey.recognition.methods import margin
from leafkey.vision.descriptors.description import SYMBOLS


def hits_by_fold(split, outcomes):
    """How many leaves of each fold are named first. One that was not found counts as wrong."""
    tested, hits = tested_samples(split, "plain"), []
    for fold in sorted({sample.fold for sample in tested}):
        training = [sample for sample in split.samples if sample.fold != fold]
        examples, names = gather(training, [outcomes[sample] for sample in training])
        motifs = margin.fit_motifs(examples)
        arrays = margin.fit_space(margin.with_likenesses(examples, motifs), motifs)
        cosines = margin.MarginModel(arrays).cosines
        found = [one for one in tested if one.fold == fold and not isinstance(outcomes[one], str)]
        hits.append(sum(names[cosines(outcomes[one][0]).argmax()] == one.species for one in found))
    return np.array(hits)


def shuffled(outcome, rng):
    if isinstance(outcome, str):
        return outcome
    return [{SYMBOLS.name: rng.permutation(each[SYMBOLS.name])} for each in outcome]


def compare(split, outcomes):
    sizes = np.unique([one.fold for one in tested_samples(split, "plain")], return_counts=True)[1]

    rng = np.random.default_rng(0)
    unordered = {sample: shuffled(outcome, rng) for sample, outcome in outcomes.items()}
    for name, described in (("in order", outcomes), ("shuffled", unordered)):
        hits = hits_by_fold(split, described)
        print(f"{hits.sum() / sizes.sum():.3f}", np.round(hits / sizes, 3), name, flush=True)


def main(data):
    split = by_folds(training_samples(read_dataset(data / "plantleaves").samples, margin.METHOD))
    recipe = Recipe.for_methods([replace(margin.METHOD, copies=1)])
    outcomes = describe_files([sample.path for sample in split.samples], recipe)
    compare(split, dict(zip(split.samples, outcomes, strict=True)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
