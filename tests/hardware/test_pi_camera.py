import sys
from pathlib import Path

import pytest

from leafkey.core.errors import HardwareError
from leafkey.core.settings import parse_settings
from leafkey.hardware.camera import CameraState
from leafkey.hardware.live import LiveCamera
from leafkey.hardware.pi_camera import LEAF_EXPOSURE, PiSensor
from tests.hardware import fake_picamera2
from tests.hardware.waiting import PATIENCE, wait_for

ORANGE_AS_BGR = [10, 120, 250]


@pytest.fixture
def start(rig):
    cameras = []

    def start(toml="", **options):
        settings = parse_settings(toml).camera
        cameras.append(LiveCamera(lambda: PiSensor(settings), retry_after=0.01, **options))
        return cameras[-1]

    yield start
    rig.unhang.set()
    for camera in cameras:
        camera.close()


def reach(camera, state):
    return wait_for(lambda: (status := camera.status).state is state and status)


def test_the_first_frame_is_exposed_and_in_opencvs_order(start):
    camera = start()
    picture = camera.read(PATIENCE).picture
    assert picture.shape == (768, 1024, 3)
    assert picture[0, 0].tolist() == ORANGE_AS_BGR
    assert camera.status.detail == "imx708"


def test_a_slow_reader_gets_the_newest_frame_and_starves_nothing(rig, start):
    camera = start()
    first = camera.read(PATIENCE)
    wait_for(lambda: rig.frames > 30)
    newest = camera.latest
    assert camera.read(PATIENCE).time >= newest.time > first.time
    assert rig.opens == 1


@pytest.mark.parametrize("model", ["imx708", "imx708_wide", "imx219"])
def test_a_small_picture_still_shows_the_whole_scene(rig, start, model):
    rig.model = model
    assert start("camera.size = [640, 480]").read(PATIENCE)
    assert rig.cropped is False


@pytest.mark.parametrize(
    ("model", "toml", "focus"),
    [
        ("imx708", "", {"AfMode": 2, "AfRange": 2}),
        ("imx708", "camera.focus = 25", {"AfMode": 0, "LensPosition": 4}),
        ("imx219", "", {}),
        ("imx219", "camera.focus = 25", {}),
        ("a_sensor_of_the_future", "", {}),
    ],
)
def test_focus_is_set_only_where_a_motor_is_fitted(rig, start, model, toml, focus):
    rig.model = model
    assert start(toml).read(PATIENCE)
    assert rig.controls == {"FrameRate": 15, "ExposureValue": LEAF_EXPOSURE} | focus


def test_the_setting_moves_the_exposure_from_one_that_suits_the_leaf(rig, start):
    assert start("camera.exposure = -0.5").read(PATIENCE)
    assert rig.controls["ExposureValue"] == LEAF_EXPOSURE - 0.5 > 0


def test_idling_stops_the_sensor_but_never_configures_it_again(rig, start):
    camera = start()
    for _ in range(5):
        assert camera.read(PATIENCE).picture[0, 0].tolist() == ORANGE_AS_BGR
        assert rig.controls["AfMode"] == 2
        camera.pause()
        assert camera.read(0) is None
        reach(camera, CameraState.PAUSED)
        assert not rig.streaming
        assert camera.latest is None
        camera.resume()
    assert (rig.opens, rig.configures) == (1, 1)


def test_a_missing_camera_is_reported_and_picked_up_when_it_appears(rig, start):
    rig.fitted = False
    camera = start()
    assert "cable" in reach(camera, CameraState.MISSING).detail
    assert camera.read(0) is None
    rig.fitted = True
    assert camera.read(PATIENCE)
    assert camera.status.state is CameraState.RUNNING


def test_a_knocked_cable_times_out_and_the_camera_is_reopened(rig, start):
    camera = start()
    assert camera.read(PATIENCE)
    rig.cable_loose = True
    assert "stopped sending" in reach(camera, CameraState.MISSING).detail
    assert camera.latest is None
    wait_for(lambda: rig.opens > 2)
    rig.cable_loose = False
    assert camera.read(PATIENCE)


def test_a_driver_that_hangs_is_called_stuck_and_blocks_no_caller(rig, start):
    camera = start(stuck_after=0.05)
    assert camera.read(PATIENCE)
    rig.stop_hangs = rig.cable_loose = True
    wait_for(lambda: camera.latest is None)
    assert "restart" in reach(camera, CameraState.STUCK).detail
    camera.pause()
    camera.resume()
    assert camera.read(0) is None


def test_a_camera_that_hangs_mid_frame_stops_passing_for_live_and_can_come_back(rig, start):
    camera = start(silent_after=0.3)
    wait_for(lambda: camera.latest)
    rig.capture_hangs = True
    assert "stopped sending" in reach(camera, CameraState.MISSING).detail
    wait_for(lambda: (camera.latest, camera.read(0)) == (None, None))
    rig.unhang.set()
    reach(camera, CameraState.RUNNING)
    assert rig.opens == 1


def test_closing_frees_the_camera(rig, start):
    camera = start()
    assert camera.read(PATIENCE)
    camera.close()
    wait_for(lambda: not rig.acquired)
    assert camera.status.state is CameraState.ENDED
    assert camera.read(PATIENCE) is None


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        ({"fitted": False}, "reseat"),
        ({"acquired": True}, "stop the program"),
        ({"in_group_video": False}, "may not use /dev/dma_heap/linux,cma.*group video"),
        ({"error_before_acquiring": RuntimeError("no IPA module")}, r"open the camera \(no IPA"),
        ({"error_after_acquiring": ValueError("unknown format")}, r"open the camera \(unknown"),
        ({"free_memory": 5_000_000}, "lower camera.size"),
        ({"path": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.1"}, 'camera.source = "usb"'),
    ],
)
def test_failing_to_open_names_the_remedy_and_leaks_nothing(rig, fault, remedy):
    vars(rig).update(fault)
    settings = parse_settings().camera
    before = len(list(Path("/proc/self/fd").iterdir()))
    for _ in range(100):
        with pytest.raises(HardwareError, match=remedy):
            PiSensor(settings)
    assert len(list(Path("/proc/self/fd").iterdir())) < before + 50
    assert rig.acquired == fault.get("acquired", False)


def test_a_picamera2_that_cannot_time_out_is_refused(rig, monkeypatch):
    monkeypatch.delattr(fake_picamera2.Picamera2, "cancel_all_and_flush")
    with pytest.raises(HardwareError, match=r"older than 0\.3\.20"):
        PiSensor(parse_settings().camera)


def test_a_broken_import_is_reported_as_itself_not_as_a_missing_camera(rig, tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2")
    with pytest.raises(HardwareError, match=r"numpy\.dtype size changed"):
        PiSensor(parse_settings().camera)
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(HardwareError, match="not installed"):
        PiSensor(parse_settings().camera)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (KeyError("Model"), "the camera gives no picture"),
        (TimeoutError(), "the camera gives no picture"),
        (OSError(19, "No such device"), "the camera failed (No such device)"),
        (RuntimeError("Failed to start"), "the camera failed (Failed to start)"),
    ],
)
def test_an_unforeseen_error_is_put_plainly_logged_once_and_retried(caplog, error, message):
    attempts = []

    def open_sensor():
        attempts.append(1)
        raise error

    camera = LiveCamera(open_sensor, retry_after=0.001)
    wait_for(lambda: len(attempts) > 5)
    assert camera.status.detail == f"{message}; check its cable"
    camera.close()
    assert [record.exc_info[1] for record in caplog.records] == [error]
