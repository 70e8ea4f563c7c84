"""Each lesson's leaves as one flora describes them, so that no photo is described twice.

These files only save time: the lesson's photos can always remake them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from leafkey.core.arrays import Floats, Picture
from leafkey.core.durable import require_room, write_durably
from leafkey.core.errors import LeafkeyError, PictureError
from leafkey.learning.described_leaves import DescribedLeaf, LeafDescriber
from leafkey.recognition.flora import container
from leafkey.recognition.flora.flora import KeptLeaf, LinkedLeaf
from leafkey.vision.descriptors.description import Description
from leafkey.vision.picture import read_picture

Photos: TypeAlias = Callable[[str], Iterable[Path]]
"""A function that gives the undamaged photos of the lesson with an id."""
_FILE_NAME = "descriptions"


@dataclass(frozen=True, eq=False)
class DescribedLesson:
    """The descriptions of each of a lesson's usable leaves, and the crop that a flora keeps."""

    descriptions: Sequence[Sequence[Description]]
    kept: Sequence[KeptLeaf | LinkedLeaf]


class LessonDescriptions:
    """A flora's `kept_folder`, which has a subfolder for the id of each lesson."""

    def __init__(self, folder: Path, describer: LeafDescriber, photos: Photos) -> None:
        self._folder, self._describer, self._photos = folder, describer, photos
        recipe = describer.recipe
        versions = [
            [(each.name, each.version) for each in descriptors]
            for descriptors in (recipe.descriptors, recipe.copy_descriptors)
        ]
        self._recipe = ascii((versions, recipe.copies))

    def of(self, lesson: str) -> DescribedLesson:
        """Returns a lesson's kept descriptions, or else makes them slowly from its photos."""
        with suppress(LeafkeyError, OSError, LookupError, ValueError):
            return self._read(lesson)
        return self.keep(lesson, list(self._describer.again(self._pictures(lesson))))

    def keep(self, lesson: str, leaves: Sequence[DescribedLeaf]) -> DescribedLesson:
        """Writes a lesson's leaves. If the card takes no more, their crops stay in memory."""
        descriptions = [leaf.descriptions for leaf in leaves]
        crops = [KeptLeaf("", leaf.jpeg) for leaf in leaves]
        links = [self._link(lesson, crop.digest) for crop in crops]
        arrays = {
            f"{leaf} {copy} {name}": values
            for leaf, copies in enumerate(descriptions)
            for copy, description in enumerate(copies)
            for name, values in description.items()
        }
        header = {
            "recipe": self._recipe,
            "leaves": [
                (crop.digest.hex(), len(copies))
                for crop, copies in zip(crops, descriptions, strict=True)
            ],
        }
        try:
            require_room(self._folder.parents[1], sum(len(crop.jpeg) for crop in crops))
            for link, crop in zip(links, crops, strict=True):
                write_durably(link.path, crop.jpeg)
            if leaves:
                content = container.encode(container.Contents(header, arrays))
                write_durably(self._folder / lesson / _FILE_NAME, content)
        except (LeafkeyError, OSError):
            return DescribedLesson(descriptions, crops)
        return DescribedLesson(descriptions, links)

    def _read(self, lesson: str) -> DescribedLesson:
        path = self._folder / lesson / _FILE_NAME
        header, arrays = container.decode(path.read_bytes(), str(path))
        links = [self._link(lesson, bytes.fromhex(digest)) for digest, _ in header["leaves"]]
        if header["recipe"] != self._recipe or not all(link.path.exists() for link in links):
            raise ValueError("they are out of date")
        descriptions: list[list[dict[str, Floats]]] = [
            [{} for _ in range(copies)] for _, copies in header["leaves"]
        ]
        for key, values in arrays.items():
            leaf, copy, name = key.split()
            descriptions[int(leaf)][int(copy)][name] = values
        return DescribedLesson(descriptions, links)

    def _link(self, lesson: str, digest: bytes) -> LinkedLeaf:
        return LinkedLeaf("", digest, self._folder, lesson)

    def _pictures(self, lesson: str) -> Iterator[Picture]:
        for photo in self._photos(lesson):
            with suppress(PictureError):
                yield read_picture(photo)
