"""Settings that are changed on the device: its language, region and camera's rotation.

The service may not write to /etc, so they are kept in the data folder. Each is stored with the
value in the settings file that it replaced, and lapses when that is edited: the later change wins.
"""

import json
import threading
from typing import Any

from leafkey.core.durable import write_durably
from leafkey.core.language import language_codes
from leafkey.core.regions import REGIONS
from leafkey.core.settings import ROTATIONS, Settings

FILE_NAME = "preferences.json"

_writing = threading.Lock()


class Preferences:
    """The language, region and rotation in force. Setting one may raise `StorageError`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._file = settings.data_folder.absolute() / FILE_NAME

    @property
    def language(self) -> str:
        """The code of the language, such as `fr`."""
        match self._read().get("language"):
            case {"chosen": str(code), "replaces": self._settings.language} if (
                code in language_codes()
            ):
                return code
        return self._settings.language

    @property
    def region(self) -> str | None:
        """The id of one of `REGIONS`, or None for anywhere."""
        match self._read().get("region"):
            case {"chosen": str() | None as region, "replaces": self._settings.region} if (
                region is None or region in REGIONS
            ):
                return region
        return self._settings.region

    @property
    def rotation(self) -> int:
        """How far the camera's pictures are turned, in degrees clockwise."""
        match self._read().get("rotation"):
            case {"chosen": int(degrees), "replaces": self._settings.camera.rotation} if (
                degrees in ROTATIONS
            ):
                return degrees
        return self._settings.camera.rotation

    def set_language(self, code: str) -> None:
        """Stores the code of a language."""
        self._write("language", code, self._settings.language)

    def set_region(self, region: str | None) -> None:
        """Stores the id of a region, or None for anywhere."""
        self._write("region", region, self._settings.region)

    def set_rotation(self, degrees: int) -> None:
        """Stores the camera's rotation, in degrees clockwise."""
        self._write("rotation", degrees, self._settings.camera.rotation)

    def _read(self) -> dict[str, Any]:
        """Returns what is stored. A damaged file counts as empty, since choosing again is quick."""
        try:
            stored = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            return {}
        return stored if isinstance(stored, dict) else {}

    def _write(self, key: str, chosen: object, replaces: object) -> None:
        with _writing:
            stored = self._read() | {key: {"chosen": chosen, "replaces": replaces}}
            write_durably(self._file, json.dumps(stored).encode())
