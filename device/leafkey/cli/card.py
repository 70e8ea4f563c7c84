"""`leafkey card`, which makes the measuring card."""

from pathlib import Path

import click

from leafkey.cli import options
from leafkey.core.durable import write_durably
from leafkey.core.errors import UsageError
from leafkey.presentation.measuring_card import PAPERS, FileKind, card_file

_KINDS: dict[str, FileKind] = {".pdf": "pdf", ".png": "png"}


@click.command()
@click.option(
    "--output",
    required=True,
    type=options.FILE,
    help="The file to write: PDF or PNG, by its ending.",
)
@click.option(
    "--paper",
    default="a4",
    show_default=True,
    type=click.Choice(list(PAPERS), case_sensitive=False),
    help="The size of the page.",
)
@options.language
def command(output: Path, paper: str, language: str | None) -> None:
    """Make the card to print, on which a leaf is measured in millimetres."""
    if not (kind := _KINDS.get(output.suffix.lower())):
        raise UsageError("the card's name must end in .pdf or .png")
    write_durably(output, card_file(kind, paper))
    options.say(
        f"Wrote {output}. Print it at actual size, and check that its ruler is 100 mm long."
    )
