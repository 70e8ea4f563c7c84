"""Every route, screen and storage command, at the usual size and at ten times that.

    python -m tests.benchmarks.interfaces DATA [web] [handheld] [commands]

The usual device holds 1,000 finds, one in ten with a photo, and 3 taught species. Its pictures have
0.8 megapixels, and its sheets are A4 scans at 300 dpi with 6 leaves. The leaves are from
`clef2013`, `leafsnap-more` and `other-plants`.

Each figure is CPU time over that of naming one picture in the same run. For routes and screens it
is the least of three tries, and `first` is the first try at the usual size, which fills the caches.
Commands run once as fresh processes, and also give their peak memory.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from uuid import uuid4

import cv2
import numpy as np

from leafkey import Recogniser, read_picture
from leafkey.apps.kiosk.pages import kiosk_site
from leafkey.apps.kiosk.state import Answer, KioskDevice
from leafkey.apps.kiosk.watcher import TrayState
from leafkey.apps.web.password import set_password
from leafkey.storage.journal.journal import MergedFinds
from tests.apps.handheld.rig import Rig
from tests.storage.journal.finds import KEW, save
from tests.vision import on_the_card as compose
from tests.vision.measuring.figures import rows

QUERIES = (
    *("/guide?words=sycamor+mapel", "/guide?arrangement=opposite", "/species?name=Quercus+robur"),
    *("/leaf.svg?name=Quercus+robur", "/api/key?answer=arrangement=opposite"),
    *("/owner/finds?q=oak", "/owner/finds?page=40", "/owner/finds/1/photo/0"),
    *("/owner/export?format=csv&check", "/owner/export?format=dwca&check"),
)
# For the screens beyond the menu: the way from the viewfinder, and then the press that is timed.
SCREENS = {
    "answer": ("", "ok"),
    "correction": ("ok,down,down", "ok"),
    "why": ("ok", "up"),
    "saved": ("ok", "ok"),
    "one find": ("up", "ok"),
    "older finds": ("up" + ",down" * 18, "down"),
    "key's next question": ("down,up,up,up,ok", "ok"),
    "candidates": ("ok,down,up", "ok"),
    "species' card": ("ok,down,up,ok", "ok"),
    "card's next page": ("ok,down,up,ok,ok", "down"),
    "names to teach": ("down,down,down,ok", "ok"),
    "lessons to undo": ("down,down,down,ok,up", "ok"),
}
WITH_PEAK_MEMORY = (
    "import atexit, runpy; atexit.register(lambda: print(open('/proc/self/status').read()));"
    "runpy.run_module('leafkey', run_name='__main__')"
)


def cpu_seconds(action, prepare=lambda: None):
    def once():
        prepare()
        start = time.process_time()
        action()
        return time.process_time() - start

    tries = [once() for _ in range(3)]
    return tries[0], min(tries)


def resized(picture, megapixels):
    zoom = np.sqrt(megapixels * 1e6 / picture[..., 0].size)
    return cv2.resize(picture, None, fx=zoom, fy=zoom)


def fill(rig, data, photos, size):
    for number, row in enumerate(rows(data, "other-plants")[: 3 * size]):
        rig.library.teach(f"Arbor {number}", [read_picture(row["path"])])
    rig.journal.surveys.start("Kew", "Ana", "GB")
    answers = map(rig.library.recogniser.identify, photos)
    models = [save(rig.journal, *pair, position=KEW) for pair in zip(answers, zip(photos))]  # noqa: B905
    copies = [
        (
            replace(find, id=0, uuid=str(uuid4()), note=f"Row {number}", photo_checksums=()),
            {} if number % 10 else dict(rig.journal.whole_photos(find)),
        )
        for number, find in enumerate(islice(cycle(models), 1000 * size - len(models)))
    ]
    rig.journal.merge(copies, 0, MergedFinds())


def web(rig, data, size):
    picture, library = rig.camera.latest.picture, rig.library
    device = KioskDevice(rig.journal, library, rig.camera, rig.clock)
    answer = Answer(1, library.recogniser.identify(picture), library.flora)
    device.channel.post(tray=TrayState.LEAF, answer=answer)
    set_password(rig.journal.folder, "oak and ash")
    site = kiosk_site(device)
    client = site.test_client()
    client.post("/owner/sign-in", data={"password": "oak and ash"})

    def ask(address, **request):
        with client.open(address, **request) as response:
            assert response.data or response.status_code == 303, address
            assert response.status_code < 400, address

    plain = {rule.rule for rule in site.url_map.iter_rules() if "GET" in rule.methods}
    plain -= {query.partition("?")[0] for query in QUERIES} - {"/guide", "/owner/finds"}
    for address in sorted({*QUERIES, *(rule for rule in plain if "<" not in rule)}):
        yield address, *cpu_seconds(partial(ask, address))
    for address, body in {
        "/api/identify": cv2.imencode(".jpg", picture)[1].tobytes(),
        "/owner/finds/1": {"action": "confirm", "species": "Quercus robur"},
        "/owner/species": {"list": "Quercus robur\nsycamore"},
        "/owner/common-name": {"species": "Quercus robur", "common_name": "Our oak"},
    }.items():
        yield f"POST {address}", *cpu_seconds(partial(ask, address, method="POST", data=body))
    library.set_site_species(())


def handheld(rig, data, size):
    def go(keys):
        rig.go_home()
        rig.press(keys)

    go("down")
    entries = enumerate(rig.handheld._navigator.view.choices, 1)
    menu = {entry.row.label: ("down," * presses, "ok") for presses, entry in entries}
    for name, (way, key) in (menu | SCREENS).items():
        yield name, *cpu_seconds(partial(rig.press, key), partial(go, way))
        assert "went wrong" not in rig.words and "failed" not in rig.words, name


def scan(data, path, leaves, megapixels):
    page, columns = compose.blank(12), round(np.sqrt(leaves / 1.5))
    step = 190 / columns
    cutouts = cycle(compose.thresholded(row["path"]) for row in rows(data, "clef2013"))
    for at, cutout in enumerate(islice(cutouts, leaves)):
        place = (np.array([at % columns, at // columns]) + 0.5) * (step, 280 * columns / leaves)
        compose.lay(page, cutout, 0.65 * step, place - (95, 140), 37 * at, 0.2, 12)
    cv2.imwrite(str(path), resized(compose.saved(page, np.random.default_rng(0)), megapixels))
    return path, "--dpi", 304.8 * np.sqrt(megapixels / 9)


def commands(rig, data, size):
    out, journal = Path(f"{rig.journal.folder}-out"), ("--data", rig.journal.folder)
    out.mkdir()
    rng, page = np.random.default_rng(0), compose.card()
    compose.lay(page, compose.thresholded(rows(data, "clef2013")[0]["path"]), 100)
    cv2.imwrite(str(out / "card.jpg"), resized(compose.photograph(page, rng, 15), 1.2 * size))
    for name, arguments in {
        "measure, by pixels": ("measure", *scan(data, out / "fine.jpg", 6, 9 * size)),
        "measure, by leaves": ("measure", *scan(data, out / "full.jpg", 6 * size, 9)),
        "measure on the card": ("measure", out / "card.jpg"),
        "card": ("card", "--output", out / "card.pdf"),
        **{
            f"export {kind}": ("export", *journal, "--format", kind, "--output", out / kind)
            for kind in ("csv", "geojson", "gpx", "dwca", "inaturalist", "all")
        },
        "backup": ("backup", *journal, "--output", out / "backup.zip"),
        "restore": ("restore", "--data", out / "restored", out / "backup.zip"),
    }.items():
        before = sum(os.times()[2:4])
        command = [sys.executable, "-c", WITH_PEAK_MEMORY, *map(str, arguments)]
        status = subprocess.run(command, capture_output=True, check=True, text=True).stdout
        kibibytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
        yield name, *[sum(os.times()[2:4]) - before] * 2, kibibytes * 1024 / 1e6


def main(data, parts):
    cv2.setNumThreads(1)
    photos = [resized(read_picture(row["path"]), 0.8) for row in rows(data, "leafsnap-more")[::7]]
    identify, figures = Recogniser().identify, {}
    unit = np.median([cpu_seconds(partial(identify, photo))[1] for photo in photos])
    surest = max(
        photos, key=lambda photo: sum(c.probability for c in identify(photo).candidates[:1])
    )
    for size in (1, 10):
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Rig(Path(folder, "data"), "europe")) as rig,
        ):
            fill(rig, data, photos, size)
            rig.camera.show(resized(surest, 0.8 * size))
            for part in parts:
                for name, *measured in part(rig, data, size):
                    figures.setdefault(name, []).append(measured)
    print(f"{f'In answers of {1000 * unit:.1f} ms':38}    first    usual  tenfold   growth")
    for name, ((first, usual, *small), (_, tenfold, *large)) in figures.items():
        ratios = (first / unit, usual / unit, tenfold / unit, tenfold / usual)
        memory = "".join(f"{megabytes:6.0f} MB" for megabytes in (*small, *large))
        print(f"{name:38}{''.join(f'{ratio:9.1f}' for ratio in ratios)}{memory}")


if __name__ == "__main__":
    PARTS = {part.__name__: part for part in (web, handheld, commands)}
    main(Path(sys.argv[1]), [PARTS[name] for name in sys.argv[2:] or PARTS])
