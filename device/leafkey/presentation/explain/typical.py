"""A species' typical leaf: its average outline, with the teeth of its median margin.

Where the table of trees knows the species, the drawing is held to its facts. Points are complex,
with the base at 0 and the apex at 1.
"""

from dataclasses import replace

import numpy as np

from leafkey.botany.character_table import states_of
from leafkey.botany.terms import COMPOUND_FORMS, Edge, Form, Outline, State, Topic
from leafkey.botany.tree_facts import Facts, facts_of
from leafkey.core.arrays import Floats
from leafkey.margin.sequence import CURVATURE, POSITION, SCALE, Symbols, is_evident, unrolled
from leafkey.presentation.explain import textbook
from leafkey.presentation.explain.conifers import conifer_shoot
from leafkey.presentation.explain.figure import (
    Figure,
    Tooth,
    blade,
    branched,
    leaflet,
    softened,
    with_teeth,
)
from leafkey.presentation.explain.terms import form_of, margin_of, outline_of
from leafkey.recognition.flora.portrait import Portrait, resample_layout
from leafkey.vision.curves import Curve, resample_path
from leafkey.vision.descriptors.traits import Traits

_LEAFLET_POINTS = 40
_PETIOLE = 0.16
_MOST_PAIRS = 12
_MOST_PINNAE = 4
_SMOOTH = (Edge.ENTIRE, None)
_FEWEST_FINE_TEETH = 12
"""The fewest teeth on one side of a finely toothed species. With fewer, most were missed."""


def typical_figure(portrait: Portrait, median: Symbols, facts: Facts | None = None) -> Figure:
    """The curves that draw a species' typical leaf, from its portrait, median margin and facts."""
    traits = portrait.typical
    if facts and facts.form in COMPOUND_FORMS:
        figure = textbook.divided_leaf(facts)
    elif facts and Form.PINNATE in facts.states[Topic.FORM] and traits.compound:
        figure = textbook.partly_divided_leaf(facts)
    elif traits.compound:
        figure = _compound(portrait)
    else:
        figure = _simple(portrait, median, facts)
    return _stalked(figure)


def table_figure(name: str) -> Figure | None:
    """A drawing from the tables alone, for a species that has no pictures. None if they lack it."""
    facts, states = facts_of(name), states_of(name)
    if is_conifer_shoot(name):
        return _stalked(conifer_shoot(states, facts))
    if facts is None:
        return None
    compound = facts.form in COMPOUND_FORMS
    return _stalked((textbook.divided_leaf if compound else textbook.undivided_leaf)(facts))


def is_conifer_shoot(name: str) -> bool:
    """Whether a species has needles or scales, and so is drawn as a shoot."""
    return states_of(name).get("kind", ("broad",))[0] != "broad"


def _stalked(figure: Figure) -> Figure:
    return Figure(figure.blades, [np.array([-_PETIOLE + 0j, 0]), *figure.lines])


def _simple(portrait: Portrait, median: Symbols, facts: Facts | None) -> Figure:
    traits = portrait.typical
    side = softened(portrait.side, 1 if traits.lobed else 6)
    usual = facts.usual(Topic.MARGIN) if facts else margin_of(traits)
    if facts and not _shows(usual, traits):
        side = textbook.with_margin(side, facts)
    elif usual not in _SMOOTH:
        side = with_teeth(side, *_median_teeth(median[is_evident(median)], traits), _tooth(traits))
    if facts is None:
        return Figure([blade(side)], _veins(portrait, form_of(traits), 1))
    side = textbook.with_notches(side, facts)
    # A notch moves the base up, and the stalk must still meet it.
    side, smooth = ((one - side[0]) / (1 - side[0].real) for one in (side, portrait.side))
    outline = blade(side, textbook.other_side(side, facts))
    return Figure([outline], _veins(replace(portrait, side=smooth), facts.form, side[-1].real))


