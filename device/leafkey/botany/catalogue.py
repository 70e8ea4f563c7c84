"""The words for every botanical trait, and for how two leaves differ.

Each entry is a whole sentence or label with named placeholders, given in the language in force.
Other modules decide by the codes, and never look inside these words.
"""

from collections.abc import Sequence

from leafkey.botany.terms import (
    Apex,
    Arrangement,
    Base,
    Difference,
    Edge,
    Form,
    Outline,
    Quantity,
    Size,
    Spacing,
    State,
    Teeth,
    Topic,
)
from leafkey.core.language import N_, _, pgettext

# The name within a line, the heading, and the heading for those who know no botany.
_TOPICS = {
    Topic.FORM: (N_("form"), N_("Form"), N_("Blade")),
    Topic.OUTLINE: (N_("outline"), N_("Outline"), N_("Shape")),
    Topic.BASE: (N_("base"), N_("Base"), N_("Base")),
    Topic.APEX: (N_("apex"), N_("Apex"), N_("Tip")),
    Topic.MARGIN: (N_("margin"), N_("Margin"), N_("Edge")),
    Topic.TEETH: (N_("teeth"), N_("Teeth"), N_("Teeth")),
    Topic.ARRANGEMENT: (N_("leaves"), N_("Leaves"), N_("On the twig")),
    Topic.SIZE: (N_("size"), N_("Size"), N_("Size")),
}

# The botanical term, of at most 18 characters, and its plain gloss.
_STATES: dict[State, tuple[str, str]] = {
    Form.SIMPLE: (N_("simple"), N_("one blade, with no lobes")),
    Form.PALMATELY_LOBED: (
        N_("palmately lobed"),
        N_("about {count} lobes that spread like fingers"),
    ),
    Form.PINNATELY_LOBED: (N_("pinnately lobed"), N_("about {count} lobes along the midrib")),
    Form.TRIFOLIATE: (N_("trifoliate"), N_("three separate leaflets")),
    Form.PALMATE: (N_("palmate"), N_("about {count} leaflets that spread from one point")),
    Form.PINNATE: (N_("pinnate"), N_("about {count} leaflets along a stalk")),
    Form.BIPINNATE: (N_("bipinnate"), N_("leaflets divided again into smaller ones")),
    Form.NEEDLE: (N_("needle"), N_("a narrow needle")),
    Outline.LINEAR: (N_("linear"), N_("very long and narrow")),
    Outline.LANCEOLATE: (N_("lanceolate"), N_("narrow, widest below the middle")),
    Outline.NARROWLY_ELLIPTIC: (N_("narrowly elliptic"), N_("narrow, widest at the middle")),
    Outline.OBLANCEOLATE: (N_("oblanceolate"), N_("narrow, widest above the middle")),
    Outline.OVATE: (N_("ovate"), N_("egg-shaped, widest below the middle")),
    Outline.ELLIPTIC: (N_("elliptic"), N_("oval, widest at the middle")),
    Outline.OBOVATE: (N_("obovate"), N_("egg-shaped, widest above the middle")),
    Outline.BROADLY_OVATE: (N_("broadly ovate"), N_("broad, widest below the middle")),
    Outline.BROADLY_ELLIPTIC: (N_("broadly elliptic"), N_("a broad oval, widest at the middle")),
    Outline.BROADLY_OBOVATE: (N_("broadly obovate"), N_("broad, widest above the middle")),
    Outline.ORBICULAR: (N_("orbicular"), N_("about as wide as it is long")),
    Outline.OBLATE: (N_("oblate"), N_("wider than it is long")),
    Outline.FLABELLATE: (N_("flabellate"), N_("fan-shaped")),
    Base.ATTENUATE: (N_("attenuate"), N_("tapering slowly into the stalk")),
    Base.CUNEATE: (N_("cuneate"), N_("wedge-shaped")),
    Base.ROUNDED: (N_("rounded"), N_("curved, with no point")),
    Base.TRUNCATE: (N_("truncate"), N_("almost straight across")),
    Base.CORDATE: (N_("cordate"), N_("heart-shaped, notched at the stalk")),
    Base.OBLIQUE: (N_("oblique"), N_("lopsided, one side lower")),
    Apex.ACUMINATE: (N_("acuminate"), N_("drawn out into a point")),
    Apex.ACUTE: (N_("acute"), N_("pointed")),
    Apex.OBTUSE: (N_("obtuse"), N_("blunt")),
    Apex.ROUNDED: (N_("rounded"), N_("curved, with no point")),
    Apex.EMARGINATE: (N_("emarginate"), N_("notched at the tip")),
    Edge.ENTIRE: (N_("entire"), N_("smooth, with no teeth")),
    Edge.SINUATE: (N_("sinuate"), N_("wavy or faintly toothed")),
    Edge.CRENATE: (N_("crenate"), N_("with rounded teeth")),
    Edge.DENTATE: (N_("dentate"), N_("with teeth that point outwards")),
    Edge.SERRATE: (N_("serrate"), N_("saw-toothed, the teeth leaning to the tip")),
    Edge.SERRULATE: (N_("serrulate"), N_("finely saw-toothed")),
    Edge.DOUBLY_SERRATE: (N_("doubly serrate"), N_("saw-toothed, with small teeth on larger ones")),
    Edge.SPINOSE: (N_("spinose"), N_("with spines, and bays between them")),
    Edge.TOOTHED: (N_("toothed"), N_("with teeth along the edge")),
    Teeth.NONE: (N_("none"), N_("no teeth to count")),
    Teeth.COUNTED: (
        N_("about {count} a side"),
        N_("{spacing}, one every {interval} of the length"),
    ),
    Arrangement.ALTERNATE: (N_("alternate"), N_("set singly along the twig")),
    Arrangement.OPPOSITE: (N_("opposite"), N_("in pairs along the twig")),
    Arrangement.WHORLED: (N_("whorled"), N_("in threes round the twig")),
    Size.LENGTH: (N_("{count} cm"), N_("the usual length, without the stalk")),
}
# With a count that is sure, such as "3" or "5-7", and with none.
_DIVIDED: dict[State, tuple[str, str]] = {
    Form.PALMATELY_LOBED: (
        N_("{count} lobes that spread like fingers"),
        N_("lobes that spread like fingers"),
    ),
    Form.PINNATELY_LOBED: (N_("{count} lobes along the midrib"), N_("lobes along the midrib")),
    Form.PALMATE: (
        N_("{count} leaflets that spread from one point"),
        N_("leaflets that spread from one point"),
    ),
    Form.PINNATE: (N_("{count} leaflets along a stalk"), N_("leaflets along a stalk")),
}
_SPACINGS = {
    Spacing.CLOSE: N_("close-set"),
    Spacing.MEDIUM: N_("well spaced"),
    Spacing.FAR: N_("far apart"),
}
_LEAFLETS = N_("leaflets: {gloss}")
_TRAIT_LINE = "{topic}: {term} ({gloss})"  # Scripts take it apart, in any language.

