"""What a botanist does with the device, as lists of presses."""

import csv
import shutil
import sys
import threading
from datetime import datetime
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from leafkey.apps.handheld.views.why import trait_match
from leafkey.botany.terms import Edge, Outline, Teeth, Topic
from leafkey.botany.tree_facts import poison_warning
from leafkey.core.language import _ as gettext
from leafkey.core.language import default_language, set_default_language
from leafkey.hardware.clock import FixedClock
from leafkey.hardware.health import Alarm, Health
from leafkey.presentation.explain.species import look_alikes
from leafkey.presentation.explain.words import Phrase
from leafkey.recognition.identification import Candidate, Identification, Status
from leafkey.storage.journal import Verdict
from tests.apps.handheld.rig import BARE_PAPER, LYON, NOON, leaf

MAPLE = "Acer platanoides"


def add_finds(rig, count):
    for number in range(count):
        answer = Identification(Status.IDENTIFIED, (Candidate(f"Tree {number + 1}", "", 0.9),))
        rig.journal.save(
            answer, [], flora_name="x", flora_identity="0", time=NOON, time_trusted=True
        )


@pytest.mark.parametrize("size", [(320, 240), (240, 240), (800, 480)])
def test_two_presses_identify_and_save(make_rig, size, drawn_flora):
    rig = make_rig(size=size)
    rig.walk(("", "Identify"))
    assert rig.screen.has_leaf and rig.screen.guess
    rig.walk(
        ("ok", "Identified", MAPLE, "Save"), ("ok", "Saved as find 1: Norway Maple", "Identify")
    )

    (find,) = rig.journal.finds()
    assert (find.name, find.verdict) == (MAPLE, Verdict.UNREVIEWED)
    assert (find.time, find.time_trusted, find.position) == (NOON, True, LYON)
    assert find.flora_identity == drawn_flora.identity
    assert rig.journal.photos(find)[0].exists()
    assert rig.panel.image.size == size


def test_a_dropped_answer_is_not_saved(rig):
    rig.walk(("ok", "Drop"), ("back", "Identify"))
    assert not list(rig.journal.finds())


def test_bare_paper_gets_a_hint_and_nothing_to_save(rig):
    rig.lay(BARE_PAPER)
    rig.walk(("", "Lay one leaf on plain paper"), ("ok", "No leaf", "Identify"), ("ok", "No leaf"))
    assert not list(rig.journal.finds())


def test_a_leaf_half_out_of_view_gets_a_hint_in_place_of_a_guess(rig):
    rig.lay(leaf()[:, :430].copy())
    rig.walk(("", "Fit the whole leaf in view"))
    assert rig.screen.guess is None


def test_the_guess_follows_the_leaf(rig):
    rig.walk(("", "Norway Maple?"))
    rig.lay(np.pad(leaf("Ginkgo biloba"), ((0, 0), (400, 0), (0, 0)), "edge"))
    assert "Maple" not in rig.words
    rig.until_it_says("Ginkgo?")


def test_the_refusal_of_one_picture_is_not_left_over_the_next(rig):
    rig.open("Teach a species")
    rig.walk(("down,ok,ok,down,ok", "this is leaf 1 again"))
    rig.lay(np.pad(leaf("Ginkgo biloba"), ((0, 0), (400, 0), (0, 0)), "edge"))
    assert "again" not in rig.words


def test_the_guess_follows_the_language(rig):
    rig.walk(("", "Norway Maple?"))
    set_default_language("de")
    try:
        rig.until(lambda: "ahorn?" in rig.words.lower())
    finally:
        set_default_language("en")


def test_a_find_with_no_name_is_listed_under_its_guess(rig):
    answer = Identification(Status.UNSURE, (Candidate("Ilex aquifolium", "Holly", 0.4),))
    rig.journal.save(answer, [], flora_name="x", flora_identity="0", time=NOON, time_trusted=False)
    rig.walk(("up", "Holly?", "(?)"), ("ok", "Not confirmed", "No position"))
    assert "%" not in rig.words


def test_confirming_and_correcting(rig):
    rig.walk(("ok,down", "Confirm and save"), ("ok", "Saved"))
    rig.press("ok")
    runner_up = rig.screen.ranking[1][0].scientific
    rig.walk(("down,down,ok", "Which is it?"), ("ok", "Saved"))
    rig.walk(("ok,down,down,ok,up", "By scientific name"), ("ok", "Abies"))
    rig.look_up("Laurus nobilis")
    assert [(find.name, find.verdict) for find in rig.journal.finds()] == [
        (MAPLE, Verdict.CONFIRMED),
        (runner_up, Verdict.CORRECTED),
        ("Laurus nobilis", Verdict.CORRECTED),
    ]


