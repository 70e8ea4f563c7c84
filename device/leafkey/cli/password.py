"""`leafkey password`: set the password of the owner's pages."""

import sys
from pathlib import Path

import click

from leafkey.settings import load_settings
from leafkey.web.password import set_password


@click.command()
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The data folder, if not the one in the settings.",
)
@click.option("--stdin", "from_stdin", is_flag=True, help="Read it from standard input.")
def command(data: Path | None, from_stdin: bool) -> None:
    """Set the password of the owner's web pages."""
    data = data or load_settings().data_folder
    if from_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    else:
        password = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    set_password(data, password)
    click.echo("The password is set, and every browser is signed out.", err=True)
