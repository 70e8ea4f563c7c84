"""ImageCLEF's plant pictures, each labelled by an XML file of the same name."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from leafkey.core.errors import DataError
from leafkey.learning.dataset.labels import Listing, Sample, species_name, tidy
from leafkey.recognition.flora.flora import Species
from leafkey.vision.picture import is_picture_file

MAX_RECORD_BYTES = 100_000


def read_imageclef(files: Sequence[Path]) -> Listing | None:
    """Returns the labelled pictures among the files; None if no picture has a record."""
    records = {path.with_suffix(""): path for path in files if path.suffix.lower() == ".xml"}
    pictures = [path for path in files if is_picture_file(path)]
    found = Listing()
    damaged = []
    for picture in pictures:
        record = records.pop(picture.with_suffix(""), None)
        try:
            fields = _read_record(record) if record else {}
        except DataError as error:
            damaged.append(error)
            found.warnings.append(f"{error}; {picture.name} is left out")
            continue
        if not (name := _name(fields)):
            found.warnings.append(f"no XML file names the species of {picture}, so it is left out")
            continue
        found.samples.append(
            Sample(
                picture,
                name,
                plant=fields.get("individualplantid", ""),
                author=fields.get("author", ""),
                kind=fields.get("type", "").lower(),
                content=fields.get("content", "").lower(),
            )
        )
        common_name = fields.get("vernacularnames", "")
        found.species.append(Species(name, common_name, fields.get("family", "")))
    found.warnings += [f"{record} has no picture of the same name" for record in records.values()]
    if damaged and not found.samples:
        raise damaged[0]
    return found if found.samples else None


def _read_record(path: Path) -> dict[str, str]:
    """Returns the text of each element, by its name in lower case and without a namespace."""
    if path.stat().st_size > MAX_RECORD_BYTES:
        raise DataError(f"{path} is over {MAX_RECORD_BYTES // 1000} kB, too long for a record")
    try:
        root = ElementTree.fromstring(path.read_bytes().lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise DataError(f"{path} is not valid XML ({error})") from None
    return {node.tag.rpartition("}")[2].lower(): tidy(node.text or "") for node in root.iter()}


def _name(fields: dict[str, str]) -> str:
    # `Species` is the bare epithet in 2011. Later years put the whole name in `ClassId`.
    label, genus, epithet = (fields.get(key, "") for key in ("classid", "genus", "species"))
    if not label or label.isdigit():
        label = epithet if not epithet or epithet.startswith(genus) else f"{genus} {epithet}"
    return species_name(label)
