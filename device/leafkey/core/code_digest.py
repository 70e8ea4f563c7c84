"""A digest of the code, weights and libraries that can shape a description, for cache keys."""

import hashlib
import importlib.metadata
from pathlib import Path

import cv2
import numpy as np

from leafkey.core.shipped import SHIPPED

_PACKAGE = Path(__file__).resolve().parents[1]
_OTHER_LIBRARIES = ("onnxruntime", "pillow", "pillow-heif", "scikit-learn", "scipy")


def _package_files() -> list[Path]:
    """Returns every file but bytecode and the models, since a list of modules would go stale."""
    return [
        path
        for path in _PACKAGE.rglob("*")
        if path.is_file() and path.parent.name != "__pycache__" and not path.is_relative_to(SHIPPED)
    ]


def _version(library: str) -> str:
    try:
        return importlib.metadata.version(library)
    except importlib.metadata.PackageNotFoundError:
        return ""


def _digest() -> str:
    files = {path.relative_to(_PACKAGE).as_posix(): path for path in _package_files()}
    files |= {f"models/{path.name}": path for path in SHIPPED.glob("finder.*")}
    contents = [(name, hashlib.sha256(files[name].read_bytes()).digest()) for name in sorted(files)]
    libraries = [np.__version__, cv2.__version__, *map(_version, _OTHER_LIBRARIES)]
    return hashlib.sha256(ascii((contents, libraries)).encode()).hexdigest()[:16]


CODE_DIGEST = _digest()
"""The digest as 16 hex digits, taken on import so that it is of the code that is running."""
