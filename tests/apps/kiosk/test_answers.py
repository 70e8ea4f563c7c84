"""The answerer, the loop and the screen, with the camera and the second opinion played by fakes."""

import threading
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from leafkey.apps.kiosk.answerer import Answerer
from leafkey.apps.kiosk.display import PosterDisplay
from leafkey.apps.kiosk.loop import Kiosk
from leafkey.apps.kiosk.poster import poster
from leafkey.apps.kiosk.scale import TrayScale
from leafkey.apps.kiosk.sighting import Sighting, traced
from leafkey.apps.kiosk.state import Answer, KioskState, StateChannel
from leafkey.apps.kiosk.tracker import MEMORY_SECONDS
from leafkey.apps.kiosk.watcher import TrayState
from leafkey.apps.kiosk.wording import answer_text, prompt
from leafkey.botany.characters import Question
from leafkey.botany.tree_facts import poison_warning
from leafkey.botany.trees import all_trees
from leafkey.core.errors import HardwareError
from leafkey.core.language import _, languages, using
from leafkey.core.process import Watchdog
from leafkey.core.reason import Reason
from leafkey.hardware.camera import CameraState, CameraStatus
from leafkey.hardware.clock import FixedClock
from leafkey.hardware.hotspot import Hotspot
from leafkey.hardware.recordings import Recording
from leafkey.hardware.screen import MemoryScreen
from leafkey.recognition.identification import Candidate, Identification, Status, percent
from leafkey.specimens import draw_specimen
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary
from leafkey.vision.leaf import Flaw
from tests.apps.kiosk.film import Film, Hand, Laid, drawn_sprite

DEEP = Identification(Status.IDENTIFIED, (Candidate("Laurus nobilis", "Bay", 0.9),), method="deep")
BLANK = np.full((200, 200, 3), 240, np.uint8)


@pytest.fixture(scope="module")
def holly():
    return sighting_of(draw_specimen("Ilex aquifolium").picture)


def sighting_of(picture):
    return Sighting(traced(picture), picture)


class SlowOpinion:
    def __init__(self):
        self.asked, self.released = threading.Event(), threading.Event()

    def reconsider(self, picture, quick):
        self.asked.set()
        assert self.released.wait(120)
        return replace(DEEP, evidence=quick.evidence)


@pytest.fixture
def rig(tmp_path, drawn_flora_file, monkeypatch):
    parts = SimpleNamespace(
        library=FloraLibrary(tmp_path, drawn_flora_file), channel=StateChannel(), lines=[]
    )

    def answerer(second=None, hurry=False):
        monkeypatch.setattr("leafkey.apps.kiosk.answerer.second_opinion", lambda first: second)
        clock = FixedClock(datetime(2026, 5, 1, tzinfo=UTC))
        report = parts.lines.append
        return closing(Answerer(parts.library, parts.journal, clock, parts.channel, report, hurry))

    parts.answerer, parts.scale = answerer, TrayScale(tmp_path)
    with Journal(tmp_path) as parts.journal:
        yield parts


def test_the_fast_answer_shows_at_once_and_the_second_is_the_one_kept(rig, holly):
    slow = SlowOpinion()
    with rig.answerer(slow) as answerer:
        answerer.answer(holly, 1.0)
        quick = answer_text(rig.channel.state.answer)
        assert (quick.name, rig.lines) == ("Ilex aquifolium", [])
        assert quick.source.startswith("Quick answer")
        slow.released.set()
    final = answer_text(rig.channel.state.answer)
    assert (final.headline, final.source) == ("Bay", "Second opinion")
    assert final.clues
    assert [line["method"] for line in rig.lines] == ["deep"]
    assert [(find.name, find.method) for find in rig.journal.finds()] == [
        ("Laurus nobilis", "deep")
    ]


def test_a_queue_of_leaves_skips_the_second_opinion_and_keeps_its_order(rig, holly):
    slow = SlowOpinion()
    with rig.answerer(slow, hurry=True) as answerer:
        answerer.answer(holly, 1.0)
        assert slow.asked.wait(120)
        answerer.answer(holly, 2.0)
        answerer.answer(holly, 3.0)
        slow.released.set()
        # Closing also skips a second opinion, so the last leaf must have had its own by then.
        state = rig.channel.state
        while state.answer.refining:
            seen, state = state, rig.channel.next_state(state, timeout=120)
            assert state is not seen
    assert [line["camera_time"] for line in rig.lines] == [1, 2, 3]
    assert [line["method"] == "deep" for line in rig.lines] == [True, False, True]
    assert rig.channel.state.answer.number == 3


