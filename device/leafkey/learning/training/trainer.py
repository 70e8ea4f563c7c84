"""Training a flora."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from leafkey.core.arrays import Floats
from leafkey.core.errors import DataError
from leafkey.learning.dataset import Dataset, Sample
from leafkey.learning.training.describing import (
    DRAWING_DESCRIPTORS,
    FLAWS,
    SKETCH,
    Outcome,
    Recipe,
    describe_files,
)
from leafkey.recognition.flora.flora import Flora
from leafkey.recognition.flora.portrait import pack_portraits, portray
from leafkey.recognition.methods.medians import fit_medians
from leafkey.recognition.methods.method import Arrays, Examples, Method
from leafkey.recognition.methods.registry import BUILT_IN, METHOD_NAMES, method_named

NATURAL = "photograph"


def training_samples(samples: Sequence[Sample], method: Method) -> list[Sample]:
    """Returns the samples that a method is trained on.

    A method that needs an outline gets photographs only of species that have nothing plainer.
    """
    if not method.needs_leaf:
        return list(samples)
    plain = {sample.species for sample in samples if sample.kind != NATURAL}
    return [sample for sample in samples if sample.kind != NATURAL or sample.species not in plain]


def training_recipe(methods: Sequence[Method]) -> Recipe:
    """Returns the descriptors and the augmented copies that training these methods needs."""
    # Describing for all the built-in methods at once lets training and evaluation share a cache.
    if any(method.name == "fused" for method in methods):
        methods = [*methods, *map(method_named, BUILT_IN)]
    outlined = any(method.needs_leaf for method in methods)
    return Recipe.for_methods(methods, (*DRAWING_DESCRIPTORS, FLAWS) if outlined else ())


def gather(
    samples: Sequence[Sample], outcomes: Sequence[Outcome], outsiders: Collection[str] = ()
) -> tuple[Examples, list[str]]:
    """Returns the examples among the outcomes, and the names of all but the outsiders, in order."""
    rows = [
        (description, sample.species, (sample.species, sample.plant or at), not copy)
        for at, (sample, outcome) in enumerate(zip(samples, outcomes, strict=True))
        if not isinstance(outcome, str)
        for copy, description in enumerate(outcome)
    ]
    seen = sorted({row[1] for row in rows}, key=lambda name: (name in outsiders, name))
    names = [name for name in seen if name not in outsiders]
    if len(names) < 2:
        raise DataError(f"training needs usable pictures of two species or more, not {len(names)}")
    descriptions, species, trees, originals = zip(*rows, strict=True)
    species_number = {name: at for at, name in enumerate(seen)}
    tree_number = {tree: at for at, tree in enumerate(dict.fromkeys(trees))}
    return Examples(
        descriptions,
        np.array([species_number[name] for name in species]),
        np.array([tree_number[tree] for tree in trees]),
        np.array(originals),
        seen,
        len(seen) - len(names),
    ), names


def tree_counts(samples: Sequence[Sample]) -> Counter[str]:
    """Returns how many named trees each species' samples come from."""
    trees = {(sample.species, sample.plant) for sample in samples if sample.plant}
    return Counter(species for species, _ in trees)


def train(
    dataset: Dataset,
    name: str,
    method_names: Sequence[str] = BUILT_IN,
    sources: Sequence[str] = (),
    warn: Callable[[str], None] = lambda line: None,
    outsiders: Collection[str] = (),
) -> Flora:
    """Returns a flora with each named method fitted to the data set.

    Pictures that cannot be used are left out, and each is named in a call to `warn`. The
    `outsiders` are labels that the flora is never to name. `fused` learns from their pictures what
    a genus, a conifer and an unknown species look like.
    """
    methods = sorted(map(method_named, set(method_names)), key=lambda m: METHOD_NAMES.index(m.name))
    # Whole pictures would spoil a method that needs an outline, so each sort is trained apart.
    outlined = [method for method in methods if method.needs_leaf]
    whole = [method for method in methods if not method.needs_leaf]
    flora = _train_alike(dataset, name, outlined or whole, sources, warn, outsiders)
    if not (outlined and whole):
        return flora
    species = {one.name: one for one in flora.species}
    samples = tuple(sample for sample in dataset.samples if sample.species in species)
    rest = _train_alike(replace(dataset, samples=samples, species=species), name, whole, (), warn)
    return replace(
        flora,
        methods=flora.methods + rest.methods,
        descriptor_versions={**flora.descriptor_versions, **rest.descriptor_versions},
        arrays={**flora.arrays, **rest.arrays},
    )


def _train_alike(
    dataset: Dataset,
    name: str,
    methods: Sequence[Method],
    sources: Sequence[str],
    warn: Callable[[str], None],
    outsiders: Collection[str] = (),
) -> Flora:
    samples = training_samples(dataset.samples, methods[0])
    recipe = training_recipe(methods)
    outcomes = describe_files([sample.path for sample in samples], recipe)
    used = []
    for sample, outcome in zip(samples, outcomes, strict=True):
        if isinstance(outcome, str):
            warn(f"{outcome} (left out)")
        else:
            used.append(sample)
    everything, names = gather(samples, outcomes, outsiders)
    examples = everything.without_outsiders()
    for lost in sorted(dataset.species.keys() - everything.names):
        warn(f"{lost} has no usable picture (left out)")

    arrays: dict[str, Floats] = {}
    for method in tqdm(methods, desc="fitting", unit=" methods", leave=False, disable=None):
        arrays |= method.fit(everything if method.uses_outsiders else examples)
    descriptors = [one for method in methods for one in method.descriptors]
    if SKETCH in recipe.descriptors:
        arrays |= _drawings(examples.where(examples.originals))
        descriptors += DRAWING_DESCRIPTORS

    leaves = Counter(sample.species for sample in used)
    trees = tree_counts(used)
    return Flora(
        name,
        tuple(replace(dataset.species[one], leaves=leaves[one], trees=trees[one]) for one in names),
        tuple(method.name for method in methods),
        {one.name: one.version for one in descriptors},
        arrays,
        tuple(sources),
    )


def _drawings(examples: Examples) -> Arrays:
    sketches = examples.vectors(SKETCH.name)
    portraits = [portray(sketches[examples.species == at]) for at in range(examples.species_count)]
    return {**fit_medians(examples), "portraits": pack_portraits(portraits)}
