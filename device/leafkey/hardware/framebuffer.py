"""An HDMI or DSI screen, through the Linux framebuffer that it shares with the text console."""

import fcntl
import os
import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from leafkey.core.errors import HardwareError
from leafkey.hardware.screen import rgb565

ACTIVE_CONSOLE = Path("/sys/class/tty/tty0/active")
# The one that systemd/leafkey-console.service keeps free of text.
OUR_CONSOLE = b"tty1"
DIMMED_BRIGHTNESS = 0.3
FBIOBLANK, UNBLANK = 0x4611, 0


class ConsoleWatch:
    """A thread that tells `on_switch` whether our console is in front, each time that changes."""

    def __init__(self, on_switch: Callable[[bool], None], active: Path) -> None:
        self._on_switch = on_switch
        self._active = active.open("rb", buffering=0)
        self._stop, self._stopped = socket.socketpair()
        self._report()
        self._thread = threading.Thread(target=self._run, name="console", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.close()
        self._thread.join()

    def _run(self) -> None:
        with self._active, self._stopped:
            # sysfs announces a change as urgent data, until the file is read again.
            poller = select.poll()
            poller.register(self._active, select.POLLPRI)
            poller.register(self._stopped, select.POLLIN)
            while self._stopped.fileno() not in dict(poller.poll()):
                self._report()

    def _report(self) -> None:
        self._active.seek(0)
        self._on_switch(self._active.read().strip() == OUR_CONSOLE)


class FramebufferScreen:
    """A `Screen` that fits an image of any size to the display, between black bars.

    Given `active_console`, the kernel's file that names the console in front, it leaves the
    display to a login on another console, and draws again on return.
    """

    def __init__(
        self,
        device: Path,
        classes: Path = Path("/sys/class/graphics"),
        active_console: Path | None = None,
    ) -> None:
        self._lock = threading.Lock()
        self._in_front = True
        self._device = device
        self._image: Image.Image | None = None
        self._dimmed = self._blanked = False
        try:
            width, height, self._depth, self._stride = (
                int(number)
                for name in ("virtual_size", "bits_per_pixel", "stride")
                for number in (classes / device.resolve().name / name).read_text().split(",")
            )
            if self._depth not in (16, 32):
                raise HardwareError(
                    f"{device} has {self._depth} bits a pixel; ask for 16 or 32 in cmdline.txt"
                )
            self._file = os.fdopen(os.open(device, os.O_WRONLY), "wb")
        except FileNotFoundError:
            raise HardwareError(
                f"there is no {device}; connect the screen and switch it on, then reboot"
            ) from None
        except OSError as error:
            raise HardwareError(
                f"cannot use {device} ({error.strerror}); the user must be in the group video"
            ) from None
        # A console in graphics mode does not switch on a display that appears after it.
        with suppress(OSError):
            fcntl.ioctl(self._file, FBIOBLANK, UNBLANK)
        self.size = (width, height)
        self._console = ConsoleWatch(self._switch, active_console) if active_console else None

    def show(self, image: Image.Image) -> None:
        self._image = image.convert("RGB")
        self._redraw()

    def dim(self, dimmed: bool) -> None:
        """Darkens the picture, as HDMI has no backlight to turn down."""
        changed, self._dimmed = dimmed != self._dimmed, dimmed
        if changed:
            self._redraw()

    def blank(self, blanked: bool) -> None:
        changed, self._blanked = blanked != self._blanked, blanked
        if changed:
            self._redraw()

    def close(self) -> None:
        if self._file.closed:
            return
        if self._console:
            self._console.close()
        # An answer left on the screen would pass for a working device.
        with suppress(HardwareError, OSError), self._file:
            self.show(Image.new("RGB", self.size))

    def _switch(self, in_front: bool) -> None:
        self._in_front = in_front
        # The next `show` reports a fault.
        with suppress(HardwareError):
            self._redraw()

    def _redraw(self) -> None:
        with self._lock:
            if self._image and self._in_front:
                self._draw(self._image)

    def _draw(self, image: Image.Image) -> None:
        if self._blanked:
            image = Image.new("RGB", self.size)
        elif self._dimmed:
            image = image.point(lambda level: round(level * DIMMED_BRIGHTNESS))
        if image.size != self.size:
            image = ImageOps.pad(image, self.size, Image.Resampling.BILINEAR)
        pixels = rgb565(image).tobytes() if self._depth == 16 else image.tobytes("raw", "BGRX")
        rows = np.frombuffer(pixels, np.uint8).reshape(image.height, -1)
        padded = np.pad(rows, ((0, 0), (0, self._stride - rows.shape[1])))
        try:
            self._file.seek(0)
            self._file.write(padded.data)
            self._file.flush()
        except OSError as error:
            raise HardwareError(
                f"cannot draw on {self._device} ({error.strerror}); check the screen's cable"
            ) from None
