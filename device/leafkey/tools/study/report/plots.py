"""Plots, as the bytes of SVG files."""

import io
from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from leafkey.learning.evaluation.results import Results
from leafkey.presentation.palette import MIST, PLOT_SERIES, as_hex

_RANKS = range(1, 11)
# Told apart by shape as well as by colour, for print and for the colour-blind.
_STYLES = tuple(zip(map(as_hex, PLOT_SERIES), "o^svD*", strict=True))


def rank_curves(compared: Sequence[Results], title: str) -> bytes:
    """Draws cumulative rank curves, and dotted ones where winning ties makes a difference."""
    axes = _axes(title, "rank", "share with the true species at this rank or better")
    tied = False
    for results, (colour, marker) in zip(compared, cycle(_STYLES)):
        rates = [results.hits(rank).mean() for rank in _RANKS]
        axes.plot(_RANKS, rates, color=colour, marker=marker, label=results.method, clip_on=False)
        with_ties_won = [results.hits(rank, "paper").mean() for rank in _RANKS]
        if not np.allclose(rates, with_ties_won, atol=0.002):
            axes.plot(_RANKS, with_ties_won, ":", color=colour)
            tied = True
        if len(compared) == 1:
            low, high = np.transpose([results.interval(results.hits(rank)) for rank in _RANKS])
            axes.fill_between(_RANKS, low, high, color=colour, alpha=0.15, label="95%, by tree")
    if tied:
        axes.plot([], ":", color="grey", label="with ties won")
    axes.set_xticks(_RANKS)
    axes.legend(loc="best" if len(compared) == 1 else "lower right", frameon=False)
    return _as_svg(axes)


def reliability(results: Results) -> bytes:
    """Draws a reliability diagram: accuracy against confidence, with each bin's count."""
    axes = _axes("Calibration", "probability given to the first candidate", "share that was right")
    axes.plot((0, 1), (0, 1), "--", color="grey", linewidth=1)
    for level in np.unique(results.confidence_bins[results.answered]):
        rows = (results.confidence_bins == level) & results.answered
        point = (results.confidences[rows].mean(), results.right[rows].mean())
        axes.plot(*point, "o", color=_STYLES[0][0], clip_on=False)
        axes.annotate(str(rows.sum()), point, (6, -10), textcoords="offset points", fontsize=8)
    axes.set_xlim(0, 1)
    return _as_svg(axes)


def _axes(title: str, across: str, up: str) -> Axes:
    axes = Figure((5.2, 4.2), layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.set_title(title, loc="left", fontsize=11, pad=10)
    axes.set_ylim(0, 1)
    axes.grid(color=as_hex(MIST))
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _as_svg(axes: Axes) -> bytes:
    file = io.BytesIO()
    assert isinstance(axes.figure, Figure)
    # With a fixed salt and no date, the same results give the same bytes.
    with rc_context({"svg.hashsalt": "leafkey", "svg.fonttype": "none"}):
        axes.figure.savefig(file, format="svg", metadata={"Date": None})
    return file.getvalue()
