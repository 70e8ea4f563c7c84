"""Scoring a flora that is already trained, by the answers that its users would get."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from tqdm import tqdm

from leafkey.botany.tree_lookup import match
from leafkey.core.errors import DataError, PictureError
from leafkey.learning.dataset import Sample
from leafkey.learning.evaluation.key_trial import KeyTrial
from leafkey.learning.evaluation.results import Results
from leafkey.learning.evaluation.splits import PICTURES
from leafkey.learning.training.augmentation import turn
from leafkey.recognition.flora.flora import Flora
from leafkey.recognition.identification import Status
from leafkey.recognition.recogniser import Recogniser
from leafkey.vision.picture import read_picture


def score_flora(
    recogniser: Recogniser,
    samples: Sequence[Sample],
    pictures: str,
    rotate: bool,
    warn: Callable[[str], None],
    key_trial: KeyTrial | None = None,
) -> tuple[Results, dict[str, Any]]:
    """Returns the results for the species that the flora holds, and what to add to their summary.

    Pictures of other species have no right answer, so they count only if they are given a name.
    """
    flora = recogniser.flora
    tested = list(filter(PICTURES[pictures], samples))
    held = {
        label: species.name
        for label in {sample.species for sample in tested}
        if (species := match(label, flora.species))
    }
    if not held:
        raise DataError(
            f"there are no {pictures} pictures of any species of the flora {flora.name}"
        )
    if _seems_trained_on(flora, [held[one.species] for one in tested if one.species in held]):
        warn(f"{flora.name} seems to have been trained on these very pictures, which flatters")

    everything = _answers(recogniser, tested, rotate, warn, key_trial)
    known = everything.only(lambda sample: sample.species in held)
    unknown = everything.only(lambda sample: sample.species not in held)
    more: dict[str, Any] = {"flora": flora.name}
    if unknown.samples:
        more["unknown_species"] = {
            "species": sorted({sample.species for sample in unknown.samples}),
            "pictures": len(unknown.samples),
            "identified": round(float(unknown.identified.mean()), 4),
        }
    renamed = tuple(replace(sample, species=held[sample.species]) for sample in known.samples)
    return replace(known, samples=renamed), more


def _seems_trained_on(flora: Flora, names: list[str]) -> bool:
    """Returns whether most of the flora's species have as many pictures here as it learnt from."""
    counts = Counter(names)
    return 2 * sum(counts[one.name] == one.leaves for one in flora.species) > len(flora.species)


def _answers(
    recogniser: Recogniser,
    tested: list[Sample],
    rotate: bool,
    warn: Callable[[str], None],
    key_trial: KeyTrial | None,
) -> Results:
    flora, rng = recogniser.flora, np.random.default_rng(0)
    scores = np.full((len(tested), len(flora.species)), -np.inf)
    confidences, identified = np.zeros(len(tested)), np.zeros(len(tested), bool)
    classify_ms = []
    for row, sample in enumerate(tqdm(tested, unit=" pictures", leave=False, disable=None)):
        try:
            picture = read_picture(sample.path)
        except PictureError as error:
            warn(str(error))
            continue
        answer = recogniser.identify(turn(picture, rng.uniform(0, 360))[0] if rotate else picture)
        if key_trial:
            key_trial.add(sample.species, answer.belief or recogniser.beliefs.weigh(None, (), {}))
        if not (answer.evidence and answer.candidates):
            warn(f"{sample.path}: {answer.message}")
            continue
        scores[row], confidences[row] = answer.evidence.scores, answer.candidates[0].probability
        identified[row] = answer.status is Status.IDENTIFIED
        classify_ms.append(answer.timing_ms["classify"])
    return Results(
        recogniser.method,
        tuple(species.name for species in flora.species),
        tuple(tested),
        scores,
        confidences,
        identified,
        float(np.median(classify_ms or [0])),
        sum(array.nbytes for array in flora.arrays.values()),
        keeps_trees_apart=None,
    )
