"""The real network: naming, refusing, teaching and the second opinion."""

import json
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from leafkey import Recogniser, Status, load_flora, read_picture, save_flora, teach
from leafkey.learning.dataset import read_dataset
from leafkey.learning.evaluation.splits import PICTURES
from leafkey.learning.training.trainer import train
from leafkey.recognition.deep.heads import find_head
from leafkey.recognition.deep.network import Network, lone_leaf, upright
from leafkey.recognition.limits import limits_of
from leafkey.recognition.second_opinion import second_opinion
from leafkey.specimens import draw_specimen
from leafkey.storage.library import FloraLibrary
from leafkey.vision.descriptors.description import Subject
from leafkey.vision.leaf import Flaw
from tests.package_copy import PackageCopy
from tests.vision.composites import bare_scenes

pytestmark = pytest.mark.usefixtures("fetched")


def drawn(species="Ginkgo biloba", seed=0, **how):
    return draw_specimen(species, seed, **how).picture


def first(answer):
    return answer.candidates[0].species


@pytest.fixture
def samples(real_leaves):
    return read_dataset(real_leaves / "plantleaves").samples


@pytest.fixture
def foliage(samples):
    figs = [one for one in samples if one.species == "Ficus carica" and one.content == "foliage"]
    return [one.path for one in figs[:4]]


