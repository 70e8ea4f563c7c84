import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from leafkey.core.durable import StorageError
from leafkey.core.errors import FloraError, LeafkeyError, NoLeafError
from leafkey.learning import described_leaves
from leafkey.learning import lesson_learner as learning
from leafkey.learning.teaching import learn, teach
from leafkey.learning.upgrade import load_flora
from leafkey.recognition.flora.files import save_flora
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary, NothingNewError, in_use
from leafkey.storage.library.lessons import Lessons
from tests.storage.journal.finds import files_in, save
from tests.storage.library.leaves import HOLLY, OAK, carry, leaf, offered, taught


def test_using_a_flora_writes_nothing(library, data, drawn_flora):
    assert (library.flora.identity, library.notice) == (drawn_flora.identity, "")
    assert not data.exists()


def test_the_choice_lasts_and_each_flora_has_its_own_lessons(library, open_library, own_flora):
    first = library.chosen
    library.teach("Arbor nova", [leaf()])
    assert {"europe", "park", first} <= set(library.names())
    library.choose("park")
    assert open_library().chosen == "park" and taught(library) == {} and library.lessons() == ()
    library.choose(first)
    assert taught(library) == {"Arbor nova": 1}


def test_a_damaged_flora_gives_way_with_a_notice_and_is_left_alone(
    library, open_library, own_flora
):
    first = library.chosen
    library.choose("park")
    own_flora.write_bytes(b"rubbish")
    restarted = open_library()
    assert offered(restarted) and restarted.chosen == first
    assert restarted.notice.startswith(f"Using {first}, as park failed")
    for name in ("park", "../park"):
        with pytest.raises(FloraError):
            restarted.choose(name)
    assert own_flora.read_bytes() == b"rubbish"


def test_the_last_resort_is_the_shipped_flora(data):
    library = FloraLibrary(data, data / "gone.flora")
    assert library.flora.identity == load_flora("europe").identity and "gone" in library.notice


def test_the_sites_species_limit_the_answers_and_take_in_what_is_taught(library, open_library):
    library.set_site_species([OAK.lower(), HOLLY])
    assert offered(open_library()) == {OAK, HOLLY}
    library.rename(library.teach("", [leaf()]).id, "Arbor nova")
    assert library.site_species == offered(library) == {OAK, HOLLY, "Arbor nova"}
    with pytest.raises(FloraError, match="Arbor ignota"):
        library.set_site_species([OAK, "Arbor ignota"])
    library.set_site_species([])
    assert len(offered(library)) == 5


def test_damaged_choices_are_noticed_and_kept(library, data):
    data.mkdir()
    (data / "choices.json").write_text("{rubbish")
    assert library.flora and "choose them again" in library.notice
    library.set_site_species([OAK])
    assert library.notice == "" and (data / "choices-damaged-1.json").read_text() == "{rubbish"


def test_a_restart_does_not_learn_the_lessons_again(library, open_library, monkeypatch):
    library.teach("Arbor nova", [leaf(), leaf(seed=1)], "New tree")
    monkeypatch.delattr(learning, "learn")
    assert open_library().flora.identity == library.flora.identity
    assert taught(library) == {"Arbor nova": 2}


def test_a_damaged_taught_flora_is_remade_exactly(library, open_library, data):
    library.teach("Arbor nova", [leaf()])
    (kept,) = data.glob("taught/*.flora")
    kept.write_bytes(kept.read_bytes()[:-50])
    assert open_library().flora.identity == library.flora.identity == load_flora(kept).identity


def test_lessons_carry_over_to_a_new_edition_of_their_flora(library, open_library, own_flora):
    library.choose("park")
    library.teach("Arbor nova", [leaf()])
    save_flora(teach(load_flora(own_flora), "Arbor addita", [leaf(HOLLY)]), own_flora)
    assert taught(open_library()) == {"Arbor addita": 1, "Arbor nova": 1}


@pytest.mark.parametrize("name", ["1.jpg", "lesson.json"])
def test_a_damaged_lesson_costs_only_itself(library, open_library, data, name):
    damaged = data / "lessons" / library.teach("Arbor prima", [leaf()]).id / name
    library.teach("Arbor secunda", [leaf(HOLLY)])
    damaged.write_bytes(b"rubbish")
    shutil.rmtree(data / "taught")
    restarted = open_library()
    restarted.teach("Arbor secunda", [leaf(HOLLY, 1)])
    assert taught(restarted) == {"Arbor secunda": 2} and "lesson" in restarted.notice
    assert damaged.read_bytes() == b"rubbish"


def test_no_change_describes_a_lesson_again_and_a_new_name_learns_nothing(
    library, open_library, monkeypatch
):
    first, second = (library.teach("", [leaf(seed=seed)]) for seed in (0, 1))
    monkeypatch.delattr(described_leaves, "describe_with_copies")
    library.rename(first.id, OAK)
    library.forget(first.id)
    monkeypatch.delattr(learning, "learn")
    library.rename(second.id, "Arbor nova")
    assert taught(open_library()) == {"Arbor nova": 1}


