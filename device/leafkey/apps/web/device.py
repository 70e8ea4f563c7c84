"""The parts of the running device that its pages may use."""

from dataclasses import dataclass
from typing import Any, Protocol

from flask import current_app

from leafkey.apps.web.password import SetupCode
from leafkey.hardware.camera import Camera
from leafkey.hardware.clock import Timekeeper
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary


class Channel(Protocol):
    """A kiosk's latest state, of which the owner's pages read only `storage_fault`."""

    state: Any


@dataclass(frozen=True)
class Device:
    """The storage and the hardware that the pages may use."""

    journal: Journal
    library: FloraLibrary
    camera: Camera
    clock: Timekeeper
    channel: Channel | None = None
    """The channel of a kiosk's state. A handheld has none."""
    setup_code: SetupCode | None = None
    """The code for setting the first password from a phone. Only a handheld has one."""


def device() -> Device:
    """The device whose request is being answered."""
    current: Device = current_app.extensions["device"]
    return current
