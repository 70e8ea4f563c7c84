"""Descriptions kept on disk by the picture's content, so that none is computed twice."""

import hashlib
import io
import os
import zipfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np

from leafkey.arrays import Floats
from leafkey.descriptors.description import Description


def cache_folder() -> Path:
    shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("LEAFKEY_CACHE") or shared / "leafkey")


class CacheEntry:
    """Where the descriptions of one picture go, when it is described in one way."""

    def __init__(self, digest: bytes, way: str) -> None:
        kind = hashlib.sha256(way.encode()).hexdigest()[:16]
        self._path = cache_folder() / "descriptions" / kind / f"{digest.hex()[:32]}.npz"

    def read(self) -> list[Description] | None:
        """None if it is not there, or was cut short."""
        groups: dict[int, dict[str, Floats]] = defaultdict(dict)
        try:
            with self._path.open("rb") as file, np.load(file) as stored:
                for key in stored.files:
                    number, name = key.split(" ")
                    groups[int(number)][name] = stored[key]
        except (OSError, ValueError, EOFError, zipfile.BadZipFile):
            return None
        return list(groups.values())

    def write(self, descriptions: list[Description]) -> None:
        """A full or read-only disk only costs time on the next run."""
        content = io.BytesIO()
        named = {f"{at} {name}": one[name] for at, one in enumerate(descriptions) for name in one}
        np.savez(content, **named)  # type: ignore[arg-type]
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(content.getvalue())
