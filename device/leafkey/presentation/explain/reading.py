"""Which botanical terms are true of one leaf, with whatever is doubtful left out.

Fixed limits misread leaflets that overlap, round lobes and fine teeth. So two small networks, which
`models/fit_terms.py` fits, give each term's probability from the outline: one for the blade, and
one for the margin, which sees each leaflet's edge at the picture's own resolution. Neither is told
what species the leaf was taken for.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from leafkey.botany.terms import COMPOUND_FORMS, Apex, Base, Edge, Form, Outline, State, Topic
from leafkey.core.arrays import Floats
from leafkey.core.shipped import SHIPPED
from leafkey.margin.sequence import Margin
from leafkey.presentation.explain.terms import measured_states
from leafkey.vision.curves import as_curve
from leafkey.vision.descriptors.serration import measure_serration
from leafkey.vision.descriptors.shape import measure_shape
from leafkey.vision.descriptors.signals import joined
from leafkey.vision.descriptors.teeth import scale_space
from leafkey.vision.descriptors.traits import Traits, measure_traits
from leafkey.vision.leaf import DOUBTFUL_OUTLINE, Flaw, Leaf

WEIGHTS_FILE = SHIPPED / "terms.npz"
BLADE_STATES: dict[Topic, tuple[State, ...]] = {
    Topic.FORM: tuple(Form),
    Topic.OUTLINE: tuple(Outline),
    Topic.BASE: tuple(Base),
    Topic.APEX: tuple(Apex),
}
MARGIN_STATES: dict[Topic, tuple[State, ...]] = {
    Topic.MARGIN: tuple(edge for edge in Edge if edge is not Edge.TOOTHED)
}
"""Each network's outputs, in order. A change to these enums needs a new fit."""
MOST_DEVIATIONS = 4
"""The most standard deviations by which an input may differ from the fitted leaves' mean."""

# The least probability at which a term is stated, chosen on the fit's own cross-validation.
_SURE_FORM, _SURE_MARGIN, _SURE_SHAPE = 0.85, 0.85, 0.6
_MOST_BIPINNATE = 0.3
"""The probability of a bipinnate leaf above which its leaflets are too small to describe."""
_MEASURED_FORM_ODDS = np.e
"""The weight of the fixed limits' opinion, which no unusual species can mislead."""
_SAW_TOOTHED = (Edge.SERRATE, Edge.SERRULATE, Edge.DOUBLY_SERRATE)
_NO_TRUE_OUTLINE = DOUBTFUL_OUTLINE | {Flaw.SEVERAL}


class Network(NamedTuple):
    """One hidden layer of rectified units, on standardised inputs."""

    mean: Floats
    deviation: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def probabilities(
        self, inputs: Floats, states: Mapping[Topic, tuple[State, ...]]
    ) -> dict[State, float]:
        """Each state's probability. Those of one topic sum to 1."""
        scaled = np.clip((inputs - self.mean) / self.deviation, -MOST_DEVIATIONS, MOST_DEVIATIONS)
        scores = np.maximum(scaled @ self.hidden + self.hidden_bias, 0) @ self.output
        ordered = [state for topic in states.values() for state in topic]
        return dict(zip(ordered, softmax(scores + self.output_bias, states).tolist(), strict=True))


class Inputs(NamedTuple):
    """All that is known of a leaf when its terms are chosen."""

    traits: Traits
    blade: Floats
    margin: Floats
    flaws: tuple[Flaw, ...]


class Reading(NamedTuple):
    """A leaf's measurements, and its state under each topic that is not in doubt."""

    traits: Traits
    states: Mapping[Topic, State]


_readings: WeakKeyDictionary[Leaf, Reading] = WeakKeyDictionary()
"""The reading of each living leaf, since an answer's words and its contrast both need it."""


