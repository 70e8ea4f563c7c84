"""The characters of the key: what a person at the tree can be asked, and the words for it.

The ids are public, since scripts pass them. `character_table` says which states each tree has.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from leafkey.core.errors import UsageError
from leafkey.core.language import N_, _
from leafkey.core.regions import as_id

UNKNOWN = "unknown"
"""The answer to any question when one cannot tell, or there is nothing to see."""


class Character(NamedTuple):
    """One thing that can be seen at a tree. Its words are in English, to be passed to `_`."""

    question: str
    hint: str
    states: Mapping[str, str]
    """Each state's words by its id. They make sense without the question."""
    ease: float = 1.0
    """How often there is something to see, times how readily a beginner sees it, from 0 to 1."""
    in_picture: bool = False
    """Whether a good picture of one leaf shows it."""
    frees_sap: bool = False
    """Whether answering means crushing or breaking a leaf."""


CHARACTERS = {
    "kind": Character(
        N_("What kind of leaves?"),
        N_("Scales are tiny, and overlap along the shoot."),
        {"broad": N_("Broad leaves"), "needles": N_("Needles"), "scales": N_("Tiny scales")},
        in_picture=True,
    ),
    "arrangement": Character(
        N_("How do leaves sit on the twig?"),
        N_("Opposite leaves are in pairs. Look at whole leaves, not leaflets."),
        {
            "alternate": N_("Leaves alternate"),
            "opposite": N_("Leaves opposite"),
            "whorled": N_("Leaves in rings"),
        },
    ),
    "form": Character(
        N_("How is one leaf divided?"),
        N_("A whole leaf has a bud where it joins the twig. A leaflet has none."),
        {
            "simple": N_("One blade, no lobes"),
            "lobed": N_("One lobed blade"),
            "trifoliate": N_("Three leaflets"),
            "pinnate": N_("Leaflets in two rows"),
            "bipinnate": N_("Leaflets divided again"),
            "palmate": N_("Leaflets like fingers"),
        },
        in_picture=True,
    ),
    "margin": Character(
        N_("What is the edge like?"),
        N_("Look closely, since teeth can be tiny. Lobes are not teeth."),
        {"entire": N_("Smooth edge"), "toothed": N_("Toothed edge"), "spiny": N_("Spiny edge")},
        in_picture=True,
    ),
    "length": Character(
        N_("How long is a typical leaf?"),
        N_("Leave out the stalk, and take all leaflets together. A palm is about 8 cm wide."),
        {
            "under_4": N_("Under 4 cm long"),
            "4_to_8": N_("4 to 8 cm long"),
            "8_to_15": N_("8 to 15 cm long"),
            "15_to_30": N_("15 to 30 cm long"),
            "over_30": N_("Over 30 cm long"),
        },
        ease=0.9,
    ),
    "stalk": Character(
        N_("How long is the leaf's stalk?"),
        N_("Short is under a sixth of the blade, and long is over half."),
        {"short": N_("Short stalk"), "medium": N_("Medium stalk"), "long": N_("Long stalk")},
        ease=0.8,
    ),
    "hairs": Character(
        N_("Is the leaf hairy beneath?"),
        N_("Turn it over and tilt it to the light. Look where the veins meet."),
        {
            "none": N_("Hairless beneath"),
            "veins": N_("Hairs only at veins"),
            "downy": N_("Downy beneath"),
            "felted": N_("Felted beneath"),
        },
        ease=0.85,
    ),
    "underside": Character(
        N_("What colour is it beneath?"),
        N_("Pale is white, silver or blue-grey, and not just a lighter green."),
        {"green": N_("Green beneath"), "pale": N_("Pale beneath"), "rusty": N_("Rusty beneath")},
    ),
    "feel": Character(
        N_("How does the leaf feel?"),
        N_("Stroke its upper side from the tip, and bend it gently."),
        {"thin": N_("Thin and soft"), "rough": N_("Rough"), "leathery": N_("Leathery")},
    ),
    "sap": Character(
        N_("Is the sap milky?"),
        N_("Look where the stalk was picked. Do not touch the sap."),
        {"milky": N_("Milky sap"), "clear": N_("Clear sap")},
        ease=0.8,
        frees_sap=True,
    ),
    "smell": Character(
        N_("Does a crushed leaf smell?"),
        N_("Any strong smell counts, pleasant or not. Never taste it."),
        {"scented": N_("Strong smell"), "none": N_("No strong smell")},
        ease=0.8,
        frees_sap=True,
    ),
    "thorns": Character(
        N_("Are there thorns?"),
        N_("Look on the twigs and the trunk, and not on the leaves."),
        {"yes": N_("Thorns"), "no": N_("No thorns")},
    ),
    "glands": Character(
        N_("Are there warts on the stalk?"),
        N_("Look for one or two small bumps where the stalk meets the blade."),
        {"yes": N_("Warts on the stalk"), "no": N_("No warts")},
        ease=0.75,
    ),
    "flat_stalk": Character(
        N_("Is the stalk flattened?"),
        N_("A flat stalk will not roll between the fingers, and lets the leaf flutter."),
        {"yes": N_("Flat stalk"), "no": N_("Round stalk")},
        ease=0.85,
    ),
    "fruit": Character(
        N_("Is there any fruit?"),
        N_("Look on the tree, and on the ground beneath it. Never taste it."),
        {
            "acorn": N_("Acorns"),
            "nut": N_("Nuts"),
            "husk": N_("Prickly husks"),
            "winged": N_("Winged seeds"),
            "pod": N_("Pods"),
            "berry": N_("Fleshy fruit"),
            "cone": N_("Cones"),
            "catkin": N_("Catkins"),
            "capsule": N_("Dry capsules"),
        },
        ease=0.45,
    ),
    "needles": Character(
        N_("How are the needles grouped?"),
        N_("Follow one needle down to the twig, and count those that join it there."),
        {
            "single": N_("Single needles"),
            "twos": N_("Needles in twos"),
            "threes": N_("Needles in threes"),
            "fives": N_("Needles in fives"),
            "rosettes": N_("Needles in rosettes"),
        },
    ),
    "needle_tip": Character(
        N_("Are the needles sharp?"),
        N_("A notched tip counts as blunt."),
        {"sharp": N_("Sharp needles"), "blunt": N_("Blunt needles")},
    ),
    "needle_section": Character(
        N_("Does a needle roll?"),
        N_("A square needle rolls between finger and thumb. A flat one does not."),
        {"flat": N_("Flat needles"), "square": N_("Square needles")},
        ease=0.9,
    ),
    "needle_stripes": Character(
        N_("Are there white stripes?"),
        N_("Turn a shoot over, and look for white bands or marks."),
        {"yes": N_("White stripes"), "no": N_("No white stripes")},
    ),
    "cone": Character(
        N_("What are the cones like?"),
        N_("Look high in the tree, and on the ground beneath it."),
        {
            "upright": N_("Upright cones"),
            "hanging": N_("Hanging cones"),
            "woody": N_("Woody pine cones"),
            "round": N_("Small round cones"),
            "berry": N_("Berries, not cones"),
        },
        ease=0.55,
    ),
    "shape": Character(
        N_("What shape is the blade?"),
        N_("Narrow is over three times as long as wide. A heart shape counts as round."),
        {
            "narrow": N_("Narrow blade"),
            "oval": N_("Oval blade"),
            "round": N_("Round blade"),
            "triangular": N_("Triangular blade"),
        },
        ease=0.6,
        in_picture=True,
    ),
    "base": Character(
        N_("How does blade meet stalk?"),
        N_("Look at a few leaves. Small ears count as heart-shaped."),
        {
            "tapered": N_("Tapered base"),
            "rounded": N_("Rounded base"),
            "heart": N_("Heart-shaped base"),
            "lopsided": N_("Lopsided base"),
        },
        ease=0.35,
    ),
    "lobes": Character(
        N_("What are the lobes like?"),
        N_("They may spread from the stalk, or stand along the midrib."),
        {
            "fingers": N_("Lobes like fingers"),
            "rounded": N_("Rounded side lobes"),
            "pointed": N_("Pointed side lobes"),
        },
        ease=0.6,
        in_picture=True,
    ),
    "tufts": Character(
        N_("Are there tufts of hair beneath?"),
        N_("Look in the angles of the veins, near the stalk."),
        {"rusty": N_("Rusty tufts"), "white": N_("White tufts"), "none": N_("No tufts")},
        ease=0.45,
    ),
    "twig": Character(
        N_("Is the young twig hairy?"),
        N_("Hold this year's growth against the light."),
        {"hairy": N_("Hairy twig"), "smooth": N_("Hairless twig")},
        ease=0.4,
    ),
    "bark": Character(
        N_("What is the bark like?"),
        N_("Look at the trunk of a grown tree, since most saplings are smooth."),
        {
            "smooth": N_("Smooth bark"),
            "furrowed": N_("Furrowed bark"),
            "scaly": N_("Scaly bark"),
            "patchy": N_("Patchy bark"),
            "white": N_("White bark"),
            "banded": N_("Shiny banded bark"),
            "reddish": N_("Reddish bark"),
        },
        ease=0.25,
    ),
    "habit": Character(
        N_("What shape is the whole plant?"),
        N_("Step back until you see all of it."),
        {
            "tree": N_("An ordinary tree"),
            "shrub": N_("A shrub"),
            "column": N_("A narrow column"),
            "weeping": N_("Weeping shoots"),
        },
        ease=0.3,
    ),
    "buds": Character(
        N_("What are the buds like?"),
        N_("Look at the tip of a twig. In spring there may be none."),
        {
            "brown": N_("Plain brown buds"),
            "black": N_("Black buds"),
            "green": N_("Green buds"),
            "red": N_("Red buds"),
            "furry": N_("Furry buds"),
            "sticky": N_("Sticky buds"),
            "long": N_("Long, pointed buds"),
        },
        ease=0.2,
    ),
    "veins": Character(
        N_("How do the veins run?"),
        N_("Hold the leaf, or one leaflet, against the light."),
        {
            "straight": N_("Straight side veins"),
            "curved": N_("Veins arch to the tip"),
            "branching": N_("Branching veins"),
            "from_base": N_("Veins fan from the stalk"),
        },
        ease=0.25,
    ),
    "tip": Character(
        N_("What is the leaf's tip like?"),
        N_("Look at a few leaves or leaflets. A notch counts as blunt."),
        {"drawn_out": N_("Long, thin tip"), "pointed": N_("Pointed tip"), "blunt": N_("Blunt tip")},
        ease=0.2,
    ),
    "teeth": Character(
        N_("What are the teeth like?"),
        N_("Double teeth are small ones set on larger ones."),
        {"fine": N_("Fine teeth"), "coarse": N_("Coarse teeth"), "double": N_("Double teeth")},
        ease=0.2,
    ),
    "leaflets": Character(
        N_("How many leaflets has one leaf?"),
        N_("Count on a few full-grown leaves."),
        {
            "3_to_5": N_("3 to 5 leaflets"),
            "6_to_11": N_("6 to 11 leaflets"),
            "over_11": N_("Over 11 leaflets"),
        },
        ease=0.35,
    ),
    "berry": Character(
        N_("What colour is the ripe fruit?"),
        N_("Look on the tree, and on the ground beneath it. Never taste it."),
        {
            "red": N_("Red fruit"),
            "black": N_("Black or blue fruit"),
            "yellow": N_("Yellow or orange fruit"),
            "green": N_("Green or brown fruit"),
            "white": N_("White fruit"),
        },
        ease=0.2,
    ),
    "foliage": Character(
        N_("What colour is the crown?"),
        N_("Step back until you see all of it."),
        {"green": N_("Green foliage"), "blue": N_("Blue-grey foliage")},
        ease=0.35,
    ),
    "spray": Character(
        N_("Do the shoots lie flat?"),
        N_("Flat shoots are like a comb or a fern, and round ones like a brush or cords."),
        {"flat": N_("Flat shoots"), "round": N_("Round shoots")},
        ease=0.35,
    ),
    "cone_length": Character(
        N_("How long is a ripe cone?"),
        N_("Look high in the tree, and on the ground beneath it."),
        {
            "under_3": N_("Cones under 3 cm"),
            "3_to_7": N_("Cones 3 to 7 cm"),
            "7_to_13": N_("Cones 7 to 13 cm"),
            "over_13": N_("Cones over 13 cm"),
        },
        ease=0.25,
    ),
}
LENGTH_LIMITS_CM = (4, 8, 15, 30)
"""Where each state of `length` ends and the next begins."""


