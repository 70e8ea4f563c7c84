"""What `identify` and `key` share: their options, and asking the key's questions at a terminal."""

import sys
from collections.abc import Mapping
from pathlib import Path

import click

from leafkey.botany.characters import Question, checked_answers
from leafkey.cli import options
from leafkey.core.errors import DataError, UsageError
from leafkey.core.language import _
from leafkey.core.regions import REGIONS
from leafkey.recognition.flora.flora import Flora
from leafkey.recognition.identification import Identification
from leafkey.recognition.recogniser import Recogniser

_BACK, _STOP = "b", "q"


def _answers(_context: click.Context, _option: click.Parameter, given: list[str]) -> dict[str, str]:
    answers: dict[str, str] = {}
    for pair in given:
        character, equals, state = pair.partition("=")
        if not equals:
            raise UsageError(f"write --answer ID=STATE, such as arrangement=opposite, not {pair!r}")
        ((character, state),) = checked_answers({character: state}).items()
        if answers.setdefault(character, state) != state:
            raise UsageError(f"{character} is answered twice; give the state that fits best")
    return answers


answer = click.option(
    "--answer",
    "answers",
    multiple=True,
    callback=_answers,
    metavar="ID=STATE",
    help="An answer to the key, such as arrangement=opposite. May be repeated.",
)
ask = click.option("--ask", is_flag=True, help="Ask the key's questions at the terminal.")
region = click.option(
    "--region", metavar="R", help=f"Make its common trees likelier: {', '.join(REGIONS)}."
)
top = click.option("--top", default=5, type=click.IntRange(1), help="How many candidates to give.")
site = click.option(
    "--species",
    "site",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Of the flora's species, answer only with those in this list, such as one site's.",
)


def site_species(path: Path | None, flora: Flora) -> list[str] | None:
    """Returns the species in a site's list that the flora holds, or that the key knows."""
    if path is None:
        return None
    from leafkey.botany.character_table import keyed_trees
    from leafkey.botany.tree_lookup import read_site_list, resolve
    from leafkey.learning.dataset import read_species_list

    listed = read_site_list(read_species_list(path), flora.species)
    if not listed.species:
        raise DataError(f"{path} names no species of {flora.name}; see `leafkey flora` for them")
    for remark in listed.remarks:
        options.warn(remark)
    others = set(map(resolve, listed.unknown))
    return [*listed.species, *(tree.name for tree in keyed_trees() if tree in others)]


def interview(
    recogniser: Recogniser, found: Identification | None, given: Mapping[str, str], top: int
) -> Identification:
    """Returns the answer once it is safe, no question would help, or the user stops.

    The questions go to standard error, so that the answer can be piped.
    """
    answers = dict(given)
    while (current := recogniser.refine(found, answers, top)).question:
        reply = _reply(current.question, can_go_back=bool(answers))
        if reply == _STOP:
            break
        if reply == _BACK:
            answers.popitem()
        else:
            answers[current.question.id] = reply
    return current


def _reply(question: Question, can_go_back: bool) -> str:
    choices = {str(at): (one.id, one.text) for at, one in enumerate(question.options, 1)}
    if can_go_back:
        choices[_BACK] = _BACK, _("Take back the last answer")
    choices[_STOP] = _STOP, _("Stop asking")
    listing = (f"  {key:>2}  {text}" for key, (_id, text) in choices.items())
    click.echo("\n".join(["", question.text, question.hint, *listing]), err=True)
    replies = {key: reply for key, (reply, _text) in choices.items()}
    replies |= {reply: reply for reply in replies.values()}
    while True:
        click.echo("> ", nl=False, err=True)
        if not (line := sys.stdin.readline()):
            return _STOP
        if (typed := line.strip().lower()) in replies:
            return replies[typed]
        click.echo(_("Type one of: {choices}").format(choices=", ".join(choices)), err=True)
