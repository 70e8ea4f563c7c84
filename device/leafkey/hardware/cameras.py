"""Choosing a camera from its name."""

import re
from pathlib import Path

from leafkey.core.errors import HardwareError
from leafkey.core.settings import Settings
from leafkey.core.settings.preferences import Preferences
from leafkey.hardware.camera import Camera, Rotation
from leafkey.hardware.live import LiveCamera
from leafkey.hardware.pi_camera import PiSensor
from leafkey.hardware.recordings import play_pictures, play_video
from leafkey.hardware.stills import Slideshow
from leafkey.hardware.usb_camera import UsbSensor, find_usb_camera
from leafkey.vision.picture import is_picture_file


def open_camera(source: str | None, settings: Settings, *, endless: bool = False) -> Camera:
    """The camera, video, folder or picture that `source` names, or else the settings do.

    An absent camera is no error: its status says so until it appears. Pictures make a short
    recording or, if `endless`, a `Slideshow`.
    """
    source = source or settings.camera.source
    size = settings.camera.size
    preferences = Preferences(settings)
    rotation = Rotation(preferences.rotation, preferences.set_rotation)
    if source.lower() == "pi":
        return LiveCamera(lambda: PiSensor(settings.camera), rotation=rotation)
    if usb := re.fullmatch(r"usb(?::([0-9]{1,2}))?", source.lower()):
        return LiveCamera(
            lambda: UsbSensor(find_usb_camera(int(usb[1] or 0)), size), rotation=rotation
        )
    path = Path(source)
    if source.startswith(("/dev/video", "/dev/v4l/")):
        return LiveCamera(lambda: UsbSensor(path, size), rotation=rotation)
    try:
        if path.is_dir():
            paths = sorted(filter(is_picture_file, path.iterdir()), key=_natural_order)
        elif not path.is_file():
            raise HardwareError(f"{source} is no camera or file; use pi, usb, a video or a folder")
        elif is_picture_file(path):
            paths = [path]
        else:
            return play_video(path, rotation)
    except OSError as error:
        raise HardwareError(f"cannot read {source}: {error.strerror}") from None
    if not paths:
        raise HardwareError(f"{source} holds no pictures; name the folder that they are in")
    return Slideshow(paths, rotation) if endless else play_pictures(paths, rotation)


def _natural_order(path: Path) -> str:
    """A sort key that puts leaf2 before leaf10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), path.name.casefold())
