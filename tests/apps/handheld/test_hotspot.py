"""A phone as the keyboard: the hotspot's menu entry, its pages and its idle time."""

import re
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import cv2
import numpy as np
import pytest

from leafkey.apps.web.password import has_password
from leafkey.core.errors import HardwareError

HOTSPOT = "down,up,up,up,up,ok"


def scan(rig):
    return cv2.QRCodeDetector().detectAndDecode(np.asarray(rig.panel.image))[0]


def test_a_phone_joins_sets_the_first_password_and_sees_the_finds(make_rig):
    rig, phone = make_rig(size=(240, 240)), build_opener(HTTPCookieProcessor())
    rig.press("ok,ok")
    assert rig.host.hotspot is None
    rig.press(HOTSPOT)
    assert scan(rig) == rig.host.hotspot.join_text and rig.host.hotspot.password in rig.words
    rig.press("ok")
    address, code = scan(rig), re.search(r"Code: (\d+)", rig.words)[1]
    form = urlencode({"code": code, "password": "a long password"}).encode()
    phone.open(f"{address}owner/sign-in", form).close()
    with phone.open(address) as page:
        assert b"Norway Maple" in page.read() and has_password(rig.journal.folder)
    rig.until(lambda: "Code" not in rig.words)

    rig.walk(("ok", "Identify", "Wi-Fi hotspot"), (HOTSPOT, "Join"), ("down", "hotspot is off"))
    assert rig.host.hotspot is None and "Wi-Fi" not in rig.words
    with pytest.raises(URLError):
        phone.open(address)


def test_it_goes_off_when_idle_and_with_the_device(rig):
    rig.press(HOTSPOT)
    rig.handheld.hotspot_off_after = 0.01
    rig.until(lambda: rig.host.hotspot is None and "Identify" in rig.words)
    rig.handheld.hotspot_off_after = 0
    rig.walk((HOTSPOT, "Join"))
    rig.handheld.close()
    assert rig.host.hotspot is None


def test_a_hotspot_that_will_not_start_can_be_tried_again(rig):
    def refuse_once():
        del rig.host.start_hotspot
        raise HardwareError("there is no adapter")

    rig.host.start_hotspot = refuse_once
    rig.walk((HOTSPOT, "There is no adapter"), ("ok", "Join this Wi-Fi"))
