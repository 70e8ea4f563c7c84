"""Reading saved runs, and setting two side by side."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from leafkey.core.errors import LeafkeyError
from leafkey.tools.bench.figures import columns, figure

FORMAT = 1
MAX_BYTES = 1_000_000
_LEAST_AMOUNT, _MOST_AMOUNT = 1e-30, 1e30
"""The bounds of a measure in any unit, between which the ratio of two is finite."""

Run: TypeAlias = Mapping[str, Any]
"""A report's JSON, flattened: each value by its dotted path."""

_CIRCUMSTANCES = ("machine.", "setup.", "before.", "after.", "warnings")
_RUNS = ("first", "second")
_MEASURES = (
    "stages.",
    "frames_a_second.",
    "decodes.",
    "cells_a_second.",
    "classify_ms.",
    "startup.",
    "peak_bytes",
    "footprint.",
)
# Each measure's label, and how many of its own units make one of the label's.
_HEADLINES = {
    "stages.answer.median_ms": ("Picture to answer, ms", 1),
    "stages.segment.median_ms": ("  segment", 1),
    "stages.describe.median_ms": ("  describe", 1),
    "stages.classify.median_ms": ("  classify", 1),
    "frames_a_second.viewfinder": ("Viewfinder frames a second", 1),
    "startup.first_answer_ms": ("Start to first answer, ms", 1),
    "startup.peak_bytes": ("Peak memory for a first answer, MB", 1e6),
    "footprint.file_bytes": ("Flora file, kB", 1e3),
}


def read_run(path: Path) -> Run:
    """The run that `leafkey bench --save` wrote. Raises `LeafkeyError` for any other file."""
    not_a_run = LeafkeyError(f"{path} is not a saved run; make one with `leafkey bench --save`")
    try:
        with path.open(encoding="utf-8-sig") as file:
            saved = json.loads(file.read(MAX_BYTES), parse_int=float)
        run: Run = dict(_flatten(saved))
    except OSError as error:
        raise LeafkeyError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise LeafkeyError(f"{path} is not UTF-8 text; use `leafkey bench --save`") from None
    except (ValueError, RecursionError):
        raise not_a_run from None
    if _is_amount(run.get("format")) and run["format"] > FORMAT:
        raise LeafkeyError(f"{path} is from a newer leafkey; upgrade leafkey")
    if run.get("format") != FORMAT or not _is_amount(run.get("stages.answer.median_ms")):
        raise not_a_run
    return run


def compare(first: Run, second: Run) -> dict[str, Any]:
    """The circumstances that differ, each measure that both runs have, and each run's warnings."""
    differences = {
        name: [first.get(name), second.get(name)]
        for name in {**first, **second}
        if name.startswith(_CIRCUMSTANCES) and first.get(name) != second.get(name)
    }
    measures = {
        name: {"first": value, "second": second[name], "ratio": second[name] / value}
        for name, value in first.items()
        if name.startswith(_MEASURES) and not name.endswith(".samples")
        if _is_amount(value) and _is_amount(second.get(name))
    }
    warnings = dict(zip(_RUNS, map(_warnings, (first, second)), strict=True))
    return {"differences": differences, "measures": measures, "warnings": warnings}


def comparison_text(comparison: Mapping[str, Any]) -> str:
    """The result of `compare` for a terminal: a summary, the warnings, and then the details."""
    measures, heading = comparison["measures"], ["", *_RUNS, "ratio"]
    summary = [
        [label, *(figure(measures[name][run] / unit) for run in _RUNS), figure(each["ratio"])]
        for name, (label, unit) in _HEADLINES.items()
        if (each := measures.get(name))
    ]
    warnings = [
        f"Warning, {run} run: {warning}" for run in _RUNS for warning in comparison["warnings"][run]
    ]
    differences = [
        f"{name}: {_shown(first)} -> {_shown(second)}"
        for name, (first, second) in comparison["differences"].items()
        if name != "warnings"
    ]
    rows = [[name, *map(figure, each.values())] for name, each in measures.items()]
    sections = (
        _verdict(measures["stages.answer.median_ms"]["ratio"]),
        columns([heading, *summary]),
        "\n".join(warnings),
        "\n".join(differences),
        columns([["Every measure", *heading[1:]], *rows]),
    )
    return "\n\n".join(filter(None, sections))


def _verdict(ratio: float) -> str:
    if figure(ratio) == figure(1):
        return "Both runs took the same time to answer."
    return f"The second run took {figure(ratio)} times as long as the first to answer."


def _warnings(run: Run) -> list[str]:
    warnings = run.get("warnings")
    return list(map(str, warnings)) if isinstance(warnings, list) else []


def _flatten(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten(inner, f"{path}.{name}" if path else name)
    else:
        yield path, value


def _is_amount(value: object) -> bool:
    return isinstance(value, float) and _LEAST_AMOUNT < value < _MOST_AMOUNT


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else json.dumps(value)
