"""Trying the key on a simulated person, who knows each tree from the second labelling.

That labelling was made apart from the first, and stands as it was before the two were settled.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from random import Random
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from leafkey.botany.character_table import CharacterTable, read_character_table
from leafkey.botany.characters import CHARACTERS, UNKNOWN
from leafkey.botany.trees import Tree, tree_named
from leafkey.core.shipped import SHIPPED
from leafkey.recognition.belief import Belief
from leafkey.recognition.identification import Status
from leafkey.recognition.verdict import decide

Person: TypeAlias = Callable[[str], str]
"""A function that gives the answer to the question about a character."""

GROUPS = {
    "pictured": "the flora's species, at most 5 questions, some answers wrong",
    "unpictured": "trees that only the table knows, at most 7 questions, true answers",
    "no_picture": "every tree with no picture, at most 12 questions, true answers",
}


class Errors(NamedTuple):
    """How often a simulated person fails."""

    wrong: float
    cannot_tell: float
    fruitless: float
    """The share of trees on which no fruit or cone can be seen."""


BEGINNER, FAULTLESS = Errors(0.1, 1 / 7, 0.6), Errors(0, 0, 0)


@cache
def second_labelling() -> CharacterTable:
    """Returns the table of characters that the simulated person knows."""
    return read_character_table(SHIPPED / "labellings" / "second.csv")


def simulated_person(tree: Tree, errors: Errors, random: Random) -> Person:
    """Returns someone at one such tree, who sees any of its listed states with equal chance."""
    states, sees_fruit = second_labelling()[tree].states, random.random() >= errors.fruitless

    def answer(character: str) -> str:
        is_hidden = character in ("fruit", "berry", "cone", "cone_length") and not sees_fruit
        if is_hidden or character not in states or random.random() < errors.cannot_tell:
            return UNKNOWN
        seen = random.choice(states[character])
        others = [state for state in CHARACTERS[character].states if state != seen]
        return random.choice(others) if random.random() < errors.wrong else seen

    return answer


def questioned(belief: Belief, person: Person, most: int) -> Iterator[Belief]:
    """Yields the belief at first and after each of `most` questions, while one would help."""
    yield belief
    for _asked in range(most):
        if not (question := belief.best_question()):
            return
        answers = {**belief.answers, question.id: person(question.id)}
        belief = belief.model.weigh(belief.evidence, belief.flaws, answers)
        yield belief


def outcome(start: Belief, tree: Tree, person: Person, most: int) -> dict[str, float]:
    """Returns how the key ends for one tree, with 1 for each measure that it meets."""
    for belief in questioned(start, person, most):
        if is_named := (answer := decide(belief, "", 3)).status is Status.IDENTIFIED:
            break
    ranked = [tree_named(one.species) for one in answer.candidates]
    genus = answer.genus or answer.candidates[0].species.split()[0]
    measures = {
        "top1": ranked[0] is tree,
        "top3": tree in ranked,
        "genus_right": genus == tree.genus,
        "named": is_named,
        "questions": len(belief.answers) - len(start.answers),
    }
    return measures | ({"right_when_named": ranked[0] is tree} if is_named else {})


class KeyTrial:
    """A seeded record of what the key makes of each picture of an evaluation."""

    def __init__(self) -> None:
        self._random, self._last = Random(0), list[Belief]()
        self._outcomes: dict[str, list[dict[str, float]]] = defaultdict(list)

    def add(self, species: str, belief: Belief) -> None:
        """Goes on from one picture's belief, unless the person does not know its species."""
        self._last = [belief]
        if (tree := tree_named(species)) and tree in second_labelling():
            if tree in (tree_named(one.name) for one in belief.model.flora.species):
                self._try("pictured", belief, tree, BEGINNER, 5)
            else:
                self._try("unpictured", belief, tree, FAULTLESS, 7)

    def summary(self) -> dict[str, dict[str, Any]]:
        """Returns the number of trials and each measure's mean, for each of `GROUPS` with any."""
        for belief in self._last if "no_picture" not in self._outcomes else ():
            for tree in second_labelling():
                self._try("no_picture", belief.model.weigh(None, (), {}), tree, FAULTLESS, 12)
        return {group: means(self._outcomes[group]) for group in GROUPS if group in self._outcomes}

    def _try(self, group: str, belief: Belief, tree: Tree, errors: Errors, most: int) -> None:
        person = simulated_person(tree, errors, self._random)
        self._outcomes[group].append(outcome(belief, tree, person, most))


def means(outcomes: list[dict[str, float]]) -> dict[str, Any]:
    """Returns the number of trials, and each measure's mean over those that have it."""
    names = dict.fromkeys(name for one in outcomes for name in one)
    return {"trials": len(outcomes)} | {
        name: round(float(np.mean([one[name] for one in outcomes if name in one])), 4)
        for name in names
    }
