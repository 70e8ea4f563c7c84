import io
from dataclasses import replace

import cv2
import pytest

from leafkey import Recogniser, load_flora, read_picture, save_flora, teach
from leafkey.core.errors import NoLeafError, UsageError
from leafkey.learning.described_leaves import LeafDescriber
from leafkey.learning.teaching import species_to_teach
from leafkey.specimens import SPECIMENS, draw_specimen
from leafkey.vision.segmentation.segment import find_leaf
from tests.vision import scenes
from tests.vision.composites import SOIL, gritty

MAPLE = "Acer platanoides"


def pictures(species, seeds):
    return [draw_specimen(species, seed).picture for seed in seeds]


def first(flora, picture, method=None):
    return Recogniser(flora, method).identify(picture).candidates[0].species


@pytest.fixture(scope="module")
def kew():
    return load_flora("kew")


@pytest.fixture(scope="module")
def taught(kew):
    return teach(kew, "Robinia_pseudoacacia", pictures("Robinia pseudoacacia", range(3)), "Locust")


@pytest.mark.parametrize("method", ["fused", "folia", "lms-median"])
def test_every_method_learns_the_new_species(taught, method):
    assert first(taught, *pictures("Robinia pseudoacacia", [9]), method) == "Robinia pseudoacacia"


def test_the_new_species_is_recorded_and_can_be_drawn(kew, taught):
    new = taught.species[-1]
    assert (new.name, new.common_name, new.leaves, new.taught) == (
        "Robinia pseudoacacia",
        "Locust",
        3,
        True,
    )
    assert len(taught.portraits) == len(taught.medians) == len(kew.species) + 1
    assert taught.portraits[-1].typical.compound


def test_teaching_takes_the_pictures_that_identifying_takes(kew):
    grey = pictures(MAPLE, [0])[0][..., 0]
    new = teach(kew, "Maple", [grey], " Norway\nMaple ").species[-1]
    assert (new.leaves, new.common_name) == (1, "Norway Maple")
    with pytest.raises(UsageError, match="read_picture"):
        teach(kew, "Maple", ["maple.jpg"])


def test_a_site_is_any_iterable_of_names_but_not_one_bare_name(kew):
    name = kew.species[0].name
    answer = Recogniser(kew, only=iter([name])).identify(*pictures(MAPLE, [0]))
    assert [one.species for one in answer.candidates] == [name]
    with pytest.raises(UsageError, match="collection"):
        Recogniser(kew, only=name)


def test_the_starting_flora_and_its_species_scores_are_unchanged(kew, taught):
    assert kew.identity == load_flora("kew").identity != taught.identity
    picture = pictures(MAPLE, [4])[0]
    before, after = (Recogniser(flora).identify(picture).evidence.scores for flora in (kew, taught))
    assert after[:-1] == pytest.approx(before, abs=1e-3)


def test_more_leaves_of_a_known_species_raise_its_score():
    europe, laurel = load_flora("europe"), "Laurus nobilis"
    more = teach(europe, " laurus  NOBILIS ", pictures(laurel, range(3)))
    at, picture = europe.index(laurel), pictures(laurel, [9])[0]
    before, after = (
        Recogniser(flora).identify(picture).evidence.scores for flora in (europe, more)
    )
    assert len(more.species) == len(europe.species)
    assert more.species[at].leaves == europe.species[at].leaves + 3
    assert after[at] > before[at] + 1


def test_a_species_taught_from_silhouettes_is_known_in_photos(drawn_flora):
    hands = [scenes.hand(seed) for seed in (0, 2, 4)]
    shadows = [
        (
            (hand.max(axis=2, keepdims=True) - hand.min(axis=2, keepdims=True) < 25)
            * (255, 255, 255)
        ).astype("u1")
        for hand in hands
    ]
    flora = teach(drawn_flora, "Glove", shadows)
    assert not flora.arrays["surface.species"][-1].any()
    assert first(flora, scenes.hand(6)) == "Glove"
    assert [first(flora, *pictures(species, [9])) for species in SPECIMENS] == list(SPECIMENS)


def test_a_taught_species_survives_a_change_of_descriptors(taught, tmp_path):
    junk = {name: array[::-1] for name, array in taught.arrays.items()}
    save_flora(
        replace(taught, descriptor_versions={"shape": 0}, arrays=junk), tmp_path / "old.flora"
    )
    renewed = load_flora(tmp_path / "old.flora")
    assert renewed.species == taught.species
    assert first(renewed, *pictures("Robinia pseudoacacia", [9])) == "Robinia pseudoacacia"


def reopened_later(flora, tmp_path):
    save_flora(replace(flora, descriptor_versions={"shape": 0}), tmp_path / "old.flora")
    return load_flora(tmp_path / "old.flora")


