"""`leafkey evaluate`, which measures how often a method or a flora is right."""

import json
from pathlib import Path
from typing import Any

import click

from leafkey.cli import options
from leafkey.core.durable import make_folder, storage_errors
from leafkey.core.errors import UsageError
from leafkey.learning.dataset import read_dataset
from leafkey.learning.dataset.reader import LEAF_FORMS
from leafkey.learning.evaluation.imageclef import RUN_LENGTH, write_run
from leafkey.learning.evaluation.key_trial import GROUPS, KeyTrial
from leafkey.learning.evaluation.results import what_was_tested
from leafkey.learning.evaluation.saved_flora import score_flora
from leafkey.learning.evaluation.splits import PICTURES, SPLITS, of_leaf_form, usual_pictures
from leafkey.learning.evaluation.trial import evaluate
from leafkey.learning.upgrade import load_flora
from leafkey.recognition.methods.registry import method_named
from leafkey.recognition.recogniser import Recogniser


@click.command()
@options.folders
@click.option(
    "--flora",
    metavar="F",
    help="Train nothing, and score this flora on all the pictures, which must be new to it.",
)
@click.option("--method", metavar="M", help="Default: fused, or the flora's best.")
@click.option(
    "--split",
    type=click.Choice(list(SPLITS)),
    help="Default: folds, which keep each tree whole. The margin paper's random one flatters.",
)
@click.option("--rotate", is_flag=True, help="Turn each tested picture by a random angle.")
@click.option(
    "--pictures",
    type=click.Choice(list(PICTURES)),
    help="Which to test. Default: plain, if the method needs an outline and the data has any.",
)
@click.option("--leaf-form", type=click.Choice(LEAF_FORMS), help="Keep only such species.")
@click.option("--key", is_flag=True, help="Go on with the key, answered by a simulated person.")
@click.option(
    "--report",
    type=options.FOLDER,
    metavar="DIR",
    help="Write DIR/index.html: rank curves, species, confusions and calibration.",
)
@click.option(
    "--run",
    type=options.FILE,
    metavar="FILE",
    help="Write the guesses as an ImageCLEF run file.",
)
@options.as_json
def command(
    folders: tuple[Path, ...],
    flora: str | None,
    method: str | None,
    split: str | None,
    rotate: bool,
    pictures: str | None,
    leaf_form: str | None,
    key: bool,
    report: Path | None,
    run: Path | None,
    as_json: bool,
) -> None:
    """Measure a method, or a saved flora, on pictures that it was not trained on."""
    if flora and split:
        raise UsageError("--flora tests every picture, so it takes no --split")
    recogniser = Recogniser(load_flora(flora), method) if flora else None
    chosen = method_named(recogniser.method if recogniser else method or "fused")
    if report:
        # Before the long part, so that a missing extra or a bad folder is refused at once.
        from leafkey.tools.study.report.page import write_report

        with storage_errors(f"write {report}"):
            make_folder(report)
    dataset = read_dataset(*folders)
    for line in dataset.warnings:
        options.warn(line)
    samples = (of_leaf_form(dataset, leaf_form) if leaf_form else dataset).samples
    pictures = pictures or usual_pictures(samples, chosen.needs_leaf)
    trial = KeyTrial() if key else None
    if recogniser:
        results, more = score_flora(recogniser, samples, pictures, rotate, options.warn, trial)
    else:
        split, more = split or "folds", {}
        results = evaluate(SPLITS[split](samples), chosen, pictures, rotate, options.warn, trial)
    if trial:
        more["key"] = trial.summary()
    summary = results.summary() | {"split": split, "tested": pictures, "rotate": rotate} | more
    click.echo(json.dumps(summary) if as_json else _as_text(summary))
    if run:
        write_run(run, results.guesses(RUN_LENGTH), dataset.samples)
    if report:
        title = ", ".join(dict.fromkeys(sample.collection for sample in samples))
        write_report(report / "index.html", results, summary, title)


def _as_text(summary: dict[str, Any]) -> str:
    paper, right = summary["ties"]["paper"], summary["right_when_identified"]
    spans = " / ".join(f"{low:.3f} to {high:.3f}" for low, high in summary["intervals"].values())
    lines = [
        f"{summary['method']}: {what_was_tested(summary)}",
        f"  species            {summary['species']}",
        f"  top-1 / top-5      {summary['top1']:.3f} / {summary['top5']:.3f}",
        f"  95% intervals      {spans}",
        f"  with ties won      {paper['top1']:.3f} / {paper['top5']:.3f}",
        *(f"  S, {kind:<15} {score:.3f}" for kind, score in summary["imageclef_score"].items()),
        f"  identified         {summary['identified']:.3f}"
        + ("" if right is None else f", of which right {right:.3f}"),
        f"  calibration error  {summary['calibration_error']:.3f}",
        f"  unanswered         {summary['unanswered']}",
        f"  classification     {summary['classify_ms']:.2f} ms, {summary['model_bytes']:,} bytes",
    ]
    if unknown := summary.get("unknown_species"):
        lines.append(
            f"  not in the flora   {unknown['pictures']:,} pictures of {len(unknown['species'])} "
            f"species, of which wrongly named {unknown['identified']:.3f}"
        )
    for group, rates in summary.get("key", {}).items():
        lines.append(f"the key, answered by a simulated person: {GROUPS[group]}")
        for name, value in rates.items():
            figure = f"{value:.3f}" if isinstance(value, float) else value
            lines.append(f"  {name.replace('_', ' '):<18} {figure}")
    return "\n".join(lines)
