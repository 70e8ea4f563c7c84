"""Writing an export to a USB stick, so that a half-written one never looks finished."""

import itertools
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from leafkey.durable import storage_errors, sync_folder
from leafkey.errors import LeafkeyError
from leafkey.hardware.errors import HardwareError
from leafkey.hardware.host import Host
from leafkey.hardware.udisks import PULLED

UNFINISHED = "leafkey-unfinished"


def export_to_stick(host: Host, name: str, write: Callable[[Path], object]) -> str:
    """Has `write` fill a new folder on the stick, and returns its name: `name` and a number.

    It returns only when the stick is safe to pull. Earlier exports are never replaced.
    """
    with host.mounted_stick() as stick:
        volume = _volume_of(stick)
        try:
            with storage_errors("write to the USB stick"):
                return _write_folder(stick, name, write).name
        except LeafkeyError as error:
            if _volume_of(stick) != volume:
                raise HardwareError(PULLED) from None
            raise HardwareError(str(error)) from None


def _write_folder(stick: Path, name: str, write: Callable[[Path], object]) -> Path:
    draft = stick / UNFINISHED
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        write(draft)
        for path in (*draft.rglob("*"), draft):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        folders = (stick / f"{name}-{number:03}" for number in itertools.count(1))
        folder = draft.rename(next(path for path in folders if not path.exists()))
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    sync_folder(stick)
    return folder


def _volume_of(folder: Path) -> int | None:
    try:
        return folder.stat().st_dev
    except OSError:
        return None
