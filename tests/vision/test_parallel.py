import threading

import cv2
import pytest

from leafkey.vision.descriptors.description import side_by_side


@pytest.mark.parametrize(("cores", "threads"), [(1, 1), (4, 3)])
def test_jobs_overlap_only_if_opencv_may_use_several_cores(monkeypatch, cores, threads):
    monkeypatch.setattr(cv2, "getNumThreads", lambda: cores)
    together = threading.Barrier(threads, timeout=60)

    def job(number):
        return lambda: (together.wait(), number, threading.get_ident())[1:]

    numbers, identities = zip(*side_by_side([job(0), job(1), job(2)]), strict=True)
    assert numbers == (0, 1, 2)
    assert len(set(identities)) == threads


def test_a_failure_on_another_thread_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(cv2, "getNumThreads", lambda: 4)
    with pytest.raises(ZeroDivisionError):
        side_by_side([lambda: 1, lambda: 1 / 0])
