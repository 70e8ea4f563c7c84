from leafkey.botany.field_marks import MARKS, POISONS
from leafkey.botany.terms import Arrangement, Edge, Form, Topic
from leafkey.botany.tree_facts import facts_of, poison_warning
from leafkey.botany.trees import all_trees, table_cells, tree_named
from tests.botany.test_trees import shipped_rows

KNOWN = {tree.name: facts_of(tree.name) for tree in all_trees() if facts_of(tree.name)}


def test_every_shipped_species_has_its_form_margin_and_arrangement():
    for row in shipped_rows():
        assert {Topic.FORM, Topic.MARGIN, Topic.ARRANGEMENT} <= set(facts_of(row["species"]).states)


def test_every_code_has_words_and_all_words_are_used():
    look_alikes = [pair for facts in KNOWN.values() for pair in facts.look_alikes]
    assert all(tree_named(name).name == name for name, _ in look_alikes)
    assert {mark for _, mark in look_alikes} == set(MARKS)
    assert {poison for _, poison in table_cells("name", "poison")} == {"", *POISONS}


def test_a_mark_agrees_with_the_rows_of_both_trees():
    implied = {
        "opposite": (Topic.ARRANGEMENT, Arrangement.OPPOSITE),
        "alternate": (Topic.ARRANGEMENT, Arrangement.ALTERNATE),
        "untoothed": (Topic.MARGIN, Edge.ENTIRE),
        "double teeth": (Topic.MARGIN, Edge.DOUBLY_SERRATE),
    }
    for name, facts in KNOWN.items():
        for other, mark in facts.look_alikes:
            if mark in implied and other in KNOWN:
                topic, state = implied[mark]
                assert state in KNOWN[other].states[topic], (name, other)
                assert state not in facts.states[topic], (name, other)


def test_facts_are_found_under_a_synonym():
    assert facts_of("Sophora japonica").form is Form.PINNATE
    assert facts_of("Pistacia lentiscus").lacks_end_leaflet
    assert not facts_of("Liriodendron tulipifera").lacks_end_leaflet
    assert facts_of("Thuja plicata") is facts_of("Unnamed 1") is None


def test_a_genus_warns_of_its_species():
    assert poison_warning("Taxus baccata") == poison_warning("Taxus") == POISONS["deadly"]
    assert poison_warning("Viburnum") == "Some kinds are poisonous"
    assert poison_warning("Acer") == "Some kinds can poison horses or livestock"
    assert poison_warning("Fagus") == poison_warning("Banksia") == poison_warning("Gate") == ""
