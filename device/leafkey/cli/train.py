"""`leafkey train`, which makes a flora from labelled pictures."""

from pathlib import Path

import click

from leafkey.cli import flora_output, options
from leafkey.learning.dataset import read_dataset
from leafkey.learning.training.trainer import train
from leafkey.recognition.methods.calibration import FEWEST_SPECIES
from leafkey.recognition.methods.registry import BUILT_IN


@click.command()
@options.folders
@flora_output.option
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="M",
    help=f"May be given more than once. Default: {', '.join(BUILT_IN)}.",
)
@click.option("--credit", multiple=True, help="Whose pictures these are; kept in the flora.")
def command(
    folders: tuple[Path, ...], output: Path, methods: tuple[str, ...], credit: tuple[str, ...]
) -> None:
    """Make a flora from one or more folders of labelled pictures."""
    dataset = read_dataset(*folders)
    flora_output.check(output)
    for line in dataset.warnings:
        options.warn(line)
    flora = train(dataset, output.stem, methods or BUILT_IN, credit, options.warn)
    flora_output.write(flora, output)
    if len(flora.species) < FEWEST_SPECIES:
        options.warn(
            f"with under {FEWEST_SPECIES} species, a flora may name other trees as its own; "
            "add species, or teach yours to europe"
        )
    leaves = sum(species.leaves for species in flora.species)
    options.say(
        f"{output}: {len(flora.species)} species from {leaves:,} leaves, "
        f"{output.stat().st_size:,} bytes"
    )
