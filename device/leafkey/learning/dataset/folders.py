"""A folder with a subfolder of pictures for each species, perhaps in parts such as train/."""

import os
from collections.abc import Iterator
from pathlib import Path

from leafkey.botany.tree_lookup import resolve
from leafkey.botany.trees import genus_of, tree_named
from leafkey.learning.dataset.labels import Listing, Sample, species_name
from leafkey.vision.picture import is_picture_file

# What archivers, file servers and Windows leave among a person's own folders.
_JUNK = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information", "lost+found"}
# What lies beside pictures without anyone taking it for one.
_SIDECARS = {".aae", ".csv", ".db", ".ini", ".json", ".md", ".txt", ".xml", ".xmp"}
_TESTING, _VALIDATION = {"test", "testing"}, {"val", "valid", "validation"}
_PARTS = {"train", "training", "field", "lab", "images", "photos", "scans"} | _TESTING | _VALIDATION
_DEEPEST_PART = 3
_MOST_NAMED = 3


def read_folders(folder: Path) -> Listing:
    """Returns the pictures below a folder, each labelled by the name of its species' subfolder."""
    found = Listing()
    places = list(_species_folders(folder, found.warnings))
    parts = {
        place: {name.casefold() for name in place.relative_to(folder).parts} for place in places
    }
    held_out = _TESTING if any(each & _TESTING for each in parts.values()) else _VALIDATION
    for place in places:
        name = _label(place)
        pictures, skipped = pictures_under(place)
        found.warnings += skipped
        if not name or not pictures:
            lack = "holds no pictures" if name else "is not named after a species"
            found.warnings.append(f"{place} {lack}, so it is left out")
            continue
        fold = 0 if parts[place] & held_out else None
        found.samples += [Sample(path, name, fold=fold) for path in pictures]
    found.warnings += _doubts(folder, places)
    return found


def pictures_under(folder: Path) -> tuple[list[Path], list[str]]:
    """Returns the pictures at any depth, and a warning of other files that may be meant as such."""
    pictures, others = [], []
    for path in files_under(folder):
        if is_picture_file(path):
            pictures.append(path)
        elif path.suffix.lower() not in _SIDECARS:
            others.append(path.name)
    more = f" and {len(others) - _MOST_NAMED:,} more" * (len(others) > _MOST_NAMED)
    named = ", ".join(others[:_MOST_NAMED]) + more
    return pictures, [f"{folder}: left out, as no known kind of picture: {named}"] * bool(others)


def files_under(folder: Path) -> Iterator[Path]:
    """Yields every file at any depth but hidden ones and junk, in the same order on any system."""
    seen = {folder.resolve()}
    for parent, subfolders, files in os.walk(folder, onerror=_refuse, followlinks=True):
        # A link back to a folder above would otherwise be followed for ever.
        fresh = {Path(parent, name).resolve(): name for name in subfolders if not _is_junk(name)}
        subfolders[:] = sorted(name for target, name in fresh.items() if target not in seen)
        seen.update(fresh)
        yield from (Path(parent, name) for name in sorted(files) if not _is_junk(name))


def _species_folders(folder: Path, warnings: list[str], depth: int = 0) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if not entry.is_dir() or _is_junk(entry.name):
            if is_picture_file(entry):
                warnings.append(f"{entry} is left out; move it into its species' folder")
        elif _holds_species(entry, depth):
            yield from _species_folders(entry, warnings, depth + 1)
        else:
            yield entry


def _holds_species(folder: Path, depth: int) -> bool:
    """Returns whether its subfolders are species, as in `train/` but not `Acer opalus/`."""
    inner = _subfolders(folder)
    if not inner or depth >= _DEEPEST_PART:
        return False
    if folder.name.casefold() in _PARTS:
        return True
    tree = resolve(folder.name)
    if tree and not tree.is_genus:
        return False
    species = [one for one in inner if _is_species(_label(one)) or _holds_species(one, depth + 1)]
    return 2 * len(species) >= len(inner)


def _is_species(label: str) -> bool:
    return bool(resolve(label) or genus_of(label))


def _label(folder: Path) -> str:
    """Returns the species that a folder names, also as `Acer/opalus`, or "" for `train`."""
    name = species_name(folder.name)
    if name.casefold() in _PARTS:
        return ""
    whole = f"{species_name(folder.parent.name)} {name}"
    return whole if name.islower() and tree_named(whole) else name


def _doubts(folder: Path, places: list[Path]) -> list[str]:
    """Returns a warning if what were taken for species may be parts that each hold the species."""
    inner = [{one.name for one in _subfolders(place)} for place in places]
    shared = set.intersection(*inner) if len(inner) > 1 else set()
    if len(shared) < 2 or any(_is_species(_label(place)) for place in places):
        return []
    return [
        f"{places[0].name} and {places[1].name} are taken for species; if {min(shared)} and "
        f"{max(shared)} are the species, give {folder / '*'} in place of {folder}"
    ]


def _subfolders(folder: Path) -> list[Path]:
    return [one for one in folder.iterdir() if one.is_dir() and not _is_junk(one.name)]


def _is_junk(name: str) -> bool:
    return name.startswith(".") or name in _JUNK


def _refuse(error: OSError) -> None:
    raise error
