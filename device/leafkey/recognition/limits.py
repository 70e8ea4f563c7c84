"""The fitted numbers that turn a method's scores into an answer."""

from typing import NamedTuple

import numpy as np

from leafkey.recognition.methods.method import Arrays, corrupt_flora_error, stored


class Limits(NamedTuple):
    """How evidence is weighed, and how sure an answer must be.

    A cost is that of a wrong answer, against 1 for withholding a right one. `models/fit_limits.py`
    fits the limits that `europe` stores. The defaults serve every flora that stores none, and suit
    the calibration that training gives each method.
    """

    known_cost: float = 2.3
    """The cost of naming a species, if the tree is known: another that could have been named."""
    unknown_cost: float = 12.0
    """The cost of naming a species, if the tree is unknown: one that could not be named."""
    keyed_known_cost: float = 4.0
    keyed_unknown_cost: float = 12.0
    """These two take the place of those above, once a question of the key has been answered."""
    genus_known_cost: float = 2.3
    genus_unknown_cost: float = 20.0
    """These two are the costs of giving a genus, if the tree is of another."""
    conifer_cost: float = 1.0
    """The cost of calling a broadleaf a conifer."""
    genus_likeness: float = 0.0
    conifer_likeness: float = 0.0
    """The least `Evidence.likeness` for each answer. An odd plant may lead by far, too."""
    leaf_correlation: float = 0.55
    """The correlation between the errors of two leaves of one tree, from 0 to 1."""
    flawed_trust: float = 0.85
    """The probability that a picture with a flaw still says something of its species."""
    doubtful_trust: float = 0.2
    """The probability that a picture says something, if its very outline is in doubt."""
    deep_weight: float = 0.0
    """The second opinion's share of the log-likelihoods, for a leaf on a plain ground."""

    def species_costs(self, is_keyed: bool) -> tuple[float, float]:
        """Returns the known and the unknown cost of naming a species."""
        if is_keyed:
            return self.keyed_known_cost, self.keyed_unknown_cost
        return self.known_cost, self.unknown_cost

    def as_arrays(self, method: str) -> Arrays:
        """Returns these limits as a flora stores them."""
        return {f"{method}.limits": np.array(self, np.float32)}


def limits_of(arrays: Arrays, method: str) -> Limits:
    """Returns the limits that a flora stores for a method, or else the defaults."""
    if (name := f"{method}.limits") not in arrays:
        return Limits()
    values = stored(arrays, name, len(Limits._fields))
    if not np.all(values >= 0):
        raise corrupt_flora_error(name)
    return Limits(*values.tolist())
