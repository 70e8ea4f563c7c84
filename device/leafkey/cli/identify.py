"""`leafkey identify`, which names the tree in each picture."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import click

from leafkey.cli import options, questions
from leafkey.cli.answers import Answer, csv_header
from leafkey.cli.folders import pictures_in, read_named, with_progress
from leafkey.core.arrays import Picture
from leafkey.core.durable import write_durably
from leafkey.core.errors import PictureError, UsageError
from leafkey.core.language import ENGLISH, using
from leafkey.core.reason import Reason
from leafkey.learning.upgrade import load_flora
from leafkey.recognition.flora.flora import Flora
from leafkey.recognition.identification import Identification, Status
from leafkey.recognition.recogniser import Recogniser


@click.command()
@options.pictures
@options.flora
@click.option("--method", metavar="M", help="How to rank the species. Default: the flora's best.")
@questions.top
@click.option("--same-tree", is_flag=True, help="Combine the leaves into one answer.")
@questions.answer
@questions.ask
@questions.region
@questions.site
@click.option(
    "--explain",
    type=options.FOLDER,
    metavar="DIR",
    help="Give the reasons in words, and draw them in DIR/<stem>.png.",
)
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, with a row for each answer.")
@options.language
def command(
    pictures: tuple[str, ...],
    flora: str,
    method: str | None,
    top: int,
    same_tree: bool,
    answers: dict[str, str],
    ask: bool,
    region: str | None,
    site: Path | None,
    explain: Path | None,
    as_json: bool,
    as_csv: bool,
    language: str | None,
) -> None:
    """Name the tree that each picture's leaf came from. A folder means every picture below it."""
    if as_json and as_csv:
        raise UsageError("choose either --json or --csv")
    chosen = load_flora(flora)
    only = questions.site_species(site, chosen)
    form = "csv" if as_csv else "json" if as_json else "text"
    top = min(top, len(chosen.species)) if as_csv else top
    job = _Job(chosen, method, only, region, top, answers, ask, bool(explain), form, language)
    job.recogniser  # noqa: B018 (a wrong call is refused before any picture is read)
    pictures = pictures_in(pictures, explain)
    sheets = options.picture_outputs(pictures, explain) if explain else [None] * len(pictures)
    items = list(zip(pictures, sheets, strict=True))
    if same_tree:
        outputs = job.for_one_tree(items)
    else:
        outputs = (
            map(job.for_one_picture, items) if ask else with_progress(job.for_one_picture, items)
        )
    if not _print(outputs, form, top):
        raise SystemExit(1)


class _Output(NamedTuple):
    """An answer as it is printed, which is small enough to pass between processes."""

    content: Any
    is_error: bool


@dataclass
class _Job:
    """The options of one call, and the work that they ask for each picture."""

    flora: Flora
    method: str | None
    only: list[str] | None
    region: str | None
    top: int
    answers: dict[str, str]
    ask: bool
    explain: bool
    form: str
    language: str | None

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(self.flora, self.method, self.only, self.region)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "recogniser"}

    def for_one_picture(self, item: tuple[str, Path | None]) -> _Output:
        name, sheet = item
        with using(self.language or ENGLISH):
            found = self._examine(name)[1]
            if found.status is not Status.ERROR:
                found = self._with_answers([name], found)
                self._draw(found, sheet)
            return self._output([name], found)

    def for_one_tree(self, items: list[tuple[str, Path | None]]) -> Iterator[_Output]:
        """Yields an answer for each picture that holds no leaf, and then one for all the others."""
        from leafkey.cli.same_tree import LeafPool

        pool = LeafPool(self.recogniser, options.warn)
        for name, sheet in items:
            picture, found = self._examine(name)
            if picture is not None:
                self._draw(found, sheet)
            if picture is not None and found.evidence:
                pool.add(name, picture, found)
            else:
                yield self._output([name], found)
        if together := pool.combined(self.top, with_pixels=self.explain):
            names, found = together
            yield self._output(names, self._with_answers(names, found), combined=True)

    def _examine(self, name: str) -> tuple[Picture | None, Identification]:
        try:
            picture = read_named(name)
        except PictureError as error:
            reason = Reason.UNREADABLE_PICTURE
            return None, Identification(Status.ERROR, message=str(error), reason=reason)
        return picture, self.recogniser.identify(picture, self.top)

    def _with_answers(self, names: list[str], found: Identification) -> Identification:
        if not self.ask:
            return self.recogniser.refine(found, self.answers, self.top) if self.answers else found
        if found.message:
            click.echo(f"{', '.join(map(click.format_filename, names))}: {found.message}", err=True)
        return questions.interview(self.recogniser, found, self.answers, self.top)

    def _draw(self, found: Identification, sheet: Path | None) -> None:
        if sheet:
            from leafkey.presentation.explain.sheet import explanation_png

            write_durably(sheet, explanation_png(self.flora, found))

    def _output(self, names: list[str], found: Identification, combined: bool = False) -> _Output:
        reasons = _reasons(self.flora, found) if self.explain else []
        answer, is_error = Answer(names, found, reasons, combined), found.status is Status.ERROR
        if self.form == "csv":
            return _Output(answer.as_row(self.top), is_error)
        if self.form == "json":
            return _Output(answer.as_json(), is_error)
        return _Output(f"Error: {found.message}" if is_error else answer.as_text(), is_error)


def _print(outputs: Iterable[_Output], form: str, top: int) -> bool:
    """Prints each answer as it comes, and returns whether every picture could be read."""
    errors = []

    def contents() -> Iterator[Any]:
        for output in outputs:
            errors.append(output.is_error)
            yield output.content

    if form == "csv":
        from leafkey.storage.exports.formats.spreadsheet import csv_lines

        for line in csv_lines(csv_header(top), contents()):
            click.echo(line, nl=False)
    else:
        for text in contents():
            click.echo(click.format_filename(text), err=form == "text" and errors[-1])
    return not any(errors)


def _reasons(flora: Flora, answer: Identification) -> list[str]:
    from leafkey.botany import catalogue
    from leafkey.presentation.explain.contrast import contrast
    from leafkey.presentation.explain.words import describe_leaf

    if not answer.outline:
        return []
    phrases = describe_leaf(*answer.outline)
    difference = contrast(flora, answer)
    traits = [catalogue.trait_line(phrase.topic, phrase.term, phrase.gloss) for phrase in phrases]
    return traits + ([difference.sentence] if difference else [])
