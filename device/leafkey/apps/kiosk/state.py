"""The kiosk's state, which the screen and the web pages read without ever delaying the kiosk."""

import threading
from dataclasses import dataclass, field, replace
from typing import Any

from leafkey.apps.kiosk.watcher import TrayState
from leafkey.apps.web.device import Device
from leafkey.hardware.hotspot import Hotspot
from leafkey.margin.sequence import Margin
from leafkey.recognition.flora.flora import Flora
from leafkey.recognition.identification import Identification, Status
from leafkey.vision.leaf import Flaw, Leaf


@dataclass(frozen=True, eq=False)
class Answer:
    """One leaf's identification, with the flora that gave it."""

    number: int
    """The answer's place in the count since the kiosk started."""
    identification: Identification
    flora: Flora
    refining: bool = False
    """Whether a second opinion is on its way."""
    refined: bool = False
    """Whether this is the second opinion."""

    @property
    def is_of_a_leaf(self) -> bool:
        """Whether the recogniser agrees that the watcher saw a leaf, or at least foliage."""
        found = self.identification
        return found.status is not Status.NO_LEAF and Flaw.NOT_A_LEAF not in found.flaws

    @property
    def outline(self) -> tuple[Leaf, Margin] | None:
        """The traced leaf and its teeth, unless there is no outline that can be trusted."""
        is_trusted = self.is_of_a_leaf and Flaw.BUSY_GROUND not in self.identification.flaws
        return self.identification.outline if is_trusted else None


@dataclass(frozen=True)
class KioskState:
    """All that the screen and the live page show, at one moment."""

    tray: TrayState | None = None
    """What lies on the tray, or None until the camera gives a picture."""
    answer: Answer | None = None
    fault: str = ""
    """The reason why there is no picture, in words for the owner and not for visitors."""
    storage_fault: str = ""
    """The reason why the last find was not saved, or ""."""
    shows_card: bool = False
    """Whether the measuring card lies on the tray, and has just given it its scale."""
    hotspot: Hotspot | None = None
    """The kiosk's own Wi-Fi network, once it is up."""

    @property
    def holds_object(self) -> bool:
        """Whether the watcher or the recogniser finds that what is on the tray is no leaf."""
        is_object = self.tray is TrayState.OBJECT or self.shows_card
        return is_object or bool(self.answer and not self.answer.is_of_a_leaf)

    @property
    def leaf_has_gone(self) -> bool:
        """Whether the answer is about a leaf that is no longer seen on the tray."""
        return self.tray is not TrayState.LEAF


class StateChannel:
    """The latest `KioskState`, which any thread may read, change or wait for."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self.state = KioskState()

    def post(self, **changes: Any) -> None:
        """Changes those fields of the state, and wakes its readers if it now differs."""
        with self._changed:
            if (state := replace(self.state, **changes)) != self.state:
                self.state = state
                self._changed.notify_all()

    def revise(self, answer: Answer) -> None:
        """Replaces the answer about the same leaf, unless a later leaf has taken its place."""
        with self._changed:
            if self.state.answer and self.state.answer.number == answer.number:
                self.post(answer=answer)

    def next_state(self, seen: KioskState | None, timeout: float) -> KioskState:
        """The state, as soon as it is not `seen` or `timeout` seconds have passed."""
        with self._changed:
            self._changed.wait_for(lambda: self.state is not seen, timeout)
            return self.state


@dataclass(frozen=True)
class KioskDevice(Device):
    """The parts of a running kiosk."""

    channel: StateChannel = field(default_factory=StateChannel)
