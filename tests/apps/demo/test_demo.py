"""`leafkey demo` as a visitor meets it: the real command, in a real browser."""

import os
import re
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import cv2
from playwright.sync_api import expect

from tests.apps.handheld.rig import PATIENCE, leaf
from tests.browser import browser, page  # noqa: F401


@contextmanager
def running_demo(home, *options):
    (home / "tmp").mkdir()
    environment = os.environ | {"HOME": str(home), "TMPDIR": str(home / "tmp")}
    command = [sys.executable, "-m", "leafkey", "demo", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/\S*", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0


def says(tab, pattern):
    expect(tab.locator("#screen")).to_have_attribute("alt", re.compile(pattern))


def press(tab, button):
    tab.get_by_role("button", name=button, exact=True).click()


def press_until(tab, button, pattern):
    """The handheld ignores an OK that follows another too soon for its screen to have been read."""
    tab.wait_for_timeout(700)
    press(tab, button)
    says(tab, pattern)


def sign_in(tab):
    tab.get_by_role("link", name="Owner's pages").click()
    tab.get_by_label("Password").fill(tab.locator(".demo-bar code").inner_text())
    press(tab, "Sign in")
    tab.wait_for_url(re.compile("/owner/(finds)?$"))


EXPORT_ROW = 3
GUESS, ANSWER = r"\? \|.*Identify", r"Save \|.*More"
# The browser's camera, played by a canvas that shows the tray's ginkgo.
FAKE_CAMERA = """navigator.mediaDevices.getUserMedia = async () => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 560, height: 420 });
    const picture = document.querySelector("[data-sample='5'] img");
    setInterval(() => canvas.getContext("2d").drawImage(picture, 0, 0, 560, 420), 200);
    return (window.stream = canvas.captureStream());
}"""


def test_a_visit_to_the_handheld(page, tmp_path):  # noqa: F811
    with running_demo(tmp_path) as url:
        page.set_viewport_size({"width": 375, "height": 700})
        page.goto(url)
        says(page, GUESS)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert all(one.bounding_box()["width"] >= 44 for one in page.locator("[data-key]").all())

        press(page, "OK")
        says(page, ANSWER)
        expect(page.get_by_text("The yellow button saves this answer")).to_be_visible()
        page.set_viewport_size({"width": 740, "height": 360})
        page.get_by_role("button", name="Ginkgo").press("Enter")
        expect(page.locator(".device")).to_be_in_viewport(ratio=0.99)
        # Enter must now be OK: neither another pick from the tray, nor the last OK's double.
        page.keyboard.press("Enter")
        says(page, f"(?=.*Ginkgo)(?=.*({ANSWER}))")
        press_until(page, "OK", "Saved")

        page.keyboard.press("ArrowDown")
        says(page, "Export")
        for _ in range(EXPORT_ROW):
            page.keyboard.press("ArrowDown")
        press_until(page, "OK", "All finds")
        press_until(page, "OK", "Exported")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download leafkey-001.zip").click()
        with zipfile.ZipFile(download.value.path()) as export:
            table = next(name for name in export.namelist() if name.endswith("finds.csv"))
            assert export.read(table).count(b"\n") == 2 and b"Ginkgo biloba" in export.read(table)

        page.keyboard.down("Escape")
        says(page, r"Power off\?")
        page.keyboard.up("Escape")
        press_until(page, "OK", "Any button starts it")
        press(page, "Down")
        says(page, GUESS)
        sign_in(page)
        page.get_by_role("link", name="Finds", exact=True).click()
        expect(page.locator("main")).to_contain_text("Ginkgo")
        page.get_by_role("link", name="Handheld demo").click()
        says(page, GUESS)
        assert list(tmp_path.rglob("journal.sqlite"))

    expect(page.get_by_role("alert")).to_contain_text("The demo has ended")
    assert [path for path in Path(tmp_path).rglob("*") if not path.is_dir()] == []


def test_a_visit_to_the_kiosk(page, tmp_path):  # noqa: F811
    photos = [tmp_path / name for name in ("Ma feuille é.JPG", "letter.jpg", "<b>.jpg", "film.jpg")]
    for path, species in ((photos[0], "Ilex aquifolium"), (photos[2], "Betula pendula")):
        path.write_bytes(cv2.imencode(".jpg", leaf(species))[1].tobytes())
    photos[1].write_text("not a picture")
    with photos[3].open("wb") as film:
        film.truncate(20_000_001)
    page.add_init_script(FAKE_CAMERA)
    page.set_viewport_size({"width": 1280, "height": 600})

    with running_demo(tmp_path, "--kiosk") as url:
        page.goto(url)
        says(page, "Lay a leaf")
        press(page, "A door key")
        says(page, "That is not a leaf")

        page.set_input_files("#photo", photos)
        says(page, "Holly")
        alert = page.get_by_role("alert")
        expect(alert).to_contain_text(re.compile("letter.jpg is not a.*film.jpg is over 20", re.S))
        expect(alert).to_be_in_viewport(ratio=1)
        page.reload()
        expect(page.locator("#photos button")).to_have_text(["Ma feuille é.JPG", "<b>.jpg"])

        press(page, "My camera")
        says(page, "Ginkgo")
        press(page, "Bare paper")
        says(page, "The last leaf.*Lay a leaf")
        assert not page.evaluate("stream.active")
        latest = page.request.get(url.replace("demo", "api/latest")).json()["results"]
        firsts = [each["candidates"][0]["species"] for each in latest]
        assert firsts == ["Ginkgo biloba", "Ilex aquifolium"]

        sign_in(page)
        kiosks_own = page.url
        page.get_by_role("link", name="Handheld demo").click()
        says(page, GUESS)
        sign_in(page)
        assert page.goto(kiosks_own).url == kiosks_own