def test_if_the_second_opinion_fails_the_first_stands(rig, holly):
    with rig.answerer(SimpleNamespace(reconsider=lambda *given: 1 / 0)) as answerer:
        answerer.answer(holly, 1.0)
    assert [find.name for find in rig.journal.finds()] == ["Ilex aquifolium"]
    assert not rig.channel.state.answer.refining


def test_what_is_no_leaf_gets_no_guess_and_is_neither_kept_nor_reported(rig, holly, monkeypatch):
    doubted = replace(holly, leaf=replace(holly.leaf, flaws=(Flaw.NOT_A_LEAF,)))
    for seen in (sighting_of(BLANK), doubted):
        with rig.answerer() as answerer:
            answerer.answer(seen, 1.0)
        words = poster(rig.channel.state, None, (320, 240)).info["words"]
        assert words[0] == "That is not a leaf" and "Swap it for a leaf" in words
    assert (rig.lines, rig.journal.recent()) == ([], [])


@pytest.mark.parametrize("has_outline", [False, True])
def test_foliage_gets_advice_and_the_key(rig, holly, has_outline):
    leaf = replace(holly.leaf, flaws=(Flaw.BUSY_GROUND,)) if has_outline else None
    with rig.answerer() as answerer:
        answerer.answer(replace(holly, leaf=leaf, is_foliage=True), 1.0)
    [line] = rig.lines
    assert (line["reason"], bool(line["find"])) == ("busy_ground", has_outline)
    for size in ((240, 240), (1280, 720)):
        words = poster(rig.channel.state, None, size).info["words"]
        assert {"Hold a card behind one leaf", line["question"]["text"]} < set(words)


@pytest.mark.parametrize("size", [(240, 240), (320, 240), (480, 800), (1280, 720)])
def test_the_screen_says_what_parts_the_guesses(rig, size):
    guesses = Candidate("Acer platanoides", "", 0.5), Candidate("Platanus x hispanica", "", 0.4)
    belief = SimpleNamespace(best_question=lambda: Question("arrangement"), exclusions=tuple)
    found = Identification(Status.UNSURE, guesses, reason=Reason.CLOSE_CALL, belief=belief)
    words = words_on_poster(rig, found, size=size)
    assert "twig? | " in words
    assert "Leaves alternate | London Plane | Leaves opposite | Norway Maple" in words


@pytest.mark.parametrize(("size", "has_room"), [((320, 240), False), ((1280, 720), True)])
def test_a_question_with_many_answers_shows_them_all_or_none(rig, size, has_room):
    fruit = Question("fruit")
    belief = SimpleNamespace(best_question=lambda: fruit, exclusions=tuple)
    found = Identification(Status.UNSURE, reason=Reason.CLOSE_CALL, belief=belief)
    words = words_on_poster(rig, found, size=size)
    assert "Never taste it" in words
    assert {option.text in words for option in fruit.options[:-1]} == {has_room}


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("size", [(240, 240), (320, 240), (240, 320), (480, 320), (800, 480)])
def test_a_warning_is_never_cut_or_replaced(rig, language, size):
    kinds = {poison_warning(tree.name): tree.name for tree in all_trees()}
    with using(language):
        standing = {_("Finds are not being saved"), _("No guide to what is safe to eat")}
        for name in filter(poison_warning, kinds.values()):
            found = doubt(Reason.GENUS_ONLY, genus=name, genus_probability=0.9)
            answer = Answer(1, found, rig.library.flora)
            state = KioskState(TrayState.LEAF, answer, storage_fault="the card is full")
            drawn = "".join("".join(poster(state, None, size).info["words"]).split())
            assert all("".join(one.split()) in drawn for one in (*standing, poison_warning(name)))


