import errno
import json

import pytest

from leafkey.core.durable import StorageError
from leafkey.core.errors import HardwareError
from leafkey.hardware import udisks
from leafkey.hardware.host import SystemHost


def volume(name, fstype=None, size=8 * 10**9, mountpoint=None, tran=None, children=(), ro=False):
    return {"path": f"/dev/{name}", **locals()}


class Ports:
    """Plays lsblk and udisksctl, for a card and whatever is plugged in."""

    def __init__(self, folder):
        self.folder = folder
        self.card = volume("mmcblk0", children=[volume("mmcblk0p1", "vfat", mountpoint="/boot")])
        self.stick = volume("sda1", "vfat")
        self.disks = [volume("sda", tran="usb", children=[self.stick])]
        self.calls = []
        self.refused = None

    def __call__(self, purpose, program, verb, *options):
        if program == "lsblk":
            return json.dumps({"blockdevices": [self.card, *self.disks]})
        self.calls.append(f"{verb} {options[-1]}")
        if verb == self.refused:
            raise HardwareError(f"cannot {purpose}")
        self.stick["mountpoint"] = str(self.folder) if verb == "mount" else None
        return ""


@pytest.fixture
def ports(tmp_path, monkeypatch):
    (folder := tmp_path / "media/leafkey/MY STICK").mkdir(parents=True)
    monkeypatch.setattr(udisks, "run_command", ports := Ports(folder))
    return ports


def export(write=lambda stick: None):
    with SystemHost().mounted_stick() as stick:
        write(stick)


def test_the_stick_is_mounted_only_while_it_is_written(ports):
    export(lambda stick: ports.calls.append(stick))
    assert ports.calls == ["mount /dev/sda1", ports.folder, "unmount /dev/sda1"]


def test_a_stick_left_mounted_by_a_crash_is_used_and_released(ports):
    ports.stick["mountpoint"] = str(ports.folder)
    export()
    assert ports.calls == ["unmount /dev/sda1"]


@pytest.mark.parametrize(
    "symptom", [OSError(errno.EROFS, "Read-only file system"), StorageError("cannot write"), None]
)
def test_a_stick_pulled_mid_copy_is_reported_even_if_the_cache_hid_it(ports, symptom):
    def pull(_):
        ports.disks.clear()
        if symptom:
            raise symptom

    with pytest.raises(HardwareError, match="came out too soon"):
        export(pull)


def test_a_full_stick_is_still_released(ports):
    def fill(_):
        raise StorageError("the disk is full")

    with pytest.raises(StorageError, match="full"):
        export(fill)
    assert ports.calls[-1] == "unmount /dev/sda1"


@pytest.mark.parametrize(("verb", "message"), [("mount", "cannot open"), ("unmount", "release")])
def test_success_is_claimed_only_after_unmounting(ports, verb, message):
    ports.refused = verb
    with pytest.raises(HardwareError, match=message):
        export()


def test_the_largest_volume_is_used_and_never_the_systems_own_usb_disk(ports):
    ports.disks[0]["children"].insert(0, volume("sda2", "vfat", size=200 * 10**6))
    system = [volume("sdb1", "vfat", size=10**12), volume("sdb2", "ext4", mountpoint="/")]
    ports.disks.append(volume("sdb", tran="usb", children=system))
    export()
    assert ports.calls[0] == "mount /dev/sda1"


@pytest.mark.parametrize(
    ("disks", "message"),
    [
        ([], "no USB stick"),
        ([volume("sda", tran="usb", size=0)], "no USB stick"),
        ([volume("sda", "apfs", tran="usb")], "format it as FAT32"),
        ([volume("sda", "exfat", tran="usb", ro=True)], "write-protected"),
    ],
)
def test_an_unusable_stick_names_the_remedy(ports, disks, message):
    ports.disks = disks
    with pytest.raises(HardwareError, match=message):
        export()
    assert not ports.calls
