"""Sharing many pictures between cores, for the commands that take a folder.

Half of an answer's time is spent in Python, so threads would mostly wait for each other. The
workers are fresh processes, never forks. The handheld and the kiosk do not use this.
"""

import gc
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import cv2

from leafkey.core.errors import LeafkeyError

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing.queues import Queue

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_WORKERS_SECONDS = 1.5
"""The least work left for which to start workers. With less, starting takes what they save."""
_SETTING_UP_SECONDS = 0.5
"""The time that the first item is allowed for what it loads, which others will not repeat."""
_BYTES_A_PROCESS = 2**29
_MOST_HELD = 256
"""How many results may wait behind a slow one."""

_job: Callable[[Any], Any]
"""The function that a worker applies to each item."""


def map_in_order(job: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Does as `map`, but on every core once the work proves long enough to repay that.

    The job is pickled once for each worker, so it must be a module-level function, a `partial` of
    one or a plain object's method. It should print nothing. Items and results are pickled too.
    """
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    cores = min(cv2.getNumberOfCPUs(), memory // _BYTES_A_PROCESS)
    waiting, setting_up = deque(items), _SETTING_UP_SECONDS
    while waiting:
        start = time.perf_counter()
        result = job(waiting.popleft())
        ahead = (time.perf_counter() - start - setting_up) * len(waiting)
        setting_up = 0
        yield result
        if cores > 1 and len(waiting) > 1 and ahead > _WORTH_WORKERS_SECONDS:
            yield from _shared(job, waiting, min(cores, len(waiting)) - 1)


def _shared(job: Callable[[Item], Result], waiting: deque[Item], count: int) -> Iterator[Result]:
    """Yields the results from `count` workers and this process, which works while they start."""
    from concurrent.futures import Future

    results: deque[Future[Result]] = deque()
    with _workers(job, count) as pool:
        starting = [pool.submit(int) for _worker in range(count)]
        while waiting or results:
            if any(one.done() for one in starting):
                busy = sum(not result.done() for result in results)
                # Short queues near the end, so that all finish together.
                for _slot in range(min(3 * count, len(waiting) * count // (count + 1)) - busy):
                    results.append(pool.submit(_work, waiting.popleft()))
            if results and (results[0].done() or not waiting or len(results) > _MOST_HELD):
                yield results.popleft().result()
                continue
            results.append(Future())
            try:
                results[-1].set_result(job(waiting.popleft()))
            except Exception as error:  # Raised in its turn, after the results before it.
                results[-1].set_exception(error)


@contextmanager
def _workers(job: Callable[[Item], Result], count: int) -> Iterator["ProcessPoolExecutor"]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # A worker reads these as it imports numpy. With threads of their own, workers fight for cores.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    context, pickled = multiprocessing.get_context("spawn"), pickle.dumps(job)
    # As an argument, a large job would hold this process up until a worker had started and read it.
    jobs: Queue[bytes] = context.Queue()
    jobs.cancel_join_thread()
    for _worker in range(count):
        jobs.put(pickled)
    pool = ProcessPoolExecutor(count, context, _start_worker, (jobs,))
    try:
        yield pool
    except BrokenProcessPool:
        raise LeafkeyError(
            "a worker was killed, most often for want of memory; free some and run this again"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
        jobs.close()
        cv2.setNumThreads(threads)


def _start_worker(jobs: "Queue[bytes]") -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cv2.setNumThreads(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _job = pickle.loads(jobs.get())
    gc.freeze()  # Or the parent would wait while the worker searched its modules at exit.


def _work(item: Any) -> Any:
    return _job(item)


def _end_with_parent() -> None:
    """Ends this worker when its parent is killed, or it would wait for work for ever."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
