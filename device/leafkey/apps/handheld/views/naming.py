"""Picking one of hundreds of names with two scroll keys, for a lesson or to correct a find.

A long list is parted, like an encyclopaedia, into four runs of the alphabet that fit on one screen,
and each of those again. So the presses grow with the logarithm of its length.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.known_names import KnownNames, distinct, known_names
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.listing import ROWS, Row
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.verdicts import Ranked, first_name, name_of
from leafkey.apps.handheld.views.dialogues import Choice, Choices, tell
from leafkey.apps.handheld.views.view import Destination, Task, View
from leafkey.botany.trees import genus_of, name_words
from leafkey.core.language import _
from leafkey.presentation.wording import sentence
from leafkey.recognition.identification import Status
from leafkey.storage.journal.find import worth_offering

Pick = Callable[[Name], Destination]

# A list longer than this is quicker to reach through its runs.
SHORT_LIST = 3 * ROWS
LEEWAY = 0.25
"""The share of a run's length by which its end may move, to fall on a new initial."""


class _Entry(NamedTuple):
    key: str
    """The name that it is filed under, in lower case and without accents."""
    row: Row
    name: Name


def name_row(name: Name, value: str = "", icon: Icon | None = None) -> Row:
    """A row with the common name, if there is one, over the scientific one."""
    if not name.common:
        return Row(name.label, icon=icon, value=value, italic_label=True)
    return Row(name.common, name.label, icon, value, italic_detail=True)


def choose_name(
    context: AppContext,
    title: str,
    names: Iterable[Name],
    pick: Pick,
    verb: str,
    by_common_name: bool = False,
) -> View:
    """Lists the names in alphabetical order, which keeps each genus together."""

    def listing(entries: Sequence[_Entry], start: str, end: str) -> View:
        if len(entries) <= SHORT_LIST:
            choices = [Choice(entry.row, partial(pick, entry.name)) for entry in entries]
            return Choices(context, title, choices, verb)
        choices = []
        for run, first, last in _runs(entries, start, end):
            label = _span(first, last, run)
            words = dict.fromkeys(entry.row.label.split()[0] for entry in run)
            row = Row(label, ", ".join(words), italic_detail=not by_common_name, sample=True)
            choices.append(Choice(row, partial(listing, run, first, last)))
        return Choices(context, title, choices, _("Open"))

    entries = sorted((_entry(name, by_common_name) for name in names), key=lambda each: each.key)
    return listing(entries, entries[0].key[:1].upper(), entries[-1].key[:1].upper())


def ways_to_a_name(
    context: AppContext, title: str, names: KnownNames, pick: Pick, verb: str
) -> list[Choice]:
    """The rows that open the user's own list, and all the names in either order."""

    def opens(label: str, icon: Icon, listed: list[Name], by_common_name: bool = False) -> Choice:
        action = partial(choose_name, context, title, listed, pick, verb, by_common_name)
        return Choice(Row(label, icon=icon), action)

    choices = []
    if names.problem:
        label, text = _("Your own list"), sentence(names.problem)
        row = Row(label, _("Cannot be read"), Icon.WARNING, tone=Tone.DOUBT)
        choices.append(Choice(row, partial(tell, context, Icon.WARNING, label, text, Tone.DOUBT)))
    elif names.own:
        choices.append(opens(_("Your own list"), Icon.PENCIL, names.own))
    return [
        *choices,
        opens(_("By common name"), Icon.TREE, names.everything, by_common_name=True),
        opens(_("By scientific name"), Icon.BOOK, names.everything),
    ]


def _entry(name: Name, by_common_name: bool) -> _Entry:
    row = name_row(name) if by_common_name else Row(name.label, name.common, italic_label=True)
    return _Entry(" ".join(name_words(str(name) if by_common_name else name.scientific)), row, name)


def _span(first: str, last: str, run: Sequence[_Entry]) -> str:
    """A run's label, whose end is never so short that it seems to come before its start."""
    if first.startswith(last):
        last = run[-1].key[: len(first)].capitalize()
    return first if first == last else f"{first} \N{EN DASH} {last}"


def _runs(
    entries: Sequence[_Entry], start: str, end: str
) -> list[tuple[Sequence[_Entry], str, str]]:
    """The entries in `ROWS` runs of about one length, each with the letters that mark its ends."""

    def shared(at: int) -> int:
        pairs = zip(entries[at - 1].key, entries[at].key, strict=False)
        return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))

    def cut_near(ideal: int) -> int:
        reach = int(LEEWAY * len(entries) / ROWS)
        places = range(ideal - reach, ideal + reach + 1)
        return min(places, key=lambda at: (shared(at), abs(at - ideal)))

    def letters(at: int, cut: int) -> str:
        return entries[at].key[: shared(cut) + 1].capitalize()

    cuts = [cut_near(len(entries) * part // ROWS) for part in range(1, ROWS)]
    runs = [entries[low:high] for low, high in itertools.pairwise([0, *cuts, len(entries)])]
    firsts = [start, *(letters(cut, cut) for cut in cuts)]
    lasts = [*(letters(cut - 1, cut) for cut in cuts), end]
    return list(zip(runs, firsts, lasts, strict=True))


def choose_correction(
    context: AppContext, answer: Ranked, save: Pick, present: Name | None = None
) -> Destination:
    """Offers the recent choices, the other candidates and their genus, and then every name.

    `present` is the name that is being corrected, if it is not the answer's own.
    """
    title, wrong = _("Which is it?"), present or first_name(answer)

    def pick(name: Name) -> Destination:
        if name in context.chosen_names:
            context.chosen_names.remove(name)
        context.chosen_names.appendleft(name)
        return save(name)

    def show(names: KnownNames) -> View:
        # If a named species is wrong, the next ones are not negligible, however small they were.
        is_named = answer.status is Status.IDENTIFIED
        likely = list(
            map(name_of, answer.candidates if is_named else worth_offering(answer.candidates))
        )
        if likely and (genus := genus_of(likely[0].scientific)):
            likely.append(Name(genus.name))
        choices = [
            Choice(
                name_row(name, icon=Icon.CLOCK if name in names.recent else Icon.LEAF),
                partial(pick, name),
            )
            for name in distinct([*names.recent, *likely])
            if not wrong or name.scientific != wrong.scientific
        ]
        choices += ways_to_a_name(context, title, names, pick, _("Save"))
        return Choices(context, title, choices)

    return Task(_("Opening"), partial(known_names, context), show)