def _shows(margin: State | None, traits: Traits) -> bool:
    """Whether the measured teeth will do for this type of margin."""
    if margin in (Edge.SERRULATE, Edge.DOUBLY_SERRATE):
        return traits.teeth >= _FEWEST_FINE_TEETH
    return margin is not Edge.SINUATE and margin_of(traits) not in _SMOOTH


def _tooth(traits: Traits) -> Tooth:
    return Tooth(traits.tooth_depth, traits.tooth_spacing, traits.tooth_lean, traits.tooth_point)


def _compound(portrait: Portrait) -> Figure:
    traits, form = portrait.typical, form_of(portrait.typical)
    side = softened(portrait.side, 8)
    if margin_of(traits) in _SMOOTH:
        side = resample_path(side, _LEAFLET_POINTS)
    else:
        # The median margin of a compound leaf records its leaflets, not their teeth.
        places = np.linspace(np.clip(traits.toothed_from, 0.1, 0.5), 0.88, round(traits.teeth) + 1)
        side = with_teeth(side, places, np.ones(len(places)), _tooth(traits))
    part = leaflet(side)

    pairs = int(
        np.clip(traits.divisions // 2, 1, _MOST_PINNAE if form is Form.BIPINNATE else _MOST_PAIRS)
    )
    feet, heights, reaches = resample_layout(portrait.layout, pairs).T
    if form in (Form.PALMATE, Form.TRIFOLIATE):
        return branched(part, np.zeros(pairs), heights + 1j * reaches, 0)
    spans = heights - feet + 1j * reaches
    # Any steeper, and the top pair would hide the end leaflet.
    spans = np.abs(spans) * np.exp(1j * np.maximum(np.angle(spans), np.radians(48)))
    top = max(1 - 1.1 * np.abs(spans).max(), 0.2)
    feet = np.linspace(0, top - 0.25 * top / pairs, pairs)
    if form is Form.BIPINNATE:
        ranks = np.linspace(0.24, 0.76, 4)
        part = branched(Figure(part.blades, []), ranks, ranks + 0.1 + 0.2j, 0.78)
    return branched(part, feet, feet + spans, top)


def _veins(portrait: Portrait, form: State, apex: float) -> list[Curve]:
    """The veins that the outline implies, since none are measured."""
    if outline_of(portrait.typical) is Outline.FLABELLATE:
        veins = [np.array([0, 0.93 * end]) for end in portrait.side[48:-8:8]]
    else:
        veins = (
            _lobe_veins(portrait, form is Form.PALMATELY_LOBED) if portrait.typical.lobed else []
        )
    return [np.array([0j, 0.96 * apex]), *veins, *(vein.conj() for vein in veins)]


def _lobe_veins(portrait: Portrait, palmate: bool) -> list[Curve]:
    side = portrait.side
    feet = np.maximum(side.real - np.minimum(side.imag, 0.6 * side.real), 0) * (not palmate)
    reach = np.abs(side) if palmate else side.imag + 0.3 * side.real
    window = 7 if palmate else 3
    tips = [
        at
        for at in range(window, len(side) - window)
        if reach[at] == reach[at - window : at + window + 1].max()
    ]
    return [feet[at] + np.array([0, 0.92]) * (side[at] - feet[at]) for at in tips]


def _median_teeth(median: Symbols, traits: Traits) -> tuple[Floats, Floats]:
    """The places and relative sizes of the median's teeth, without its lobes."""
    teeth = np.flatnonzero(median[:, CURVATURE] > 0)
    lobes = int(traits.divisions // 2)
    teeth = teeth[np.argsort(-median[teeth, SCALE], kind="stable")][lobes:]
    boldness = median[:, SCALE] * median[:, CURVATURE] + 1e-9
    teeth = np.sort(teeth[np.argsort(-boldness[teeth], kind="stable")][: round(1.2 * traits.teeth)])
    sizes = np.sqrt(boldness[teeth] / np.median(boldness[teeth])) if len(teeth) else teeth
    return unrolled(median[:, POSITION])[teeth], np.clip(sizes, 0.6, 1.6)
