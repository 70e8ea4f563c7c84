"""The state of the board: what it is, how hot, how well powered and how full."""

import platform
import re
import shutil
import subprocess
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from leafkey.core.language import _

HOT_CELSIUS = 80
LOW_SPACE_BYTES = 200 * 10**6
FIRMWARE_TIMEOUT_SECONDS = 5
# Flags of `vcgencmd get_throttled`. Each is repeated 16 bits up as "since boot".
UNDERVOLTAGE_BITS = 0b0001
THROTTLED_BITS = 0b1110


class Alarm(StrEnum):
    """Whether a fault is present now, has been since boot, or has not occurred."""

    NEVER = "never"
    EARLIER = "earlier"
    NOW = "now"


@dataclass(frozen=True)
class Health:
    """The board's model and condition. Whatever this computer cannot tell is None."""

    model: str | None = None
    system: str | None = None
    governor: str | None = None
    temperature: float | None = None
    """The processor's temperature, in degrees Celsius."""
    undervoltage: Alarm | None = None
    throttled: Alarm | None = None
    free_bytes: int | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        """A message for each thing that needs attention, with its remedy."""
        warnings = []
        if self.undervoltage is Alarm.NOW:
            warnings.append(_("the voltage is low; charge the battery or use a stronger supply"))
        elif self.undervoltage is Alarm.EARLIER:
            warnings.append(_("the voltage has dipped; use a stronger supply or a shorter cable"))
        hot = self.temperature is not None and self.temperature >= HOT_CELSIUS
        if hot or (self.throttled is Alarm.NOW and self.undervoltage is not Alarm.NOW):
            warnings.append(_("the board is hot and has slowed down; give it shade and air"))
        if self.free_bytes is not None and self.free_bytes < LOW_SPACE_BYTES:
            warnings.append(_("the card is nearly full; export some finds, then delete them"))
        return tuple(warnings)


def read_health(data_folder: Path, root: Path = Path("/")) -> Health:
    """The board's health now, with the free space on the disk that holds `data_folder`."""
    flags = _firmware_flags()
    millidegrees = _read(root / "sys/class/thermal/thermal_zone0/temp") or ""
    return Health(
        model=_read(root / "sys/firmware/devicetree/base/model") or _processor(root),
        system=_system(root),
        governor=_read(root / "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"),
        temperature=int(millidegrees) / 1000 if re.fullmatch(r"-?\d+", millidegrees) else None,
        undervoltage=_kernel_alarm(root) if flags is None else _alarm(flags, UNDERVOLTAGE_BITS),
        throttled=None if flags is None else _alarm(flags, THROTTLED_BITS),
        free_bytes=_free_bytes(data_folder),
    )


def _read(path: Path) -> str | None:
    try:
        return path.read_text(errors="replace").strip("\0\n ")
    except OSError:
        return None


def _processor(root: Path) -> str | None:
    name = re.search(r"^model name\s*: (.+)", _read(root / "proc/cpuinfo") or "", re.MULTILINE)
    return name[1] if name else None


def _system(root: Path) -> str:
    name = re.search(r'PRETTY_NAME="(.+)"', _read(root / "etc/os-release") or "")
    return f"{name[1] if name else platform.system()}, {platform.machine()}"


def _free_bytes(folder: Path) -> int | None:
    """The free space on the disk where `folder` is, or would be made."""
    for candidate in (folder, *folder.absolute().parents):
        try:
            return shutil.disk_usage(candidate).free
        except OSError:
            continue
    return None


def _firmware_flags() -> int | None:
    """The flags of `vcgencmd get_throttled`, or None if it gives none."""
    try:
        reply = subprocess.run(
            ["vcgencmd", "get_throttled"], capture_output=True, timeout=FIRMWARE_TIMEOUT_SECONDS
        )
        return int(reply.stdout.removeprefix(b"throttled="), 16)
    except (OSError, subprocess.TimeoutExpired, ValueError):
        return None


def _alarm(flags: int, bits: int) -> Alarm:
    if flags & bits:
        return Alarm.NOW
    return Alarm.EARLIER if flags >> 16 & bits else Alarm.NEVER


def _kernel_alarm(root: Path) -> Alarm | None:
    """The kernel's own undervoltage alarm, which has no memory of earlier dips."""
    for monitor in root.glob("sys/class/hwmon/*"):
        if _read(monitor / "name") == "rpi_volt":
            return Alarm.NOW if _read(monitor / "in0_lcrit_alarm") == "1" else Alarm.NEVER
    return None
