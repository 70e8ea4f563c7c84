"""The handheld's trial, on the disk that `boot.sh zero` left in the folder that is given."""

import csv
import json
import re
import sys
import time
from pathlib import Path

from tests.benchmarks.handheld import MOST_MB
from tests.trials.machine import (
    COUNTED_CLOCK,
    Machine,
    new_disk,
    not_checked,
    passed,
    run_handheld,
    wait_for,
)

# qemu has no Zero 2 W, but a 3 A+ has the same processor and memory.
ZERO = "-M raspi3ap -dtb zero.dtb -drive file=disk.qcow2,if=sd -serial null -serial chardev:shell"
# Four emulated cores spend their time waiting for each other, so it uses one. The rest spin, which
# would slow a counted clock, so it has the host's, and longer timeouts.
ZERO_KERNEL = (
    "root=/dev/mmcblk0 console=ttyS1 loglevel=1 maxcpus=1 "
    "initcall_blacklist=bcm2835_power_driver_init "
    "systemd.default_timeout_start_sec=1200 systemd.default_device_timeout_sec=1200"
)
GPIO_SET, GPIO_LEVELS = 0x3F20001C, 0x3F200034
BUTTON_PINS, BACKLIGHT_PIN = (5, 6, 16, 24), 13
MEASURED_SECONDS = 30
PID = "$(systemctl show -P MainPID leafkey-handheld)"
# The maple is saved after a look at why. The holly is green beneath, and leathery.
SAVE_MAPLE, SAVE_HOLLY = "ok,up,back,ok", "ok,up,ok,down,down,ok,ok"
# The only warnings of the benchmark that emulation explains.
SLOW_CLOCK = "too little time to try|other programs were using the processor"


def backlight_is_on(zero):
    return bool(int(zero.wires(f"readl {GPIO_LEVELS}"), 16) >> BACKLIGHT_PIN & 1)


def check_service(zero):
    # qemu has no pull-up resistors, so the buttons would read as held down.
    zero.wires(f"writel {GPIO_SET} {sum(1 << pin for pin in BUTTON_PINS)}")
    zero.run("systemctl is-system-running --wait || { systemctl --failed; exit 1; }")
    total = int(zero.run("grep MemTotal /proc/meminfo").split()[-2]) / 1024
    wait_for(lambda: backlight_is_on(zero), "the backlight")
    lines = zero.run("cat /sys/kernel/debug/gpio")
    assert len(re.findall(r"\|leafkey *\) in +hi IRQ ACTIVE LOW", lines)) == len(BUTTON_PINS), lines
    sent = zero.run("cat /sys/bus/spi/devices/spi0.1/statistics/{bytes,errors,timedout}").split()
    assert int(sent[0]) > 320 * 240 * 2 and sent[1:] == ["0", "0"], sent
    passed(f"with {total:.0f} MiB, the service claims its buttons, fills the panel and lights it")


def check_sleep(zero):
    wait_for(lambda: not any(backlight_is_on(zero) for _ in range(2000)), "the backlight to go out")
    samples = zero.run(f"""
        cd /proc/{PID}
        sleep 10
        for seconds in {MEASURED_SECONDS} 0; do
            cat task/*/status | awk '/^voluntary_ctxt/ {{ n += $2 }} END {{ print n }}'
            sleep $seconds
        done
    """)
    before, after = map(int, samples.split())
    wakes = (after - before) / MEASURED_SECONDS
    assert not backlight_is_on(zero)
    # 50 are those of lgpio's thread for pulses, which never stops. Dimming would add 1,000.
    assert wakes < 60, wakes
    passed(f"asleep, it is dark, and its threads wake {wakes:.1f} times a second in all")
    peak = int(zero.run(f"grep VmHWM /proc/{PID}/status").split()[1]) / 1024
    zero.run("""
        test $(systemctl show -P NRestarts leafkey-handheld) = 0
        systemctl stop leafkey-handheld
    """)
    check_memory(peak, "the viewfinder")


def check_memory(mebibytes, what):
    assert mebibytes * 2**20 <= MOST_MB * 1e6, f"{what} takes {mebibytes:.0f} MiB"
    passed(f"{what} takes {mebibytes:.0f} MiB at the peak, within the goal of {MOST_MB} MB")


