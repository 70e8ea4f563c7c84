"""A leaf's botanical traits, as codes. `catalogue` has the words for them."""

from enum import Enum, auto


class Topic(Enum):
    """The characters that describe a leaf, in the order in which they are shown."""

    FORM = auto()
    OUTLINE = auto()
    BASE = auto()
    APEX = auto()
    MARGIN = auto()
    TEETH = auto()
    ARRANGEMENT = auto()
    SIZE = auto()


class Form(Enum):
    """How the blade is divided."""

    SIMPLE = auto()
    PALMATELY_LOBED = auto()
    PINNATELY_LOBED = auto()
    TRIFOLIATE = auto()
    PALMATE = auto()
    PINNATE = auto()
    BIPINNATE = auto()
    NEEDLE = auto()


class Outline(Enum):
    """The shape of the blade, or of a leaflet."""

    LINEAR = auto()
    LANCEOLATE = auto()
    NARROWLY_ELLIPTIC = auto()
    OBLANCEOLATE = auto()
    OVATE = auto()
    ELLIPTIC = auto()
    OBOVATE = auto()
    BROADLY_OVATE = auto()
    BROADLY_ELLIPTIC = auto()
    BROADLY_OBOVATE = auto()
    ORBICULAR = auto()
    OBLATE = auto()
    FLABELLATE = auto()


class Base(Enum):
    """The shape of the blade where it meets the petiole."""

    ATTENUATE = auto()
    CUNEATE = auto()
    ROUNDED = auto()
    TRUNCATE = auto()
    CORDATE = auto()
    OBLIQUE = auto()


class Apex(Enum):
    """The shape of the blade's tip."""

    ACUMINATE = auto()
    ACUTE = auto()
    OBTUSE = auto()
    ROUNDED = auto()
    EMARGINATE = auto()


class Edge(Enum):
    """The type of the margin."""

    ENTIRE = auto()
    SINUATE = auto()
    CRENATE = auto()
    DENTATE = auto()
    SERRATE = auto()
    SERRULATE = auto()
    DOUBLY_SERRATE = auto()
    SPINOSE = auto()
    TOOTHED = auto()
    """The state of a leaf whose teeth are plain to see, but not their type."""


class Teeth(Enum):
    """Whether the margin has teeth to count."""

    NONE = auto()
    COUNTED = auto()


class Arrangement(Enum):
    """How the leaves sit on the twig."""

    ALTERNATE = auto()
    OPPOSITE = auto()
    WHORLED = auto()


class Size(Enum):
    """The one state of `Topic.SIZE`, whose words hold the figures."""

    LENGTH = auto()


State = Form | Outline | Base | Apex | Edge | Teeth | Arrangement | Size
"""A character state: what one leaf is like under one `Topic`."""

COMPOUND_FORMS: frozenset[State] = frozenset(
    {Form.TRIFOLIATE, Form.PALMATE, Form.PINNATE, Form.BIPINNATE}
)


class Spacing(Enum):
    """How far apart the teeth are."""

    CLOSE = auto()
    MEDIUM = auto()
    FAR = auto()


class Difference(Enum):
    """How one leaf differs from another in one measurement."""

    LESS_DIVIDED = auto()
    MORE_DIVIDED = auto()
    FEWER_LOBES = auto()
    MORE_LOBES = auto()
    FEWER_LEAFLETS = auto()
    MORE_LEAFLETS = auto()
    NARROWER_BLADE = auto()
    BROADER_BLADE = auto()
    NARROWER_LEAFLETS = auto()
    BROADER_LEAFLETS = auto()
    WIDEST_LOWER = auto()
    WIDEST_HIGHER = auto()
    NARROWER_BASE = auto()
    BROADER_BASE = auto()
    LESS_NOTCHED_BASE = auto()
    MORE_NOTCHED_BASE = auto()
    SHARPER_TIP = auto()
    BLUNTER_TIP = auto()
    LESS_DRAWN_OUT_TIP = auto()
    MORE_DRAWN_OUT_TIP = auto()
    FEWER_TEETH = auto()
    MORE_TEETH = auto()
    SMALLER_TEETH = auto()
    LARGER_TEETH = auto()
    CLOSER_TEETH = auto()
    WIDER_SPACED_TEETH = auto()
    MORE_UPRIGHT_TEETH = auto()
    MORE_SLANTING_TEETH = auto()
    ROUNDER_TEETH = auto()
    SHARPER_TEETH = auto()
    TEETH_NEARER_BASE = auto()
    LONGER_SMOOTH_BASE = auto()


class Quantity(Enum):
    """The kinds of figure that a comparison may quote."""

    DIVISIONS = auto()
    BREADTH = auto()
    HEIGHT = auto()
    ANGLE = auto()
    TEETH = auto()
