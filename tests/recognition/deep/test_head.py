"""The head's arithmetic, on made-up embeddings."""

import numpy as np
import pytest

from leafkey.core.errors import FloraError, NoLeafError
from leafkey.recognition.deep.method import METHOD
from leafkey.recognition.deep.network import EMBEDDING, LONE
from leafkey.recognition.methods.method import Examples, TaughtLeaves

WHOLE, ALONE = 0, 1
LEAFINESS, *SPECIES = np.random.default_rng(0).normal(size=(9, 384))


def picture(species, view=ALONE, seed=0):
    noise = np.random.default_rng((species, seed)).normal(size=384)
    return {EMBEDDING.name: LEAFINESS + SPECIES[species] + noise / 2, LONE.name: np.array([view])}


def fit(species_count, each, view=ALONE):
    species = np.repeat(np.arange(species_count), each)
    pictures = [picture(one, view, seed) for seed, one in enumerate(species, 1)]
    return METHOD.fit(Examples(pictures, species, np.arange(len(species)), species >= 0))


def best(arrays, description):
    return METHOD.load(arrays)(description).species.argmax()


def taught(arrays, at, pictures, share=1.0):
    return {**arrays, **METHOD.teach(arrays, TaughtLeaves(at, pictures, pictures, share))}


@pytest.fixture(scope="module")
def head():
    return fit(6, 4)


def test_one_picture_a_species_is_enough():
    arrays = fit(2, 1)
    assert [best(arrays, picture(species)) for species in (0, 1)] == [0, 1]


def test_a_view_that_was_never_trained_borrows_the_other(head):
    assert [best(head, picture(species, WHOLE)) for species in range(6)] == list(range(6))


def test_what_is_like_no_leaf_is_refused(head):
    with pytest.raises(NoLeafError):
        best(head, {EMBEDDING.name: SPECIES[7], LONE.name: np.array([WHOLE])})


@pytest.mark.parametrize("view", [WHOLE, ALONE])
def test_a_new_species_is_learnt_and_the_rest_are_kept(head, view):
    after = taught(head, 6, [picture(6, view, seed) for seed in (1, 2)])
    assert [best(after, picture(species)) for species in range(7)] == list(range(7))
    assert np.array_equal(after["deep.means"][:, :6], head["deep.means"])


def test_more_leaves_blend_into_their_own_view_only(head):
    before = head["deep.means"].astype(float)
    leaf = picture(6)
    new = leaf[EMBEDDING.name] / np.linalg.norm(leaf[EMBEDDING.name])
    blended = taught(head, 2, [leaf], share=0.25)["deep.means"]
    assert np.allclose(blended[ALONE, 2], 0.75 * before[ALONE, 2] + 0.25 * new, atol=1e-3)
    assert not blended[WHOLE].any()
    filled = taught(head, 2, [picture(6, WHOLE)], share=0.25)["deep.means"]
    assert np.allclose(filled[WHOLE, 2], new, atol=1e-3)
    assert np.allclose(filled[ALONE], before[ALONE], atol=1e-3)


def test_any_array_of_the_wrong_shape_is_damage(head):
    for name, array in head.items():
        with pytest.raises(FloraError, match="damaged"):
            METHOD.load({**head, name: array[..., :-1]})
