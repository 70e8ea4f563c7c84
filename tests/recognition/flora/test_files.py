import hashlib
import json
import struct
import zlib
from dataclasses import replace

import numpy as np
import pytest

from leafkey import Recogniser, load_flora, save_flora
from leafkey.core.errors import FloraError, LeafkeyError
from leafkey.margin.median import pack_sequences
from leafkey.recognition.flora import container
from leafkey.recognition.flora.files import flora_path, shipped_floras
from leafkey.recognition.methods.registry import BUILT_IN, method_named
from leafkey.recognition.recogniser import open_classifier
from leafkey.specimens import draw_specimen
from leafkey.vision.descriptors.description import Subject, describe
from leafkey.vision.segmentation.finder import WEIGHTS


def sealed(body, version=container.VERSION):
    """A file with a true checksum, written from the manual and not by the code under test."""
    digest = hashlib.sha256(body).digest()
    return b"LEAFKEY\x1a" + struct.pack("<H", version) + digest + zlib.compress(body, 0)


def opened(content):
    body = zlib.decompress(content[42:])
    end = 4 + struct.unpack_from("<I", body)[0]
    return json.loads(body[4:end]), body[end:]


def resealed(header, data):
    text = json.dumps(header).encode()
    return sealed(struct.pack("<I", len(text)) + text + data)


@pytest.fixture(scope="module")
def content():
    return flora_path("europe").read_bytes()


@pytest.mark.parametrize(("name", "species"), [("europe", 112), ("kew", 100)])
def test_shipped_floras_are_within_the_papers_footprint(name, species):
    flora = load_flora(name)
    assert name in shipped_floras()
    assert len(flora.species) == species
    assert flora_path(name).stat().st_size <= 170_000
    assert (
        sum(array.nbytes for array in pack_sequences(flora.medians).values())
        <= 18_000 / 88 * species
    )
    assert flora.methods == BUILT_IN
    assert flora.sources
    assert all(flora.is_current(method) for method in flora.methods)


def test_a_flora_comes_back_as_it_was_saved(content, tmp_path):
    flora = load_flora("europe")
    save_flora(flora, tmp_path / "new folder" / "mine.flora")
    again = load_flora(tmp_path / "new folder" / "mine.flora")
    assert again.species == flora.species
    assert again.identity == flora.identity == content[10:42].hex()


def test_the_documented_layout_is_the_real_one(content, tmp_path):
    (tmp_path / "f").write_bytes(resealed(*opened(content)))
    assert load_flora(tmp_path / "f").identity == load_flora("europe").identity


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"", "not a flora"),
        (lambda content: b"\x80\x04pickle" * 20, "not a flora"),
        (lambda content: content[:-1], "damaged"),
        (lambda content: content + b"\0", "damaged"),
        (lambda content: content[:20] + bytes([content[20] ^ 1]) + content[21:], "damaged"),
        (lambda content: content[:9000] + bytes([content[9000] ^ 1]) + content[9001:], "damaged"),
        (lambda content: sealed(b"", container.VERSION + 1), "newer leafkey"),
        (lambda content: sealed(struct.pack("<I", 10**5) + b"[" * 10**5), "damaged"),
    ],
)
def test_a_corrupt_file_is_refused_with_its_cause(content, tmp_path, spoil, message):
    (tmp_path / "f").write_bytes(spoil(content))
    with pytest.raises(FloraError, match=message):
        load_flora(tmp_path / "f")


def test_a_file_that_unpacks_past_the_limit_is_refused(content, monkeypatch):
    monkeypatch.setattr(container, "MAX_BYTES", len(content) + 1)
    with pytest.raises(FloraError, match="damaged"):
        container.decode(content, "f")


def test_an_unknown_name_lists_the_shipped_floras():
    with pytest.raises(FloraError, match="europe, kew"):
        load_flora("europa")


def test_a_newer_descriptor_is_refused_rather_than_misread():
    flora = load_flora("europe")
    newer = replace(flora, descriptor_versions={**flora.descriptor_versions, "texture": 99})
    with pytest.raises(FloraError, match=r"version 99 of the texture descriptor.*upgrade leafkey"):
        Recogniser(newer)
    assert Recogniser(newer, "folia").method == "folia"


@pytest.mark.parametrize("texture", [{}, {"texture": 0}, {"texture": "1"}, {"texture": [1]}])
def test_a_descriptor_version_that_never_existed_is_damage(texture, tmp_path):
    flora = load_flora("europe")
    others = {name: at for name, at in flora.descriptor_versions.items() if name != "texture"}
    save_flora(replace(flora, descriptor_versions=others | texture), tmp_path / "f")
    with pytest.raises(FloraError, match="damaged"):
        Recogniser(load_flora(tmp_path / "f"))


def test_a_method_of_a_later_release_asks_for_an_upgrade(tmp_path):
    save_flora(replace(load_flora("kew"), methods=("veins", "fused")), tmp_path / "f")
    with pytest.raises(FloraError, match="'veins', a method of a newer leafkey"):
        load_flora(tmp_path / "f")


def test_fuzzed_contents_with_a_true_checksum_work_or_are_refused(content, tmp_path):
    rng = np.random.default_rng(0)
    descriptors = {one for name in BUILT_IN for one in method_named(name).descriptors}
    description = describe(Subject(draw_specimen("Ilex aquifolium").picture), descriptors)
    oddities = [None, -1, 0, 2**70, 1.5, "", "x", "|O", [], [0], [[1]], {}, True]
    refused = 0
    for _ in range(200):
        header, data = opened(content)
        place = header
        if rng.random() < 0.5:
            place = header["arrays"]
        while True:
            key = list(place if isinstance(place, dict) else range(len(place)))[
                rng.integers(len(place))
            ]
            if not isinstance(place[key], dict | list) or not place[key] or rng.random() < 0.2:
                break
            place = place[key]
        if rng.random() < 0.2:
            del place[key]
        elif isinstance(place[key], int) and rng.random() < 0.7:
            place[key] //= 2
        else:
            place[key] = oddities[rng.integers(len(oddities))]
        (tmp_path / "f").write_bytes(resealed(header, data))
        try:
            flora = load_flora(tmp_path / "f")
            for method in flora.methods:
                open_classifier(flora, method)(description)
            assert len(flora.portraits) == len(flora.medians) == len(flora.species)
            flora.look_alikes(flora.species[-1].name)
        except LeafkeyError:
            refused += 1
    assert refused > 100


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_an_array_of_zeros_gives_probabilities_or_is_refused():
    flora = load_flora("europe")
    picture = draw_specimen("Ilex aquifolium", size=(320, 240)).picture
    refused = set()
    for name, array in flora.arrays.items():
        zeroed = replace(flora, arrays={**flora.arrays, name: np.zeros_like(array)})
        try:
            for method in flora.methods:
                assert (
                    0 <= Recogniser(zeroed, method).identify(picture).candidates[0].probability <= 1
                )
        except FloraError:
            refused.add(name)
    assert {"fused.trained", "folia.units", "surface.inputs"} <= refused


def test_the_leaf_finder_is_within_its_footprint():
    assert WEIGHTS.stat().st_size <= 150_000
