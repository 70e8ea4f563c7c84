"""Training and testing a method on each fold of a split."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from leafkey.errors import DataError
from leafkey.evaluation.results import Results
from leafkey.evaluation.splits import PICTURES, Split
from leafkey.methods.method import Method
from leafkey.training.batch import describe_files
from leafkey.training.describing import FLAWS
from leafkey.training.trainer import gather, training_recipe, training_samples
from leafkey.verdict import is_safe, probabilities


def evaluate(
    split: Split,
    method: Method,
    pictures: str = "plain",
    rotate: bool = False,
    warn: Callable[[str], None] = lambda line: None,
) -> Results:
    """With `rotate`, each picture is turned by a random angle before it is tested."""
    tested = [one for one in split.samples if one.fold is not None and PICTURES[pictures](one)]
    if not tested:
        raise DataError(
            f"there are no {pictures} pictures to test: a species needs two trees, "
            "or two pictures if its trees are not named"
        )
    trained = training_samples(split.samples, method)
    recipe = training_recipe([method])
    outcomes = dict(
        zip(trained, describe_files([one.path for one in trained], recipe), strict=True)
    )
    fresh = [one for one in tested if rotate or one not in outcomes]
    plainly = replace(recipe, copies=0)
    seen = describe_files([one.path for one in fresh], plainly, turned=rotate)
    views = outcomes | dict(zip(fresh, seen, strict=True))
    for problem in sorted({one for one in [*outcomes.values(), *seen] if isinstance(one, str)}):
        warn(problem)

    species = sorted({sample.species for sample in (*trained, *tested)})
    scores = np.full((len(tested), len(species)), -np.inf)
    confidences, identified = np.zeros(len(tested)), np.zeros(len(tested), bool)
    times, model_bytes = [], 0
    folds = sorted({sample.fold for sample in tested if sample.fold is not None})
    for fold in tqdm(folds, desc=method.name, unit=" folds", leave=False, disable=None):
        training = [sample for sample in trained if sample.fold != fold]
        examples, names = gather(training, [outcomes[sample] for sample in training])
        arrays = method.fit(examples)
        judge, columns = method.load(arrays), np.searchsorted(species, names)
        model_bytes = sum(array.nbytes for array in arrays.values())
        for row, sample in enumerate(tested):
            if sample.fold != fold or isinstance(view := views[sample], str):
                continue
            started = time.thread_time()
            judged = judge(view[0])
            times.append(time.thread_time() - started)
            scores[row, columns] = judged.species
            chances = probabilities(*judged)
            confidences[row] = chances.max()
            identified[row] = is_safe(chances.max(), chances) and not np.any(view[0].get(FLAWS.name, 0))
    return Results(
        method.name,
        tuple(species),
        tuple(tested),
        scores,
        confidences,
        identified,
        1e3 * float(np.median(times or [0])),
        model_bytes,
        split.keeps_trees_apart,
    )
