"""Sparse codes of dense patches, max-pooled over the pyramid (ScSPM)."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.decomposition import MiniBatchDictionaryLearning
from sklearn.exceptions import ConvergenceWarning

from leafkey.core.arrays import Floats, Integers
from leafkey.recognition.methods.method import Arrays, stored, unit
from leafkey.recognition.published.lsis.ilbp import CODES, PATCH_SCALES, dense_patches
from leafkey.recognition.published.lsis.pyramid import COLUMNS, ROWS, as_bytes, cell_numbers, pool

ATOMS = 1024
PENALTY = 0.2
_AXES = 96
_STEPS = 12
_PICTURES, _PATCHES = 400, 8000
"""The most pictures and patches that the dictionary is learnt from."""
_BATCH, _SWEEPS = 512, 8


def sparse_codes(patches: Floats, atoms: Floats, overlaps: Floats, steps: int = _STEPS) -> Floats:
    """Returns the non-negative lasso, by greedy coordinate descent on all the patches at once.

    `overlaps` is `atoms @ atoms.T`, and the atoms have unit length.
    """
    slopes = patches @ atoms.T - np.float32(PENALTY)
    codes: Floats = np.zeros_like(slopes)
    rows = np.arange(len(patches))
    tried = np.empty((len(patches), steps), np.intp)
    for step in range(steps):
        # Only the steepest atom can be the best to raise, and only one in use can be lowered.
        tried[:, step] = slopes.argmax(axis=1)
        options = (rows[:, None], tried[:, : step + 1])
        moves = np.maximum(slopes[options], -codes[options])
        best = np.abs(moves).argmax(axis=1)
        atom, move = tried[rows, best], moves[rows, best]
        codes[rows, atom] += move
        change = overlaps[atom]
        change *= move[:, None]
        slopes -= change
    return codes


def fit_dictionary(greys: Sequence[Integers]) -> Arrays:
    """Returns a dictionary of atoms for the pictures' patches, with the axes that reduce them."""
    rng = np.random.default_rng(0)
    chosen = rng.permutation(len(greys))[:_PICTURES]
    grids = (dense_patches(greys[at]) for at in chosen)
    patches = np.concatenate(
        [rng.choice(grid.reshape(-1, grid.shape[2]), _PATCHES // len(chosen)) for grid in grids]
    )
    centre = patches.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(patches.T, dtype=np.float32))
    # Half-whitened, the patches give atoms that overlap little, so that few steps code them.
    axes = axes[:, -_AXES:] * (np.abs(variances[-_AXES:]) + 1e-6) ** -0.25
    reduced = rng.permutation(unit((patches - centre) @ axes))
    count = min(ATOMS, 8 * len(greys))
    learner = MiniBatchDictionaryLearning(
        count,
        alpha=PENALTY,
        fit_algorithm="cd",
        positive_code=True,
        dict_init=reduced[-count:],
        batch_size=_BATCH,
        max_iter=1,
        transform_max_iter=_SWEEPS,
        random_state=0,
    )
    with warnings.catch_warnings():
        # Rough codes teach as good a dictionary as exact ones, which take many times longer.
        warnings.simplefilter("ignore", ConvergenceWarning)
        atoms = learner.fit(reduced[: 6 * count]).components_
    arrays = {"scspm.centre": centre, "scspm.axes": axes, "scspm.atoms": atoms}
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def encoder(arrays: Arrays) -> Callable[[Integers], Integers]:
    """Returns a function from a grey picture to each atom's strongest use in each window."""
    axes = stored(arrays, "scspm.axes", len(PATCH_SCALES) * CODES, None).astype(np.float32)
    origin = stored(arrays, "scspm.centre", len(axes)) @ axes
    atoms = unit(stored(arrays, "scspm.atoms", None, axes.shape[1]))
    overlaps = atoms @ atoms.T

    def encode(grey: Integers) -> Integers:
        grid = dense_patches(grey)
        patches = unit(grid.reshape(-1, len(axes)) @ axes - origin)
        cells = cell_numbers(*grid.shape[:2]).ravel()
        codes = sparse_codes(patches, atoms, overlaps)
        peaks = [codes[cells == cell].max(axis=0, initial=0) for cell in range(ROWS * COLUMNS)]
        return as_bytes(pool(np.array(peaks), np.maximum).ravel())

    return encode
