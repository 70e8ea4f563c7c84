"""`leafkey password`, which sets the password of the owner's pages."""

import sys
from pathlib import Path

import click

from leafkey.apps.web.password import set_password
from leafkey.cli.data_folder import data_option


@click.command()
@data_option
@click.option("--stdin", "from_stdin", is_flag=True, help="Read it from standard input.")
def command(data: Path, from_stdin: bool) -> None:
    """Set the password of the owner's web pages."""
    if from_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    else:
        password = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    set_password(data, password)
    click.echo("The password is set, and every browser is signed out.", err=True)
