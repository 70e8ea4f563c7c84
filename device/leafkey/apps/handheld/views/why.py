"""The Why pages: the user's answers and the leaf's traits, beside each candidate's in turn."""

from dataclasses import replace
from functools import partial

import numpy as np

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.examination import Examination
from leafkey.apps.handheld.screens.botany import (
    COMPARISONS,
    PAIR_SIZE,
    Comparison,
    MarginStrip,
    Reasons,
    TeethCompared,
    TraitMatch,
    TraitsCompared,
)
from leafkey.apps.handheld.screens.frame import ScreenContent
from leafkey.apps.handheld.screens.icons import Stroke
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.verdicts import doubt, ranking
from leafkey.apps.handheld.views.dialogues import Pages, in_pages, numbered
from leafkey.apps.handheld.views.view import Destination, Task
from leafkey.botany import catalogue
from leafkey.botany.character_table import states_of
from leafkey.botany.characters import UNKNOWN, question, statement
from leafkey.core.language import _
from leafkey.core.reason import Reason
from leafkey.margin.sequence import Margin, Symbols, is_evident, margin_curve
from leafkey.presentation.explain.alignment import deciding_stretch
from leafkey.presentation.explain.contrast import contrast
from leafkey.presentation.explain.drawing import marked_leaf, typical_leaf_image
from leafkey.presentation.explain.species import is_pictured, source_note
from leafkey.presentation.explain.words import Phrase, describe_leaf, describe_species, paired
from leafkey.recognition.identification import Identification, percent
from leafkey.vision.leaf import Leaf

# Both margins are stretched alike until the taller fills its strip, but ripples stay small.
LEAST_HEIGHT = 0.015
MOST_SYMBOLS = 20
STRIP_POINTS = 150


def has_reasons(found: Examination) -> bool:
    """Whether there is a name to explain, and a leaf or an answer to explain it by."""
    answer = found.identification
    return bool(_subjects(answer) and (answer.outline or found.answers))


def open_why(context: AppContext, found: Examination) -> Destination:
    """The Why pages, at the answer's own name."""
    why = Why(context, found)
    return why.turn_to(0, why)


class Why(Pages):
    """The Why pages. OK goes on to the next name but stays on the page, for comparing the two."""

    def __init__(self, context: AppContext, found: Examination) -> None:
        super().__init__(context, ())
        self._found, self._flora = found, found.recogniser.flora
        self._subjects, self._at = _subjects(found.identification), 0
        self._ranking = ranking(found.identification)

    def ok(self) -> Destination:
        return self.turn_to((self._at + 1) % len(self._subjects))

    def turn_to(self, at: int, then: Destination = None) -> Destination:
        def show(pages: list[ScreenContent]) -> Destination:
            self.pages, self._at = pages, at
            return then

        return Task(_("Comparing"), partial(self._explain, at), show)

    def _explain(self, at: int) -> list[ScreenContent]:
        answer, (title, species) = self._found.identification, self._subjects[at]
        reasons = [] if at else list(answer.decided_by)
        if not species:
            reasons.insert(0, _rank_reason(answer))
        pages: list[ScreenContent] = [Reasons(title, "", group) for group in in_pages(reasons)]
        if species:
            groups = in_pages(self._answers_against(species), COMPARISONS + 1)
            pages += [TraitsCompared(title, "", group, answered=True) for group in groups]
        if species and answer.outline:
            rank = at - (len(self._subjects) - len(self._ranking))
            pages += self._leaf_against(species, title, rank, *answer.outline)
        keys = Keys(_("Page"), _("Page"), _("Next") if self._subjects[1:] else "", _("Back"))
        return numbered(pages or [Reasons(title, "", (source_note(self._flora, species),))], keys)

    def _answers_against(self, species: str) -> list[Comparison]:
        compared = []
        for character, given in self._found.answers.items():
            if given != UNKNOWN and (states := states_of(species).get(character)):
                near = TraitMatch.NEAR if given in states else TraitMatch.DIFFERENT
                seen, usual = ((statement(character, one), "") for one in (given, states[0]))
                match = TraitMatch.SAME if given == states[0] else near
                compared.append(Comparison(question(character).text, seen, usual, match))
        return compared

    def _leaf_against(
        self, species: str, title: str, rank: int, leaf: Leaf, margin: Margin
    ) -> list[ScreenContent]:
        flora, size = self._flora, self.context.display.pixels(PAIR_SIZE)
        if is_pictured(flora, species):
            ours, theirs = _strips(margin.merged, flora.medians[flora.index(species)])
        else:
            ours, theirs = _strips(margin.merged)[0], ()
        stretch = None if rank else deciding_stretch(flora, self._found.identification)
        marked = marked_leaf(leaf, margin, size, stretch.points if stretch else None)
        typical = MarginStrip(typical_leaf_image(flora, species, size), theirs)
        traits = [
            Comparison(
                one.heading,
                (one.term, one.gloss),
                (usual.term, usual.gloss),
                trait_match(one, usual),
            )
            for one, usual in paired(describe_leaf(leaf, margin), describe_species(flora, species))
        ]
        return [
            TeethCompared(title, "", MarginStrip(marked, ours), typical, self._remark(rank)),
            *(TraitsCompared(title, "", group) for group in in_pages(traits, COMPARISONS)),
        ]

    def _remark(self, rank: int) -> str:
        if rank:
            return _("Candidate {number} of {count}").format(
                number=rank + 1, count=len(self._ranking)
            )
        if len(self._ranking) < 2 or not (
            best := contrast(self._flora, self._found.identification)
        ):
            return ""
        return catalogue.short_comparison(best.difference, str(self._ranking[1][0]))


def _subjects(answer: Identification) -> list[tuple[str, str]]:
    """The title and the species of each name to explain. A genus or a conifer is first, with ""."""
    subjects = [
        (f"{odds} {name}" if odds else str(replace(name, guessed=True)), name.scientific)
        for name, odds in ranking(answer)
    ]
    if answer.genus:
        return [(f"{percent(answer.genus_probability or 0)} {Name(answer.genus)}", ""), *subjects]
    return [(doubt(answer), ""), *subjects] if answer.reason is Reason.CONIFER else subjects


def _rank_reason(answer: Identification) -> str:
    """The sentence that says why an answer stops at a genus, or at a conifer."""
    if answer.genus:
        text = _("It fits the genus {genus}, but no one species well enough to name it.")
        return text.format(genus=answer.genus)
    return _("Its leaves are needles or scales, as a conifer's are.")


def trait_match(seen: Phrase, usual: Phrase) -> TraitMatch:
    """The mark to set between a leaf's trait and a species' usual one."""
    if seen.agrees_with(usual):
        # A species that varies may agree, but a tick between two terms would look like a fault.
        return TraitMatch.SAME if seen.state is usual.state else TraitMatch.NEAR
    return TraitMatch.NEAR if seen.is_near(usual) else TraitMatch.DIFFERENT


def _strips(*margins: Symbols) -> list[Stroke]:
    """The same stretch of each margin: all of it, or as much of the middle as stays legible."""
    evident = [symbols[is_evident(symbols)] for symbols in margins]
    span = MOST_SYMBOLS / max(MOST_SYMBOLS, *map(len, evident))
    across = np.linspace(0, 1, STRIP_POINTS)
    depths = np.array(
        [np.interp(0.5 + (across - 0.5) * span, *margin_curve(each).T) for each in evident]
    )
    depths = 0.45 + 0.4 * depths / max(LEAST_HEIGHT, np.abs(depths).max())
    return [tuple(zip(across.tolist(), row, strict=True)) for row in depths.tolist()]
