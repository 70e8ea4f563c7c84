"""The one trait of a leaf that speaks most for the first candidate and against the second."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from leafkey.botany import catalogue
from leafkey.botany.terms import Base, Difference, Edge, Form, Quantity, State, Topic
from leafkey.presentation.explain.reading import read_leaf
from leafkey.presentation.explain.species import is_pictured
from leafkey.presentation.explain.terms import form_of
from leafkey.presentation.explain.words import (
    Phrase,
    describe_leaf,
    describe_species,
    teeth_are_countable,
)
from leafkey.recognition.identification import Identification
from leafkey.vision.descriptors.traits import Traits

if TYPE_CHECKING:
    from leafkey.recognition.flora.flora import Flora

_LEAST_EVIDENCE = math.log(2)


@dataclass(frozen=True)
class Contrast:
    """The way in which the leaf and the first candidate differ from the second."""

    difference: Difference
    sentence: str


class _Described(NamedTuple):
    """A leaf's measurements, or a species' typical ones, beside what is said of it."""

    traits: Traits
    phrases: dict[Topic, Phrase]

    def state(self, topic: Topic) -> State | None:
        return self.phrases[topic].state if topic in self.phrases else None

    def value(self, trait: str) -> float:
        """A trait's value. An entire margin has no teeth, whatever ripples were counted."""
        smooth = trait == "teeth" and self.state(Topic.MARGIN) is Edge.ENTIRE
        return 0 if smooth else float(getattr(self.traits, trait))

    @property
    def has_measured_form(self) -> bool:
        said = self.phrases.get(Topic.FORM)
        return said is not None and form_of(self.traits) in (said.state, *said.variants)


class _Measure(NamedTuple):
    topic: Topic
    less: Difference
    more: Difference
    least_spread: float
    """The least spread to assume, since a species learnt from one tree seems to vary too little."""
    quantity: Quantity | None = None


_MEASURES = {
    "cut": _Measure(Topic.FORM, Difference.LESS_DIVIDED, Difference.MORE_DIVIDED, 0.07),
    "divisions": _Measure(
        Topic.FORM, Difference.FEWER_LOBES, Difference.MORE_LOBES, 1.2, Quantity.DIVISIONS
    ),
    "breadth": _Measure(
        Topic.OUTLINE, Difference.NARROWER_BLADE, Difference.BROADER_BLADE, 0.04, Quantity.BREADTH
    ),
    "widest_at": _Measure(
        Topic.OUTLINE, Difference.WIDEST_LOWER, Difference.WIDEST_HIGHER, 0.025, Quantity.HEIGHT
    ),
    "base_angle": _Measure(
        Topic.BASE, Difference.NARROWER_BASE, Difference.BROADER_BASE, 10, Quantity.ANGLE
    ),
    "apex_angle": _Measure(
        Topic.APEX, Difference.SHARPER_TIP, Difference.BLUNTER_TIP, 10, Quantity.ANGLE
    ),
    "apex_taper": _Measure(
        Topic.APEX, Difference.LESS_DRAWN_OUT_TIP, Difference.MORE_DRAWN_OUT_TIP, 9
    ),
    "teeth": _Measure(
        Topic.TEETH, Difference.FEWER_TEETH, Difference.MORE_TEETH, 2.5, Quantity.TEETH
    ),
    "tooth_depth": _Measure(
        Topic.MARGIN, Difference.SMALLER_TEETH, Difference.LARGER_TEETH, 0.0015
    ),
    "tooth_spacing": _Measure(
        Topic.TEETH, Difference.CLOSER_TEETH, Difference.WIDER_SPACED_TEETH, 0.008
    ),
    "tooth_lean": _Measure(
        Topic.MARGIN, Difference.MORE_UPRIGHT_TEETH, Difference.MORE_SLANTING_TEETH, 0.05
    ),
    "tooth_point": _Measure(
        Topic.MARGIN, Difference.ROUNDER_TEETH, Difference.SHARPER_TEETH, 0.025
    ),
    "toothed_from": _Measure(
        Topic.TEETH, Difference.TEETH_NEARER_BASE, Difference.LONGER_SMOOTH_BASE, 0.09
    ),
}
_IF_COMPOUND = {
    Difference.FEWER_LOBES: Difference.FEWER_LEAFLETS,
    Difference.MORE_LOBES: Difference.MORE_LEAFLETS,
    Difference.NARROWER_BLADE: Difference.NARROWER_LEAFLETS,
    Difference.BROADER_BLADE: Difference.BROADER_LEAFLETS,
}
_IF_CORDATE = {
    Difference.NARROWER_BASE: Difference.LESS_NOTCHED_BASE,
    Difference.BROADER_BASE: Difference.MORE_NOTCHED_BASE,
}


