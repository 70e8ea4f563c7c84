"""Tables, and self-contained HTML pages."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from leafkey.core.durable import write_durably
from leafkey.learning.evaluation.results import Results
from leafkey.presentation.palette import GREEN, INK, MIST, PAPER, RULE, SOFT_INK, as_hex

_COLOURS = {
    "paper": PAPER,
    "ink": INK,
    "soft_ink": SOFT_INK,
    "green": GREEN,
    "rule": RULE,
    "mist": MIST,
}


@dataclass(frozen=True)
class Table:
    """A table of text, for a page or the terminal."""

    title: str
    note: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    def as_markdown(self) -> str:
        """Returns the table in Markdown, with its columns aligned."""
        lines = [self.headings, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        body = (f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
        return "\n".join((f"{self.title}. {self.note}", "", *body))


def rate_with_interval(results: Results, rank: int) -> str:
    """Returns the top-`rank` accuracy as text, with its 95% interval if it has several trees."""
    hits = results.hits(rank)
    low, high = results.interval(hits)
    # One tree resampled is the same tree, which would look like certainty.
    return f"{hits.mean():.3f}" + (f" ({low:.2f} to {high:.2f})" if results.trees.any() else "")


def write_page(path: Path, template: str, **values: object) -> None:
    """Renders a template of this package with the values, and writes it to `path`."""
    templates = Environment(
        loader=PackageLoader("leafkey.tools.study.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["colours"] = {name: as_hex(colour) for name, colour in _COLOURS.items()}
    templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
    write_durably(path, templates.get_template(template).render(values).encode(errors="replace"))
