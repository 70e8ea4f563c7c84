import io
import json
import os
import random
import re
import signal
import zipfile
from dataclasses import replace

import pytest
from click.testing import CliRunner

from leafkey.cli import main
from leafkey.cli.restore import command as restore_command
from leafkey.storage import backup as backing_up
from leafkey.storage import restore as restoring
from leafkey.storage.backup import FINDS, MANIFEST, stream_backup
from leafkey.storage.journal import Journal, JournalError, Verdict
from leafkey.storage.library import FloraLibrary
from leafkey.storage.library.store import own_names
from tests.storage.journal.finds import (
    KEW,
    NOON,
    UNSURE,
    contents,
    files_in,
    in_first_format,
    picture,
    save,
    set_note,
    stray_photos,
)


def back_up(journal):
    return b"".join(stream_backup(journal, FloraLibrary(journal.folder)))


def run_backup(journal, output, *flags):
    arguments = ["backup", "--data", str(journal.folder), "--output", str(output), *flags]
    return CliRunner().invoke(main, arguments)


def restore(journal, backup):
    return restoring.restore(journal, FloraLibrary(journal.folder), io.BytesIO(backup))


def entries_of(backup):
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zip_of(entries):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def backup(journal):
    journal.surveys.start("Kew", "Zoé", "GB")
    save(journal, pictures=[picture(1), picture(2)], position=KEW, species="Érable", note="a\nb")
    save(journal, UNSURE, time_trusted=False)
    save(journal, pictures=[])
    return back_up(journal)


def test_the_commands_carry_everything_to_a_new_card(backup, journal, tmp_path):
    archive, card = str(tmp_path / "backup.zip"), tmp_path / "card"
    run_backup(journal, archive)
    result = CliRunner().invoke(restore_command, [archive, "--data", str(card)])
    assert result.output == "Finds added: 3. Finds already here: 0. Lessons added: 0.\n"
    with Journal(card) as restored:
        assert contents(restored) == contents(journal)
        assert restored.usage().used_bytes == journal.usage().used_bytes


def test_nothing_else_in_the_folder_gets_into_a_backup(journal):
    for name in ("owner-password", "settings.toml"):
        (journal.folder / name).write_text("secret")
    assert set(entries_of(back_up(journal))) == {MANIFEST, FINDS, "survey.json"}


def test_restoring_adds_to_what_is_there_and_only_once(backup, journal, other_journal):
    save(other_journal, note="made since")
    expected = contents(other_journal) | contents(journal)
    assert restore(other_journal, backup).added == 3
    assert restore(other_journal, backup).already_there == 3
    assert contents(other_journal) == expected


def test_the_devices_later_verdicts_and_notes_stand(backup, journal):
    journal.confirm(1, "Acer campestre")
    set_note(journal, 1, "looked again")
    journal.reject(2)
    before = contents(journal)
    restore(journal, backup)
    assert contents(journal) == before


def test_what_the_owner_removed_stays_removed(backup, journal):
    journal.edit(1, lambda find: replace(find.unreviewed(), note="", position=None))
    journal.surveys.end()
    before = contents(journal)
    restore(journal, backup)
    assert contents(journal) == before and journal.surveys.current is None


@pytest.mark.parametrize("deleted", [False, True])
def test_only_a_find_whose_number_is_taken_gets_another(backup, journal, other_journal, deleted):
    test_leaf = save(other_journal)
    if deleted:
        other_journal.delete(test_leaf.id)
    assert ("1 → 4." in str(restore(other_journal, backup))) != deleted
    numbers = {find.uuid: find.id for find in other_journal.finds()}
    assert [numbers[find.uuid] for find in journal.finds()] == [1 if deleted else 4, 2, 3]


def test_the_own_names_and_the_open_survey_are_carried(backup, journal, other_journal):
    (journal.folder / "names.txt").write_text("Acer sikkimense\n")
    (other_journal.folder / "names.txt").write_text("Shorea robusta")
    restore(other_journal, back_up(journal))
    assert own_names(other_journal.folder) == ("Shorea robusta", "Acer sikkimense")
    assert other_journal.surveys.current == journal.surveys.current


