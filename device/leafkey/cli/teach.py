"""`leafkey teach`, which adds species or leaves to a flora or a device."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TypeAlias

import click

from leafkey.cli import flora_output, options
from leafkey.cli.data_folder import refuse_another_users
from leafkey.core.arrays import Picture
from leafkey.core.errors import DataError, NoLeafError, PictureError, UsageError
from leafkey.learning.dataset import read_dataset
from leafkey.learning.described_leaves import LeafDescriber, Warn
from leafkey.learning.lesson_check import warning_of_other_trees
from leafkey.learning.teaching import species_to_teach, teach_named_pictures
from leafkey.learning.upgrade import load_flora
from leafkey.presentation.wording import leaves
from leafkey.recognition.flora.files import flora_path
from leafkey.recognition.flora.flora import Flora, Species
from leafkey.recognition.recogniser import Recogniser
from leafkey.storage.journal.find import MAX_PHOTOS
from leafkey.storage.journal.photos import as_jpeg
from leafkey.storage.library import FloraLibrary, NothingNewError
from leafkey.vision.descriptors.description import Subject
from leafkey.vision.picture import is_picture_file, read_picture

_ENOUGH = 3
_Pictures: TypeAlias = Iterator[tuple[str, Picture]]
_Teach: TypeAlias = Callable[[Species, _Pictures], str]
"""A function that teaches one lesson, and returns the name of its species in the flora."""


@click.command()
@click.argument("species", metavar="SPECIES|FOLDER")
@click.argument("pictures", nargs=-1, type=click.Path(readable=False))
@options.flora
@click.option("--output", type=options.FILE, metavar="FILE")
@click.option(
    "--data",
    type=options.FOLDER,
    help="A device's data folder, to keep the lessons in, in place of --output.",
)
@click.option("--common-name", default="", help="What to show beside the scientific name.")
def command(
    species: str,
    pictures: tuple[str, ...],
    flora: str,
    output: Path | None,
    data: Path | None,
    common_name: str,
) -> None:
    """Add a species, or more leaves of one, from about five pictures.

    Given a folder alone, it teaches a species for each folder in that.
    """
    if is_picture_file(Path(species)):
        raise UsageError(f"{species} is a picture; give the species' name first")
    if not pictures and not Path(species).is_dir():
        raise click.UsageError(f"give pictures of {species}, or a folder of species' folders")
    if not pictures and common_name:
        raise click.UsageError("a folder's common names go in its species.csv")
    if bool(output) == bool(data):
        raise click.UsageError("give --output for a flora file, or --data for a device's folder")
    warn = cache(options.warn)

    def teach_all(base: Flora, teach: _Teach) -> list[str]:
        def check(name: str, picture: Picture) -> None:
            # A device learns from the copy that it keeps.
            seen = read_picture(BytesIO(as_jpeg(picture))) if data else picture
            describer.checked_leaf(name, Subject(seen))

        if pictures:
            named = ((picture, read_picture(picture)) for picture in pictures)
            return [teach(Species(species, common_name), named)]
        describer = LeafDescriber(base)
        return _teach_folder(Path(species), check, teach, warn)

    if output:
        flora_output.check(output)
        taught = before = load_flora(flora)
        # Teaching a flora in place is fine once it is the user's own, but never its source.
        if output.resolve() == flora_path(flora).resolve() and not before.parent:
            raise UsageError(
                f"that would overwrite the flora {before.name}; choose another --output"
            )

        def teach_flora(one: Species, named: _Pictures) -> str:
            nonlocal taught
            meant = species_to_teach(one.name, taught.species)
            named = warning_of_other_trees(Recogniser(taught), meant.name, named, warn)
            taught = teach_named_pictures(taught, meant, named, one.common_name, warn)
            return meant.name

        names = teach_all(before, teach_flora)
        flora_output.write(replace(taught, name=output.stem), output)
    else:
        assert data
        refuse_another_users(data)
        library = FloraLibrary(data, flora)

        def teach_device(one: Species, named: _Pictures) -> str:
            try:
                return library.teach_named(one.name, named, one.common_name, warn=warn).species
            except NothingNewError:
                return species_to_teach(one.name, library.flora.species).name

        names, taught = teach_all(library.flora, teach_device), library.flora

    for one in (each for each in taught.species if each.name in names):
        if one.leaves < _ENOUGH:
            options.warn(f"{one.name} has few leaves to go by; teach it about five")
        count = len(taught.species)
        options.say(f"{output or data}: {count} species; {one.name} has {leaves(one.leaves)}")


def _teach_folder(
    folder: Path, check: Callable[[str, Picture], None], teach: _Teach, warn: Warn
) -> list[str]:
    """Teaches each species of a folder, without the pictures that `check` raises an error for."""
    dataset, names = read_dataset(folder), []
    for line in dataset.warnings:
        warn(line)

    def is_usable(path: Path) -> bool:
        try:
            check(str(path), read_picture(path))
        except (NoLeafError, PictureError) as error:
            warn(f"{error} (left out)")
            return False
        return True

    for species in dataset.species.values():
        every = [sample.path for sample in dataset.samples if sample.species == species.name]
        for start in range(0, len(every), MAX_PHOTOS):
            if paths := list(filter(is_usable, every[start : start + MAX_PHOTOS])):
                names.append(teach(species, ((str(path), read_picture(path)) for path in paths)))
    if not names:
        raise DataError(f"no picture in {folder} shows a leaf to learn from")
    return names
