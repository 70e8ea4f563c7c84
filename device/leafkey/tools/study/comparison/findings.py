"""A comparison's tables, figures, run files and page."""

import json
from collections.abc import Mapping
from pathlib import Path

from leafkey.core.durable import write_durably
from leafkey.learning.dataset import Dataset
from leafkey.learning.evaluation.imageclef import RUN_LENGTH, write_run
from leafkey.learning.evaluation.results import Results, what_was_tested
from leafkey.learning.evaluation.splits import PICTURES, usual_pictures
from leafkey.tools.study.comparison.experiments import (
    FEWEST_TEETH,
    FIGURES,
    TABLE_1,
    TABLE_1_SETTING,
    Outcome,
)
from leafkey.tools.study.report.layout import Table, rate_with_interval, write_page
from leafkey.tools.study.report.plots import rank_curves


def write_findings(folder: Path, outcome: Outcome, dataset: Dataset, data_name: str) -> list[Table]:
    """Writes a comparison's results, runs, plots and page to `folder`, and returns its tables."""
    results = outcome.results
    summaries = {
        experiment: {name: each.summary() for name, each in by_method.items()}
        for experiment, by_method in results.items()
    }
    write_durably(folder / "results.json", json.dumps(summaries, indent=1).encode())
    for name, each in results["folds"].items():
        write_run(folder / "runs" / f"{name}.txt", each.guesses(RUN_LENGTH), dataset.samples)

    plots = {}
    for figure in FIGURES:
        done = results[figure.experiment]
        if drawn := [done[name] for name in figure.methods if name in done]:
            svg = rank_curves(drawn, f"Figure {figure.number}. {figure.title}")
            write_durably(folder / f"figure-{figure.number}.svg", svg)
            plots[f"Figure {figure.number}: {_setting(drawn[0])}, split at random."] = svg

    tables = [_accuracy(results["folds"], results["random"]), _imageclef(results["folds"])]
    if TABLE_1.keys() & results["simple"].keys():
        tables.append(_costs(results["simple"]))
    write_page(
        folder / "index.html",
        "comparison.html",
        title=f"Both papers on {data_name}",
        tables=tables,
        plots=plots,
        toothed=_toothed_note(outcome),
    )
    return tables


def _setting(results: Results) -> str:
    return f"{len(results.species)} species and {len(results.samples):,} test pictures"


def _accuracy(folds: Mapping[str, Results], random: Mapping[str, Results]) -> Table:
    """Returns the table of accuracy, on only those pictures that every method was tested on."""
    sort = usual_pictures(next(iter(folds.values())).samples, needs_leaf=True)
    pairs = [
        (folds[name].only(PICTURES[sort]), random[name].only(PICTURES[sort])) for name in folds
    ]
    rows = [
        (
            by_tree.method,
            *(rate_with_interval(by_tree, rank) for rank in (1, 5)),
            *(f"{at_random.hits(rank).mean():.3f}" for rank in (1, 5)),
        )
        for by_tree, at_random in pairs
    ]
    by_tree, at_random = (what_was_tested(each.summary()) for each in pairs[0])
    return Table(
        f"Accuracy on {sort} pictures",
        f"Folds: {by_tree}, with 95% intervals by tree. Random: {at_random}.",
        ("Method", "Folds, top-1", "Folds, top-5", "Random, top-1", "Random, top-5"),
        rows,
    )


def _imageclef(folds: Mapping[str, Results]) -> Table:
    scores = {name: results.summary()["imageclef_score"] for name, results in folds.items()}
    kinds = sorted({kind for by_kind in scores.values() for kind in by_kind}, reverse=True)
    rows = [
        (name, *(f"{by_kind[kind]:.3f}" if kind in by_kind else "" for kind in kinds))
        for name, by_kind in scores.items()
    ]
    note = "On the folds. Methods that need an outline are tested on plain pictures only."
    return Table("ImageCLEF score S", note, ("Method", *kinds), rows)


def _costs(simple: Mapping[str, Results]) -> Table:
    rows = [
        (
            name,
            f"{simple[name].classify_ms:.2f}",
            f"{ms:.2f}",
            f"{simple[name].model_bytes / 1000:,.0f}",
            f"{kilobytes:,}",
        )
        for name, (ms, kilobytes) in TABLE_1.items()
        if name in simple
    ]
    return Table(
        "Table 1",
        "Median CPU time from a description to the scores, and the model's unpacked size. "
        f"Here: {_setting(next(iter(simple.values())))}. The paper: {TABLE_1_SETTING}.",
        ("Method", "ms here", "ms in the paper", "kB here", "kB in the paper"),
        rows,
    )


def _toothed_note(outcome: Outcome) -> str:
    if not outcome.results["toothed"]:
        return "Figure 7 is left out: it needs one of its methods, and two toothed species."
    return (
        "The figures leave out compound-leaved species. Figure 7 keeps those whose median leaf "
        f"shows {FEWEST_TEETH} teeth a side or more: {', '.join(outcome.toothed)}."
    )
