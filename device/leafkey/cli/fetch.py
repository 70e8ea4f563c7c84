"""`leafkey fetch`, which prepares the network of the `deep` extra."""

from pathlib import Path

import click

from leafkey.recognition.deep.fetch import REPOSITORY, WEIGHTS, fetch
from leafkey.recognition.deep.network import DeepError, Network, network_path


@click.command()
@click.argument("what", type=click.Choice(["deep"]))
@click.option(
    "--from",
    "source",
    type=click.Path(readable=False, path_type=Path),
    metavar="FOLDER",
    help=f"A folder that holds {REPOSITORY}'s {WEIGHTS}, in place of the model hub.",
)
def command(what: str, source: Path | None) -> None:
    """Download and prepare the network of the deep extra, once."""
    path = network_path()
    try:
        Network(path)
    except DeepError:
        fetch(source)
        Network(path)
    click.echo(f"{what} is ready, and works offline: {path}, {path.stat().st_size / 1e6:.0f} MB")
