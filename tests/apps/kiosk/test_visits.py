"""Whole visits on film: what the kiosk shows after each step, and what it has saved."""

from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from leafkey.apps.demo.samples import door_key
from leafkey.apps.kiosk.answerer import Answerer
from leafkey.apps.kiosk.loop import Kiosk
from leafkey.apps.kiosk.scale import TrayScale
from leafkey.apps.kiosk.state import StateChannel
from leafkey.apps.kiosk.watcher import TrayState
from leafkey.apps.kiosk.wording import answer_text, notice
from leafkey.core.position import Position
from leafkey.core.process import Watchdog
from leafkey.hardware.camera import CameraState, CameraStatus
from leafkey.hardware.clock import FixedClock
from leafkey.presentation.measuring_card import card_file
from leafkey.specimens import draw_specimen
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary
from leafkey.vision.segmentation.segment import find_leaf
from tests.apps.kiosk.film import Film, Hand, Laid, drawn_sprite, lift, ticket

HOLLY, OAK, BIRCH = "Ilex aquifolium", "Quercus petraea", "Betula pendula"
SITE = Position(51.478, -0.296)


class Visit:
    """A kiosk whose camera plays what `see` is given. A frame of None is a camera fault."""

    def __init__(self, answerer, channel, scale):
        self._camera, self.channel = SimpleNamespace(), channel
        self._kiosk = Kiosk(self._camera, answerer, channel, scale)

    def see(self, *actions):
        """The first candidate on show afterwards, and the tray's state."""
        frames = chain(*actions)

        def read(timeout):
            frame = next(frames, False)
            state = CameraState.ENDED if frame is False else CameraState.MISSING
            self._camera.status = CameraStatus(state, "check the cable")
            return frame

        self._camera.read = read
        self._kiosk.run(SimpleNamespace(is_set=bool), Watchdog())
        state = self.channel.state
        return state.answer and state.answer.identification.candidates[0].species, state.tray


@pytest.fixture
def rig(tmp_path, drawn_flora_file):
    library, lines = FloraLibrary(tmp_path, drawn_flora_file), []

    @contextmanager
    def running():
        channel, clock = StateChannel(), FixedClock(datetime(2026, 5, 1, tzinfo=UTC))
        answerer = Answerer(library, journal, clock, channel, lines.append, position=SITE)
        with closing(answerer):
            yield Visit(answerer, channel, TrayScale(tmp_path))

    with Journal(tmp_path) as journal:
        yield SimpleNamespace(running=running, journal=journal, library=library, lines=lines)


@pytest.fixture
def film():
    return Film(size=(640, 480), rate=3)


def lay(film, species, seed=0, **place):
    leaf = Laid(drawn_sprite(species, seed), **place)
    return chain(film.wait(0.3), film.lay(leaf, Hand()), film.wait(1))


def test_the_answer_is_always_about_what_lies_on_the_tray(rig, film):
    with rig.running() as visit:
        visit.see(film.wait(1.5))
        assert visit.see(lay(film, HOLLY, x=0.26, size=0.6)) == (HOLLY, TrayState.LEAF)
        assert visit.see(lay(film, OAK, x=0.73, size=0.6)) == (OAK, TrayState.LEAF)
        assert visit.see(film.take(Hand()), film.wait(1)) == (HOLLY, TrayState.LEAF)
        in_its_place = replace(film.leaves[0], sprite=ticket(), size=0.45)
        assert visit.see(film.swap(in_its_place, Hand()), film.wait(1)) == (None, TrayState.OBJECT)
    assert [find.position for find in rig.journal.finds()] == [SITE, SITE]
    assert "51.478" not in str(rig.lines)


def test_an_answer_returns_after_a_fault_darkness_or_a_lift_and_is_saved_once(rig, film):
    with rig.running() as visit:
        visit.see(lay(film, HOLLY))
        assert visit.see([None]) == (None, None)
        film.count += 3 * film.rate
        assert visit.see(film.wait(0.3)) == (HOLLY, TrayState.LEAF)

        film.lamp = np.full(3, 0.02)
        visit.see(film.wait(0.3))
        film.count += 3600 * film.rate
        assert visit.see(film.wait(0.3)) == (None, TrayState.DARK)
        film.lamp = np.ones(3)
        assert visit.see(film.wait(1)) == (HOLLY, TrayState.LEAF)

        assert visit.see(film.take(Hand()), film.wait(1)) == (HOLLY, TrayState.EMPTY)
        assert visit.see(lay(film, HOLLY, angle=200)) == (HOLLY, TrayState.LEAF)
    assert (len(rig.lines), rig.journal.usage().finds) == (1, 1)