def test_a_backup_without_finds_holds_nothing_of_them(backup, journal, tmp_path):
    (journal.folder / "names.txt").write_text("Acer sikkimense\n")
    (good := tmp_path / "good.zip").write_bytes(backup)
    assert run_backup(journal, good, "--without-finds").exit_code == 1
    assert run_backup(journal, tmp_path / "flora.zip", "--without-finds").exit_code == 0
    entries = entries_of((tmp_path / "flora.zip").read_bytes())
    assert set(entries) == {MANIFEST, FINDS, "survey.json", "shelf/names.txt"}
    assert not entries[FINDS] and b"Zo" not in entries["survey.json"]


def test_a_note_that_an_earlier_release_let_grow_is_restored(backup, other_journal):
    note = "\u091c\u093c" * 2000
    restore(other_journal, zip_of(with_last_find(entries_of(backup), note=note)))
    assert other_journal.get(3).note == note


def test_a_find_gains_the_verdict_note_and_photos_that_it_lacks(backup, journal, other_journal):
    restore(other_journal, backup)
    journal.confirm(2, "Castanea sativa")
    set_note(journal, 2, "checked at home")
    other_journal.photos(other_journal.get(1))[1].unlink()
    restore(other_journal, back_up(journal))
    assert other_journal.get(2).verdict is Verdict.CORRECTED
    assert contents(other_journal) == contents(journal) and not stray_photos(other_journal)


def test_a_photo_dropped_while_backing_up_does_not_spoil_the_backup(journal, other_journal):
    journal.photos(save(journal))[0].unlink()
    restore(other_journal, back_up(journal))
    assert other_journal.get(1).photo_count == 0


def test_finds_keep_their_numbers_on_a_new_card(backup, journal, other_journal):
    journal.delete(2)
    restore(other_journal, back_up(journal))
    assert list(other_journal.finds()) == list(journal.finds())


@pytest.mark.parametrize("left", [None, 0, 500, -1], ids=["missing", "empty", "cut", "middle"])
def test_a_broken_photo_is_reported_spoils_no_backup_and_is_mended(backup, journal, tmp_path, left):
    before, good = contents(journal), tmp_path / "good.zip"
    good.write_bytes(backup)
    photo = journal.photos(journal.get(1))[0]
    if left == -1:
        photo.write_bytes(photo.read_bytes()[:900] + b"?" + photo.read_bytes()[901:])
    else:
        photo.unlink() if left is None else os.truncate(photo, left)

    result = run_backup(journal, good)
    assert result.exit_code == 1 and "missing or damaged photo: 1." in result.output
    assert good.read_bytes() == backup
    restore(journal, good.with_stem("good-incomplete").read_bytes())
    assert restore(journal, backup).mended == 1 and contents(journal) == before
    assert run_backup(journal, good).exit_code == 0


def test_a_damaged_lesson_is_reported(journal, tmp_path):
    record = journal.folder / "lessons" / ("a" * 32) / "lesson.json"
    record.parent.mkdir(parents=True)
    record.write_text("{")
    result = run_backup(journal, tmp_path / "backup.zip")
    assert result.exit_code == 1 and "a" * 32 in result.output


def test_an_emptied_journal_overwrites_no_backup_and_is_mended_by_one(backup, journal, tmp_path):
    before, good = contents(journal), tmp_path / "good.zip"
    good.write_bytes(backup)
    in_first_format(journal).write_bytes(b"")
    assert "is damaged" in run_backup(journal, good).output
    assert journal.usage().finds == 2
    assert "only the photos are left: 1, 2." in run_backup(journal, good).output
    assert good.read_bytes() == backup
    assert restore(journal, backup).mended == 2 and contents(journal) == before


def test_a_new_journal_overwrites_no_backup(backup, other_journal, tmp_path):
    (good := tmp_path / "good.zip").write_bytes(backup)
    assert "this backup has none" in run_backup(other_journal, good).output
    assert good.read_bytes() == backup


