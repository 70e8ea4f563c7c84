"""The `leafkey` command. Each subcommand is the `command` of the module with its name."""

import errno
import gc
import importlib
import os
import sys
from types import ModuleType
from typing import Any

import click

from leafkey.core.errors import LeafkeyError, UsageError

COMMANDS = {
    "demo": "Try the handheld and the kiosk in a browser, with no Pi.",
    "identify": "Name the tree that each picture's leaf came from.",
    "key": "Name a tree from questions alone, with no picture.",
    "measure": "Give each leaf's area, length, holes and teeth.",
    "card": "Make the measuring card, to print.",
    "segment": "Write each leaf's blade as a mask.",
    "train": "Make a flora from folders of labelled pictures.",
    "teach": "Add a species, or more leaves of one, from about five pictures.",
    "evaluate": "Measure how often a method or a flora is right.",
    "score": "Give the ImageCLEF score of a run file.",
    "compare": "Repeat both papers' comparisons on labelled pictures.",
    "flora": "List a flora's species, methods, size and sources.",
    "run": "Run the handheld: camera, screen and four buttons.",
    "kiosk": "Watch a tray, and name each leaf that is laid on it.",
    "export": "Write the finds for a spreadsheet, a map, GBIF or iNaturalist.",
    "backup": "Write the finds and all that was taught into one file.",
    "restore": "Add a backup's finds and lessons to the device.",
    "password": "Set the password of the owner's web pages.",
    "bench": "Time each step on this machine.",
    "doctor": "Check each part of the device, and name the fix for each fault.",
    "fetch": "Download and prepare the network of the deep extra, once.",
}
"""Each command's line in `leafkey --help`, kept here so that listing them imports none."""

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _import_uncollected(name: str) -> ModuleType:
    """Imports a module, and hides what it made from the garbage collector.

    Modules are never garbage, and searching them would take a tenth of the start-up.
    """
    if name in sys.modules:
        return sys.modules[name]
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        gc.freeze()
        gc.enable()


class _LazyGroup(click.Group):
    """A group that imports only the subcommand that runs, since imports dominate start-up."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = _import_uncollected(f"{__name__}.{cmd_name}").command
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            # Python would try again to write what is left as it exits, and complain at length.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            target = error.filename or "the output"
            sys.exit(f"Error: cannot write {target}: the disk is full; make room on it")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise click.UsageError(str(error)) from None
        except LeafkeyError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="leafkey")
def main() -> None:
    """Name a tree from one leaf, offline, and see why."""
