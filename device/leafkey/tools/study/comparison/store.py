"""Finished results on disk, so that an interrupted comparison resumes where it stopped."""

import hashlib
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from leafkey.core.code_digest import CODE_DIGEST
from leafkey.core.durable import durable_file
from leafkey.learning.dataset import Sample
from leafkey.learning.evaluation.results import Results
from leafkey.learning.evaluation.splits import Split
from leafkey.recognition.methods.method import Method


def fingerprint(split: Split) -> str:
    """Returns a digest that changes with a picture or its label, but not if the data is moved."""
    digest = hashlib.sha256()
    for one in split.samples:
        digest.update(ascii((one.path.name, one.species, one.plant, one.kind, one.fold)).encode())
        with suppress(OSError):
            status = one.path.stat()
            digest.update(f"{status.st_size} {status.st_mtime_ns}".encode())
    return digest.hexdigest()


class StoredResults:
    """The file that holds one method's results in one experiment."""

    def __init__(self, path: Path, method: Method, data_fingerprint: str) -> None:
        self._path, self._method = path, method.name
        self._key = f"{data_fingerprint} {CODE_DIGEST}"

    def read(self, tested: Sequence[Sample], keeps_trees_apart: bool | None) -> Results | None:
        """Returns the results, or None if they are missing, damaged, or from other data or code."""
        try:
            with self._path.open("rb") as file, np.load(file) as stored:
                if stored["key"] != self._key:
                    return None
                return Results(
                    self._method,
                    tuple(stored["species"].tolist()),
                    tuple(tested),
                    stored["scores"],
                    stored["confidences"],
                    stored["identified"],
                    float(stored["classify_ms"]),
                    int(stored["model_bytes"]),
                    keeps_trees_apart,
                )
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None

    def write(self, results: Results) -> None:
        """Stores the results, with the key of the data and the code that gave them."""
        fields = ("species", "scores", "confidences", "identified", "classify_ms", "model_bytes")
        with durable_file(self._path) as file:
            np.savez(file, key=self._key, **{name: getattr(results, name) for name in fields})
