import time

PATIENCE = 60


def wait_for(condition):
    """The first true value of `condition`, however loaded the machine is."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
    return value