def test_a_kept_leaf_that_is_no_longer_found_is_passed_over_but_kept(taught, tmp_path):
    blank = taught.kept[0]._replace(jpeg=cv2.imencode(".jpg", scenes.paper())[1].tobytes())
    renewed = reopened_later(replace(taught, kept=(blank, *taught.kept[1:])), tmp_path)
    assert renewed.kept == (blank, *taught.kept[1:])
    assert first(renewed, *pictures("Robinia pseudoacacia", [9])) == "Robinia pseudoacacia"
    # With none left, the species must not quietly vanish.
    assert reopened_later(replace(taught, kept=(blank,)), tmp_path).species == taught.species


def test_a_users_flora_is_never_swapped_for_the_shipped_one_of_its_name(kew, tmp_path):
    own = replace(kew, sources=("My own leaves",))
    reopened = reopened_later(teach(own, "Maple", pictures(MAPLE, [0])), tmp_path)
    assert reopened.sources == own.sources


def test_a_leaf_on_a_natural_ground_is_kept_so_that_it_can_be_found_again(kew):
    picture = draw_specimen(MAPLE, ground=gritty(SOIL)).picture
    kept = read_picture(io.BytesIO(teach(kew, "Maple", [picture]).kept[0].jpeg))
    assert find_leaf(kept).length == pytest.approx(find_leaf(picture).length, rel=0.05)


@pytest.fixture
def every_outline_in_doubt(monkeypatch):
    monkeypatch.setattr("leafkey.vision.segmentation.segment.is_in_doubt", lambda *_cells: True)


def test_a_doubtful_outline_is_refused(kew, every_outline_in_doubt):
    with pytest.raises(NoLeafError, match=r"picture 1: .* too doubtful .* Hold a card"):
        teach(kew, "Maple", pictures(MAPLE, [0]))


def test_a_stored_lesson_is_learnt_from_whatever_can_still_be_used(kew, every_outline_in_doubt):
    assert len(list(LeafDescriber(kew).again([*pictures(MAPLE, [0, 1]), scenes.paper()]))) == 2


@pytest.mark.parametrize(
    ("typed", "name", "is_new"),
    [
        ("Fagus sylvatica L.", "Fagus sylvatica", False),
        ("Holm Oak", "Quercus ilex", False),
        ("Ilex aquifolium_Holly", "Ilex aquifolium", False),
        ("Fagus sylvatica 'Asplenifolia'", "Fagus sylvatica 'Asplenifolia'", True),
        ("Davidia involucrata Baill.", "Davidia involucrata", True),
        ("Oak", "Oak", True),
        ("Fagus sylvatica Purpurea", "Fagus sylvatica Purpurea", True),
        ("Acer campestre (gate)", "Acer campestre (gate)", True),
        ("Copper Beech", "Copper Beech", True),
    ],
)
def test_a_typed_name_finds_its_species(typed, name, is_new):
    species = species_to_teach(typed, load_flora("europe").species)
    assert (species.name, species.taught) == (name, is_new)


def test_the_same_pictures_again_change_nothing(taught):
    again = teach(taught, "Locust", pictures("Robinia pseudoacacia", [0]))
    assert again.identity == taught.identity


def test_a_taught_species_that_the_shipped_flora_has_gained_merges_with_it(kew, taught, tmp_path):
    *trained, new = taught.species
    gained = trained.pop()
    older = replace(
        taught,
        species=(*trained, replace(new, name=gained.name.lower())),
        kept=(taught.kept[0]._replace(species=gained.name.lower()),),
    )
    save_flora(older, tmp_path / "older.flora")
    merged = load_flora(tmp_path / "older.flora")
    assert [each.name for each in merged.species] == [each.name for each in kew.species]
    assert (merged.species[-1].leaves, merged.kept[0].species) == (gained.leaves + 1, gained.name)
    answer = Recogniser(merged, only=[gained.name.lower()]).identify(pictures(MAPLE, [0])[0])
    assert [one.species for one in answer.candidates] == [gained.name]


def test_a_species_taught_under_a_common_name_does_not_merge_on_upgrade(kew, taught, tmp_path):
    *trained, new = taught.species
    name = "Holly"
    assert species_to_teach(name, kew.species).name == "Ilex aquifolium"
    older = replace(
        taught,
        species=(*trained[:-1], replace(new, name=name)),
        kept=(taught.kept[0]._replace(species=name),),
    )
    save_flora(older, tmp_path / "older.flora")
    upgraded = load_flora(tmp_path / "older.flora")
    assert upgraded.species[:-1] == kew.species
    assert (upgraded.species[-1].name, upgraded.species[-1].leaves) == (name, 1)


def test_a_picture_without_a_leaf_is_named(kew):
    with pytest.raises(NoLeafError, match="picture 2"):
        teach(kew, MAPLE, [*pictures(MAPLE, [0]), scenes.paper()])


@pytest.mark.parametrize(("name", "count"), [(" ", 1), ("x" * 101, 1), (MAPLE, 0)])
def test_a_lesson_needs_a_name_and_a_picture(kew, name, count):
    with pytest.raises(UsageError):
        teach(kew, name, pictures(MAPLE, range(count)))
