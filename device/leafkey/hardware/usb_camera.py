"""A USB camera, through OpenCV and Video4Linux."""

from pathlib import Path

import cv2
import numpy as np

from leafkey.core.arrays import Picture
from leafkey.core.errors import HardwareError
from leafkey.core.language import _

FRAME_RATE = 15
# Exposure is still settling in these.
WARM_UP_FRAMES = 5


def find_usb_camera(number: int, links: Path = Path("/dev/v4l/by-id")) -> Path:
    """The USB camera with that number, from 0.

    /dev/video0 will not do: a Pi's codecs are video devices too, and a camera that is plugged
    back in may return under another number.
    """
    cameras = sorted(links.glob("usb-*-video-index0"))
    if number >= len(cameras):
        missing = (
            _("no usb:{number} found; plug it in")
            if cameras
            else _("no USB camera found; plug it in")
        )
        raise HardwareError(missing.format(number=number))
    return cameras[number]


class UsbSensor:
    """A `Sensor` that closes its device to stop, since OpenCV cannot otherwise end a stream."""

    def __init__(self, device: Path, size: tuple[int, int]) -> None:
        self.name = _("USB camera")
        self._device = device
        self._size = size
        self._video = cv2.VideoCapture()

    def start(self) -> None:
        if not self._device.exists():
            raise HardwareError(_("no camera at {device}; plug it in").format(device=self._device))
        if not self._video.open(str(self._device.resolve()), cv2.CAP_V4L2):
            message = _("cannot open {device}; stop the program using it, or join the group video")
            raise HardwareError(message.format(device=self._device))
        # Uncompressed frames of this size would need most of USB 2's bandwidth.
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        self._video.set(cv2.CAP_PROP_FPS, FRAME_RATE)
        for _frame in range(WARM_UP_FRAMES):
            self.capture()

    def capture(self) -> Picture:
        # OpenCV gives up on a silent camera after ten seconds.
        found, picture = self._video.read()
        if not found:
            raise HardwareError(_("the USB camera stopped sending pictures; check its plug"))
        return picture if picture.shape[2:] == (3,) else self._unflatten(picture)

    def stop(self) -> None:
        self._video.release()

    def close(self) -> None:
        self.stop()

    def _unflatten(self, raw: Picture) -> Picture:
        """The picture in the one row of bytes that OpenCV gives for unconverted BGR frames."""
        width = int(self._video.get(cv2.CAP_PROP_FRAME_WIDTH))
        height = int(self._video.get(cv2.CAP_PROP_FRAME_HEIGHT))
        code = int(self._video.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF
        name = code.to_bytes(4, "little").decode("ascii", "replace").strip("\0 ")
        if name != "BGR3" or not 0 < width * height * 3 <= raw.size:
            message = _("cannot read the USB camera's {format} pictures; use another camera")
            raise HardwareError(message.format(format=name))
        # Rows may be padded.
        rows = raw.ravel()[: raw.size // height * height].reshape(height, -1)
        return np.ascontiguousarray(rows[:, : width * 3]).reshape(height, width, 3)