def test_several_leaves_make_one_find(rig):
    rig.walk(("ok,down,down,down,ok", "Leaf 2 of this tree"))
    rig.lay(BARE_PAPER)
    rig.walk(("ok", "No leaf", "Leaf 2 of this tree"))
    rig.lay(leaf(seed=1))
    rig.walk(("ok", "2 leaves", MAPLE), ("back", "Drop this find?"), ("back", "2 leaves"))
    for count in (3, 4, 5):
        rig.add(leaf(seed=count))
        assert f"{count} leaves" in rig.words
    rig.press("down")
    assert "Add another leaf" not in rig.words
    rig.walk(("back,ok", "Saved"))
    assert [find.photo_count for find in rig.journal.finds()] == [5]


def test_why_holds_the_leaf_against_each_candidate(rig):
    rig.press("ok")
    first, second, *_ = (str(name) for name, _ in rig.screen.ranking)
    rig.walk(("up", first, "This leaf", "Typical", "1/"))
    own, typical = rig.screen.leaf, rig.screen.species
    assert all(0 <= x <= 1.001 and 0 < y < 1 for x, y in own.margin + typical.margin)
    rig.walk(("ok", second, "Candidate 2 of 5"))
    assert rig.screen.species != typical
    rig.walk(
        ("down", "Form"),
        ("ok,ok,ok,ok", first, "2/"),
        ("back", "Identified"),
    )


@pytest.mark.parametrize(
    ("topic", "seen", "usual", "expected"),
    [
        (Topic.OUTLINE, (Outline.OVATE, 0), (Outline.OVATE, 0), "SAME"),
        (Topic.OUTLINE, (Outline.OVATE, 0), (Outline.OBOVATE, 0), "DIFFERENT"),
        (Topic.OUTLINE, (Outline.BROADLY_OVATE, 0), (Outline.OVATE, 0), "NEAR"),
        (Topic.MARGIN, (Edge.SERRATE, 0), (Edge.DOUBLY_SERRATE, 0), "NEAR"),
        (Topic.TEETH, (Teeth.COUNTED, 9), (Teeth.COUNTED, 11), "NEAR"),
        (Topic.TEETH, (Teeth.COUNTED, 9), (Teeth.COUNTED, 30), "DIFFERENT"),
        (Topic.TEETH, (Teeth.NONE, 0), (Teeth.COUNTED, 9), "DIFFERENT"),
    ],
)
def test_traits_that_differ_only_a_little_are_not_marked_unlike(topic, seen, usual, expected):
    phrases = (Phrase(topic, state, "", teeth) for state, teeth in (seen, usual))
    assert trait_match(*phrases).name == expected


def test_a_species_card_parts_it_from_its_look_alikes(rig, drawn_flora):
    rig.walk(
        ("ok,down,up,ok", "Candidates"),
        ("ok", MAPLE, "Sapindaceae", "Learnt from", "table"),
        ("down", "Form"),
        ("up,up", "Look-alikes", look_alikes(drawn_flora, MAPLE)[-1].mark),
        ("back,back,back", "Identified"),
    )


def test_a_taught_species_says_that_it_was_measured_and_leads_to_its_look_alikes(rig):
    rig.library.teach("", [leaf(seed=1)])
    rig.open("Species cards")
    rig.look_up("Unnamed 1")
    rig.walk(("", "Taught species", "Measured"), ("ok", "Look-alikes"), ("ok", "Learnt from"))


def test_a_survey_can_be_started_ended_and_taken_up_again(rig):
    rig.journal.surveys.start("Parc de la Tête d'Or", "Ana", "FR")
    rig.walk(("", "Parc de la Tête d'Or"), ("ok,ok", "Saved"))
    for entry, recorder in [
        ("Start a survey", "Someone else"),
        ("Start a survey", "Ana"),
        ("End the survey", None),
        ("Parc de la Tête d'Or", "Ana"),
    ]:
        rig.walk(("down,up,up,ok", "Start a survey"))
        rig.pick(entry)
        if recorder:
            rig.pick(recorder)
        rig.walk(("ok,ok", "Saved"))
    assert [(find.survey, find.recorder) for find in rig.journal.finds()][1:] == [
        ("3 Jun 2026", ""),
        ("3 Jun 2026 (2)", "Ana"),
        ("", ""),
        ("Parc de la Tête d'Or", "Ana"),
    ]


