"""The systems of both papers, and reports. Nothing that the device runs imports this."""

from importlib.util import find_spec

from leafkey.errors import LeafkeyError

if not all(map(find_spec, ("sklearn", "matplotlib"))):
    raise LeafkeyError(
        "the comparison methods and reports need the study extra; "
        "in leafkey's checkout, run: pip install '.[study]'"
    )
