"""A flora in memory: its species, its taught leaves, and the arrays from which it classifies."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from leafkey.botany.trees import genus_of
from leafkey.core.errors import FloraError
from leafkey.margin.distance import SequenceBank, Weights
from leafkey.margin.sequence import Symbols
from leafkey.recognition.flora import container
from leafkey.recognition.methods.method import (
    Arrays,
    Method,
    corrupt_flora_error,
    stored,
)
from leafkey.recognition.methods.registry import method_named
from leafkey.vision.descriptors.description import Descriptor

# Medians and portraits only explain an answer, so their modules are imported on first use.
if TYPE_CHECKING:
    from leafkey.recognition.flora.portrait import Portrait


@dataclass(frozen=True)
class Species:
    """A species' names, and how much a flora learnt it from."""

    name: str
    """The scientific name, or whatever the user called a species that they taught."""
    common_name: str = ""
    family: str = ""
    leaves: int = 0
    """How many leaves it was learnt from."""
    trees: int = 0
    """How many trees those came from; 0 if that is not known."""
    taught: bool = False
    id: str = ""
    """The id of a species that was taught on a device, which outlasts any change of name."""

    @property
    def genus(self) -> str:
        """The first word of its name, or "" for a taught name like "Unnamed 1" or "Gate tree"."""
        if self.taught and not genus_of(self.name):
            return ""
        return self.name.split()[0].capitalize() if self.taught else self.name.split()[0]


class KeptLeaf(NamedTuple):
    """A taught leaf whose JPEG is in the flora itself."""

    species: str
    jpeg: bytes

    @property
    def digest(self) -> bytes:
        """The SHA-256 of the JPEG."""
        return hashlib.sha256(self.jpeg).digest()


class LinkedLeaf(NamedTuple):
    """A taught leaf whose JPEG is in a folder beside the flora, and is read only when needed.

    A device's flora has these, so that neither its memory nor its file grows with the photos.
    """

    species: str
    digest: bytes
    """The SHA-256 of the JPEG."""
    folder: Path
    """The flora's `kept_folder`."""
    lesson: str
    """The id of its lesson, which names its subfolder."""

    @property
    def path(self) -> Path:
        """The JPEG's file."""
        return self.folder / self.lesson / f"{self.digest.hex()}.jpg"

    @property
    def jpeg(self) -> bytes:
        """The file's content. Raises `FloraError` if it is missing or damaged."""
        try:
            leaf = KeptLeaf(self.species, self.path.read_bytes())
        except OSError:
            leaf = None
        if not leaf or leaf.digest != self.digest:
            raise FloraError(
                f"a taught leaf of {self.species} is missing from {self.folder}; "
                "copy that folder with the flora"
            )
        return leaf.jpeg


def kept_folder(flora_file: Path) -> Path:
    """Returns where the linked leaves of the flora in this file are."""
    return flora_file.absolute().parent / f"{flora_file.stem}.kept"


_UNRECORDED_VERSIONS = {"margin": 1, "sketch": 4}
"""The versions that release 1.0 made a flora's drawings with, but did not record."""


