"""The one pipeline that the command line, the handheld, the kiosk and the benchmark share."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from leafkey.botany.characters import checked_answers
from leafkey.botany.trees import tree_named
from leafkey.core.arrays import Picture
from leafkey.core.errors import NoLeafError, UsageError
from leafkey.core.reason import Reason
from leafkey.core.regions import checked_region
from leafkey.recognition.belief import BeliefModel, Evidence
from leafkey.recognition.flora.files import read_flora
from leafkey.recognition.flora.flora import Flora
from leafkey.recognition.identification import Identification, Status
from leafkey.recognition.methods.method import Classifier, Method, corrupt_flora_error
from leafkey.recognition.methods.registry import DEEP
from leafkey.recognition.verdict import decide
from leafkey.vision.descriptors.description import Description, Subject, describe
from leafkey.vision.leaf import DOUBTFUL_OUTLINE, Flaw, Leaf
from leafkey.vision.measuring import find_leaf_to_scale
from leafkey.vision.segmentation.finder import LeafMap

KEY = "key"
"""The `method` of an answer that no picture had a part in."""
_NO_WHOLE_LEAF = DOUBTFUL_OUTLINE | {Flaw.CUT_OFF}


class Recogniser:
    """A recogniser of trees, from one flora's leaves and the key's answers. Threads may share one.

    `method` defaults to the flora's best. `only` is the species of one site, and `region` makes
    its common trees likelier. `card_scale` is a measuring card's true size over its nominal size.

    >>> recogniser = leafkey.Recogniser(region="nordic")
    >>> leaves = [recogniser.identify(leafkey.read_picture("maple.jpg"))]
    >>> answer = recogniser.refine(recogniser.combine(leaves), {"arrangement": "opposite"})
    >>> answer.candidates[0].species
    'Acer platanoides'
    """

    def __init__(
        self,
        flora: Flora | None = None,
        method: str | None = None,
        only: Collection[str] | None = None,
        region: str | None = None,
        card_scale: float = 1.0,
    ) -> None:
        if isinstance(only, str):
            raise UsageError(f"`only` is a collection of names; write [{only!r}]")
        if not isinstance(flora, Flora | None):
            raise UsageError(f"give a Flora, such as load_flora({flora!r})")
        self.flora = flora or read_flora()
        self.method = method or self.flora.methods[0]
        self.only = None if only is None else tuple(only)
        self.region, self.card_scale = checked_region(region), card_scale
        self._classifier = open_classifier(self.flora, self.method)
        self._method = open_method(self.flora, self.method)
        self.beliefs = BeliefModel(self.flora, self.method, self._listed_names(), self.region)

    def _listed_names(self) -> list[str]:
        """Returns the flora's names for `only`. An upgrade may have renamed a taught species."""
        held = {species.name for species in self.flora.species}
        if held.issuperset(names := list(self.only or ())):
            return names
        from leafkey.botany.tree_lookup import match  # It would slow every start.

        meant = (match(name, self.flora.species) or tree_named(name) for name in names)
        return [one.name if one else name for name, one in zip(names, meant, strict=True)]

    def identify(
        self, picture: Picture, top: int = 5, *, found: LeafMap | None = None
    ) -> Identification:
        """Returns the answer for one picture, with its `top` likeliest species.

        `picture` is as `read_picture` or OpenCV gives it. No leaf is a status, not an error.
        `found` spares a run of the leaf finder: it is `map_leaves` of this picture, at any size.
        """
        picture, started = as_colour(picture), time.perf_counter()
        try:
            if not self._method.needs_leaf:
                return self._identify(Subject(picture), top, started)
            leaf = find_leaf_to_scale(picture, self.card_scale, found=found)
            return self._identify(Subject.from_leaf(leaf), top, started)
        except NoLeafError as error:
            return self._no_leaf(error, started)

    def identify_leaf(self, leaf: Leaf, top: int = 5) -> Identification:
        """Does as `identify`, for a leaf that has already been found in its picture."""
        started = time.perf_counter()
        try:
            return self._identify(Subject.from_leaf(leaf), top, started)
        except NoLeafError as error:
            return self._no_leaf(error, started)

    def classify(self, description: Description, top: int = 5) -> Identification:
        """Returns the answer for a sound leaf that has already been described."""
        evidence = Evidence(None, None, *self._classifier(description))
        return decide(self.beliefs.weigh(evidence, (), {}), self.method, top)

    def _identify(self, subject: Subject, top: int, started: float) -> Identification:
        segmented = time.perf_counter()
        description = describe(subject, self._method.descriptors)
        leaf = subject.leaf if self._method.needs_leaf else None
        margin, flaws = (subject.margin, leaf.flaws) if leaf else (None, _plain_flaws(subject))
        described = time.perf_counter()
        scores = self._classifier(description)
        if len(scores.species) != len(self.flora.species) or np.isnan(scores.species.sum()):
            raise corrupt_flora_error(f"method {self.method}")
        evidence = Evidence(leaf, margin, *scores, length_cm=_length_cm(leaf))
        timing = {"segment": (segmented - started) * 1e3, "describe": (described - segmented) * 1e3}
        answer = decide(self.beliefs.weigh(evidence, flaws, {}), self.method, top, timing)
        timing["classify"] = (time.perf_counter() - described) * 1e3
        return answer

    def _no_leaf(self, error: NoLeafError, started: float) -> Identification:
        timing = {"segment": (time.perf_counter() - started) * 1e3, "describe": 0, "classify": 0}
        return Identification(
            Status.NO_LEAF,
            message=str(error),
            method=self.method,
            timing_ms=timing,
            reason=Reason.NO_LEAF,
        )

    def refine(
        self, identification: Identification | None, answers: Mapping[str, str], top: int = 5
    ) -> Identification:
        """Returns a new answer, from a picture's and all the answers to the key so far.

        `answers` are states by character, such as `{"fruit": "acorn"}`, and replace any that
        `identification` had. With no picture, or one that held no leaf, they decide alone.
        """
        if not isinstance(identification, Identification | None):
            raise UsageError("give the Identification that `identify` returned, or None")
        checked = checked_answers(answers)
        if not (identification and identification.evidence):
            timing = identification.timing_ms if identification else None
            return decide(self.beliefs.weigh(None, (), checked), KEY, top, timing)
        self._require_own([identification.evidence])
        belief = self.beliefs.weigh(identification.evidence, identification.flaws, checked)
        return decide(belief, identification.method, top, identification.timing_ms)

    def combine(self, identifications: Sequence[Identification], top: int = 5) -> Identification:
        """Returns one answer from several leaves of one tree, each identified by this recogniser.

        Its outline and flaws are those of the leaf that best fits the first candidate.
        """
        if not identifications:
            raise UsageError("there are no leaves to combine")
        leaves = usable_answers(identifications)
        if not leaves:
            return identifications[0]
        evidence = [each.evidence for each in leaves if each.evidence]
        self._require_own(evidence)
        timing = {
            stage: sum(each.timing_ms.get(stage, 0) for each in identifications)
            for stage in leaves[0].timing_ms
        }
        together = self.beliefs.pooled(evidence)
        best = decide(self.beliefs.weigh(together, (), {}), self.method, 1).candidates[0]
        # A leaf that was not traced has no traits to show, however well it fits.
        first = self.flora.index(best.species)
        fits = [(each.leaf is not None, each.scores[first]) for each in evidence]
        clearest = fits.index(max(fits))
        together = replace(together, leaf=evidence[clearest].leaf, margin=evidence[clearest].margin)
        belief = self.beliefs.weigh(together, leaves[clearest].flaws, {})
        # A second opinion's name holds the first's, and is credited if any leaf had one.
        return decide(belief, max((each.method for each in leaves), key=len), top, timing)

    def _require_own(self, evidence: Sequence[Evidence]) -> None:
        if not all(map(self.beliefs.can_weigh, evidence)):
            raise UsageError(
                "that was identified with another flora or method; identify the picture again"
            )


