import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from leafkey import read_picture
from leafkey.botany.terms import Difference, Edge, Form, Topic
from leafkey.botany.tree_facts import facts_of
from leafkey.botany.trees import all_trees
from leafkey.presentation.explain import reading
from leafkey.presentation.explain.contrast import contrast
from leafkey.presentation.explain.species import look_alikes, source_note
from leafkey.presentation.explain.words import (
    Phrase,
    describe,
    describe_facts,
    describe_leaf,
    describe_species,
    paired,
)
from leafkey.recognition.flora.flora import Species
from leafkey.recognition.identification import Identification, Status
from leafkey.specimens import SPECIMENS
from leafkey.vision.descriptors.teeth import read_margin
from leafkey.vision.leaf import Flaw
from leafkey.vision.segmentation.segment import find_leaf
from models.fit_terms import read_examples, shares
from tests.presentation.explain.drawn import UNSEEN, answer, flora, read
from tests.recognition.retaking import fresh_frame

BOTANY = {
    "Acer platanoides": {"form": "palmately lobed", "base": "cordate", "margin": "dentate"},
    "Betula pendula": {"form": "simple", "apex": "acuminate", "margin": "doubly serrate"},
    "Castanea sativa": {"outline": "narrowly elliptic", "margin": "serrate"},
    "Quercus petraea": {"form": "pinnately lobed", "outline": "obovate", "base": "cuneate"},
    "Ilex aquifolium": {"form": "simple", "outline": "elliptic", "margin": "spinose"},
    "Ginkgo biloba": {"outline": "flabellate"},
    "Cercis siliquastrum": {"base": "cordate", "apex": "rounded", "margin": "entire"},
    "Laurus nobilis": {"outline": "narrowly elliptic", "base": "cuneate", "apex": "acute"},
    "Robinia pseudoacacia": {"form": "pinnate", "outline": "elliptic"},
}


def test_lobes_are_counted_only_if_the_count_is_steady(real_leaves):
    counts = []
    for name in ("15", "1201", "1312"):
        [path] = real_leaves.glob(f"plantleaves/Platanus*/{name}.jpg")
        rng = np.random.default_rng(0)
        retaken = (find_leaf(fresh_frame(read_picture(path), rng)) for _ in range(3))
        said = " ".join(str(describe_leaf(leaf, read_margin(leaf))) for leaf in retaken)
        counts.append(len(set(re.findall(r"about (\d+) lobes", said))))
    assert max(counts) == 1


def terms(phrases):
    return {phrase.topic.name.lower(): phrase.term for phrase in phrases}


@pytest.mark.parametrize("species", BOTANY)
def test_a_drawn_species_measures_as_it_was_drawn(species):
    measured = terms(describe(flora().portraits[flora().index(species)].typical))
    assert BOTANY[species].items() <= measured.items()


@pytest.mark.parametrize("species", BOTANY)
def test_the_form_and_margin_said_of_a_drawn_leaf_are_its_species(species):
    pairs = paired(describe_leaf(*read(species, UNSEEN)), describe_species(flora(), species))
    true = {seen.topic: seen.agrees_with(usual) for seen, usual in pairs}
    assert true[Topic.FORM] and true.get(Topic.MARGIN, True)


def test_nothing_is_said_of_an_outline_that_is_not_one_leafs():
    leaf, margin = read("Betula pendula")
    assert describe_leaf(replace(leaf, flaws=(Flaw.SEVERAL,)), margin) == ()
    assert "apex" not in terms(describe_leaf(replace(leaf, flaws=(Flaw.CUT_OFF,)), margin))


def test_the_shipped_networks_still_fit_the_measurements(real_leaves):
    """They were fitted on some of these leaves, so this guards them and does not score them."""
    examples = read_examples(real_leaves / "plantleaves", per_species=1)
    said = [(one, reading.sure_states(one.inputs, *reading.shipped_networks())) for one in examples]
    for topic in (Topic.FORM, Topic.MARGIN):
        stated, true = shares(said, topic)
        assert stated >= 0.8 and true >= 0.95, topic


def test_overlapping_leaflets_are_read_with_their_teeth(real_leaves):
    leaf = find_leaf(read_picture(real_leaves / "plantleaves/Aesculus_hippocastanum/1065.jpg"))
    said = {phrase.topic: phrase.state for phrase in describe_leaf(leaf, read_margin(leaf))}
    assert said[Topic.FORM] is Form.PALMATE
    assert said[Topic.MARGIN] in (Edge.TOOTHED, Edge.SERRATE, Edge.DOUBLY_SERRATE)


def test_a_species_is_told_from_the_table():
    mastic = describe_facts(facts_of("Pistacia lentiscus"))
    assert mastic[0].gloss == "4\N{EN DASH}10 leaflets in pairs, none at the tip"
    assert terms(mastic).items() >= {("margin", "entire"), ("size", "4\N{EN DASH}10 cm")}
    assert terms(describe_species(flora(), "Ilex aquifolium"))["arrangement"] == "alternate"
    for facts in filter(None, (facts_of(tree.name) for tree in all_trees())):
        assert all(len(one.term) <= 18 and len(one.gloss) <= 56 for one in describe_facts(facts))


def test_a_leaf_agrees_with_any_state_of_a_species_that_varies():
    [holly] = [
        one for one in describe_facts(facts_of("Ilex aquifolium")) if one.state in list(Edge)
    ]
    agreed = {edge for edge in Edge if Phrase(Topic.MARGIN, edge, "").agrees_with(holly)}
    assert agreed == {Edge.SPINOSE, Edge.ENTIRE, Edge.TOOTHED}
    assert holly.variation == "also entire"


def test_look_alikes_are_real_or_said_to_be_measured(drawn_flora):
    [*_, holm] = look_alikes(drawn_flora, "Ilex aquifolium")
    assert (holm.common_name, holm.mark, holm.in_flora) == ("Holm Oak", "Grey felt beneath", False)
    taught = replace(drawn_flora, species=(Species("Gate tree"), *drawn_flora.species[1:]))
    assert {(one.mark, one.in_flora) for one in look_alikes(taught, "Gate tree")} == {("", True)}
    assert source_note(taught, "Gate tree").startswith("Measured")
    assert "size" not in terms(describe_species(taught, "Gate tree"))


def test_every_pair_of_species_is_told_apart():
    for first, second in itertools.permutations(SPECIMENS, 2):
        reason = contrast(flora(), answer(first, first, second))
        assert reason.sentence.index(first) < reason.sentence.index(second)


def test_the_reason_is_the_trait_that_differs_most_for_its_spread():
    chestnut = flora().portraits[flora().index("Castanea sativa")]
    usual = chestnut.typical

    def reason(**spreads):
        rival = replace(
            chestnut,
            typical=usual._replace(teeth=usual.teeth * 2, breadth=usual.breadth / 2),
            spread=chestnut.spread._replace(**spreads),
        )
        pair = replace(flora(), portraits=(rival, rival, chestnut))
        return contrast(pair, answer("Castanea sativa", "Castanea sativa", "Betula pendula"))

    assert reason(breadth=0.2).difference is Difference.FEWER_TEETH
    assert reason(teeth=12).difference is Difference.BROADER_BLADE


def test_no_reason_is_made_up():
    assert contrast(flora(), answer("Laurus nobilis", SPECIMENS[-1], "Laurus nobilis")) is None
    assert contrast(flora(), answer("Laurus nobilis", "Laurus nobilis", "Laurus nobilis")) is None
    assert contrast(flora(), answer("Laurus nobilis", "Laurus nobilis")) is None
    assert contrast(flora(), Identification(Status.NO_LEAF)) is None
