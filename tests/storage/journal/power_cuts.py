"""Killing a busy device at a random moment, and checking what it had acknowledged.

A killed process leaves the kernel's cache intact, so this tests the order of the steps.
That each is flushed to the disk is tested in test_durable.py.
"""

import io
import itertools
import multiprocessing
import random
import shutil
import time
import zipfile
from collections import Counter
from contextlib import suppress

from PIL import Image

from leafkey.learning.upgrade import load_flora
from leafkey.specimens import draw_specimen
from leafkey.storage.backup import write_backup
from leafkey.storage.exports.exports import Export
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary
from leafkey.storage.restore import restore
from tests.storage.journal.finds import KEW, contents, files_in, picture, save, stray_photos

ACTIVITIES = ("saving", "teaching", "exporting", "restoring")
QUOTA = 320_000  # Room for the confirmed finds and about five more.


class Device:
    """A data folder with a few finds, and beside it a backup from another device."""

    def __init__(self, home, flora_file):
        self.home, self.flora_file = home, flora_file
        self.leaf = draw_specimen("Ginkgo biloba", size=(400, 300)).picture
        with Journal(home / "other") as other:
            for seed in range(12):
                save(other, pictures=[picture(seed)] * 2, position=KEW)
            library = FloraLibrary(other.folder, flora_file)
            self.backed_up_lesson = library.teach("", [self.leaf]).id
            write_backup(other, library, home / "backup.zip")
            self.backed_up = contents(other)
        with Journal(home / "start") as journal:
            for seed in range(4):
                save(journal, pictures=[picture(seed)], position=KEW, species="Quercus petraea")
            self.at_start = contents(journal)
        self.data, self.stick = home / "data", home / "stick"

    def reset(self):
        for folder in (self.data, self.stick):
            shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.home / "start", self.data)

    # Each activity yields what it has been told is done, and goes on until it is killed.

    def saving(self):
        journal = Journal(self.data, quota_bytes=QUOTA)
        yield
        for turn in itertools.count():
            find = save(
                journal, pictures=[picture(turn, 90)] * 2, kiosk=True
            )  # The quota is soon at work.
            yield "saved", find.uuid
            if turn < 3:
                yield "confirmed", journal.confirm(find.id, "Fagus sylvatica").uuid

    def teaching(self):
        library = FloraLibrary(self.data, self.flora_file)
        assert library.flora
        yield
        for turn in itertools.count():
            lesson = library.teach("", [self.leaf])
            yield "taught", lesson.id
            library.rename(lesson.id, f"Ginkgo {turn}")

    def exporting(self):
        journal = Journal(self.data)
        yield
        while True:
            yield "exported", Export(journal).write_everything(self.stick).name
            Export(journal).write("dwca", self.stick / "archive.zip")

    def restoring(self):
        journal, library = Journal(self.data), FloraLibrary(self.data, self.flora_file)
        yield
        while True:
            restore(journal, library, self.home / "backup.zip")
            yield "restored", ""

    def check(self, activity, acknowledged):
        with Journal(self.data) as journal:
            library = FloraLibrary(self.data, self.flora_file)
            self._check_finds(journal, acknowledged)
            is_unfinished = activity == "restoring" and not acknowledged["restored"]
            self._check_floras(library, acknowledged, is_unfinished)
            self._check_stick(acknowledged)
            if activity == "restoring":
                if is_unfinished:
                    restore(journal, library, self.home / "backup.zip")
                    self._check_floras(library, acknowledged)
                assert contents(journal) == self.at_start | self.backed_up
                assert [lesson.id for lesson in library.lessons()] == [self.backed_up_lesson]

    def _check_finds(self, journal, acknowledged):
        assert journal.notice == ""
        found = contents(journal)
        assert all(found[uuid] == before for uuid, before in self.at_start.items())
        assert found.keys() >= set(acknowledged["saved"])
        assert all(found[uuid][0].confirmed for uuid in acknowledged["confirmed"])
        for uuid in (*acknowledged["confirmed"], *acknowledged["saved"][-2:]):
            assert len(found[uuid][1]) == 2
        for _, jpegs in found.values():
            for jpeg in jpegs:
                Image.open(io.BytesIO(jpeg)).load()
        assert not stray_photos(journal) and journal.usage().finds == len(found)

    def _check_floras(self, library, acknowledged, is_half_restored=False):
        for path in self.data.rglob("*.flora"):
            load_flora(path)
        taught = {species.name for species in library.flora.species if species.taught}
        missing = self.data / "lessons" / self.backed_up_lesson
        notice = f"The lesson in {missing} is lost or damaged; restore a backup, or remove it."
        assert library.notice == "" or (is_half_restored and library.notice == notice)
        assert taught == {lesson.species for lesson in library.lessons()}
        assert {lesson.id for lesson in library.lessons()} >= set(acknowledged["taught"])

    def _check_stick(self, acknowledged):
        finished = list(self.stick.glob("leafkey-0*"))
        assert {folder.name for folder in finished} >= set(acknowledged["exported"])
        assert all(len(files_in(folder)) == 6 + len(self.at_start) for folder in finished)
        for path in self.stick.rglob("*.zip"):
            with zipfile.ZipFile(path) as archive:
                assert archive.testzip() is None


def _report(activity, pipe):
    for done in activity():
        pipe.send(done)


def _run(device, activity, before_kill):
    """Returns what the activity acknowledged, and what `before_kill` returned."""
    device.reset()
    forking = multiprocessing.get_context("fork")  # Spares every run the imports.
    ours, theirs = forking.Pipe(duplex=False)
    process = forking.Process(target=_report, args=(getattr(device, activity), theirs))
    process.start()
    theirs.close()
    try:
        ours.recv()
        result = before_kill(ours)
    finally:
        process.kill()
        process.join()
    assert process.exitcode == -9, f"{activity} failed before it was killed"
    acknowledged = {kind: [] for kind in ("saved", "confirmed", "taught", "exported", "restored")}
    with ours, suppress(EOFError):
        while True:
            kind, name = ours.recv()
            acknowledged[kind].append(name)
    return acknowledged, result


def _seconds_for(steps):
    def measure(pipe):
        start = time.monotonic()
        for _ in range(steps):
            pipe.recv()
        return time.monotonic() - start

    return measure


def cut_power(home, flora_file, kills, seed):
    """Returns how much of each kind had been acknowledged, over all the kills."""
    device, chance, total = Device(home, flora_file), random.Random(seed), Counter()
    for activity, steps in zip(ACTIVITIES, (14, 3, 2, 1), strict=True):
        _, span = _run(device, activity, _seconds_for(steps))
        for _ in range(kills // len(ACTIVITIES)):
            delay = chance.uniform(0, 1.2 * span)
            acknowledged, _ = _run(device, activity, lambda _, delay=delay: time.sleep(delay))
            device.check(activity, acknowledged)
            total.update({kind: len(names) for kind, names in acknowledged.items()}, kills=1)
    return total
