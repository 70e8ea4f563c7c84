"""`leafkey export`, which writes the finds for other programs."""

from datetime import datetime
from pathlib import Path

import click

from leafkey.cli.data_folder import data_option, tidy_when_terminated
from leafkey.storage.exports.exports import ALL, FORMATS, Export
from leafkey.storage.exports.records import DEFAULT_LICENCE, LICENCES
from leafkey.storage.journal import Journal, JournalError, Selection
from leafkey.storage.journal.find import country_code, tidy_name

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("export")
@data_option
@click.option("--format", "format_name", type=click.Choice([*FORMATS, ALL]), required=True)
@click.option(
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    help="A file; a folder for `inaturalist` and `all`.",
)
@click.option("--confirmed-only", is_flag=True, help="Only finds that a person has named.")
@click.option("--survey", metavar="NAME", help="Only the finds of this survey.")
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="Only finds from this day on.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="Only finds to the end of this day.")
@click.option("--recorder", default="", metavar="NAME", help="For the finds that name none.")
@click.option("--country", default="", metavar="CODE", help="For the finds that have none, as FR.")
@click.option(
    "--licence",
    "--license",
    type=click.Choice(list(LICENCES), case_sensitive=False),
    default=DEFAULT_LICENCE,
    show_default=True,
    help="Of a Darwin Core Archive.",
)
def command(
    data: Path,
    format_name: str,
    output: Path,
    confirmed_only: bool,
    survey: str | None,
    since: datetime | None,
    until: datetime | None,
    recorder: str,
    country: str,
    licence: str,
) -> None:
    """Write the finds for a spreadsheet, a map, GBIF or iNaturalist."""
    if since and until and since > until:
        raise click.UsageError("--since is after --until; swap them")
    with tidy_when_terminated(), Journal(data, read_only=True) as journal:
        selection = Selection(
            survey=survey and _known_survey(journal, survey),
            since=since.date() if since else None,
            until=until.date() if until else None,
            confirmed=confirmed_only or None,
        )
        export = Export(
            journal, selection, LICENCES[licence], tidy_name(recorder), country_code(country)
        )
        report = export.report(format_name)
        if format_name == ALL:
            output = export.write_everything(output)
        else:
            export.write(format_name, output)
    for remark in (*report.left_out, *report.remarks):
        click.echo(remark, err=True)
    if format_name in ("dwca", ALL):
        click.echo(f"The Darwin Core Archive's licence is {licence}.", err=True)
    click.echo(f"Finds written to {output}: {report.finds}", err=True)


def _known_survey(journal: Journal, typed: str) -> str:
    if name := journal.surveys.named(typed):
        return name
    names = ", ".join(repr(survey.name) for survey, _ in journal.surveys.with_counts())
    remedy = f"choose from {names}" if names else "leave out --survey"
    raise JournalError(f"no find is in a survey called {typed!r}; {remedy}")
