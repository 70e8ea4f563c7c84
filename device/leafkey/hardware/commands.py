"""Running one of the system's own programs."""

import os
import subprocess

from leafkey.core.errors import HardwareError
from leafkey.core.language import _

# Unmounting waits for a slow stick to finish writing.
COMMAND_SECONDS = 120


def run_command(failure: str, *command: str) -> str:
    """A command's output. Raises `HardwareError` with `failure`, whose {cause} it fills in."""
    # systemctl would report its own exit to systemd, as if it were the service.
    environment = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
    try:
        result = subprocess.run(
            command,
            env=environment,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=COMMAND_SECONDS,
        )
    except OSError:
        cause = _("{program} is missing; run the installer").format(program=command[0])
    except subprocess.TimeoutExpired:
        cause = _("{program} does not answer; try again").format(program=command[0])
    else:
        if result.returncode == 0:
            return result.stdout
        reason = result.stderr.strip().partition("\n")[0].rpartition(": ")[2].rstrip(".")
        cause = _("{reason}; try again, or run leafkey doctor").format(reason=reason)
    raise HardwareError(failure.format(cause=cause))
