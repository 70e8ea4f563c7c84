"""A newcomer's machine may lack a tool. CI's may not."""

import os
import subprocess
import sys

import pytest

LACKING = {
    "test_tool.py": "from tests.programs import program\ndef test_it(): program('no-such-tool')",
    "test_module.py": "import pytest\npytest.importorskip('no_such_module')",
}


@pytest.mark.parametrize(("strict", "ending"), [("", "2 skipped"), ("1", "1 failed, 1 error")])
def test_a_skip_gives_its_reason_and_fails_ci(strict, ending, tmp_path, pytestconfig):
    for name, source in LACKING.items():
        (tmp_path / name).write_text(source)
    options = ["-qra", "-p", "tests.conftest", "--continue-on-collection-errors"]
    variables = {
        "LEAFKEY_TEST_NO_SKIPS": strict,
        "PYTHONPATH": str(pytestconfig.rootpath),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    output = subprocess.run(
        [sys.executable, "-m", "pytest", *options],
        cwd=tmp_path,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    ).stdout
    assert "apt install no-such-tool" in output and "no_such_module" in output
    assert output.splitlines()[-1].startswith(ending)
