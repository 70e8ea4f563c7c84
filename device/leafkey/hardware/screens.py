"""Choosing the screen that the settings describe."""

from leafkey.core.settings import Settings
from leafkey.core.settings.boards import Framebuffer, Panel
from leafkey.hardware.framebuffer import ACTIVE_CONSOLE, FramebufferScreen
from leafkey.hardware.host import is_service
from leafkey.hardware.screen import DEFAULT_SIZE, Screen
from leafkey.hardware.st7789 import open_panel


def open_screen(settings: Settings) -> Screen | None:
    """The board's screen, or None if it has none. Raises `HardwareError` if it cannot be used."""
    match settings.board.screen:
        case Panel() as panel:
            return open_panel(panel)
        case Framebuffer(device):
            # Run by hand, it draws over whichever console it was started from.
            shared = is_service() and ACTIVE_CONSOLE.exists()
            return FramebufferScreen(device, active_console=ACTIVE_CONSOLE if shared else None)
    return None


def screen_size(settings: Settings) -> tuple[int, int]:
    """The width and height, in pixels, that a stand-in for the board's panel should have."""
    screen = settings.board.screen
    return screen.size if isinstance(screen, Panel) else DEFAULT_SIZE
