"""The slow half of teaching: checking each picture and describing its leaf, one at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import cv2

from leafkey.core.arrays import Picture
from leafkey.core.errors import FloraError, NoLeafError
from leafkey.core.language import _
from leafkey.learning.training.augmentation import close_up
from leafkey.learning.training.describing import DRAWING_DESCRIPTORS, Recipe, describe_with_copies
from leafkey.recognition.flora.flora import Flora, KeptLeaf
from leafkey.recognition.methods.method import Method
from leafkey.recognition.methods.registry import DEEP, method_named
from leafkey.recognition.recogniser import as_colour, open_classifier
from leafkey.recognition.repeats import Fingerprint, earlier_match
from leafkey.vision.descriptors.description import Description, Subject
from leafkey.vision.leaf import DOUBTFUL_OUTLINE, Leaf
from leafkey.vision.resizing import at_most

_KEPT_SIDE = 900

Warn: TypeAlias = Callable[[str], object]
"""A function that is given a sentence about each picture that is flawed or left out."""


@dataclass(frozen=True, eq=False)
class DescribedLeaf:
    """All that a flora needs of one taught picture."""

    jpeg: bytes
    """The part of the picture to keep."""
    descriptions: list[Description]
    """The leaf's own description, and then those of its augmented copies."""


def taught_methods(flora: Flora) -> list[Method]:
    """Returns the methods that a lesson changes. Raises `FloraError` if one cannot be taught."""
    methods = [flora.method(name) for name in flora.methods if name != DEEP]
    if fixed := [method.name for method in methods if method.teach is None]:
        refusal = _("{method} cannot be taught; add the pictures to its data and train again")
        raise FloraError(refusal.format(method=fixed[0]))
    return methods


class LeafDescriber:
    """A describer of leaves for one flora. It raises `FloraError` if that cannot be taught."""

    def __init__(self, flora: Flora) -> None:
        methods = taught_methods(flora)
        for method in methods:
            open_classifier(flora, method.name)  # Refuses a flora that is damaged.
        drawn = flora.as_trained(DRAWING_DESCRIPTORS) if "portraits" in flora.arrays else ()
        self.recipe = Recipe.for_methods(methods, drawn)
        self._flora = flora
        # If no method needs a lone leaf, whole pictures will do, such as of foliage.
        self._needs_leaf = any(method_named(name).needs_leaf for name in flora.methods)

    def checked_leaf(self, name: str, subject: Subject) -> Leaf | None:
        """Returns a picture's leaf, or None if the flora takes whole pictures.

        Raises `NoLeafError`, naming the picture, if it shows no leaf or its outline is in doubt.
        """
        if not self._needs_leaf:
            return None
        try:
            leaf = subject.leaf
        except NoLeafError as error:
            raise NoLeafError(f"{name}: {error}") from None
        if doubts := [flaw for flaw in leaf.flaws if flaw in DOUBTFUL_OUTLINE]:
            refusal = _("{name}: the outline is too doubtful to learn from. {advice}")
            raise NoLeafError(refusal.format(name=name, advice=doubts[0].reason.message()))
        return leaf

    def new(
        self, species: str, pictures: Iterable[tuple[str, Picture]], warn: Warn
    ) -> Iterator[DescribedLeaf]:
        """Yields the leaf of each named picture, but for those that would count a leaf twice.

        Raises `NoLeafError` as `checked_leaf` does.
        """
        taught_as = {leaf.digest: leaf.species for leaf in self._flora.kept}
        seen: dict[Fingerprint, str] = {}
        for name, given in pictures:
            picture = as_colour(given)
            subject = Subject(picture)
            leaf = self.checked_leaf(name, subject)
            fingerprint, jpeg = Fingerprint.of(picture, leaf), _jpeg_to_keep(picture, leaf)
            before = taught_as.get(KeptLeaf(species, jpeg).digest)
            if (earlier := earlier_match(fingerprint, seen)) is not None:
                repeat = _("{name} shows the same leaf as {other}, and is left out.")
                warn(repeat.format(name=name, other=list(seen.values())[earlier]))
                continue
            if before == species:
                warn(_("{name} was taught before, and is left out.").format(name=name))
                continue
            if before:
                warn(_("{name} was also taught as {species}.").format(name=name, species=before))
            for flaw in leaf.flaws if leaf else ():
                warn(f"{name}: {flaw.reason.message()}")
            yield DescribedLeaf(jpeg, describe_with_copies(subject, self.recipe, len(seen)))
            seen[fingerprint] = name

    def again(self, pictures: Iterable[Picture]) -> Iterator[DescribedLeaf]:
        """Yields the leaves of stored pictures, which an earlier release may have accepted.

        No outline is too doubtful, and a picture in which no leaf is found is passed over.
        """
        for seed, picture in enumerate(pictures):
            subject = Subject(picture)
            try:
                jpeg = _jpeg_to_keep(picture, subject.leaf if self._needs_leaf else None)
                yield DescribedLeaf(jpeg, describe_with_copies(subject, self.recipe, seed))
            except NoLeafError:
                continue


def _jpeg_to_keep(picture: Picture, leaf: Leaf | None) -> bytes:
    part = close_up(leaf, _KEPT_SIDE, room=0.15)[0] if leaf else at_most(picture, _KEPT_SIDE)
    return cv2.imencode(".jpg", part, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()
