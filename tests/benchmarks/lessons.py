"""What starting, renaming and teaching cost as a device's lessons grow.

    python -m tests.benchmarks.lessons DATA [LESSONS ...]

Two lessons of five phone photos are taught to `europe`, and copied under new names to make up each
number. Every column is a fresh process whose data segment is capped at 350 MB. Time is CPU time.
"""

import multiprocessing
import os
import re
import resource
import shutil
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from leafkey.storage.checksums import decoded, encoded
from leafkey.storage.library import FloraLibrary, Lesson
from leafkey.storage.library import in_use as library_module
from leafkey.vision.picture import read_picture

CAP_BYTES = 350 * 10**6
SPECIES = ("Zelkova_serrata", "Eucommia_ulmoides")


def photos(data, species):
    return sorted((data / "leafsnap-field" / species).glob("*.jpg"))


def from_proc(file, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self", file).read_text())[1])


def fill(folder, count):
    """Copies the first two lessons, with their descriptions, until there are `count`."""
    lessons = FloraLibrary(folder).lessons()
    for number in range(len(lessons) + 1, count + 1):
        model, new = lessons[number % 2].id, uuid4().hex
        for home in (folder / "lessons", folder / "taught" / "europe.kept"):
            shutil.copytree(home / model, home / new, copy_function=os.link)
        record = folder / "lessons" / new / "lesson.json"
        lesson = decoded(Lesson, record.read_bytes())
        record.unlink()
        record.write_bytes(
            encoded(replace(lesson, id=new, number=number, species=f"Arbor {number}"))
        )
    assert len(FloraLibrary(folder).flora.kept) >= count


def measure(folder, photo):
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    library_module.LEARNING_SECONDS = 1e9
    library, picture, figures = FloraLibrary(folder), read_picture(photo), {}

    def timed(name, action):
        started, written = time.process_time(), from_proc("io", "wchar")
        result = action()
        figures[f"{name} (s)"] = time.process_time() - started
        figures[f"{name} (MB written)"] = (from_proc("io", "wchar") - written) / 1e6
        return result

    timed("start, first answer", lambda: library.recogniser.identify(picture))
    figures["start (peak MB)"] = from_proc("status", "VmHWM") * 1024 / 1e6
    lesson = timed("teach one photo", lambda: library.teach("Arbor ultima", [picture]))
    timed("rename", lambda: library.rename(lesson.id, "Arbor novissima"))
    timed("join a known species", lambda: library.rename(lesson.id, "Fagus sylvatica"))
    timed("forget", lambda: library.forget(lesson.id))
    first = library.lessons()[0].id
    timed("join the oldest lesson", lambda: library.rename(first, "Fagus sylvatica"))
    figures["all (peak MB)"] = from_proc("status", "VmHWM") * 1024 / 1e6
    return figures


def main(data, counts):
    library_module.LEARNING_SECONDS = 1e9
    with tempfile.TemporaryDirectory() as name:
        folder, columns = Path(name, "data"), []
        for species in SPECIES:
            FloraLibrary(folder).teach(species, list(map(read_picture, photos(data, species)[:5])))
        for count in counts:
            fill(folder, count)
            copy = shutil.copytree(folder, Path(name, str(count)), copy_function=os.link)
            with multiprocessing.get_context("spawn").Pool(1) as fresh:
                columns.append(fresh.apply(measure, (copy, photos(data, SPECIES[0])[5])))
    print(f"{'lessons':36}" + "".join(f"{count:>9,}" for count in counts) + f"{'ratio':>8}")
    for row in columns[0]:
        values = [column[row] for column in columns]
        ratio = f"{values[-1] / values[0]:8.1f}" if values[0] else ""
        print(f"{row:36}" + "".join(f"{value:9.2f}" for value in values) + ratio)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(count) for count in sys.argv[2:]] or [2, 20, 200])
