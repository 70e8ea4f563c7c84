"""A leaf, or a species' usual one, in a botanist's words and in plain ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from leafkey.botany import catalogue
from leafkey.botany.character_table import states_of
from leafkey.botany.terms import (
    COMPOUND_FORMS,
    Edge,
    Outline,
    Size,
    Spacing,
    State,
    Teeth,
    Topic,
)
from leafkey.botany.tree_facts import Facts, facts_of
from leafkey.margin.sequence import Margin
from leafkey.presentation.explain.reading import read_leaf
from leafkey.presentation.explain.terms import form_of, margin_of, measured_states
from leafkey.vision.curves import as_curve
from leafkey.vision.descriptors.divisions import find_divisions
from leafkey.vision.descriptors.traits import Traits
from leafkey.vision.leaf import Leaf

if TYPE_CHECKING:
    from leafkey.recognition.flora.flora import Flora


_CLOSE_SPACING, _FAR_SPACING = 0.036, 0.07  # blade lengths
_UPPER_HALF_FROM = 0.42  # blade lengths from the base
_TRIAL_BREADTHS = 0.75, 1.25  # of the blade's own
_NEAR_TOOTH_COUNT = 0.75  # the smaller count over the larger

_VARIANTS = {
    (Outline.NARROWLY_ELLIPTIC, Outline.ELLIPTIC),
    (Outline.BROADLY_OVATE, Outline.OVATE),
    (Outline.BROADLY_ELLIPTIC, Outline.ELLIPTIC),
    (Outline.BROADLY_OBOVATE, Outline.OBOVATE),
    (Edge.DOUBLY_SERRATE, Edge.SERRATE),
    (Edge.SERRULATE, Edge.SERRATE),
}
_IMPLIED: dict[State, tuple[State, ...]] = {
    Edge.CRENATE: (Edge.TOOTHED,),
    Edge.DENTATE: (Edge.TOOTHED,),
    Edge.SPINOSE: (Edge.TOOTHED,),
    Edge.SERRATE: (Edge.TOOTHED,),
    Edge.SERRULATE: (Edge.TOOTHED, Edge.SERRATE),
    Edge.DOUBLY_SERRATE: (Edge.TOOTHED, Edge.SERRATE),
}
"""The broader terms that are true wherever a state is."""


@dataclass(frozen=True)
class Phrase:
    """One trait of a leaf: its codes to decide by, and its words to show."""

    topic: Topic
    state: State
    gloss: str
    teeth: int = 0
    """The number of teeth on one side; 0 unless the state is `Teeth.COUNTED`."""
    variants: tuple[State, ...] = ()
    """The other states that are common in a species."""
    span: str = ""
    """The range of lengths in centimetres, if the state is `Size.LENGTH`."""

    @property
    def heading(self) -> str:
        """The topic's botanical name."""
        return catalogue.heading(self.topic)

    @property
    def term(self) -> str:
        """The botanical word, which is also the short form: at most 18 characters."""
        return catalogue.term(self.state, self.span or self.teeth)

    @property
    def variation(self) -> str:
        """Its `variants` in words, or ""."""
        return catalogue.variation(self.variants)

    def agrees_with(self, usual: "Phrase") -> bool:
        """Whether this, said of a leaf, is true of a species of which `usual` is said."""
        states = {usual.state, *usual.variants}
        states.update(*[_IMPLIED.get(state, ()) for state in states])
        return self.state in states and self.teeth == usual.teeth

    def is_near(self, other: "Phrase") -> bool:
        """Whether one state is a variant of the other, or the tooth counts are within a quarter."""
        if self.state is other.state is Teeth.COUNTED:
            return min(self.teeth, other.teeth) >= _NEAR_TOOTH_COUNT * max(self.teeth, other.teeth)
        return not _VARIANTS.isdisjoint({(self.state, other.state), (other.state, self.state)})


def describe_leaf(leaf: Leaf, margin: Margin) -> tuple[Phrase, ...]:
    """A phrase for each topic that is not in doubt, in order. There may be none."""
    traits, states = read_leaf(leaf, margin)
    count = _division_count(traits, states.get(Topic.FORM))
    return _phrases(traits, states, count if count and _is_steady(leaf, count) else 0)


