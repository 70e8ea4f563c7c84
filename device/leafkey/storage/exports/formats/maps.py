"""The exports for maps: GeoJSON (RFC 7946) and GPX 1.1."""

import json
from collections.abc import Iterator
from datetime import UTC
from html import escape

from leafkey.core.language import ENGLISH, _, using
from leafkey.core.position import Position
from leafkey.storage.exports.fields import description
from leafkey.storage.exports.formats.spreadsheet import COLUMNS, cells
from leafkey.storage.exports.records import Records
from leafkey.storage.journal.find import Find


def geojson(records: Records) -> Iterator[bytes]:
    """The bytes of a feature collection, in which a find with no position has no geometry."""
    yield b'{"type": "FeatureCollection", "features": ['
    for index, find in enumerate(records.finds()):
        place = find.position
        feature = {
            "type": "Feature",
            "id": find.uuid,
            "geometry": place
            and {"type": "Point", "coordinates": [place.longitude, place.latitude]},
            "properties": dict(zip(COLUMNS, cells(find, records.taxa), strict=True)),
        }
        yield ((",\n" if index else "\n") + json.dumps(feature, ensure_ascii=False)).encode()
    yield b"\n]}\n"


def gpx(records: Records) -> Iterator[bytes]:
    """The bytes of a GPX file with a waypoint for each find that has a position."""
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n'
    yield b'<gpx version="1.1" creator="leafkey" xmlns="http://www.topografix.com/GPX/1/1">\n'
    with using(ENGLISH):
        left_out = " ".join(gpx_left_out(records))
    if left_out:
        yield f"  <metadata><desc>{escape(left_out)}</desc></metadata>\n".encode()
    for find in records.finds():
        if find.position:
            yield _waypoint(find, find.position).encode()
    yield b"</gpx>\n"


def gpx_left_out(records: Records) -> Iterator[str]:
    """A sentence on the finds that have no position, if there are any."""
    if count := records.summary.without_position:
        yield _("Finds left out of the GPX for want of a position: {count}.").format(count=count)


def _waypoint(find: Find, place: Position) -> str:
    elements = {  # In the order that the schema demands.
        "ele": "" if place.altitude is None else f"{place.altitude:.1f}",
        "time": find.time.astimezone(UTC).isoformat().replace("+00:00", "Z"),
        "name": f"{find.id} {find.name or 'Unnamed tree'}",
        "desc": description(find),
        "type": find.verdict.value,
    }
    inside = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in elements.items() if text)
    longitude = -180 if round(place.longitude, 7) == 180 else place.longitude  # GPX has no 180.
    return f'  <wpt lat="{place.latitude:.7f}" lon="{longitude:.7f}">{inside}</wpt>\n'
