"""Finding, opening and saving floras."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import UUID

from leafkey.core.durable import write_durably
from leafkey.core.errors import FloraError
from leafkey.core.shipped import SHIPPED
from leafkey.recognition.flora import container
from leafkey.recognition.flora.flora import Flora, KeptLeaf, LinkedLeaf, Species, kept_folder
from leafkey.recognition.methods.registry import METHOD_NAMES

DEFAULT_FLORA = "europe"
_SPECIES_TYPES = [type(usual) for usual in vars(Species("")).values()]


def shipped_floras() -> tuple[str, ...]:
    """Returns the names of the floras that come with leafkey, in order."""
    return tuple(sorted(path.stem for path in SHIPPED.glob("*.flora")))


def flora_path(name_or_path: str | Path) -> Path:
    """Returns the file of a shipped flora's name; anything else is taken as a path."""
    shipped = isinstance(name_or_path, str) and name_or_path in shipped_floras()
    return SHIPPED / f"{name_or_path}.flora" if shipped else Path(name_or_path)


def read_flora(name_or_path: str | Path = DEFAULT_FLORA) -> Flora:
    """Returns a flora just as it is stored, by a shipped name or a path. Raises `FloraError`."""
    path = flora_path(name_or_path)
    try:
        if path.stat().st_size > container.MAX_BYTES:
            raise FloraError(f"{path} is over {container.MAX_BYTES // 10**6} MB; is it a flora?")
        with path.open("rb") as file:
            content = file.read(len(container.MAGIC))
            content += file.read() if content == container.MAGIC else b""
    except OSError as error:
        raise FloraError(
            f"cannot read the flora {path}: {error.strerror}; "
            f"name a file, or one of {', '.join(shipped_floras())}"
        ) from None
    try:
        flora = _from_contents(container.decode(content, str(path)), kept_folder(path))
    except (KeyError, TypeError, ValueError, AttributeError):
        raise container.damaged(str(path)) from None
    if unknown := [method for method in flora.methods if method not in METHOD_NAMES]:
        raise FloraError(f"{path} uses {unknown[0]!r}, a method of a newer leafkey; upgrade")
    return flora


def save_flora(flora: Flora, path: str | Path) -> None:
    """Writes a flora to a file atomically: a pulled plug leaves the old file or the new one.

    >>> leafkey.save_flora(leafkey.load_flora(), "mine.flora")
    """
    folder = kept_folder(Path(path))
    kept = (
        leaf
        if isinstance(leaf, LinkedLeaf) and leaf.folder == folder
        else KeptLeaf(leaf.species, leaf.jpeg)  # Anywhere else, the file must stand alone.
        for leaf in flora.kept
    )
    write_durably(Path(path), container.encode(replace(flora, kept=tuple(kept)).contents()))


def _from_contents(contents: container.Contents, folder: Path) -> Flora:
    header, arrays = contents.header, dict(contents.arrays)

    def kept_leaf(species: str, name: str) -> KeptLeaf | LinkedLeaf:
        if name in arrays:
            return KeptLeaf(species, arrays.pop(name).tobytes())
        lesson, digest = header["links"][name]
        return LinkedLeaf(species, bytes.fromhex(digest), folder, UUID(lesson).hex)

    flora = Flora(
        _typed(header["name"], str),
        tuple(_species(fields) for fields in header["species"]),
        tuple(_typed(method, str) for method in header["methods"]),
        {name: _typed(version, int) for name, version in dict(header["descriptors"]).items()},
        arrays,
        tuple(_typed(source, str) for source in header["sources"]),
        _typed(header["parent"], str),
        tuple(
            kept_leaf(_typed(species, str), f"kept.{at}")
            for at, species in enumerate(header["kept"])
        ),
    )
    if not flora.methods or not 0 < len(flora.species) == len({one.name for one in flora.species}):
        raise ValueError("no methods, no species, or one twice")
    return flora


def _species(fields: dict[str, Any]) -> Species:
    species = Species(**fields)
    is_typed = all(map(isinstance, vars(species).values(), _SPECIES_TYPES))
    if not is_typed or not species.name.strip() or species.leaves < 0:
        raise ValueError(species)
    return species


def _typed(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value
