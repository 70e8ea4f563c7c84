"""A Darwin Core Archive's metadata: Ecological Metadata Language, in GBIF's profile 1.1."""

from collections.abc import Iterable
from datetime import date
from uuid import UUID, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from leafkey.storage.exports.fields import country_name
from leafkey.storage.exports.records import Licence, Records, Summary

_EML = "eml://ecoinformatics.org/eml-2.1.1"
_ROOT = {
    "xmlns:eml": _EML,
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:schemaLocation": f"{_EML} http://rs.gbif.org/schema/eml-gbif-profile/1.1/eml.xsd",
    "system": "http://gbif.org",
    "scope": "system",
    "xml:lang": "eng",
}
_ABSTRACT = (
    "Trees and shrubs recorded with leafkey, which suggests a species from photographs of leaves. "
    "Occurrences: {count}. A person named each one whose basis is HumanObservation. Any name on "
    "the others is the program's own and has not been checked. A name that is not in the "
    "program's list is given as its genus or as Plantae, and in full as verbatimIdentification."
)
_SIDES = ("west", "east", "north", "south")


def eml(records: Records, remarks: Iterable[str]) -> bytes:
    """The file `eml.xml`. Its elements are in the order that the schema demands."""
    summary = records.summary
    # The same survey keeps its identifier as it grows.
    package = uuid5(UUID(summary.first_uuid or "0" * 32), repr(records.selection))
    root = Element("eml:eml", _ROOT, packageId=str(package))
    dataset = SubElement(root, "dataset")
    title = ("Trees recorded with leafkey", ", ".join(summary.every("survey")))
    _add(dataset, "title", ": ".join(filter(None, title)))
    for role in ("creator", "metadataProvider"):
        _add_recorders(dataset, role, summary)
    _add(dataset, "pubDate", date.today().isoformat())
    _add(dataset, "language", "eng")
    _add(dataset, "abstract/para", _ABSTRACT.format(count=summary.finds))
    if text := " ".join(remarks):
        _add(dataset, "additionalInfo/para", text)
    _add_rights(dataset, records.licence)
    if summary.finds:
        _add_coverage(SubElement(dataset, "coverage"), summary)
    _add_recorders(dataset, "contact", summary)
    indent(root)
    content: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return content


def _add_recorders(dataset: Element, role: str, summary: Summary) -> None:
    # A name as typed cannot safely be parted into a given name and a surname.
    for recorder in summary.every("recorder"):
        _add(dataset, f"{role}/individualName/surName", recorder)
    if not summary.every("recorder"):
        _add(dataset, f"{role}/positionName", "Recorder")


def _add_rights(dataset: Element, licence: Licence) -> None:
    """Adds the licence as a link, from which GBIF reads it."""
    sentence = _add(dataset, "intellectualRights/para", "This work is licensed under a ")
    _add(SubElement(sentence, "ulink", url=licence.url), "citetitle", licence.title)


def _add_coverage(coverage: Element, summary: Summary) -> None:
    if summary.bounds:
        area = SubElement(coverage, "geographicCoverage")
        countries = ", ".join(sorted(map(country_name, summary.every("country"))))
        _add(area, "geographicDescription", countries or "The area that holds the positions")
        box = SubElement(area, "boundingCoordinates")
        for side, degrees in zip(_SIDES, summary.bounds, strict=True):
            _add(box, f"{side}BoundingCoordinate", f"{degrees:.7f}")
    days = _add(coverage, "temporalCoverage/rangeOfDates")
    _add(days, "beginDate/calendarDate", min(summary.days).isoformat())
    _add(days, "endDate/calendarDate", max(summary.days).isoformat())
    taxa = SubElement(coverage, "taxonomicCoverage")
    for rank, name in [("kingdom", "Plantae"), *(("family", f) for f in summary.every("family"))]:
        taxon = SubElement(taxa, "taxonomicClassification")
        _add(taxon, "taxonRankName", rank)
        _add(taxon, "taxonRankValue", name)


def _add(element: Element, path: str, text: str | None = None) -> Element:
    """Appends nested elements, and returns the innermost, which holds the text."""
    for tag in path.split("/"):
        element = SubElement(element, tag)
    element.text = text
    return element
