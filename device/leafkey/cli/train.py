from pathlib import Path

import click

from leafkey.cli import options
from leafkey.dataset import read_dataset
from leafkey.flora.files import save_flora
from leafkey.methods.table import BUILT_IN
from leafkey.training.trainer import train


@click.command()
@options.data
@click.option(
    "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE"
)
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="M",
    help=f"May be given more than once. Default: {', '.join(BUILT_IN)}.",
)
@click.option("--credit", multiple=True, help="Whose pictures these are; kept in the flora.")
def command(data: Path, output: Path, methods: tuple[str, ...], credit: tuple[str, ...]) -> None:
    """Make a flora from a folder of labelled pictures."""
    dataset = read_dataset(data)
    for line in dataset.warnings:
        options.warn(line)
    flora = train(dataset, output.stem, methods or BUILT_IN, credit, options.warn)
    save_flora(flora, output)
    leaves = sum(species.leaves for species in flora.species)
    click.echo(
        f"{output}: {len(flora.species)} species from {leaves:,} leaves, "
        f"{output.stat().st_size:,} bytes"
    )
