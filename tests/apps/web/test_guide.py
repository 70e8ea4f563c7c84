import gc
import re
import weakref
from dataclasses import replace
from html import unescape
from types import SimpleNamespace
from urllib.parse import unquote_plus, urljoin

import pytest

from leafkey.botany.character_table import keyed_trees
from leafkey.botany.tree_search import search
from leafkey.core.language import using
from leafkey.recognition.flora.flora import Species

TREES = [
    Species(name)
    for name in (
        "Aesculus hippocastanum",
        "Ailanthus altissima",
        "Ginkgo biloba",
        "Prunus avium",
        "Quercus ilex",
        "Quercus robur",
        "Sophora japonica",
    )
] + [Species("Unnamed 1", "Gate tree")]


@pytest.mark.parametrize(
    ("typed", "genera"),
    [
        ("oak tree", "Quercus Quercus"),
        ("OAKS", "Quercus Quercus"),
        ("fagaceae", "Quercus Quercus"),
        ("holm oaks", "Quercus"),
        ("Quercus robur L.", "Quercus"),
        ("horse-chestnut", "Aesculus"),
        ("horsechestnut", "Aesculus"),
        ("conkers", "Aesculus"),
        ("gingko", "Ginkgo"),
        ("GÍNK", "Ginkgo"),
        ("cherries", "Prunus"),
        ("the tree of heaven", "Ailanthus"),
        ("styphnolobium", "Sophora"),
        ("gate", "Unnamed"),
        ("Quercus rubra", ""),
        ("zzz", ""),
    ],
)
def test_a_visitors_words_find_their_trees(typed, genera):
    assert [one.name.split()[0] for one in search(typed, TREES)] == genera.split()


def listed(visitor, **query):
    page = visitor.get("/guide", query_string=query).text
    return set(map(unquote_plus, re.findall(r'href="/species\?name=([^"]+)', page)))


@pytest.mark.parametrize(
    ("language", "typed", "has", "lacks"),
    [
        ("en", "pine", "Pinus sylvestris", "Quercus palustris"),
        ("fr", "pin", "Pinus sylvestris", "Quercus palustris"),
        ("en", "sapin", "Abies alba", "Acer campestre"),
        ("fr", "sapin", "Abies alba", "Acer campestre"),
        ("en", "christmas tree", "Picea abies", "Paliurus spina-christi"),
        ("en", "le chêne", "Quercus robur", "Fagus sylvatica"),
        ("fr", "chêne rouvre", "Quercus petraea", "Quercus robur"),
        ("de", "die Eichen", "Quercus robur", "Fagus sylvatica"),
        ("en", "conifers", "Taxus baccata", "Ginkgo biloba"),
    ],
)
def test_the_search_takes_everyday_words_in_any_language(language, typed, has, lacks):
    with using(language):
        found = {tree.name for tree in search(typed, keyed_trees())}
    assert has in found and lacks not in found


def test_the_key_lists_the_trees_that_fit_and_lets_a_species_vary(visitor):
    smooth, toothed = (listed(visitor, margin=edge) for edge in ("entire", "toothed"))
    assert "Juglans regia" in smooth and "Fraxinus excelsior" in toothed - smooth
    assert "Quercus robur" in listed(visitor, form="lobed", margin="entire")
    paired = listed(visitor, form="pinnate", arrangement="opposite", fruit="unknown")
    assert "Fraxinus excelsior" in paired and "Sorbus domestica" not in paired
    assert len(listed(visitor, shape="<nonsense>", ask="<b>")) == len(keyed_trees())


def test_every_tree_of_the_key_has_a_card_and_a_drawing(visitor):
    assert listed(visitor) == {tree.name for tree in keyed_trees()}
    for tree in keyed_trees()[::12]:
        assert "model-labelled" in visitor.get("/species", query_string={"name": tree.name}).text
        assert "<path" in visitor.get("/leaf.svg", query_string={"name": tree.name}).text
    assert "Poisonous" in visitor.get("/guide?words=Taxus").text
    assert "Poisonous" not in visitor.get("/guide?words=Tilia").text


def test_the_guide_opens_on_the_sites_species(visitor, device):
    device.library.set_site_species({"Ginkgo biloba", "Laurus nobilis"})
    assert "2 of 2 species that grow here" in visitor.get("/guide").text
    assert listed(visitor) == {"Ginkgo biloba", "Laurus nobilis"}
    assert len(listed(visitor, trees="all")) == len(keyed_trees())


@pytest.mark.parametrize(
    ("query", "says", "way_out_has"),
    [
        ({"words": "holly"}, "No tree that grows here", "Ilex+aquifolium"),
        ({"words": "holly", "form": "pinnate"}, "No tree of that name", "Ilex+aquifolium"),
        ({"words": "Quercus nigra"}, "Water Oak is not among", "Ginkgo+biloba"),
        ({"words": '"><script>'}, "Try fewer words", "Ginkgo+biloba"),
    ],
)
def test_an_empty_result_has_a_way_out(visitor, device, query, says, way_out_has):
    device.library.set_site_species({"Ginkgo biloba"})
    page = visitor.get("/guide", query_string=query).text
    assert '"><script>' not in page
    way_out = re.search(rf'{says}.*?href="([^"]+)', page, re.DOTALL)[1]
    assert way_out_has in visitor.get(urljoin("/guide", unescape(way_out))).text


def test_a_species_page_warns_and_parts_it_from_its_look_alikes(visitor):
    page = visitor.get("/species?name=Ilex aquifolium").text
    for words in (
        "Its berries are poisonous",
        "also entire",
        "Grey felt beneath",
        "model-labelled",
    ):
        assert words in page


def test_drawings_do_not_keep_a_flora_that_is_out_of_use(site, device, drawn_flora):
    library = SimpleNamespace(flora=replace(drawn_flora))
    site.extensions["device"] = replace(device, library=library)
    assert "<path" in site.test_client().get("/leaf.svg?name=Ginkgo biloba").text
    old, library.flora = weakref.ref(library.flora), drawn_flora
    gc.collect()
    assert old() is None
