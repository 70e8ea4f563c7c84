import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from leafkey.cli import main
from leafkey.core.settings import parse_settings
from leafkey.core.settings.boards import Panel
from leafkey.hardware.health import Health
from leafkey.recognition.deep.network import network_path
from leafkey.tools.doctor import examination, parts
from leafkey.tools.doctor.finding import Finding, Level
from leafkey.tools.doctor.service import Service, check_boot_config, check_service
from leafkey.tools.doctor.software import check_flora, check_libraries
from tests.hardware.fake_gpsd import FakeGpsd
from tests.hardware.fake_panel import FakePanel
from tests.hardware.waiting import PATIENCE


@pytest.fixture
def panel(pins, monkeypatch):
    panel = FakePanel(pins.pin(9), (320, 240))
    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: panel))
    monkeypatch.setattr(parts, "TEST_CARD_SECONDS", 0)
    return panel


@pytest.fixture
def doctor(tmp_path, monkeypatch, rig, panel, header, program):
    """Runs the command on a healthy fake device, and gives each part's level and text."""
    monkeypatch.setenv("LEAFKEY_SETTINGS", str(file := tmp_path / "settings.toml"))
    monkeypatch.setattr(examination, "check_libraries", lambda: Finding("fakes"))
    monkeypatch.setattr(examination, "check_flora", lambda _: Finding("tested below"))
    monkeypatch.setattr(parts, "read_health", lambda _: Health("A Pi", temperature=41))

    def run(toml=""):
        file.write_text(f"data_folder = '{tmp_path / 'data'}'\n{toml}")
        result = CliRunner().invoke(main, ["doctor"], catch_exceptions=False)
        rows = [line.split(maxsplit=2) for line in result.stdout.splitlines()]
        assert result.exit_code == any(level == "FAIL" for level, _, _ in rows)
        return {part: f"{level} {text}" for level, part, text in rows}

    return run


def failures(report):
    return {part: text for part, text in report.items() if text.startswith("FAIL")}


def test_a_healthy_device_passes_and_is_left_as_it_was(doctor, rig, panel, tmp_path):
    report = doctor()
    assert not failures(report)
    assert report["camera"] == "ok imx708, 1024 x 768"
    assert panel.memory[-10, 10] == 0xF800
    assert panel.closed
    assert not (tmp_path / "data").exists()


def test_each_fault_is_named_and_stops_no_other_check(doctor, rig, monkeypatch, tmp_path):
    rig.fitted = False
    monkeypatch.setitem(sys.modules, "spidev", None)
    monkeypatch.setattr(parts, "read_health", lambda _: 1 / 0)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/journal.sqlite").write_text("rubbish" * 999)
    failed = failures(doctor("handheld.serve_owner_pages = true"))
    assert set(failed) == {"board", "storage", "camera", "screen", "password"}
    assert "reseat" in failed["camera"]
    assert "leafkey password" in failed["password"]
    assert (tmp_path / "data/journal.sqlite").read_text() == "rubbish" * 999


def test_a_mistake_in_the_settings_is_named(doctor):
    assert "web.prot is not a setting" in failures(doctor("web.prot = 80"))["settings"]


def test_a_second_opinion_that_is_unfetched_or_damaged_is_named(doctor, tmp_path, monkeypatch):
    monkeypatch.setenv("LEAFKEY_DEEP", str(tmp_path))
    assert doctor()["deep"].startswith("note no network yet")
    network_path().write_bytes(b"half a network")
    assert "is damaged; run `leafkey fetch deep`" in failures(doctor())["deep"]


def test_a_button_pressed_by_the_case_is_named(doctor, header):
    header.grounded.add(16)
    assert "held down: ok;" in failures(doctor())["buttons"]


def test_a_running_service_keeps_its_parts_but_a_missing_one_is_still_named(
    doctor, rig, panel, program, monkeypatch
):
    monkeypatch.setattr(Panel, "device", Path(os.devnull))
    program("systemctl", "case $* in *kiosk) echo ActiveState=active; echo StatusText=Ready;; esac")
    program("udisksctl", "")
    program("pkcheck", "")
    report = doctor()
    assert "sudo systemctl stop leafkey-kiosk" in report["camera"]
    assert (rig.opens, panel.wire) == (0, [])
    assert "ReadWritePaths=" in report["service"]
    rig.fitted = False
    assert "reseat" in failures(doctor())["camera"]


