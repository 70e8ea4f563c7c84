"""What the commands that work on the data folder share."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

import click

from leafkey.cli import options
from leafkey.core.errors import LeafkeyError
from leafkey.core.process import stopping_on_signals
from leafkey.core.settings import load_settings

data_option = click.option(
    "--data",
    type=options.FOLDER,
    callback=lambda _context, _option, given: given or load_settings().data_folder,
    help="The folder that holds the journal. By default, the one in the settings.",
)


def refuse_another_users(data: Path) -> None:
    """Raises `LeafkeyError` for another user's folder, where root's files would lock them out."""
    if data.exists() and data.stat().st_uid != os.geteuid():
        raise LeafkeyError(f"{data} is another user's; run this as its owner, with sudo -u")


def tidy_when_terminated() -> AbstractContextManager[None]:
    """Has SIGTERM end the command as Ctrl-C does, so that it removes its partial files."""

    def abort() -> None:
        raise KeyboardInterrupt

    return stopping_on_signals(abort)
