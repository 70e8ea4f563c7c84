import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from leafkey.core.errors import HardwareError
from leafkey.hardware.camera import CameraState
from leafkey.hardware.live import LiveCamera
from leafkey.hardware.usb_camera import UsbSensor, find_usb_camera
from tests.hardware.waiting import PATIENCE, wait_for


class FakeCapture:
    """Like OpenCV, it raises nothing: it returns False. The device file holds its brightness."""

    def __init__(self):
        self.device = None
        self.properties = {}

    def open(self, device, backend):
        self.device = open(device, "rb")  # noqa: PTH123, SIM115
        return self.device.read() != b"busy"

    def set(self, name, value):
        self.properties[name] = value

    def get(self, name):
        return float(self.properties[name])

    def read(self):
        time.sleep(0.002)
        self.device.seek(0)
        level = self.device.read()
        size = self.properties[cv2.CAP_PROP_FRAME_HEIGHT], self.properties[cv2.CAP_PROP_FRAME_WIDTH]
        return (True, np.full((*size, 3), int(level), np.uint8)) if level else (False, None)

    def release(self):
        if self.device:
            self.device.close()


@pytest.fixture
def plug(tmp_path, monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", FakeCapture)

    def plug(name, node, content):
        (tmp_path / node).write_text(content)
        for index, target in enumerate([node, "metadata"]):
            link = tmp_path / f"usb-{name}-video-index{index}"
            link.with_name("new").symlink_to(target)
            link.with_name("new").replace(link)

    return plug


def test_a_camera_that_returns_under_another_number_is_found_again(plug, tmp_path):
    camera = LiveCamera(lambda: UsbSensor(find_usb_camera(0, tmp_path), (64, 48)), retry_after=0.01)
    wait_for(lambda: "no USB camera found" in camera.status.detail)
    plug("Webcam", "video0", "50")
    assert camera.read(PATIENCE).picture.shape == (48, 64, 3)
    (tmp_path / "video0").write_text("")
    wait_for(lambda: camera.status.state is CameraState.MISSING)
    plug("Webcam", "video2", "90")
    assert camera.read(PATIENCE).picture.max() == 90
    camera.close()


def test_cameras_are_numbered_without_their_metadata_nodes(plug, tmp_path):
    plug("A", "video0", "1")
    plug("B", "video2", "1")
    assert find_usb_camera(1, tmp_path).resolve().name == "video2"
    with pytest.raises(HardwareError, match="no usb:2 found"):
        find_usb_camera(2, tmp_path)


def test_a_camera_in_use_says_so(plug, tmp_path):
    plug("A", "video0", "busy")
    sensor = UsbSensor(tmp_path / "video0", (64, 48))
    with pytest.raises(HardwareError, match="stop the program"):
        sensor.start()
    sensor.close()


def flat_sensor(plug, tmp_path, fourcc, row):
    """A camera of 64 x 48 whose frames OpenCV hands over as one row of bytes."""
    plug("A", "video0", "1")
    sensor = UsbSensor(tmp_path / "video0", (64, 48))
    sensor.start()
    sensor._video.properties[cv2.CAP_PROP_FOURCC] = cv2.VideoWriter.fourcc(*fourcc)
    sensor._video.read = lambda: (True, row.reshape(1, -1))
    return closing(sensor)


@pytest.mark.parametrize("padding", [0, 16])
def test_a_flat_frame_of_bgr_gets_its_shape_back(plug, tmp_path, padding):
    picture = np.random.default_rng(0).integers(256, size=(48, 64, 3), dtype=np.uint8)
    rows = np.pad(picture.reshape(48, -1), ((0, 0), (0, padding)))
    with flat_sensor(plug, tmp_path, "BGR3", rows) as sensor:
        assert np.array_equal(sensor.capture(), picture)


@pytest.mark.parametrize(("fourcc", "size"), [("H264", 64 * 48 * 3), ("BGR3", 500)])
def test_any_other_flat_frame_is_refused_by_name(plug, tmp_path, fourcc, size):
    with (
        flat_sensor(plug, tmp_path, fourcc, np.zeros(size, np.uint8)) as sensor,
        pytest.raises(HardwareError, match=f"camera's {fourcc} pictures"),
    ):
        sensor.capture()
