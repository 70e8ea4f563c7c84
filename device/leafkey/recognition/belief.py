"""One model of belief: a probability for each outcome, from all that is known of a tree.

Pictures and the key's answers are evidence. A site's list and a region change only the prior.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from leafkey.botany.characters import CHARACTERS, LENGTH_LIMITS_CM, UNKNOWN, Question, statement
from leafkey.botany.trees import common_name
from leafkey.core.arrays import Floats
from leafkey.core.errors import FloraError
from leafkey.core.language import _
from leafkey.margin.sequence import Margin
from leafkey.recognition.flora.flora import Flora, Species
from leafkey.recognition.limits import limits_of
from leafkey.recognition.methods.open_set import outsider_names, unknown_kinds
from leafkey.recognition.outcomes import Outcomes
from leafkey.vision.leaf import DOUBTFUL_OUTLINE, Flaw, Leaf

if TYPE_CHECKING:
    from leafkey.botany.character_table import CharacterTable
    from leafkey.recognition.key import Key

_OFF_SITE_ODDS = 0.1
"""The prior of a flora's species that a site's list leaves out, against a listed one's."""
_UNPICTURED_ODDS = 5.0
"""The key's factor on the odds of a tree outside the flora. A picture is calibrated for about one
such tree in 17, and the key expects one in four, as in a park."""
_MOST_EXCLUSIONS = 3


@dataclass(frozen=True, eq=False)
class Evidence:
    """What an answer was drawn from, kept to explain it and to combine it with others."""

    leaf: Leaf | None
    """The traced leaf, or None when the method looks at the whole picture."""
    margin: Margin | None
    scores: Floats
    """A calibrated log-likelihood for each species of the flora."""
    unknown_score: float
    """The log-likelihood of a species that the flora does not hold."""
    unknown_kinds: Floats
    outsiders: Floats
    """This and `unknown_kinds` say how `unknown_score` divides, as in `Scores`."""
    likeness: float = 1.0
    """The cosine to the nearest species that the flora has seen."""
    length_cm: float | None = None
    """The blade's length, if the picture had a scale and the whole leaf was seen."""


class Exclusion(NamedTuple):
    """An answer to the key, and a species that it counted against."""

    character: str
    state: str
    species: Species

    @property
    def sentence(self) -> str:
        """The words, such as "Leaves opposite, so not Sweetgum", in the language in force."""
        name = common_name(self.species.name, self.species.common_name) or self.species.name
        seen = statement(self.character, self.state)
        return _("{answer}, so not {species}").format(answer=seen, species=name)


class Belief(NamedTuple):
    """What a tree may be, and what that was drawn from."""

    model: "BeliefModel"
    outcomes: Outcomes
    chances: Floats
    """Each outcome's probability."""
    nameable: Floats
    """A mask that is 1 for each outcome that an answer may name, and 0 for the rest."""
    evidence: Evidence | None
    flaws: tuple[Flaw, ...]
    answers: Mapping[str, str]
    """The answers that were given to the key, and the length if it was measured."""
    is_keyed: bool
    """Whether a person has answered a question with more than "can't tell"."""
    seen: Floats | None = None
    """What `BeliefModel.seen_in` gave for the evidence, if weighing it needed that."""

    @property
    def likeness(self) -> float:
        """The picture's `Evidence.likeness`, or 1 once a person's answers have a say."""
        return self.evidence.likeness if self.evidence and not self.is_keyed else 1.0

    def best_question(self) -> Question | None:
        """Returns the most useful question that neither a person nor the picture has answered."""
        key, seen, settled = self.model.key, self._seen(), list(self.answers)
        if seen is None:
            return key.best_question(self.chances, settled)
        if DOUBTFUL_OUTLINE.isdisjoint(self.flaws):
            settled += key.shown_by(seen)
        chances = self.chances if self.is_keyed else self.model.for_the_key(seen, self.flaws)
        return key.best_question(chances, settled)

    def exclusions(self) -> tuple[Exclusion, ...]:
        """Returns the answers that did most for the first species, each with one that lost most."""
        if not self.is_keyed:
            return ()
        key, count = self.model.key, len(self.outcomes.species)
        first = int((self.chances * self.nameable).argmax())
        before = self.model.for_the_key(self.seen, self.flaws)
        found: dict[int, tuple[float, Exclusion]] = {}
        for character, state in self.answers.items():
            if state == UNKNOWN:
                continue
            after = _normalised(before * key.likelihoods(character, state))
            losses = ((before - after) * self.nameable)[:count]
            if self.evidence:  # The user has seen the picture's candidates, and not the others.
                losses[: len(self.model.flora.species)] *= _UNPICTURED_ODDS
            others = (
                at
                for at in np.argsort(-losses)[:_MOST_EXCLUSIONS].tolist()
                if at not in found
                and losses[at] > 0
                and key.has_state(at, character, state) is False
            )
            other = next(others, None)
            if other is not None and key.has_state(first, character, state):
                exclusion = Exclusion(character, state, self.outcomes.species[other])
                found[other] = float(losses[other]), exclusion
            before = after
        ranked = sorted(found.values(), key=lambda pair: -pair[0])
        return tuple(exclusion for _loss, exclusion in ranked[:_MOST_EXCLUSIONS])

    def _seen(self) -> Floats | None:
        if self.seen is None and self.evidence:
            return self.model.seen_in(self.evidence)
        return self.seen