@dataclass(frozen=True, eq=False)
class Flora:
    """A set of species and the models that rank them. It never changes: teaching makes a new one.

    >>> flora = leafkey.load_flora()
    >>> flora.name, flora.methods[0], "Quercus ilex" in [one.name for one in flora.species]
    ('europe', 'fused', True)
    """

    name: str
    species: tuple[Species, ...]
    methods: tuple[str, ...]
    """The names of its methods, best first."""
    descriptor_versions: Mapping[str, int]
    arrays: Arrays = field(repr=False)
    sources: tuple[str, ...] = ()
    """The credits for the pictures that it was trained on."""
    parent: str = ""
    """The name of the flora that teaching started from."""
    kept: tuple[KeptLeaf | LinkedLeaf, ...] = field(default=(), repr=False)

    @cached_property
    def identity(self) -> str:
        """A checksum of all that it holds, which is also in its file."""
        return container.checksum(self.contents()).hex()

    def contents(self) -> container.Contents:
        """Returns the header and the arrays that its file holds."""
        header: dict[str, object] = {
            "name": self.name,
            "species": [_fields(species) for species in self.species],
            "methods": self.methods,
            "descriptors": dict(self.descriptor_versions),
            "sources": self.sources,
            "parent": self.parent,
            "kept": [leaf.species for leaf in self.kept],
        }
        photos, links = {}, {}
        for at, leaf in enumerate(self.kept):
            if isinstance(leaf, LinkedLeaf):
                links[f"kept.{at}"] = [leaf.lesson, leaf.digest.hex()]
            else:
                photos[f"kept.{at}"] = np.frombuffer(leaf.jpeg, np.uint8)
        if links:
            header["links"] = links
        return container.Contents(header, {**self.arrays, **photos})

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {species.name: at for at, species in enumerate(self.species)}

    def index(self, species_name: str) -> int:
        """Returns a species' place in `species`. Raises `FloraError` if it is not there."""
        if species_name not in self._indices:
            raise FloraError(f"the flora {self.name} has no species {species_name!r}")
        return self._indices[species_name]

    def is_current(self, method: str) -> bool:
        """Returns whether the method was trained with each descriptor's newest version."""
        descriptors = method_named(method).descriptors
        return all(self.descriptor_versions.get(one.name) == one.version for one in descriptors)

    def as_trained(self, descriptors: Iterable[Descriptor]) -> tuple[Descriptor, ...]:
        """Returns each descriptor in the version that this flora was trained with."""
        return tuple(map(self._trained_version, descriptors))

    def _trained_version(self, newest: Descriptor) -> Descriptor:
        version = self.descriptor_versions.get(newest.name, _UNRECORDED_VERSIONS.get(newest.name))
        if version is not None and version > newest.version:
            raise FloraError(
                f"the flora {self.name} needs version {version} of the {newest.name} descriptor, "
                f"and this leafkey has only up to {newest.version}; upgrade leafkey"
            )
        if version not in newest.versions():
            raise corrupt_flora_error("list of descriptors")
        return newest.versions()[version]

    def method(self, name: str) -> Method:
        """Returns one of `methods`, with the descriptor versions that it was trained with."""
        method = method_named(name)
        if name not in self.methods:
            raise FloraError(
                f"the flora {self.name} holds {', '.join(self.methods)} but not {name}; "
                f"make one that does with `leafkey train DATA --method {name}`"
            )
        lacking = [one for one in method.added if one.name not in self.descriptor_versions]
        wanted = [one for one in method.descriptors if one not in lacking]
        return replace(method, descriptors=self.as_trained(wanted))

    @cached_property
    def medians(self) -> tuple[Symbols, ...]:
        """Each species' generalised median margin."""
        from leafkey.recognition.methods.medians import read_medians

        self._require_drawings()
        stored(self.arrays, "medians.lengths", len(self.species))
        return read_medians(self.arrays)

    @property
    def weights(self) -> Weights:
        """The edit weights that the medians were found by."""
        from leafkey.recognition.methods.medians import read_weights

        return read_weights(self.arrays)

    @cached_property
    def portraits(self) -> "tuple[Portrait, ...]":
        """Each species' usual traits and average leaf."""
        from leafkey.recognition.flora.portrait import unpack_portraits

        self._require_drawings()
        return unpack_portraits(stored(self.arrays, "portraits", len(self.species), None))

    def look_alikes(self, species_name: str, count: int = 3) -> tuple[Species, ...]:
        """Returns the species that are closest to this one in outline, closest first."""
        from leafkey.recognition.methods.fused_model import likeness

        at = self.index(species_name)
        if "outline.species" in self.arrays:
            closeness = likeness(self.arrays, at)
        else:
            closeness = -SequenceBank(self.medians, self.weights).distances(self.medians[at])
        others = [other for other in np.argsort(-closeness, kind="stable") if other != at]
        return tuple(self.species[other] for other in others[:count])

    def _require_drawings(self) -> None:
        if "portraits" not in self.arrays:
            raise FloraError(
                f"the flora {self.name} was trained on whole pictures, so it cannot draw its "
                "species; train it with the default method"
            )


def _fields(species: Species) -> dict[str, object]:
    """Returns a species' stored fields. An empty id is left out, to keep older checksums."""
    return {name: value for name, value in vars(species).items() if value or name != "id"}