class Option(NamedTuple):
    """One answer to a question."""

    id: str
    character_id: str

    @property
    def text(self) -> str:
        """Its words, in the language in force."""
        return statement(self.character_id, self.id)


class Question(NamedTuple):
    """A question of the key, whose words are in whichever language is in force when it is shown."""

    id: str

    @property
    def text(self) -> str:
        """The question itself."""
        return _(CHARACTERS[self.id].question)

    @property
    def hint(self) -> str:
        """Where to look, and what is easily mistaken."""
        return _(CHARACTERS[self.id].hint)

    @property
    def options(self) -> tuple[Option, ...]:
        """Every answer, with `UNKNOWN` last."""
        return tuple(Option(state, self.id) for state in (*CHARACTERS[self.id].states, UNKNOWN))

    def to_json(self) -> dict[str, Any]:
        """Returns the question as plain values."""
        options = [{"id": option.id, "text": option.text} for option in self.options]
        return {"id": self.id, "text": self.text, "hint": self.hint, "options": options}


def question(character_id: str) -> Question:
    """Returns the question about a character. Raises `UsageError` if there is no such character."""
    if character_id not in CHARACTERS:
        raise UsageError(
            f"the key has no character {character_id!r:.40}; choose from {', '.join(CHARACTERS)}"
        )
    return Question(character_id)


def statement(character_id: str, state: str) -> str:
    """Returns a state in words that stand alone, such as "Leaves opposite"."""
    return _("Can't tell") if state == UNKNOWN else _(CHARACTERS[character_id].states[state])


def checked_answers(answers: Mapping[str, str]) -> dict[str, str]:
    """Returns typed answers with each id spelt properly. Raises `UsageError` for a wrong one."""
    if not isinstance(answers, Mapping):
        raise UsageError("give the answers as a mapping, such as {'arrangement': 'opposite'}")
    checked: dict[str, str] = {}
    for typed_id, typed_state in answers.items():
        asked, state = question(as_id(typed_id)), as_id(typed_state)
        if state not in (states := [option.id for option in asked.options]):
            raise UsageError(
                f"{asked.id} cannot be {typed_state!r:.40}; choose from {', '.join(states)}"
            )
        checked[asked.id] = state
    return checked
