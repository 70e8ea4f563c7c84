"""The export for iNaturalist: a CSV for its importer, and JPEGs for its uploader."""

import struct
from collections.abc import Iterator
from datetime import UTC

from anyascii import anyascii
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational

from leafkey.core.language import _
from leafkey.core.position import Position
from leafkey.storage.exports.fields import BEYOND_LATIN_1, description, vouched_name
from leafkey.storage.exports.formats.spreadsheet import Cell, csv_lines
from leafkey.storage.exports.records import Records
from leafkey.storage.journal.find import Find
from leafkey.storage.streaming import Entry, zipped

TABLE_NAME = "inaturalist.csv"
# The importer goes by position, not by these words.
_HEADER = (
    *("Taxon name", "Date observed", "Description", "Place name"),
    *("Latitude", "Longitude", "Tags", "Geoprivacy"),
)

_ALSO_OTHER_GENERA = {
    *("Agathis", "Callicarpa", "Cecropia", "Dracaena", "Erica", "Ficus", "Gordonia", "Kerria"),
    *("Leucothoe", "Mallotus", "Morus", "Olea", "Pieris"),
}
"""The genera whose names animals or bacteria have too. One of them fails a whole import."""


def archive(records: Records) -> Iterator[bytes]:
    """The bytes of a zip of `files`, a piece at a time."""
    return zipped(files(records))


def files(records: Records) -> Iterator[Entry]:
    """The photos and then the table, so that a folder which has the table is complete."""
    for find, name, jpeg in records.photos():
        yield name, [_with_exif(jpeg, find, vouched_name(find, records.taxa))]
    observations = (_observation(records, find) for find in records.finds())
    yield TABLE_NAME, csv_lines(_HEADER, observations, "latin-1")  # As the importer reads it.


def remarks(records: Records) -> Iterator[str]:
    """A sentence on each thing that the table gives in other words than the journal's."""
    yield from records.unlisted_names()
    if count := records.beyond_latin_1:
        remark = _("Finds with letters that iNaturalist's table cannot hold, respelt: {count}.")
        yield remark.format(count=count)


def _observation(records: Records, find: Find) -> tuple[Cell, ...]:
    place = find.position
    where = (place.latitude, place.longitude) if place else (None, None)
    text = BEYOND_LATIN_1.sub(lambda letter: anyascii(letter[0]), description(find))
    taxon = records.taxa.of(find.name)
    taxon = taxon.above if taxon.name in _ALSO_OTHER_GENERA else taxon
    return (taxon.name, find.time.isoformat(), text, "", *where, "leafkey", "")


def _with_exif(jpeg: bytes, find: Find, name: str) -> bytes:
    """The JPEG with an EXIF segment inserted, so that it is not compressed a second time."""
    exif = Image.Exif()
    exif[Base.Software] = "leafkey"
    exif[Base.ImageDescription] = name.encode()
    exif[IFD.Exif] = {
        Base.DateTimeOriginal: f"{find.time:%Y:%m:%d %H:%M:%S}",
        Base.OffsetTimeOriginal: find.time.isoformat(timespec="seconds")[19:25],
    }
    if find.position:
        exif[IFD.GPSInfo] = _gps_tags(find, find.position)
    segment = exif.tobytes()
    return b"".join((jpeg[:2], b"\xff\xe1", struct.pack(">H", len(segment) + 2), segment, jpeg[2:]))


def _gps_tags(find: Find, place: Position) -> dict[int, object]:
    utc = find.time.astimezone(UTC)
    tags: dict[int, object] = {
        GPS.GPSVersionID: bytes((2, 3, 0, 0)),
        GPS.GPSLatitudeRef: "S" if place.latitude < 0 else "N",
        GPS.GPSLatitude: _sexagesimal(place.latitude),
        GPS.GPSLongitudeRef: "W" if place.longitude < 0 else "E",
        GPS.GPSLongitude: _sexagesimal(place.longitude),
        GPS.GPSDateStamp: f"{utc:%Y:%m:%d}",
        GPS.GPSTimeStamp: tuple(map(IFDRational, (utc.hour, utc.minute, utc.second))),
    }
    if place.altitude is not None:
        tags[GPS.GPSAltitudeRef] = bytes([place.altitude < 0])
        tags[GPS.GPSAltitude] = _tenths(place.altitude)
    if place.accuracy is not None:
        tags[GPS.GPSHPositioningError] = _tenths(place.accuracy)
    return tags


def _sexagesimal(angle: float) -> tuple[IFDRational, ...]:
    minutes, thousandths = divmod(round(abs(angle) * 3_600_000), 60_000)
    degrees, minutes = divmod(minutes, 60)
    return IFDRational(degrees), IFDRational(minutes), IFDRational(thousandths, 1000)


def _tenths(metres: float) -> IFDRational:
    return IFDRational(round(abs(metres) * 10), 10)
