import json
from pathlib import Path
from typing import Any

import click

from leafkey.cli import options
from leafkey.dataset import read_dataset
from leafkey.dataset.reader import LEAF_FORMS
from leafkey.evaluation.splits import PICTURES, at_random, by_folds, of_leaf_form
from leafkey.evaluation.trial import evaluate
from leafkey.methods.table import method_named


@click.command()
@options.data
@click.option("--method", default="fused", show_default=True, metavar="M")
@click.option(
    "--split",
    type=click.Choice(["folds", "random"]),
    default="folds",
    help="Folds keep each tree whole. The random split is the margin paper's, and flatters.",
)
@click.option("--rotate", is_flag=True, help="Turn each tested picture by a random angle.")
@click.option(
    "--pictures",
    type=click.Choice(list(PICTURES)),
    help="Which to test. Default: plain, if the method needs an outline and the data has any.",
)
@click.option("--leaf-form", type=click.Choice(LEAF_FORMS), help="Keep only such species.")
@options.as_json
def command(
    data: Path,
    method: str,
    split: str,
    rotate: bool,
    pictures: str | None,
    leaf_form: str | None,
    as_json: bool,
) -> None:
    """Measure a method on pictures that it was not trained on."""
    chosen = method_named(method)
    dataset = read_dataset(data)
    for line in dataset.warnings:
        options.warn(line)
    samples = (of_leaf_form(dataset, leaf_form) if leaf_form else dataset).samples
    if pictures is None:
        pictures = "plain" if chosen.needs_leaf and any(map(PICTURES["plain"], samples)) else "all"
    parted = by_folds(samples) if split == "folds" else at_random(samples)
    results = evaluate(parted, chosen, pictures, rotate, options.warn)
    summary = results.summary() | {"split": split, "tested": pictures, "rotate": rotate}
    click.echo(json.dumps(summary) if as_json else _as_text(summary))


def _as_text(summary: dict[str, Any]) -> str:
    paper, right = summary["ties"]["paper"], summary["right_when_identified"]
    caution = {
        True: f"from {summary['trees']} trees not trained on",
        False: "with leaves of one tree on both sides, which flatters",
        None: "whose trees are not named, so leaves of one tree may be on both sides",
    }[summary["keeps_trees_apart"]]
    lines = [
        f"{summary['method']}: {summary['pictures']:,} pictures {caution}",
        f"  species            {summary['species']}",
        f"  top-1 / top-5      {summary['top1']:.3f} / {summary['top5']:.3f}",
        f"  with ties won      {paper['top1']:.3f} / {paper['top5']:.3f}",
        f"  identified         {summary['identified']:.3f}"
        + ("" if right is None else f", of which right {right:.3f}"),
        f"  calibration error  {summary['calibration_error']:.3f}",
        f"  unanswered         {summary['unanswered']}",
        f"  classification     {summary['classify_ms']:.2f} ms, {summary['model_bytes']:,} bytes",
    ]
    return "\n".join(lines)
