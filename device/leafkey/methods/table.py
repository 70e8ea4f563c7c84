"""The one table of methods. Each is imported when it is first asked for."""

import importlib

from leafkey.errors import UsageError
from leafkey.methods.method import Method

# Best first. Each is "module:attribute".
_METHODS = {
    "fused": "leafkey.methods.fused:METHOD",
    "folia": "leafkey.methods.folia:METHOD",
    "lms-median": "leafkey.methods.medians:METHOD",
}
METHOD_NAMES = tuple(_METHODS)
BUILT_IN = ("fused", "folia", "lms-median")
"""What `leafkey train` puts in a flora unless it is told otherwise."""


def method_named(name: str) -> Method:
    if name not in _METHODS:
        raise UsageError(f"there is no method {name!r}; choose from {', '.join(_METHODS)}")
    module, attribute = _METHODS[name].split(":")
    method: Method = getattr(importlib.import_module(module), attribute)
    return method