def test_turning_the_camera_turns_the_live_picture(rig):
    rig.open("Turn the camera")
    rig.walk(("", "0°"), ("up", "270°"), ("down,down", "90°"))
    assert rig.screen.picture.height > rig.screen.picture.width
    rig.walk(("ok,back,ok", "Identified"))
    assert rig.camera.rotation.degrees == 90


def test_every_card_is_in_the_menu(rig):
    rig.open("Species cards")
    rig.look_up("Thuja plicata")
    assert "Named by the key" in rig.words
    rig.go_home()
    rig.open("Species cards")
    rig.look_up("Ilex aquifolium")
    assert poison_warning("Ilex aquifolium") in rig.panel.image.info["words"]


def test_reviewing_and_deleting_a_find(rig):
    rig.walk(("up", "No finds yet"), ("back,ok,ok,up,ok", "Find 1", MAPLE, "45.7640°N 4.8357°E"))
    assert rig.screen.photo
    rig.walk(("ok,ok", "Confirmed", "Change"))
    assert rig.journal.get(1).verdict is Verdict.CONFIRMED
    rig.walk(("ok,ok,ok", "Corrected"), ("ok,down,ok", "Marked wrong", "Not named"))
    rig.walk(("back", "Finds", "Not named"), ("ok,ok,up,ok", "Delete find 1?"), ("back", "Delete"))
    assert rig.journal.get(1)
    rig.walk(("ok,ok", "Deleted find 1", "No finds yet"), ("back", "Identify"))
    assert rig.journal.get(1) is None


def test_a_long_journal_is_read_as_it_is_scrolled(rig, monkeypatch):
    add_finds(rig, 23)
    recent, pages = rig.journal.recent, []
    monkeypatch.setattr(
        rig.journal, "recent", lambda n, **more: pages.append(n) or recent(n, **more)
    )
    rig.walk(("up", "1/23", "Tree 23"), ("down " * 25, "23/23"), ("ok", "Find 1", "Tree 1"))
    assert [size for size in pages if size > 1] == [20, 20]
    assert rig.screen.photo is None
    rig.walk(("ok,up,ok,ok", "22/22", "Tree 5"))


def test_teaching_a_species_to_be_named_later_and_undoing_it(rig):
    rig.open("Teach a species")
    rig.walk(("down,ok", "0 of 5 leaves"), ("down", "0 of 5 leaves"))
    rig.walk(("ok", "Another tree?"), ("down", "1 of 5 leaves"))
    rig.take(*(leaf(seed=seed) for seed in (2, 3)))
    rig.lay(BARE_PAPER)
    rig.walk(("ok", "No leaf", "3 of 5 leaves"), ("back", "2 of 5 leaves"))
    rig.walk(("down", "Learnt", "Unnamed 1, from 2 leaves"), ("ok", "Identify"))
    assert rig.library.flora.species[rig.library.flora.index("Unnamed 1")].leaves == 2

    rig.open("Teach a species")
    rig.walk(("up,ok", "Unnamed 1"), ("ok", "Undo this lesson?"), ("ok", "Lesson undone"))
    assert rig.library.lessons() == ()


def test_teaching_a_species_from_the_users_own_list(rig):
    rig.journal.folder.joinpath("names.txt").write_text("Éxotica nova\r\n", "utf-8-sig")
    rig.open("Teach a species")
    rig.press("ok")
    rig.pick("Your own list")
    rig.pick("Éxotica nova")
    rig.press("ok,down")
    rig.take(*(leaf(seed=seed) for seed in range(2, 6)))
    rig.walk(("", "5 of 5 leaves"), ("ok", "Learnt", "Éxotica nova, from 5 leaves."))
    assert [lesson.species for lesson in rig.library.lessons()] == ["Éxotica nova"]


def test_choosing_the_flora(rig, drawn_flora_file):
    (rig.journal.folder / "floras").mkdir(exist_ok=True)
    shutil.copy(drawn_flora_file, rig.journal.folder / "floras" / "garden.flora")
    rig.open("Choose the flora")
    rig.pick("garden")
    assert "Using garden" in rig.words and rig.library.chosen == "garden"


