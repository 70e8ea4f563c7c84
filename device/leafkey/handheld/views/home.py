"""The viewfinder that names leaves: where the device starts, and always comes back to."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from leafkey.arrays import Picture
from leafkey.errors import LeafkeyError
from leafkey.explain.drawing import typical_leaf_image
from leafkey.handheld.kit import Kit
from leafkey.handheld.screens.aiming import GUESS_SIZE, Aiming, Guess
from leafkey.handheld.screens.frame import Keys
from leafkey.handheld.sighting import Sighting
from leafkey.handheld.views.finds import open_finds
from leafkey.handheld.views.menu import MainMenu
from leafkey.handheld.views.result import Result, identify
from leafkey.handheld.views.view import Destination
from leafkey.handheld.views.viewfinder import Viewfinder
from leafkey.handheld.workers import Lane

# Often enough to feel live, and seldom enough to be read and to spare the battery.
GUESS_SECONDS = 0.4


class Identifying(Viewfinder):
    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._guess: Guess | None = None
        self._guessing: Future[Guess | None] | None = None
        self._asked_about: Sighting | None = None
        self._answered = False

    def keys(self) -> Keys:
        return Keys(up="Finds", down="Menu", ok="Identify")

    def aiming(self, screen: Aiming) -> Aiming:
        return replace(screen, guess=self._guess)

    def take(self, picture: Picture) -> Destination:
        return identify(self.kit, picture, None, lambda found: Result(self.kit, found))

    def move(self, step: int) -> Destination:
        return open_finds(self.kit) if step < 0 else MainMenu(self.kit)

    def back(self) -> Destination:
        return None

    def consider(self) -> None:
        seen, last = self.sighting, self._asked_about
        if not seen or not seen.has_leaf or seen.flaws:
            self._forget_guess()
        elif self._guessing:
            if self._guessing.done():
                guessed, self._guessing = self._guessing, None
                self._guess, self._answered = guessed.result(), True
        elif not last or (
            seen.frame.picture is not last.frame.picture
            and seen.frame.time - last.frame.time >= GUESS_SECONDS
        ):
            self._asked_about = seen
            work = partial(_guess, self.kit, seen.frame.picture)
            self._guessing = self.kit.workers.submit(Lane.GUESSES, work)

    def wants_frame(self) -> bool:
        # A recording waits for the guess, so that it plays alike on any machine.
        return self.kit.camera.live or not self._guessing

    def may_restart(self) -> bool:
        return True

    def leave(self) -> None:
        super().leave()
        self._forget_guess()

    @property
    def settled(self) -> bool:
        return super().settled and (self._answered or not self._asked_about)

    def _forget_guess(self) -> None:
        if self._guessing:
            self._guessing.cancel()
        self._guess = self._guessing = self._asked_about = None
        self._answered = False


def _guess(kit: Kit, picture: Picture) -> Guess | None:
    try:
        recogniser = kit.shelf.recogniser
    except LeafkeyError:
        return None  # The vitals say why, and the viewfinder stays usable.
    # Begun now, so that it is ready when the leaf is taken.
    kit.second_opinion(recogniser)
    if not (candidates := recogniser.identify(picture).candidates):
        return None
    best = candidates[0]
    drawing = typical_leaf_image(recogniser.flora, best.species, kit.display.pixels(GUESS_SIZE))
    return Guess(best.common_name or best.species, best.probability, drawing)
