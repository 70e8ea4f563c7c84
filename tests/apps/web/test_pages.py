"""The pages in Chromium, as a visitor and an owner use them."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from leafkey.apps.kiosk.watcher import TrayState
from leafkey.apps.web.server import Server
from leafkey.specimens import draw_specimen
from tests.browser import browser, page  # noqa: F401
from tests.storage.journal.finds import set_note

# ruff: noqa: F811

PHONE, TELEVISION = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}
MARKUP = "<img src=x onerror=boom()> '&\"/.."


@pytest.fixture
def server(site, page):
    page.emulate_media(reduced_motion="reduce")
    with Server(site, "127.0.0.1", 0) as server:
        yield server


def sign_in(page, server, password):
    page.goto(f"{server.url}owner/")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda url: "sign-in" not in url)
    page.goto(f"{server.url}owner/")


def overflow(page):
    return page.evaluate(
        """async () => {
            await document.fonts.ready;
            const body = document.body;
            return [body.scrollWidth - innerWidth, body.scrollHeight - innerHeight];
        }"""
    )


def test_the_live_page_follows_the_tray_and_fits_a_television(page, server, device, present, holly):
    page.set_viewport_size(TELEVISION)
    page.goto(server.url)
    expect(page.locator("h1")).to_have_text("Which tree is your leaf from?")
    expect(page.locator("footer")).to_contain_text("no guide to what is safe to eat")
    assert overflow(page) == [0, 0]
    device.channel.post(tray=TrayState.HAND)
    expect(page.locator("#prompt")).to_have_text("Now take your hand away")

    with page.expect_response("**/tray.jpg*") as photo:
        present(holly)
    assert photo.value.ok
    expect(page.locator(".verdict")).to_contain_text("Ilex aquifolium")
    expect(page.locator(".verdict")).to_contain_text("poisonous")
    expect(page.locator(".why")).to_contain_text("simple")
    expect(page.locator(".others")).to_contain_text("Holm Oak")
    expect(page.locator("#recent li")).to_have_count(1)
    assert page.locator("circle.tooth").count() >= len(draw_specimen("Ilex aquifolium").teeth) / 2
    for width, height in ((1920, 1080), (1280, 720), (1024, 768), (960, 540), (800, 480)):
        page.set_viewport_size({"width": width, "height": height})
        for part in ("footer", ".specimen svg", ".others"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    expect(page.get_by_text("The last leaf")).to_be_hidden()
    device.channel.post(tray=TrayState.EMPTY)
    expect(page.get_by_text("The last leaf")).to_be_visible()


def test_the_live_page_outlasts_a_restart(page, server, site, device):
    page.goto(server.url)
    server.close()
    expect(page.locator("#prompt")).to_contain_text("Lost touch")
    device.channel.post(tray=TrayState.EMPTY)
    with Server(site, "127.0.0.1", server.port):
        expect(page.locator("#prompt")).to_have_text("Lay a leaf on the tray")


def test_the_guide_is_a_key_whose_answers_outlast_a_search_and_a_language(page, server):
    page.set_viewport_size(PHONE)
    page.goto(f"{server.url}guide")
    page.get_by_role("link", name="Broad leaves").click()
    page.get_by_role("link", name="Can't tell").click()
    page.get_by_role("searchbox").fill("GÍNK")
    shown, given = page.locator(".plates li"), page.locator(".given a:not(.restart)")
    expect(shown).to_have_count(1)
    page.get_by_role("link", name="Deutsch").click()
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(given).to_have_count(2)
    given.last.click()
    expect(given).to_have_count(1)
    shown.get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text("Ginkgo")
    assert page.locator(".specimen img").evaluate("img => img.decode().then(() => true)")


def test_a_visitor_answers_for_their_own_leaf_and_changes_no_find(
    page, server, device, present, holly, unsure
):
    find = present(holly)
    page.set_viewport_size(PHONE)
    page.goto(server.url)
    first = page.locator(".options b").first
    state = first.inner_text()
    first.click()
    expect(page.locator(".given")).to_contain_text(state)
    device.channel.post(tray=TrayState.EMPTY, answer=None)
    expect(page.locator("#prompt")).to_have_text("Lay a leaf on the tray")
    page.get_by_role("link", name="Français").click()
    expect(page.locator(".given li")).to_have_count(1)
    assert page.locator(".specimen img").evaluate("img => img.decode().then(() => true)")
    assert overflow(page)[0] == 0
    assert list(device.journal.finds()) == [find]


def test_every_page_fits_a_phone(page, server, password, present, holly):
    present(holly)
    page.set_viewport_size(PHONE)
    sign_in(page, server, password)
    owners = [f"owner/{each}" for each in ("", "camera", "finds", "species", "teach", "backup")]
    for path in ("", "guide", "species?name=Robinia pseudoacacia", *owners):
        assert page.goto(server.url + path).ok
        assert overflow(page)[0] == 0, path


def test_an_owner_looks_after_the_device(page, server, password, device, present, holly, tmp_path):
    find = present(holly)
    sign_in(page, server, password)
    page.on("dialog", lambda dialog: dialog.accept())

    def press(name, message):
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.locator(".message, .outcome")).to_contain_text(message)

    def visit(name):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page).to_have_title(f"{name} · leafkey")
        page.wait_for_load_state()

    expect(page.locator("main")).to_contain_text("clock has not been set")
    press("Set it from this browser", "The clock is set")
    assert abs((device.clock.now().time - datetime.now(UTC)).total_seconds()) < 3600
    visit("Camera")
    expect(page.locator("#view")).to_have_js_property("naturalWidth", holly.shape[1])

    visit("Finds")
    press("Confirm", "confirmed as Ilex aquifolium")
    visit("Backup")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a backup").click()
    download.value.save_as(tmp_path / "backup.zip")
    visit("Finds")
    expect(page.locator("#count")).to_have_text("1 find")
    press("Delete", "is deleted")
    expect(page.locator("#count")).to_have_text("0 finds")
    visit("Backup")
    page.get_by_label("Backup file").set_input_files(tmp_path / "backup.zip")
    press("Restore", "1")
    assert [(each.uuid, each.confirmed) for each in device.journal.finds()] == [(find.uuid, True)]

    visit("Species")
    page.get_by_role("button", name="Tick none").click()
    page.get_by_label("Laurus nobilis").check()
    page.get_by_label("Ginkgo biloba").check()
    press("Use these species", "2 species")
    assert device.library.site_species == {"Laurus nobilis", "Ginkgo biloba"}


def test_a_species_is_taught_and_its_name_stays_text(
    page, server, password, device, present, holly, holly_jpeg
):
    sign_in(page, server, password)
    page.goto(f"{server.url}owner/teach")
    photo = {"name": "leaf.jpg", "mimeType": "image/jpeg", "buffer": holly_jpeg}
    page.get_by_label("photos").set_input_files([photo, photo])
    page.get_by_role("button", name="Teach").click()
    expect(page.locator(".message")).to_have_text("Learnt Unnamed 1 from 1 leaf.")
    expect(page.locator(".remark", has_text="shows the same leaf")).to_be_visible()
    page.get_by_label("New name").fill(MARKUP)
    page.get_by_label("New common name").fill(MARKUP)
    page.get_by_role("button", name="Rename").click()
    expect(page.locator(".lesson h3")).to_have_text(MARKUP)

    find = present(holly)
    device.journal.confirm(find.id, MARKUP)
    set_note(device.journal, find.id, f"</textarea>{MARKUP}")
    for path in ("owner/finds", "owner/species", "", "guide"):
        page.goto(server.url + path)
        expect(page.locator("body")).to_contain_text(MARKUP)
        assert page.locator("[onerror]").count() == 0
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
