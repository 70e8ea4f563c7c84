"""The second opinion: the scores of `deep`, as one more term of a quick answer's evidence."""

import logging
from dataclasses import replace

import numpy as np

from leafkey.core.arrays import Floats, Integers, Picture
from leafkey.core.errors import FloraError, NoLeafError
from leafkey.recognition.belief import Evidence
from leafkey.recognition.deep.network import DeepError, is_fetched, lies_alone
from leafkey.recognition.identification import Identification
from leafkey.recognition.methods.fused_model import known_in_outline_only
from leafkey.recognition.methods.registry import DEEP
from leafkey.recognition.recogniser import Recogniser, open_classifier, open_method
from leafkey.recognition.verdict import decide
from leafkey.vision.descriptors.description import Subject, describe
from leafkey.vision.leaf import DOUBTFUL_OUTLINE

log = logging.getLogger(__name__)

BOTH = "fused+deep"


def with_deep_term(quick: Evidence, deep: Floats, weight: float, unseen: Integers) -> Evidence:
    """Returns the evidence with the network's log-likelihoods, which only reorder the species.

    Whether the flora has the tree at all stays as it was. So does the share of each `unseen`
    species, which the network was shown only as silhouettes.
    """
    seen, scores = ~unseen, quick.scores.copy()
    both = (1 - weight) * scores[seen] + weight * deep[seen]
    scores[seen] = both + np.logaddexp.reduce(scores[seen]) - np.logaddexp.reduce(both)
    return replace(quick, scores=scores)


class SecondOpinion:
    """The network, beside a recogniser of `fused`. It never clears a picture's flaw."""

    def __init__(self, first: Recogniser) -> None:
        self._first, flora = first, first.flora
        self._classifier = open_classifier(flora, DEEP)
        self._descriptors = open_method(flora, DEEP).descriptors
        self._unseen = known_in_outline_only(flora.arrays, len(flora.species))

    def reconsider(self, picture: Picture, quick: Identification, top: int = 5) -> Identification:
        """Returns the answer by both methods, or `quick` itself where the network does not help.

        For foliage, whose outline says little, the network alone ranks the candidates.
        """
        evidence, beliefs = quick.evidence, self._first.beliefs
        if not (evidence and evidence.leaf):
            return quick
        is_doubtful = not DOUBTFUL_OUTLINE.isdisjoint(quick.flaws)
        if not (is_doubtful or (beliefs.limits.deep_weight and lies_alone(evidence.leaf))):
            return quick
        try:
            deep = self._classifier(describe(Subject.from_leaf(evidence.leaf), self._descriptors))
        except NoLeafError:
            return quick
        if is_doubtful:
            anything = np.zeros_like(evidence.unknown_kinds)
            evidence = Evidence(
                evidence.leaf, evidence.margin, *deep._replace(unknown_kinds=anything)
            )
        else:
            weight = beliefs.limits.deep_weight
            evidence = with_deep_term(evidence, deep.species, weight, self._unseen)
        belief = beliefs.weigh(evidence, quick.flaws, {})
        return decide(belief, DEEP if is_doubtful else BOTH, top, quick.timing_ms)


def second_opinion(first: Recogniser) -> SecondOpinion | None:
    """Returns a recogniser's second opinion, or None if `deep` is not installed or has no head.

    A fault is logged, and the first opinion then stands alone.
    """
    if first.method != "fused" or not is_fetched():
        return None
    from leafkey.recognition.deep.heads import find_head  # It would slow every start.

    try:
        return SecondOpinion(first) if find_head(first.flora) else None
    except (DeepError, FloraError) as error:
        log.warning("going on without a second opinion: %s", error)
        return None