def contrast(flora: "Flora", identification: Identification) -> Contrast | None:
    """The trait that best separates the first two candidates, by its likelihood ratio.

    It is None if there is no leaf, no two candidates with pictures, or no trait that favours the
    first.
    """
    outline, names = identification.outline, [one.species for one in identification.candidates]
    if outline is None or sum(is_pictured(flora, one) for one in names[:2]) < 2:
        return None
    first, second = (_as_described(flora, name) for name in names[:2])
    leaf = _Described(read_leaf(*outline).traits, _by_topic(describe_leaf(*outline)))
    spreads = [flora.portraits[flora.index(name)].spread for name in names[:2]]
    evidence = {
        trait: _evidence(trait, (leaf, first, second), spreads)
        for trait in _comparable(leaf, first, second)
    }
    trait = max(evidence, key=evidence.__getitem__, default=None)
    if trait is None or evidence[trait] < _LEAST_EVIDENCE:
        return None

    measure = _MEASURES[trait]
    value, second_value = (one.value(trait) for one in (leaf, second))
    seen, usual, runner_up = (one.phrases.get(measure.topic) for one in (leaf, first, second))
    difference = measure.more if value > second_value else measure.less
    if leaf.traits.compound:
        difference = _IF_COMPOUND.get(difference, difference)
    if Base.CORDATE in (leaf.state(measure.topic), second.state(measure.topic)):
        difference = _IF_CORDATE.get(difference, difference)
    states = None
    if seen and usual and runner_up and measure.topic is not Topic.TEETH:
        differ = seen.agrees_with(usual) and not seen.agrees_with(runner_up)
        states = (seen.state, runner_up.state) if differ else None
    figures = (measure.quantity, value, second_value) if measure.quantity else None
    return Contrast(
        difference, catalogue.comparison(difference, names[0], names[1], states, figures)
    )


def _as_described(flora: "Flora", name: str) -> _Described:
    typical = flora.portraits[flora.index(name)].typical
    return _Described(typical, _by_topic(describe_species(flora, name)))


def _by_topic(phrases: Iterable[Phrase]) -> dict[Topic, Phrase]:
    return {phrase.topic: phrase for phrase in phrases}


def _comparable(*leaves: _Described) -> list[str]:
    """The traits that were measured truly on all of these leaves, and mean the same on each."""
    measured = [one.traits for one in leaves]
    if not all(one.has_measured_form for one in leaves):
        return []
    traits = ["cut"] if not all(one.compound for one in measured) else []
    if len({one.compound for one in measured}) > 1:
        return traits
    if any(one.state(Topic.FORM) is Form.BIPINNATE for one in leaves):
        return traits
    if all(one.lobed or one.compound for one in measured):
        traits.append("divisions")
    traits += ["breadth", "widest_at", "base_angle", "apex_angle", "apex_taper"]
    toothed = [teeth_are_countable(one.traits, one.state(Topic.MARGIN)) for one in leaves]
    smooth = [one.state(Topic.MARGIN) is Edge.ENTIRE for one in leaves]
    if any(toothed) and sum(toothed + smooth) == len(leaves):
        traits.append("teeth")
    if all(toothed):
        traits += ["tooth_depth", "tooth_spacing", "tooth_lean", "tooth_point", "toothed_from"]
    return traits


def _evidence(trait: str, leaves: Sequence[_Described], usual_spreads: Sequence[Traits]) -> float:
    """The log of how much likelier the first leaf's value is in one species than in the other."""
    value, *usual = (one.value(trait) for one in leaves)
    least_spread = _MEASURES[trait].least_spread
    spreads = [math.hypot(getattr(one, trait), least_spread) for one in usual_spreads]
    # The sentence must be true: the leaf is nearer the first, and both differ from the second.
    if abs(value - usual[0]) >= abs(value - usual[1]) or abs(usual[0] - usual[1]) < least_spread:
        return 0
    # Student's t with four degrees of freedom, so that a bitten leaf proves little.
    for_first, for_second = (
        -math.log(spread) - 2.5 * math.log1p(((value - centre) / spread) ** 2 / 4)
        for centre, spread in zip(usual, spreads, strict=True)
    )
    return for_first - for_second
