"""The key, through `Recogniser.refine` and the shipped flora."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leafkey
from leafkey.botany.character_table import keyed_trees, shipped_table, states_of
from leafkey.botany.characters import CHARACTERS
from leafkey.botany.trees import tree_named
from leafkey.core.errors import UsageError
from leafkey.core.language import using
from leafkey.core.regions import REGIONS
from leafkey.recognition.belief import Evidence
from leafkey.recognition.identification import Identification, Status
from leafkey.specimens import draw_specimen
from leafkey.vision.leaf import Flaw


@pytest.fixture(scope="module")
def europe():
    return leafkey.Recogniser()


def torn_between(recogniser, *names, flaws=(), length_cm=None):
    """The answer for a picture that fits these species equally, and nothing else."""
    scores = np.array([0.0 if one.name in names else -12.0 for one in recogniser.flora.species])
    kinds = np.zeros(len(recogniser.refine(None, {}).belief.outcomes.kinds))
    evidence = Evidence(None, None, scores, -6.0, kinds, np.zeros(0), length_cm=length_cm)
    picture = Identification(Status.UNSURE, method="fused", flaws=flaws, evidence=evidence)
    return recogniser.refine(picture, {})


def walk(recogniser, found, name):
    """Every step of the key for someone who gives the tree's usual states."""
    steps = [recogniser.refine(found, {})]
    while question := steps[-1].question:
        state = states_of(name).get(question.id, ["unknown"])[0]
        steps.append(recogniser.refine(found, {**steps[-1].answers, question.id: state}))
    return steps


def chance(answer, name):
    return sum(one.probability for one in answer.candidates if one.species == name)


def test_the_twig_parts_a_maple_from_a_sweetgum_and_the_answer_says_so(europe):
    found = torn_between(europe, "Acer platanoides", "Liquidambar styraciflua")
    assert found.question.id == "arrangement"
    maple = europe.refine(found, {"arrangement": "opposite"})
    assert (maple.status, maple.candidates[0].species) == ("identified", "Acer platanoides")
    assert maple.decided_by == ("Leaves opposite, so not Sweetgum",)
    assert (maple.to_json()["answers"], maple.question) == ({"arrangement": "opposite"}, None)
    assert (found.status, found.answers) == ("unsure", {})


def test_a_wrong_answer_can_be_outweighed_or_taken_back(europe):
    found = torn_between(europe, "Acer platanoides", "Liquidambar styraciflua")
    wrong = europe.refine(found, {"arrangement": "alternate"})
    assert wrong.candidates[0].species == "Liquidambar styraciflua"
    outweighed = europe.refine(wrong, {**wrong.answers, "fruit": "winged", "sap": "milky"})
    assert outweighed.candidates[0].species == "Acer platanoides"
    assert europe.refine(outweighed, {}).candidates == found.candidates


@pytest.mark.parametrize(
    "name",
    ["Pinus sylvestris", "Picea abies", "Larix decidua", "Pseudotsuga menziesii", "Populus alba"],
)
def test_a_tree_with_no_pictures_is_reached_with_no_picture(europe, name):
    last = walk(europe, None, name)[-1]
    assert (last.candidates[0].species, last.method) == (name, "key")
    assert last.status == "identified" or last.genus == name.split()[0]


def test_the_picture_alone_never_offers_a_tree_that_only_the_table_knows(europe):
    held = {one.name for one in europe.flora.species}
    for recogniser in (europe, leafkey.Recogniser(region="nordic")):
        found = torn_between(recogniser, "Taxus baccata", length_cm=5.0)
        for answers in ({}, {"needles": "unknown"}, found.answers):
            assert {
                one.species for one in recogniser.refine(found, answers, 400).candidates
            } == held


def test_what_the_picture_shows_is_not_asked(europe):
    found = torn_between(europe, "Tilia cordata", "Tilia platyphyllos")
    asked = walk(europe, found, "Tilia cordata")[-1].answers
    assert asked and not {"kind", "form", "margin", "shape"} & set(asked)
    foliage = torn_between(europe, "Tilia cordata", flaws=(Flaw.BUSY_GROUND,))
    assert foliage.reason == "busy_ground"
    last = walk(europe, foliage, "Sambucus nigra")[-1]
    assert (last.status, last.candidates[0].species) == ("identified", "Sambucus nigra")


@pytest.mark.parametrize(
    "tree",
    [one for one, row in shipped_table().items() if row.is_irritant],
    ids=lambda tree: tree.name,
)
def test_nobody_at_a_tree_that_harms_the_skin_is_asked_to_crush_or_break_a_leaf(europe, tree):
    assert not {"smell", "sap"} & set(walk(europe, None, tree.name)[-1].answers)


