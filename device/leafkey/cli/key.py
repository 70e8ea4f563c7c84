"""`leafkey key`, which names a tree from questions alone."""

import sys
from pathlib import Path

import click

from leafkey.cli import options, questions
from leafkey.cli.answers import Answer
from leafkey.learning.upgrade import load_flora
from leafkey.recognition.recogniser import Recogniser


@click.command()
@questions.answer
@questions.ask
@questions.region
@questions.site
@questions.top
@options.flora
@options.as_json
@options.language
def command(
    answers: dict[str, str],
    ask: bool,
    region: str | None,
    site: Path | None,
    top: int,
    flora: str,
    as_json: bool,
    language: str | None,
) -> None:
    """Name a tree from questions alone, with no picture.

    At a terminal, with no --answer and no --json, it asks them one by one.
    """
    chosen = load_flora(flora)
    recogniser = Recogniser(chosen, only=questions.site_species(site, chosen), region=region)
    if ask or (sys.stdin.isatty() and not (answers or as_json)):
        answer = Answer([], questions.interview(recogniser, None, answers, top))
    else:
        answer = Answer([], recogniser.refine(None, answers, top))
    options.say(answer.as_json() if as_json else answer.as_text())
