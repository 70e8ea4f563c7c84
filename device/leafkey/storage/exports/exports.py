"""Exporting the finds: as a download, to a file, or all at once to a USB stick."""

import itertools
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from leafkey.core.durable import StorageError, make_folder, storage_errors, sync_folder
from leafkey.core.errors import UsageError
from leafkey.core.language import ENGLISH, N_, _, using
from leafkey.storage.exports.formats import darwin_core, inaturalist, maps, spreadsheet
from leafkey.storage.exports.records import Records
from leafkey.storage.library.store import own_names
from leafkey.storage.streaming import Entry, write_output, write_stream

ALL = "all"


@dataclass(frozen=True)
class Format:
    """A kind of file that the finds can be exported as."""

    title: str
    file_name: str
    media_type: str
    write: Callable[[Records], Iterator[bytes]]
    left_out: Callable[[Records], Iterable[str]] = lambda records: ()
    """Gives a sentence on each kind of selected find or photo that the format does not hold."""
    remarks: Callable[[Records], Iterable[str]] = lambda records: ()
    """Gives a sentence on each thing that it holds with a gap, or in other words."""


FORMATS = {
    "csv": Format(N_("Spreadsheet (CSV)"), "finds.csv", "text/csv", spreadsheet.table),
    "dwca": Format(
        N_("Darwin Core Archive"),
        "darwin-core.zip",
        "application/zip",
        darwin_core.archive,
        Records.broken_photos,
        darwin_core.remarks,
    ),
    "geojson": Format("GeoJSON", "finds.geojson", "application/geo+json", maps.geojson),
    "gpx": Format(
        N_("GPX waypoints"), "finds.gpx", "application/gpx+xml", maps.gpx, maps.gpx_left_out
    ),
    "inaturalist": Format(
        N_("iNaturalist, with photos"),
        "inaturalist.zip",
        "application/zip",
        inaturalist.archive,
        Records.broken_photos,
        inaturalist.remarks,
    ),
}


@dataclass(frozen=True)
class Report:
    """What an export holds, and what it leaves out."""

    finds: int
    left_out: tuple[str, ...]
    """The sentences from `Format.left_out`, in the language in force."""
    remarks: tuple[str, ...]


class Export(Records):
    """The selected finds of a journal, with the ways to write them out."""

    def report(self, format_name: str) -> Report:
        """The report on an export in one of `FORMATS`, or in `ALL`."""
        formats = FORMATS.values() if format_name == ALL else [_format(format_name)]
        left_out = [*self.not_selected(), *(text for one in formats for text in one.left_out(self))]
        remarks = [text for one in formats for text in one.remarks(self)]
        finds = self.count - (self.summary.without_position if format_name == "gpx" else 0)
        return Report(finds, tuple(dict.fromkeys(left_out)), tuple(dict.fromkeys(remarks)))

    def stream(self, format_name: str) -> Iterator[bytes]:
        """The bytes of one of `FORMATS`. What cannot be read raises here, before any byte."""
        write = _format(format_name).write
        self.journal.verify()
        own_names(self.journal.folder)
        return write(self)

    def write(self, format_name: str, output: Path) -> None:
        """Writes a file, whole or not at all. iNaturalist's is a folder, unless named *.zip."""
        stream = self.stream(format_name)
        if format_name == "inaturalist" and output.suffix.lower() != ".zip":
            _fill(output, inaturalist.files(self))
        else:
            write_output(output, stream)

    def write_everything(self, destination: Path) -> Path:
        """Makes and returns a new folder in `destination`, with every format and the photos.

        It gets its final name last, so a stick pulled early holds nothing that looks complete.
        """
        files: list[Entry] = [
            (each.file_name, self.stream(name))
            for name, each in FORMATS.items()
            if name != "inaturalist"
        ]
        with using(ENGLISH):
            report = self.report(ALL)
        for name, lines in (("left-out.txt", report.left_out), ("remarks.txt", report.remarks)):
            files += [(name, [f"{line}\n".encode() for line in lines])] if lines else []
        draft = destination / "leafkey-unfinished"
        with storage_errors(_("export to {path}").format(path=destination)):
            shutil.rmtree(draft, ignore_errors=True)
            try:
                _fill(draft, itertools.chain(files, inaturalist.files(self)))
                names = (destination / f"leafkey-{number:03}" for number in itertools.count(1))
                folder = draft.rename(next(name for name in names if not name.exists()))
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            sync_folder(destination)
        return folder


def _format(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"there is no format {name!r}; use {', '.join(FORMATS)}")
    return FORMATS[name]


def _fill(folder: Path, entries: Iterable[Entry]) -> None:
    with storage_errors(_("export to {path}").format(path=folder)):
        # Its photos would be uploaded along with the new ones.
        if (folder / inaturalist.TABLE_NAME).exists():
            raise StorageError(f"{folder} holds an earlier export; name a new folder")
        make_folder(folder)
        for name, pieces in entries:
            # Made again, the folder of a pulled stick would be on the card beneath its mount point.
            if not folder.is_dir():
                raise StorageError(
                    _("the disk was pulled out too soon; put it back and export again")
                )
            write_stream(folder / name, pieces)
