"""The one trait of a leaf that speaks most for the first candidate and against the second."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from leafkey.descriptors.traits import Traits, measure_traits
from leafkey.explain.words import TOPICS, UNTOOTHED, describe, form_term, margin_term
from leafkey.flora.portrait import Portrait
from leafkey.identification import Identification

if TYPE_CHECKING:
    from leafkey.flora.flora import Flora

_LEAST_EVIDENCE = math.log(2)


@dataclass(frozen=True)
class Contrast:
    topic: str
    """One of the topics of `leafkey.explain.words`."""
    short: str
    """How the leaf and the first candidate differ from the second, in at most 22 characters."""
    sentence: str


class _Wording(NamedTuple):
    topic: str
    less: str
    more: str
    least_spread: float
    """A species learnt from one tree seems to vary less than it does."""
    figure: str = ""


_WORDINGS = {
    "cut": _Wording("form", "a less divided blade", "a more divided blade", 0.07),
    "divisions": _Wording("form", "fewer {parts}", "more {parts}", 1.2, "about {:.0f}"),
    "breadth": _Wording(
        "outline", "{a}narrower {blade}", "{a}broader {blade}", 0.04, "{:.0%} as wide as long"
    ),
    "widest_at": _Wording(
        "outline", "a lower widest point", "a higher widest point", 0.025, "{:.0%} of the way up"
    ),
    "base_angle": _Wording("base", "a narrower base", "a broader base", 10, "{:.0f}°"),
    "apex_angle": _Wording("apex", "a sharper tip", "a blunter tip", 10, "{:.0f}°"),
    "apex_taper": _Wording("apex", "a less drawn-out tip", "a more drawn-out tip", 9),
    "teeth": _Wording("teeth", "fewer teeth", "more teeth", 2.5, "about {:.0f} a side"),
    "tooth_depth": _Wording("margin", "smaller teeth", "larger teeth", 0.0015),
    "tooth_spacing": _Wording("teeth", "closer teeth", "wider-spaced teeth", 0.008),
    "tooth_lean": _Wording("margin", "more upright teeth", "more slanting teeth", 0.05),
    "tooth_point": _Wording("margin", "rounder teeth", "sharper teeth", 0.025),
    "toothed_from": _Wording("teeth", "teeth nearer the base", "a longer smooth base", 0.09),
}
_CORDATE = _WORDINGS["base_angle"]._replace(less="a less notched base", more="a more notched base")


def contrast(flora: "Flora", identification: Identification) -> Contrast | None:
    """None if there is no leaf or no second candidate, or no trait clearly favours the first."""
    evidence, names = identification.evidence, [one.species for one in identification.candidates]
    if evidence is None or evidence.leaf is None or evidence.margin is None or len(names) < 2:
        return None
    portraits = (flora.portraits[flora.index(name)] for name in names[:2])
    first, second = (replace(one, typical=_as_described(one.typical)) for one in portraits)
    leaf = _as_described(measure_traits(evidence.leaf, evidence.margin))
    trait = max(
        _comparable(leaf, first.typical, second.typical),
        key=lambda trait: _evidence(trait, leaf, first, second),
    )
    if _evidence(trait, leaf, first, second) < _LEAST_EVIDENCE:
        return None

    wording = _WORDINGS[trait]
    leaves = leaf, first.typical, second.typical
    values = [getattr(one, trait) for one in leaves]
    terms = [describe(one)[TOPICS.index(wording.topic)].term for one in leaves]
    if trait == "base_angle" and "cordate" in (terms[0], terms[2]):
        wording = _CORDATE
    quality = (wording.more if values[0] > values[2] else wording.less).format(
        parts="leaflets" if leaf.compound else "lobes",
        a="" if leaf.compound else "a ",
        blade="leaflets" if leaf.compound else "blade",
    )
    sentence = f"Like {names[0]}, this leaf has {quality} than {names[1]}"
    if terms[0] == terms[1] != terms[2] and wording.topic != "teeth":
        sentence += f": {terms[0]} rather than {terms[2]}"
    elif wording.figure:
        here, _, there = (wording.figure.format(value) if value else "none" for value in values)
        sentence += f": {here}, against {there}"
    return Contrast(wording.topic, quality.removeprefix("a ").capitalize(), sentence + ".")


def _as_described(traits: Traits) -> Traits:
    """A margin that the words call entire has no teeth, whatever ripples were counted."""
    return traits._replace(teeth=0) if margin_term(traits) == "entire" else traits


def _comparable(*leaves: Traits) -> list[str]:
    """The traits that mean the same thing on all of these leaves."""
    traits = ["cut"] if not all(leaf.compound for leaf in leaves) else []
    if len({leaf.compound for leaf in leaves}) > 1:
        return traits
    if all(leaf.lobed or leaf.compound for leaf in leaves):
        traits.append("divisions")
    if any(form_term(leaf) == "bipinnate" for leaf in leaves):
        return traits
    traits += ["breadth", "widest_at", "base_angle", "apex_angle", "apex_taper"]
    margins = {margin_term(leaf) for leaf in leaves}
    if "not measured" not in margins and margins != {"entire"}:
        traits.append("teeth")
    if margins.isdisjoint(UNTOOTHED):
        traits += ["tooth_depth", "tooth_spacing", "tooth_lean", "tooth_point", "toothed_from"]
    return traits


def _evidence(trait: str, leaf: Traits, first: Portrait, second: Portrait) -> float:
    """The log of how much likelier the leaf's value is in the first species than in the second."""
    value, least_spread = getattr(leaf, trait), _WORDINGS[trait].least_spread
    usual = [getattr(one.typical, trait) for one in (first, second)]
    spreads = [math.hypot(getattr(one.spread, trait), least_spread) for one in (first, second)]
    # The sentence must be true: the leaf is nearer the first, and both differ from the second.
    if abs(value - usual[0]) >= abs(value - usual[1]) or abs(usual[0] - usual[1]) < least_spread:
        return 0
    # Student's t with four degrees of freedom, so that a bitten leaf proves little.
    for_first, for_second = (
        -math.log(spread) - 2.5 * math.log1p(((value - centre) / spread) ** 2 / 4)
        for centre, spread in zip(usual, spreads, strict=True)
    )
    return for_first - for_second
