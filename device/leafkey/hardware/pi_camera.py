"""The Pi's own camera, through picamera2."""

from typing import Any

from leafkey.arrays import Picture
from leafkey.hardware.errors import HardwareError
from leafkey.settings import CameraSettings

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
CAPTURE_SECONDS = 3.0
# Exposure and white balance are still settling in these.
WARM_UP_FRAMES = 5
NO_CAMERA = "no camera found; power off and reseat both ends of its cable"


class PiSensor:
    """Configured once: switching modes fragments the memory that camera buffers need."""

    def __init__(self, settings: CameraSettings) -> None:
        picamera2, libcamera = _import_drivers()
        try:
            self._camera = picamera2.Picamera2()
        except (IndexError, RuntimeError) as error:
            # Which of the two means "no camera" depends on picamera2's version.
            if not picamera2.Picamera2.global_camera_info():
                raise HardwareError(NO_CAMERA) from None
            raise HardwareError(
                f"the camera is busy ({error}); stop the program that is using it"
            ) from None
        try:
            self.name = str(self._camera.camera_properties["Model"])
            self._configure(settings, libcamera.controls)
        except BaseException:
            self._camera.close()
            raise

    def start(self) -> None:
        # Stopping forgets the controls.
        self._camera.set_controls(self._focus)
        self._camera.start()
        for _ in range(WARM_UP_FRAMES):
            self.capture()

    def capture(self) -> Picture:
        try:
            request = self._camera.capture_request(wait=CAPTURE_SECONDS)
        except TimeoutError:
            raise HardwareError("the camera stopped sending pictures; check its cable") from None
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

    def _configure(self, settings: CameraSettings, controls: Any) -> None:
        mode = FULL_VIEW_MODES.get(self.name.partition("_")[0])
        configuration = self._camera.create_preview_configuration(
            # Despite its name, RGB888 is blue, green, red in memory: OpenCV's order.
            main={"size": settings.size, "format": "RGB888"},
            sensor={"output_size": mode} if mode else {},
            buffer_count=BUFFERS,
            controls={"FrameRate": FRAME_RATE},
        )
        try:
            self._camera.configure(configuration)
        except OSError as error:
            raise HardwareError(
                f"no room for the camera's buffers ({error.strerror}); lower camera.size"
            ) from None
        self._focus: dict[str, object] = {}
        if "AfMode" in self._camera.camera_controls:
            if settings.focus is None:
                self._focus["AfMode"] = controls.AfModeEnum.Continuous
                # The normal range stops short of a leaf held close.
                self._focus["AfRange"] = controls.AfRangeEnum.Full
            else:
                self._focus["AfMode"] = controls.AfModeEnum.Manual
                self._focus["LensPosition"] = 100 / settings.focus


def _import_drivers() -> tuple[Any, Any]:
    try:
        import libcamera
        import picamera2
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name in ("libcamera", "picamera2"):
            raise HardwareError(
                "picamera2 is not installed; run the installer, or choose another camera"
            ) from None
        # Typically a ValueError, after pip has replaced the numpy that apt built it against.
        raise HardwareError(f"picamera2 is broken ({error}); run the installer again") from None
    return picamera2, libcamera
