"""Checks of what the installer set up."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from leafkey.core.errors import HardwareError
from leafkey.core.settings import SYSTEM_DATA_FOLDER, Settings
from leafkey.hardware.commands import run_command
from leafkey.hardware.hotspot import UNIT as HOTSPOT_UNIT
from leafkey.tools.doctor.finding import Finding, Level

UNITS = ("leafkey-handheld", "leafkey-kiosk")
PROPERTIES = "UnitFileState,ActiveState,NRestarts,StatusText,ReadWritePaths"
BOOT_CONFIG = Path("/boot/firmware/config.txt")
WIFI_ADAPTERS = Path("/sys/class/ieee80211")


@dataclass(frozen=True)
class Service:
    """One of leafkey's units, with the properties that `systemctl show` gives for it."""

    name: str
    properties: dict[str, str]

    @property
    def running(self) -> bool:
        return self.properties.get("ActiveState") == "active"


def find_service() -> Service | None:
    """The unit that is running, or else the one that starts at boot."""
    services = []
    for unit in UNITS:
        try:
            shown = run_command(
                "cannot ask systemd: {cause}", "systemctl", "show", "-p", PROPERTIES, unit
            )
        except HardwareError:
            return None
        services.append(Service(unit, dict(line.split("=", 1) for line in shown.splitlines())))
    running = [service for service in services if service.running]
    enabled = [each for each in services if each.properties.get("UnitFileState") == "enabled"]
    return next(iter(running + enabled), None)


def check_service(service: Service | None, settings: Settings) -> Finding:
    if service is None:
        return Finding("not installed; on a Pi, run: sudo systemd/install.sh", Level.NOTE)
    name, properties = service.name, service.properties
    folder, log = settings.data_folder, f"journalctl -u {name}"
    writable = [SYSTEM_DATA_FOLDER, *properties.get("ReadWritePaths", "").split()]
    if not any(folder.is_relative_to(path.lstrip("-")) for path in writable):
        fix = f"run sudo systemctl edit {name}, and add ReadWritePaths={folder} under [Service]"
        return Finding(f"{name} may not write in {folder}; {fix}", Level.FAIL)
    if absent := [program for program in ("udisksctl", "pkcheck") if not shutil.which(program)]:
        return Finding(f"{' and '.join(absent)} missing; run the installer again", Level.FAIL)
    if properties.get("ActiveState") == "inactive":
        return Finding(f"{name} is stopped; run: sudo systemctl start {name}", Level.NOTE)
    if not service.running:
        return Finding(f"{name} has not started; see why with: {log}", Level.FAIL)
    if (restarts := properties.get("NRestarts", "0")) != "0":
        return Finding(f"{name} is running, after {restarts} restart(s); see: {log}", Level.NOTE)
    return Finding(f"{name} is running. {properties.get('StatusText', '')}".strip())


def check_hotspot(service: Service | None, settings: Settings) -> Finding:
    """Checks that a hotspot could start. Only a kiosk that is set to keep one fails without."""
    if service is None:
        return Finding("not installed")
    needed = settings.kiosk.hotspot and service.name == "leafkey-kiosk"
    level = Level.FAIL if needed else Level.NOTE
    if not shutil.which("nmcli"):
        return Finding("NetworkManager is missing; run the installer with --hotspot", level)
    if not any(WIFI_ADAPTERS.glob("*")):
        return Finding("there is no Wi-Fi adapter", level)
    ask = ("systemctl", "show", "--value", "-p", "ActiveState", HOTSPOT_UNIT)
    state = run_command("cannot ask systemd: {cause}", *ask).strip()
    if state == "failed":
        return Finding(f"it did not start; see why with: journalctl -u {HOTSPOT_UNIT}", Level.FAIL)
    return Finding("on" if state == "active" else "off")


def check_boot_config(settings: Settings, file: Path = BOOT_CONFIG) -> Finding:
    """Checks that the Pi's config.txt has the lines that the settings need."""
    needed = settings.boot_config
    if not needed or not file.exists():
        return Finding("nothing needed")
    present = set(map(str.strip, file.read_text("latin-1").splitlines()))
    if lacking := " and ".join(line for line in needed if line not in present):
        return Finding(f"{file} lacks {lacking}; run the installer, then reboot", Level.FAIL)
    return Finding(" and ".join(needed))


def check_password(settings: Settings, service: Service | None) -> Finding:
    from leafkey.apps.web.password import has_password

    if has_password(settings.data_folder):
        return Finding("set")
    if settings.handheld.serve_owner_pages or (service and service.name == "leafkey-kiosk"):
        fix = "sudo -u leafkey leafkey password" if service else "leafkey password"
        return Finding(f"none, so the owner's pages are locked; run: {fix}", Level.FAIL)
    return Finding("none; only the owner's pages need one")
