import csv
from collections import Counter

import pytest

from leafkey.botany import trees
from leafkey.botany.tree_lookup import match, near_misses, resolve, resolve_whole
from leafkey.core.shipped import SHIPPED
from leafkey.recognition.flora.flora import Species


def shipped_rows():
    for flora in ("europe", "kew"):
        with (SHIPPED / f"{flora}-species.csv").open() as lines:
            yield from csv.DictReader(lines)


def test_the_table_agrees_with_every_shipped_species():
    for row in shipped_rows():
        tree = trees.tree_named(row["species"])
        assert tree.family == row["family"] == trees.genus_of(row["species"]).family
        assert trees.name_key(tree.common_name) == trees.name_key(row["common_name"])


def test_no_name_means_two_species():
    names = [n for t in trees.all_species() for n in (t.name, *t.synonyms, *t.common_names)]
    assert [key for key, times in Counter(map(trees.name_key, names)).items() if times > 1] == []
    assert all(trees.genus_of(tree.name).family == tree.family for tree in trees.all_trees())


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Sophora japonica", "Styphnolobium japonicum"),
        ("Platanus \xd7 acerifolia", "Platanus x hispanica"),
        ("Platanus \xd7acerifolia (Aiton) Willd.", "Platanus x hispanica"),
        ("platanus_hispanica", "Platanus x hispanica"),
        ("FAGUS  SYLVATICA L.", "Fagus sylvatica"),
        ("Fagus sylvatica 'Purpurea'", "Fagus sylvatica"),
        ("Quercus petraea (Matt.) Liebl.", "Quercus petraea"),
        ("Salix cinerea subsp. oleifolia Macreight", "Salix atrocinerea"),
        ("holm oak", "Quercus ilex"),
        ("Horse-chestnut", "Aesculus hippocastanum"),
        ("Gray alder", "Alnus incana"),
        ("pere david\u2019s maple", "Acer davidii"),
        ("Ilex aquifolium_Holly", "Ilex aquifolium"),
        ("Oak (Quercus robur)", "Quercus robur"),
        ("Oak, Sessile", "Quercus petraea"),
        ("Oak", "Quercus"),
        ("Quercus sp.", "Quercus"),
    ],
)
def test_a_name_resolves_however_it_is_typed(typed, name):
    assert resolve(typed).name == name


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "?",
        "Unnamed 1",
        "Oak by the gate",
        "Acer campester",
        "Quercus robur x petraea",
        "Quercus robur \xd7 Q. petraea",
        "Tilia cordata or platyphyllos",
        "Holly, Beech",
        "Beech, Chilean",
        "Fagus sylvatica " * 100,
    ],
)
def test_what_is_not_one_tree_resolves_to_nothing(typed):
    assert resolve(typed) is None


def test_near_misses():
    assert near_misses("Acer campester")[0].name == "Acer campestre"
    assert near_misses("Acer palmatun Thunb. ex Murray")[0].name == "Acer palmatum"
    assert near_misses("gingko")[0].genus == "Ginkgo"
    assert near_misses("Acer campestre") == near_misses("Unnamed 1") == ()


def test_only_a_real_genus_is_one():
    assert trees.genus_of("Quercus mongolica").common_name == "Oak"
    assert trees.genus_of("Picea").is_conifer
    assert [trees.genus_of(name) for name in ("Unnamed 1", "Oak tree", "Rosa 2", "")] == [None] * 4


def test_a_typed_name_matches_the_floras_own_spelling():
    flora = [
        Species("Acer palmatum 'Bloodgood'"),
        Species("Sophora japonica", "Pagoda Tree"),
        Species("Ginkgo biloba", "Ginkgo"),
        Species("Gate tree", "Old Tom"),
        Species("Downy birch"),
    ]
    typed = ["Styphnolobium japonicum (L.) Schott", "ginkgo", "old tom", "Betula pubescens"]
    assert [match(name, flora) for name in typed] == flora[1:]
    assert match("acer palmatum bloodgood", flora) is flora[0]
    assert [match(name, flora) for name in ("Acer palmatum", "Sophora", "", "?")] == [None] * 4


def test_a_common_name_that_a_user_chose_is_kept():
    assert trees.common_name("Sophora japonica") == "Pagoda Tree"
    assert trees.common_name("Acer campestre", "Gate tree") == "Gate tree"
    assert trees.common_name("Unnamed 1") == ""


@pytest.mark.parametrize(
    "typed",
    [
        *("Betula pendula Roth", "Quercus petraea (Matt.) Liebl.", "Fagus sylvatica L., 1753"),
        *(
            "Sorbus aria (L.) Crantz",
            "Pinus nigra J.F.Arnold",
            "Ailanthus altissima (Mill.) Swingle",
        ),
        *("Tilia x europaea L.", "Magnolia stellata (Siebold & Zucc.) Maxim.", "Quercus robur L"),
        *("Holly (Ilex aquifolium)", "Ilex aquifolium L. - Holly", "Ilex_aquifolium_Holly"),
        *("Oak, Sessile", "Oak (Quercus robur)", "Stieleiche", "fagus sylvatica", "Quercus sp."),
    ],
)
def test_a_trees_own_names_and_authority_mean_all_of_it(typed):
    assert resolve(typed)
    assert resolve_whole(typed) is resolve(typed)


@pytest.mark.parametrize(
    "typed",
    [
        *("Fagus sylvatica Purpurea", "Fagus sylvatica L. Purpurea", "Fagus sylvatica Purpurea L."),
        *("Fagus sylvatica var purpurea", "Fagus sylvatica forma purpurea", "Lombardy Poplar"),
        *("Fagus sylvatica 'Dawyck'", "Fagus sylvatica (Copper Beech)", "Quercus robur hybrid"),
        *("Acer campestre 2", "Acer campestre 2024", "Acer campestre (gate)", "Acer campestre B"),
        "Acer opalus obtusatum",
    ],
)
def test_any_other_word_may_single_out_part_of_a_species(typed):
    assert resolve(typed)
    assert resolve_whole(typed) is None
