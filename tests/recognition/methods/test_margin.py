from dataclasses import replace

import numpy as np
import pytest

from leafkey import Recogniser
from leafkey.core.errors import FloraError
from leafkey.learning.dataset import read_dataset
from leafkey.learning.teaching import teach
from leafkey.learning.training.trainer import train
from leafkey.margin.distance import Weights
from leafkey.margin.motifs import LEVELS, VIEWS, Kind
from leafkey.margin.sequence import Attribute
from leafkey.presentation.explain.alignment import deciding_stretch
from leafkey.recognition.methods.margin_model import MarginModel, Stretch, read_motifs
from leafkey.specimens import draw_specimen
from leafkey.vision.descriptors.description import SYMBOLS, Subject
from leafkey.vision.leaf import OUTLINE_POINTS
from tests.margin import oracle

BIRCH = "Betula pendula"


@pytest.fixture(scope="module")
def flora(few_leaves):
    return train(read_dataset(few_leaves), "few", ["margin"])


def symbols_of(species):
    return SYMBOLS.measure(Subject(draw_specimen(species, 7).picture))


def first_name(flora, species):
    return Recogniser(flora).identify(draw_specimen(species, 7).picture).candidates[0].species


def test_new_leaves_are_named_by_their_margins_alone(flora):
    assert flora.methods == ("margin",)
    assert all(first_name(flora, one.name) == one.name for one in flora.species)


def test_a_taught_species_is_named_and_the_motifs_stay(flora):
    holly = "Ilex aquifolium"
    taught = teach(flora, holly, [draw_specimen(holly, seed).picture for seed in range(3)])
    assert [first_name(taught, name) for name in (holly, BIRCH)] == [holly, BIRCH]
    assert np.array_equal(taught.arrays["margin.motifs"], flora.arrays["margin.motifs"])


def test_each_likeness_is_the_oracles(flora):
    symbols = symbols_of(BIRCH)
    lowest, span = flora.arrays["margin.scaling"].astype(np.float32)
    expected = [
        oracle.motif_likeness(symbols, view, (lowest, 120 / span, -3.6), 8 * motifs[3])
        for view, motifs in zip(VIEWS, flora.arrays["margin.motifs"], strict=True)
    ]
    assert read_motifs(flora.arrays).likeness(symbols)[3::16].tolist() == expected


def test_a_flora_that_stores_edit_weights_keeps_the_papers_costs(flora):
    symbols, weights = symbols_of(BIRCH), Weights(36, 8, 36)
    arrays = {**flora.arrays, "margin.weights": np.float32(weights.as_tuple())}
    likeness = read_motifs(arrays).likeness(symbols).reshape(len(VIEWS), -1)
    lowest, span = flora.arrays["margin.scaling"].astype(float)
    scaled, teeth = ((symbols - lowest) / span).clip(0, 1), symbols[:, Attribute.SHARPNESS] > 0
    lobes = symbols[:, Attribute.SIZE] > -3.6
    kept = {Kind.TEETH: teeth, Kind.PITS: ~teeth, Kind.LOBES: lobes, Kind.ALL: True}
    for at, (kind, first, second) in enumerate(VIEWS):
        motif = flora.arrays["margin.motifs"][at, 3] / LEVELS
        sides = (scaled[kept[kind] & (symbols[:, Attribute.SIDE] == side)] for side in (0, 1))
        distances = [
            oracle.distance(side[:, [first, Attribute.SIZE, second]], motif, weights)
            for side in sides
        ]
        assert likeness[at, 3] ** 2 == pytest.approx(1 - np.mean(distances), abs=3e-4)


def test_a_mirrored_leaf_has_the_same_symbols_on_the_other_side():
    subject = Subject(draw_specimen("Quercus petraea", 7).picture)
    leaf = subject.leaf
    mirrored = replace(
        leaf,
        outline=np.roll(leaf.outline[::-1], 1, axis=0) * np.float32([-1, 1]),
        apex_index=OUTLINE_POINTS - leaf.apex_index,
    )
    own, other = SYMBOLS.measure(subject), SYMBOLS.measure(Subject.from_leaf(mirrored))
    assert own.shape[1] == len(Attribute)
    for side in (0, 1):
        expected, found = own[own[:, 0] == side, 1:], other[other[:, 0] != side, 1:]
        np.testing.assert_allclose(found, expected, atol=0.01)


@pytest.mark.parametrize("start", [0.125, 0.5])
@pytest.mark.parametrize("on_right", [False, True])
def test_the_only_toothed_stretch_is_the_one_that_decides(flora, on_right, start):
    stretch, symbols = Stretch(on_right, start, start + 0.25), symbols_of(BIRCH)
    model = MarginModel(flora.arrays)

    def count_teeth(description):
        return np.array([np.count_nonzero(stretch.holds(description[SYMBOLS.name])), 0])

    model.cosines = count_teeth
    assert model.deciding_stretch(symbols, 0, 1) == stretch
    assert model.deciding_stretch(symbols, 1, 0) is None


def test_why_marks_a_quarter_of_one_side(flora):
    answer = Recogniser(flora).identify(draw_specimen(BIRCH, 7).picture)
    points, sentence = deciding_stretch(flora, answer)
    apex = answer.outline[0].apex_index
    side = apex if points[1] < apex else OUTLINE_POINTS - apex
    assert len(points) == pytest.approx(side / 4, abs=2)
    assert apex not in points[1:-1]
    assert "marked stretch" in sentence
    assert deciding_stretch(flora, replace(answer, candidates=answer.candidates[1::-1])) is None
    assert deciding_stretch(flora, replace(answer, method="folia")) is None


@pytest.mark.parametrize("name", ["views", "scaling", "motifs", "axes"])
def test_damaged_arrays_are_refused(flora, name):
    array = flora.arrays[f"margin.{name}"]
    for damaged in (array[:-1], *([array + 200] if array.dtype == np.uint8 else [])):
        with pytest.raises(FloraError):
            MarginModel({**flora.arrays, f"margin.{name}": damaged})
