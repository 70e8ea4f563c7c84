"""`leafkey measure`, which gives each leaf's sizes in millimetres."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TypeAlias

import click

from leafkey.cli import options
from leafkey.cli.folders import pictures_in, read_named, with_progress
from leafkey.core.arrays import Picture
from leafkey.core.durable import durable_file
from leafkey.core.errors import DataError, PictureError, UsageError
from leafkey.core.settings import load_settings
from leafkey.vision.measuring import Plane, find_card
from leafkey.vision.measuring.anatomy import Anatomy, Measurements
from leafkey.vision.measuring.search import SheetLeaf
from leafkey.vision.measuring.sheet import Sheet, read_card, read_sheet, read_tray
from leafkey.vision.measuring.to_scale import load_tray

Row: TypeAlias = dict[str, str | float | list[str] | None]

_MEASURED = tuple(each.name for each in fields(Measurements))
_COLUMNS = ("image", "leaf", *_MEASURED, "hole_percent", "scale", "flags", "message")
_NEED_NO_SCALE = ("teeth", "lobes")
_SHOWN = {
    "leaf": "{}",
    "area_mm2": "{:.1f}",
    "length_mm": "{:.1f}",
    "width_mm": "{:.1f}",
    "perimeter_mm": "{:.1f}",
    "petiole_mm": "{:.1f}",
    "hole_percent": "{:.1f}",
    "teeth": "{}",
}
_MM_PER_INCH = 25.4
_SAME_SCALE = 0.015


def _a_number(
    _context: click.Context, _option: click.Parameter, given: float | None
) -> float | None:
    if given is not None and math.isnan(given):  # A range lets it through.
        raise click.BadParameter("nan is not a number")
    return given


@click.command()
@options.pictures
@click.option(
    "--dpi",
    type=click.FloatRange(10, 20_000),
    callback=_a_number,
    metavar="N",
    help="The resolution of the scans. A file's own tag is never trusted.",
)
@click.option(
    "--tray",
    type=options.FOLDER,
    metavar="DIR",
    help="The data folder of the kiosk whose camera took the pictures.",
)
@click.option(
    "--card-scale",
    type=click.FloatRange(0.25, 4),
    callback=_a_number,
    metavar="X",
    help="0.97 if the card's ruler is 97 mm long. By default, card.scale in the settings.",
)
@click.option(
    "--explain",
    type=options.FOLDER,
    metavar="DIR",
    help="Draw what was measured in DIR/<stem>.png.",
)
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, with a row for each leaf.")
def command(
    pictures: tuple[str, ...],
    dpi: float | None,
    tray: Path | None,
    card_scale: float | None,
    explain: Path | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Measure every leaf in each picture. A folder means every picture below it.

    The scale comes from the card that `leafkey card` makes, or else from --dpi or --tray.
    """
    if as_json and as_csv:
        raise UsageError("choose either --json or --csv")
    if dpi and tray:
        raise UsageError("choose either --dpi or --tray")
    plane = load_tray(tray) if tray else None
    if tray and not plane:
        raise DataError(f"{tray} has no calibrated tray; lay the card on the kiosk's tray once")
    measurer = _Measurer(dpi, plane, card_scale or load_settings().card.scale)
    names = pictures_in(pictures, explain)
    drawings = options.picture_outputs(names, explain) if explain else [None] * len(names)
    unreadable = []

    def reports() -> Iterator[_Report]:
        for report in with_progress(measurer.report, list(zip(names, drawings, strict=True))):
            for line in report.warnings:
                options.warn(f"{click.format_filename(report.name)}: {line}")
            if report.error:
                unreadable.append(report.name)
                click.echo(f"Error: {report.error}", err=True)
            yield report

    (_print_json if as_json else _print_csv if as_csv else _print_text)(reports())
    if unreadable:
        raise SystemExit(1)


@dataclass(frozen=True)
class _Report:
    """What was measured in one picture."""

    name: str
    leaves: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str = ""

    def rows(self) -> list[Row]:
        """Returns a row of `_COLUMNS` for each leaf, or one that says why there is none."""
        flag = "unreadable_picture" if self.error else "no_leaf"
        rows = self.leaves or [{"flags": [flag], "message": self.error or "no leaf found"}]
        return [{**dict.fromkeys(_COLUMNS), "image": self.name, **row} for row in rows]


