"""Writing an export to a USB stick, so that a half-written one never looks finished."""

import errno
import itertools
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from leafkey.errors import LeafkeyError
from leafkey.hardware.errors import HardwareError
from leafkey.hardware.host import Host

UNFINISHED = "leafkey-unfinished"
PULLED = "the USB stick came out too soon; nothing is lost, so plug it in and export again"


def export_to_stick(host: Host, name: str, write: Callable[[Path], object]) -> str:
    """Has `write` fill a new folder on the stick, and returns that folder's name.

    It returns only when the stick is safe to pull. Earlier exports are never replaced.
    """
    with host.mounted_stick() as stick:
        draft = stick / UNFINISHED
        volume = _volume_of(stick)
        try:
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            write(draft)
            for path in (*draft.rglob("*"), draft):
                _sync(path)
            folder = draft.rename(_unused_name(stick, name))
            _sync(stick)
        except (OSError, LeafkeyError) as error:
            shutil.rmtree(draft, ignore_errors=True)
            if _volume_of(stick) != volume:
                raise HardwareError(PULLED) from None
            if isinstance(error, OSError):
                raise HardwareError(_explain(error)) from None
            raise
        # Once a stick has gone, its path leads to the card beneath.
        if _volume_of(stick) != volume:
            raise HardwareError(PULLED)
    return folder.name


def _volume_of(folder: Path) -> int | None:
    try:
        return folder.stat().st_dev
    except OSError:
        return None


def _unused_name(stick: Path, name: str) -> Path:
    fat_safe = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", name).strip(". ") or "leafkey"
    numbered = (f"{fat_safe}-{number}" for number in itertools.count(2))
    paths = (stick / candidate for candidate in itertools.chain([fat_safe], numbered))
    return next(path for path in paths if not path.exists())


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _explain(error: OSError) -> str:
    match error.errno:
        case errno.ENOSPC:
            return "the USB stick is full; make room on it or use another"
        case errno.EIO | errno.ENODEV | errno.ENXIO:
            return PULLED
    return f"cannot write to the USB stick ({error.strerror}); try another"