def test_photographs_of_other_trees_are_named(real_leaves):
    """Twelve species, each with 3 photographs to learn from and 2 of other trees to name."""
    dataset = read_dataset(real_leaves / "plantleaves")
    photographs = list(filter(PICTURES["photograph"], dataset.samples))
    training, tested = [], []
    for species in sorted(dataset.species):
        others = [one for one in photographs if one.species == species and one.fold != 0]
        unseen = [one for one in photographs if one.species == species and one.fold == 0]
        if len(others) >= 3 and len(unseen) >= 2:
            training += others[:: len(others) // 3][:3]
            tested += unseen[:: len(unseen) // 2][:2]
    recogniser = Recogniser(train(replace(dataset, samples=tuple(training)), "few", ["deep"]))
    right = [first(recogniser.identify(read_picture(one.path))) == one.species for one in tested]
    assert len(right) == 24
    assert sum(right) >= 18


def test_the_shipped_head_fits_the_network_and_europe_alone(samples, leafkey):
    """These were trained on: this shows only that head, framing and network still agree."""
    chosen = samples[::200]
    result = leafkey("identify", *(one.path for one in chosen), "--method", "deep", "--json")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    named = [answer["candidates"][0]["species"] for answer in answers]
    assert sum(name == one.species for name, one in zip(named, chosen, strict=True)) >= 16
    assert {answer["method"] for answer in answers} == {"deep"}
    assert find_head(load_flora("kew")) is None
    assert second_opinion(Recogniser(load_flora("kew"))) is None
    refusal = leafkey("identify", chosen[0].path, "--flora", "kew", "--method", "deep")
    assert (refusal.exit_code, "--method deep`" in refusal.stderr) == (1, True)


@pytest.mark.parametrize(("angle", "size"), [(130, (800, 600)), (250, (2400, 1800))])
def test_a_leaf_is_framed_the_same_however_it_lies(angle, size):
    one, turned = (
        upright(lone_leaf(Subject(picture)))[..., 0] < 150
        for picture in (drawn(angle=0), drawn(angle=angle, size=size))
    )
    assert (one & turned).sum() > 0.93 * (one | turned).sum()
    assert one.any(axis=0).mean() > 0.9


def test_what_is_not_a_leaf_is_never_named(real_leaves):
    paper = np.full((600, 800, 3), 235, np.uint8)
    coin = cv2.circle(paper.copy(), (400, 300), 150, (60, 130, 170), -1, cv2.LINE_AA)
    grounds = [*bare_scenes(real_leaves, 7), *bare_scenes(real_leaves, 3, hand=True)]
    deep = Recogniser(method="deep")
    for picture in (paper, paper[:1, :1], paper[:2], coin, *grounds):
        assert deep.identify(picture).status is Status.NO_LEAF


def reconsidered(recogniser, picture):
    return second_opinion(recogniser).reconsider(picture, recogniser.identify(picture))


def weighing_deep(weight, **options):
    europe = load_flora()
    limits = limits_of(europe.arrays, "fused")._replace(deep_weight=weight)
    flora = replace(europe, arrays={**europe.arrays, **limits.as_arrays("fused")})
    return Recogniser(flora, **options)


def test_on_paper_it_only_reorders_the_species_and_only_if_it_was_found_to_help():
    recogniser = weighing_deep(0.5)
    quick, both = recogniser.identify(drawn()), reconsidered(recogniser, drawn())
    assert (both.method, first(both)) == ("fused+deep", "Ginkgo biloba")
    assert both.outline and not np.allclose(both.evidence.scores, quick.evidence.scores)
    totals = [np.logaddexp.reduce(one.evidence.scores) for one in (quick, both)]
    assert totals[0] == pytest.approx(totals[1], abs=1e-3)
    assert recogniser.combine([quick, both]).method == "fused+deep"
    assert second_opinion(weighing_deep(0)).reconsider(drawn(), quick) is quick


def test_it_ranks_the_candidates_for_foliage_but_names_none(foliage):
    on_tree = reconsidered(Recogniser(), read_picture(foliage[0]))
    assert (on_tree.method, first(on_tree)) == ("deep", "Ficus carica")
    assert (on_tree.reason, bool(on_tree.question)) == ("busy_ground", True)


def test_it_keeps_to_the_site_and_to_a_pictures_flaws():
    site = {"Betula pendula", "Ilex aquifolium"}
    recogniser = weighing_deep(0.5, only=site)
    assert {each.species for each in reconsidered(recogniser, drawn()).candidates} == site
    whole = drawn("Betula pendula", angle=0)
    for flaw, picture in (
        (Flaw.BLURRED, cv2.GaussianBlur(whole, (0, 0), 7)),
        (Flaw.CUT_OFF, whole[len(whole) // 3 :]),
    ):
        for answer in (
            reconsidered(recogniser, picture),
            Recogniser(method="deep").identify(picture),
        ):
            assert (answer.status, flaw in answer.flaws) == (Status.UNSURE, True)


def test_lessons_count_even_if_given_before_the_extra(real_leaves, tmp_path, monkeypatch):
    samples = read_dataset(real_leaves / "leafsnap-field").samples
    known = {species.name for species in load_flora().species}
    name = min({one.species for one in samples} - known)
    pictures = [read_picture(one.path) for one in samples if one.species == name][:8]
    library = FloraLibrary(tmp_path)
    with monkeypatch.context() as before:
        before.setenv("LEAFKEY_DEEP", str(tmp_path / "nothing"))
        lesson = library.teach("", pictures[:5])
    deep = Recogniser(library.flora, "deep")
    assert {first(deep.identify(one)) for one in pictures[5:]} == {"Unnamed 1"}

    library.rename("Unnamed 1", name)
    with monkeypatch.context() as restart:
        restart.delattr(Network, "embed")  # Taught leaves go through the network only once.
        second = Recogniser(FloraLibrary(tmp_path).flora, "deep")
    assert first(second.identify(pictures[5])) == name
    library.forget(lesson.id)
    assert first(Recogniser(library.flora, "deep").identify(pictures[5])) in known


@pytest.fixture
def two_species(drawn_leaves, tmp_path):
    for species in ("Ginkgo biloba", "Ilex aquifolium"):
        (tmp_path / "data" / species).mkdir(parents=True)
        for name in ("100.jpg", "101.jpg", "102.jpg"):
            shutil.copy(drawn_leaves / species / name, tmp_path / "data" / species)
    return tmp_path / "data"


def test_a_flora_of_ones_own_can_hold_both_methods(two_species, tmp_path, leafkey):
    both, alone = tmp_path / "both.flora", tmp_path / "alone.flora"
    leafkey("train", two_species, "--output", both, "--method", "deep", "--method", "fused")
    leafkey("train", two_species, "--output", alone, "--method", "fused")
    flora = load_flora(both)
    assert flora.methods == ("fused", "deep")
    assert all(np.array_equal(flora.arrays[n], a) for n, a in load_flora(alone).arrays.items())
    assert first(Recogniser(flora, "deep").identify(drawn("Ilex aquifolium"))) == "Ilex aquifolium"
    assert (
        json.loads(leafkey("evaluate", two_species, "--method=deep", "--json").stdout)["top1"] == 1
    )


def test_an_old_head_keeps_its_version_of_the_embedding_for_lessons_too(tmp_path):
    save_flora(
        teach(load_flora(), "Gate tree", [drawn("Ilex aquifolium")]), tmp_path / "mine.flora"
    )
    cv2.imwrite(str(tmp_path / "holly.png"), drawn("Ilex aquifolium", 1))
    copy = PackageCopy(tmp_path)
    call = ("identify", "holly.png", "--flora", "mine.flora", "--method", "deep", "--json")
    before = json.loads(copy.leafkey(*call).stdout)["candidates"]
    copy.raise_version("recognition/deep/network.py", "EMBEDDING", "values[::-1]")
    assert before[0]["species"] == "Gate tree"
    assert json.loads(copy.leafkey(*call).stdout)["candidates"] == before


def test_a_flora_of_deep_alone_is_taught_from_foliage(two_species, foliage, tmp_path, leafkey):
    before, after = tmp_path / "before.flora", tmp_path / "after.flora"
    leafkey("train", two_species, "--output", before, "--method", "deep")
    leafkey("teach", "Ficus carica", *foliage[:3], "--flora", before, "--output", after)
    result = leafkey("identify", foliage[3], "--flora", after, "--json")
    assert json.loads(result.stdout)["candidates"][0]["species"] == "Ficus carica"


def test_a_copy_of_an_earlier_europe_with_fewer_species_keeps_its_head():
    europe = load_flora()
    earlier = replace(europe, species=europe.species[1::2], arrays={})
    whole, part = (Recogniser(each, "deep").identify(drawn()) for each in (europe, earlier))
    assert part.evidence.scores == pytest.approx(whole.evidence.scores[1::2], abs=1e-3)