# For a small screen, and in full.
_DIFFERENCES = {
    Difference.LESS_DIVIDED: (
        N_("Less divided blade than {second}"),
        N_("Like {first}, this leaf has a less divided blade than {second}"),
    ),
    Difference.MORE_DIVIDED: (
        N_("More divided blade than {second}"),
        N_("Like {first}, this leaf has a more divided blade than {second}"),
    ),
    Difference.FEWER_LOBES: (
        N_("Fewer lobes than {second}"),
        N_("Like {first}, this leaf has fewer lobes than {second}"),
    ),
    Difference.MORE_LOBES: (
        N_("More lobes than {second}"),
        N_("Like {first}, this leaf has more lobes than {second}"),
    ),
    Difference.FEWER_LEAFLETS: (
        N_("Fewer leaflets than {second}"),
        N_("Like {first}, this leaf has fewer leaflets than {second}"),
    ),
    Difference.MORE_LEAFLETS: (
        N_("More leaflets than {second}"),
        N_("Like {first}, this leaf has more leaflets than {second}"),
    ),
    Difference.NARROWER_BLADE: (
        N_("Narrower blade than {second}"),
        N_("Like {first}, this leaf has a narrower blade than {second}"),
    ),
    Difference.BROADER_BLADE: (
        N_("Broader blade than {second}"),
        N_("Like {first}, this leaf has a broader blade than {second}"),
    ),
    Difference.NARROWER_LEAFLETS: (
        N_("Narrower leaflets than {second}"),
        N_("Like {first}, this leaf has narrower leaflets than {second}"),
    ),
    Difference.BROADER_LEAFLETS: (
        N_("Broader leaflets than {second}"),
        N_("Like {first}, this leaf has broader leaflets than {second}"),
    ),
    Difference.WIDEST_LOWER: (
        N_("Lower widest point than {second}"),
        N_("Like {first}, this leaf has a lower widest point than {second}"),
    ),
    Difference.WIDEST_HIGHER: (
        N_("Higher widest point than {second}"),
        N_("Like {first}, this leaf has a higher widest point than {second}"),
    ),
    Difference.NARROWER_BASE: (
        N_("Narrower base than {second}"),
        N_("Like {first}, this leaf has a narrower base than {second}"),
    ),
    Difference.BROADER_BASE: (
        N_("Broader base than {second}"),
        N_("Like {first}, this leaf has a broader base than {second}"),
    ),
    Difference.LESS_NOTCHED_BASE: (
        N_("Less notched base than {second}"),
        N_("Like {first}, this leaf has a less notched base than {second}"),
    ),
    Difference.MORE_NOTCHED_BASE: (
        N_("More notched base than {second}"),
        N_("Like {first}, this leaf has a more notched base than {second}"),
    ),
    Difference.SHARPER_TIP: (
        N_("Sharper tip than {second}"),
        N_("Like {first}, this leaf has a sharper tip than {second}"),
    ),
    Difference.BLUNTER_TIP: (
        N_("Blunter tip than {second}"),
        N_("Like {first}, this leaf has a blunter tip than {second}"),
    ),
    Difference.LESS_DRAWN_OUT_TIP: (
        N_("Less drawn-out tip than {second}"),
        N_("Like {first}, this leaf has a less drawn-out tip than {second}"),
    ),
    Difference.MORE_DRAWN_OUT_TIP: (
        N_("More drawn-out tip than {second}"),
        N_("Like {first}, this leaf has a more drawn-out tip than {second}"),
    ),
    Difference.FEWER_TEETH: (
        N_("Fewer teeth than {second}"),
        N_("Like {first}, this leaf has fewer teeth than {second}"),
    ),
    Difference.MORE_TEETH: (
        N_("More teeth than {second}"),
        N_("Like {first}, this leaf has more teeth than {second}"),
    ),
    Difference.SMALLER_TEETH: (
        N_("Smaller teeth than {second}"),
        N_("Like {first}, this leaf has smaller teeth than {second}"),
    ),
    Difference.LARGER_TEETH: (
        N_("Larger teeth than {second}"),
        N_("Like {first}, this leaf has larger teeth than {second}"),
    ),
    Difference.CLOSER_TEETH: (
        N_("Closer teeth than {second}"),
        N_("Like {first}, this leaf has closer teeth than {second}"),
    ),
    Difference.WIDER_SPACED_TEETH: (
        N_("Wider-spaced teeth than {second}"),
        N_("Like {first}, this leaf has wider-spaced teeth than {second}"),
    ),
    Difference.MORE_UPRIGHT_TEETH: (
        N_("More upright teeth than {second}"),
        N_("Like {first}, this leaf has more upright teeth than {second}"),
    ),
    Difference.MORE_SLANTING_TEETH: (
        N_("More slanting teeth than {second}"),
        N_("Like {first}, this leaf has more slanting teeth than {second}"),
    ),
    Difference.ROUNDER_TEETH: (
        N_("Rounder teeth than {second}"),
        N_("Like {first}, this leaf has rounder teeth than {second}"),
    ),
    Difference.SHARPER_TEETH: (
        N_("Sharper teeth than {second}"),
        N_("Like {first}, this leaf has sharper teeth than {second}"),
    ),
    Difference.TEETH_NEARER_BASE: (
        N_("Teeth nearer the base than {second}"),
        N_("Like {first}, this leaf has teeth nearer the base than {second}"),
    ),
    Difference.LONGER_SMOOTH_BASE: (
        N_("Longer smooth base than {second}"),
        N_("Like {first}, this leaf has a longer smooth base than {second}"),
    ),
}
_WITH_STATES = N_("{claim}: {here} rather than {there}.")
_WITH_FIGURES = N_("{claim}: {here}, against {there}.")
_QUANTITIES = {
    Quantity.DIVISIONS: N_("about {value:.0f}"),
    Quantity.BREADTH: N_("{value:.0%} as wide as long"),
    Quantity.HEIGHT: N_("{value:.0%} of the way up"),
    Quantity.ANGLE: N_("{value:.0f}°"),
    Quantity.TEETH: N_("about {value:.0f} a side"),
}


