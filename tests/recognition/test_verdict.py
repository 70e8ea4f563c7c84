"""The belief and the rule, on made-up evidence."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafkey.core.errors import FloraError
from leafkey.recognition.belief import BeliefModel, Evidence
from leafkey.recognition.flora.flora import Flora, Species
from leafkey.recognition.limits import Limits
from leafkey.recognition.methods.method import OTHER_CONIFER, OTHER_TREE
from leafkey.recognition.verdict import decide
from leafkey.vision.leaf import Flaw

NAMES = ("Quercus petraea", "Quercus pubescens", "Fagus sylvatica")
GENERA = ("Carya", "Fagus", "Picea", "Pinus", "Quercus")
ARRAYS = {"genera.names": np.frombuffer("\n".join(GENERA).encode(), np.uint8)}
FLORA = Flora("three", tuple(map(Species, NAMES)), ("fused",), {}, ARRAYS)


def evidence(*chances, kinds=None):
    shares = [
        (kinds or {OTHER_TREE: 1}).get(kind, 1e-6) for kind in (*GENERA, OTHER_CONIFER, OTHER_TREE)
    ]
    return Evidence(
        None, None, np.log(chances[:-1]), np.log(chances[-1]), np.log(shares), np.zeros(0)
    )


def answer(*chances, flaws=(), only=(), kinds=None, flora=FLORA):
    model = BeliefModel(flora, "fused", only)
    return decide(model.weigh(evidence(*chances, kinds=kinds), flaws, {}), "fused", 5)


def test_a_clear_winner_is_named():
    named = answer(0.03, 0.9, 0.05, 0.02)
    assert (named.status, named.message, named.reason, named.question) == (
        "identified",
        "",
        None,
        None,
    )
    assert [one.species for one in named.candidates] == [NAMES[1], NAMES[2], NAMES[0]]
    assert [one.probability for one in named.candidates] == pytest.approx([0.9, 0.05, 0.03])


@pytest.mark.parametrize(
    ("chances", "reason", "genus"),
    [
        ((0.5, 0.44, 0.04, 0.02), "genus_only", "Quercus"),
        ((0.5, 0.04, 0.44, 0.02), "close_call", None),
        ((0.86, 0.01, 0.01, 0.12), "close_call", None),
        ((0.36, 0.01, 0.01, 0.62), "unknown_species", None),
    ],
)
def test_each_doubt_has_its_code_and_shows_the_probabilities_as_they_are(chances, reason, genus):
    unsure = answer(*chances)
    assert (unsure.status, unsure.reason, unsure.genus) == ("unsure", reason, genus)
    assert unsure.candidates[0].probability == pytest.approx(chances[0])
    assert unsure.to_json()["question"]["options"][-1]["id"] == "unknown"


def test_a_floras_own_limits_decide():
    wary = replace(FLORA, arrays={**ARRAYS, **Limits(unknown_cost=60).as_arrays("fused")})
    assert answer(0.03, 0.9, 0.05, 0.02, flora=wary).status == "unsure"
    broken = replace(FLORA, arrays={**ARRAYS, **Limits(known_cost=np.nan).as_arrays("fused")})
    with pytest.raises(FloraError, match="damaged"):
        BeliefModel(broken, "fused")


def test_a_flaw_withholds_the_name_and_says_what_to_change():
    line = answer(0.99, 0.004, 0.004, 0.002, flaws=(Flaw.CUT_OFF,)).to_json()
    assert (line["status"], line["message"]) == ("unsure", "Fit the whole leaf in view")
    assert (line["reason"], line["flaws"]) == ("cut_off", ["cut_off"])


def test_a_doubtful_outline_counts_for_little():
    foliage = answer(0.99, 0.004, 0.004, 0.002, flaws=(Flaw.BUSY_GROUND,))
    assert foliage.candidates[0].probability < 0.25


def test_a_site_list_settles_a_close_call_but_not_a_leaf_from_elsewhere():
    site = NAMES[1:]
    close_call = answer(0.3, 0.68, 0.01, 0.01, only=site)
    assert close_call.status == "identified"
    assert [one.species for one in close_call.candidates] == list(site)
    assert answer(0.98, 0.018, 0.001, 0.001, only=site).status == "unsure"
    for names in (["Acer"], ["Pinus nigra"], [NAMES[0], "Acer"]):
        with pytest.raises(FloraError, match=names[-1]):
            BeliefModel(FLORA, "fused", names)


def test_unticking_one_species_leaves_the_doubt_of_relatives():
    many = [*NAMES, *(f"Acer species{at}" for at in range(100))]
    flora = replace(FLORA, species=tuple(map(Species, many)))
    chances = (0.88, *[1e-4] * 102, 0.11)
    for only in ((), many[:-1]):
        doubted = answer(*chances, kinds={"Quercus": 1}, flora=flora, only=only)
        assert (doubted.status, doubted.genus) == ("unsure", "Quercus")


def pooled(*leaves):
    model = BeliefModel(FLORA, "fused")
    return decide(model.weigh(model.pooled(leaves), (), {}), "fused", 5)


def test_agreeing_leaves_add_confidence_but_less_than_independent_ones_would():
    independent = 0.6**3 / (0.6**3 + 0.3**3 + 2 * 0.05**3)
    together = pooled(*[evidence(0.6, 0.3, 0.05, 0.05)] * 3)
    assert 0.65 < together.candidates[0].probability < independent


@pytest.mark.parametrize("count", [2, 5, 50])
def test_more_leaves_of_an_unknown_relative_never_name_the_wrong_species(count):
    together = pooled(*[evidence(0.85, 0.005, 0.005, 0.14, kinds={"Quercus": 1})] * count)
    assert (together.status, together.genus) == ("unsure", "Quercus")
    assert together.candidates[0].probability <= 0.86


def test_an_unknown_oak_is_an_oak_with_the_genus_s_own_probability():
    oak = answer(0.35, 0.2, 0.05, 0.4, kinds={"Quercus": 0.95, OTHER_TREE: 0.05})
    assert (oak.reason, oak.genus) == ("genus_only", "Quercus")
    assert oak.genus_probability == pytest.approx(0.93, abs=1e-4)


def test_a_genus_is_not_given_for_a_mere_lack_of_other_candidates():
    assert (
        answer(0.001, 0.001, 0.001, 0.997, kinds={"Quercus": 0.87, OTHER_TREE: 0.13}).genus is None
    )
    assert answer(0.01, 0.01, 0.01, 0.97, kinds={"Carya": 1}).genus == "Carya"
    assert answer(0.01, 0.01, 0.01, 0.97, kinds={OTHER_TREE: 1}).genus is None


@pytest.mark.parametrize("genus", ["Quercus", "Pinus"])
def test_a_plant_unlike_every_tree_gets_no_genus_and_is_no_conifer(genus):
    limits = Limits(genus_likeness=0.55, conifer_likeness=0.4).as_arrays("fused")
    model = BeliefModel(replace(FLORA, arrays={**ARRAYS, **limits}), "fused")
    like = evidence(0.01, 0.01, 0.01, 0.97, kinds={genus: 1})
    assert decide(model.weigh(like, (), {}), "", 1).genus == genus
    unlike = decide(model.weigh(replace(like, likeness=0.35), (), {}), "", 1)
    assert (unlike.reason, unlike.genus) == ("unknown_species", None)


@pytest.mark.parametrize(
    ("kinds", "flaws", "reason", "genus"),
    [
        ({"Pinus": 0.99, OTHER_CONIFER: 0.01}, (), "conifer", "Pinus"),
        ({"Pinus": 0.3, "Picea": 0.3, OTHER_CONIFER: 0.4}, (), "conifer", None),
        ({"Pinus": 0.4, OTHER_TREE: 0.6}, (), "unknown_species", None),
        ({"Pinus": 1}, (Flaw.TOO_SMALL,), "conifer", None),
        ({"Pinus": 1}, (Flaw.NOT_A_LEAF,), "not_a_leaf", None),
    ],
)
def test_a_conifer_is_told_to_be_one(kinds, flaws, reason, genus):
    conifer = answer(0.1, 0.01, 0.01, 0.88, kinds=kinds, flaws=flaws)
    assert (conifer.status, conifer.reason, conifer.genus) == ("unsure", reason, genus)


def test_a_close_call_between_a_flora_s_own_pines_gives_their_genus():
    pines = replace(FLORA, species=tuple(map(Species, ("Pinus nigra", "Pinus mugo", NAMES[2]))))
    close_call = answer(0.5, 0.48, 0.01, 0.01, kinds={"Pinus": 1}, flora=pines)
    assert (close_call.reason, close_call.genus) == ("genus_only", "Pinus")


CHANCES = st.lists(st.floats(-9, 0), min_size=4, max_size=4).map(np.exp)


@given(CHANCES)
def test_cant_tell_changes_nothing(chances):
    model, seen = BeliefModel(FLORA, "fused"), evidence(*chances, kinds={"Quercus": 1, "Pinus": 1})
    plain, asked = (decide(model.weigh(seen, (), one), "", 5) for one in ({}, {"fruit": "unknown"}))
    assert (asked.status, asked.reason, asked.genus) == (plain.status, plain.reason, plain.genus)
    assert [one.probability for one in asked.candidates] == pytest.approx(
        [one.probability for one in plain.candidates], rel=1e-3
    )


@given(CHANCES, st.sets(st.sampled_from(NAMES), min_size=1))
def test_a_site_list_never_lowers_a_listed_species_probability(chances, site):
    anywhere = {one.species: one.probability for one in answer(*chances).candidates}
    for one in answer(*chances, only=site).candidates:
        assert one.species in site and one.probability >= anywhere[one.species] * 0.9999
