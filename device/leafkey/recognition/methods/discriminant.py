"""Fitting an `Embedding` by shrinkage linear discriminant analysis, and storing it small."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from leafkey.botany.characters import CHARACTERS
from leafkey.core.arrays import Floats, Integers
from leafkey.recognition.methods.method import (
    Arrays,
    Examples,
    as_directions,
    group_means,
    scatter,
    tree_weights,
    unit,
)

_SHRINKAGE = 0.008
_TREE_WEIGHT = 2.0
"""The extra weight of differences between trees. They are few, and users meet new ones."""
_BETWEEN_WEIGHT = 0.15
"""The weight of the scatter between species, which keeps a few coarse axes from filling every
cosine. A flora of under 100 species gets less, since it may have no other axes."""
_VISIBLE = ("kind", "form", "margin", "shape", "lobes", "base", "stalk", "length", "feel")
"""The characters that bear on how a leaf design in a picture."""
_CHARACTER_RIDGE = 6.0
_FEWEST_DESCRIBED = 40
"""The fewest species in the table of characters from which to learn how each state looks."""
_FEWEST_AXES = 64
"""The fewest axes of a space. Spare ones let it notice unknown species and be taught."""
_ROUNDING_NOISE = 0.29
"""What rounding adds to each axis, in deviations within a species: under three bits a weight."""
_LEVELS = {"species": 15, "forms": 10, "outsiders": 6}
"""The largest whole number in a stored direction."""
_MOST_FORMS = 4
_FORMS_ALWAYS_KEPT = 24
"""How many forms any flora may keep. A large one keeps one for every two species."""
_LEAST_FORM_GAIN = 0.01
"""How far another form must raise the mean cosine of a species' leaves, to be worth its bytes."""
_FEWEST_LEAVES_FOR_FORMS = 10


class _Form(NamedTuple):
    """A further direction for a species, and how far it raises its leaves' mean cosine."""

    owner: int
    direction: Floats
    gain: float


