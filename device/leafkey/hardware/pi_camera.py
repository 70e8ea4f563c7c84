"""The Pi's own camera, through picamera2, which comes from the system and may not suit leafkey."""

import errno
import os
from collections.abc import Container
from contextlib import suppress
from typing import Any

from leafkey.core.arrays import Picture
from leafkey.core.errors import HardwareError
from leafkey.core.language import N_, _
from leafkey.core.settings import CameraSettings
from leafkey.hardware.live import SILENT, SILENT_SECONDS

OUTDATED = N_("picamera2 is older than 0.3.20; run the installer again")


def import_drivers() -> tuple[Any, Any]:
    """The modules picamera2 and libcamera, which are slow to import and exist only on a Pi."""
    try:
        import libcamera
        import picamera2
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name in ("libcamera", "picamera2"):
            raise HardwareError(
                _("picamera2 is not installed; run the installer, or choose another camera")
            ) from None
        # Typically a ValueError, after pip has replaced the numpy that apt built it against.
        message = _("picamera2 is broken ({cause}); run the installer again")
        raise HardwareError(message.format(cause=error)) from None
    if is_outdated(picamera2):
        raise HardwareError(_(OUTDATED))
    return picamera2, libcamera


def is_outdated(picamera2: Any) -> bool:
    """Whether picamera2 is too old to give up on a silent camera. It states no version."""
    return not hasattr(picamera2.Picamera2, "cancel_all_and_flush")


# The smallest mode of each sensor that sees the whole scene. Left to choose, libcamera crops for
# a small picture; asking the camera for its modes runs a Zero 2 W out of memory.
FULL_VIEW_MODES = {
    "ov5647": (1296, 972),
    "imx219": (1640, 1232),
    "imx477": (2028, 1520),
    "imx500": (2028, 1520),
    "imx708": (2304, 1296),
}
BUFFERS = 3
FRAME_RATE = 15
# Exposure and white balance are still settling in these.
WARM_UP_FRAMES = 5
# Stops of light over the Pi's own metering, which makes a white card grey and its leaf nearly
# black. tests/benchmarks/exposure.py compares other values.
LEAF_EXPOSURE = 1.5


class PiSensor:
    """The `Sensor` on the Pi's camera connector.

    It is configured once, since switching modes fragments the memory that camera buffers need.
    """

    def __init__(self, settings: CameraSettings) -> None:
        picamera2, libcamera = import_drivers()
        self.name = find_pi_camera(picamera2)
        self._camera = _acquire(picamera2)
        try:
            self._configure(settings.size)
            self._controls = _controls(self._camera.camera_controls, settings, libcamera)
        except BaseException:
            self._camera.close()
            raise

    def start(self) -> None:
        # picamera2 forgets its controls once it has started with them.
        self._camera.set_controls(self._controls)
        self._camera.start()
        for _frame in range(WARM_UP_FRAMES):
            self.capture()

    def capture(self) -> Picture:
        try:
            request = self._camera.capture_request(wait=SILENT_SECONDS)
        except TimeoutError:
            raise HardwareError(_(SILENT)) from None
        try:
            picture: Picture = request.make_array("main")
            return picture
        finally:
            request.release()

    def stop(self) -> None:
        # A capture that timed out stays queued, and stop() would wait behind it for ever.
        self._camera.cancel_all_and_flush()
        self._camera.stop()

    def close(self) -> None:
        try:
            self.stop()
        finally:
            self._camera.close()

    def _configure(self, size: tuple[int, int]) -> None:
        mode = FULL_VIEW_MODES.get(self.name.partition("_")[0])
        configuration = self._camera.create_preview_configuration(
            # Despite its name, RGB888 is blue, green, red in memory: OpenCV's order.
            main={"size": size, "format": "RGB888"},
            sensor={"output_size": mode} if mode else {},
            buffer_count=BUFFERS,
        )
        try:
            self._camera.configure(configuration)
        except OSError as error:
            message = _("no room for the camera's buffers ({cause}); lower camera.size")
            raise HardwareError(message.format(cause=error.strerror)) from None


def find_pi_camera(picamera2: Any) -> str:
    """The name of the sensor on the camera connector. It can be asked while that is in use."""
    cameras = picamera2.Picamera2.global_camera_info()
    if not cameras:
        raise HardwareError(_("no camera found; power off and reseat both ends of its cable"))
    # USB cameras are listed last.
    if "/usb" in cameras[0]["Id"]:
        raise HardwareError(_('the only camera is on USB; set camera.source = "usb"'))
    return str(cameras[0]["Model"])


def _acquire(picamera2: Any) -> Any:
    # In two steps, because a constructor that fails leaves a pipe open, and retrying
    # would use up the process's files within the hour.
    camera = picamera2.Picamera2.__new__(picamera2.Picamera2)
    try:
        camera.__init__()
    except Exception as error:
        _release_half_open(camera)
        raise HardwareError(_explain(error)) from None
    return camera


def _release_half_open(camera: Any) -> None:
    """Frees what a failed constructor had opened.

    picamera2 frees the camera early in `close`, which may then fail on what was never made.
    """
    with suppress(Exception):
        camera.close()
    # Or its destructor would release the camera again, under whoever has it by then.
    camera.is_open = False
    with suppress(AttributeError):
        if not camera.notifymeread.closed:
            camera.notifymeread.close()
            os.close(camera.notifyme_w)


def _explain(error: BaseException) -> str:
    """The message for a failure to open the camera, whose cause picamera2 wraps in another."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    if isinstance(error, PermissionError):
        message = _("the camera may not use {device}; the user must be in the group video")
        return message.format(device=error.filename)
    # libcamera's errors reach Python only as text.
    if os.strerror(errno.EBUSY) in str(error):
        return _("the camera is busy; stop the program that is using it")
    return _("cannot open the camera ({cause}); check its cable, and reboot").format(cause=error)


def _controls(
    offered: Container[str], settings: CameraSettings, libcamera: Any
) -> dict[str, object]:
    """libcamera's controls for the frame rate, the exposure and any autofocus."""
    exposure = LEAF_EXPOSURE + settings.exposure
    controls: dict[str, object] = {"FrameRate": FRAME_RATE, "ExposureValue": exposure}
    if "AfMode" not in offered:
        return controls
    modes, ranges = libcamera.controls.AfModeEnum, libcamera.controls.AfRangeEnum
    if settings.focus is None:
        # The normal range stops short of a leaf held close.
        return controls | {"AfMode": modes.Continuous, "AfRange": ranges.Full}
    return controls | {"AfMode": modes.Manual, "LensPosition": 100 / settings.focus}