class BeliefModel:
    """The model that weighs the evidence of one flora's method. Threads may share one.

    `only` is a site's list, which may also name trees that only the key knows. `table` replaces
    the shipped table of characters.
    """

    def __init__(
        self,
        flora: Flora,
        method: str,
        only: Collection[str] = (),
        region: str | None = None,
        table: "CharacterTable | None" = None,
    ) -> None:
        self.limits = limits_of(flora.arrays, method)
        self.flora, self._only, self._region, self._table = flora, set(only), region, table
        self._pictured = Outcomes(flora.species, unknown_kinds(flora.arrays, method))
        self._pictured_prior = self._site_prior(self._pictured)
        self._nameable = np.zeros(len(self._pictured))
        self._nameable[: len(flora.species)] = list(map(self._is_listed, flora.species))
        if strays := self._only.difference(one.name for one in flora.species):
            known = {one.name for one in self.key.outcomes.species}
            if not (strays <= known and self._nameable.any()):
                name = min(strays - known or strays)
                raise FloraError(f"the flora {flora.name} has no species {name!r}")

    @cached_property
    def key(self) -> "Key":
        """The key for this flora. A picture that is named at once never needs it."""
        from leafkey.botany.character_table import shipped_table
        from leafkey.recognition.key import Key

        table = shipped_table() if self._table is None else self._table
        return Key(self._pictured, outsider_names(self.flora.arrays), table)

    def can_weigh(self, evidence: Evidence) -> bool:
        """Returns whether the evidence has a score for each of this flora's species and kinds."""
        sizes = len(self._pictured.species), len(self._pictured.kinds)
        return (len(evidence.scores), len(evidence.unknown_kinds)) == sizes

    def weigh(
        self, evidence: Evidence | None, flaws: tuple[Flaw, ...], answers: Mapping[str, str]
    ) -> Belief:
        """Returns the belief from a picture's evidence, if any, and the answers to the key."""
        length_cm = evidence.length_cm if evidence else None
        if evidence and not (flaws or answers or length_cm or self._region):
            # The same as below, before each kind is shared among the key's trees.
            chances = _normalised(_likelihoods(evidence) * self._pictured_prior)
            return Belief(self, self._pictured, chances, self._nameable, evidence, (), {}, False)

        key, seen = self.key, self.seen_in(evidence) if evidence else None
        told = {character: state for character, state in answers.items() if state != UNKNOWN}
        # A person's word on the length overrules a measurement, which was of one leaf.
        if length_cm and told.get("length", state := _length_state(length_cm)) == state:
            answers, measured = {**answers, "length": state}, key.length_likelihoods(length_cm)
            told.pop("length", None)
        else:
            measured = np.ones(1)
        chances = measured * (self.for_the_key if told else self._before_answers)(seen, flaws)
        for character, state in told.items():
            chances = chances * key.likelihoods(character, state)
        count, nameable = len(self.flora.species), np.zeros(len(key.outcomes))
        nameable[:count] = self._nameable[:count]
        # The picture alone never names a tree that it has not seen.
        nameable[count : len(key.outcomes.species)] = bool(told) or not evidence
        chances, is_keyed = _normalised(chances), bool(told)
        return Belief(
            self, key.outcomes, chances, nameable, evidence, flaws, answers, is_keyed, seen
        )

    def for_the_key(self, seen: Floats | None, flaws: tuple[Flaw, ...]) -> Floats:
        """Returns the probability of each of the key's outcomes, as its questions start from it.

        `seen` is from `seen_in`, or None if there is no picture.
        """
        return self._before_answers(seen, flaws, _UNPICTURED_ODDS)

    def _before_answers(
        self, seen: Floats | None, flaws: tuple[Flaw, ...], unpictured_odds: float = 1.0
    ) -> Floats:
        chances = self.key.without_picture()
        if seen is not None:
            seen = seen.copy()
            seen[len(self.flora.species) :] *= unpictured_odds
            chances += self._trust(flaws) * (_normalised(seen) - chances)
        return _normalised(chances * self._prior)

    def seen_in(self, evidence: Evidence) -> Floats:
        """Returns the probability of each of the key's outcomes, from a sound picture alone."""
        return self.key.from_picture(_normalised(_likelihoods(evidence)), evidence.outsiders)

    def pooled(self, leaves: Sequence[Evidence]) -> Evidence:
        """Returns the evidence of several leaves of one tree as one, without any leaf's outline.

        Their errors are correlated, so they part the species as fewer independent leaves would.
        They say no more than their mean of whether the flora has the tree at all: every leaf of an
        unknown relative resembles the same wrong species.
        """
        count = len(leaves)
        independent = count / (1 + (count - 1) * self.limits.leaf_correlation)
        each = np.array([leaf.scores for leaf in leaves])
        scores, known = independent * each.mean(axis=0), np.logaddexp.reduce(each, axis=1).mean()
        lengths = [leaf.length_cm for leaf in leaves if leaf.length_cm]
        return Evidence(
            None,
            None,
            scores + known - np.logaddexp.reduce(scores),
            sum(leaf.unknown_score for leaf in leaves) / count,
            np.mean([leaf.unknown_kinds for leaf in leaves], axis=0),
            np.mean([leaf.outsiders for leaf in leaves], axis=0),
            sum(leaf.likeness for leaf in leaves) / count,
            float(np.median(lengths)) if lengths else None,
        )

    def _trust(self, flaws: tuple[Flaw, ...]) -> float:
        if not DOUBTFUL_OUTLINE.isdisjoint(flaws):
            return self.limits.doubtful_trust
        return self.limits.flawed_trust if flaws else 1.0

    @cached_property
    def _prior(self) -> Floats:
        prior = self._site_prior(self.key.outcomes)
        return prior * self.key.region_odds(self._region) if self._region else prior

    def _site_prior(self, outcomes: Outcomes) -> Floats:
        """Returns each outcome's prior odds. A shorter list makes unknown trees less likely too."""
        count, listed = len(self.flora.species), list(map(self._is_listed, outcomes.species))
        unknown_odds = (sum(listed[:count]) / count) ** 0.5
        prior = np.full(len(outcomes), max(unknown_odds, _OFF_SITE_ODDS))
        prior[:count] = _OFF_SITE_ODDS
        prior[: len(listed)][listed] = 1
        return prior

    def _is_listed(self, species: Species) -> bool:
        return not self._only or species.name in self._only


def _likelihoods(evidence: Evidence) -> Floats:
    """Returns the likelihood of each species and then of each kind, up to a factor."""
    kinds = np.exp(evidence.unknown_kinds - evidence.unknown_kinds.max(), dtype=float)
    best = max(float(evidence.scores.max()), evidence.unknown_score)
    kinds *= np.exp(evidence.unknown_score - best) / kinds.sum()
    return np.concatenate((np.exp(evidence.scores - best, dtype=float), kinds))


def _normalised(odds: Floats) -> Floats:
    chances: Floats = odds / odds.sum()
    return chances


def _length_state(length_cm: float) -> str:
    return tuple(CHARACTERS["length"].states)[sum(length_cm >= end for end in LENGTH_LIMITS_CM)]
