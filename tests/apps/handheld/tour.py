"""A walk through every screen of the handheld, in whatever language is in force.

python -m tests.apps.handheld.tour LANGUAGE FOLDER    contact sheets at 240 x 240, to look at
"""

import sys
import tempfile
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from leafkey.apps.handheld.screens.canvas import Canvas
from leafkey.apps.handheld.screens.frame import PanelState
from leafkey.apps.handheld.screens.message import Message
from leafkey.apps.handheld.screens.splash import Splash
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.views.card import open_card
from leafkey.apps.handheld.views.result import Result
from leafkey.apps.handheld.views.view import PowerOff, Task
from leafkey.core.language import _, set_default_language
from leafkey.core.reason import Reason
from leafkey.hardware.camera import CameraState, CameraStatus
from leafkey.hardware.clock import FixedClock, TimeSource
from leafkey.hardware.health import Alarm, Health
from leafkey.hardware.stills import StillCamera
from leafkey.recognition.flora.files import read_flora
from leafkey.recognition.identification import Status
from leafkey.vision.leaf import Flaw
from tests.apps.handheld.gallery import contact_sheet
from tests.apps.handheld.rig import BARE_PAPER, NOON, Rig, answer_with, fill_the_card, leaf

HANDHELD = "leafkey.apps.handheld"
GINKGO = "Ginkgo biloba"


def fail(*given, **named):
    raise ZeroDivisionError


def empty_lists(rig, patch):
    rig.context.display.present(PanelState(Splash()))
    rig.press("up,back")
    rig.open(_("Export to USB stick"))
    rig.press("back,back")
    rig.open(_("Teach a species"))
    rig.press("up,ok")


def one_tree(rig, patch):
    rig.press("ok,up,down,ok,back,down,up,ok,ok,back,back,back")
    rig.add(leaf())
    rig.take(BARE_PAPER, leaf(GINKGO))
    rig.press("down,back,back,hold-back,down,back,back")
    rig.open(_("Take out a leaf"))
    rig.press("down,ok,ok")


def doubts(rig, patch):
    patch.setattr(f"{HANDHELD}.views.result.MAX_LEAVES", 1)
    for reason in (Reason.CONIFER, Reason.UNKNOWN_SPECIES, Reason.GENUS_ONLY):
        genus = "Acer" if reason is Reason.GENUS_ONLY else None
        answer_with(patch, status=Status.UNSURE, reason=reason, genus=genus, genus_probability=0.9)
        rig.press("ok,up,back,back")


def junk(rig, patch):
    with patch.context() as flawed:
        answer_with(
            flawed, status=Status.UNSURE, reason=Reason.NOT_A_LEAF, flaws=(Flaw.NOT_A_LEAF,)
        )
        rig.press("ok,down,down,ok,ok")
    rig.press("ok")


def second_opinions(rig, patch):
    for reconsider in (fail, lambda picture, quick: replace(quick)):
        loading = Future()
        patch.setattr(rig.context, "second_opinion", lambda recogniser, loading=loading: loading)
        rig.settle()
        rig.tap("ok")
        rig.until_it_says(_("checking…"))
        loading.set_result(SimpleNamespace(reconsider=reconsider))
        rig.press("back")


def key(rig, patch):
    rig.open(_("Key with no picture"))
    rig.press("down,ok,up,up,ok,down,back,up")
    rig.answer_as("Pinus wallichiana")
    rig.press("hold-back,back,up,down,back,down,up,ok,ok,down,down,down,back,back,back")
    rig.open(_("Your answers"))
    rig.press("ok")
    rig.go_home()
    rig.take(BARE_PAPER, leaf()[:, :430].copy())
    rig.press("down,back,up,up,ok,up,up,ok")
    rig.go_home()
    rig.open(_("Region"))


def corrections(rig, patch):
    rig.context.locator.fix = None
    own = rig.journal.folder / "names.txt"
    own.write_bytes(b"\0\xff")
    rig.press("ok,down,down,ok,up,up,up,ok,back,back")
    own.write_text("Betula pubescens")
    rig.press("ok,up,ok,ok,ok,ok,back,back,back,back,up,ok,back,up,ok,ok")


def finds(rig, patch):
    patch.setattr(f"{HANDHELD}.views.finds.BATCH", 1)
    rig.press("up,down,down,ok,ok,ok,ok,down,ok,ok,up,ok,ok,ok")


def shipped_card(rig, patch):
    rig.handheld._navigator.open(open_card(rig.context, read_flora(), Name("Ilex aquifolium")))
    rig.press("down,down,down,down")


def surveys(rig, patch):
    rig.journal.surveys.start("Stadtpark", "Ana")
    rig.press("down,up,up,ok,ok,ok,ok,ok,down,up,up,ok,down,ok")


def exporting(rig, patch):
    rig.open(_("Export to USB stick"))
    rig.press("ok")
    rig.host.stick = rig.journal.folder.parent
    rig.press("ok")
    while isinstance(rig.screen, Message):
        rig.press("ok")


def sharing(rig, patch):
    rig.host.stick = rig.journal.folder.parent / "shared"
    rig.host.stick.mkdir(exist_ok=True)
    rig.open(_("Share the flora"))
    rig.press("down,ok,ok,up")
    rig.library.set_site_species([])
    rig.press("ok,ok")
    rig.go_home()
    rig.open(_("Share the flora"))
    rig.press("down,ok,ok,ok")


