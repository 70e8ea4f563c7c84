"""What earlier releases stored, as made by make_release_fixture.py, must work for ever."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from leafkey.learning.upgrade import load_flora
from leafkey.recognition.recogniser import Recogniser
from leafkey.specimens import draw_specimen
from leafkey.storage.backup import damage
from leafkey.storage.exports.exports import Export
from leafkey.storage.journal import Journal, Verdict
from leafkey.storage.library import FloraLibrary
from leafkey.storage.restore import restore
from tests.storage.journal.finds import CANDIDATES, KEW, NOON, save
from tests.storage.journal.make_release_fixture import DETAILS

RELEASE_FIXTURES = Path(__file__).with_name("release_fixtures")
RENAMED = RELEASE_FIXTURES / "1.1" / "renamed"


@pytest.mark.parametrize("source", ["data", "backup.zip"])
@pytest.mark.parametrize("release", sorted(path.name for path in RELEASE_FIXTURES.iterdir()))
def test_an_earlier_releases_finds_and_lessons_are_in_use(release, source, tmp_path):
    data = tmp_path / "data"
    if source == "data":
        shutil.copytree(RELEASE_FIXTURES / release / source, data)
    with Journal(data) as journal:
        if source == "backup.zip":
            restore(journal, FloraLibrary(data), RELEASE_FIXTURES / release / source)
        oak, unsure, corrected, rejected = journal.finds()
        assert (oak.name, oak.note, oak.position) == ("Quercus petraea", "By the gate", KEW)
        assert (oak.time, oak.candidates, oak.verdict) == (NOON, CANDIDATES, Verdict.CONFIRMED)
        assert [Image.open(path).size for path in journal.photos(oak)] == [(400, 300)] * 2
        assert (unsure.name, unsure.time_trusted) == ("", False)
        assert (corrected.common_name, rejected.verdict) == ("Érable dessiné", Verdict.REJECTED)
        assert corrected.name == "Arbor picta" and not damage(journal, FloraLibrary(data))
        if release >= "1.2":
            assert {name: getattr(oak, name) for name in DETAILS} == DETAILS
            assert unsure.from_kiosk and journal.surveys.current.recorder == "Zoé"
        assert (save(journal).id, journal.usage().confirmed, journal.notice) == (5, 2, "")
        assert len(list(Export(journal).write_everything(tmp_path).rglob("*.jpg"))) == 4

    library = FloraLibrary(data)
    answer = library.recogniser.identify(draw_specimen("Acer platanoides", seed=9).picture)
    assert [each.species for each in answer.candidates] == ["Arbor picta", "Quercus petraea"]
    assert library.notice == ""


@pytest.mark.parametrize("source", ["data", "backup.zip"])
def test_renamings_of_release_1_1_are_shown_as_they_were_and_can_be_carried_on(source, tmp_path):
    """That release joined, renamed and forgot species there, and then wrote `shown.csv`."""

    def shown():
        return b"".join(Export(journal).stream("csv")).decode("utf-8-sig").splitlines()

    data = tmp_path / "data"
    if source == "data":
        shutil.copytree(RENAMED / source, data)
    with Journal(data) as journal:
        library = FloraLibrary(data)
        if source == "backup.zip":
            restore(journal, library, RENAMED / source)
        before = (RENAMED / "shown.csv").read_text("utf-8-sig").splitlines()
        assert all(now.startswith(was) for was, now in zip(before, shown(), strict=True))
        hazel, oak, zelkova = library.taught()
        library.forget(hazel.id)
        library.rename(oak.id, oak.former_name)
        library.rename(zelkova.id, "Arbor nova", named_by_hand=True)
        assert [journal.get(number).name for number in (4, 7, 8)] == [
            "Gate tree",
            *["Arbor nova"] * 2,
        ]
        assert not any("Turkish" in line for line in shown())


@pytest.mark.parametrize("path", sorted(RELEASE_FIXTURES.glob("*/data/taught/*.flora")))
def test_an_earlier_releases_taught_flora_works_without_its_lessons(path):
    recogniser = Recogniser(load_flora(path), only=["Arbor picta", "Quercus petraea"])
    answer = recogniser.identify(draw_specimen("Acer platanoides", seed=9).picture)
    assert answer.candidates[0].species == "Arbor picta"
