import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_leaves():
    """The folder that holds plantleaves, kew100 and the other labelled sets."""
    folder = os.environ.get("LEAFKEY_TEST_DATA")
    if not folder:
        pytest.skip("set LEAFKEY_TEST_DATA to the folder of real labelled leaves")
    return Path(folder).resolve()