def fit_embedding(
    examples: Examples, raw: Floats, name: str, most_axes: int, seen: Integers | None = None
) -> Arrays:
    """Returns the quantised arrays of a discriminant space.

    `raw` has a row of measurements for each example, or for each that `seen` marks True.
    """
    chosen = slice(None) if seen is None else seen
    species, originals = examples.species[chosen], examples.originals[chosen]
    trees = np.unique(examples.trees[chosen], return_inverse=True)[1]
    weights = tree_weights(trees)
    weights = (weights / weights.sum()).astype(np.float32)
    centre, spread = raw.mean(axis=0).astype(np.float16), _coarse(2 * raw.std(axis=0) + 0.01)
    values = np.tanh((raw - centre) / spread)

    means = group_means(values, species, weights, examples.species_count)
    within = _within_species(values - means[species], trees, weights, originals)
    present = np.bincount(species, minlength=len(means)) > 0
    listed = examples.listed_count
    # Outsiders teach what varies within a species, but the few axes go to the flora's own.
    own = means[:listed][present[:listed]]
    origin = own.mean(axis=0) * min(1.0, (len(own) - 1) / 8)
    between = scatter(own - origin, np.full(len(own), 1 / len(own)))
    within += _BETWEEN_WEIGHT * min(1.0, len(own) / 100) * between
    exact = _axes(own - origin, within, int(np.clip(len(own), _FEWEST_AXES, most_axes)))
    codes, gains = _quantised(exact, within)
    axes = codes * gains[:, None].astype(np.float32)

    directions = unit((means - origin) @ axes) * present[:, None]
    tree_counts = np.bincount(species[np.unique(trees, return_index=True)[1]], minlength=len(means))
    directions += _expected(directions, examples.names) / np.sqrt(tree_counts + ~present)[:, None]
    places = unit(values @ axes - origin @ axes)
    forms = [
        form
        for owner in range(listed)
        if (its := species == owner).any()
        for form in _forms(owner, directions[owner], places[its], weights[its], originals[its])
    ]
    forms = sorted(forms, key=lambda form: -form.gain)[: max(_FORMS_ALWAYS_KEPT, listed // 2)]
    rows = {
        "species": directions[:listed],
        "outsiders": directions[listed:],
        "forms": np.array([form.direction for form in forms]),
    }
    arrays = {
        "inputs": np.stack((centre, spread, gains)),
        "axes": codes,
        "origin": (origin @ axes).astype(np.float32),
        "form_owners": np.array([form.owner for form in forms], np.int32),
        **{part: as_directions(some, _LEVELS[part]) for part, some in rows.items() if len(some)},
    }
    return {f"{name}.{part}": array for part, array in arrays.items() if len(array)}


def _expected(directions: Floats, names: Sequence[str]) -> Floats:
    """Returns where each species should lie, from its characters and where the others lie.

    One tree is a poor sample of its species, so its direction is drawn towards this. It is a
    leave-one-out ridge regression, and zero for a species that the table of characters lacks.
    """
    from leafkey.botany.character_table import states_of  # Only training needs the table.

    expected = np.zeros_like(directions)
    rows = [at for at, name in enumerate(names) if directions[at].any() and states_of(name)]
    if len(rows) < _FEWEST_DESCRIBED:
        return expected
    design = np.array(
        [
            [
                (state in its) / (len(its) or 1)
                for character in _VISIBLE
                for its in [states.get(character, ())]
                for state in CHARACTERS[character].states
            ]
            for states in (states_of(names[at]) for at in rows)
        ]
    )
    design -= design.mean(axis=0)
    hat = design @ np.linalg.solve(
        design.T @ design + _CHARACTER_RIDGE * np.eye(design.shape[1]), design.T
    )
    own = np.diag(hat)[:, None]
    expected[rows] = (hat @ directions[rows] - own * directions[rows]) / (1 - own)
    return expected


def _coarse(values: Floats) -> Floats:
    """Returns the values as float16, with the last bits cleared since they would not compress."""
    return (values.astype(np.float16).view(np.uint16) & np.uint16(0xFFF0)).view(np.float16)


def _within_species(
    residuals: Floats, trees: Integers, weights: Floats, originals: Integers
) -> Floats:
    of_trees = scatter(group_means(residuals, trees, weights), np.bincount(trees, weights))
    within = scatter(residuals, weights) + _TREE_WEIGHT * of_trees
    # With fewer leaves than values, most of what the scatter says is chance.
    shrinkage = _SHRINKAGE * max(1.0, 5 * len(within) / max(1, int(originals.sum())))
    within[np.diag_indices_from(within)] += shrinkage * (np.diag(within) + 0.01)
    return within


def _axes(means: Floats, within: Floats, count: int) -> Floats:
    """Returns `count` axes by pairwise-weighted linear discriminant analysis.

    Each has unit spread within species, and those that part the species come first.
    """
    root = np.linalg.cholesky(within)
    whitened = np.linalg.solve(root, means.T).T
    # If axes must be dropped, keep those that part look-alikes: the rest are parted anyway.
    gram = whitened @ whitened.T
    closeness = 1 / (np.diag(gram) + np.diag(gram)[:, None] - 2 * gram + 1) ** 2
    np.fill_diagonal(closeness, 0)
    laplacian = np.diag(closeness.sum(axis=1)) - closeness
    span, _ = np.linalg.qr(whitened.T)
    placed = whitened @ span
    _, turn = np.linalg.eigh(placed.T @ laplacian @ placed)
    spare = root.T @ np.random.default_rng(0).normal(size=(len(within), count))
    basis, _ = np.linalg.qr(np.column_stack((span @ turn[:, ::-1], spare))[:, :count])
    axes: Floats = np.linalg.solve(root.T, basis)
    return axes


def _quantised(axes: Floats, covariance: Floats) -> tuple[Integers, Floats]:
    """Returns whole numbers and a gain for each row, by rounding with error feedback.

    The measurements are so correlated that later rows can make up for most of what rounding a row
    loses (the nearest-plane method, as in GPTQ: Frantar and others, 2023).
    """
    # Reversed, so that column j of the root says how rows before j stand in for row j.
    root = np.linalg.cholesky(covariance[::-1, ::-1])[::-1, ::-1]
    steps = _ROUNDING_NOISE * np.sqrt(12 / len(axes)) / np.diag(root)
    gains = _coarse(np.maximum(steps, np.abs(axes).max(axis=1) / 100))
    codes, errors = np.zeros(axes.shape, np.int8), np.zeros_like(axes)
    for row, (wanted, column) in enumerate(zip(axes, root.T.copy(), strict=True)):
        target = wanted + column[:row] @ errors[:row] / column[row]
        codes[row] = np.clip(np.rint(target / gains[row]), -127, 127)
        errors[row] = wanted - codes[row] * float(gains[row])
    return codes, gains


def _forms(
    owner: int, mean: Floats, places: Floats, weights: Floats, originals: Integers
) -> list[_Form]:
    """Returns more directions for a species whose leaves differ, by greedy spherical k-means."""
    seeds, forms = places[originals], list[_Form]()
    nearest, weights = places @ unit(mean), weights / weights.sum()
    while len(forms) < _MOST_FORMS and len(seeds) >= _FEWEST_LEAVES_FOR_FORMS:
        direction = seeds[(weights @ np.maximum(places @ seeds.T - nearest[:, None], 0)).argmax()]
        for _ in range(3):
            direction = unit((weights * (places @ direction > nearest)) @ places)
        nearer = np.maximum(nearest, places @ direction)
        if (gain := float(weights @ (nearer - nearest))) < _LEAST_FORM_GAIN:
            break
        forms.append(_Form(owner, direction, gain))
        nearest = nearer
    return forms
