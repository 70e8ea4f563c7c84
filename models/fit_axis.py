"""Fits the weights that choose a stalkless leaf's axis: python -m models.fit_axis DATA [--score]

DATA is the folder that holds the labelled sets. The table that is printed replaces the one in
leafkey/vision/segmentation/landmarks.py. With --score, the weights now there are measured on the
other sets.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from leafkey import read_picture
from leafkey.core.arrays import Floats
from leafkey.core.errors import NoLeafError
from leafkey.learning.dataset import Sample, read_dataset
from leafkey.vision.curves import Curve, area, as_curve, as_points
from leafkey.vision.leaf import Leaf
from leafkey.vision.segmentation.landmarks import AXIS_WEIGHTS, candidate_axes, orient
from leafkey.vision.segmentation.outline import Silhouette, trace_silhouette
from leafkey.vision.segmentation.petiole import find_stalk
from leafkey.vision.segmentation.segment import find_leaf

_SIDE = 600
"""The side of the redrawn blade in pixels, which is about the size at which pictures are traced."""
_BORDER = 12
_LEAST_LENGTH = 4
"""The least length of a petiole that is trusted to show the base, in its own widths."""
_THINNEST = 0.028
"""The least width that a petiole counts as having, over the root of the blade's area."""


@dataclass(frozen=True, eq=False)
class StalklessLeaf:
    silhouette: Silhouette
    base: complex
    apex: complex

    def errors(self, bases: Curve, apexes: Curve) -> tuple[Floats, Floats]:
        """How far each base and each apex is from the true one, in blade lengths."""
        length = abs(self.apex - self.base)
        return np.abs(bases - self.base) / length, np.abs(apexes - self.apex) / length


def has_clear_petiole(leaf: Leaf) -> bool:
    """Whether the picture is flawless, and the petiole too long and thin to be anything else."""
    if leaf.flaws or len(leaf.petiole) < 3:
        return False
    length, width = _petiole_size(leaf)
    thinnest = _THINNEST * abs(area(as_curve(leaf.outline))) ** 0.5
    return bool(length >= _LEAST_LENGTH * max(width, thinnest))


def cut_petiole(leaf: Leaf, stub: float, angle: float) -> StalklessLeaf:
    """The leaf traced again with `stub` widths of its petiole left, turned by `angle` radians."""
    blade = as_curve(leaf.outline if leaf.fine_outline is None else leaf.fine_outline)
    petiole, (base, apex) = as_curve(leaf.petiole), as_curve(np.array([leaf.base, leaf.apex]))
    _, width = _petiole_size(leaf)
    if stub:
        edge = np.concatenate((blade[1:], petiole[np.abs(petiole - base) <= (stub + 0.5) * width]))
    else:
        # The petiole's flared top goes too, or it would mark the base.
        clear = np.flatnonzero(np.abs(blade - base) > 1.5 * width)
        edge = blade[clear[0] : clear[-1] + 1]
        base = (edge[0] + edge[-1]) / 2

    turned = np.append(edge, (base, apex)) * np.exp(1j * angle)
    turned -= complex(turned.real.min(), turned.imag.min())
    placed = turned * _SIDE / max(turned.real.max(), turned.imag.max()) + _BORDER * (1 + 1j)
    cover = np.zeros((_SIDE + 2 * _BORDER,) * 2, np.uint8)
    ring = np.rint(as_points(placed[:-2]) * 16).astype(np.int32)
    cv2.fillPoly(cover, [ring], (255,), cv2.LINE_AA, shift=4)
    return StalklessLeaf(trace_silhouette(cover), placed[-2], placed[-1])


def _petiole_size(leaf: Leaf) -> tuple[float, float]:
    """The petiole's straight length and mean width, in pixels."""
    length = float(np.hypot(*(leaf.petiole - leaf.base).T).max())
    return length, abs(area(as_curve(leaf.petiole))) / length


SEED = 0
FITTED = ("plantleaves", "swedish", "leafsnap-small", "more-trees")
HELD_OUT = ("plantleaves", "kew100", "leafsnap-field", "leafsnap-more", "coloured-paper")
"""The collections that test the fit. Of plantleaves, the rows without a fold are fitted to."""
PER_SPECIES, PER_PALMATE_SPECIES = 12, 36
LONGEST_STUB = 3
"""The longest stub that is left on a cut leaf, in petiole widths."""
RIGHT_BASE = 0.1
"""The greatest error of a base that counts as found, in blade lengths."""
RIDGE = 5
"""The penalty on the weights of signs scaled to unit deviation."""

# Model-labelled. A conifer's shoot has no petiole to show its base.
PALMATE_GENERA = {"Acer", "Ficus", "Liquidambar", "Platanus"}
OTHER_MAPLES = {"Acer ginnala", "Acer griseum", "Acer negundo"}
CONIFERS = {"Abies", "Cedrus", "Chamaecyparis", "Cryptomeria", "Metasequoia"}
CONIFERS |= {"Picea", "Pinus", "Taxodium", "Taxus", "Tsuga"}


def is_palmate(species: str) -> bool:
    return species.split()[0] in PALMATE_GENERA and species not in OTHER_MAPLES


