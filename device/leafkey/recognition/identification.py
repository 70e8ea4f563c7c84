"""The recogniser's answer, as the screens, the journal and the JSON output receive it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from leafkey.botany.characters import Question
from leafkey.core.reason import Reason

if TYPE_CHECKING:
    from leafkey.margin.sequence import Margin
    from leafkey.recognition.belief import Belief, Evidence
    from leafkey.vision.leaf import Flaw, Leaf
    from leafkey.vision.measuring.anatomy import Measurements

NEGLIGIBLE = 0.005
"""The probability below which a candidate is not worth offering to a person."""


def percent(probability: float) -> str:
    """Returns a probability as a percentage, but never 0% or 100%, which no leaf can justify."""
    return "<1%" if probability < NEGLIGIBLE else f"{min(probability, 0.99):.0%}"


class Status(StrEnum):
    """The kind of answer. Only `identified` stands behind a species.

    >>> answer = leafkey.Recogniser().identify(leafkey.read_picture("maple.jpg"))
    >>> answer.status == leafkey.Status.IDENTIFIED == "identified"
    True
    """

    IDENTIFIED = "identified"
    UNSURE = "unsure"
    NO_LEAF = "no_leaf"
    ERROR = "error"


@dataclass(frozen=True)
class Candidate:
    """A species that the leaf may be, with its calibrated probability from 0 to 1.

    >>> best = leafkey.Recogniser().identify(leafkey.read_picture("maple.jpg")).candidates[0]
    >>> best.species, best.common_name, best.probability > 0.5
    ('Acer platanoides', 'Norway Maple', True)
    """

    species: str
    common_name: str
    probability: float
    species_id: str = ""
    """The `Species.id` of a species that was taught on a device."""


@dataclass(frozen=True, eq=False)
class Identification:
    """The answer for one picture or several leaves of one tree, and any answers to the key.

    >>> answer = leafkey.Recogniser().refine(None, {})
    >>> print(answer.status, answer.question.text)
    unsure What kind of leaves?
    """

    status: Status
    candidates: tuple[Candidate, ...] = ()
    """The likeliest species, best first; also filled when the status is `unsure`."""
    message: str = ""
    """The advice on what to do next. It is empty only if the status is `identified`."""
    genus: str | None = None
    """The genus, if that is safe but no species is."""
    method: str = ""
    flaws: "tuple[Flaw, ...]" = ()
    timing_ms: Mapping[str, float] = field(default_factory=dict)
    evidence: "Evidence | None" = field(default=None, repr=False)
    reason: Reason | None = None
    """The code for `message`. Programs decide by this, and only show the message."""
    genus_probability: float | None = None
    """The calibrated probability of `genus`, with its unknown species, if there is a genus."""
    belief: "Belief | None" = field(default=None, repr=False)

    @cached_property
    def question(self) -> Question | None:
        """The question to check at the tree next, or None if it is named or nothing would help."""
        return self.belief.best_question() if self.belief and self.reason else None

    @property
    def answers(self) -> dict[str, str]:
        """The answers to the key that were used, with the length if the picture measured it."""
        return dict(self.belief.answers) if self.belief else {}

    @property
    def decided_by(self) -> tuple[str, ...]:
        """Up to three sentences on what the answers ruled out, the weightiest first."""
        return tuple(one.sentence for one in self.belief.exclusions()) if self.belief else ()

    @property
    def plausible(self) -> tuple[Candidate, ...]:
        """The candidates that are worth offering to a person."""
        return tuple(one for one in self.candidates if one.probability >= NEGLIGIBLE)

    @cached_property
    def measurements(self) -> "Measurements | None":
        """The leaf's size and teeth, if the picture had a scale and the whole leaf was seen."""
        if not (self.evidence and self.evidence.leaf and self.evidence.length_cm):
            return None
        from leafkey.vision.measuring import measure_leaf

        return measure_leaf(self.evidence.leaf)

    @property
    def outline(self) -> "tuple[Leaf, Margin] | None":
        """The traced leaf and its teeth, unless the answer came from the whole picture."""
        if self.evidence and self.evidence.leaf and self.evidence.margin:
            return self.evidence.leaf, self.evidence.margin
        return None

    def to_json(self) -> dict[str, Any]:
        """Returns the answer as plain values, with the keys of docs/command-line.md."""
        answer: dict[str, Any] = {
            "status": self.status.value,
            "candidates": [
                {
                    "species": candidate.species,
                    "common_name": candidate.common_name,
                    "probability": round(candidate.probability, 4),
                }
                for candidate in self.candidates
            ],
            "timing_ms": {stage: round(ms, 2) for stage, ms in self.timing_ms.items()},
        }
        optional = {
            "message": self.message,
            "reason": self.reason and self.reason.value,
            "genus": self.genus,
            "genus_probability": self.genus_probability and round(self.genus_probability, 4),
            "method": self.method,
            "flaws": [flaw.value for flaw in self.flaws],
            "question": self.question and self.question.to_json(),
            "answers": self.answers,
            "decided_by": list(self.decided_by),
            "measurements": self.measurements and self.measurements.to_json(),
        }
        return answer | {key: value for key, value in optional.items() if value}
