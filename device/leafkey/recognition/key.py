"""The probabilistic multi-access key: what each answer says of each tree, and what to ask next.

Its outcomes are a flora's species, the trees that only the table of characters knows, and the
kinds of plant that are neither. A belief is an array with a probability for each.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, compress, pairwise
from math import erf, log, prod, sqrt

import numpy as np

from leafkey.botany.character_table import CharacterTable, Profile
from leafkey.botany.characters import CHARACTERS, LENGTH_LIMITS_CM, Question
from leafkey.botany.trees import Tree, tree_named
from leafkey.core.arrays import Floats
from leafkey.native.vision import Rows
from leafkey.recognition.flora.flora import Species
from leafkey.recognition.methods.method import OTHER_CONIFER, OTHER_TREE
from leafkey.recognition.methods.open_set import UNKEYED
from leafkey.recognition.outcomes import Outcomes

_RANDOM_ANSWERS = 0.12
"""The share of answers that are taken to say nothing of the tree."""
_LESS_USUAL = 0.45
"""The odds of a tree's other states against its usual one."""
_NEXT_IN_ORDER = 0.1
"""The odds of a state that the tree lacks, but that borders on one that it has."""
_ORDERED = ("length", "stalk", "hairs", "leaflets", "cone_length")
_LIKE_ITS_GENUS = 0.75
"""How much of an undescribed tree's states is its genus's. The rest is any tree's."""
_UNLISTED_RELATIVES, _UNLISTED_GENERA = 0.1, 0.3
"""How many trees the table lacks for each that it has: in the flora's genera, and in others."""
_REGION_ODDS = (10**-0.5, 1.0, 10**0.5)
"""The prior odds of a tree that is rare in the region, occasional, or common."""
_LEAF_LENGTH_DEVIATION = 0.3
"""The standard deviation of the natural logarithm of length, among one tree's leaves."""
_SHOWN = 0.8
"""The probability at which a picture is taken to have shown a state."""
_APPLIES = 0.6
"""The least probability that a question applies, so that nobody is asked of a pine's leaflets."""
_IRRITANT_PLAUSIBLE = 0.01
_LEAST_GAIN = 0.01
"""The least information that is worth a question, in nats, after allowing for its ease."""

# A row of states has a column for each state of each character, and then one for "does not apply".
_WIDTHS = np.array([len(character.states) + 1 for character in CHARACTERS.values()])
_STARTS = np.cumsum(_WIDTHS) - _WIDTHS
_NOT_APPLICABLE = _STARTS + _WIDTHS - 1
_PLACES = {name: at for at, name in enumerate(CHARACTERS)}
_COLUMNS = {
    name: {state: column for column, state in enumerate(character.states, start)}
    for (name, character), start in zip(CHARACTERS.items(), _STARTS.tolist(), strict=True)
}
_IN_PICTURE = np.array([character.in_picture for character in CHARACTERS.values()])
_FREES_SAP = np.array([character.frees_sap for character in CHARACTERS.values()])
_EASE = np.array([character.ease for character in CHARACTERS.values()])
_PICTURED_COLUMNS = np.repeat(_IN_PICTURE, _WIDTHS)
_PICTURED_STATES = [
    slice(*ends) for ends in pairwise(accumulate(_WIDTHS[_IN_PICTURE].tolist(), initial=0))
]


