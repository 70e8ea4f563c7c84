"""Options and arguments that several commands share."""

from pathlib import Path

import click

from leafkey.core.errors import UsageError
from leafkey.core.language import ENGLISH, default_language, language_codes, set_default_language

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

pictures = click.argument("pictures", nargs=-1, required=True, type=click.Path(readable=False))
data = click.argument("data", type=click.Path(path_type=Path))
folders = click.argument(
    "folders", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="DATA..."
)
flora = click.option(
    "--flora",
    default="europe",
    show_default=True,
    metavar="F",
    help="A shipped flora's name, or a flora file.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
camera = click.option(
    "--camera", metavar="SOURCE", help="pi, usb, a video or a folder of pictures."
)
screen = click.option("--screen", type=FOLDER, help="Write each new screen here as a numbered PNG.")


def _set_language(context: click.Context, _option: click.Parameter, code: str | None) -> str | None:
    """Makes `code` the default language until the command ends."""
    before = default_language()
    context.call_on_close(lambda: set_default_language(before))
    set_default_language(code or ENGLISH)
    return code


language = click.option(
    "--language",
    type=click.Choice(language_codes(), case_sensitive=False),
    callback=_set_language,
    help="The language of messages, reasons and common names.",
)


def say(text: str) -> None:
    """Prints a line. It may hold a file name that is not UTF-8, which the stream would refuse."""
    click.echo(click.format_filename(text))


def warn(line: str) -> None:
    """Prints a warning on standard error."""
    click.echo(f"warning: {line}", err=True)


def picture_outputs(pictures: tuple[str, ...], folder: Path) -> list[Path]:
    """Returns `folder/<stem>.png` for each picture, numbered where two would share a name."""
    inputs = {Path(picture).resolve() for picture in pictures}
    outputs: list[Path] = []
    taken: set[str] = set()
    for picture in pictures:
        stem, number = Path(picture).stem, 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{Path(picture).stem}-{number}"
        taken.add(stem.casefold())
        outputs.append(folder / f"{stem}.png")
        if outputs[-1].resolve() in inputs:
            raise UsageError(f"that would overwrite {outputs[-1]}; choose another folder")
    return outputs
