"""Telling which layout a folder has, and checking what it holds."""

import os
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from leafkey.botany.trees import name_key
from leafkey.core.errors import DataError
from leafkey.learning.dataset.folders import files_under, read_folders
from leafkey.learning.dataset.imageclef import read_imageclef
from leafkey.learning.dataset.index import read_index
from leafkey.learning.dataset.labels import (
    Listing,
    Sample,
    agreed_names,
    species_key,
    species_name,
    tidy,
)
from leafkey.learning.dataset.spreadsheets import TableRow, read_table
from leafkey.recognition.flora.flora import Species

LEAF_FORMS = ("simple", "compound")


@dataclass(frozen=True)
class Dataset:
    """Labelled pictures, and what is known of their species."""

    samples: tuple[Sample, ...]
    species: dict[str, Species]
    """The species in alphabetical order, with each one's count of pictures and of trees."""
    leaf_forms: dict[str, str]
    """One of `LEAF_FORMS` for each species whose form `species.csv` gives."""
    warnings: tuple[str, ...]
    """A line for each thing that was left out or is too scarce to learn well."""


def read_dataset(folder: str | Path, *more: str | Path) -> Dataset:
    """Returns the pictures that an `index.csv`, ImageCLEF's XML files or subfolders label.

    Each folder is a collection with a layout of its own. No picture is opened. Raises `DataError`
    if a folder has nothing to train on, or a label is unclear.
    """
    collections = _collections([Path(each) for each in (folder, *more)])
    found = Listing()
    for collection, path in collections.items():
        part = _read_collection(path)
        found.samples += [
            replace(one, collection=collection, plant=one.plant and f"{collection}/{one.plant}")
            for one in part.samples
        ]
        found.species += part.species
        found.warnings += part.warnings

    found = _under_agreed_names(found)
    samples, species = found.samples, _counted_species(found)
    names = {species_key(name): name for name in species}
    leaf_forms: dict[str, str] = {}
    # The first folder is read last, so that its word stands.
    for table in filter(None, (_table(path, "species") for path in reversed(collections.values()))):
        for row in read_table(table, ["species"]):
            if name := names.get(species_key(species_name(row["species"]))):
                species[name] = _annotated(species[name], row)
                if form := _leaf_form(row, table):
                    leaf_forms[name] = form
    found.warnings += [
        f"{sample.species} has only one picture, {sample.path}; add more to have it recognised"
        for sample in samples
        if species[sample.species].leaves == 1
    ]
    return Dataset(tuple(samples), species, leaf_forms, tuple(found.warnings))


def _collections(folders: list[Path]) -> dict[str, Path]:
    """Returns each folder once, by its name, with a number added where two would share one."""
    places = {Path(os.path.realpath(folder)): folder for folder in folders}
    collections: dict[str, Path] = {}
    for place, folder in places.items():
        if outer := next((places[above] for above in place.parents if above in places), None):
            raise DataError(f"{folder} is inside {outer}; give only one of them")
        names = chain([place.name], (f"{place.name}-{number}" for number in count(2)))
        collections[next(name for name in names if name not in collections)] = folder
    return collections


def _read_collection(folder: Path) -> Listing:
    try:
        if index := _table(folder, "index"):
            found = read_index(index)
        else:
            found = read_imageclef(list(files_under(folder))) or read_folders(folder)
    except OSError as error:
        raise DataError(f"cannot read {error.filename}: {error.strerror}") from None
    if not found.samples:
        remedy = "give each species a subfolder of pictures, or list them in an index.csv"
        raise DataError(f"no labelled pictures in {folder}: {(*found.warnings, remedy)[0]}")
    return found


def _table(folder: Path, stem: str) -> Path | None:
    return next((path for path in folder.iterdir() if path.name.lower() == f"{stem}.csv"), None)


def _under_agreed_names(found: Listing) -> Listing:
    """Returns the listing with one name a species, and a warning for each label that changed."""
    names = agreed_names(sample.species for sample in found.samples)
    return Listing(
        [replace(sample, species=names[sample.species]) for sample in found.samples],
        [replace(species, name=names[species.name]) for species in found.species],
        found.warnings
        + [
            f"the label {label!r} is read as {name}"
            for label, name in names.items()
            if name_key(label) != name_key(name)
        ],
    )


def _counted_species(found: Listing) -> dict[str, Species]:
    plants = defaultdict(list)
    for sample in found.samples:
        plants[sample.species].append(sample.plant)
    fullest_last = sorted(found.species, key=lambda one: bool(one.common_name) + bool(one.family))
    described = {one.name: one for one in fullest_last}
    return {
        name: replace(
            described.get(name, Species(name)),
            leaves=len(plants[name]),
            trees=len(set(plants[name]) - {""}),
        )
        for name in sorted(plants)
    }


def _annotated(species: Species, row: TableRow) -> Species:
    return replace(
        species,
        common_name=tidy(row["common name"]) or species.common_name,
        family=tidy(row["family"]) or species.family,
    )


def _leaf_form(row: TableRow, table: Path) -> str:
    form = tidy(row["leaf form"]).lower()
    if form and form not in LEAF_FORMS:
        raise DataError(
            f"{table}, line {row.line}, has the leaf form {form!r}; use {' or '.join(LEAF_FORMS)}"
        )
    return form
