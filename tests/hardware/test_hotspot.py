"""The service's side of the hotspot. The boot trial runs the unit, with the real NetworkManager."""

import threading
from urllib.request import urlopen

import cv2
import numpy as np
import pytest

from leafkey.apps.web import server as serving
from leafkey.apps.web.guards import guarded_app
from leafkey.core.errors import HardwareError
from leafkey.hardware import hotspot
from leafkey.hardware.host import PretendHost, SystemHost
from leafkey.presentation.sketch import qr_image
from tests.hardware.waiting import PATIENCE


@pytest.fixture
def verbs(monkeypatch, tmp_path):
    """What systemctl was asked to do to the unit."""
    asked = []
    monkeypatch.setattr(hotspot, "run_command", lambda *command: asked.append(command[-2]))
    monkeypatch.setattr(hotspot, "NETWORK_FILE", tmp_path / "network")
    return asked


def test_a_phone_can_read_the_network_off_a_small_panel(verbs):
    hotspot.NETWORK_FILE.write_text("leafkey-ab2c k3mnpq4rstuv 10.42.7.1 8088\n")
    raised = SystemHost().start_hotspot()
    assert (verbs, raised.url) == (["start"], "http://10.42.7.1:8088/")
    read = cv2.QRCodeDetector().detectAndDecode(np.asarray(qr_image(raised.join_text, 148)))[0]
    assert read == "WIFI:T:WPA;S:leafkey-ab2c;P:k3mnpq4rstuv;;"


def test_a_hotspot_that_cannot_be_shown_is_not_left_up(verbs):
    hotspot.NETWORK_FILE.write_text("leafkey-ab2c\n")
    with pytest.raises(HardwareError, match="network is damaged"):
        SystemHost().start_hotspot()
    assert verbs == ["start", "stop"]


def test_a_kiosk_keeps_trying_until_its_hotspot_is_up(monkeypatch):
    host, app, up, raised = PretendHost(), guarded_app(__name__), threading.Event(), []
    app.add_url_rule("/", view_func=lambda: "the pages")

    def refuse_once():
        del host.start_hotspot
        raise HardwareError("no adapter yet")

    host.start_hotspot = refuse_once
    monkeypatch.setattr(serving, "RETRY_SECONDS", 0)
    with serving.keeping_hotspot(host, app, lambda one: (raised.append(one), up.set())):
        assert up.wait(PATIENCE)
        with urlopen(raised[0].url) as page:
            assert page.read() == b"the pages"
    assert host.hotspot is None