@pytest.mark.parametrize("size", [(320, 240), (1280, 720)])
def test_a_phone_can_read_the_hotspot_off_the_screen(rig, size):
    hotspot = Hotspot("leafkey-1a2b", "correcthorse", "10.42.0.1", 8080)
    image = poster(KioskState(TrayState.EMPTY, hotspot=hotspot), rig.library.flora, size)
    large = cv2.resize(np.asarray(image), (1280, 1280 * size[1] // size[0]))
    assert set(cv2.QRCodeDetector().detectAndDecodeMulti(large)[1]) == {
        hotspot.join_text,
        hotspot.url,
    }
    assert hotspot.password in image.info["words"]


def words_on_poster(rig, found, tray=TrayState.LEAF, size=(1280, 720)):
    state = KioskState(tray, Answer(1, found, rig.library.flora))
    return " | ".join(poster(state, rig.library.flora, size).info["words"])


def doubt(reason, **more):
    candidates = (Candidate("Ilex aquifolium", "Holly", 0.92), Candidate("Quercus ilex", "", 0.06))
    return Identification(Status.UNSURE, candidates, reason=reason, **more)


@pytest.mark.parametrize(
    "reason", [Reason.UNKNOWN_SPECIES, Reason.CLOSE_CALL, Reason.CONIFER, *(f.reason for f in Flaw)]
)
def test_a_doubt_has_no_percentage_and_its_advice_suits_a_tray(rig, reason):
    flaws = tuple(flaw for flaw in Flaw if flaw.reason is reason)
    words = words_on_poster(rig, doubt(reason, flaws=flaws))
    assert not any(each in words for each in ("%", "closer", "focus", "flora", "Ilex", "Quercus"))
    assert ("Holly" in words) == (reason is Reason.CLOSE_CALL)


@pytest.mark.parametrize("size", [(240, 240), (320, 240), (960, 540)])
def test_a_genus_has_its_own_name_probability_and_warning(rig, size):
    yew = doubt(Reason.CONIFER, genus="Taxus", genus_probability=0.81)
    words = words_on_poster(rig, yew, size=size)
    assert all(each in words for each in ("conifer", "Yew", "81% sure", "oisonous"))
    assert "92%" not in words and "Holly" not in words


@pytest.mark.parametrize("language", languages())
def test_nothing_that_matters_is_cut_short_on_the_smallest_panel(rig, holly, language):
    named = rig.library.recogniser.identify_leaf(holly.leaf)
    reasons = (Reason.UNKNOWN_SPECIES, Reason.CLOSE_CALL, Reason.CONIFER, *(f.reason for f in Flaw))
    answers = [named, *(replace(named, status=Status.UNSURE, reason=each) for each in reasons)]
    states = [KioskState(TrayState.LEAF, Answer(1, each, rig.library.flora)) for each in answers]
    with using(language):
        for state in (*states, *map(KioskState, TrayState)):
            wanted = [prompt(state)]
            if state.answer:
                text = answer_text(state.answer)
                wanted += filter(None, (text.lead_in, text.headline, text.advice, text.poison))
            drawn = "".join(poster(state, None, (240, 240)).info["words"])
            assert [
                one for one in wanted if "".join(one.split()) not in "".join(drawn.split())
            ] == []


def test_an_answer_whose_leaf_has_gone_says_so(rig, holly):
    found = rig.library.recogniser.identify_leaf(holly.leaf)
    said = {tray: "The last leaf" in words_on_poster(rig, found, tray) for tray in TrayState}
    assert [tray for tray in TrayState if not said[tray]] == [TrayState.LEAF, TrayState.OBJECT]
    assert "Ilex" not in words_on_poster(rig, found, TrayState.OBJECT)


def test_an_unknown_species_is_said_to_be_one(rig, holly, monkeypatch):
    unknown = doubt(Reason.UNKNOWN_SPECIES)
    monkeypatch.setattr(rig.library.recogniser, "identify_leaf", lambda leaf: unknown)
    with rig.answerer() as answerer:
        answerer.answer(holly, 1.0)
    assert answer_text(rig.channel.state.answer).headline == "I may not know this one"
    assert [line["reason"] for line in rig.lines] == ["unknown_species"]


def test_a_leaf_is_answered_though_it_cannot_be_saved(rig, holly, tmp_path):
    with Journal(tmp_path / "full", quota_bytes=1) as rig.journal, rig.answerer() as answerer:
        answerer.answer(holly, 1.0)
    assert [(line["status"], line["find"]) for line in rig.lines] == [("identified", None)]
    assert "quota" in rig.channel.state.storage_fault


def test_an_answer_outlasts_its_leaf_but_not_for_ever(rig):
    film, shown = Film(rate=4), []

    def frames():
        leaf = Laid(drawn_sprite("Ginkgo biloba"))
        yield from chain(film.lay(leaf, Hand()), film.wait(1), film.take(Hand()))
        for seconds in (MEMORY_SECONDS - 2, 3):
            yield from film.wait(seconds)
            shown.append(rig.channel.state.answer is not None)

    with rig.answerer() as answerer:
        kiosk = Kiosk(Recording(frames()), answerer, rig.channel, rig.scale)
        kiosk.run(threading.Event(), Watchdog())
    assert shown == [True, False]


def test_a_missing_camera_is_announced_and_a_hung_one_ends_the_run(rig):
    states = iter([CameraState.MISSING, CameraState.STUCK])
    camera = SimpleNamespace()

    def read(timeout):
        camera.status = CameraStatus(state := next(states), f"it is {state}")

    camera.read, told = read, []
    watchdog = SimpleNamespace(pulse=lambda: None, status=told.append)
    with rig.answerer() as answerer, pytest.raises(HardwareError, match="it is stuck"):
        Kiosk(camera, answerer, rig.channel, rig.scale).run(threading.Event(), watchdog)
    assert rig.channel.state.fault == "it is stuck"
    assert "stuck" not in str(poster(rig.channel.state, None, (320, 240)).info["words"])
    assert told[-1] == "it is missing"


@pytest.fixture
def display(rig, monkeypatch):
    monkeypatch.setattr("leafkey.apps.kiosk.display.RETRY_SECONDS", 0.01)
    monkeypatch.setattr("leafkey.apps.kiosk.display.CLOSING_SECONDS", 120)
    return lambda open_screen: closing(PosterDisplay(open_screen, rig.channel, rig.library))


def test_a_screen_that_is_switched_on_late_is_used(rig, display, caplog):
    screen, opened, absences = MemoryScreen(), threading.Event(), iter(range(3))

    def open_screen():
        if next(absences, None) is not None:
            raise HardwareError("there is no /dev/fb0")
        opened.set()
        return screen

    with display(open_screen):
        assert opened.wait(120)
    assert screen.image == poster(KioskState(), None, screen.size)
    assert caplog.text.count("without a screen") == 1


def test_the_screen_offers_only_the_sites_species(rig, display):
    screen, flora = MemoryScreen(), rig.library.flora
    rig.library.set_site_species(["Ilex aquifolium"])
    rig.channel.post(tray=TrayState.EMPTY)
    with display(lambda: screen):
        pass
    assert screen.image == poster(rig.channel.state, flora, screen.size, site={"Ilex aquifolium"})
    assert screen.image != poster(rig.channel.state, flora, screen.size)


def test_a_screen_that_failed_is_tried_again_and_ends_on_the_latest_state(rig, display):
    failed = threading.Event()

    class Flaky(MemoryScreen):
        def show(self, image):
            if not failed.is_set():
                failed.set()
                raise HardwareError("loose cable")
            super().show(image)

    screen = Flaky()
    with display(lambda: screen):
        assert failed.wait(120)
        rig.channel.post(tray=TrayState.HAND)
    assert screen.image == poster(KioskState(TrayState.HAND), rig.library.flora, screen.size)


@pytest.mark.parametrize("size", [(160, 128), (240, 240), (320, 240), (480, 800), (1920, 1080)])
def test_every_poster_differs_and_keeps_within_its_margins(rig, holly, size):
    flora, found = rig.library.flora, rig.library.recogniser.identify_leaf(holly.leaf)
    wordy = replace(found.candidates[0], common_name="Wwwwwwwwww" * 6 + " of the west" * 5)
    answers = [
        found,
        replace(found, candidates=(wordy, *found.candidates[1:])),
        replace(found, status=Status.UNSURE, genus="Ilex", genus_probability=0.8),
        Identification(Status.NO_LEAF, message="no leaf found"),
    ]
    states = [KioskState(), KioskState(fault="no camera; " * 30), KioskState(TrayState.EMPTY)]
    states += [KioskState(TrayState.LEAF, Answer(1, each, flora)) for each in answers]
    images = [np.asarray(poster(each, flora, size, "http://leafkey.local/")) for each in states]
    assert len({image.tobytes() for image in images}) == len(states)
    for image in images:
        assert image.shape == (size[1], size[0], 3)
        assert (image[: size[1] // 2, [0, -1]] == 255).all()


def test_the_kiosk_never_claims_certainty():
    assert [percent(each) for each in (0, 0.004, 0.5, 0.999, 1)] == [
        "<1%",
        "<1%",
        "50%",
        "99%",
        "99%",
    ]
