"""The owner's pages of finds, surveys and exports."""

import html
import re
from dataclasses import replace
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from leafkey.apps.web.owner.finds import PAGE
from leafkey.apps.web.owner.review import card_fields
from leafkey.apps.web.server import Server
from leafkey.core.reason import Reason
from leafkey.recognition.identification import Candidate, Identification, Status
from leafkey.storage.journal import Position, Verdict
from tests.browser import browser, page  # noqa: F401
from tests.storage.journal.finds import KEW, add_many, save, set_note


@pytest.fixture
def journal(device):
    return device.journal


def press(owner, find, action, **typed):
    """Sends a card that was shown when the find was as given."""
    shown = card_fields(find)
    form = shown | {f"was_{key}": value for key, value in shown.items()} | typed
    return owner.post(f"/owner/finds/{find.id}", data=form | {"action": action})


def listed(owner, query=""):
    return list(map(int, re.findall(r'id="find-(\d+)', owner.get(f"/owner/finds?{query}").text)))


@pytest.mark.parametrize(
    ("action", "typed", "name", "common_name"),
    [
        ("confirm", " fagus_SYLVATICA", "Fagus sylvatica", "Beech"),
        ("save", "downy birch", "Betula pubescens", "Downy Birch"),
        ("reject", "oak", "Quercus", "Oak"),
        ("confirm", "Salix alba 'Sericea'", "Salix alba 'Sericea'", "White Willow"),
        ("confirm", "The one by the gate", "The one by the gate", ""),
    ],
)
def test_a_typed_name_is_taken_by_any_button(owner, journal, action, typed, name, common_name):
    press(owner, save(journal), action, species=typed, note="by the gate")
    find = journal.get(1)
    assert (find.name, find.verdict, find.note) == (name, "corrected", "by the gate")
    assert find.common_name.endswith(common_name)


def test_a_near_miss_is_queried_and_may_be_kept(owner, journal):
    find = save(journal)
    query = press(owner, find, "confirm", species="Acer campester", note="hedge").text
    assert 'name="choose" value="Acer campestre"' in query and ">hedge</textarea>" in query
    assert journal.get(1) == find
    press(owner, find, "", species="Acer campester", keep="keep")
    assert journal.get(1).name == "Acer campester"
    assert "published only as Acer." in owner.get("/owner/finds").text


def test_a_find_is_rejected_unreviewed_and_deleted_twice(owner, journal):
    find = save(journal)
    assert owner.get("/owner/finds/1/photo/0").mimetype == "image/jpeg"
    press(owner, find, "reject")
    assert journal.get(1).verdict is Verdict.REJECTED
    press(owner, journal.get(1), "unreview")
    assert journal.get(1) == find
    assert [press(owner, find, "delete").status_code for _ in range(2)] == [303, 303]
    for gone in ("/owner/finds/1/photo/0", f"/owner/finds/{'9' * 30}/photo/0"):
        assert owner.get(gone).status_code == 404


def test_a_stale_card_changes_only_what_was_typed_on_it(owner, journal):
    find = save(journal, position=KEW, note="two\nlines")
    set_note(journal, 1, "from the phone")
    for _ in range(2):
        assert press(owner, find, "confirm", recorder="Ann", note="two\r\nlines").status_code == 303
    now = journal.get(1)
    assert (now.note, now.confirmed, now.recorder, now.position) == (
        "from the phone",
        True,
        "Ann",
        KEW,
    )


@pytest.mark.parametrize(
    ("action", "typed"),
    [("confirm", {}), ("reject", {}), ("delete", {}), ("save", {"note": "from the desk"})],
)
def test_a_stale_card_overwrites_nothing_unasked(owner, journal, action, typed):
    find = save(journal)
    journal.confirm(1, "Fagus sylvatica")
    newer = set_note(journal, 1, "from the phone")
    response = press(owner, find, action, **typed)
    assert response.status_code == 409 and journal.get(1) == newer
    assert "\n".join(["from the phone", *typed.values()]) + "</textarea>" in response.text


def test_a_position_is_added_and_a_bad_one_keeps_what_was_typed(owner, journal):
    find = save(journal)
    refusal = press(owner, find, "save", position="north of here", note="kept")
    assert "no position" in refusal.text and ">kept</textarea>" in refusal.text
    press(owner, find, "save", position="48,85; 2,35 ± 20 m")
    now = journal.get(1)
    assert (now.position, now.position_typed) == (Position(48.85, 2.35, None, 20), True)
    assert now.verdict is Verdict.UNREVIEWED


def test_a_card_keeps_a_doubt_a_tag_and_a_diameter_and_starts_no_second_survey(owner, journal):
    journal.surveys.start("Spring walk")
    save(journal)
    journal.surveys.end()
    typed = {"species": "Quercus petraea?", "tag": "0412", "survey": "spring WALK"}
    find = save(journal)
    assert "centimetres" in press(owner, find, "save", diameter="big").text
    press(owner, find, "confirm", diameter="42,5", **typed)
    now = journal.get(find.id)
    assert (now.name, now.survey, now.trunk_diameter_cm) == (
        "Quercus petraea?",
        "Spring walk",
        42.5,
    )
    assert listed(owner, "q=0412") == [now.id] and "in doubt" in owner.get("/owner/finds").text


