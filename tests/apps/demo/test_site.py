import io
import zipfile
from contextlib import closing

import cv2
import pytest

from leafkey.apps.demo import samples
from leafkey.apps.demo.demo import Demo
from leafkey.apps.demo.site import demo_site
from leafkey.cli.run import benchmark_headlines
from leafkey.core.reason import Reason
from leafkey.specimens import SPECIMENS
from tests.apps.handheld.rig import leaf


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with closing(Demo(tmp_path_factory.mktemp("demo"), benchmark_headlines)) as demo:
        yield demo


@pytest.fixture(scope="module")
def client(demo):
    return demo_site(demo, demo.handheld).test_client()


def in_view(demo):
    return demo.handheld.camera.latest.picture


def png(picture):
    return cv2.imencode(".png", picture)[1].tobytes()


def test_a_photo_is_laid_under_the_camera(client, demo):
    assert client.post("/lay/photo", data=png(leaf())).status_code == 204
    assert (in_view(demo) == leaf()).all()


def test_each_pick_is_another_leaf_of_the_tree(client, demo):
    for seed in (0, 1):
        client.post("/lay/1")
        assert (in_view(demo) == samples.drawn_leaf(1, seed)).all()


def test_the_album_holds_a_photo_once_and_says_when_it_is_full(client, monkeypatch):
    monkeypatch.setattr(samples, "MOST_PHOTOS", 2)
    replies = [client.post(f"/photos?name={name}", data=png(leaf())).json for name in "abac"]
    assert [reply.get("number") for reply in replies] == [0, 1, 0, None]
    assert replies[-1]["message"].startswith("c was left out")


@pytest.mark.parametrize(
    ("path", "request_parts", "status", "reason"),
    [
        ("/lay/1", {"headers": {"Origin": "https://elsewhere.example"}}, 403, "another site"),
        ("/lay/1", {"headers": {"Sec-Fetch-Site": "cross-site"}}, 403, "another site"),
        ("/lay/1", {"headers": {"Host": "rebound.example"}}, 403, "IP address"),
        ("/lay/99", {}, 404, "no such leaf"),
        ("/lay/photos/99", {}, 404, "no such leaf"),
        ("/photos?name=letter.jpg", {}, 400, "letter.jpg is not a picture"),
        ("/photos", {"environ_overrides": {"CONTENT_LENGTH": "20000001"}}, 413, "over 20 MB"),
        ("/press/sideways", {}, 400, "not a key"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(client, demo, path, request_parts, status, reason):
    before = in_view(demo)
    response = client.post(path, **request_parts)
    assert response.status_code == status and reason in response.json["message"]
    assert in_view(demo) is before


def test_the_screen_cannot_be_read_under_a_foreign_name(client):
    assert client.get("/screen", headers={"Host": "rebound.example"}).status_code == 403


def test_only_a_finished_export_is_a_download(client, demo):
    for name in ("leafkey-001", "leafkey-unfinished"):
        (demo.handheld.stick / name).mkdir()
        (demo.handheld.stick / name / "finds.csv").write_text("id\n")
    with client.get("/exports/leafkey-001.zip") as response:
        assert zipfile.ZipFile(io.BytesIO(response.data)).read("leafkey-001/finds.csv") == b"id\n"
    for name in ("leafkey-unfinished", "leafkey-002", ".."):
        assert client.get(f"/exports/{name}.zip").status_code == 404


def test_each_run_has_a_password_of_its_own(client, demo, tmp_path):
    with closing(Demo(tmp_path, benchmark_headlines)) as other:
        statuses = [
            client.post("/owner/sign-in", data={"password": each.password}).status_code
            for each in (other, demo)
        ]
    assert statuses == [403, 303]


@pytest.mark.parametrize(("number", "species"), list(enumerate(SPECIMENS)))
def test_the_demos_flora_knows_its_own_drawn_leaves(demo, number, species):
    found = demo.kiosk.device.library.recogniser.identify(samples.drawn_leaf(number))
    assert found.candidates[0].species.split()[0] == species.split()[0]
    assert found.reason in (None, Reason.GENUS_ONLY, Reason.CLOSE_CALL)