def samples(data: Path, held_out: bool) -> Iterator[Sample]:
    """Plain-ground pictures of broad leaves, evenly spread through each species of each set."""
    for name in HELD_OUT if held_out else FITTED:
        by_species = defaultdict(list)
        for sample in read_dataset(data / name).samples:
            wanted = name != "plantleaves" or (sample.fold is not None) == held_out
            if wanted and sample.kind != "photograph" and sample.species.split()[0] not in CONIFERS:
                by_species[sample.species].append(sample)
        for species, pictures in by_species.items():
            count = min(len(pictures), PER_PALMATE_SPECIES if is_palmate(species) else PER_SPECIES)
            yield from (pictures[at * len(pictures) // count] for at in range(count))


def stalkless_leaves(data: Path, held_out: bool) -> Iterator[tuple[str, str, StalklessLeaf]]:
    """Each leaf with a clear petiole, twice: its species, `flush` or `stub`, and the cut leaf."""
    rng = np.random.default_rng(SEED)
    for sample in samples(data, held_out):
        stub, *angles = rng.uniform(0, (LONGEST_STUB, 2 * np.pi, 2 * np.pi))
        try:
            leaf = find_leaf(read_picture(sample.path))
        except NoLeafError:
            continue
        if has_clear_petiole(leaf):
            yield sample.species, "flush", cut_petiole(leaf, 0, angles[0])
            yield sample.species, "stub", cut_petiole(leaf, stub, angles[1])


def example(leaf: StalklessLeaf) -> tuple[Floats, Floats] | None:
    """The signs by candidate axis, sign and blade form, and how right each axis is, from 0 to 1.

    None if there is nothing to choose, or nothing right to choose.
    """
    edge = leaf.silhouette.edge
    if not (axes := candidate_axes(edge, find_stalk(edge, leaf.silhouette.thickness))):
        return None
    base_errors, apex_errors = leaf.errors(axes.bases, axes.apexes)
    rightness = np.exp(-((base_errors / 0.06) ** 2) - (apex_errors / 0.15) ** 2)
    signs = np.array([axes.signs[name] for name in AXIS_WEIGHTS]).T
    return (signs[:, :, None] * axes.form, rightness) if rightness.max() > 0.1 else None


def fit(examples: list[tuple[Floats, Floats]], unlobed: Floats) -> Floats:
    """Weights by sign and blade form: ridge softmax regression over each leaf's axes.

    The weights of `unlobed` blades are given, not fitted. Cut leaves are mostly of species with
    long petioles and drawn-out tips, so they teach that a tapering end is the apex. That turns
    olive and oleander upside down.
    """
    counts = [len(rightness) for _, rightness in examples]
    starts = np.cumsum([0, *counts[:-1]])
    rightness = np.concatenate([each for _, each in examples])
    signs = np.concatenate([each - each.mean(axis=0) for each, _ in examples])
    deviations = signs.sum(axis=2).std(axis=0)[:, None]
    given = signs[:, :, 0] @ unlobed
    scaled = (signs[:, :, 1:] / deviations).reshape(len(signs), -1)

    def shares(odds: Floats) -> Floats:
        within_leaf: Floats = odds / np.repeat(np.add.reduceat(odds, starts), counts)
        return within_leaf

    weights = np.zeros(scaled.shape[1])
    for _ in range(200):
        odds = np.exp(given + scaled @ weights)
        chances = shares(odds)
        gradient = (chances - shares(odds * rightness)) @ scaled + RIDGE * weights
        weighted = scaled * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        hessian = weighted.T @ scaled - means.T @ means + RIDGE * np.eye(len(weights))
        step = np.linalg.solve(hessian, gradient)
        # Whole Newton steps overshoot while the chances are far from right.
        weights -= step / max(1, np.linalg.norm(step))
        if np.abs(step).max() < 1e-5:
            return np.column_stack((unlobed, weights.reshape(-1, 2) / deviations))
    raise RuntimeError("the fit did not converge")


def print_weights(data: Path) -> None:
    examples = [each for *_, leaf in stalkless_leaves(data, False) if (each := example(leaf))]
    weights = fit(examples, np.array([row[0] for row in AXIS_WEIGHTS.values()]))
    print(f"# From {len(examples)} cut leaves.\nAXIS_WEIGHTS = {{")
    for name, row in zip(AXIS_WEIGHTS, weights, strict=True):
        print(f'    "{name}": {tuple(row.round(2).tolist())},')
    print("}")


def print_scores(data: Path) -> None:
    outcomes = defaultdict(list)
    for species, cut, leaf in stalkless_leaves(data, True):
        edge = leaf.silhouette.edge
        blade, apex, petiole = orient(edge, find_stalk(edge, leaf.silhouette.thickness))
        found = bool(leaf.errors(blade[0], blade[apex])[0] < RIGHT_BASE)
        group = "palmate" if is_palmate(species) else "other"
        outcomes[f"{group}, {cut}"].append((found, petiole is not None and not found))
    print("leaves          count  base found  false petiole")
    for group, rows in sorted(outcomes.items()):
        right, false = np.mean(rows, axis=0)
        print(f"{group:15} {len(rows):5}  {right:10.3f}  {false:13.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--score", action="store_true")
    arguments = parser.parse_args()
    (print_scores if arguments.score else print_weights)(arguments.data)
