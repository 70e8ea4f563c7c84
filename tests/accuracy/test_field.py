"""Floors under the shipped flora's figures, on pictures that it was not trained on."""

from random import Random

import numpy as np
import pytest

import leafkey
from leafkey.botany.trees import genus_of, tree_named
from leafkey.learning.dataset import read_dataset
from leafkey.learning.evaluation import key_trial
from tests.accuracy import measures, ranks


@pytest.fixture(scope="module")
def europe():
    return leafkey.Recogniser()


@pytest.fixture(scope="module")
def labelled(real_leaves, europe):
    return measures.labelled_answers(europe.flora, measures.field_photos(real_leaves))


def test_base_and_apex_hold_when_a_leaf_is_turned(real_leaves):
    assert np.mean(measures.landmark_drifts(real_leaves, every=4) <= 0.03) >= 0.95


def test_phone_photos_of_known_species(labelled, europe):
    sixty = [pair for pair in labelled if pair[0] in measures.FIRST_KNOWN]
    rates = ranks.rates(europe.flora.species, sixty)
    assert rates["known: top-1"] >= 0.68
    assert rates["known: top-5"] >= 0.93


@pytest.mark.parametrize("unticked", [None, "Acer opalus"])
def test_answers_are_honest_at_every_rank_with_a_site_list_or_without(labelled, europe, unticked):
    only = unticked and [one.name for one in europe.flora.species if one.name != unticked]
    site = leafkey.Recogniser(only=only)
    rates = ranks.rates(
        europe.flora.species, [(name, site.refine(one, {})) for name, one in labelled]
    )
    assert rates["known: named"] >= 0.18
    assert rates["known: right when named"] >= 0.95
    assert rates["known genus: right"] >= 0.3
    assert rates["known genus: wrong"] <= 0.03
    assert rates["unknown: named"] <= 0.05
    assert rates["unknown: wrong genus"] <= 0.05
    assert rates["conifer: told so"] >= 0.67
    assert rates["broadleaf: called a conifer"] <= 0.007


@pytest.mark.parametrize("count", [3, 5])
def test_more_leaves_of_an_unknown_tree_are_seldom_named(labelled, europe, count):
    held = {one.name for one in europe.flora.species}
    unknown = [answer for name, answer in labelled if name not in held]
    # Each species has 20 photos.
    starts = [
        first + at for first in range(0, len(unknown), 20) for at in range(0, 21 - count, count)
    ]
    named = [europe.combine(unknown[at : at + count]).status == "identified" for at in starts]
    assert np.mean(named) <= 0.05


def test_plants_of_other_genera_get_no_genus_and_no_broad_leaf_is_a_conifer(real_leaves, europe):
    samples = read_dataset(real_leaves / "other-plants").samples
    genera = {genus_of(one.name) for one in europe.flora.species}
    others = [one.path for one in samples if genus_of(one.species) not in genera]
    assert (
        np.mean([bool(ranks.genus_given(one)) for one in measures.answers(europe.flora, others)])
        <= 0.05
    )
    reported = real_leaves / "reported"
    for answer in measures.answers(europe.flora, reported.glob("wrong-genus/*")):
        assert not ranks.genus_given(answer)
    broad = [
        *reported.glob("false-conifer/*"),
        real_leaves / "plantleaves/Quercus_coccifera/2577.jpg",
    ]
    assert [one.reason == "conifer" for one in measures.answers(europe.flora, broad)] == [False] * 3


def test_the_key_with_a_simulated_person(labelled, europe):
    held, random, ends = (
        {one.name for one in europe.flora.species},
        Random(0),
        {True: [], False: []},
    )
    for name, answer in labelled:
        if tree := tree_named(name):
            errors, most = (key_trial.BEGINNER, 5) if name in held else (key_trial.FAULTLESS, 7)
            person = key_trial.simulated_person(tree, errors, random)
            ends[name in held].append(
                key_trial.outcome(europe.refine(answer, {}).belief, tree, person, most)
            )
    pictured, unpictured = key_trial.means(ends[True]), key_trial.means(ends[False])
    assert pictured["top1"] >= 0.8
    assert pictured["named"] >= 0.5
    assert unpictured["top3"] >= 0.8
    assert unpictured["genus_right"] >= 0.8


def test_species_taught_from_five_photos(real_leaves, europe):
    right = []
    for species, flora, others in measures.taught_one_at_a_time(real_leaves, europe.flora):
        right += measures.hits(species, measures.answers(flora, others))
    assert len(right) == 15 * 15
    assert np.mean(right) >= 0.89
