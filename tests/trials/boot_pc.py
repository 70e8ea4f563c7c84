"""The kiosk's trial, on the disk that `boot.sh pc` left in the folder given as the argument."""

import csv
import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from tests.hardware import nmea
from tests.trials.hotspot import check_hotspot
from tests.trials.machine import COUNTED_CLOCK, Machine, new_disk, passed, run_handheld, wait_for

QEMU = f"""{COUNTED_CLOCK} -nodefaults -cpu Nehalem -m 480 -vga std -device qemu-xhci
    -serial file:console.log -serial chardev:shell -drive id=card,file=disk.qcow2,if=virtio"""
API = "curl -sf http://127.0.0.1:8080/api"
INVITATION = "Lay a leaf"
EXPORT_KEYS = "down,down,down,down,ok,ok"
KEW = (51.4787, -0.2956)


def boot(folder, kernel_options=""):
    kernel_options += " root=/dev/vda console=ttyS0 console=tty1"
    return Machine(folder, "qemu-system-x86_64", QEMU, kernel_options)


def await_api(pc, route, pattern):
    return json.loads(pc.run(f"until {API}/{route} | grep -E '{pattern}'; do sleep 2; done"))


def clear_tray(pc):
    pc.run("ln -sf /scenes/empty.bgr /run/scene")
    return await_api(pc, "health", '"tray": ?"empty"')


def finds(pc):
    return json.loads(pc.run(f"{API}/latest?limit=100"))["results"]


def check_poster(pc):
    # As after a power cut, when a television comes up long after the board.
    clear_tray(pc)
    pc.run("test ! -e /dev/fb0; modprobe bochs")
    pc.await_words(INVITATION, "poster")
    passed("the kiosk reaches its poster, with a BGR24 camera and a screen that appears late")


def check_upgrade(pc):
    before = list(csv.DictReader(pc.run("cat /first-finds.csv").lstrip("\ufeff").splitlines()))
    after = finds(pc)
    assert len(before) == len(after) == 2, (before, after)
    for row, find in zip(before, reversed(after), strict=True):
        assert find["candidates"][0]["species"] in row.values(), (row, find)
    passed("the first release's two finds and its settings are kept")


def check_answer(pc):
    pc.run("ln -sf /scenes/Acer.bgr /run/scene")
    pc.await_words("Norway Maple", "answer")
    pc.run("until journalctl -u leafkey-kiosk | grep 'Acer platanoides'; do sleep 1; done")
    assert finds(pc)[0]["status"] == "identified", finds(pc)[0]
    passed("a drawn maple leaf is named on the screen and in the log")


def check_console(pc):
    pc.run("sleep 3")
    answer = pc.screen("answer")
    pc.run("echo '<2>Undervoltage detected!' >/dev/kmsg; echo Boot line >/dev/console; sleep 2")
    assert pc.screen("after-message") == answer
    passed("a kernel message changes no pixel")

    pc.press("alt", "f2")
    pc.await_words("login", "login")
    pc.press("alt", "f1")
    wait_for(lambda: pc.screen("returned") == answer, "the answer to return")
    passed("Alt+F2 reaches a login, and Alt+F1 brings the answer back")

    pc.run("systemctl stop leafkey-console; echo '<2>Undervoltage detected!' >/dev/kmsg")
    pc.await_words("Undervoltage", "text-mode")
    pc.run("systemctl start leafkey-console")
    passed("with the console's unit stopped, text is back")


def check_silent_camera(pc):
    clear_tray(pc)
    seconds = pc.run(f"""
        systemctl kill --signal=STOP trial-camera
        SECONDS=0
        until {API}/health | grep -q degraded; do sleep 0.5; done
        echo $SECONDS
    """)
    assert int(seconds) <= 6, seconds
    pc.await_words("cannot see the tray", "silent-camera")
    pc.run("systemctl kill --signal=CONT trial-camera")
    pc.await_words(INVITATION, "camera-back")
    passed(f"a camera that hangs is reported after {seconds} s, and comes back")


def check_watchdog(pc):
    pc.run("""
        test $(systemctl show -P NRestarts leafkey-kiosk) = 0
        systemctl kill --signal=STOP --kill-whom=main leafkey-kiosk
        until test $(systemctl show -P NRestarts leafkey-kiosk) = 1; do sleep 5; done
        journalctl -u leafkey-kiosk | grep 'Watchdog timeout'
    """)
    clear_tray(pc)
    passed("the watchdog restarts a hung kiosk")


