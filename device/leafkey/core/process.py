"""What a service asks of its process, and what it tells systemd, as sd_notify(3) describes."""

import ctypes
import logging
import os
import platform
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

M_ARENA_MAX = -8


def tune_process() -> None:
    """Tunes thread switching and malloc for a small device. Call before any thread starts."""
    # Pillow lets go of the interpreter lock at each stroke. At Python's usual 5 ms, getting it
    # back from a busy worker would cost more than the drawing.
    sys.setswitchinterval(0.0005)
    # With a heap for each thread, every worker keeps the most that it ever used: 30 MB in all.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """Gives the heap's free pages back to the system. A large new block cannot reuse them."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Lets Ctrl-C and systemd end the loop between turns, so that a save in hand is finished."""
    numbers = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(number, lambda *_: stop()) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


log = logging.getLogger(__name__)

# Twice as often as systemd advises, so that one slow turn of the main loop is forgiven.
PULSES_PER_TIMEOUT = 4


class Watchdog:
    """A client of systemd's notification socket (sd_notify). It does nothing outside systemd."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        timeout = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6
        self._interval = timeout / PULSES_PER_TIMEOUT
        self._next_pulse = 0.0

    def ready(self) -> None:
        """Reports that start-up is over.

        Call it even with no camera or screen: restarting would not bring one.
        """
        self._send("READY=1")

    def pulse(self) -> None:
        """Reports that the process is alive.

        Call it on every turn of the main loop: a thread of its own would outlive a hung one.
        """
        if self._interval and (now := time.monotonic()) >= self._next_pulse:
            self._next_pulse = now + self._interval
            self._send("WATCHDOG=1")

    def status(self, text: str) -> None:
        """Sets the line that `systemctl status` shows."""
        self._send("STATUS=" + " ".join(text.split()))

    def stopping(self) -> None:
        """Reports that the process is shutting down."""
        self._send("STOPPING=1")

    def _send(self, message: str) -> None:
        if not self._address:
            return
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.sendto(message.encode(errors="replace"), socket.MSG_DONTWAIT, self._address)
        except OSError as error:
            log.warning("cannot reach systemd: %s", error)