def test_an_unreadable_lesson_does_not_make_each_start_learn_the_others(
    library, open_library, data, monkeypatch
):
    (data / "lessons" / library.teach("Arbor prima", [leaf()]).id / "1.jpg").write_bytes(b"")
    library.teach("Arbor secunda", [leaf(HOLLY)])
    shutil.rmtree(data / "taught")
    assert open_library().flora
    monkeypatch.delattr(learning, "learn")
    restarted = open_library()
    assert taught(restarted) == {"Arbor secunda": 1} and "Arbor prima" in restarted.notice


def test_lessons_that_would_hold_up_the_start_are_learnt_afterwards(
    library, open_library, data, monkeypatch
):
    for seed in range(3):
        library.teach("", [leaf(seed=seed)])
    (data / "taught" / "drawn.recipe").unlink()
    monkeypatch.setattr(in_use, "LEARNING_SECONDS", 0)
    restarted = open_library()
    with restarted._changing:
        assert taught(restarted) == {"Unnamed 1": 1}
        assert restarted.notice == "2 lessons are still being learnt."
    for _ in range(600):
        if restarted.notice:
            time.sleep(0.1)
    assert restarted.flora.identity == library.flora.identity


def test_the_taught_flora_links_its_leaves_and_a_saved_copy_holds_them(library, data, tmp_path):
    library.teach("Arbor nova", [leaf()])
    linked = load_flora(data / "taught" / "drawn.flora")
    assert not any(name.startswith("kept.") for name in linked.contents().arrays)
    save_flora(linked, tmp_path / "copy.flora")
    jpeg = linked.kept[0].jpeg
    shutil.rmtree(data / "taught")
    assert load_flora(tmp_path / "copy.flora").kept[0].jpeg == jpeg
    with pytest.raises(FloraError, match="copy that folder"):
        save_flora(linked, tmp_path / "copy.flora")


def test_a_leaf_counts_once(library):
    warnings, turned = [], np.rot90(leaf()).copy()
    named = [("a.jpg", leaf()), ("b.jpg", turned), ("c.jpg", leaf(seed=1))]
    assert library.teach_named("Arbor nova", named, warn=warnings.append).leaves == 2
    assert "b.jpg shows the same leaf as a.jpg, and is left out." in warnings
    assert warnings[0].startswith("a.jpg looks like Ginkgo biloba.")
    with pytest.raises(NothingNewError):
        library.teach("Arbor nova", [leaf(seed=1)])
    assert taught(library) == {"Arbor nova": 2}


def test_a_species_moves_to_another_flora(library, own_flora):
    lesson = library.teach("Arbor nova", [leaf()])
    library.choose("park")
    assert library.move(lesson.id) == library.move(lesson.id)
    assert taught(library) == {"Arbor nova": 1}


def test_a_lesson_that_is_being_restored_is_not_swept_away(
    library, open_library, journal, other_journal, monkeypatch
):
    library.teach("Arbor prima", [leaf()])
    restoring, teaching = (open_library(other_journal.folder) for _ in range(2))
    write, locked, waits = Lessons.write, Lessons.locked, threading.Event()

    def teach_meanwhile(*arguments):
        write(*arguments)
        if not lessons:
            monkeypatch.setattr(Lessons, "locked", lambda self: waits.set() or locked(self))
            lessons.append(pool.submit(teaching.teach, "Arbor secunda", [leaf(HOLLY)]))
            assert waits.wait(120)
            with pytest.raises(TimeoutError):
                lessons[0].result(0.3)

    monkeypatch.setattr(Lessons, "write", teach_meanwhile)
    with ThreadPoolExecutor(1) as pool:
        lessons = []
        carry(journal, library, other_journal, restoring)
    assert taught(teaching) == {"Arbor prima": 1, "Arbor secunda": 1} and not list(
        teaching.store.damage()
    )


def flip(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("name", "spoil"),
    [("1.jpg", flip), ("lesson.json", flip), ("lesson.json", os.remove), ("", shutil.rmtree)],
)
def test_a_good_backup_mends_a_damaged_lesson(
    library, open_library, journal, other_journal, data, name, spoil
):
    lesson = library.teach("Arbor nova", [leaf(), leaf(seed=1)])
    other = open_library(other_journal.folder)
    carry(journal, library, other_journal, other)
    spoil(data / "lessons" / lesson.id / name)
    shutil.rmtree(data / "taught")
    restarted = open_library()
    assert len(list(restarted.store.damage())) == 1 and taught(restarted) != taught(library)
    carry(other_journal, other, journal, restarted)
    assert (list(restarted.store.damage()), restarted.flora.identity) == (
        [],
        library.flora.identity,
    )


def test_the_photos_of_a_lesson_that_lost_its_record_stay_until_it_is_forgotten(library, data):
    lesson = library.teach("Arbor prima", [leaf()])
    (data / "lessons" / lesson.id / "lesson.json").unlink()
    library.teach("Arbor secunda", [leaf(HOLLY)])
    assert (data / "lessons" / lesson.id / "1.jpg").exists()
    assert library.store.lost_lessons() == [lesson.id]
    library.forget(lesson.id)
    assert (list(library.store.damage()), library.notice) == ([], "")