def teaching(rig, patch):
    patch.setattr(f"{HANDHELD}.views.teaching.MAX_LEAVES", 2)
    rig.open(_("Teach a species"))
    rig.press("ok,back,down,ok,ok,down,hold-back,back,back,ok,down")
    rig.take(leaf(seed=1))
    rig.press("ok,ok")
    rig.open(_("Species cards"))
    rig.look_up("Unnamed 1")
    rig.press("down,ok")
    rig.go_home()
    rig.open(_("Teach a species"))
    rig.press("up,ok,ok,ok")


def settings(rig, patch):
    rig.context.benchmark = lambda *given, capture, **named: [("Answer", str(capture().size), True)]
    for entry, keys in [
        (_("Choose the flora"), ""),
        (_("Date and time"), "ok,ok,ok,ok,ok"),
        (_("Benchmark"), "ok"),
        (_("Turn the camera"), ""),
        (_("Language"), ""),
    ]:
        rig.open(entry)
        rig.press(keys)
        rig.go_home()
    patch.setattr(rig.library, "choose", lambda name: None)
    rig.open(_("Choose the flora"))
    rig.press("ok")
    rig.open(_("Benchmark"))
    patch.setattr(rig.camera, "read", lambda timeout: None)
    rig.press("ok")


def hotspot(rig, patch):
    rig.open(_("Wi-Fi hotspot"))
    rig.press("ok,ok")
    rig.open(_("Wi-Fi hotspot"))
    rig.press("down")


def health(rig, patch):
    rig.context.pages.address = "http://leafkey.local:8080/owner/"
    rig.open(_("Status"))
    for source, alarm in zip(TimeSource, [*Alarm, None, None], strict=True):
        reading = Health(temperature=90, undervoltage=alarm, free_bytes=10**6)
        patch.setattr(f"{HANDHELD}.monitor.read_health", lambda folder, reading=reading: reading)
        rig.clock.set(NOON + timedelta(days=100), source)
        rig.read_health()
        rig.press("down,down,ok,back,down,down,down,up,up,up,up,up")
    for state in (CameraState.STARTING, CameraState.PAUSED, CameraState.MISSING):
        with patch.context() as stopped:
            stopped.setattr(StillCamera, "status", CameraStatus(state, "imx708"))
            rig.settle()
    patch.setattr(f"{HANDHELD}.monitor.read_health", fail)
    rig.read_health()


def worries(rig, patch):
    reading = Health(temperature=90, undervoltage=Alarm.NOW, free_bytes=10**6)
    patch.setattr(f"{HANDHELD}.monitor.read_health", lambda folder: reading)
    patch.setattr(rig.clock, "now", FixedClock(NOON, trusted=False).now)
    rig.read_health()
    rig.press("back," * 5)
    rig.handheld.panel_state.draw(Canvas((320, 240)))  # Only a wider panel has the side column.
    rig.camera.show(None)
    rig.until_it_says(_("No camera"))
    rig.press("ok")
    rig.lay(leaf())


def failures(rig, patch):
    patch.setattr(Result, "move", fail)
    rig.press("ok,up,back")
    fill_the_card(patch)
    rig.press("ok,back")
    navigator = rig.handheld._navigator
    saving = navigator.view.ok()
    navigator._stop_waiting(navigator._start(saving))
    rig.press("back,back,back,ok")


def power(rig, patch):
    patch.setattr(rig.host, "power_off", fail)
    for keys in ("", "ok"):
        rig.press(keys)
        rig.handheld._navigator.open(PowerOff(idle=True))
        rig.until_it_says(_("Stay on"))
        rig.tap("ok")
    rig.press("back,hold-back,ok")


STAGES = (
    empty_lists,
    one_tree,
    doubts,
    junk,
    second_opinions,
    key,
    corrections,
    finds,
    shipped_card,
    surveys,
    exporting,
    sharing,
    teaching,
    settings,
    hotspot,
    health,
    worries,
    failures,
    power,
)


def tour(rig):
    """Returns each state that reached the panel, and each that a slower device would have shown."""
    states, display, navigator = [], rig.context.display, rig.handheld._navigator
    present, start = display.present, navigator._start

    def watch(state, dimmed=False):
        if not states or state != states[-1]:
            states.append(state)
        present(state, dimmed)

    def watch_task(task: Task):
        states.append(PanelState(task.screen or rig.screen, busy=f"{task.label}, 10 s"))
        return start(task)

    display.present, navigator._start = watch, watch_task
    for stage in STAGES:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(f"{HANDHELD}.monitor.read_health", lambda folder: Health())
            patch.setattr(f"{HANDHELD}.context.second_opinion", lambda recogniser: None)
            stage(rig, patch)
        rig.go_home()
        rig.lay(leaf().copy())
    return states


def main(language, folder):
    set_default_language(language)
    with (
        tempfile.TemporaryDirectory() as data,
        closing(Rig(Path(data) / "data", "europe", size=(240, 240))) as rig,
    ):
        images = [state.render((240, 240)) for state in tour(rig) if not state.busy]
    # Scrolling a list by a row shows nothing new.
    seen, fresh = set(), []
    for image in images:
        words = {word for word in image.info["words"] if any(map(str.isalpha, word))}
        if not words <= seen:
            fresh.append(image)
        seen |= words
    Path(folder).mkdir(parents=True, exist_ok=True)
    for page, at in enumerate(range(0, len(fresh), 35), 1):
        contact_sheet(fresh[at : at + 35], 7).save(Path(folder) / f"{language}-{page}.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