def test_a_restart_saves_the_leaf_on_the_tray_only_if_it_is_another(rig, film):
    for seed in (0, 0, 1):
        film.leaves = [Laid(drawn_sprite(HOLLY, seed))]
        with rig.running() as visit:
            assert visit.see(film.wait(1)) == (HOLLY, TrayState.LEAF)
    assert [line["find"] for line in rig.lines] == [1, 1, 2]


def test_a_restart_with_two_leaves_down_saves_neither_again(rig, film):
    for _ in range(2):
        film.leaves = [
            Laid(drawn_sprite(HOLLY), x=0.24, size=0.5),
            Laid(drawn_sprite(OAK), x=0.72, size=0.7),
        ]
        with rig.running() as visit:
            assert visit.see(film.wait(1))[0] == OAK
            assert visit.see(film.take(Hand()), film.wait(1))[0] == HOLLY
    assert [line["find"] for line in rig.lines] == [1, 2, 1, 2]


def test_two_leaves_shown_in_turn_are_saved_once_each(rig, film):
    with rig.running() as visit:
        for species, angle in ((HOLLY, 0), (BIRCH, 40), (HOLLY, 130), (BIRCH, 250)):
            assert visit.see(lay(film, species, angle=angle))[0] == species
            visit.see(film.take(Hand()))
    assert (len(rig.lines), rig.journal.usage().finds) == (2, 2)


def test_a_leaf_that_is_slid_into_view_as_asked_gets_a_new_answer(rig, film):
    with rig.running() as visit:
        visit.see(lay(film, OAK, x=0.9, angle=0), film.wait(1))
        visit.see(film.nudge(Hand(), x=-0.3, angle=0), film.wait(1))
    assert [line.get("flaws") for line in rig.lines] == [["cut_off"], None]


def test_a_key_is_remarked_on_whatever_lay_there_before(rig, film):
    key = Laid(lift(door_key()), size=0.5)
    with rig.running() as visit:
        visit.see(film.wait(1.5), film.lay(Laid(ticket()), Hand()), film.wait(13))
        holly = Laid(drawn_sprite(HOLLY))
        assert visit.see(film.swap(holly, Hand()), film.wait(2)) == (HOLLY, TrayState.LEAF)
        assert visit.channel.state.answer.outline[0].picture[200:280, 280:360].max() < 200
        visit.see(film.swap(key, Hand()), film.wait(1))
        assert notice(visit.channel.state)[0] == "That is not a leaf"


def test_a_bottle_that_reaches_the_edge_is_no_leaf(rig, film):
    bottle = np.zeros((400, 400, 4), np.uint8)
    bottle[130:, 140:260] = bottle[:130, 180:220] = (190, 110, 30, 255)
    with rig.running() as visit:
        visit.see(film.wait(1), lay(film, HOLLY))
        upright = Laid(bottle, y=0.7, angle=0, size=0.9)
        assert visit.see(film.swap(upright, Hand()), film.wait(3)) == (None, TrayState.OBJECT)


def test_the_card_gives_the_tray_a_scale_that_outlasts_a_restart(rig, film):
    page = cv2.imdecode(np.frombuffer(card_file("png", "a4"), np.uint8), cv2.IMREAD_COLOR)
    sprite = np.zeros((len(page), len(page), 4), np.uint8)
    sprite[:, : page.shape[1]] = cv2.cvtColor(page, cv2.COLOR_BGR2BGRA)
    with rig.running() as visit:
        visit.see(film.wait(1), film.lay(Laid(sprite, 0.5, 0.35, 90, 1.1), Hand()), film.wait(3))
        assert notice(visit.channel.state)[0] == "The tray is measured"
    film.leaves = [Laid(drawn_sprite(HOLLY))]
    with rig.running() as visit:
        assert visit.see(film.wait(1))[0] == HOLLY
        assert answer_text(visit.channel.state.answer).length.endswith("cm long")
    pixels = find_leaf(next(film.wait(0)).picture).length
    [line] = rig.lines
    assert line["measurements"]["length_mm"] == pytest.approx(pixels * 297 / (1.1 * 480), rel=0.04)


def test_the_answer_on_show_takes_a_species_new_name(rig, film):
    rig.library.teach("Gate tree", [draw_specimen(HOLLY, seed).picture for seed in (1, 2)])
    rig.library.set_site_species(["Gate tree"])
    with rig.running() as visit:
        assert visit.see(lay(film, HOLLY), film.take(Hand()), film.wait(0.3))[0] == "Gate tree"
        rig.library.rename("Gate tree", "Ilex perado")
        assert visit.see(film.wait(0.3))[0] == "Ilex perado"
    assert len(rig.lines) == 1
