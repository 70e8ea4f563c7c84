"""The one decision rule: give the narrowest answer that is worth the risk of being wrong.

An answer is given if its probability is at least the expected cost of its being wrong, with the
costs of the flora's `Limits`. It is tried for a species, then for a genus, then for the conifers.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from leafkey.core.errors import UsageError
from leafkey.core.reason import Reason
from leafkey.recognition.belief import Belief
from leafkey.recognition.identification import Candidate, Identification, Status
from leafkey.vision.leaf import DOUBTFUL_OUTLINE


class Proposal(NamedTuple):
    """A name that might be given, with the probability of each way that it could turn out.

    The probabilities may be arrays, to try a cost on many trees at once.
    """

    name: str
    right: Any
    """The probability that the name is right."""
    unknown: Any
    """The probability that it is wrong, and that the tree is none that could have been named."""

    def is_safe(self, known_cost: float, unknown_cost: float) -> Any:
        """Returns whether it is worth the risk, at these costs of each way of being wrong."""
        known = 1 - self.right - self.unknown
        return self.right >= known_cost * known + unknown_cost * self.unknown


def propose_species(belief: Belief) -> Proposal:
    """Returns the likeliest species that may be named."""
    nameable = belief.chances * belief.nameable
    best = int(nameable.argmax())
    name = belief.outcomes.species[best].name
    return Proposal(name, float(nameable[best]), 1 - float(nameable.sum()))


def propose_genus(belief: Belief) -> Proposal:
    """Returns the likeliest genus, with its unknown species. Its name is "" if none leads."""
    numbers = belief.outcomes.genus_numbers
    by_genus = np.bincount(numbers, belief.chances)
    best = int(by_genus.argmax())
    unknown = belief.chances @ ((1 - belief.nameable) * (numbers != best))
    return Proposal(belief.outcomes.genera[best], float(by_genus[best]), float(unknown))


def propose_conifer(belief: Belief) -> Proposal:
    """Returns the proposal that the tree is some conifer."""
    return Proposal("", float(belief.chances @ belief.outcomes.conifers), 0.0)


def decide(
    belief: Belief, method: str, top: int, timing_ms: Mapping[str, float] | None = None
) -> Identification:
    """Returns the answer, with `top` candidates, and with a reason unless it names a species."""
    if top < 1:
        raise UsageError("ask for one candidate or more")
    order = np.argsort(-belief.chances, kind="stable")
    candidates = tuple(
        Candidate(one.name, one.common_name, float(belief.chances[at]), one.id)
        for at in order[belief.nameable[order] > 0][:top].tolist()
        for one in [belief.outcomes.species[at]]
    )
    reason, genus = _doubt(belief)
    words = Reason.keyed_message if belief.is_keyed or not belief.evidence else Reason.message
    return Identification(
        Status.UNSURE if reason else Status.IDENTIFIED,
        candidates,
        words(reason, genus.name if genus else None) if reason else "",
        genus.name if genus else None,
        method,
        belief.flaws,
        {} if timing_ms is None else timing_ms,
        belief.evidence,
        reason,
        genus.right if genus else None,
        belief,
    )


def _doubt(belief: Belief) -> tuple[Reason | None, Proposal | None]:
    """Returns the reason that no species is safe, if none is, and the genus if that is."""
    limits = belief.model.limits
    # Only a person who has looked at the tree can make up for a flawed picture.
    if belief.flaws and not belief.is_keyed:
        # A needle is always small, and often one of several.
        is_conifer = DOUBTFUL_OUTLINE.isdisjoint(belief.flaws) and _is_conifer(belief)
        return Reason.CONIFER if is_conifer else belief.flaws[0].reason, None
    species = propose_species(belief)
    if species.is_safe(*limits.species_costs(belief.is_keyed)):
        return None, None
    genus = propose_genus(belief)
    is_like_it = genus.name and belief.likeness >= limits.genus_likeness
    if is_like_it and genus.is_safe(limits.genus_known_cost, limits.genus_unknown_cost):
        # Conifers that have no name here are not helped by another leaf, as a close call is.
        is_close_call = belief.is_keyed or 1 - species.right > 2 * species.unknown
        is_unnamed_conifer = _is_conifer(belief) and not is_close_call
        return Reason.CONIFER if is_unnamed_conifer else Reason.GENUS_ONLY, genus
    if _is_conifer(belief):
        return Reason.CONIFER, None
    return Reason.UNKNOWN_SPECIES if species.unknown > 0.5 else Reason.CLOSE_CALL, None


def _is_conifer(belief: Belief) -> bool:
    limits = belief.model.limits
    is_like_one = belief.likeness >= limits.conifer_likeness
    return is_like_one and bool(propose_conifer(belief).is_safe(limits.conifer_cost, 0))
