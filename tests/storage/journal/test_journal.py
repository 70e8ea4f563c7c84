import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from leafkey.core.reason import Reason
from leafkey.storage.journal import Journal, JournalError, Position, Selection, Survey, Verdict
from leafkey.storage.journal.find import trunk_diameter
from tests.storage.journal.finds import (
    CANDIDATES,
    KEW,
    NOON,
    OAK,
    UNSURE,
    add_many,
    files_in,
    in_first_format,
    picture,
    save,
    set_note,
    stray_photos,
    unreview,
)


def test_a_find_is_all_there_on_reopening(journal):
    saved = save(journal, position=KEW, time_trusted=False, note="By the gate")
    with Journal(journal.folder) as reopened:
        (find,) = reopened.finds()
    assert find == saved
    assert (find.time, find.time_trusted, find.position) == (NOON, False, KEW)
    assert (find.candidates, find.method, find.note) == (CANDIDATES, "fused", "By the gate")
    assert (find.flora_name, find.flora_identity) == ("europe", "c0ffee")


def test_each_leaf_of_a_tree_keeps_its_photo_and_its_colours(journal):
    blue, red = (np.full((20, 30, 3), bgr, np.uint8) for bgr in ((255, 0, 0), (0, 0, 255)))
    photos = journal.photos(save(journal, pictures=[blue, red]))
    colours = [np.asarray(Image.open(path))[0, 0] for path in photos]
    np.testing.assert_allclose(colours, [(0, 0, 255), (255, 0, 0)], atol=3)


@pytest.mark.parametrize(
    ("identification", "species", "verdict", "name", "common_name"),
    [
        (OAK, "", Verdict.UNREVIEWED, "Quercus petraea", "Sessile Oak"),
        (UNSURE, "", Verdict.UNREVIEWED, "", ""),
        (replace(UNSURE, genus="Quercus"), "", Verdict.UNREVIEWED, "Quercus", ""),
        (replace(UNSURE, genus="Quercus"), "Quercus", Verdict.CONFIRMED, "Quercus", ""),
        (UNSURE, " quercus  petraea", Verdict.CONFIRMED, "Quercus petraea", "Sessile Oak"),
        (OAK, "Castanea sativa", Verdict.CORRECTED, "Castanea sativa", "Sweet Chestnut"),
        (OAK, "Fagus sylvatica", Verdict.CORRECTED, "Fagus sylvatica", ""),
    ],
)
def test_the_name_is_the_users_or_else_what_the_device_was_sure_of(
    journal, identification, species, verdict, name, common_name
):
    find = save(journal, identification, species=species)
    assert (find.verdict, find.name, find.common_name) == (verdict, name, common_name)


def test_a_verdict_can_change_and_the_counts_follow(journal):
    find = save(journal)
    assert journal.confirm(find.id, "Fagus sylvatica", "Beech") == journal.get(find.id)
    assert journal.get(find.id).common_name == "Beech"
    assert journal.usage().confirmed == 1
    assert journal.reject(find.id).name == ""
    assert journal.usage().confirmed == 0
    assert journal.get(find.id).candidates == CANDIDATES


def test_deleting_takes_the_photos_and_retires_the_number(journal):
    kept, gone = save(journal), save(journal, species="Quercus petraea")
    journal.delete(gone.id)
    assert list(journal.finds()) == [kept]
    assert (journal.usage().finds, journal.usage().confirmed) == (1, 0)
    assert files_in(journal.folder / "photos") == set(journal.photos(kept))
    assert save(journal).id > gone.id
    with pytest.raises(JournalError, match="no longer"):
        journal.confirm(gone.id, "Quercus petraea")


def test_finds_keep_their_order_when_the_clock_jumps(journal):
    finds = [save(journal, time=NOON.replace(year=year)) for year in (2026, 1970, 2099, 2001)]
    assert journal.recent(3) == finds[:0:-1]
    assert journal.recent(3, before=finds[1].id) == finds[:1]


def test_an_unset_clock_puts_no_find_behind_an_earlier_one(journal):
    first = save(journal)
    second = save(journal, time=NOON.replace(year=1970), time_trusted=False)
    assert journal.recent() == [second, first]
    in_first_format(journal)
    assert journal.recent() == [second, first]


