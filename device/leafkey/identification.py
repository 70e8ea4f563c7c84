"""The recogniser's answer, as the screens, the journal and the JSON output receive it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from leafkey.arrays import Floats
    from leafkey.margin.sequence import Margin
    from leafkey.vision.leaf import Flaw, Leaf


def percent(probability: float) -> str:
    """Never 0% or 100%, which no leaf can justify."""
    return "<1%" if probability < 0.005 else f"{min(probability, 0.99):.0%}"


class Status(StrEnum):
    IDENTIFIED = "identified"
    UNSURE = "unsure"
    NO_LEAF = "no_leaf"
    ERROR = "error"


@dataclass(frozen=True)
class Candidate:
    species: str
    common_name: str
    probability: float


@dataclass(frozen=True, eq=False)
class Evidence:
    """What an answer was drawn from, kept to explain it and to combine it with others."""

    leaf: "Leaf | None"
    """None when the method looks at the whole picture."""
    margin: "Margin | None"
    scores: "Floats"
    """A calibrated log-likelihood for each species of the flora."""
    stranger_score: float
    """The same for a species that the flora does not hold."""


@dataclass(frozen=True, eq=False)
class Identification:
    status: Status
    candidates: tuple[Candidate, ...] = ()
    """The likeliest species, best first; also filled when the status is `unsure`."""
    message: str = ""
    """What to do next. Always set unless the status is `identified`."""
    genus: str | None = None
    """Set when no species is safe but their genus is."""
    method: str = ""
    flaws: "tuple[Flaw, ...]" = ()
    timing_ms: Mapping[str, float] = field(default_factory=dict)
    evidence: Evidence | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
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
            "genus": self.genus,
            "method": self.method,
            "flaws": [flaw.name.lower() for flaw in self.flaws],
        }
        return answer | {key: value for key, value in optional.items() if value}
