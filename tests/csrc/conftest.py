import pytest

from tests.csrc import toolchain


@pytest.fixture(scope="session")
def c_program(tmp_path_factory):
    """`c_program(name, target)` builds programs/<name>.c, for "sanitized" or "cortex-a53"."""
    folder = tmp_path_factory.mktemp("csrc")

    def build(name, target):
        if target == "cortex-a53" and (missing := toolchain.missing_cross_tools()):
            pytest.skip(f"needs {' and '.join(missing)}")
        return toolchain.build(name, target, folder)

    return build