def test_exporting_to_a_stick(rig, tmp_path):
    rig.press("ok,ok,ok,down,ok")
    rig.open("Export to USB stick")
    rig.walk(("", "2 finds", "1 find"), ("down,ok", "Exporting failed", "No USB stick"))
    rig.host.stick = tmp_path / "stick"
    rig.host.stick.mkdir()
    rig.walk(("ok", "Exported", "leafkey-001"), ("ok", "Left out", "not selected: 1"))
    rig.walk(("back", "Menu"))
    with (rig.host.stick / "leafkey-001" / "finds.csv").open(encoding="utf-8-sig") as table:
        assert len(list(csv.DictReader(table))) == 1


def test_one_survey_is_exported_with_word_of_what_has_no_position(rig, tmp_path):
    rig.press("ok,ok")
    rig.journal.surveys.start("Park")
    rig.context.locator.fix, rig.host.stick = None, tmp_path
    rig.press("ok,ok")
    rig.open("Export to USB stick")
    rig.pick("Park")
    said = ""
    while "Menu" not in rig.words:
        said += rig.words
        rig.press("ok")
    assert "position" in said
    with (tmp_path / "leafkey-001" / "finds.csv").open(encoding="utf-8-sig") as table:
        assert len(list(csv.DictReader(table))) == 1


def test_a_language_is_used_at_once_and_kept(rig, monkeypatch):
    monkeypatch.setattr("leafkey.core.language._default", "en")
    kept = []
    rig.context.keep_language = kept.append
    rig.open("Language")
    rig.pick("Deutsch")
    assert kept == ["de"] and default_language() == "de"
    assert rig.screen.keys.ok == gettext("Identify")


def test_setting_the_date_makes_later_finds_trusted(rig):
    rig.clock._moment = FixedClock(datetime(2027, 1, 31, 0, 0).astimezone(), trusted=False).now()
    rig.walk(("", "Date not set"), ("ok,ok", "Saved"))
    rig.open("Date and time")
    rig.walk(
        ("up,ok,up", "2028", "Feb", "29"),
        ("ok,up", "01"),
        ("back", "Month"),
        ("ok,ok,down,ok,down", "23", "59", "Set"),
        ("ok", "Set to 1 Feb 2028, 23:59"),
        ("back,ok,ok", "Saved"),
    )
    assert "Date not set" not in rig.words
    before, after = rig.journal.finds()
    assert not before.time_trusted and after.time_trusted
    assert after.time == datetime(2028, 2, 1, 23, 59).astimezone()


def test_status_shows_every_part_and_the_viewfinder_what_is_urgent(rig, monkeypatch):
    health = Health(temperature=82.4, undervoltage=Alarm.NOW, free_bytes=12_300_000_000)
    monkeypatch.setattr("leafkey.apps.handheld.monitor.read_health", lambda folder: health)
    rig.walk(("", "The voltage is low", "Low power", "Hot"), ("back", "The board is hot"))
    rig.open("Status")
    rig.walk(
        ("", "Camera running", "Fix, within 5 m", "Time set by hand", "12.3 GB free"),
        ("down " * 6, "82 °C", "Voltage is low"),
        ("ok", "Warning", "charge the battery"),
    )


@pytest.fixture
def fake_benchmark(monkeypatch):
    bench = SimpleNamespace(go_on=threading.Event(), finished=False)

    def run_benchmark(recogniser, capture, show, progress, size):
        bench.picture = capture()
        show(Image.new("RGB", size))
        progress(0.5)
        bench.go_on.wait(120)
        progress(1.0)
        bench.finished = True
        rows = [("Whole answer", "41 ms", True), ("Memory", "160 MB", False), ("Board", "Pi", None)]
        return SimpleNamespace(headlines=lambda: rows)

    suite = SimpleNamespace(run_benchmark=run_benchmark)
    monkeypatch.setitem(sys.modules, "leafkey.tools.bench.suite", suite)
    yield bench
    bench.go_on.set()


def test_the_benchmark_shows_its_progress_and_headlines(rig, fake_benchmark):
    rig.open("Benchmark")
    rig.tap("ok")
    rig.until(lambda: rig.screen.progress == 0.5)
    fake_benchmark.go_on.set()
    rig.walk(("", "Whole answer", "41 ms", "160 MB"))
    assert [row.icon.name for row in rig.screen.rows] == ["TICK", "CROSS", "GAUGE"]
    assert fake_benchmark.picture is leaf()


def test_back_stops_the_benchmark(rig, fake_benchmark):
    rig.open("Benchmark")
    rig.tap("ok")
    rig.until(lambda: rig.screen.progress == 0.5)
    rig.tap("back")
    assert "Menu" in rig.words
    fake_benchmark.go_on.set()
    rig.context.workers.close()
    assert not fake_benchmark.finished
