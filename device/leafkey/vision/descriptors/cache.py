"""Descriptions kept on disk by the picture's content and the code that described it."""

import hashlib
import io
import os
import shutil
import zipfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.core.code_digest import CODE_DIGEST
from leafkey.vision.descriptors.description import Description

_DIGEST_PATTERN = "[0-9a-f]" * len(CODE_DIGEST)


def cache_folder() -> Path:
    """Returns the folder in which descriptions are cached."""
    shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("LEAFKEY_CACHE") or shared / "leafkey")


class CacheEntry:
    """Where the descriptions of one picture go, when it is described in one way."""

    def __init__(self, digest: bytes, way: str) -> None:
        name = hashlib.sha256(digest + way.encode()).hexdigest()[:32]
        self._path = cache_folder() / "descriptions" / CODE_DIGEST / f"{name}.npz"

    def read(self) -> list[Description] | None:
        """Returns the cached descriptions; None if the file is not there, or was cut short."""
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
        """Caches the descriptions. A full or read-only disk only costs time on the next run."""
        content = io.BytesIO()
        named = {f"{at} {name}": one[name] for at, one in enumerate(descriptions) for name in one}
        np.savez(content, **named)  # type: ignore[arg-type]
        with suppress(OSError):
            if not self._path.parent.exists():
                _remove_outdated(self._path.parent)
                self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(content.getvalue())


def _remove_outdated(current: Path) -> None:
    """Deletes what other code cached, except the latest, which a second installation may use."""
    # The pattern spares whatever else a user keeps in the folder that LEAFKEY_CACHE names.
    others = [folder for folder in current.parent.glob(_DIGEST_PATTERN) if folder != current]
    with suppress(FileNotFoundError):  # Another worker is deleting them.
        for folder in sorted(others, key=lambda folder: folder.stat().st_mtime_ns)[:-1]:
            shutil.rmtree(folder, ignore_errors=True)
