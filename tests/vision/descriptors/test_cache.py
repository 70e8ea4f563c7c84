"""The description cache serves only the code, weights and libraries that filled it."""

import json
import os
from dataclasses import replace

import cv2
import numpy as np
import pytest

from leafkey.core.code_digest import CODE_DIGEST
from leafkey.learning.training.describing import Recipe, describe_files
from leafkey.specimens import draw_specimen
from leafkey.vision.descriptors.cache import CacheEntry
from leafkey.vision.descriptors.description import MARGIN, SHAPE
from tests.package_copy import PackageCopy

EVALUATE = ("evaluate", "data", "--method", "lms-median", "--json")
BROKEN_FINDER = """
def find_leaf(*arguments, **options):
    raise RuntimeError("the finder is broken")
"""


@pytest.fixture
def copy(tmp_path):
    return PackageCopy(tmp_path)


def draw(path, species, seed):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), draw_specimen(species, seed, size=(320, 240)).picture)
    return path


def entries(copy):
    return {path: path.stat().st_mtime_ns for path in copy.cache.rglob("*.npz")}


@pytest.fixture
def warm(copy):
    for species in ("Castanea sativa", "Laurus nobilis"):
        for seed in range(3):
            draw(copy.folder / "data" / species / f"{seed}.jpg", species, seed)
    assert json.loads(copy.leafkey(*EVALUATE).stdout)["top1"] == 1
    assert len(entries(copy)) == 6
    return copy


def test_a_warm_cache_does_not_hide_a_broken_finder(warm):
    warm.append("vision/segmentation/segment.py", BROKEN_FINDER)
    result = warm.leafkey(*EVALUATE, check=False)
    assert result.returncode != 0
    assert "the finder is broken" in result.stderr


def test_a_rebuilt_flora_keeps_the_cache_and_new_weights_do_not(warm):
    before = entries(warm)
    for name in ("europe.flora", "europe.deep", "new.flora"):
        warm.append(f"models/{name}", "rebuilt")
    warm.leafkey(*EVALUATE)
    assert entries(warm) == before
    # Not the real weights' name, since the finder must still run.
    warm.append("models/finder.extra", "weights")
    warm.leafkey(*EVALUATE)
    assert len(entries(warm)) == 2 * len(before)


def digest(copy, first="pass"):
    code = f"{first}; from leafkey.core.code_digest import CODE_DIGEST; print(CODE_DIGEST)"
    return copy.python("-c", code).stdout.strip()


def test_the_key_follows_every_file_and_library_but_not_the_place(copy):
    seen = [digest(copy)]
    assert seen == [CODE_DIGEST]
    compiled = min(copy.package.glob("native/*.so")).relative_to(copy.package)
    weights = "models/finder.npy.gz"
    for name in (
        weights,
        weights,
        compiled,
        "recognition/published/lsis/lpq.py",
        "new/module.py",
        "table.csv",
    ):
        copy.append(name, "#")
        seen.append(digest(copy))
    (copy.package / "new/module.py").rename(copy.package / "new/moved.py")
    seen.append(digest(copy))
    seen += [digest(copy, f"import {name}; {name}.__version__ += '1'") for name in ("cv2", "numpy")]
    assert len(set(seen)) == len(seen)


def test_each_recipe_has_its_own_entry(tmp_path, monkeypatch):
    monkeypatch.setenv("LEAFKEY_CACHE", str(tmp_path))
    path = draw(tmp_path / "holly.jpg", "Ilex aquifolium", 0)
    second = replace(SHAPE, version=SHAPE.version + 1, measure=lambda subject: np.zeros(1))
    for copied in (MARGIN, SHAPE, second):
        ((_, described),) = describe_files([path], Recipe((SHAPE,), 1, (copied,)))
        assert list(described) == [copied.name]
    assert described[SHAPE.name].tolist() == [0]


def test_new_code_deletes_all_outdated_entries_but_the_latest(tmp_path, monkeypatch):
    monkeypatch.setenv("LEAFKEY_CACHE", str(tmp_path))
    folder, latest = tmp_path / "descriptions", "b" * 16
    for time, name in enumerate(("my notes", "c" * 16, "a" * 16, latest)):
        (folder / name).mkdir(parents=True)
        (folder / name / "entry.npz").touch()
        os.utime(folder / name, (time, time))
    CacheEntry(b"picture", "way").write([{"shape": np.zeros(1)}])
    assert {path.name for path in folder.iterdir()} == {"my notes", latest, CODE_DIGEST}
