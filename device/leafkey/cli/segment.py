"""`leafkey segment`, which writes each picture's blade as a mask."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np

from leafkey.cli import options
from leafkey.cli.folders import pictures_in, read_named, with_progress
from leafkey.core.arrays import Mask, Picture
from leafkey.core.durable import write_durably
from leafkey.core.errors import NoLeafError, PictureError
from leafkey.vision.leaf import Flaw
from leafkey.vision.masks import grown
from leafkey.vision.measuring.sheet import read_sheet
from leafkey.vision.measuring.to_scale import share_within
from leafkey.vision.segmentation.segment import find_leaf
from leafkey.vision.segmentation.stages import draw_stages


@click.command()
@options.pictures
@click.option(
    "--output",
    type=options.FOLDER,
    metavar="DIR",
    help="Where to write <stem>.png for each picture.",
)
@click.option(
    "--debug",
    type=options.FOLDER,
    metavar="DIR",
    help="Where to draw each stage, as <stem>-1-finder.png and so on.",
)
def command(pictures: tuple[str, ...], output: Path | None, debug: Path | None) -> None:
    """Write each picture's main blade in white on black, without the petiole, at its size.

    A folder means every picture below it.
    """
    if not (folder := output or debug):
        raise click.UsageError("Missing option '--output'.")
    names = pictures_in(pictures, output, debug)
    jobs = list(zip(names, options.picture_outputs(names, folder), strict=True))
    unreadable = False
    outcomes = with_progress(partial(_segment, writes_mask=bool(output), debug=debug), jobs)
    for name, outcome in zip(names, outcomes, strict=True):
        if isinstance(outcome, PictureError):
            click.echo(f"Error: {outcome}", err=True)
            unreadable = True
        elif outcome:
            options.warn(f"{click.format_filename(name)}: {outcome}")
    if unreadable:
        raise SystemExit(1)


def _segment(job: tuple[str, Path], writes_mask: bool, debug: Path | None) -> PictureError | str:
    """Writes one picture's files. Returns why it cannot be read, or else any warning."""
    name, path = job
    try:
        picture = read_named(name, full_size=True)
    except PictureError as error:
        return error
    mask, warning = _main_blade(picture)
    if writes_mask:
        _write(path, mask)
    if debug:
        for number, (stage, drawing) in enumerate(draw_stages(picture), 1):
            _write(debug / f"{path.stem}-{number}-{stage}.png", drawing)
    return warning


def _main_blade(picture: Picture) -> tuple[Mask, str]:
    try:
        leaf = find_leaf(picture)
    except NoLeafError as error:
        return np.zeros(picture.shape[:2], np.uint8), str(error)
    mask = leaf.mask()
    # The finder overlooks a small leaf beside a large one, so the sheet is searched too.
    near = grown(mask, 3 + max(mask.shape) // 200)
    left_out = 0
    with suppress(PictureError):
        left_out = sum(share_within(one.outline, near) < 0.3 for one in read_sheet(picture).leaves)
    if not left_out and Flaw.SEVERAL not in leaf.flaws:
        return mask, ""
    count = left_out or "all but one"
    return mask, f"has several leaves, and left out {count}; `leafkey measure` takes them all"


def _write(path: Path, picture: Picture) -> None:
    write_durably(path, cv2.imencode(".png", picture)[1].tobytes())
