"""`fused` on made-up measurements, in which each genus is a cluster of species."""

import numpy as np
import pytest

from leafkey.recognition.methods.calibration import UNKNOWN_SHARE, log_softmax
from leafkey.recognition.methods.fused import METHOD
from leafkey.recognition.methods.fused_training import fit_fused
from leafkey.recognition.methods.method import OTHER_CONIFER, Examples, TaughtLeaves
from leafkey.recognition.methods.open_set import unknown_kinds

BROADLEAVES = ["Acer", "Alnus", "Betula", "Prunus", "Quercus", "Salix", "Tilia", "Ulmus"]
CONIFERS = ["Abies", "Cedrus", "Picea", "Pinus"]
RNG = np.random.default_rng(0)
NEEDLES = RNG.normal(0, 1.2, 60)
GENERA = {genus: RNG.normal(0, 1, 60) for genus in BROADLEAVES}
GENERA |= {genus: NEEDLES + RNG.normal(0, 1, 60) for genus in [*CONIFERS, "Tsuga"]}


def leaves(genus, rng, count):
    """Of one new species of the genus."""
    species = GENERA[genus] + rng.normal(0, 0.6, 60)
    rows = (species + rng.normal(0, 0.4, (count, 60))).astype(np.float32)
    return [{"serration": row[:30], "shape": row[30:], "texture": row[:0]} for row in rows]


@pytest.fixture(scope="module")
def arrays():
    rng, genera = np.random.default_rng(1), np.repeat(BROADLEAVES + CONIFERS, 4).tolist()
    descriptions = [leaf for genus in genera for leaf in leaves(genus, rng, 12)]
    rows = np.arange(len(descriptions))
    names = [f"{genus} species{at}" for at, genus in enumerate(genera)]
    examples = Examples(descriptions, rows // 12, rows // 4, rows >= 0, names, outsiders=16)
    return fit_fused(examples, with_margin=False)


def likeliest_kind(arrays, scores):
    return unknown_kinds(arrays, "fused")[scores.unknown_kinds.argmax()]


@pytest.mark.parametrize("genus", ["Quercus", "Tilia", "Pinus"])
def test_an_unknown_species_is_placed_in_its_genus(arrays, genus):
    scores = METHOD.load(arrays)(leaves(genus, np.random.default_rng(2), 1)[0])
    assert len(scores.species) == 32
    assert np.exp(log_softmax(np.append(*scores[:2]))[-1]) > 2 * UNKNOWN_SHARE
    assert likeliest_kind(arrays, scores) == genus


def test_a_conifer_of_a_new_genus_is_a_conifer_until_it_is_taught(arrays):
    *lesson, new = leaves("Tsuga", np.random.default_rng(3), 6)
    assert likeliest_kind(arrays, METHOD.load(arrays)(new)) in (OTHER_CONIFER, *CONIFERS)
    taught = {**arrays, **METHOD.teach(arrays, TaughtLeaves(32, lesson, lesson, 1.0))}
    scores = METHOD.load(taught)(new)
    assert scores.species[32] == scores.species.max() > scores.unknown_species


def test_a_species_known_as_silhouettes_gains_nothing_from_an_odd_texture():
    """Two twins differ only in that one was photographed. A strange texture must not part them."""
    rng = np.random.default_rng(4)
    outlines, textures = rng.normal(0, 1, (8, 60)), rng.normal(0, 1, (8, 40))
    outlines[1] = outlines[0]

    def leaf(species, texture):
        row = (outlines[species] + rng.normal(0, 0.4, 60)).astype(np.float32)
        return {"serration": row[:30], "shape": row[30:], "texture": texture.astype(np.float32)}

    rows = np.arange(8 * 24)
    descriptions = [
        leaf(at, textures[at, :0] if at == 1 else textures[at] + rng.normal(0, 0.4, 40))
        for at in rows // 24
    ]
    fitted = fit_fused(Examples(descriptions, rows // 24, rows // 6, rows >= 0), with_margin=False)
    odd = [leaf(0, rng.normal(0, 3, 40)) for _ in range(40)]

    def lead_of_the_silhouette(arrays):
        return np.mean([np.diff(METHOD.load(arrays)(one).species[:2]) for one in odd])

    of_release_1_1 = {name: fitted[name] for name in fitted if name != "fused.imputes_surface"}
    assert abs(lead_of_the_silhouette(fitted)) < 0.5 < 2 < lead_of_the_silhouette(of_release_1_1)
