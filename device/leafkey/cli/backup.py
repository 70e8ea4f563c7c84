"""`leafkey backup`, which writes the finds and lessons into one zip."""

from contextlib import nullcontext
from pathlib import Path

import click

from leafkey.cli.data_folder import data_option, tidy_when_terminated
from leafkey.storage.backup import write_backup
from leafkey.storage.journal import Journal, JournalError
from leafkey.storage.library import FloraLibrary


@click.command("backup")
@data_option
@click.option("--output", type=click.Path(path_type=Path), required=True, help="The zip to write.")
@click.option(
    "--without-finds",
    is_flag=True,
    help="Only the lessons, names and choices, to share with another device.",
)
def command(data: Path, output: Path, without_finds: bool) -> None:
    """Write the finds, their photos and all that was taught into one zip.

    If anything on the device is damaged, the rest is backed up and the exit status is 1.
    """
    library = FloraLibrary(data)
    if without_finds and not any(library.store.files()):
        raise JournalError(f"nothing has been taught or chosen in {data}; name the data folder")
    opened = nullcontext() if without_finds else Journal(data, read_only=True)
    with tidy_when_terminated(), opened as journal:
        written, faults = write_backup(journal, library, output)
    for fault in faults:
        click.echo(fault, err=True)
    click.echo(f"Backup written to {written}", err=True)
    if faults:
        earlier = "an earlier backup" if written == output else f"{output}, which is untouched,"
        raise click.ClickException(
            f"the backup is incomplete; restore {earlier} to mend the device"
        )