def check_finds(zero):
    peak = run_handheld(zero, f"{SAVE_MAPLE},{SAVE_HOLLY}")
    assert zero.run("ls /var/lib/leafkey/photos/*/*.jpg | wc -l") == "2"
    zero.run("runuser -u leafkey -- leafkey export --format csv --output /tmp/finds.csv")
    rows = csv.DictReader(zero.run("cat /tmp/finds.csv").splitlines())
    found = [(row["species"], row["status"], row["answers"]) for row in rows]
    assert found == [
        ("Acer platanoides", "identified", ""),
        ("Ilex aquifolium", "identified", "underside=green | feel=leathery"),
    ], found
    passed("a maple is named from its picture, a holly after two questions, and both are saved")
    check_memory(peak, "that")


def check_log(zero):
    """The handheld survives most faults, so only its log shows them."""
    log = zero.run("journalctl --quiet --output cat --identifier leafkey --identifier time")
    assert re.fullmatch(r"peak=\d+", log), log
    zero.run("! journalctl -k | grep -i 'out of memory'")
    passed("the service has logged no fault, and the kernel has not run out of memory")


def measure(zero, command):
    """A command's exit status, its output, and its peak memory in MiB."""
    script = f"/usr/bin/time -qf %M {command} 2>&1 && echo 0 || echo $?"
    report, kilobytes, status = zero.run(script).rsplit("\n", 2)
    print(report)
    return int(status), report, int(kilobytes) / 1024


def check_doctor(zero):
    status, report, peak = measure(zero, "leafkey doctor")
    assert status == 0 and "Zero 2 W" in report and "2 find(s)" in report
    check_memory(peak, "`leafkey doctor`, which finds no fault,")


def check_bench(zero):
    """Holds the benchmark to all but its times, which are the emulator's."""
    status, _, peak = measure(zero, "leafkey bench --save /tmp/bench.json")
    run = json.loads(zero.run("cat /tmp/bench.json"))
    assert status == int(not run["passed"])
    assert "motifs_neon" in run["cells_a_second"], run["cells_a_second"]
    assert all(re.search(SLOW_CLOCK, warning) for warning in run["warnings"]), run["warnings"]
    for name, limit in run["paper"].items():
        assert limit["value"], f"{name} was not measured"
        claim = f"{name}: {limit['value']:.1f} of {limit['limit']} {limit['unit']}"
        if limit["unit"] == "ms":
            not_checked(f"{claim}, in emulated time, which says nothing about a Pi")
        else:
            assert limit["passed"], claim
            passed(claim)
    not_checked("the targets in CPU time; `.ci/arm64 count` holds the goals in instructions")
    passed(f"`leafkey bench` runs to its end with NEON, and takes {peak:.0f} MiB at the peak")


def check_buttons(folder):
    """On qemu's generic Arm board, since its Pi's pins raise no interrupts."""
    options = f"""{COUNTED_CLOCK} -M virt,acpi=off -cpu cortex-a53 -m 512
        -drive file=disk.qcow2,if=virtio -serial null -chardev null,id=unused
        -device pci-serial,chardev=unused -device pci-serial,chardev=shell"""
    kernel = "root=/dev/vda systemd.unit=trial-shell.service"
    with Machine(folder, "qemu-system-aarch64", options, kernel) as board:
        devices = board.monitor("qom-list", path="/machine/unattached")
        chip = next(each["name"] for each in devices if each["type"] == "child<pl061>")

        def set_line(line, level):
            board.wires(f"set_irq_in /machine/unattached/{chip} unnamed-gpio-in {line} {level}")

        for line in (0, 1, 2, 4):
            set_line(line, 1)
        board.start("/opt/leafkey/current/bin/python /src/tests/trials/guest/buttons.py")
        assert board.line() == "listening"
        for line, key in ((0, "up"), (1, "down"), (2, "ok")):
            for level in (0, 1, 0):  # The contact bounces.
                set_line(line, level)
            time.sleep(0.15)
            set_line(line, 1)
            assert board.line() == key
        set_line(4, 0)
        assert board.line() == "hold-back"
        board.finish()
    passed("bouncing taps and a hold reach the buttons' driver through the kernel's interrupts")


def main(folder):
    new_disk(folder)
    with Machine(folder, "qemu-system-aarch64", ZERO, ZERO_KERNEL) as zero:
        check_service(zero)
        check_sleep(zero)
        check_finds(zero)
        check_doctor(zero)
        check_bench(zero)
        check_log(zero)
    check_buttons(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
