"""Programs that some tests need and a newcomer may not have."""

import shutil

import pytest


def program(name, package=None):
    """Its path. Without it the test is skipped, and told which Debian package has it."""
    return shutil.which(name) or pytest.skip(f"needs {name} (apt install {package or name})")
