"""Each classifier against scikit-learn's own, or against values worked by hand."""

import numpy as np
import pytest
from sklearn.decomposition import sparse_encode
from sklearn.preprocessing import MinMaxScaler, normalize
from sklearn.svm import SVC, LinearSVC

from leafkey.recognition.methods.method import Examples
from leafkey.recognition.published.lsis import sparse
from leafkey.recognition.published.lsis.linear import LinearModel, to_unit_range
from leafkey.recognition.published.outlines import sequences
from leafkey.recognition.published.outlines.vectors import Space
from leafkey.vision.descriptors.description import Descriptor


def examples_of(rows, species):
    count = len(rows)
    return Examples([{"x": row} for row in rows], species, np.arange(count), np.ones(count, bool))


def test_the_dual_solution_is_liblinears_on_the_papers_scaling():
    rng = np.random.default_rng(0)
    species = np.arange(60) % 4
    rows = (rng.integers(0, 150, (60, 5000)) + rng.integers(0, 60, (4, 5000))[species]).astype("u1")
    model = LinearModel("x", 2, to_unit_range, cost=2)
    arrays = dict(model.fit(rows[:40], examples_of(rows[:40], species[:40])))
    classifier = model.load(arrays, lambda row: row)
    ours = np.array([classifier(row).species for row in rows[40:]]) / arrays["x.calibration"][0]

    squares = rows.astype(float) ** 2
    scaled = normalize(MinMaxScaler((-1, 1)).fit(squares[:40]).transform(squares))
    # A large constant feature leaves liblinear's bias all but free, as ours is.
    theirs = LinearSVC(C=2, dual=False, intercept_scaling=30, tol=1e-8).fit(
        scaled[:40], species[:40]
    )
    assert ours == pytest.approx(theirs.decision_function(scaled[40:]), abs=0.01)


def test_sparse_codes_converge_on_the_lasso():
    rng = np.random.default_rng(0)
    atoms, patches = normalize(rng.normal(size=(60, 20))), normalize(rng.normal(size=(30, 20)))
    exact = sparse_encode(patches, atoms, algorithm="lasso_cd", alpha=0.2, positive=True)

    def loss(codes):
        return ((patches - codes @ atoms) ** 2).sum() / 2 + 0.2 * codes.sum()

    overlaps = atoms @ atoms.T
    assert sparse.sparse_codes(patches, atoms, overlaps, 1000) == pytest.approx(exact, abs=1e-3)
    assert loss(sparse.sparse_codes(patches, atoms, overlaps)) < 1.01 * loss(exact)


@pytest.mark.parametrize("count", [2, 5])
def test_votes_are_those_of_scikit_learns_pairwise_machines(count):
    rng = np.random.default_rng(0)
    points, species = rng.random((90, 2)), rng.permutation(60) % count
    kernel = np.exp(-30 * np.linalg.norm(points[:, None] - points[:60], axis=2))
    votes = sequences.pairwise_votes(*sequences.fit_one_against_one(kernel[:60], species), species)
    expected = np.zeros((30, count))
    for first, second in zip(*np.triu_indices(count, 1), strict=True):
        pair = np.flatnonzero(np.isin(species, (first, second)))
        duel = SVC(C=sequences.COST, kernel="precomputed", tol=1e-6)
        duel.fit(kernel[np.ix_(pair, pair)], species[pair])
        expected[np.arange(30), duel.predict(kernel[60:, pair])] += 1
    assert np.array(list(map(votes, kernel[60:]))) * (count - 1) == pytest.approx(expected)


def test_two_near_leaves_outvote_the_nearest():
    distances = np.array([0.1, 0.9, 0.2, 0.3, 0.8, 0.7])
    scores = sequences.neighbour_votes(distances, np.array([0, 2, 4]))
    assert scores == pytest.approx([1 - 0.1, 2 - 0.2, -0.7])


def test_an_average_and_a_nearest_leaf_can_disagree():
    rows = np.array([[0, 0], [8, 0], [0, 3], [0, 3]], np.float32)
    examples, space = examples_of(rows, np.array([0, 0, 1, 1])), Space(Descriptor("x", 1, len), 2)
    for method, distances in (
        (space.average_method((1, 0)), [4, 3]),
        (space.matching_method((1, 0)), [0, 3]),
    ):
        arrays = method.fit(examples)
        scores = method.load(arrays)({"x": rows[0]}).species
        assert -scores / arrays[f"{method.name}.calibration"][0] == pytest.approx(distances)