def describe_species(flora: "Flora", name: str) -> tuple[Phrase, ...]:
    """A species' phrases in order: from the table of trees or, failing that, as measured.

    A tree with scales for leaves has none.
    """
    if facts := facts_of(name):
        return describe_facts(facts)
    return () if states_of(name) else describe(flora.portraits[flora.index(name)].typical)


def paired(seen: Iterable[Phrase], usual: Iterable[Phrase]) -> list[tuple[Phrase, Phrase]]:
    """A leaf's phrases, each with a species' on the same topic. The rest are left out."""
    by_topic = {phrase.topic: phrase for phrase in usual}
    return [(phrase, by_topic[phrase.topic]) for phrase in seen if phrase.topic in by_topic]


def describe_facts(facts: Facts) -> tuple[Phrase, ...]:
    """A phrase for each `Topic` that the table of trees fills."""
    phrases = []
    for topic, (state, *variants) in facts.states.items():
        if topic is Topic.FORM:
            gloss = catalogue.form_gloss(state, facts.divisions, facts.lacks_end_leaflet)
        else:
            gloss = _gloss(topic, state, facts.form)
        phrases.append(Phrase(topic, state, gloss, variants=tuple(variants)))
    if facts.length_cm:
        span = catalogue.span(*facts.length_cm)
        phrases.append(Phrase(Topic.SIZE, Size.LENGTH, catalogue.gloss(Size.LENGTH), span=span))
    return tuple(phrases)


def describe(traits: Traits) -> tuple[Phrase, ...]:
    """A phrase for each topic that these measurements show, in order."""
    states = measured_states(traits)
    return _phrases(traits, states, _division_count(traits, states.get(Topic.FORM)))


def _phrases(traits: Traits, states: Mapping[Topic, State], divisions: int) -> tuple[Phrase, ...]:
    form = states.get(Topic.FORM)
    phrases = [
        Phrase(topic, state, _gloss(topic, state, form, divisions))
        for topic, state in states.items()
    ]
    margin = states.get(Topic.MARGIN)
    if margin is Edge.ENTIRE:
        phrases.append(Phrase(Topic.TEETH, Teeth.NONE, catalogue.gloss(Teeth.NONE)))
    elif teeth_are_countable(traits, margin):
        phrases.append(_teeth(traits))
    return tuple(phrases)


def teeth_are_countable(traits: Traits, margin: State | None) -> bool:
    """Whether the measured teeth are those of this margin. A leaflet's are mostly missed."""
    return not traits.compound and {margin, margin_of(traits)}.isdisjoint((None, Edge.ENTIRE))


def _gloss(topic: Topic, state: State, form: State | None, divisions: int = 0) -> str:
    if form in COMPOUND_FORMS and topic not in (Topic.FORM, Topic.ARRANGEMENT):
        return catalogue.leaflet_gloss(state)
    return catalogue.gloss(state, divisions)


def _division_count(traits: Traits, form: State | None) -> int:
    """The number of lobes or leaflets, or 0 if misread. It is odd, as most have one at the tip."""
    return _odd(traits.divisions) if form is form_of(traits) else 0


def _odd(divisions: float) -> int:
    return max(3, 2 * int(divisions / 2) + 1)


def _is_steady(leaf: Leaf, count: int) -> bool:
    """Whether a narrower and a broader copy count the same, so that no sinus is borderline."""
    outline = as_curve(leaf.upright()) * 1j
    copies = (outline.real + 1j * breadth * outline.imag for breadth in _TRIAL_BREADTHS)
    return all(_odd(len(find_divisions(copy).tips)) == count for copy in copies)


def _teeth(traits: Traits) -> Phrase:
    interval = traits.tooth_spacing
    grade = (interval > _CLOSE_SPACING) + (interval > _FAR_SPACING)
    spacing = (Spacing.CLOSE, Spacing.MEDIUM, Spacing.FAR)[grade]
    gloss = catalogue.teeth_gloss(
        spacing, interval, upper_half=traits.toothed_from > _UPPER_HALF_FROM
    )
    return Phrase(Topic.TEETH, Teeth.COUNTED, gloss, round(traits.teeth))