class Key:
    """The key for the outcomes of one flora's pictures. Threads may share one.

    `outsiders` names the species that have a score in `Scores.outsiders`.
    """

    def __init__(self, pictured: Outcomes, outsiders: Sequence[str], table: CharacterTable) -> None:
        held = [tree_named(one.name) for one in pictured.species]
        taken = set(held)
        unpictured = [tree for tree in table if tree not in taken]
        self.outcomes = Outcomes((*pictured.species, *map(_species, unpictured)), pictured.kinds)
        self._count, self._trees = len(held), [*held, *unpictured]
        self._profiles = [table.get(tree) if tree else None for tree in self._trees]

        kinds = {kind: at for at, kind in enumerate(pictured.kinds)}
        kind_of = {tree: _kind_of(tree, kinds) for tree in table}
        self._kind_of_rest = np.array([*map(kind_of.get, unpictured), *kinds.values()])
        """The kind of each outcome after the flora's species."""
        self._prior = np.append(np.ones(len(self._trees)), _unlisted([*kind_of.values()], kinds))
        scored = {tree_named(name): at for at, name in enumerate(outsiders) if name != UNKEYED}
        pairs = [(at, scored[tree]) for at, tree in enumerate(unpictured) if tree in scored]
        self._with_scores, self._their_scores = np.array(pairs, np.intp).reshape(-1, 2).T

        rows = _rows_of_states(table, self.outcomes, self._trees)
        self._states, self._irritant = rows[:, :-1], rows[:, -1]
        applies = 1 - np.repeat(self._states[:, _NOT_APPLICABLE], _WIDTHS, axis=1)
        chance = _RANDOM_ANSWERS / np.repeat(_WIDTHS - 1, _WIDTHS)
        self._likelihoods = (1 - _RANDOM_ANSWERS) * self._states + chance
        # What is answered where the question applies, and the entropy of that answer.
        answered = (1 - _RANDOM_ANSWERS) * self._states + chance * applies
        answered[:, _NOT_APPLICABLE] = 0
        self._answers = Rows(np.hstack((answered, _entropies(answered))).T)
        visible = self._likelihoods[:, _PICTURED_COLUMNS].T
        self._pictured_states = Rows(
            np.hstack((visible[:, : self._count], visible[:, -len(kinds) :]))
        )
        self._other_states = np.ascontiguousarray(visible[:, self._count :], np.float32)
        usual = np.repeat(np.maximum.reduceat(self._states, _STARTS, axis=1), _WIDTHS, axis=1)
        has = self._states >= _LESS_USUAL / 2 * usual
        has[:, _NOT_APPLICABLE] = False
        self._has = Rows(has.T, np.repeat(np.arange(len(_WIDTHS)), _WIDTHS))
        """Whether each outcome has each state. A state's owner is its character."""

    def without_picture(self) -> Floats:
        """Returns the belief before anything is seen."""
        belief: Floats = self._prior / self._prior.sum()
        return belief

    def from_picture(self, chances: Floats, outsiders: Floats) -> Floats:
        """Returns a picture's belief, with each kind shared among the table's trees of that kind.

        A tree's share is greater if it has the form and margin of those that the picture
        resembles, or if the flora knows it by sight as an outsider.
        """
        own, kinds = chances[: self._count], chances[self._count :]
        shown = self._other_states * self._pictured_states.dots(chances)[:, None]
        agreement = prod(shown[states].sum(axis=0) for states in _PICTURED_STATES)
        weights = self._prior[self._count :] * agreement
        if len(outsiders):
            weights[self._with_scores] *= (1 + np.exp(outsiders[self._their_scores])) / 2
        totals = np.bincount(self._kind_of_rest, weights)
        return np.concatenate((own, weights * (kinds / totals)[self._kind_of_rest]))

    def region_odds(self, region: str) -> Floats:
        """Returns a region's factor on each outcome's prior. A taught tree grows here."""
        odds = [
            _REGION_ODDS[profile.abundance[region]] if profile and not species.taught else 1
            for species, profile in zip(self.outcomes.species, self._profiles, strict=True)
        ]
        return np.append(odds, np.ones(len(self.outcomes.kinds)))

    def likelihoods(self, character: str, state: str) -> Floats:
        """Returns the probability of this answer under each outcome."""
        likelihoods: Floats = self._likelihoods[:, _COLUMNS[character][state]]
        return likelihoods

    def length_likelihoods(self, length_cm: float) -> Floats:
        """Returns the `likelihoods` of one leaf's measured length, which may not be typical."""
        spread = _LEAF_LENGTH_DEVIATION * sqrt(2)
        below = [erf(log(limit / length_cm) / spread) for limit in LENGTH_LIMITS_CM]
        start, shares = _STARTS[_PLACES["length"]], np.diff([-1, *below, 1]) / 2
        likelihoods: Floats = self._likelihoods[:, start : start + len(shares)] @ shares
        return likelihoods

    def has_state(self, outcome: int, character: str, state: str) -> bool | None:
        """Returns whether the table gives a species this state, or None if it lacks the species."""
        profile = self._profiles[outcome]
        return state in profile.states.get(character, ()) if profile else None

    def shown_by(self, belief: Floats) -> list[str]:
        """Returns the characters that a picture with this belief has shown."""
        return list(
            compress(CHARACTERS, (_IN_PICTURE & (self._has.dots(belief) >= _SHOWN)).tolist())
        )

    def best_question(self, belief: Floats, settled: Collection[str]) -> Question | None:
        """Returns the question of most information for its ease, or None if none would help.

        The information is the mutual information of the answer and the outcome.
        """
        sums = self._answers.dots(belief)
        answers, noise = sums[: -len(_WIDTHS)], sums[-len(_WIDTHS) :]
        gains = (_entropies(answers) - noise) * _EASE
        applies = np.add.reduceat(answers, _STARTS)
        gains[applies < _APPLIES] = 0
        gains[[_PLACES[name] for name in settled]] = 0
        if belief @ self._irritant > _IRRITANT_PLAUSIBLE:
            gains[_FREES_SAP] = 0
        # Most other questions depend on this one.
        if "kind" not in settled and answers[: _WIDTHS[0]].max() < _SHOWN:
            return Question("kind")
        best = int(gains.argmax())
        return Question(tuple(CHARACTERS)[best]) if gains[best] >= _LEAST_GAIN else None