def test_a_card_offers_no_negligible_guess(journal):
    yew = Identification(Status.UNSURE, (Candidate("Taxus baccata", "Yew", 0.0003),))
    assert card_fields(save(journal, yew))["species"] == ""
    assert card_fields(save(journal, replace(yew, reason=Reason.CONIFER)))["species"] == "Pinopsida"


def test_a_later_page_skips_no_find_after_a_review(owner, journal):
    add_many(journal, 2 * PAGE + 2)
    links = re.findall(
        r'href="/owner/finds\?([^"]+)">[23]<', owner.get("/owner/finds?show=unreviewed").text
    )
    journal.reject(2 * PAGE)
    assert [listed(owner, html.unescape(link))[0] for link in links] == [PAGE + 2, 2]


def test_finds_are_paged_searched_and_never_skipped(owner, journal):
    add_many(journal, PAGE + 2)
    assert listed(owner, "page=2") == listed(owner, f"page={'9' * 30}") == [2, 1]
    assert "before=3" in owner.get("/owner/finds?show=unreviewed").text
    journal.confirm(3, "Fagus sylvatica")
    journal.reject(4)
    assert listed(owner, "show=unreviewed&before=3") == [2, 1]
    assert listed(owner, "q=beech") == listed(owner, "show=confirmed") == [3]
    assert "none here" in owner.get("/owner/finds?since=2027-01-01").text
    assert owner.get("/owner/finds?since=yesterday").status_code == 400


def test_without_scripts_an_action_returns_to_its_place(owner, journal):
    add_many(journal, 3)
    response = owner.post("/owner/finds/2?show=unreviewed", data={"action": "reject"})
    assert response.location == "/owner/finds?show=unreviewed#find-1"


def test_a_survey_is_opened_given_earlier_finds_exported_and_ended(owner, journal):
    save(journal)
    owner.post("/owner/surveys", data={"name": "Kew", "recorder": "Ann", "country": "gb"})
    save(journal)
    owner.post("/owner/surveys/gather", data={"name": "Kew", "since": "2026-05-30"})
    owner.post("/owner/surveys/end", data={"name": "Kew"})
    save(journal)
    assert listed(owner, "survey=Kew") == [2, 1] and listed(owner, "survey=+") == [3]
    with owner.get("/owner/export?format=csv&survey=Kew&check=on") as response:
        assert response.text.count('"Kew","Ann"') == len(response.text.splitlines()) - 1 == 2


def test_an_export_or_a_backup_first_says_what_it_would_lack(owner, journal):
    journal.photos(save(journal))[0].unlink()
    said = owner.get("/owner/export?format=gpx&check=on").text
    assert "for want of a position: 1." in said and "Download it" not in said
    said = owner.get("/owner/backup.zip?check=on").text
    assert "damaged photo: 1." in said and "Download it" in said
    assert "damaged photo: 1." in owner.get("/owner/").text


def test_nothing_typed_is_lost_in_a_browser(page, site, journal, password):  # noqa: F811
    def sign_in():
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        expect(page).to_have_title("Finds · leafkey")

    add_many(journal, 2)
    first, second = page.locator("#find-1"), page.locator("#find-2")
    with Server(site, "127.0.0.1", 0) as server:
        page.goto(f"{server.url}owner/finds")
        sign_in()
        first.get_by_label("Note").fill("typed here")
        second.get_by_label("Species").fill("Acer campester")
        second.get_by_role("button", name="Save").dblclick()
        expect(second).to_contain_text("Did you mean")

        set_note(journal, 1, "from the phone")
        page.context.clear_cookies()
        first.get_by_role("button", name="Save").click()
        sign_in()
        expect(second.get_by_label("Species")).to_have_value("Acer campester")
        first.get_by_role("button", name="Save").click()
        expect(first.get_by_label("Note")).to_have_value("from the phone\ntyped here")
        assert journal.get(1).note == "from the phone"

        second.get_by_role("button", name="Confirm").click()
        # A press too soon after a question counts as the second half of a double one.
        first.get_by_role("button", name="Save").click(delay=600)
        expect(first).to_contain_text("Find 1 is saved.")
        second.get_by_role("button", name="Acer campestre").click(delay=600)
        expect(second).to_contain_text("confirmed as Acer campestre")
    assert journal.get(1).note == "from the phone\ntyped here"


def test_a_phone_opens_at_the_newest_find_sets_the_clock_and_exports(page, site, device, password):  # noqa: F811
    add_many(device.journal, 2)
    page.set_viewport_size({"width": 360, "height": 640})
    with Server(site, "127.0.0.1", 0) as server:
        page.goto(f"{server.url}owner/")
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("#find-2 h3")).to_be_in_viewport()
        page.get_by_role("button", name="Set it from this browser").click()
        expect(page).to_have_title("Finds · leafkey")
        expect(page.get_by_text("The clock is set.")).to_be_visible()
        for name in ("finds", "surveys", "species", "teach", "", "backup"):
            page.goto(f"{server.url}owner/{name}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, name

        page.get_by_label("Format").select_option("dwca")
        page.get_by_role("button", name="Export").click()
        page.get_by_label("Recorder").fill("Ann Typed")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download it as it is").click()
        assert b"Ann Typed" in ZipFile(download.value.path()).read("occurrence.csv")
