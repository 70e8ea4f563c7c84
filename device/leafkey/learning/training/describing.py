"""Describing training pictures and the copies that a method asks for, on every core."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import compress
from pathlib import Path
from typing import TypeAlias

import numpy as np
from tqdm import tqdm

from leafkey.core.arrays import Floats
from leafkey.core.errors import NoLeafError, PictureError
from leafkey.learning.training.augmentation import augment, turn
from leafkey.recognition.flora.portrait import sketch
from leafkey.recognition.methods.method import Method
from leafkey.vision.batches import map_in_order
from leafkey.vision.descriptors.cache import CacheEntry
from leafkey.vision.descriptors.description import (
    MARGIN,
    Description,
    Descriptor,
    Subject,
    describe,
)
from leafkey.vision.leaf import Flaw
from leafkey.vision.picture import read_picture


def _sketch(subject: Subject) -> Floats:
    return sketch(subject.leaf, subject.margin)


def _flaws(subject: Subject) -> Floats:
    return np.array([flaw in subject.leaf.flaws for flaw in Flaw], np.uint8)


def flaws_in(description: Description) -> tuple[Flaw, ...]:
    """Returns the flaws that `FLAWS` recorded; none if it was not asked for."""
    return tuple(compress(Flaw, description.get(FLAWS.name, ())))


SKETCH = Descriptor("sketch", 4, _sketch)
FLAWS = Descriptor("flaws", 1, _flaws)
DRAWING_DESCRIPTORS = (MARGIN, SKETCH)
"""The descriptors that a flora's medians and portraits are made from."""


@dataclass(frozen=True)
class Recipe:
    """The descriptors to measure on a picture, and on each of its augmented copies."""

    descriptors: tuple[Descriptor, ...]
    copies: int = 0
    copy_descriptors: tuple[Descriptor, ...] = ()

    @classmethod
    def for_methods(cls, methods: Sequence[Method], extras: Sequence[Descriptor] = ()) -> "Recipe":
        """Returns the recipe that these methods need. `extras` are not measured on the copies."""
        wanted = {descriptor for method in methods for descriptor in method.descriptors}
        copied = {each for method in methods if method.copies for each in method.descriptors}
        return cls(
            _by_name(wanted.union(extras)),
            max((method.copies for method in methods), default=0),
            _by_name(copied),
        )


def _by_name(descriptors: set[Descriptor]) -> tuple[Descriptor, ...]:
    return tuple(sorted(descriptors, key=lambda descriptor: descriptor.name))


def describe_with_copies(subject: Subject, recipe: Recipe, seed: int) -> list[Description]:
    """Returns a picture's description, then its copies'. Raises `NoLeafError` if it has no leaf."""
    descriptions = [describe(subject, recipe.descriptors)]
    rng = np.random.default_rng(seed)
    for _ in range(recipe.copies):
        # A copy too dim to segment would be refused in use too, so nothing is learnt from it.
        with suppress(NoLeafError):
            copy = Subject(augment(subject.leaf, rng))
            descriptions.append(describe(copy, recipe.copy_descriptors))
    return descriptions


Outcome: TypeAlias = list[Description] | str
"""A picture's description and its copies', or a line that says why it has none."""


def describe_files(paths: Sequence[Path], recipe: Recipe, *, turned: bool = False) -> list[Outcome]:
    """Returns each file's descriptions, cached on the disk, or a line that says why it has none.

    With `turned`, each picture is first turned by an angle that its content decides.
    """
    job = partial(_describe_file, recipe=recipe, turned=turned)
    described = map_in_order(job, paths)
    return list(tqdm(described, "describing", len(paths), False, unit=" pictures", disable=None))


def _describe_file(path: Path, recipe: Recipe, turned: bool) -> Outcome:
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").digest()
    except OSError as error:
        return f"cannot read {path}: {error.strerror}"
    entry = CacheEntry(digest, repr((recipe, turned)))
    if cached := entry.read():
        return cached
    # Seeded by the content, so that results do not depend on the files' names or order.
    seed = int.from_bytes(digest[:8])
    try:
        picture = read_picture(path)
        if turned:
            picture, _ = turn(picture, np.random.default_rng(seed).uniform(0, 360))
        descriptions = describe_with_copies(Subject(picture), recipe, seed)
    except PictureError as error:
        return str(error)
    except NoLeafError as error:
        return f"{path}: {error}"
    entry.write(descriptions)
    return descriptions
