"""What every screen offers, two stand-ins, and the 16-bit pixels that real ones take."""

from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from leafkey.core.arrays import Integers
from leafkey.core.errors import HardwareError

DEFAULT_SIZE = (320, 240)


class Screen(Protocol):
    """A panel or a monitor, for one thread at a time.

    `show`, `dim` and `blank` may raise `HardwareError`.
    """

    @property
    def size(self) -> tuple[int, int]:
        """The width and height, in pixels."""

    def show(self, image: Image.Image) -> None:
        """Puts up an RGB image of `size` pixels."""

    def dim(self, dimmed: bool) -> None:
        """Lowers the brightness, or restores it."""

    def blank(self, blanked: bool) -> None:
        """Goes dark to save power, or lights up again on the last image that it was shown."""

    def close(self) -> None:
        """Frees the screen."""


class MemoryScreen:
    """A stand-in `Screen` that keeps the last image."""

    def __init__(self, size: tuple[int, int] = DEFAULT_SIZE) -> None:
        self.size = size
        self.image: Image.Image | None = None
        self.dimmed = self.blanked = False

    def show(self, image: Image.Image) -> None:
        self.image = image.copy()

    def dim(self, dimmed: bool) -> None:
        self.dimmed = dimmed

    def blank(self, blanked: bool) -> None:
        self.blanked = blanked

    def close(self) -> None:
        pass


class PngScreen(MemoryScreen):
    """A stand-in `Screen` that writes each new image to a folder.

    The files are numbered on from whatever is there: 00001.png, 00002.png and so on.
    """

    def __init__(self, folder: Path, size: tuple[int, int] = DEFAULT_SIZE) -> None:
        super().__init__(size)
        self._folder = folder.absolute()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unwritable(error) from None
        numbers = [int(path.stem) for path in self._folder.glob("*.png") if path.stem.isdecimal()]
        self._number = max(numbers, default=0)

    def show(self, image: Image.Image) -> None:
        if self.image and image.tobytes() == self.image.tobytes():
            return
        self._number += 1
        try:
            image.save(self._folder / f"{self._number:05}.png", compress_level=1)
        except OSError as error:
            raise self._unwritable(error) from None
        super().show(image)

    def _unwritable(self, error: OSError) -> HardwareError:
        return HardwareError(f"cannot write screens to {self._folder}: {error.strerror}")


def rgb565(image: Image.Image) -> Integers:
    """The image as rows of 16-bit words: five bits of red, then six of green and five of blue."""
    # Not with OpenCV, whose import would hold up the start-up screen for seconds.
    red, green, blue = (np.asarray(band, np.uint16) for band in image.convert("RGB").split())
    return red >> 3 << 11 | green >> 2 << 5 | blue >> 3
