"""A leaf's measurements, or a species' usual ones, in a botanist's words and in plain ones."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from leafkey.descriptors.traits import Traits, measure_traits
from leafkey.margin.sequence import Margin
from leafkey.vision.leaf import Leaf

if TYPE_CHECKING:
    from leafkey.flora.flora import Flora

TOPICS = ("form", "outline", "base", "apex", "margin", "teeth")

GLOSSARY = {
    "simple": "one blade, with no lobes",
    "palmately lobed": "{} lobes that spread like fingers",
    "pinnately lobed": "{} lobes along the midrib",
    "trifoliate": "three separate leaflets",
    "palmate": "{} leaflets that spread from one point",
    "pinnate": "{} leaflets along a stalk",
    "bipinnate": "leaflets divided again into smaller ones",
    "linear": "very long and narrow",
    "lanceolate": "narrow, widest below the middle",
    "narrowly elliptic": "narrow, widest at the middle",
    "oblanceolate": "narrow, widest above the middle",
    "ovate": "egg-shaped, widest below the middle",
    "elliptic": "oval, widest at the middle",
    "obovate": "egg-shaped, widest above the middle",
    "broadly ovate": "broad, widest below the middle",
    "broadly elliptic": "a broad oval, widest at the middle",
    "broadly obovate": "broad, widest above the middle",
    "orbicular": "about as wide as it is long",
    "oblate": "wider than it is long",
    "flabellate": "fan-shaped",
    "attenuate": "tapering slowly into the stalk",
    "cuneate": "wedge-shaped",
    "rounded": "curved, with no point",
    "truncate": "almost straight across",
    "cordate": "heart-shaped, notched at the stalk",
    "acuminate": "drawn out into a point",
    "acute": "pointed",
    "obtuse": "blunt",
    "emarginate": "notched at the tip",
    "entire": "smooth, with no teeth",
    "sinuate": "wavy or faintly toothed",
    "crenate": "with rounded teeth",
    "dentate": "with teeth that point outwards",
    "serrate": "saw-toothed, the teeth leaning to the tip",
    "serrulate": "finely saw-toothed",
    "doubly serrate": "saw-toothed, with small teeth on larger ones",
    "spinose": "with spines, and bays between them",
    "not measured": "the leaflets are too small to tell",
}
UNTOOTHED = ("entire", "not measured")


@dataclass(frozen=True)
class Phrase:
    topic: str
    """One of `TOPICS`."""
    term: str
    """The botanical word, which is also the short form: at most 18 characters."""
    gloss: str


def describe_leaf(leaf: Leaf, margin: Margin) -> tuple[Phrase, ...]:
    """A phrase for each of `TOPICS`, in that order."""
    return describe(measure_traits(leaf, margin))


def describe_species(flora: "Flora", name: str) -> tuple[Phrase, ...]:
    """A phrase for each of `TOPICS`, in that order, true of the species' typical leaf."""
    return describe(flora.portraits[flora.index(name)].typical)


def describe(traits: Traits) -> tuple[Phrase, ...]:
    form, margin = form_term(traits), margin_term(traits)
    shape = [outline_term(traits), _base(traits), _apex(traits)]
    if form == "bipinnate":
        shape = ["not measured"] * 3
    phrases = [Phrase("form", form, GLOSSARY[form].format(_division_count(traits)))]
    for topic, term in zip(TOPICS[1:5], [*shape, margin], strict=True):
        subject = "leaflets: " if traits.compound and term != "not measured" else ""
        phrases.append(Phrase(topic, term, subject + GLOSSARY[term]))
    return (*phrases, _teeth(traits, margin))


def form_term(traits: Traits) -> str:
    if traits.lobed:
        palmate = traits.breadth > 0.75 and (traits.fork < 0.25 or traits.base_angle > 190)
        return "palmately lobed" if palmate else "pinnately lobed"
    if not traits.compound:
        return "simple"
    if traits.divisions < 3.5:
        return "trifoliate"
    if traits.intricacy > 4.5:
        return "bipinnate"
    return "palmate" if traits.fork < 0.2 else "pinnate"


def margin_term(traits: Traits) -> str:
    if form_term(traits) == "bipinnate":
        return "not measured"
    if traits.teeth < 3:
        # The outline's points are shared among the leaflets, so many leaflets hide fine teeth.
        return "not measured" if traits.compound and traits.divisions >= 3.5 else "entire"
    few = traits.teeth < 9
    if traits.lobed and few and traits.tooth_point < 0.52 and traits.tooth_lean < 0.65:
        return "entire"  # Its few round "teeth" are lesser lobes.
    if traits.teeth < 15 and traits.tooth_point > 0.535 and traits.tooth_depth > 0.0085:
        return "dentate" if traits.lobed else "spinose"
    if few and traits.tooth_lean < 0.62:
        return "sinuate" if traits.tooth_depth > 0.004 else "entire"
    if traits.tooth_lean < 0.58:
        return "crenate" if traits.tooth_point < 0.49 else "dentate"
    if traits.teeth >= 15 and traits.tooth_doubling > 0.4 and traits.tooth_depth > 0.0075:
        return "doubly serrate"
    return "serrulate" if traits.tooth_depth < 0.0055 and not few else "serrate"


def _division_count(traits: Traits) -> str:
    """The nearest odd number, since one at the tip is far commoner than none."""
    count = max(3, 2 * int(traits.divisions / 2) + 1)
    return str(count) if count == 3 else f"about {count}"


def outline_term(traits: Traits) -> str:
    if traits.breadth > 1.15 and traits.base_angle < 140 and not traits.lobed:
        return "flabellate"
    if traits.breadth > 0.95:
        return "oblate" if traits.breadth > 1.25 else "orbicular"
    if traits.breadth < 0.14:
        return "linear"
    place = (traits.widest_at > 0.445) + (traits.widest_at > 0.545)
    if traits.breadth < 0.4:
        return ("lanceolate", "narrowly elliptic", "oblanceolate")[place]
    return ("broadly " if traits.breadth > 0.72 else "") + ("ovate", "elliptic", "obovate")[place]


def _base(traits: Traits) -> str:
    limits = {"attenuate": 55, "cuneate": 110, "rounded": 165, "truncate": 188}
    return next((term for term, most in limits.items() if traits.base_angle < most), "cordate")


def _apex(traits: Traits) -> str:
    # The finer the point, the less it need flare to look drawn out.
    if traits.apex_angle < 80 and traits.apex_taper > 0.15 * traits.apex_angle:
        return "acuminate"
    limits = {"acute": 90, "obtuse": 130, "rounded": 185}
    return next((term for term, most in limits.items() if traits.apex_angle < most), "emarginate")


def _teeth(traits: Traits, margin: str) -> Phrase:
    if margin == "not measured":
        return Phrase("teeth", margin, GLOSSARY[margin])
    if margin == "entire":
        return Phrase("teeth", "none", "no teeth to count")
    spacing = ("close-set", "well spaced", "far apart")[
        (traits.tooth_spacing > 0.036) + (traits.tooth_spacing > 0.07)
    ]
    where = f"one every {traits.tooth_spacing:.0%} of the length"
    if traits.toothed_from > 0.42:
        where = "mostly in the upper half"
    return Phrase("teeth", f"about {traits.teeth:.0f} a side", f"{spacing}, {where}")