def slow_the_card(pc):
    """Makes a save take seconds, so that the power is cut when the trial means it to be."""
    limits = dict.fromkeys(("bps", "bps_rd", "bps_wr", "iops", "iops_rd"), 0)
    pc.run("sync")
    pc.monitor("block_set_io_throttle", device="card", iops_wr=2, **limits)


def cut_once_acknowledged(pc):
    count = len(finds(pc)) + 1
    slow_the_card(pc)
    pc.run("ln -sf /scenes/Ilex.bgr /run/scene")
    return await_api(pc, "latest?limit=100", rf'"find": ?{count}\b')["results"]


def cut_while_saving(pc):
    """Returns when a new photo has its name, and the journal has yet to record it."""
    slow_the_card(pc)
    pc.run("""
        cd /var/lib/leafkey/photos
        before=(*/*.jpg)
        ln -sf /scenes/Quercus.bgr /run/scene
        while now=(*/*.jpg); ((${#now[@]} == ${#before[@]})); do sleep 0.2; done
    """)


def check_survivors(pc, acknowledged, when):
    health = clear_tray(pc)
    assert finds(pc) == acknowledged, finds(pc)
    assert health["problems"] == [], health
    passed(f"a power cut {when} loses none of {len(acknowledged)} acknowledged finds")


def plug_in_receiver(pc):
    """An FTDI chip, which gpsd's own rules leave alone."""
    path = str(pc.folder / "receiver")
    address = {"addr": {"type": "unix", "data": {"path": path}}, "server": True, "wait": False}
    pc.monitor("chardev-add", id="gps", backend={"type": "socket", "data": address})
    pc.monitor("device_add", driver="usb-serial", chardev="gps")
    receiver = socket.socket(socket.AF_UNIX)
    receiver.connect(path)
    # gpsd probes a new receiver, and qemu would stall if nobody took what it sends.
    threading.Thread(target=_discard, args=(receiver.dup(),), daemon=True).start()
    return receiver


def _discard(connection):
    with connection, suppress(OSError):
        while connection.recv(4096):
            pass


def check_receiver(pc):
    with plug_in_receiver(pc) as receiver:

        def time_is_set():
            for _ in range(4):
                receiver.sendall(nmea.second(datetime.now(UTC), *KEW))
                time.sleep(1)
            return "gps" in pc.run("cat /var/lib/leafkey/clock.json || true")

        wait_for(time_is_set, "the kiosk to take its time from the receiver")
    passed("an FTDI receiver that is plugged in reaches gpsd, and gives the kiosk the time")


def check_stick(pc, count):
    def host(command):
        return subprocess.check_output(command.split(), cwd=pc.folder, text=True)

    (pc.folder / "stick.img").unlink(missing_ok=True)
    host("mkfs.vfat -C stick.img 65536")
    image = {"driver": "file", "filename": "stick.img"}
    pc.monitor("blockdev-add", driver="raw", file=image, **{"node-name": "stick"})
    pc.monitor("device_add", driver="usb-storage", drive="stick", removable=True)
    pc.run("until lsblk -o FSTYPE | grep -q vfat; do sleep 1; done")
    run_handheld(pc, EXPORT_KEYS, "--camera /scenes")
    pc.run("! grep vfat /proc/mounts")
    host("fsck.vfat -n stick.img")
    files = host("mdir -i stick.img -b -/ ::leafkey-001").splitlines()
    assert sum("/photos/" in name and name.endswith(".jpg") for name in files) == count, files
    table = host("mtype -i stick.img ::leafkey-001/finds.csv")
    assert len(list(csv.DictReader(table.splitlines()))) == count, table
    passed(f"the handheld exports {count} finds and their photos to a stick, and releases it")


def main(folder):
    new_disk(folder)
    with boot(folder, "modprobe.blacklist=bochs") as pc:
        check_poster(pc)
        check_upgrade(pc)
        check_answer(pc)
        check_console(pc)
        check_silent_camera(pc)
        check_watchdog(pc)
        acknowledged = cut_once_acknowledged(pc)
    with boot(folder) as pc:
        check_survivors(pc, acknowledged, "just after a save")
        pc.await_words(INVITATION, "second-boot")
        cut_while_saving(pc)
    with boot(folder) as pc:
        check_survivors(pc, acknowledged, "in the middle of a save")
        check_receiver(pc)
        check_stick(pc, len(acknowledged))
        check_hotspot(pc)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