def test_a_picture_without_a_leaf_teaches_nothing(library, data):
    with pytest.raises(NoLeafError, match="2"):
        library.teach("Arbor nova", [leaf(), np.full((300, 400, 3), 255, np.uint8)])
    assert taught(library) == {} and not data.exists()


def test_a_full_card_leaves_the_flora_as_it_was(library, open_library, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(StorageError, match="full"):
        patch.setattr("leafkey.core.durable.RESERVE_BYTES", 1 << 60)
        library.teach("Arbor nova", [leaf()])
    assert taught(library) == taught(open_library()) == {}


def test_forgetting_a_lesson_undoes_it_exactly(library, data, drawn_flora):
    first = library.teach("Arbor nova", [leaf()])
    before = library.flora.identity
    mistake = library.teach("quercus_petraea", [leaf(HOLLY)])
    assert mistake.species == OAK and library.flora.identity != before
    library.forget(mistake.id)
    assert library.flora.identity == before
    library.forget(first.id)
    assert library.flora.identity == drawn_flora.identity and not files_in(data / "lessons")


def test_a_provisional_name_is_given_once_and_replaced_in_the_finds(library, data):
    library.forget(library.teach("", [leaf()]).id)
    lesson = library.teach("", [leaf()])
    assert (lesson.species, lesson.provisional) == ("Unnamed 2", True)
    with Journal(data) as journal:
        find = save(journal, species="Unnamed 2")
        library.rename(lesson.id, "Arbor nova", "New tree")
        assert journal.get(find.id).common_name == "New tree"
    assert taught(library) == {"Arbor nova": 1}
    assert library.flora.species[library.flora.index("Arbor nova")].common_name == "New tree"


def test_renaming_to_a_known_species_merges_the_two(library, drawn_flora):
    library.rename(library.teach("", [leaf(OAK)]).id, OAK)
    index = drawn_flora.index(OAK)
    assert len(library.flora.species) == len(drawn_flora.species)
    assert library.flora.species[index].leaves == drawn_flora.species[index].leaves + 1
    with pytest.raises(FloraError, match="no longer"):
        library.rename(OAK, "Arbor nova")


@pytest.mark.parametrize("name", [" ", "x" * 110])
def test_a_name_that_the_flora_refuses_leaves_the_lesson_as_it_was(library, name):
    lesson = library.teach("", [leaf()])
    with pytest.raises(LeafkeyError, match="name"):
        library.rename(lesson.id, name)
    assert library.lessons() == (lesson,)


def test_answers_go_on_while_two_threads_teach(library, monkeypatch):
    before, started, go_on = library.recogniser, threading.Event(), threading.Event()

    def slow_teach(*arguments):
        started.set()
        assert go_on.wait(120)
        return learn(*arguments)

    monkeypatch.setattr(learning, "learn", slow_teach)
    with ThreadPoolExecutor(2) as pool:
        lessons = pool.map(library.teach, ("", ""), ([leaf()], [leaf(HOLLY)]))
        assert started.wait(120) and library.recogniser is before
        go_on.set()
        assert {lesson.species for lesson in lessons} == {"Unnamed 1", "Unnamed 2"}
    assert len(taught(library)) == 2


def test_a_backup_brings_floras_lessons_and_choices(
    library, open_library, own_flora, data, tmp_path
):
    library.choose("park")
    library.teach("Arbor nova", [leaf()])
    library.set_site_species([OAK, "Arbor nova"])
    new_library = open_library(tmp_path / "new")
    assert new_library.flora
    with Journal(data) as journal, Journal(tmp_path / "new") as new_journal:
        assert [carry(journal, library, new_journal, new_library).lessons for _ in range(2)] == [
            1,
            0,
        ]
    assert (new_library.chosen, new_library.flora.identity) == ("park", library.flora.identity)
    assert new_library.site_species == {OAK, "Arbor nova"}


def test_two_devices_names_do_not_get_mixed_up(library, open_library, own_flora, data, tmp_path):
    new_library, new_flora = open_library(tmp_path / "new"), tmp_path / "new/floras/park.flora"
    save_flora(teach(load_flora(own_flora), "Arbor addita", [leaf()]), new_flora)
    kept = new_flora.read_bytes()
    with Journal(data) as journal, Journal(tmp_path / "new") as new_journal:
        save(journal, species=library.teach("", [leaf()]).species)
        save(new_journal, species=new_library.teach("", [leaf(HOLLY), leaf(HOLLY, 1)]).species)
        library.set_site_species([OAK])
        new_library.set_site_species([HOLLY])
        for _ in range(2):
            carry(journal, library, new_journal, new_library)
        assert [find.name for find in new_journal.finds()] == ["Unnamed 1", "Unnamed 2"]
    assert taught(new_library) == {"Unnamed 1": 2, "Unnamed 2": 1}
    assert new_library.site_species == {HOLLY, "Unnamed 2"}
    assert {path.read_bytes() for path in new_flora.parent.iterdir()} == {
        kept,
        own_flora.read_bytes(),
    }
