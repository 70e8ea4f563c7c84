"""Which pictures are tested, and which are trained on meanwhile."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from leafkey.core.errors import DataError
from leafkey.learning.dataset import Dataset, Sample
from leafkey.learning.training.trainer import NATURAL

FOLDS = 3
PICTURES: dict[str, Callable[[Sample], bool]] = {
    "plain": lambda sample: sample.kind != NATURAL,
    "leaf": lambda sample: sample.kind == NATURAL and sample.content == "leaf",
    "foliage": lambda sample: sample.kind == NATURAL and sample.content == "foliage",
    "photograph": lambda sample: sample.kind == NATURAL,
    "all": lambda sample: True,
}
"""The sorts of picture that can be tested. A picture of unknown sort counts as plain."""


@dataclass(frozen=True)
class Split:
    """A cross-validation split: each fold is tested after training on all other samples."""

    samples: tuple[Sample, ...]
    keeps_trees_apart: bool | None
    """Whether no tree is on both sides, or None if the data does not name its trees."""


def usual_pictures(samples: Sequence[Sample], needs_leaf: bool) -> str:
    """Returns which of `PICTURES` a method is tested on by default."""
    return "plain" if needs_leaf and any(map(PICTURES["plain"], samples)) else "all"


def of_leaf_form(dataset: Dataset, form: str) -> Dataset:
    """Returns the data set with only one leaf form's species. Raises `DataError` if it has none."""
    names = {name for name, each in dataset.leaf_forms.items() if each == form}
    if not names:
        raise DataError(f"no species is marked {form}; add a leaf_form column to species.csv")
    return replace(dataset, samples=tuple(one for one in dataset.samples if one.species in names))


def by_folds(samples: Sequence[Sample]) -> Split:
    """Returns a grouped k-fold split: a collection's own folds, or its trees dealt in turn."""
    with_folds = {sample.collection for sample in samples if sample.fold is not None}
    fold_of: dict[Sample, int] = {}
    turn = 0
    for members in _by_species([one for one in samples if one.collection not in with_folds]):
        trees = sorted({tree_of(sample) for sample in members})
        if len(trees) > 1:
            folds = {tree: (turn + at) % FOLDS for at, tree in enumerate(trees)}
            fold_of |= {sample: folds[tree_of(sample)] for sample in members}
            turn += len(trees)
    samples = [replace(sample, fold=fold_of.get(sample, sample.fold)) for sample in samples]
    placings = {(sample.species, sample.plant, sample.fold) for sample in samples if sample.plant}
    apart = len(placings) == len({placing[:2] for placing in placings}) if placings else None
    return Split(tuple(samples), apart)


def at_random(samples: Sequence[Sample], seed: int = 0) -> Split:
    """Returns the margin paper's split: a third of each species' pictures, from any tree."""
    rng = np.random.default_rng(seed)
    tested = {
        group[at]
        for members in _by_species(samples)
        for natural in (False, True)
        if (group := [sample for sample in members if (sample.kind == NATURAL) == natural])
        for at in rng.permutation(len(group))[: round(len(group) / 3)]
    }
    return Split(tuple(replace(one, fold=0 if one in tested else None) for one in samples), False)


SPLITS = {"folds": by_folds, "random": at_random}


def tree_of(sample: Sample) -> str:
    """Returns a name for a sample's tree within its species. An unnamed tree has just one leaf."""
    return sample.plant or str(sample.path)


def _by_species(samples: Sequence[Sample]) -> list[list[Sample]]:
    groups = defaultdict(list)
    for sample in samples:
        groups[sample.species].append(sample)
    return [sorted(groups[name], key=lambda sample: sample.path) for name in sorted(groups)]
