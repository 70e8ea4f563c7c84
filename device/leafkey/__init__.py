"""Name a tree from one leaf.

    import leafkey

    answer = leafkey.Recogniser().identify(leafkey.read_picture("oak.jpg"))
    print(answer.status, answer.candidates[0].species)

The names in `__all__` are the public API (docs/python-api.md). All else may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from leafkey.errors import LeafkeyError
    from leafkey.flora.files import load_flora, save_flora
    from leafkey.flora.flora import Flora
    from leafkey.flora.teaching import teach
    from leafkey.identification import Candidate, Identification, Status
    from leafkey.recogniser import Recogniser
    from leafkey.vision.picture import read_picture

__all__ = [
    "Candidate",
    "Flora",
    "Identification",
    "LeafkeyError",
    "Recogniser",
    "Status",
    "load_flora",
    "read_picture",
    "save_flora",
    "teach",
]

# Imported on first use, so that the start-up screen can appear before numpy and OpenCV load.
_HOMES = {
    "Candidate": "identification",
    "Flora": "flora.flora",
    "Identification": "identification",
    "LeafkeyError": "errors",
    "Recogniser": "recogniser",
    "Status": "identification",
    "load_flora": "flora.files",
    "read_picture": "vision.picture",
    "save_flora": "flora.files",
    "teach": "flora.teaching",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'leafkey' has no attribute {name!r}")
    return getattr(importlib.import_module(f"leafkey.{_HOMES[name]}"), name)