def test_a_migration_orders_finds_that_the_first_release_had_restored(journal):
    today, old = save(journal), save(journal, time=NOON.replace(year=2025))
    in_first_format(journal)
    assert journal.recent() == [today, old]
    assert journal.recent(before=today.id) == [old] and journal.recent(before=old.id) == []


def test_paging_goes_on_past_a_deleted_find(journal):
    finds = [save(journal, time=NOON + timedelta(days=day)) for day in range(4)]
    journal.delete(finds[2].id)
    assert journal.recent(before=finds[2].id) == finds[1::-1]


def test_the_reason_and_a_taught_species_id_are_kept(journal):
    taught = replace(CANDIDATES[0], species="Gate tree", species_id="a1")
    answer = replace(UNSURE, candidates=(*CANDIDATES, taught), reason=Reason.GENUS_ONLY)
    find = save(journal, replace(answer, genus="Quercus", genus_probability=0.93))
    assert journal.get(find.id) == find
    assert (find.reason, find.genus_probability, find.candidates[2]) == ("genus_only", 0.93, taught)
    assert journal.confirm(find.id, "gate tree").name == "Gate tree"
    assert unreview(journal, find.id) == find


@pytest.mark.parametrize(("genus", "species_id"), [("Unnamed", ""), ("Gate", "a1")])
def test_the_first_word_of_a_taught_name_is_no_genus(journal, genus, species_id):
    taught = replace(CANDIDATES[0], species=f"{genus} 1", species_id=species_id)
    find = save(journal, replace(UNSURE, candidates=(taught,), genus=genus))
    assert (find.genus, find.name) == (None, "")


def test_finds_join_the_survey_that_is_open(journal):
    save(journal)
    park = journal.surveys.start(" Parc  de Sceaux", "Zoé Martin", "france")
    assert (
        Journal(journal.folder).surveys.current
        == park
        == Survey("Parc de Sceaux", "Zoé Martin", "FR")
    )
    assert (save(journal).survey, save(journal).recorder) == (park.name, park.recorder)
    journal.surveys.end()
    assert journal.surveys.current is None and save(journal).survey == ""
    assert journal.assign(Selection(survey=""), Survey("Kew", "Ann")) == 2
    assert dict(journal.surveys.with_counts()) == {park: 2, Survey("Kew", "Ann"): 2}
    assert journal.surveys.recorders() == ["Ann", "Zoé Martin"]


@pytest.mark.parametrize(("typed", "cause"), [([" "], "no name"), (["Kew", "", "UK"], "GB")])
def test_a_bad_survey_is_refused(journal, typed, cause):
    with pytest.raises(JournalError, match=cause):
        journal.surveys.start(*typed)
    assert journal.surveys.current is None


@pytest.mark.parametrize(
    ("selection", "numbers"),
    [
        (Selection(survey="Kew"), [2, 3]),
        (Selection(survey=""), [1]),
        (Selection(since=date(2026, 6, 11), until=date(2026, 6, 11)), [2]),
        (Selection(verdict=Verdict.UNREVIEWED), [1]),
        (Selection(text="CHENE creux"), [1]),
        (Selection(text="sessile"), [1, 3]),
        (Selection(text="beech", survey="Kew"), [2]),
        (Selection(text="3"), [3]),
        (Selection(text="No. 3"), [3]),
        (Selection(text="N.º 2"), [2]),
        (Selection(named=True), [1, 2]),
        (Selection(text="%"), []),
    ],
)
def test_a_selection(journal, selection, numbers):
    save(journal, note="Un chêne, creux")
    journal.surveys.start("Kew")
    save(journal, time=NOON.replace(day=11), species="Fagus sylvatica")
    journal.reject(save(journal, time=NOON.replace(day=21)).id)
    assert [find.id for find in journal.finds(selection)] == numbers
    assert [find.id for find in journal.page(selection, 0, 9)] == numbers[::-1]
    assert journal.count(selection) == len(numbers)


