"""The leaves of one tree, the answers to the key, and what the recogniser makes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from PIL import Image

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.preview import Preview, close_up
from leafkey.apps.handheld.screens.answer import PHOTO_SIZE
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.verdicts import first_name, safe_genus, without_false_guesses
from leafkey.botany.trees import genus_of
from leafkey.core.arrays import Picture
from leafkey.core.errors import NoLeafError
from leafkey.core.language import _
from leafkey.hardware.clock import Moment
from leafkey.recognition.identification import Identification, Status
from leafkey.recognition.recogniser import Recogniser
from leafkey.recognition.repeats import Fingerprint, earlier_match
from leafkey.recognition.second_opinion import SecondOpinion
from leafkey.storage.journal import Find, Position
from leafkey.vision.leaf import Flaw

# Every picture is held in memory until the find is saved.
MAX_LEAVES = 5


@dataclass(frozen=True, eq=False)
class Shot:
    """One picture, with when and where it was taken and what the recogniser made of it."""

    picture: Picture
    photo: Image.Image
    """The leaf alone, small enough for the screen."""
    fingerprint: Fingerprint
    moment: Moment
    position: Position | None
    quick: Identification
    second: Identification | None = None
    """The second opinion, once it has been asked. It is `quick` itself if that adds nothing."""

    @property
    def answer(self) -> Identification:
        """The better of the two answers."""
        return self.second or self.quick

    @property
    def is_good(self) -> bool:
        """Whether it shows a flawless leaf. Only a first shot may not, and the next replaces it."""
        return self.quick.status is not Status.NO_LEAF and not self.quick.flaws


@dataclass(frozen=True, eq=False)
class Examination:
    """The pictures of one tree, the answers to the key, and their verdict, until they are saved."""

    recogniser: Recogniser
    shots: tuple[Shot, ...]
    """The pictures, of which there are none when the key is used alone."""
    answers: Mapping[str, str]
    """The state that the user gave for each character, in the order of asking."""
    seen: Identification | None
    """The answer from the pictures alone."""
    identification: Identification

    @classmethod
    def of(
        cls, recogniser: Recogniser, shots: Sequence[Shot], answers: Mapping[str, str]
    ) -> "Examination":
        """The examination of these pictures, pooled, with these answers."""
        seen = recogniser.combine([shot.answer for shot in shots]) if shots else None
        return cls(recogniser, tuple(shots), answers, seen, _verdict(recogniser, seen, answers))

    @property
    def is_blank(self) -> bool:
        """Whether it has neither a leaf nor an answer, and so nothing to show or to save."""
        return not self.answers and (self.seen is None or self.seen.status is Status.NO_LEAF)

    @property
    def is_reconsidered(self) -> bool:
        """Whether the second opinion has had its say on every leaf."""
        return all(shot.second for shot in self.shots)

    def answered(self, answers: Mapping[str, str]) -> "Examination":
        """The examination of the same pictures with other answers, in one classification's time."""
        verdict = _verdict(self.recogniser, self.seen, answers)
        return replace(self, answers=answers, identification=verdict)

    def reconsidered(self, second: SecondOpinion) -> "Examination":
        """The same examination with the second opinion of each leaf."""
        shots = [
            replace(shot, second=shot.second or second.reconsider(shot.picture, shot.quick))
            for shot in self.shots
        ]
        return Examination.of(self.recogniser, shots, self.answers)

    def disagrees_with(self, shot: Shot) -> bool:
        """Whether a new leaf is plainly of another tree."""
        if not (self.shots or first_name(self.identification)):
            return False
        # Its quick answer may only be repeating a mistake that the key or a second opinion mended.
        answers = [self.identification, *(each.quick for each in self.shots)]
        return all(disagree(shot.answer, answer) for answer in answers)

    def without(self, shot: Shot) -> "Examination":
        """The examination of all the other leaves."""
        others = [each for each in self.shots if each is not shot]
        return Examination.of(self.recogniser, others, self.answers)

    def save(self, context: AppContext, name: Name | None = None) -> Find:
        """Stores it as a find. With a name, that is the user's word: confirmed or corrected."""
        flora = self.recogniser.flora
        moment = self.shots[-1].moment if self.shots else context.clock.now()
        positions = [shot.position for shot in reversed(self.shots)] or [context.locator.fix]
        return context.journal.save(
            self.identification,
            [shot.picture for shot in self.shots],
            flora_name=flora.name,
            flora_identity=flora.identity,
            time=moment.time,
            time_trusted=moment.trusted,
            position=next(filter(None, positions), None),
            species=name.scientific if name else "",
            common_name=name.english if name else "",
        )


def examine(context: AppContext, seen: Preview, earlier: Examination | None = None) -> Examination:
    """Identifies the leaf in a frame, together with any earlier ones.

    A first picture with no leaf gives a blank examination, from which the key can start. A later
    one raises `NoLeafError`, as does one that is not fit to join the others.
    """
    picture, moment, position = seen.frame.picture, context.clock.now(), context.locator.fix
    # Scores from two floras cannot be combined, and the owner's pages may have changed it since.
    recogniser = earlier.recogniser if earlier else context.library.recogniser
    quick = recogniser.identify(picture, found=seen.found)
    fingerprint = Fingerprint.of(picture, quick.evidence.leaf if quick.evidence else None)
    photo = close_up(picture, context.display.pixels(PHOTO_SIZE), seen)
    shot = Shot(picture, photo, fingerprint, moment, position, quick)
    if not earlier:
        return Examination.of(recogniser, [shot], {})
    if quick.status is Status.NO_LEAF:
        raise NoLeafError(quick.message)
    kept = [each for each in earlier.shots if each.is_good]
    refuse_unfit(quick.flaws, fingerprint, [each.fingerprint for each in kept])
    return Examination.of(recogniser, [*kept, shot], earlier.answers)


def refuse_unfit(
    flaws: Sequence[Flaw], fingerprint: Fingerprint, earlier: Sequence[Fingerprint]
) -> None:
    """Raises `NoLeafError`, with what to do, for a flawed picture or a repeated leaf."""
    if flaws:
        flaw = Flaw.NOT_A_LEAF if Flaw.NOT_A_LEAF in flaws else flaws[0]
        raise NoLeafError(_("Not added. {advice}").format(advice=flaw.reason.message()))
    if (same := earlier_match(fingerprint, earlier)) is not None:
        text = _("Not added: this is leaf {number} again. Pick another leaf")
        raise NoLeafError(text.format(number=same + 1))


def disagree(one: Identification, other: Identification) -> bool:
    """Whether two answers plainly belong to different trees.

    They do if each is sure of its own genus, or if one is and the other has no candidate in it.
    """
    first, second = safe_genus(one), safe_genus(other)
    if first and second:
        return first != second
    sure, doubting = (first, other) if first else (second, one)
    genera = (genus_of(each.species) for each in doubting.candidates)
    offered = {each.species for each in doubting.candidates} | {
        tree.name for tree in genera if tree
    }
    return bool(sure) and sure not in offered


def _verdict(
    recogniser: Recogniser, seen: Identification | None, answers: Mapping[str, str]
) -> Identification:
    verdict = without_false_guesses(recogniser.refine(seen, answers))
    verdict.question, verdict.measurements  # noqa: B018 (worked out now, and not while drawing)
    return verdict
