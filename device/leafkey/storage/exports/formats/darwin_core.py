"""A Darwin Core Archive of occurrences with their photos, the form that GBIF takes."""

import math
from collections.abc import Iterator, Mapping, Sequence

from leafkey.core.language import ENGLISH, _, using
from leafkey.storage.exports import fields
from leafkey.storage.exports.formats.eml import eml
from leafkey.storage.exports.formats.spreadsheet import Cell, csv_lines
from leafkey.storage.exports.records import Records
from leafkey.storage.journal import Find
from leafkey.storage.streaming import Entry, zipped

_DWC = "http://rs.tdwg.org/dwc/terms/"
_DUBLIN_CORE = "http://purl.org/dc/terms/"

_PLACE_TERMS = (
    *("decimalLatitude", "decimalLongitude", "geodeticDatum", "coordinateUncertaintyInMeters"),
    *("minimumElevationInMeters", "maximumElevationInMeters"),
)
_TERMS = (
    *("occurrenceID", "basisOfRecord", "occurrenceStatus", "recordNumber"),
    *("eventDate", "eventRemarks", "scientificName", "taxonRank", "kingdom", "vernacularName"),
    *("verbatimIdentification", "identifiedBy", "identificationVerificationStatus"),
    *("identificationRemarks", "occurrenceRemarks", "associatedMedia", *_PLACE_TERMS),
    *("georeferenceRemarks", "family", "recordedBy", "datasetName", "country", "countryCode"),
    *("license", "identificationQualifier", "organismName"),
)
_OF_DUBLIN_CORE = ("identifier", "type", "format", "created", "creator", "license", "description")
_MEDIA_TERMS = ("occurrenceID", *_OF_DUBLIN_CORE)
_FACT_TERMS = (
    *("occurrenceID", "measurementType", "measurementValue", "measurementUnit"),
    "measurementMethod",
)
_EXTENSIONS = (
    ("multimedia.csv", "http://rs.gbif.org/terms/1.0/Multimedia", _MEDIA_TERMS),
    ("measurementorfact.csv", f"{_DWC}MeasurementOrFact", _FACT_TERMS),
)


def archive(records: Records) -> Iterator[bytes]:
    """The bytes of the archive's zip, a piece at a time."""
    return zipped(_files(records))


def remarks(records: Records) -> Iterator[str]:
    """A sentence on each thing that a publisher will look for and the archive lacks."""
    yield from records.unlisted_names()
    summary = records.summary
    for remark, count in (
        (_("Darwin Core records without a position: {count}."), summary.without_position),
        (_("Darwin Core records without a recorder: {count}."), summary.tally["recorder"][""]),
        (_("Darwin Core records without a country: {count}."), summary.tally["country"][""]),
    ):
        if count:
            yield remark.format(count=count)


def _files(records: Records) -> Iterator[Entry]:
    """The archive's files, photos first, so that the tables name only those that got in."""
    photos: dict[int, list[str]] = {}
    for find, name, jpeg in records.photos():
        photos.setdefault(find.id, []).append(name)
        yield name, [jpeg]
    occurrences = (_occurrence(records, find, photos.get(find.id, ())) for find in records.finds())
    yield "occurrence.csv", csv_lines(_TERMS, ([row.get(t) for t in _TERMS] for row in occurrences))
    yield "multimedia.csv", csv_lines(_MEDIA_TERMS, _media(records, photos))
    facts = ((f"urn:uuid:{find.uuid}", *fact) for find in records.finds() for fact in _facts(find))
    yield "measurementorfact.csv", csv_lines(_FACT_TERMS, facts)
    with using(ENGLISH):
        metadata = eml(records, records.broken_photos())
    yield "eml.xml", [metadata]
    yield "meta.xml", [_descriptor().encode()]


def _occurrence(records: Records, find: Find, photos: Sequence[str]) -> dict[str, Cell]:
    taxon = records.taxa.of(find.name)
    verified = find.confirmed and taxon.checked
    row: dict[str, Cell] = {
        "occurrenceID": f"urn:uuid:{find.uuid}",
        "basisOfRecord": "HumanObservation" if find.confirmed else "MachineObservation",
        "occurrenceStatus": "present",
        "recordNumber": str(find.id),
        "eventDate": find.time.isoformat(),
        "eventRemarks": "" if find.time_trusted else fields.UNTRUSTED_TIME,
        "scientificName": taxon.name,
        "taxonRank": taxon.rank,
        "kingdom": "Plantae",
        "family": taxon.family,
        "vernacularName": find.common_name,
        "verbatimIdentification": find.name,
        "identificationQualifier": taxon.qualifier,
        "organismName": find.tag,
        "identifiedBy": fields.identifier(find),
        "identificationVerificationStatus": "verified" if verified else "unverified",
        "identificationRemarks": fields.provenance(find),
        # Many readers take an archive a line at a time, quoted or not.
        "occurrenceRemarks": " ".join(find.note.splitlines()),
        "associatedMedia": " | ".join(photos),
        "recordedBy": find.recorder,
        "datasetName": find.survey,
        "country": fields.country_name(find.country),
        "countryCode": find.country,
        "license": records.licence.url,
    }
    if place := find.position:
        uncertainty = math.ceil(place.accuracy or 0) or None  # The standard forbids zero.
        where = (place.latitude, place.longitude, "EPSG:4326", uncertainty, *[place.altitude] * 2)
        row.update(zip(_PLACE_TERMS, where, strict=True))
        row["georeferenceRemarks"] = "Entered by a person afterwards." * find.position_typed
    return row


def _media(records: Records, photos: Mapping[int, Sequence[str]]) -> Iterator[tuple[Cell, ...]]:
    for find in records.finds(with_photos=True):
        credit = (find.time.isoformat(), find.recorder, records.licence.url)
        masked = fields.MASKED_GROUND * fields.is_masked(find)
        for name in photos.get(find.id, ()):
            yield f"urn:uuid:{find.uuid}", name, "StillImage", "image/jpeg", *credit, masked


def _facts(find: Find) -> Iterator[tuple[Cell, ...]]:
    for what, size, unit in fields.measurements(find):
        by_device = "Measured by leafkey in a photograph with a scale"
        yield what, size, unit, by_device if what.startswith("leaf") else "Entered by a person"
    for character, state in find.answers.items():
        if state != "unknown":
            yield character, state, "", "An answer to leafkey's key"


def _descriptor() -> str:
    dialect = (
        'encoding="UTF-8" ignoreHeaderLines="1" '
        'fieldsTerminatedBy="," fieldsEnclosedBy="&quot;" linesTerminatedBy="\\n"'
    )
    extensions = "".join(
        f"""  <extension rowType="{row_type}" {dialect}>
    <files><location>{name}</location></files>
    <coreid index="0"/>
{_fields(terms[1:], first=1)}
  </extension>
"""
        for name, row_type, terms in _EXTENSIONS
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<archive xmlns="http://rs.tdwg.org/dwc/text/" metadata="eml.xml">
  <core rowType="{_DWC}Occurrence" {dialect}>
    <files><location>occurrence.csv</location></files>
    <id index="0"/>
{_fields(_TERMS, first=0)}
  </core>
{extensions}</archive>
"""


def _fields(terms: Sequence[str], first: int) -> str:
    urls = ((_DUBLIN_CORE if term in _OF_DUBLIN_CORE else _DWC) + term for term in terms)
    return "\n".join(f'    <field index="{i}" term="{url}"/>' for i, url in enumerate(urls, first))