def test_browsing_by_verdict_and_across_pages(journal):
    add_many(journal, 450)
    journal.confirm(7, "Quercus petraea")
    assert [find.id for find in journal.finds()] == list(range(1, 451))
    assert [find.id for find in journal.page(Selection(confirmed=True), 0, 9)] == [7]
    assert [find.id for find in journal.page(Selection(confirmed=False), 0, 2, before=9)] == [8, 6]
    assert journal.get(10**30) is None


@pytest.mark.parametrize(
    ("details", "message"),
    [
        ({"note": "x" * 2001}, "2000 characters"),
        ({"note": "\u095b" * 2000}, "2000 characters"),
        ({"species": "x" * 121}, "120 characters"),
        ({"species": " \x00 "}, "no name"),
        ({"pictures": [picture()] * 21}, "20 leaves"),
        ({"position": Position(91, 0)}, "out of range"),
        ({"position": Position(0, float("nan"))}, "out of range"),
    ],
)
def test_what_could_not_be_read_back_is_refused(journal, details, message):
    with pytest.raises(JournalError, match=message):
        save(journal, **details)
    assert journal.usage().finds == 0


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.text(st.characters(exclude_categories=()), max_size=30))
def test_any_note_reads_back_as_acknowledged(journal, note):
    find = save(journal, pictures=[], note=note)
    assert set_note(journal, find.id, note) == find == journal.get(find.id)
    assert journal.notice == ""


def test_a_note_keeps_its_lines_and_quotes(journal):
    find = save(journal, note="'); DROP TABLE finds; --\r\nche\u0302ne\x07")
    assert find.note == "'); DROP TABLE finds; --\nchêne"


def test_threads_and_a_second_connection_lose_nothing(journal):
    def work(index):
        mine = (journal, second)[index % 2]
        find = save(mine, pictures=[picture(index)])
        if index % 3:
            return mine.confirm(find.id, f"Species {index}")
        return mine.delete(find.id)

    with Journal(journal.folder) as second, ThreadPoolExecutor(4) as pool:
        kept = set(pool.map(work, range(24))) - {None}
    assert set(journal.finds()) == kept and len(kept) == 16
    assert all(path.exists() for find in kept for path in journal.photos(find))
    assert not stray_photos(journal)


def test_a_survey_typed_in_another_case_is_the_open_one(journal):
    journal.surveys.start("Spring walk")
    assert journal.surveys.start("spring walk").name == "Spring walk"


def test_a_damaged_record_of_the_survey_does_not_end_it(journal):
    survey = journal.surveys.start("Spring walk", "Ann")
    save(journal)
    record = journal.folder / "survey.json"
    record.write_bytes(record.read_bytes().replace(b"Spring", b"Sprinf"))
    assert save(journal).survey == survey.name and "survey" in journal.notice
    assert journal.surveys.start("Spring walk", "Ann") == survey and not journal.notice


def test_what_is_deleted_or_emptied_is_in_no_file(journal):
    first, second = (save(journal, note=f"secret {word}", position=KEW) for word in "ab")
    journal.delete(first.id)
    journal.edit(second.id, lambda find: replace(find, note="", position=None))
    stored = b"".join(path.read_bytes() for path in files_in(journal.folder))
    assert b"secret" not in stored and struct.pack(">d", KEW.latitude) not in stored


@pytest.mark.parametrize(
    ("typed", "size"), [("42", 42), (" 42,5 cm", 42.5), ("1.2 M", 120), ("", None)]
)
def test_a_trunk_diameter_is_read_as_it_is_typed(typed, size):
    assert trunk_diameter(typed) == size


@pytest.mark.parametrize("typed", ["0", "-3", "nan", "1e3", "16 m", "3 ft", "40, 35"])
def test_an_unclear_trunk_diameter_is_refused(typed):
    with pytest.raises(JournalError, match="centimetres"):
        trunk_diameter(typed)


def test_the_journal_and_the_library_open_without_the_slow_imports(tmp_path):
    script = """
import pathlib, sys
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary
folder = pathlib.Path(sys.argv[1])
opened = Journal(folder).recent(), FloraLibrary(folder).chosen
print(*opened, {"numpy", "cv2", "PIL"} & set(sys.modules))
"""
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert output == "[] europe set()\n"
