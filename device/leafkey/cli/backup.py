"""`leafkey backup`."""

from pathlib import Path

import click

from leafkey.cli.data_folder import data_option
from leafkey.journal import Journal
from leafkey.journal.backup import write_backup
from leafkey.shelf import Shelf


@click.command("backup")
@data_option
@click.option("--output", type=click.Path(path_type=Path), required=True, help="The zip to write.")
def command(data: Path, output: Path) -> None:
    """Write the finds, their photos and all that was taught into one zip."""
    with Journal(data, read_only=True) as journal:
        write_backup(journal, Shelf(data), output)
    click.echo(f"Backup written to {output}", err=True)
