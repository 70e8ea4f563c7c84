"""`leafkey doctor`, which checks each part of the device."""

import logging
import os
import pwd
import sys
import tempfile
from contextlib import suppress

import click

from leafkey.core.settings import SYSTEM_FILE, settings_file
from leafkey.tools.doctor.examination import examine
from leafkey.tools.doctor.finding import Level

COLOURS = {Level.OK: "green", Level.NOTE: "yellow", Level.FAIL: "red"}


@click.command()
def command() -> None:
    """Check each part of the device, and name the fix for each fault.

    The exit status is 1 if anything failed.
    """
    file = settings_file()
    if file == SYSTEM_FILE and os.geteuid() == 0:
        _become_service_user()
    # Every fault is in the report already.
    logging.getLogger("leafkey").addHandler(logging.NullHandler())
    failed = False
    for part, finding in examine(file):
        level = click.style(f"{finding.level:4}", fg=COLOURS[finding.level])
        click.echo(f"{level}  {part:10}  {finding.text}")
        failed |= finding.failed
    sys.exit(int(failed))


def _become_service_user() -> None:
    """Drops root, which may open anything, and so would pass checks that the service fails."""
    with suppress(KeyError):
        user = pwd.getpwnam("leafkey")
        os.initgroups(user.pw_name, user.pw_gid)
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)
        os.environ["HOME"] = user.pw_dir
        # lgpio needs a working directory that it can write to.
        os.chdir(tempfile.gettempdir())
