from pathlib import Path

import click
import cv2

from leafkey.cli import options
from leafkey.durable import write_durably
from leafkey.errors import NoLeafError, PictureError
from leafkey.vision.picture import read_picture
from leafkey.vision.segment import find_leaf


@click.command()
@options.pictures
@click.option(
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write <stem>.png for each picture.",
)
def command(pictures: tuple[str, ...], output: Path) -> None:
    """Write each leaf's blade in white on black, without the petiole, at the picture's size."""
    unreadable = False
    for name, path in zip(pictures, options.picture_outputs(pictures, output), strict=True):
        try:
            picture = read_picture(name, full_size=True)
        except PictureError as error:
            click.echo(f"Error: {error}", err=True)
            unreadable = True
            continue
        try:
            mask = find_leaf(picture).mask()
        except NoLeafError as error:
            options.warn(f"{click.format_filename(name)}: {error}")
            mask = picture[..., 0] * 0
        write_durably(path, cv2.imencode(".png", mask)[1].tobytes())
    if unreadable:
        raise SystemExit(1)