@dataclass(frozen=True)
class _Measurer:
    dpi: float | None
    tray: Plane | None
    card_scale: float

    def report(self, job: tuple[str, Path | None]) -> _Report:
        name, drawing = job
        try:
            picture = read_named(name, full_size=True)
        except PictureError as error:
            return _Report(name, error=str(error))
        try:
            sheet, scale, doubt = self._sheet(picture)
        except PictureError as error:
            return _Report(name, error=f"cannot measure {name}: {error}")
        anatomies = [Anatomy.of(one.leaf) for one in sheet.leaves]
        if drawing:
            from leafkey.presentation.measured_sheet import draw_measured

            with durable_file(drawing) as file:
                draw_measured(sheet, anatomies).save(file, "PNG", compress_level=2)
        rows = [
            {"leaf": number, "scale": scale, **_row(*leaf)}
            for number, leaf in enumerate(zip(sheet.leaves, anatomies, strict=True), 1)
        ]
        warnings = [doubt] if rows and doubt else []
        if not rows:
            warnings.append("no leaf found")
        elif count := len(sheet.left_out):
            things = "1 thing that is" if count == 1 else f"{count} things that are"
            warnings.append(f"left out {things} unlike a leaf; --explain shows what")
        return _Report(name, rows, warnings)

    def _sheet(self, picture: Picture) -> tuple[Sheet, str | None, str]:
        """Returns the picture's leaves, where their scale is from, and any warning about it."""
        if card := find_card(picture, self.card_scale):
            by_card = card.pixels_per_mm() / card.scale * _MM_PER_INCH
            differs = self.dpi and abs(by_card / self.dpi - 1) > _SAME_SCALE
            doubt = f"measured by the card and not by --dpi; the card gives {by_card:.0f} dpi"
            return read_card(picture, card), "card", doubt if differs else ""
        if self.dpi:
            return read_sheet(picture, _MM_PER_INCH / self.dpi), "dpi", ""
        if self.tray and (tray := self.tray.in_picture(picture)):
            return read_tray(picture, replace(tray, scale=self.card_scale)), "tray", ""
        remedy = (
            "it is no whole frame of that kiosk" if self.tray else "use the card, or give --dpi"
        )
        return read_sheet(picture), None, f"no scale, so no sizes: {remedy}"


def _row(one: SheetLeaf, anatomy: Anatomy) -> Row:
    scale = one.leaf.mm_per_pixel
    measured = anatomy.measured(scale or 1).to_json()
    return {
        **{key: measured[key] for key in (_MEASURED if scale else _NEED_NO_SCALE)},
        "hole_percent": round(100 * anatomy.hole_share, 2),
        "flags": [*one.flags, *([] if scale else ["no_scale"])],
    }


def _print_json(reports: Iterable[_Report]) -> None:
    for report in reports:
        for row in report.rows():
            click.echo(json.dumps(row))


def _print_csv(reports: Iterable[_Report]) -> None:
    from leafkey.storage.exports.formats.spreadsheet import csv_lines

    def cell(value: str | float | list[str] | None) -> str | float | None:
        if isinstance(value, list):
            return " | ".join(value)
        return click.format_filename(value) if isinstance(value, str) else value

    rows = ([*map(cell, row.values())] for report in reports for row in report.rows())
    for line in csv_lines(_COLUMNS, rows):
        click.echo(line, nl=False)


def _print_text(reports: Iterable[_Report]) -> None:
    for report in filter(lambda each: each.leaves, reports):
        columns = [column for column in _SHOWN if column in report.leaves[0]]
        options.say(f"{report.name}\n  {'  '.join(columns)}")
        for row in report.leaves:
            cells = [_SHOWN[column].format(row[column]).rjust(len(column)) for column in columns]
            flags = row["flags"] if isinstance(row["flags"], list) else []
            click.echo("  ".join(["", *cells, *flags]))