def test_a_region_favours_its_common_trees_by_at_most_ten_times(europe):
    anywhere = {one.species: one.probability for one in europe.refine(None, {}, 400).candidates}
    assert len(anywhere) == len(keyed_trees()) >= 250
    for region in REGIONS:
        here = leafkey.Recogniser(region=region).refine(None, {}, 400).candidates
        odds = [one.probability / anywhere[one.species] for one in here]
        assert max(odds) / min(odds) == pytest.approx(10, rel=1e-4)
    pines = {"kind": "needles", "needles": "twos"}
    north, south = (
        leafkey.Recogniser(region=one).refine(None, pines, 400)
        for one in ("Nordic", "mediterranean")
    )
    assert chance(south, "Pinus halepensis") > 3 * chance(north, "Pinus halepensis")


def test_a_measured_length_answers_its_question_unless_a_person_overrules_it(europe):
    pair = "Buxus sempervirens", "Magnolia grandiflora"
    small = torn_between(europe, *pair, length_cm=2.5)
    assert (small.answers, small.candidates[0].species) == ({"length": "under_4"}, pair[0])
    assert europe.refine(small, {"length": "15_to_30"}).candidates[0].species == pair[1]
    just_over, just_under = (torn_between(europe, *pair, length_cm=cm) for cm in (4.05, 3.95))
    assert chance(just_over, pair[0]) == pytest.approx(chance(just_under, pair[0]), abs=0.02)


def test_a_taught_species_has_the_tables_characters_or_none(europe):
    def after(name, answers):
        species = (
            *europe.flora.species[:-1],
            replace(europe.flora.species[-1], name=name, taught=True),
        )
        taught = leafkey.Recogniser(replace(europe.flora, species=species))
        return chance(taught.refine(torn_between(taught, name, "Acer campestre"), answers), name)

    assert after("Zelkova serrata", {"arrangement": "opposite"}) < 0.1
    assert 0.2 < after("Gate tree", {"arrangement": "opposite"}) < 0.5


def test_a_sites_list_may_name_trees_that_only_the_key_knows():
    site = leafkey.Recogniser(only=["Quercus robur", "Pinus mugo"])
    assert (
        site.refine(None, {"kind": "needles", "needles": "twos"}).candidates[0].species
        == "Pinus mugo"
    )
    assert not chance(site.refine(None, {"fruit": "acorn"}, 400), "Quercus petraea")


def test_a_picture_with_no_leaf_leaves_it_to_the_answers(europe):
    blank = europe.identify(np.full((300, 400, 3), 240, np.uint8))
    assert (
        europe.refine(blank, {"fruit": "acorn"}).candidates
        == europe.refine(None, {"fruit": "acorn"}).candidates
    )


def test_a_question_speaks_the_language_in_which_it_is_shown(europe):
    question = europe.refine(None, {}).question
    with using("de"):
        german = question.to_json()
    assert german["text"] != question.text
    assert [one["id"] for one in german["options"]] == ["broad", "needles", "scales", "unknown"]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"colour": "red"}, "no character"),
        ({"sap": "red"}, "milky, clear, unknown"),
        ({"sap": None}, "sap cannot"),
        ([], "mapping"),
    ],
)
def test_a_wrong_answer_is_refused_with_the_choices(europe, answers, cause):
    with pytest.raises(UsageError, match=cause):
        europe.refine(None, answers)


def test_another_floras_answer_is_refused(europe):
    other = leafkey.Recogniser(leafkey.load_flora("kew")).identify(
        draw_specimen("Ilex aquifolium").picture
    )
    with pytest.raises(UsageError, match="another flora"):
        europe.refine(other, {})


ANSWERS = st.fixed_dictionaries(
    {},
    optional={name: st.sampled_from([*one.states, "unknown"]) for name, one in CHARACTERS.items()},
)


@given(ANSWERS)
def test_any_answers_in_any_order_give_one_belief_that_rules_nothing_out(europe, answers):
    forward, backward = (
        europe.refine(None, dict(pairs), 400)
        for pairs in (answers.items(), reversed(answers.items()))
    )
    chances = [one.probability for one in forward.candidates]
    assert min(chances) > 0 and sum(chances) < 1
    assert chances == pytest.approx([one.probability for one in backward.candidates], rel=1e-3)
    assert not forward.question or forward.question.id not in answers
    assert all(tree_named(one.species) for one in forward.candidates)
