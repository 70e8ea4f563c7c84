"""The page that `leafkey evaluate --report` writes."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from leafkey.core.errors import PictureError
from leafkey.learning.dataset import Sample
from leafkey.learning.evaluation.results import Results, what_was_tested
from leafkey.tools.study.report.layout import Table, rate_with_interval, write_page
from leafkey.tools.study.report.plots import rank_curves, reliability
from leafkey.vision.picture import read_picture

_PAIRS, _PICTURES_A_SIDE, _THUMBNAIL_SIDE = 8, 3, 200


@dataclass(frozen=True)
class Confusion:
    """A species that was taken for another, with example pictures of both."""

    truth: str
    answer: str
    count: int
    mistaken: list[Sample]
    """These are pictures of `truth` that were called `answer`."""
    genuine: list[Sample]
    """These are pictures of `answer`, if any were tested."""


def write_report(path: Path, results: Results, summary: dict[str, Any], data_name: str) -> None:
    """Writes one method's evaluation as a self-contained HTML page."""
    write_page(
        path,
        "report.html",
        title=f"{results.method} on {data_name}",
        summary=summary,
        tested=what_was_tested(summary),
        overview=_overview(results, summary),
        plots={
            "Cumulative rank curve": rank_curves([results], "Rank of the true species"),
            "Calibration, with the number of pictures in each bin": reliability(results),
        },
        confusions=confusions(results),
        thumbnail=_thumbnail,
        species=species_table(results),
    )


def confusions(results: Results) -> list[Confusion]:
    """Returns the commonest mistakes, each shown by its most confident examples."""
    answers = results.scores.argmax(axis=1)
    given: defaultdict[tuple[str, str], list[Sample]] = defaultdict(list)
    for row in np.argsort(-results.confidences, kind="stable"):
        if results.answered[row]:
            sample = results.samples[row]
            given[sample.species, results.species[answers[row]]].append(sample)
    counts = Counter({pair: len(samples) for pair, samples in given.items() if pair[0] != pair[1]})
    return [
        Confusion(
            truth,
            answer,
            count,
            given[truth, answer][:_PICTURES_A_SIDE],
            (given[answer, answer] or _of_species(results, answer))[:_PICTURES_A_SIDE],
        )
        for (truth, answer), count in counts.most_common(_PAIRS)
    ]


def species_table(results: Results) -> Table:
    """Returns a row for each species that was tested, with the worst first."""
    parts = [
        results.only(set(samples).__contains__)
        for name in results.species
        if (samples := _of_species(results, name))
    ]
    rows = []
    for part in sorted(parts, key=lambda part: part.hits(1).mean()):
        wrong = part.scores[part.answered & ~part.right].argmax(axis=1)
        rows.append(
            (
                part.samples[0].species,
                str(len(part.samples)),
                str(part.trees.max() + 1),
                rate_with_interval(part, 1),
                rate_with_interval(part, 5),
                results.species[np.bincount(wrong).argmax()] if len(wrong) else "",
            )
        )
    return Table(
        "By species",
        f"Worst first. {len(parts)} of the {len(results.species)} species were tested.",
        ("Species", "Pictures", "Trees", "Top-1", "Top-5", "Most often taken for"),
        rows,
    )


def _of_species(results: Results, name: str) -> list[Sample]:
    return [sample for sample in results.samples if sample.species == name]


def _overview(results: Results, summary: dict[str, Any]) -> Table:
    right = summary["right_when_identified"]
    rows = [
        ("Top-1", rate_with_interval(results, 1)),
        ("Top-5", rate_with_interval(results, 5)),
        *(
            (f"ImageCLEF score, {kind}", f"{s:.3f}")
            for kind, s in summary["imageclef_score"].items()
        ),
        ("Identified", f"{summary['identified']:.3f}"),
        ("Right when identified", "" if right is None else f"{right:.3f}"),
        ("Calibration error", f"{summary['calibration_error']:.3f}"),
        ("Unanswered pictures", str(summary["unanswered"])),
        ("Classification, median CPU time", f"{results.classify_ms:.2f} ms"),
        ("Model, unpacked", f"{results.model_bytes:,} bytes"),
    ]
    note = "In brackets are 95% intervals, from resampling whole trees."
    return Table("Results", note, ("Measure", "Value"), rows)


def _thumbnail(sample: Sample) -> bytes:
    """Returns a small JPEG, or no bytes if the file has gone since it was described."""
    try:
        picture = read_picture(sample.path)
    except PictureError:
        return b""
    size = np.ceil(np.array(picture.shape[1::-1]) * _THUMBNAIL_SIDE / max(picture.shape))
    small = cv2.resize(picture, size.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