def _species(tree: Tree) -> Species:
    return Species(tree.name, next(iter(tree.common_names), ""), tree.family)


def _kind_of(tree: Tree, kinds: Mapping[str, int]) -> int:
    other = OTHER_CONIFER if tree.is_conifer and OTHER_CONIFER in kinds else OTHER_TREE
    return kinds.get(tree.genus, kinds[other])


def _unlisted(kinds_in_table: Sequence[int], kinds: Mapping[str, int]) -> Floats:
    """Returns how many trees of each kind the table is taken to lack."""
    listed = np.bincount(kinds_in_table, minlength=len(kinds))
    others = [kind in (OTHER_CONIFER, OTHER_TREE) for kind in kinds]
    unlisted: Floats = np.maximum(listed, 1) * np.where(
        others, _UNLISTED_GENERA, _UNLISTED_RELATIVES
    )
    return unlisted


def _rows_of_states(
    table: CharacterTable, outcomes: Outcomes, trees: Sequence[Tree | None]
) -> Floats:
    """Returns each outcome's probability of each state, and last that of being an irritant.

    An outcome that the table lacks gets the mean of its genus and of conifers or broadleaves.
    """
    described = _described(list(table.values()))
    conifers = np.array([tree.is_conifer for tree in table], bool)
    groups = np.array([described[conifers == which].mean(axis=0) for which in (False, True)])
    rows: Floats = groups[outcomes.conifers.astype(int)]
    numbers = {genus: at for at, genus in enumerate(outcomes.genera)}
    relatives = outcomes.genus_numbers[:, None] == [numbers.get(tree.genus, -1) for tree in table]
    places = {tree: at for at, tree in enumerate(table)}
    listed = {at: places[tree] for at, tree in enumerate(trees) if tree in places}
    rows[list(listed)], relatives[list(listed)] = described[list(listed.values())], False
    related = relatives.any(axis=1)
    means = relatives[related] @ described / relatives[related].sum(axis=1, keepdims=True)
    rows[related] += _LIKE_ITS_GENUS * (means - rows[related])
    return rows


def _described(profiles: Sequence[Profile]) -> Floats:
    """Returns a row of states for each profile, with a last column for being an irritant."""
    odds = np.zeros((len(profiles), _WIDTHS.sum()))
    for row, profile in zip(odds, profiles, strict=True):
        for character, states in profile.states.items():
            columns = _COLUMNS[character]
            for state in states:
                row[columns[state]] = _LESS_USUAL
            row[columns[states[0]]] = 1
    for place in map(_PLACES.__getitem__, _ORDERED):
        ordered = odds[:, _STARTS[place] : _NOT_APPLICABLE[place]]
        beside = _NEXT_IN_ORDER * ordered
        np.maximum(ordered[:, 1:], beside[:, :-1], out=ordered[:, 1:])
        np.maximum(ordered[:, :-1], beside[:, 1:], out=ordered[:, :-1])
    odds[:, _NOT_APPLICABLE] = np.add.reduceat(odds, _STARTS, axis=1) == 0
    shares = odds / np.repeat(np.add.reduceat(odds, _STARTS, axis=1), _WIDTHS, axis=1)
    return np.column_stack((shares, [profile.is_irritant for profile in profiles]))


def _entropies(answered: Floats) -> Floats:
    """Returns the entropy of each character's answers in nats, times their total probability."""
    totals = np.add.reduceat(answered, _STARTS, axis=-1)
    parts = np.add.reduceat(answered * np.log(answered + 1e-12), _STARTS, axis=-1)
    entropies: Floats = totals * np.log(totals + 1e-12) - parts
    return entropies
