import pytest

from leafkey.bench.shots import drawn_shots
from leafkey.bench.timing import Budget
from leafkey.recogniser import Recogniser


@pytest.fixture(scope="session")
def recogniser():
    return Recogniser()


@pytest.fixture(scope="session")
def shots():
    """One drawn leaf, since no time is allowed for more."""
    return drawn_shots(Budget(1e-9))