def heading(topic: Topic) -> str:
    """Returns a topic's botanical heading, such as "Apex"."""
    return _(_TOPICS[topic][1])


def plain_heading(topic: Topic) -> str:
    """Returns a topic's everyday heading, such as "Tip"."""
    return _(_TOPICS[topic][2])


def term(state: State, count: int | str = 0) -> str:
    """Returns a state's botanical term. `count` is the teeth on one side, or a size's `span`."""
    if state is Apex.ROUNDED:
        return pgettext("apex", "rounded")  # In some languages, a base has another gender.
    return _(_STATES[state][0]).format(count=count)


def term_without_heading(state: State, count: int = 0) -> str:
    """Returns a state's `term`, reworded where it would mean nothing without its topic."""
    return _("untoothed") if state is Teeth.NONE else term(state, count)


def gloss(state: State, count: int = 0) -> str:
    """Returns a state in plain words. `count` is the lobes or leaflets seen, or 0 if unsure."""
    if state in _DIVIDED and count in (0, 3):  # So few are counted exactly.
        return _(_DIVIDED[state][count == 0]).format(count=count)
    return _(_STATES[state][1]).format(count=count)


def form_gloss(form: State, divisions: tuple[int, int] | None, paired: bool) -> str:
    """Returns the `gloss` of a species' form, with its fewest and most divisions.

    `paired` says that no leaflet is at the tip.
    """
    if divisions is None or form not in _DIVIDED:
        return gloss(form)
    words = _("{count} leaflets in pairs, none at the tip") if paired else _(_DIVIDED[form][0])
    return words.format(count=span(*divisions))


