"""Descriptors by name and version, and the description that they make of a picture."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from leafkey.core.arrays import Floats, Picture
from leafkey.margin.sequence import Margin
from leafkey.vision.curves import as_curve
from leafkey.vision.descriptors.serration import measure_serration
from leafkey.vision.descriptors.shape import measure_shape
from leafkey.vision.descriptors.teeth import margin_in, measure_symbols, scale_space
from leafkey.vision.descriptors.texture import measure_texture
from leafkey.vision.leaf import Leaf
from leafkey.vision.segmentation.segment import find_leaf

Description: TypeAlias = Mapping[str, Floats]
"""Each descriptor's values, by its name."""


class Subject:
    """A picture, with the steps that descriptors share taken once and only if one needs them."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture

    @classmethod
    def from_leaf(cls, leaf: Leaf) -> "Subject":
        """Returns the subject of a leaf that is already outlined, so that none is looked for."""
        subject = cls(leaf.picture)
        subject.leaf = leaf
        return subject

    @cached_property
    def leaf(self) -> Leaf:
        """The segmented leaf. Raises `NoLeafError` if there is none."""
        return find_leaf(self.picture)

    @cached_property
    def scale_space(self) -> Floats:
        """The curvature scale space of the upright outline."""
        return scale_space(as_curve(self.leaf.upright()))

    @cached_property
    def margin(self) -> Margin:
        """The leaf's teeth and pits."""
        return margin_in(self.scale_space, self.leaf)


@dataclass(frozen=True)
class Descriptor:
    """One version of one measurement. Its `repr` is part of a cache key, so holds no address."""

    name: str
    version: int
    """A number that is raised whenever a given `Leaf`'s values change; see docs/formats.md."""
    measure: Callable[[Subject], Floats] = field(repr=False)
    """A module-level function, so that it can be sent to another process."""
    needs_leaf: bool = True
    previous: "Descriptor | None" = field(default=None, repr=False)
    """The version that this one replaced, kept for the floras that were trained with it."""

    def versions(self) -> "dict[int, Descriptor]":
        """This version and every earlier one, by number."""
        earlier = self.previous.versions() if self.previous else {}
        return {**earlier, self.version: self}


def describe(subject: Subject, descriptors: Iterable[Descriptor]) -> Description:
    """Returns each descriptor's values for one picture, by its name."""
    return {descriptor.name: descriptor.measure(subject) for descriptor in descriptors}


def _margin(subject: Subject) -> Floats:
    return subject.margin.merged


def _symbols(subject: Subject) -> Floats:
    return measure_symbols(subject.leaf, subject.margin, subject.scale_space)


def _serration(subject: Subject) -> Floats:
    return measure_serration(subject.leaf, subject.margin, subject.scale_space)


def _shape(subject: Subject) -> Floats:
    return measure_shape(subject.leaf)


def _texture_1(subject: Subject) -> Floats:
    return measure_texture(subject.leaf, size=260)


def _texture(subject: Subject) -> Floats:
    return measure_texture(subject.leaf)


def _polygon(subject: Subject) -> Floats:
    from leafkey.vision.descriptors.polygon import measure_polygon  # Only `folia` needs it.

    return measure_polygon(subject.leaf)


MARGIN = Descriptor("margin", 1, _margin)
SYMBOLS = Descriptor("symbols", 1, _symbols)
SERRATION = Descriptor("serration", 1, _serration)
SHAPE = Descriptor("shape", 1, _shape)
_TEXTURE_1 = Descriptor("texture", 1, _texture_1)
TEXTURE = Descriptor("texture", 2, _texture, previous=_TEXTURE_1)
POLYGON = Descriptor("polygon", 1, _polygon)
