"""`leafkey bench`, which times each step on this machine."""

import json
import logging
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from leafkey.cli import options
from leafkey.core.durable import write_durably
from leafkey.core.errors import UsageError
from leafkey.tools.bench.runs import compare, comparison_text, read_run

if TYPE_CHECKING:
    from leafkey.tools.bench.report import Report

_PROGRESS_STEPS = 200


@click.command()
@options.flora
@click.option("--method", metavar="M", help="The method to time. Default: the flora's best.")
@click.option(
    "--pictures",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Time a sample of the pictures in this folder, in place of drawn leaves.",
)
@click.option("--camera", metavar="SOURCE", help="Time a real camera: pi or usb.")
@click.option("--panel", is_flag=True, help="Time the real panel that the settings name.")
@click.option(
    "--sustain",
    type=click.IntRange(1, 86_400),
    metavar="SECONDS",
    help="Then answer without a pause for this long, to show any slowing from heat.",
)
@click.option("--save", type=options.FILE, help="Also write the JSON to this file.")
@click.option(
    "--compare",
    "runs",
    type=options.FILE,
    nargs=2,
    metavar="FIRST SECOND",
    help="Measure nothing, and set two saved runs side by side.",
)
@options.as_json
def command(runs: tuple[Path, Path] | None, save: Path | None, as_json: bool, **how: Any) -> None:
    """Time each step on this machine, in under a minute.

    The exit status is 1 if a limit from the paper is missed: 10 ms to classify, 18 kB for 88
    medians, or 170 kB for the flora.
    """
    if runs:
        source = click.get_current_context().get_parameter_source
        if any(source(name) is not ParameterSource.DEFAULT for name in ("save", *how)):
            raise UsageError("--compare measures nothing, so it takes no option but --json")
        comparison = compare(*map(read_run, runs))
        click.echo(json.dumps(comparison) if as_json else comparison_text(comparison))
        return

    # Ratios are for one core, and numpy reads this as it is imported.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from leafkey.tools.bench.text import as_text

    report = _measure(**how)
    click.echo(json.dumps(report.to_json()) if as_json else as_text(report))
    if save:
        write_durably(save, json.dumps(report.to_json(), indent=2).encode() + b"\n")
    sys.exit(int(not report.passed))


def _measure(
    flora: str,
    method: str | None,
    pictures: Path | None,
    camera: str | None,
    panel: bool,
    sustain: int | None,
) -> "Report":
    from leafkey.hardware.screen import DEFAULT_SIZE
    from leafkey.learning.upgrade import load_flora
    from leafkey.recognition.recogniser import Recogniser
    from leafkey.tools.bench.suite import next_picture, real_camera, real_panel, run_benchmark

    # A camera's fault ends the run with its own message, so it need not be logged as well.
    logging.getLogger("leafkey.hardware.live").addHandler(logging.NullHandler())
    recogniser = Recogniser(load_flora(flora), method)
    with ExitStack() as parts:
        screen = parts.enter_context(closing(real_panel())) if panel else None
        filming = parts.enter_context(real_camera(camera)) if camera else None
        return run_benchmark(
            recogniser,
            partial(next_picture, filming) if filming else None,
            screen.show if screen else None,
            _progress_bar(parts) if sys.stderr.isatty() else None,
            size=screen.size if screen else DEFAULT_SIZE,
            pictures=pictures,
            sustain_seconds=sustain or 0,
        )


def _progress_bar(parts: ExitStack) -> Callable[[float], None]:
    bar = parts.enter_context(
        click.progressbar(length=_PROGRESS_STEPS, show_eta=False, file=sys.stderr)
    )
    return lambda share: bar.update(round(share * _PROGRESS_STEPS) - bar.pos)
