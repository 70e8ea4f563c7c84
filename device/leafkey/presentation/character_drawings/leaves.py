"""Drawings of a leaf's outline, size and place on the twig."""

from leafkey.presentation.character_drawings.marks import (
    Drawing,
    Path,
    States,
    curve,
    dot,
    layered,
    outlined,
    placed,
    points,
    shape,
    spread,
    stretched,
    stroke,
    symmetric,
    towards,
)
from leafkey.presentation.character_drawings.parts import (
    ACCENT,
    DEEP_GREEN,
    LEAF_GREEN,
    NARROW,
    OAK,
    OBOVATE,
    OVAL,
    aslant,
    blade,
    hand,
    leaflet,
    midrib,
    ray,
    stalked,
    twig,
    upright,
    veins,
)
from leafkey.presentation.palette import BLADE, GREEN, VEIN


def _arrangement() -> States:
    def shoot(nodes: dict[float, list[float]], half: Path = OVAL, length: float = 38) -> Drawing:
        drawing = twig(points("50,8 50,93"))
        for height, angles in nodes.items():
            node = complex(50, height)
            drawing += layered(leaflet(node + towards(a, 4), a, length, half) for a in angles)
            drawing += outlined(dot(node, 5, ACCENT), width=1.2)
        return drawing

    whorl: list[float] = [-125, -85, -45, 45, 85, 125]
    return {
        "alternate": shoot({32: [62], 58: [-62], 84: [62]}),
        "opposite": shoot({36: [-62, 62], 76: [-62, 62]}),
        "whorled": shoot({48: whorl}, OBOVATE, 39),
    }


def _pinnate(length: float, pairs: int, leaflet_length: float) -> Drawing:
    drawing = ray(0, 0, length, GREEN, 3) + leaflet(-length * 1j, 0, leaflet_length)
    for height in spread(0.25 * length, 0.95 * length, pairs):
        drawing += layered(leaflet(-height * 1j, a, leaflet_length) for a in (-72, 72))
    return drawing


def _leaflets() -> States:
    leaves = {
        "3_to_5": _pinnate(54, 2, 32),
        "6_to_11": _pinnate(66, 4, 23),
        "over_11": _pinnate(74, 7, 15),
    }
    return {state: placed(leaf, 16 + 84j, 45, 1.15) for state, leaf in leaves.items()}


def _form() -> States:
    def fan(angles: list[float], half: Path, length: float) -> Drawing:
        leaflets = (leaflet(50 + 58j, a, length - abs(a) / 14, half) for a in angles)
        return ray(50 + 58j, 180, 36, GREEN, 3.4) + layered(leaflets) + dot(50 + 58j, 3, GREEN)

    pinna = ray(0, 0, 38, GREEN, 2) + layered(
        ray(towards(0, along) + towards(a, 2), a, 6, DEEP_GREEN, 4.6)
        for along in spread(10, 37, 4)
        for a in (-68, 68)
    )
    pinnae = [placed(pinna, complex(50, y), a) for y in (56, 81) for a in (-78, 78)]
    pinnae += [placed(pinna, 50 + 34j, a) for a in (-60, 60)]
    return {
        "simple": upright(blade(OVAL, LEAF_GREEN) + veins()),
        "lobed": upright(blade(OAK, LEAF_GREEN) + midrib()),
        "trifoliate": fan([-95, 0, 95], OVAL, 50),
        "pinnate": placed(_pinnate(62, 3, 28), 50 + 95j),
        "bipinnate": ray(50 + 95j, 0, 61, GREEN, 3) + layered(pinnae),
        "palmate": fan([-125, 125, -84, 84, -42, 42, 0], OBOVATE, 50),
    }


def _margin() -> States:
    def edged(half: Path, spines: Drawing) -> Drawing:
        return aslant(shape(symmetric(half), BLADE, ACCENT, 3.4) + midrib() + spines)

    saw = points(
        "0,0 13,-4 23,-15 19,-18 32,-28 26,-31 35,-44 27,-45 32,-60 24,-59 26,-75 17,-72"
        " 16,-88 9,-84 0,-100"
    )
    holly = curve("0,0 11,-11 24,-16! 20,-30 31,-44! 19,-55 23,-73! 8,-78 0,-94")
    tips = {24 - 16j: 110, 31 - 44j: 80, 23 - 73j: 48, -94j: 0}
    spines = layered(ray(tip, angle, 7, ACCENT, 2.2) for tip, angle in tips.items())
    return {
        "entire": edged(OVAL, []),
        "toothed": edged(saw, []),
        "spiny": edged(holly, spines + stretched(spines, -1)),
    }


