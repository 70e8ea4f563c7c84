"""The one table of methods. Each is imported when it is first asked for."""

import importlib

from leafkey.core.errors import UsageError
from leafkey.recognition.methods.method import Method

# Best first. Each is "module:attribute".
_METHODS = {
    "fused": "leafkey.recognition.methods.fused:METHOD",
    "margin": "leafkey.recognition.methods.margin:METHOD",
    "folia": "leafkey.recognition.methods.folia:METHOD",
    "lms-median": "leafkey.recognition.methods.medians:METHOD",
    "lms-matching": "leafkey.recognition.published.outlines.sequences:MATCHING",
    "lms-knn": "leafkey.recognition.published.outlines.sequences:KNN",
    "lms-ksvm": "leafkey.recognition.published.outlines.sequences:KSVM",
    "hocs": "leafkey.recognition.published.outlines.methods:HOCS",
    "hocs-matching": "leafkey.recognition.published.outlines.methods:HOCS_MATCHING",
    "cssp": "leafkey.recognition.published.outlines.methods:CSSP",
    "cssp-matching": "leafkey.recognition.published.outlines.methods:CSSP_MATCHING",
    "cbow": "leafkey.recognition.published.outlines.methods:CBOW",
    "idsc": "leafkey.recognition.published.outlines.methods:IDSC",
    "idsc-matching": "leafkey.recognition.published.outlines.methods:IDSC_MATCHING",
    "curv": "leafkey.recognition.published.outlines.methods:CURV",
    "lsis-fusion": "leafkey.recognition.published.lsis.methods:FUSION",
    "scspm": "leafkey.recognition.published.lsis.methods:SCSPM",
    "mscilbp": "leafkey.recognition.published.lsis.methods:MSCILBP",
    "msclpq": "leafkey.recognition.published.lsis.methods:MSCLPQ",
    "deep": "leafkey.recognition.deep.method:METHOD",
}
METHOD_NAMES = tuple(_METHODS)
BUILT_IN = ("fused", "margin", "folia", "lms-median")
"""The methods that `leafkey train` puts in a flora by default."""
DEEP = "deep"
"""The one method that can be kept beside a flora, and learns taught leaves as it is loaded."""


def method_named(name: str) -> Method:
    """Returns the method of one of `METHOD_NAMES`. Raises `UsageError` for any other name."""
    if name not in _METHODS:
        raise UsageError(f"there is no method {name!r}; choose from {', '.join(_METHODS)}")
    module, attribute = _METHODS[name].split(":")
    method: Method = getattr(importlib.import_module(module), attribute)
    return method
