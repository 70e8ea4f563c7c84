"""Name a tree from one leaf.

    import leafkey

    answer = leafkey.Recogniser().identify(leafkey.read_picture("oak.jpg"))
    print(answer.status, answer.candidates[0].species)

The names in `__all__` are the public API (docs/python-api.md). All else may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from leafkey.core.errors import LeafkeyError
    from leafkey.learning.teaching import teach
    from leafkey.learning.upgrade import load_flora
    from leafkey.recognition.flora.files import save_flora
    from leafkey.recognition.flora.flora import Flora
    from leafkey.recognition.identification import Candidate, Identification, Status
    from leafkey.recognition.recogniser import Recogniser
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
_MODULES = {
    "Candidate": "recognition.identification",
    "Flora": "recognition.flora.flora",
    "Identification": "recognition.identification",
    "LeafkeyError": "core.errors",
    "Recogniser": "recognition.recogniser",
    "Status": "recognition.identification",
    "load_flora": "learning.upgrade",
    "read_picture": "vision.picture",
    "save_flora": "recognition.flora.files",
    "teach": "learning.teaching",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'leafkey' has no attribute {name!r}")
    return getattr(importlib.import_module(f"leafkey.{_MODULES[name]}"), name)
