"""`leafkey compare`, which repeats both papers' comparisons."""

from pathlib import Path

import click

from leafkey.cli import options
from leafkey.learning.dataset import read_dataset


@click.command()
@options.data
@click.option(
    "--output",
    required=True,
    type=options.FOLDER,
    metavar="DIR",
    help="For the page, figures and run files. Give it again to resume.",
)
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="M",
    help="May be given more than once. Default: fused, margin, and every system of both papers.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    help="Draws the random splits. The folds do not depend on it.",
)
def command(data: Path, output: Path, methods: tuple[str, ...], seed: int) -> None:
    """Repeat both papers' comparisons on labelled pictures."""
    from leafkey.tools.study.comparison.experiments import Comparison
    from leafkey.tools.study.comparison.findings import write_findings

    dataset = read_dataset(data)
    for line in dataset.warnings:
        options.warn(line)
    comparison = Comparison(dataset, methods, output / "results", options.warn, seed)
    outcome = comparison.run(lambda line: click.echo(line, err=True))
    for table in write_findings(output, outcome, dataset, data.resolve().name):
        click.echo(f"{table.as_markdown()}\n")
    click.echo(f"The figures are in {output / 'index.html'}")