def usable_answers(identifications: Sequence[Identification]) -> list[Identification]:
    """Returns the answers that `combine` uses: a flawed one counts only if there is no better.

    One that seems to be no leaf is the worst of all.
    """
    answers = [each for each in identifications if each.evidence]
    leaves = [each for each in answers if Flaw.NOT_A_LEAF not in each.flaws]
    return [each for each in leaves if not each.flaws] or leaves or answers


def open_method(flora: Flora, method: str) -> Method:
    """Returns a method with its descriptors as the flora, or its head for `deep`, was trained."""
    if method != DEEP:
        return flora.method(method)
    from leafkey.recognition.deep.heads import require_head  # It would slow every start.

    return require_head(flora).method(method)


def open_classifier(flora: Flora, method: str) -> Classifier:
    """Returns the function that scores a description made with the descriptors of `open_method`."""
    if method != DEEP:
        return flora.method(method).load(flora.arrays)
    from leafkey.recognition.deep.heads import deep_classifier  # It would slow every start.

    return deep_classifier(flora)


def as_colour(picture: Picture) -> Picture:
    """Returns a grey or colour picture as contiguous BGR bytes, or raises `UsageError`."""
    if isinstance(picture, np.ndarray) and picture.dtype == np.uint8 and picture.size:
        if picture.ndim == 2:
            return cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)
        if picture.shape[2:] == (3,):
            return np.ascontiguousarray(picture)
    raise UsageError("a picture must be height x width x 3 bytes; get one from read_picture(path)")


def _length_cm(leaf: Leaf | None) -> float | None:
    if leaf and leaf.mm_per_pixel and _NO_WHOLE_LEAF.isdisjoint(leaf.flaws):
        return leaf.length * leaf.mm_per_pixel / 10
    return None


def _plain_flaws(subject: Subject) -> tuple[Flaw, ...]:
    """Returns the flaws of any leaf that a method of whole pictures found on a plain ground."""
    leaf = vars(subject).get("leaf")
    return (
        leaf.flaws if leaf and leaf.on_plain_ground and Flaw.BUSY_GROUND not in leaf.flaws else ()
    )
