"""Why: this leaf's teeth and traits beside those of each candidate in turn."""

from dataclasses import replace
from functools import partial

import numpy as np

from leafkey.explain.contrast import contrast
from leafkey.explain.drawing import margin_curve, marked_leaf, typical_leaf_image
from leafkey.explain.words import describe_leaf, describe_species
from leafkey.handheld.examination import Examination
from leafkey.handheld.kit import Kit
from leafkey.handheld.screens.botany import PAIR_SIZE, Side, TeethCompared, TraitsCompared
from leafkey.handheld.screens.frame import Keys, Screen, percent
from leafkey.handheld.screens.icons import Icon, Stroke
from leafkey.handheld.views.dialogue import tell
from leafkey.handheld.views.pages import Pages
from leafkey.handheld.views.view import Destination, Task
from leafkey.handheld.wording import capitalised
from leafkey.identification import Evidence
from leafkey.margin.sequence import Margin, Symbols
from leafkey.vision.leaf import Leaf

TRAITS_A_PAGE = 3
KEYS = Keys("Page", "Page", "Next", "Back")
# Both margins are stretched alike, until the taller fills its strip or this much of it does.
LEAST_HEIGHT = 0.025


def open_why(kit: Kit, found: Examination) -> Destination:
    for shot in reversed(found.shots):
        match shot.quick.evidence:
            case Evidence(Leaf() as leaf, Margin() as margin):
                why = Why(kit, found, leaf, margin)
                return why.turn_to(0, why)
    text = "This answer comes from the whole picture. Lay one leaf on paper to see its teeth."
    return tell(kit, Icon.LEAF, "No outline to show", text)


class Why(Pages):
    """Ok goes on to the next candidate and stays on the page, to make the two easy to compare."""

    def __init__(self, kit: Kit, found: Examination, leaf: Leaf, margin: Margin) -> None:
        super().__init__(kit, ())
        self._found, self._leaf, self._margin = found, leaf, margin
        self._flora = found.recogniser.flora
        self._rank = 0

    def ok(self) -> Destination:
        return self.turn_to((self._rank + 1) % len(self._found.ranking))

    def turn_to(self, rank: int, then: Destination = None) -> Destination:
        def show(pages: list[Screen]) -> Destination:
            self.pages, self._rank = pages, rank
            return then

        return Task("Comparing", partial(self._compare, rank), show)

    def _compare(self, rank: int) -> list[Screen]:
        size = self.kit.display.pixels(PAIR_SIZE)
        flora, (name, probability) = self._flora, self._found.ranking[rank]
        title = f"{percent(probability)} {name}"
        ours, theirs = _strips(self._margin.merged, flora.medians[flora.index(name.scientific)])
        rows = [
            (capitalised(seen.topic), seen.term, usual.term)
            for seen, usual in zip(
                describe_leaf(self._leaf, self._margin),
                describe_species(flora, name.scientific),
                strict=True,
            )
        ]
        groups = [tuple(rows[at : at + TRAITS_A_PAGE]) for at in range(0, len(rows), TRAITS_A_PAGE)]
        total = len(groups) + 1
        leaf = Side(marked_leaf(self._leaf, self._margin, size), ours)
        species = Side(typical_leaf_image(flora, name.scientific, size), theirs)
        return [
            TeethCompared(title, f"1/{total}", leaf, species, self._remark(rank), keys=KEYS),
            *(
                TraitsCompared(title, f"{number}/{total}", group, keys=KEYS)
                for number, group in enumerate(groups, 2)
            ),
        ]

    def _remark(self, rank: int) -> str:
        if rank:
            return f"Candidate {rank + 1} of {len(self._found.ranking)}"
        # An answer from several leaves or from the second opinion need not carry this outline.
        evidence = Evidence(self._leaf, self._margin, np.empty(0), 0.0)
        difference = contrast(self._flora, replace(self._found.identification, evidence=evidence))
        return f"{difference.short} than {self._found.ranking[1][0]}" if difference else ""


def _strips(*margins: Symbols) -> list[Stroke]:
    curves = [margin_curve(symbols) for symbols in margins]
    reach = max(LEAST_HEIGHT, *(float(np.abs(curve[:, 1]).max()) for curve in curves))
    return [tuple((x, 0.45 + 0.4 * y / reach) for x, y in curve.tolist()) for curve in curves]
