"""The viewfinder that names leaves: where the device starts, and always comes back to."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.examination import Examination, examine
from leafkey.apps.handheld.preview import Preview
from leafkey.apps.handheld.screens.aiming import GUESS_SIZE, Aiming, Guess
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.verdicts import doubt, name_of
from leafkey.apps.handheld.views.finds import open_finds
from leafkey.apps.handheld.views.menu import MainMenu
from leafkey.apps.handheld.views.result import Result
from leafkey.apps.handheld.views.view import Destination, Task
from leafkey.apps.handheld.views.viewfinder import Viewfinder
from leafkey.apps.handheld.workers import Lane
from leafkey.core.errors import LeafkeyError
from leafkey.core.language import _, default_language
from leafkey.presentation.explain.drawing import typical_leaf_image
from leafkey.presentation.wording import sentence
from leafkey.recognition.identification import Status

# Often enough to feel live, and seldom enough to be read and to spare the battery.
GUESS_SECONDS = 0.4


class Identifying(Viewfinder):
    """The viewfinder with a live guess at the leaf in view. OK identifies it."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._guess: Guess | None = None
        self._guessing: Future[Guess | None] | None = None
        self._asked_about: Preview | None = None
        self._answered = False
        self._language = default_language()
        self._leafless: Examination | None = None
        """The last picture that was taken, if it had no leaf and none has come into view since."""

    def keys(self) -> Keys:
        return Keys(up=_("Key") if self._leafless else _("Finds"), down=_("Menu"), ok=_("Identify"))

    def aiming(self, screen: Aiming) -> Aiming:
        reading = self.context.monitor.reading
        badges = [(Icon.FLAG, reading.survey.name, Tone.GOOD)] if reading and reading.survey else []
        if self.context.pages.hotspot:
            badges.append((Icon.WIFI, _("Wi-Fi hotspot"), Tone.GOOD))
        return replace(screen, guess=self._guess, badges=(*badges, *screen.badges))

    def take(self, seen: Preview) -> Destination:
        return Task(_("Identifying"), partial(examine, self.context, seen), self._show)

    def move(self, step: int) -> Destination:
        if step > 0:
            return MainMenu(self.context)
        return Result(self.context, self._leafless) if self._leafless else open_finds(self.context)

    def back(self) -> Destination:
        self._leafless = None
        return None

    def _show(self, found: Examination) -> Destination:
        """Opens the answer. With no leaf, the viewfinder stays ready, and offers the key."""
        if not found.is_blank:
            return Result(self.context, found)
        self._leafless, refusal = found, sentence(found.shots[0].quick.message)
        offer = _("Or press up for the key.")
        self.context.notices.say(f"{refusal} {offer}", Tone.DOUBT)
        return None

    def consider(self) -> None:
        seen, last = self.preview, self._asked_about
        if seen and seen.has_leaf and not seen.flaws:
            self._leafless = None
        if self._language != default_language():
            self._language = default_language()
            self._forget_guess()
        elif not seen or not seen.has_leaf or seen.flaws or (last and seen.has_jumped_from(last)):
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
            work = partial(_guess, self.context, seen)
            self._guessing = self.context.workers.submit(Lane.GUESSES, work)

    def wants_frame(self) -> bool:
        # A recording waits for the guess, so that it plays alike on any machine.
        return self.context.camera.live or not self._guessing

    def may_restart(self) -> bool:
        return True

    def leave(self) -> None:
        super().leave()
        self._leafless = None
        self._forget_guess()

    @property
    def settled(self) -> bool:
        return super().settled and (self._answered or not self._asked_about)

    def _forget_guess(self) -> None:
        if self._guessing:
            self._guessing.cancel()
        self._guess = self._guessing = self._asked_about = None
        self._answered = False


def _guess(context: AppContext, seen: Preview) -> Guess | None:
    try:
        recogniser = context.library.recogniser
    except LeafkeyError:
        return None  # The monitor says why, and the viewfinder stays usable.
    # Begun now, so that it is ready when the leaf is taken.
    context.second_opinion(recogniser)
    answer = recogniser.identify(seen.frame.picture, found=seen.found)
    if answer.status is Status.IDENTIFIED:
        best, size = answer.candidates[0], context.display.pixels(GUESS_SIZE)
        drawing = typical_leaf_image(recogniser.flora, best.species, size)
        return Guess(str(name_of(best, guessed=True)), best.probability, drawing)
    if answer.genus:
        return Guess(str(Name(answer.genus, guessed=True)), answer.genus_probability)
    if answer.flaws:
        return Guess(answer.flaws[0].reason.message())
    return Guess(doubt(answer)) if answer.candidates else None
