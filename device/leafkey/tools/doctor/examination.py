"""Running the checks in order. One that fails, however badly, does not stop the rest."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from leafkey.core.errors import LeafkeyError
from leafkey.core.settings import Settings, SettingsError, load_settings
from leafkey.tools.doctor import service as installed
from leafkey.tools.doctor.finding import Finding, Level
from leafkey.tools.doctor.software import check_flora, check_libraries, check_second_opinion


def examine(settings_file: Path | None) -> Iterator[tuple[str, Finding]]:
    """Each part's name and finding, as soon as it is known."""
    libraries = check_libraries()
    yield "libraries", libraries
    try:
        settings = load_settings(settings_file)
    except SettingsError as error:
        yield "settings", Finding(str(error), Level.FAIL)
        return
    yield "settings", Finding(f"{settings_file or 'the defaults'}, board {settings.board.name}")
    try:
        checks = _checks(settings)
    except Exception:
        if libraries.failed:
            return
        raise
    for part, check in checks.items():
        try:
            yield part, check()
        except LeafkeyError as error:
            yield part, Finding(str(error), Level.FAIL)
        except Exception as error:
            yield part, Finding(f"could not be checked ({error!r})", Level.FAIL)


def _checks(settings: Settings) -> dict[str, Callable[[], Finding]]:
    # Imported late, so that a broken library is reported instead of ending the program.
    from leafkey.tools.doctor import parts

    service = installed.find_service()

    # A running service holds the camera, the screen and the pins.
    holder = service.name if service and service.running else None

    return {
        "board": partial(parts.check_board, settings),
        "storage": partial(parts.check_storage, settings.data_folder),
        "flora": partial(check_flora, settings.data_folder),
        "deep": check_second_opinion,
        "config.txt": partial(installed.check_boot_config, settings),
        "camera": partial(parts.check_camera, settings, holder),
        "screen": partial(parts.check_screen, settings, holder),
        "buttons": partial(parts.check_buttons, settings, holder),
        "position": partial(parts.check_position, settings),
        "clock": partial(parts.check_clock, settings),
        "hotspot": partial(installed.check_hotspot, service, settings),
        "password": partial(installed.check_password, settings, service),
        "service": partial(installed.check_service, service, settings),
    }
