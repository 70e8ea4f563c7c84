"""Finding the 40-pin header, and driving its outputs through gpiozero."""

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import gpiozero

from leafkey.core.errors import HardwareError
from leafkey.core.language import _
from leafkey.core.settings.boards import SPI0_MISO


@functools.cache
def header_pins() -> Any:
    """The process's one gpiozero pin factory.

    It is always lgpio, since gpiozero's silent fallbacks do not work on a Pi 5, unless
    GPIOZERO_PIN_FACTORY asks for another, such as `mock`.
    """
    try:
        if "GPIOZERO_PIN_FACTORY" in os.environ:
            gpiozero.Device.ensure_pin_factory()
            return gpiozero.Device.pin_factory
        from gpiozero.pins.lgpio import LGPIOFactory

        return LGPIOFactory(chip=int(find_header_chip().name.removeprefix("gpiochip")))
    except ImportError:
        raise HardwareError(
            "lgpio is not installed, so there are no pins; run the installer"
        ) from None
    except OSError as error:
        raise HardwareError(
            f"lgpio cannot make its pipe in {Path.cwd()} ({error.strerror}); "
            "start from a folder that can be written to"
        ) from None
    except gpiozero.GPIOZeroError as error:
        raise HardwareError(f"cannot use the pins ({error}); is this a Raspberry Pi?") from None


def find_header_chip(devices: Path = Path("/dev")) -> Path:
    """The header's GPIO chip, whose number kernel updates keep changing on a Pi 5."""
    chips = sorted(devices.glob("gpiochip*"))
    if not chips:
        raise HardwareError(_("there are no pins; is this a Raspberry Pi?"))
    # It exists only for Linux.
    import gpiod

    for path in chips:
        with suppress(OSError), gpiod.Chip(str(path)) as chip:
            if chip.get_info().label.startswith("pinctrl-"):
                return path
    raise HardwareError(_("cannot open the header's GPIO chip; join the group gpio"))


@contextmanager
def claiming(pin: int) -> Iterator[None]:
    """Turns the failure to get a pin into a message that names the remedy."""
    try:
        yield
    # lgpio's errors pass through gpiozero, and have no narrower base.
    except Exception as error:
        message = _("cannot use GPIO {pin} ({cause}); stop the program or overlay that is using it")
        if pin == SPI0_MISO:
            message = _(
                "cannot use GPIO {pin} ({cause}); "
                "put dtoverlay=spi0-2cs,no_miso in config.txt, as the installer does; reboot"
            )
        raise HardwareError(message.format(pin=pin, cause=error)) from None
