"""`leafkey score`, which gives the ImageCLEF score of a run file."""

import json
from pathlib import Path

import click

from leafkey.cli import options
from leafkey.learning.dataset import read_dataset
from leafkey.learning.evaluation.imageclef import read_run, scores_by_type


@click.command()
@options.data
@click.argument("run", type=click.Path(path_type=Path))
@options.as_json
def command(data: Path, run: Path, as_json: bool) -> None:
    """Give the ImageCLEF score of a run file, over the pictures that it names."""
    dataset = read_dataset(data)
    answers = read_run(run, dataset.samples)
    known = {name.casefold() for name in (*dataset.species, "unknown")}
    if strange := sorted({name for name in answers.values() if name.casefold() not in known}):
        options.warn(f"guesses of species not in the data count as wrong: {', '.join(strange[:5])}")
    scores = scores_by_type(
        {sample: name.casefold() == sample.species.casefold() for sample, name in answers.items()}
    )
    if as_json:
        click.echo(json.dumps({"pictures": len(answers), "imageclef_score": scores}))
        return
    click.echo(f"{run}: {len(answers):,} pictures")
    for kind, score in scores.items():
        click.echo(f"  S, {kind:<12} {score:.4f}")
