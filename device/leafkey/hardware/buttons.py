"""Push buttons between the header's pins and ground.

The kernel debounces them and queues their edges, so a button that nobody presses costs no power.
lgpio, which drives the outputs, would poll them 2,000 times a second.
"""

import logging
import selectors
import socket
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from leafkey.core.errors import HardwareError
from leafkey.core.keys import Key, Press
from leafkey.core.language import _
from leafkey.hardware.pins import claiming, find_header_chip

if TYPE_CHECKING:
    from gpiod import EdgeEvent, LineRequest

log = logging.getLogger(__name__)

# The kernel ignores a level that lasts less than this, so a longer time would swallow quick taps.
BOUNCE_SECONDS = 0.02
HOLD_SECONDS = 1.0
REPEAT_SECONDS = 0.3
SCROLLING_KEYS = (Key.UP, Key.DOWN)


class GpioButtons:
    """The buttons on the header's pins, which report each press to `on_press`.

    That is called on the buttons' own thread, so it should only put the press in a queue.
    Up and down act as they go down, and repeat. Ok and back act as they come up, unless they
    were held, which is reported once in place of the tap.
    """

    def __init__(
        self,
        pins: Mapping[Key, Sequence[int]],
        on_press: Callable[[Press], object],
        hold_seconds: float = HOLD_SECONDS,
        chip: Path | None = None,
    ) -> None:
        if not pins:
            raise HardwareError(_("this board has no buttons; list their pins in the settings"))
        chip = chip or find_header_chip()
        self._keys = {pin: key for key, numbers in pins.items() for pin in numbers}
        self._on_press = on_press
        self._hold_seconds = hold_seconds
        # When each pin that is down will count as held, by the monotonic clock.
        self._held_at: dict[int, float] = {}
        with ExitStack() as opened:
            self._lines = {pin: opened.enter_context(_request(chip, pin)) for pin in self._keys}
            self._stop, self._stopped = map(opened.enter_context, socket.socketpair())
            self._opened = opened.pop_all()
        self._thread = threading.Thread(target=self._listen, name="buttons", daemon=True)
        self._thread.start()

    def keys_down(self) -> set[Key]:
        """The keys that are held down now."""
        return {key for pin, key in self._keys.items() if self._is_down(pin)}

    def close(self) -> None:
        """Frees the pins."""
        self._stop.close()
        self._thread.join()
        self._opened.close()

    def _listen(self) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(self._stopped, selectors.EVENT_READ)
            for line in self._lines.values():
                selector.register(line.fd, selectors.EVENT_READ, line)
            while True:
                due = min(self._held_at.values(), default=None)
                ready = selector.select(None if due is None else due - time.monotonic())
                lines = [source.data for source, _mask in ready]
                if None in lines:
                    return
                # In the order that they happened, however late this thread is.
                edges = (edge for line in lines for edge in line.read_edge_events())
                for edge in sorted(edges, key=lambda edge: edge.timestamp_ns):
                    self._handle_edge(edge)
                if not ready:
                    self._report_holds()

    def _handle_edge(self, edge: "EdgeEvent") -> None:
        pin = edge.line_offset
        key = self._keys[pin]
        if edge.event_type is edge.Type.RISING_EDGE:
            wait = REPEAT_SECONDS if key in SCROLLING_KEYS else self._hold_seconds
            self._held_at[pin] = time.monotonic() + wait
            if key in SCROLLING_KEYS:
                self._report(Press(key))
        elif self._held_at.pop(pin, None) and key not in SCROLLING_KEYS:
            self._report(Press(key))

    def _report_holds(self) -> None:
        now = time.monotonic()
        for pin in [pin for pin, due in self._held_at.items() if due <= now]:
            del self._held_at[pin]
            # If a release was lost, the tap must not pass for the hold that powers off.
            key, still_down = self._keys[pin], self._is_down(pin)
            if key not in SCROLLING_KEYS:
                self._report(Press(key, held=still_down))
            elif still_down:
                self._held_at[pin] = now + REPEAT_SECONDS
                self._report(Press(key, held=True))

    def _is_down(self, pin: int) -> bool:
        return bool(self._lines[pin].get_value(pin))

    def _report(self, press: Press) -> None:
        try:
            self._on_press(press)
        except Exception:
            # It would end the thread, and silence every button for good.
            log.exception("a press of %s was lost", press.key)


def _request(chip: Path, pin: int) -> "LineRequest":
    """Claims one pin as an input, on which a press is a rising edge.

    Each pin has its own request, so that a pin in use can be named.
    """
    import gpiod
    from gpiod.line import Bias, Direction, Edge

    settings = gpiod.LineSettings(
        direction=Direction.INPUT,
        edge_detection=Edge.BOTH,
        bias=Bias.PULL_UP,
        active_low=True,
        debounce_period=timedelta(seconds=BOUNCE_SECONDS),
    )
    with claiming(pin):
        return gpiod.request_lines(str(chip), {pin: settings}, consumer="leafkey")