def _length() -> States:
    def beside_hand(centimetres: float) -> Drawing:
        hand_centimetres = 18
        units_a_centimetre = min(3.7, 82 / centimetres)
        length = centimetres * units_a_centimetre
        ruler = placed(hand(hand_centimetres * units_a_centimetre), 29 + 91j)
        foot, top = 93 + 91j, 93 + (91 - length) * 1j
        bar = [foot - 6, foot, top, top - 6]
        leaf = stretched(leaflet(0, 0, length), min(1, 50 / length))
        return ruler + placed(leaf, 71 + 91j) + stroke(bar, ACCENT, 3.2)

    typical = {"under_4": 3.4, "4_to_8": 6.5, "8_to_15": 12, "15_to_30": 22, "over_30": 42}
    return {state: beside_hand(centimetres) for state, centimetres in typical.items()}


def _stalk() -> States:
    def leaf(stalk: float) -> Drawing:
        drawing = ray(0, 180, stalk, ACCENT, 5.5) + placed(blade() + veins(), 0, scale=0.6)
        return placed(drawing, 50 + 50j + towards(225, (60 - stalk) / 2), 45)

    return {"short": leaf(6), "medium": leaf(23), "long": leaf(52)}


def _shape() -> States:
    halves = {
        "narrow": NARROW,
        "oval": OVAL,
        "round": curve("0,0 27,-5 47,-27 48,-58 30,-85 0,-96"),
        "triangular": curve("0,0 26,-8 43,-21 38,-40 14,-72 0,-100"),
    }
    return {state: upright(blade(half, LEAF_GREEN) + midrib()) for state, half in halves.items()}


def _base() -> States:
    def leaf(right: str, left: str = "") -> Drawing:
        sides = curve(right), [-point.conjugate() for point in curve(left or right)]
        drawing = shape(sides[0] + sides[1][::-1], BLADE) + stroke(points("0,0 0,-52"), VEIN)
        drawing += ray(0, 180, 22, GREEN, 3.4)
        for side in sides:
            drawing += stroke(side[: len(side) * 3 // 5], ACCENT, 5)
        return placed(drawing, 50 + 71j)

    return {
        "tapered": leaf("0,4 9,-10 19,-26 23,-40 16,-54 0,-65"),
        "rounded": leaf("0,0 17,-2 29,-12 30,-30 18,-50 0,-65"),
        "heart": leaf("0,-6 14,8 32,2 37,-20 22,-46 0,-65"),
        "lopsided": leaf(
            "0,0 14,10 30,0 32,-24 20,-48 0,-65", "0,-14 11,-17 20,-26 23,-38 15,-53 0,-65"
        ),
    }


def _lobes() -> States:
    def leaf(half: Path, ribs: str) -> Drawing:
        """A lobed leaf, with the ribs on its right written as "x,y x,y" and parted by "|"."""
        right = layered(stroke(points(rib), ACCENT, 3) for rib in ribs.split("|"))
        drawing = blade(half) + midrib(ACCENT, 3) + right + stretched(right, -1)
        return placed(stalked(drawing, 12), 50 + 85j, scale=0.79)

    maple = curve("0,-8 20,-2 46,-10! 36,-22 25,-28! 46,-42 55,-68! 34,-64 16,-52! 15,-78 0,-100")
    english_oak = [complex(point.real * 1.3, point.imag) for point in OAK]
    red_oak = curve("0,0 14,-11 36,-20! 14,-28 24,-38 48,-52! 15,-52 21,-63 37,-81! 12,-74 0,-102")
    return {
        "fingers": leaf(maple, "0,-14 32,-12|0,-14 42,-57"),
        "rounded": leaf(english_oak, "0,-8 16,-14|0,-28 30,-42|0,-54 26,-69"),
        "pointed": leaf(red_oak, "0,-11 15,-19|0,-33 26,-46|0,-57 19,-71"),
    }


DRAWINGS = {
    "arrangement": _arrangement,
    "form": _form,
    "leaflets": _leaflets,
    "margin": _margin,
    "length": _length,
    "stalk": _stalk,
    "shape": _shape,
    "base": _base,
    "lobes": _lobes,
}
