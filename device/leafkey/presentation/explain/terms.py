"""The botanical term for each of a leaf's measurements, by fixed limits."""

from leafkey.botany.terms import Apex, Base, Edge, Form, Outline, State, Topic
from leafkey.vision.descriptors.traits import Traits

# Limits between botanical terms. `Traits` defines each measurement.
# Form. Breadth is width over length, and the fork's height is in blade lengths.
_PALMATE_LOBES_BREADTH = 0.75
_PALMATE_LOBES_FORK = 0.25
_PALMATE_LOBES_BASE_DEGREES = 190
_PALMATE_LEAFLETS_FORK = 0.2
_MOST_TRIFOLIATE_LEAFLETS = 3.5
_BIPINNATE_INTRICACY = 4.5  # edge length over an oval's

# Margin. Teeth are counted on one side, and depths are in blade lengths.
_LEAST_TEETH, _FEW_TEETH, _MANY_TEETH = 3, 9, 15
_SINUATE_DEPTH = 0.004
_SERRATE_DEPTH = 0.0055
_DOUBLY_SERRATE_DEPTH = 0.0075
_SPINOSE_DEPTH = 0.0085
_DOUBLY_SERRATE_SHORTFALL = 0.4  # tooth depths
# A tooth's lean and point are ratios, each 0.5 for an upright zigzag.
_SERRATE_LEAN, _SINUATE_LEAN, _LESSER_LOBE_LEAN = 0.58, 0.62, 0.65
_CRENATE_POINT, _LESSER_LOBE_POINT, _SPINOSE_POINT = 0.49, 0.52, 0.535

# Outline, as width over length.
_LINEAR_BREADTH = 0.14
_NARROW_BREADTH = 0.4
_BROAD_BREADTH = 0.72
_ORBICULAR_BREADTH = 0.95
_FLABELLATE_BREADTH = 1.15
_OBLATE_BREADTH = 1.25
_FLABELLATE_BASE_DEGREES = 140
_MIDDLE_FROM, _MIDDLE_TO = 0.445, 0.545  # blade lengths from the base

# Base and apex: the widest angle of each term.
_BASE_DEGREES = {Base.ATTENUATE: 55, Base.CUNEATE: 110, Base.ROUNDED: 165, Base.TRUNCATE: 188}
_APEX_DEGREES = {Apex.ACUTE: 90, Apex.OBTUSE: 130, Apex.ROUNDED: 185}
_ACUMINATE_DEGREES = 80
_ACUMINATE_TAPER = 0.15  # share of the apex's angle

# Each is widest below the middle, at it, and above it.
_NARROW = (Outline.LANCEOLATE, Outline.NARROWLY_ELLIPTIC, Outline.OBLANCEOLATE)
_MEDIUM = (Outline.OVATE, Outline.ELLIPTIC, Outline.OBOVATE)
_BROAD = (Outline.BROADLY_OVATE, Outline.BROADLY_ELLIPTIC, Outline.BROADLY_OBOVATE)


def measured_states(traits: Traits) -> dict[Topic, State]:
    """The state under each topic that the measurements can show, in order."""
    states: dict[Topic, State] = {Topic.FORM: form_of(traits)}
    if states[Topic.FORM] is not Form.BIPINNATE:
        states[Topic.OUTLINE] = outline_of(traits)
        states[Topic.BASE], states[Topic.APEX] = _base(traits), _apex(traits)
    if margin := margin_of(traits):
        states[Topic.MARGIN] = margin
    return states


def form_of(traits: Traits) -> Form:
    """The form of a leaf with these measurements: simple, or how it is lobed or compound."""
    if traits.lobed:
        palmate = traits.breadth > _PALMATE_LOBES_BREADTH and (
            traits.fork < _PALMATE_LOBES_FORK or traits.base_angle > _PALMATE_LOBES_BASE_DEGREES
        )
        return Form.PALMATELY_LOBED if palmate else Form.PINNATELY_LOBED
    if not traits.compound:
        return Form.SIMPLE
    if traits.divisions < _MOST_TRIFOLIATE_LEAFLETS:
        return Form.TRIFOLIATE
    if traits.intricacy > _BIPINNATE_INTRICACY:
        return Form.BIPINNATE
    return Form.PALMATE if traits.fork < _PALMATE_LEAFLETS_FORK else Form.PINNATE


def margin_of(traits: Traits) -> Edge | None:
    """The type of the margin, from its teeth. None if the leaflets are too small to tell."""
    if form_of(traits) is Form.BIPINNATE:
        return None
    if traits.teeth < _LEAST_TEETH:
        # The outline's points are shared among the leaflets, so many leaflets hide fine teeth.
        many_leaflets = traits.compound and traits.divisions >= _MOST_TRIFOLIATE_LEAFLETS
        return None if many_leaflets else Edge.ENTIRE
    few = traits.teeth < _FEW_TEETH
    if (
        traits.lobed
        and few
        and traits.tooth_point < _LESSER_LOBE_POINT
        and traits.tooth_lean < _LESSER_LOBE_LEAN
    ):
        return Edge.ENTIRE  # Its few round "teeth" are lesser lobes.
    if (
        traits.teeth < _MANY_TEETH
        and traits.tooth_point > _SPINOSE_POINT
        and traits.tooth_depth > _SPINOSE_DEPTH
    ):
        return Edge.DENTATE if traits.lobed else Edge.SPINOSE
    if few and traits.tooth_lean < _SINUATE_LEAN:
        return Edge.SINUATE if traits.tooth_depth > _SINUATE_DEPTH else Edge.ENTIRE
    if traits.tooth_lean < _SERRATE_LEAN:
        return Edge.CRENATE if traits.tooth_point < _CRENATE_POINT else Edge.DENTATE
    if (
        traits.teeth >= _MANY_TEETH
        and traits.tooth_doubling > _DOUBLY_SERRATE_SHORTFALL
        and traits.tooth_depth > _DOUBLY_SERRATE_DEPTH
    ):
        return Edge.DOUBLY_SERRATE
    return Edge.SERRULATE if traits.tooth_depth < _SERRATE_DEPTH and not few else Edge.SERRATE


def outline_of(traits: Traits) -> Outline:
    """The blade's shape, from its breadth and the height of its widest part."""
    if (
        traits.breadth > _FLABELLATE_BREADTH
        and traits.base_angle < _FLABELLATE_BASE_DEGREES
        and not traits.lobed
    ):
        return Outline.FLABELLATE
    if traits.breadth > _ORBICULAR_BREADTH:
        return Outline.OBLATE if traits.breadth > _OBLATE_BREADTH else Outline.ORBICULAR
    if traits.breadth < _LINEAR_BREADTH:
        return Outline.LINEAR
    place = (traits.widest_at > _MIDDLE_FROM) + (traits.widest_at > _MIDDLE_TO)
    if traits.breadth < _NARROW_BREADTH:
        return _NARROW[place]
    return (_BROAD if traits.breadth > _BROAD_BREADTH else _MEDIUM)[place]


def _base(traits: Traits) -> Base:
    angle = traits.base_angle
    return next((base for base, most in _BASE_DEGREES.items() if angle < most), Base.CORDATE)


def _apex(traits: Traits) -> Apex:
    angle = traits.apex_angle
    # The finer the point, the less it need flare to look drawn out.
    if angle < _ACUMINATE_DEGREES and traits.apex_taper > _ACUMINATE_TAPER * angle:
        return Apex.ACUMINATE
    return next((apex for apex, most in _APEX_DEGREES.items() if angle < most), Apex.EMARGINATE)
