"""Training and testing methods on each fold of a split."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from leafkey.core.errors import DataError, NoLeafError
from leafkey.learning.dataset import Sample
from leafkey.learning.evaluation.key_trial import KeyTrial
from leafkey.learning.evaluation.results import Results
from leafkey.learning.evaluation.splits import PICTURES, Split
from leafkey.learning.training.describing import Recipe, describe_files, flaws_in
from leafkey.learning.training.trainer import gather, training_recipe, training_samples, tree_counts
from leafkey.recognition.belief import BeliefModel, Evidence
from leafkey.recognition.flora.flora import Flora, Species
from leafkey.recognition.identification import Status
from leafkey.recognition.methods.method import Arrays, Method
from leafkey.recognition.verdict import decide
from leafkey.vision.descriptors.description import Description


def evaluate(
    split: Split,
    method: Method,
    pictures: str = "plain",
    rotate: bool = False,
    warn: Callable[[str], None] = lambda line: None,
    key_trial: KeyTrial | None = None,
) -> Results:
    """Returns the results of cross-validating one method on a split.

    With `rotate`, each picture is turned by a random angle before it is tested. Each
    answer is also passed on to `key_trial`.
    """
    recipe = training_recipe([method])
    return evaluate_together(split, [method], recipe, pictures, rotate, warn, key_trial)[0]


def evaluate_together(
    split: Split,
    methods: Sequence[Method],
    recipe: Recipe,
    pictures: str,
    rotate: bool,
    warn: Callable[[str], None],
    key_trial: KeyTrial | None = None,
) -> list[Results]:
    """Returns the results of cross-validating each of several methods on one split.

    The methods share the descriptions that `recipe` makes. All or none must need a leaf.
    """
    tested = tested_samples(split, pictures)
    trained = training_samples(split.samples, methods[0])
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
    tallies = [_Tally(method, tested, species, key_trial) for method in methods]
    folds = sorted({sample.fold for sample in tested if sample.fold is not None})
    with tqdm(total=len(folds) * len(methods), unit=" fits", leave=False, disable=None) as progress:
        for fold in folds:
            training = [sample for sample in trained if sample.fold != fold]
            examples, names = gather(training, [outcomes[sample] for sample in training])
            trees = tree_counts(training)
            known = tuple(Species(name, trees=trees[name]) for name in names)
            rows = {
                row: view[0]
                for row, sample in enumerate(tested)
                if sample.fold == fold and not isinstance(view := views[sample], str)
            }
            for tally in tallies:
                progress.set_description(tally.method.name)
                tally.add_fold(tally.method.fit(examples), known, rows)
                progress.update()
    return [tally.results(split.keeps_trees_apart) for tally in tallies]


def tested_samples(split: Split, pictures: str) -> list[Sample]:
    """Returns the samples of one sort of `PICTURES` that a fold tests, or raises `DataError`."""
    tested = [one for one in split.samples if one.fold is not None and PICTURES[pictures](one)]
    if not tested:
        raise DataError(
            f"there are no {pictures} pictures to test: a species needs two trees, "
            "or two pictures if its trees are not named"
        )
    return tested


class _Tally:
    """One method's answers, as the folds fill them in."""

    def __init__(
        self, method: Method, tested: list[Sample], species: list[str], key_trial: KeyTrial | None
    ) -> None:
        self._key_trial = key_trial
        self.method, self._tested, self._species = method, tested, species
        self._scores = np.full((len(tested), len(species)), -np.inf)
        self._confidences = np.zeros(len(tested))
        self._identified = np.zeros(len(tested), bool)
        self._seconds: list[float] = []
        self._model_bytes = 0

    def add_fold(
        self, arrays: Arrays, known: tuple[Species, ...], rows: Mapping[int, Description]
    ) -> None:
        classifier = self.method.load(arrays)
        columns = np.searchsorted(self._species, [one.name for one in known])
        name = self.method.name
        beliefs = BeliefModel(Flora("fold", known, (name,), {}, arrays), name)
        self._model_bytes = sum(array.nbytes for array in arrays.values())
        for row, description in rows.items():
            started = time.thread_time()
            try:
                scores = classifier(description)
            except NoLeafError:
                continue
            self._seconds.append(time.thread_time() - started)
            self._scores[row, columns] = scores.species
            belief = beliefs.weigh(Evidence(None, None, *scores), flaws_in(description), {})
            answer = decide(belief, name, 1)
            if self._key_trial:
                self._key_trial.add(self._tested[row].species, belief)
            self._confidences[row] = answer.candidates[0].probability
            self._identified[row] = answer.status is Status.IDENTIFIED

    def results(self, keeps_trees_apart: bool | None) -> Results:
        return Results(
            self.method.name,
            tuple(self._species),
            tuple(self._tested),
            self._scores,
            self._confidences,
            self._identified,
            1e3 * float(np.median(self._seconds or [0])),
            self._model_bytes,
            keeps_trees_apart,
        )
