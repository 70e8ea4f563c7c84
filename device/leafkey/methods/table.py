"""The one table of methods. Each is imported when it is first asked for."""

import importlib

from leafkey.errors import UsageError
from leafkey.methods.method import Method

# Best first. Each is "module:attribute".
_METHODS = {
    "fused": "leafkey.methods.fused:METHOD",
    "folia": "leafkey.methods.folia:METHOD",
    "lms-median": "leafkey.methods.medians:METHOD",
    "lms-matching": "leafkey.study.outlines.sequences:MATCHING",
    "lms-knn": "leafkey.study.outlines.sequences:KNN",
    "lms-ksvm": "leafkey.study.outlines.sequences:KSVM",
    "hocs": "leafkey.study.outlines.methods:HOCS",
    "hocs-matching": "leafkey.study.outlines.methods:HOCS_MATCHING",
    "cssp": "leafkey.study.outlines.methods:CSSP",
    "cssp-matching": "leafkey.study.outlines.methods:CSSP_MATCHING",
    "cbow": "leafkey.study.outlines.methods:CBOW",
    "idsc": "leafkey.study.outlines.methods:IDSC",
    "idsc-matching": "leafkey.study.outlines.methods:IDSC_MATCHING",
    "curv": "leafkey.study.outlines.methods:CURV",
    "lsis-fusion": "leafkey.study.lsis.methods:FUSION",
    "scspm": "leafkey.study.lsis.methods:SCSPM",
    "mscilbp": "leafkey.study.lsis.methods:MSCILBP",
    "msclpq": "leafkey.study.lsis.methods:MSCLPQ",
    "deep": "leafkey.deep.method:METHOD",
}
METHOD_NAMES = tuple(_METHODS)
BUILT_IN = ("fused", "folia", "lms-median")
"""What `leafkey train` puts in a flora unless it is told otherwise."""
DEEP = "deep"
"""Unlike the rest, it can be kept beside a flora, and learns taught leaves as it is loaded."""


def method_named(name: str) -> Method:
    if name not in _METHODS:
        raise UsageError(f"there is no method {name!r}; choose from {', '.join(_METHODS)}")
    module, attribute = _METHODS[name].split(":")
    method: Method = getattr(importlib.import_module(module), attribute)
    return method
