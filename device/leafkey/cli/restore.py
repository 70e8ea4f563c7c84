"""`leafkey restore`, which adds a backup's finds and lessons to the device."""

from pathlib import Path

import click

from leafkey.cli.data_folder import data_option, refuse_another_users
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary
from leafkey.storage.restore import restore


@click.command("restore")
@click.argument("backup", type=click.Path(path_type=Path))
@data_option
def command(backup: Path, data: Path) -> None:
    """Add a backup's finds and lessons to the device. Nothing is removed."""
    refuse_another_users(data)
    with Journal(data) as journal:
        restored = restore(journal, FloraLibrary(data), backup)
        click.echo(f"{journal.notice} {restored}".strip(), err=True)
