"""Checks of the libraries, the flora and the second opinion.

Nothing is imported until it is checked, since any of it may be what is broken.
"""

import importlib
import importlib.util
import platform
import sys
from pathlib import Path

from leafkey.tools.doctor.finding import Finding, Level

REINSTALL = "run the installer again"
NATIVE_MODULES = ("leafkey.native._edit", "leafkey.native._vision")


def check_libraries() -> Finding:
    """Checks that each library imports. The installer keeps the old release if this fails."""
    names = ["numpy", "cv2", "PIL", "pillow_heif", "gpiozero", *NATIVE_MODULES]
    if sys.platform == "linux":
        names.append("gpiod")
    if importlib.util.find_spec("picamera2"):
        names.append("picamera2")
        if len(copies := _copies_of("numpy")) > 1:
            cause = f"{copies[0]} hides the system's numpy, which picamera2 needs"
            return Finding(f"{cause}; uninstall it with the pip that put it there", Level.FAIL)
    modules = {}
    for name in names:
        try:
            modules[name] = importlib.import_module(name)
        except Exception as error:
            cause = " ".join(str(error).split())[:200]
            return Finding(f"{name} cannot be imported ({cause}); {REINSTALL}", Level.FAIL)
    from leafkey.hardware.pi_camera import OUTDATED, is_outdated

    if "picamera2" in modules and is_outdated(modules["picamera2"]):
        return Finding(OUTDATED, Level.FAIL)
    return Finding(
        f"Python {platform.python_version()}, numpy {modules['numpy'].__version__}, "
        f"OpenCV {modules['cv2'].__version__}, Pillow {modules['PIL'].__version__}"
    )


def check_flora(data_folder: Path) -> Finding:
    from leafkey.storage.library import FloraLibrary

    library = FloraLibrary(data_folder)
    count = len(library.flora.species)
    if library.notice:
        return Finding(library.notice, Level.FAIL)
    return Finding(f"{library.chosen}, {count} species")


def check_second_opinion() -> Finding:
    """Checks that the `deep` network loads, since a device runs on silently without it."""
    from leafkey.recognition.deep.network import fetch_command, is_fetched, open_network

    if is_fetched():
        open_network()
        return Finding("the network loads")
    if importlib.util.find_spec("onnxruntime"):
        return Finding(f"no network yet; for a second opinion, run: {fetch_command()}", Level.NOTE)
    return Finding("not installed")


def _copies_of(package: str) -> list[Path]:
    """The folders that hold `package`, in the order that Python looks for them."""
    places = (Path(folder, package).resolve() for folder in sys.path)
    return list(dict.fromkeys(place for place in places if (place / "__init__.py").exists()))
