import shutil

import pytest

from leafkey.hardware.health import Alarm, Health, read_health


def lay_out(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_a_pi_describes_itself(tmp_path, program):
    files = {
        "sys/firmware/devicetree/base/model": "Raspberry Pi Zero 2 W Rev 1.0\0",
        "etc/os-release": 'PRETTY_NAME="Debian GNU/Linux 13 (trixie)"\nNAME="Debian"\n',
        "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor": "ondemand\n",
        "sys/class/thermal/thermal_zone0/temp": "-3500\n",
    }
    lay_out(tmp_path, files)
    health = read_health(tmp_path / "not/made/yet", tmp_path)
    assert health.model == "Raspberry Pi Zero 2 W Rev 1.0"
    assert health.system.startswith("Debian GNU/Linux 13 (trixie), ")
    assert (health.governor, health.temperature) == ("ondemand", -3.5)
    assert 0 < health.free_bytes < shutil.disk_usage(tmp_path).total


@pytest.mark.parametrize(
    ("reply", "undervoltage", "throttled"),
    [
        ("throttled=0x0", Alarm.NEVER, Alarm.NEVER),
        ("throttled=0x50005", Alarm.NOW, Alarm.NOW),
        ("throttled=0x10000", Alarm.EARLIER, Alarm.NEVER),
        ("throttled=0x80000", Alarm.NEVER, Alarm.EARLIER),
        ("throttled=0x20002", Alarm.NEVER, Alarm.NOW),
        ("VCHI initialization failed", None, None),
    ],
)
def test_the_firmwares_flags(tmp_path, program, reply, undervoltage, throttled):
    program("vcgencmd", f"echo {reply}")
    health = read_health(tmp_path, tmp_path)
    assert (health.undervoltage, health.throttled) == (undervoltage, throttled)


def test_without_vcgencmd_the_kernel_tells_of_undervoltage(tmp_path, program):
    files = {"hwmon0/name": "cpu_thermal", "hwmon1/name": "rpi_volt", "hwmon1/in0_lcrit_alarm": "1"}
    lay_out(tmp_path / "sys/class/hwmon", files)
    health = read_health(tmp_path, tmp_path)
    assert (health.undervoltage, health.temperature, health.model) == (Alarm.NOW, None, None)


@pytest.mark.parametrize(
    ("health", "words"),
    [
        (Health(), []),
        (Health(undervoltage=Alarm.NOW, throttled=Alarm.NOW), ["voltage is low"]),
        (Health(undervoltage=Alarm.EARLIER, temperature=81), ["dipped", "hot"]),
        (Health(throttled=Alarm.NOW, free_bytes=0), ["hot", "nearly full"]),
    ],
)
def test_warnings_name_the_cause(health, words):
    assert all(word in warning for word, warning in zip(words, health.warnings, strict=True))