def read_leaf(leaf: Leaf, margin: Margin) -> Reading:
    """The reading of a leaf with its margin, by the shipped networks."""
    if leaf not in _readings:
        inputs = measure_inputs(leaf, margin)
        _readings[leaf] = Reading(inputs.traits, sure_states(inputs, *shipped_networks()))
    return _readings[leaf]


def measure_inputs(leaf: Leaf, margin: Margin) -> Inputs:
    """The networks' inputs: the traits, their terms, and finer measures of the outline."""
    traits = measure_traits(leaf, margin)
    measured = measured_states(traits).values()
    counts = [traits.divisions, traits.intricacy, traits.teeth, len(leaf.holes), leaf.length]
    of_margin = joined(
        list(traits),
        np.log1p(counts),
        np.log([traits.breadth + 0.05, traits.tooth_depth + 0.002, traits.tooth_spacing + 0.01]),
        [state in measured for topic in (BLADE_STATES | MARGIN_STATES).values() for state in topic],
        measure_serration(leaf, margin, scale_space(as_curve(leaf.upright()))),
    )
    return Inputs(traits, joined(of_margin, measure_shape(leaf)), of_margin, leaf.flaws)


def sure_states(inputs: Inputs, blade: Network, margin: Network) -> dict[Topic, State]:
    """The state under each topic that is not in doubt, in order."""
    measured = measured_states(inputs.traits)
    chances = blade.probabilities(inputs.blade, BLADE_STATES)
    if chances[Form.NEEDLE] > 0.5 or not _NO_TRUE_OUTLINE.isdisjoint(inputs.flaws):
        return {}
    odds = {form: chances[form] for form in BLADE_STATES[Topic.FORM]}
    odds[measured[Topic.FORM]] *= _MEASURED_FORM_ODDS
    form = max(odds, key=odds.__getitem__)
    states = {Topic.FORM: form} if odds[form] >= _SURE_FORM * sum(odds.values()) else {}
    if chances[Form.BIPINNATE] > _MOST_BIPINNATE or measured[Topic.FORM] is Form.BIPINNATE:
        return states
    # A shape is stated only as measured, and only if it was measured on the right part.
    if states and (form in COMPOUND_FORMS) == inputs.traits.compound:
        for topic in (Topic.OUTLINE, Topic.BASE, Topic.APEX):
            if chances[measured[topic]] >= _SURE_SHAPE and Flaw.CUT_OFF not in inputs.flaws:
                states[topic] = measured[topic]
    if edge := _sure_margin(margin.probabilities(inputs.margin, MARGIN_STATES)):
        states[Topic.MARGIN] = edge
    return states


def softmax(scores: Floats, states: Mapping[Topic, tuple[State, ...]]) -> Floats:
    """The scores along the last axis as probabilities, topic by topic."""
    ends = np.cumsum([len(topic) for topic in states.values()])
    parts = np.split(scores, ends[:-1], axis=-1)
    odds = [np.exp(part - part.max(axis=-1, keepdims=True)) for part in parts]
    return np.concatenate([part / part.sum(axis=-1, keepdims=True) for part in odds], axis=-1)


def _sure_margin(chances: Mapping[State, float]) -> State | None:
    """The narrowest term that is safe."""
    likeliest = max(chances, key=chances.__getitem__)
    widening = (
        (likeliest, chances[likeliest]),
        (Edge.SERRATE, sum(chances[edge] for edge in _SAW_TOOTHED)),
        (Edge.TOOTHED, 1 - chances[Edge.ENTIRE] - chances[Edge.SINUATE]),
    )
    return next((edge for edge, chance in widening if chance >= _SURE_MARGIN), None)


@cache
def shipped_networks() -> tuple[Network, Network]:
    """The networks for the blade and for the margin."""
    with np.load(WEIGHTS_FILE) as stored:
        blade, margin = (
            Network(*(stored[f"{name}.{field}"].astype(np.float32) for field in Network._fields))
            for name in ("blade", "margin")
        )
    return blade, margin
