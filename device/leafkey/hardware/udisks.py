"""Finding, mounting and releasing a USB stick, through udisks."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from leafkey.core.errors import HardwareError, LeafkeyError
from leafkey.core.language import N_, _
from leafkey.hardware.commands import run_command

# The formats without owners, on which an unprivileged user can always write.
STICK_FORMATS = ("vfat", "exfat", "ntfs")
NO_STICK = N_("no USB stick found; plug one in and wait a moment")
PULLED = N_("the USB stick came out too soon; no find is lost, so plug it in and export again")
CANNOT_MOUNT = N_("cannot open the USB stick: {cause}")
CANNOT_UNMOUNT = N_("cannot release the USB stick: {cause}")


@contextmanager
def mounted_stick() -> Iterator[Path]:
    """Mounts the stick, and gives its top folder.

    The block ends without an error only once all that it wrote is on the stick.
    """
    stick = _find_stick()
    device = stick["path"]
    if not stick["mountpoint"]:
        _udisks(_(CANNOT_MOUNT), "mount", device)
    try:
        folder = _mount_point(device)
        if folder is None:
            raise HardwareError(_(PULLED))
        yield folder
    except BaseException as error:
        # A pulled stick shows first as any of a dozen errors, none of which says so.
        if isinstance(error, OSError | LeafkeyError) and _mount_point(device) is None:
            raise HardwareError(_(PULLED)) from None
        with suppress(HardwareError):
            _udisks(_(CANNOT_UNMOUNT), "unmount", device)
        raise
    if _mount_point(device) is None:
        raise HardwareError(_(PULLED))
    _udisks(_(CANNOT_UNMOUNT), "unmount", device)


def _udisks(failure: str, verb: str, device: str) -> None:
    options = ("--no-user-interaction", "--block-device", device)
    run_command(failure, "udisksctl", verb, *options)


def _find_stick() -> dict[str, Any]:
    """lsblk's entry for the largest USB volume that can be written."""
    volumes = list(_usb_volumes())
    if not volumes:
        raise HardwareError(_(NO_STICK))
    usable = [volume for volume in volumes if volume["fstype"] in STICK_FORMATS]
    if not usable:
        raise HardwareError(_("cannot use this USB stick; format it as FAT32 or exFAT"))
    stick = max(usable, key=lambda volume: int(volume["size"]))
    if stick["ro"]:
        raise HardwareError(_("the USB stick is write-protected; unlock it or use another"))
    return stick


def _mount_point(device: str) -> Path | None:
    for volume in _usb_volumes():
        if volume["path"] == device and volume["mountpoint"]:
            return Path(volume["mountpoint"])
    return None


def _usb_volumes() -> Iterator[dict[str, Any]]:
    """lsblk's entry for each USB volume, but for an empty card reader and the system's disk."""
    columns = "NAME,PATH,TRAN,FSTYPE,SIZE,RO,MOUNTPOINT"
    failure = _("cannot look for a USB stick: {cause}")
    listing = run_command(failure, "lsblk", "--json", "--bytes", "--output", columns)
    for disk in json.loads(listing or "{}").get("blockdevices", ()):
        volumes = list(_with_descendants(disk))
        mounts = [volume["mountpoint"] for volume in volumes if volume["mountpoint"]]
        if disk["tran"] == "usb" and disk["size"] and all("/media/" in path for path in mounts):
            yield from volumes


def _with_descendants(device: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield device
    for child in device.get("children", ()):
        yield from _with_descendants(child)
