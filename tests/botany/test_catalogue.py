from typing import get_args

from leafkey.botany import catalogue
from leafkey.botany.terms import Base, Difference, Form, Quantity, State, Topic
from leafkey.core.reason import Reason
from leafkey.vision.leaf import Flaw


def test_every_doubt_and_flaw_has_words_everywhere():
    doubts = [Reason.UNKNOWN_SPECIES, Reason.GENUS_ONLY, Reason.CLOSE_CALL]
    for reason in doubts + [flaw.reason for flaw in Flaw]:
        for words in (Reason.message, Reason.handheld_advice):
            assert "{" not in words(reason)


def test_every_trait_has_its_own_words_and_they_fit_a_small_screen():
    for states in get_args(State):
        terms = {catalogue.term(state, 99) for state in states}
        assert len(terms) == len(states) and max(map(len, terms)) <= 18
    assert len({catalogue.plain_heading(topic) for topic in Topic}) == len(Topic)
    remarks = {catalogue.short_comparison(difference, "") for difference in Difference}
    assert len(remarks) == len(Difference) and max(map(len, remarks)) <= 28


def test_three_divisions_are_exact_and_more_are_not():
    assert catalogue.gloss(Form.PINNATELY_LOBED, 3) == "3 lobes along the midrib"
    assert catalogue.gloss(Form.PINNATELY_LOBED, 7) == "about 7 lobes along the midrib"


def test_a_comparison_quotes_states_or_else_figures():
    def said(**quoted):
        return catalogue.comparison(Difference.NARROWER_BASE, "A", "B", **quoted)

    claim = "Like A, this leaf has a narrower base than B"
    states, figures = (Base.CUNEATE, Base.ROUNDED), (Quantity.ANGLE, 80.2, 140)
    assert said() == f"{claim}."
    assert said(figures=figures) == f"{claim}: 80°, against 140°."
    assert said(states=states, figures=figures) == f"{claim}: cuneate rather than rounded."