def test_a_terminated_backup_leaves_no_partial_file(journal, tmp_path, monkeypatch):
    def terminated(*arguments):
        yield b"begun"
        signal.raise_signal(signal.SIGTERM)

    (stick := tmp_path / "stick").mkdir()
    (stick / ".0123456789ab.partial").write_bytes(b"from a backup that was killed outright")
    monkeypatch.setattr(backing_up, "stream_backup", terminated)
    assert run_backup(journal, stick / "backup.zip").exit_code == 1
    assert not files_in(stick)


def test_a_first_format_backup_keeps_finds_from_an_unset_clock_in_order(journal, other_journal):
    finds = save(journal), save(journal, time=NOON.replace(year=1970), time_trusted=False)
    entries = entries_of(back_up(journal))
    entries[FINDS] = re.sub(rb'"sort_time": \d+, ', b"", entries[FINDS])
    restore(other_journal, zip_of(entries))
    assert other_journal.recent() == [*reversed(finds)]


def with_last_find(entries, **changes):
    *lines, last = entries[FINDS].splitlines()
    return entries | {FINDS: b"\n".join([*lines, json.dumps(json.loads(last) | changes).encode()])}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda entries: {"holiday.jpg": b""}, "not a leafkey backup"),
        (lambda entries: entries | {MANIFEST: b'{"version": 4}'}, "newer leafkey"),
        (lambda entries: entries | {MANIFEST: b"[]"}, "damaged"),
        (lambda entries: {MANIFEST: entries[MANIFEST]}, "missing"),
        (lambda entries: entries | {FINDS: b"[" * 100_000}, "damaged"),
        (lambda entries: entries | {"photos/huge.jpg": bytes(9 << 20)}, "over 8 MiB"),
        (lambda entries: entries | {"shelf/choices.json": b"{}"}, "damaged"),
        (lambda entries: entries | {"shelf/lessons/x/lesson.json": b'{"id": "../.."}'}, "damaged"),
        (lambda entries: with_last_find(entries, uuid="../../outside"), "damaged"),
        (lambda entries: with_last_find(entries, photo_count=10**9), "damaged"),
        (lambda entries: with_last_find(entries, latitude="north"), "damaged"),
        (lambda entries: with_last_find(entries, note=["x"]), "damaged"),
        (lambda entries: with_last_find(entries, note="x" * 7000), "damaged"),
        (lambda entries: with_last_find(entries, verdict="confirmed"), "damaged"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_changes(backup, other_journal, spoil, message):
    before = files_in(other_journal.folder)
    with pytest.raises(JournalError, match=message):
        restore(other_journal, zip_of(spoil(entries_of(backup))))
    assert files_in(other_journal.folder) == before and other_journal.recent() == []


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_BACKUP_BYTES"])
def test_a_backup_past_a_limit_is_neither_written_nor_restored(
    backup, journal, other_journal, tmp_path, monkeypatch, limit
):
    monkeypatch.setattr(backing_up, limit, 4)
    result = run_backup(journal, tmp_path / "backup.zip")
    assert "at most" in result.output and not (tmp_path / "backup.zip").exists()
    with pytest.raises(JournalError, match="at most"):
        restore(other_journal, backup)


def test_an_archives_own_paths_are_never_written_to(backup, other_journal, tmp_path):
    names = ("../x.flora", "shelf/../x.flora", "shelf/floras/../../x.flora", "shelf/owner-password")
    restore(other_journal, zip_of(entries_of(backup) | dict.fromkeys(names, b"planted")))
    assert b"planted" not in {path.read_bytes() for path in files_in(tmp_path)}


def test_a_cut_or_flipped_backup_restores_exactly_or_not_at_all(backup, journal, other_journal):
    chance, expected = random.Random(2), contents(journal)
    for attempt in range(150):
        spoilt = bytearray(backup)
        offset = chance.choice((chance.randrange(len(backup)), -chance.randrange(1, 450)))
        if attempt % 10:
            spoilt[offset] ^= 1 << chance.randrange(8)
        else:
            del spoilt[offset:]
        try:
            restore(other_journal, spoilt)
        except JournalError:
            assert other_journal.recent() == []
        else:
            assert contents(other_journal) == expected, offset
            for find in other_journal.recent():
                other_journal.delete(find.id)
