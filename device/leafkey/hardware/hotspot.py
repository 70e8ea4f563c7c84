"""The device's own Wi-Fi network, which systemd/hotspot.sh starts through NetworkManager."""

from dataclasses import dataclass
from pathlib import Path

from leafkey.core.errors import HardwareError
from leafkey.core.language import _
from leafkey.hardware.commands import run_command

UNIT = "leafkey-hotspot.service"
NETWORK_FILE = Path("/var/lib/leafkey-hotspot/network")


@dataclass(frozen=True)
class Hotspot:
    """A WPA2 network, with the one address and port that its guests can reach."""

    name: str
    password: str
    address: str
    port: int

    @property
    def join_text(self) -> str:
        """The text of a QR code that joins a phone to it. Neither field needs escaping."""
        return f"WIFI:T:WPA;S:{self.name};P:{self.password};;"

    @property
    def url(self) -> str:
        """The address of the device's pages."""
        return f"http://{self.address}:{self.port}/"


def start_hotspot() -> Hotspot:
    """Turns on the hotspot, and returns once phones can join it."""
    failure = _("cannot start the hotspot: {cause}")
    run_command(failure, "systemctl", "--no-ask-password", "start", UNIT)
    try:
        name, password, address, port = NETWORK_FILE.read_text("ascii").split()
        return Hotspot(name, password, address, int(port))
    except (OSError, ValueError):
        stop_hotspot()
        cause = _("{file} is damaged; delete it").format(file=NETWORK_FILE)
        raise HardwareError(failure.format(cause=cause)) from None


def stop_hotspot() -> None:
    """Turns off the hotspot. NetworkManager then rejoins any network that it knows."""
    failure = _("cannot stop the hotspot: {cause}")
    run_command(failure, "systemctl", "--no-ask-password", "stop", UNIT)
