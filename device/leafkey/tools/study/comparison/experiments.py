"""The experiments that repeat both papers' comparisons: which methods, species and splits."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from leafkey.botany.character_table import states_of
from leafkey.core.durable import make_folder, storage_errors
from leafkey.learning.dataset import Dataset, Sample
from leafkey.learning.evaluation.results import Results
from leafkey.learning.evaluation.splits import Split, at_random, by_folds, usual_pictures
from leafkey.learning.evaluation.trial import evaluate_together, tested_samples
from leafkey.learning.training.describing import describe_files
from leafkey.learning.training.trainer import training_recipe, training_samples
from leafkey.margin.sequence import CURVATURE, is_evident
from leafkey.recognition.methods.method import Method
from leafkey.recognition.methods.registry import method_named
from leafkey.tools.study.comparison.store import StoredResults, fingerprint
from leafkey.vision.descriptors.description import MARGIN

FAMILIES = (
    ("fused", "margin", "folia", "lms-median", "lms-matching", "lms-knn", "lms-ksvm"),
    ("curv", "cssp", "cssp-matching", "hocs", "hocs-matching", "idsc", "idsc-matching", "cbow"),
    ("msclpq", "mscilbp", "scspm", "lsis-fusion"),
)
"""The methods of a family are described together, and only one family is in memory at a time."""
FEWEST_TEETH = 3
"""A species counts as toothed if its median leaf shows this many teeth on a side."""


class PaperFigure(NamedTuple):
    """A figure of the margin paper, with the experiment and the methods that repeat it."""

    number: int
    title: str
    experiment: str
    methods: tuple[str, ...]


_MARGINS = ("lms-median", "lms-ksvm", "lms-matching", "curv", "cssp")
FIGURES = (
    PaperFigure(6, "Margin descriptors", "simple", _MARGINS),
    PaperFigure(7, "Margin descriptors, toothed species", "toothed", (*_MARGINS, "cssp-matching")),
    PaperFigure(
        8, "Whole-leaf descriptors", "simple", ("lms-median", "folia", "cbow", "hocs", "idsc")
    ),
)

TABLE_1 = {
    "hocs": (0.27, 450),
    "idsc": (15.53, 1400),
    "cssp": (0.36, 90),
    "lms-median": (8.71, 18),
    "folia": (9.38, 170),
    "hocs-matching": (111.42, 35_000),
    "idsc-matching": (653.61, 115_000),
    "lms-matching": (438.22, 1700),
}
"""The margin paper gives these milliseconds and kilobytes for each method."""
TABLE_1_SETTING = "88 species and about 3,560 training leaves, on a 2.7 GHz Core i7"


@dataclass(frozen=True)
class Outcome:
    """The results of a comparison, and the species that counted as toothed."""

    results: dict[str, dict[str, Results]]
    """The keys are the experiment and the method. `folds` and `random` test all species. `simple`
    and `toothed` test the margin paper's subsets, split at random."""
    toothed: list[str]


class Comparison:
    """The four experiments that compare methods on one data set, with results kept in `folder`."""

    def __init__(
        self,
        dataset: Dataset,
        names: Collection[str],
        folder: Path,
        warn: Callable[[str], None],
        seed: int = 0,
    ) -> None:
        """With no `names`, all of `FAMILIES` are compared. `seed` draws the random splits."""
        self._at_random = partial(at_random, seed=seed)
        listed = [name for family in FAMILIES for name in family]
        families = [*FAMILIES, *((name,) for name in sorted({*names} - {*listed}))]
        self._families = [
            chosen
            for family in families
            if (chosen := [method_named(name) for name in family if name in (names or listed)])
        ]
        self._dataset, self._folder, self._warn = dataset, folder, cache(warn)
        with storage_errors(f"write {folder}"):
            make_folder(folder)

    def run(self, tell: Callable[[str], None]) -> Outcome:
        """Runs all four experiments, and calls `tell` with a line as each step begins."""
        samples, compound = self._dataset.samples, self._compound()
        names = {method.name for family in self._families for method in family}
        wanted = {"simple": set(TABLE_1), "toothed": set[str]()}
        for figure in FIGURES:
            wanted[figure.experiment].update(figure.methods)
        simple = [one for one in samples if one.species not in compound]

        def experiment(number: int, name: str, split: Split) -> dict[str, Results]:
            results: dict[str, Results] = {}
            for family in self._families:
                methods = [one for one in family if one.name in wanted.get(name, names)]
                if methods and len({sample.species for sample in split.samples}) > 1:
                    tell(f"{number} of 4, {name}: {', '.join(one.name for one in methods)}")
                    results |= self._results(name, split, methods, family)
            return results

        results = {
            "folds": experiment(1, "folds", by_folds(samples)),
            "random": experiment(2, "random", self._at_random(samples)),
            "simple": experiment(3, "simple", self._at_random(simple)),
        }
        toothed = self._toothed(simple) if names & wanted["toothed"] else []
        with_teeth = [sample for sample in simple if sample.species in toothed]
        return Outcome(
            {**results, "toothed": experiment(4, "toothed", self._at_random(with_teeth))}, toothed
        )

    def _compound(self) -> set[str]:
        """Returns the species with compound leaves, by `species.csv` or else by the key's table."""
        forms = dict(self._dataset.leaf_forms)
        for name in self._dataset.species.keys() - forms.keys():
            if states := states_of(name).get("form"):
                forms[name] = "simple" if states[0] in ("simple", "lobed") else "compound"
        if unknown := sorted(self._dataset.species.keys() - forms.keys()):
            self._warn(
                f"these count as simple leaves until species.csv gives their leaf_form: "
                f"{', '.join(unknown)}"
            )
        return {name for name, form in forms.items() if form == "compound"}

    def _results(
        self, experiment: str, split: Split, methods: list[Method], family: list[Method]
    ) -> dict[str, Results]:
        """Returns each method's stored results, after evaluating those that have none."""
        pictures = usual_pictures(split.samples, family[0].needs_leaf)
        tested, data = tested_samples(split, pictures), fingerprint(split)
        stores = {
            one.name: StoredResults(self._folder / f"{experiment}-{one.name}.npz", one, data)
            for one in methods
        }
        found = {name: stores[name].read(tested, split.keeps_trees_apart) for name in stores}
        if missing := [method for method in methods if not found[method.name]]:
            recipe = training_recipe(family)
            for results in evaluate_together(split, missing, recipe, pictures, False, self._warn):
                stores[results.method].write(results)
                found[results.method] = results
        return {name: results for name, results in found.items() if results}

    def _toothed(self, samples: Sequence[Sample]) -> list[str]:
        """Returns the species whose median leaf has `FEWEST_TEETH` or more."""
        family = next(family for family in self._families if family[0].needs_leaf)
        samples = training_samples(samples, family[0])
        outcomes = describe_files([sample.path for sample in samples], training_recipe(family))
        teeth = defaultdict(list)
        for sample, outcome in zip(samples, outcomes, strict=True):
            if not isinstance(outcome, str):
                symbols = outcome[0][MARGIN.name]
                teeth[sample.species].append(np.sum(symbols[is_evident(symbols), CURVATURE] > 0))
        return sorted(name for name, counts in teeth.items() if np.median(counts) >= FEWEST_TEETH)