def span(least: int, most: int) -> str:
    """Returns a range of whole numbers as text."""
    return str(least) if least == most else f"{least}\N{EN DASH}{most}"


def variation(states: Sequence[State]) -> str:
    """Returns the states that a species has besides its usual one, or "" if there are none."""
    return _("also {terms}").format(terms=", ".join(map(term, states))) if states else ""


def leaflet_gloss(state: State) -> str:
    """Returns a state's `gloss`, as it is said of a compound leaf's leaflets."""
    return _(_LEAFLETS).format(gloss=gloss(state))


def teeth_gloss(spacing: Spacing, interval: float, upper_half: bool) -> str:
    """Returns plain words for where the teeth lie. `interval` is in blade lengths."""
    words = N_("{spacing}, mostly in the upper half") if upper_half else _STATES[Teeth.COUNTED][1]
    return _(words).format(spacing=_(_SPACINGS[spacing]), interval=f"{interval:.0%}")


def trait_line(topic: Topic, term: str, gloss: str) -> str:
    """Returns one line of the `reasons` that the command line prints."""
    return _TRAIT_LINE.format(topic=_(_TOPICS[topic][0]), term=term, gloss=gloss)


def short_comparison(difference: Difference, second: str) -> str:
    """Returns how a leaf differs from the species called `second`, in a few words."""
    return _(_DIFFERENCES[difference][0]).format(second=second)


def comparison(
    difference: Difference,
    first: str,
    second: str,
    states: tuple[State, State] | None = None,
    figures: tuple[Quantity, float, float] | None = None,
) -> str:
    """Returns the sentence that says how a leaf is like the species `first` and unlike `second`.

    It quotes `states`, or else `figures`. Each holds the leaf's and then the second species'.
    """
    claim = _(_DIFFERENCES[difference][1]).format(first=first, second=second)
    if states:
        return _(_WITH_STATES).format(claim=claim, here=term(states[0]), there=term(states[1]))
    if figures:
        quantity, *values = figures
        here, there = (
            _(_QUANTITIES[quantity]).format(value=one) if one else _("none") for one in values
        )
        return _(_WITH_FIGURES).format(claim=claim, here=here, there=there)
    return f"{claim}."
