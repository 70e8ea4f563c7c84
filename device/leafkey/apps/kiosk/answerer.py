"""From a leaf to its answer: shown at once, then refined, saved and reported in the background."""

import logging
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from leafkey.apps.kiosk.sighting import Sighting, traced
from leafkey.apps.kiosk.state import Answer, StateChannel
from leafkey.apps.kiosk.tracker import MOST_REMEMBERED
from leafkey.apps.kiosk.watcher import TrayState
from leafkey.core.errors import LeafkeyError
from leafkey.core.position import Position
from leafkey.core.reason import Reason
from leafkey.hardware.clock import Moment, Timekeeper
from leafkey.recognition.identification import Identification, Status
from leafkey.recognition.recogniser import Recogniser
from leafkey.recognition.repeats import Fingerprint
from leafkey.recognition.second_opinion import second_opinion
from leafkey.storage.journal import Find, Journal
from leafkey.storage.library import FloraLibrary
from leafkey.vision.leaf import Flaw
from leafkey.vision.picture import read_picture

log = logging.getLogger(__name__)

_BACKLOG = 8


@dataclass(frozen=True, eq=False)
class _Job:
    answer: Answer
    sighting: Sighting
    recogniser: Recogniser
    moment: Moment
    camera_time: float | None
    """The camera's seconds when the leaf came to rest; None if it was saved and reported before."""


class Answerer:
    """The kiosk's recogniser: it answers at once, then refines, saves and reports on a thread.

    Each leaf gives one find and one report, in order. With `hurry`, a leaf gets no second opinion
    while later leaves are waiting. Finds get the site's `position`.
    """

    def __init__(
        self,
        library: FloraLibrary,
        journal: Journal,
        clock: Timekeeper,
        channel: StateChannel,
        report: Callable[[dict[str, Any]], None],
        hurry: bool = False,
        position: Position | None = None,
    ) -> None:
        self._library, self._journal, self._clock = library, journal, clock
        self._channel, self._report, self._hurry = channel, report, hurry
        self._position = position
        self._count = 0
        self._shown: tuple[Sighting, Recogniser] | None = None
        self._first = library.recogniser
        self._second = second_opinion(self._first)
        self._jobs: queue.Queue[_Job | None] = queue.Queue(_BACKLOG)
        self._thread = threading.Thread(target=self._work, name="answers", daemon=True)
        self._thread.start()

    def answer(self, sighting: Sighting, camera_time: float) -> None:
        """Posts the quick answer for a new leaf on the tray, and queues the rest of the work."""
        self._identify(sighting, camera_time, tray=TrayState.LEAF)

    def show(self, sighting: Sighting | None) -> None:
        """Keeps the answer for an earlier leaf on show, or with None no answer. Saves nothing.

        The answer is made afresh whenever the owner has changed the flora or its names.
        """
        shown = self._shown
        if sighting is None:
            self._shown = None
            self._channel.post(answer=None)
        elif not shown or shown[0] is not sighting or shown[1] is not self._library.recogniser:
            self._identify(sighting, None)

    def close(self) -> None:
        """Waits until the last leaf has been saved and reported."""
        self._jobs.put(None)
        self._thread.join()

    def _identify(self, sighting: Sighting, camera_time: float | None, **changes: Any) -> None:
        recogniser = self._library.recogniser
        self._shown = sighting, recogniser
        self._count += 1
        fast = _quick_answer(recogniser, sighting)
        answer = Answer(self._count, fast, recogniser.flora, refining=self._second is not None)
        job = _Job(answer, sighting, recogniser, self._clock.now(), camera_time)
        self._channel.post(answer=answer, **changes)
        self._jobs.put(job)

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                self._finish(job)
            except Exception:
                log.exception("a leaf's answer was lost")

    def _finish(self, job: _Job) -> None:
        answer = self._refined(job)
        self._channel.revise(answer)
        if job.camera_time is None or not answer.is_of_a_leaf:
            return
        find = None
        if answer.identification.candidates:
            find = self._saved_before_restart(job.sighting) or self._save(job, answer)
        self._report(
            {
                "image": str(self._journal.photos(find)[0]) if find else "",
                **answer.identification.to_json(),
                "find": find.id if find else None,
                "time": job.moment.time.astimezone().isoformat(timespec="seconds"),
                "camera_time": round(job.camera_time, 3),
            }
        )

    def _refined(self, job: _Job) -> Answer:
        answer, final = replace(job.answer, refining=False), job.answer.identification
        if self._hurry and not self._jobs.empty():
            return answer
        try:
            if job.recogniser is not self._first:
                self._first, self._second = job.recogniser, second_opinion(job.recogniser)
            if self._second and job.sighting.leaf:
                final = self._second.reconsider(job.sighting.leaf.picture, final)
        except Exception:
            log.exception("the second opinion failed; the first stands")
        return replace(answer, identification=final, refined=final is not answer.identification)

    def _saved_before_restart(self, sighting: Sighting) -> Find | None:
        """The recent find that shows this leaf, if it is among the first since the start."""
        leaf = sighting.leaf
        now = Fingerprint.of(leaf.picture if leaf else sighting.photo, leaf)
        with suppress(LeafkeyError):  # Then it cannot be told, and is saved.
            for find in self._journal.recent(MOST_REMEMBERED) if sighting.is_first else ():
                for photo in map(read_picture, self._journal.photos(find)[:1]):
                    if Fingerprint.of(photo, traced(photo)).matches(now):
                        return find
        return None

    def _save(self, job: _Job, answer: Answer) -> Find | None:
        try:
            find = self._journal.save(
                answer.identification,
                [job.sighting.photo],
                flora_name=answer.flora.name,
                flora_identity=answer.flora.identity,
                time=job.moment.time,
                time_trusted=job.moment.trusted,
                position=self._position,
                kiosk=True,
            )
        except LeafkeyError as error:
            log.warning("%s", error)
            self._channel.post(storage_fault=str(error))
            return None
        self._channel.post(storage_fault="")
        return find


def _quick_answer(recogniser: Recogniser, sighting: Sighting) -> Identification:
    if sighting.leaf:
        return recogniser.identify_leaf(sighting.leaf)
    if not sighting.is_foliage:
        return Identification(Status.NO_LEAF, reason=Reason.NO_LEAF)
    # With no outline, the key is all that is left.
    return replace(
        recogniser.refine(None, {}),
        candidates=(),
        flaws=(Flaw.BUSY_GROUND,),
        reason=Reason.BUSY_GROUND,
        message=Reason.BUSY_GROUND.message(),
    )