@pytest.mark.parametrize(
    ("properties", "level", "words"),
    [
        ({"ActiveState": "active", "StatusText": "No camera"}, Level.OK, "No camera"),
        ({"ActiveState": "active", "NRestarts": "3"}, Level.NOTE, "3 restart"),
        ({"ActiveState": "inactive"}, Level.NOTE, "systemctl start leafkey-kiosk"),
        ({"ActiveState": "activating"}, Level.FAIL, "journalctl -u leafkey-kiosk"),
    ],
)
def test_the_state_of_the_service(program, properties, level, words):
    service = Service("leafkey-kiosk", properties | {"ReadWritePaths": "-/media"})
    settings = parse_settings("data_folder = '/media/disk/finds'")
    assert "udisksctl and pkcheck missing" in check_service(service, settings).text
    program("udisksctl", "")
    program("pkcheck", "")
    finding = check_service(service, settings)
    assert (finding.level, words in finding.text) == (level, True)


def test_config_txt_must_free_gpio_9(tmp_path):
    (file := tmp_path / "config.txt").write_text("dtparam=spi=on\n#dtoverlay=spi0-2cs,no_miso\n")
    assert check_boot_config(parse_settings(), file).failed
    assert not check_boot_config(parse_settings("board = 'hdmi'"), file).failed
    file.write_text("dtoverlay=spi0-2cs,no_miso\r\n")
    assert "lacks gpio=17,22,27=op,dh;" in check_boot_config(parse_settings(), file).text
    file.write_text("dtoverlay=spi0-2cs,no_miso\r\ngpio=17,22,27=op,dh")
    assert not check_boot_config(parse_settings(), file).failed


def test_gpsd_stopped_and_then_searching(monkeypatch):
    monkeypatch.setattr(parts, "GPS_SECONDS", PATIENCE)
    with FakeGpsd() as gpsd:
        settings = parse_settings(f"gpsd = {{enabled = true, port = {gpsd.address[1]}}}")
        assert "--gps" in parts.check_position(settings).text
        gpsd.listener.listen()
        server = threading.Thread(target=lambda: (gpsd.accept(), gpsd.report(mode=1)))
        server.start()
        assert "open sky" in parts.check_position(settings).text
        server.join()


def test_files_of_another_user_are_named(tmp_path, monkeypatch):
    (tmp_path / "photos/000").mkdir(parents=True)
    monkeypatch.setattr(os, "access", lambda path, _: path.name != "000")
    assert "000 belongs to another user" in parts.check_storage(tmp_path).text


def test_the_shipped_flora_loads(tmp_path):
    assert check_flora(tmp_path).text.startswith("europe, ")


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    sys.modules.pop("picamera2", None)


@pytest.mark.parametrize("library", ["numpy", "cv2", "PIL"])
def test_a_broken_library_is_named_and_does_not_crash_the_command(tmp_path, library):
    (tmp_path / f"{library}.py").write_text("raise ImportError('half installed')")
    command = [sys.executable, "-c", "from leafkey.cli import main; main(['doctor'])"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert f"{library} cannot be imported (half installed)" in done.stdout
    assert (done.returncode, done.stderr) == (1, "")


def test_a_broken_picamera2_is_reported_with_the_real_error(site):
    (site / "picamera2.py").write_text("raise ValueError('numpy.dtype size\\nchanged')")
    assert "numpy.dtype size changed" in check_libraries().text


def test_an_old_picamera2_fails(site):
    (site / "picamera2.py").write_text("class Picamera2: pass")
    assert "older than 0.3.20" in check_libraries().text


def test_a_second_numpy_fails_even_if_picamera2_still_imports(site):
    (site / "picamera2.py").write_text("class Picamera2: cancel_all_and_flush = print")
    assert not check_libraries().failed
    (site / "numpy").mkdir()
    (site / "numpy/__init__.py").touch()
    assert "hides the system's numpy" in check_libraries().text
