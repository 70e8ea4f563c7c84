"""Noticing that a leaf in a lesson is of another tree, before the flora learns the mistake."""

from collections.abc import Iterable, Iterator

from leafkey.botany.tree_lookup import resolve
from leafkey.botany.trees import genus_of
from leafkey.core.arrays import Picture
from leafkey.core.language import _
from leafkey.learning.described_leaves import Warn
from leafkey.recognition.identification import Identification, Status
from leafkey.recognition.recogniser import Recogniser


def other_tree(answer: Identification, taught_name: str) -> str:
    """Returns the species or genus that a leaf is safely known as, unless that is being taught.

    It is "" for a leaf that fits, or that the flora is unsure of. A variety fits its species, and
    a name with no known genus, such as "Gate tree", fits any genus.
    """
    taught = resolve(taught_name)
    if answer.status is Status.IDENTIFIED and answer.candidates:
        named = answer.candidates[0].species
        is_same = named == taught_name or (taught is not None and taught is resolve(named))
        return "" if is_same else named
    genus = genus_of(taught.name if taught else taught_name)
    return answer.genus if answer.genus and genus and genus is not genus_of(answer.genus) else ""


def warning_of_other_trees(
    recogniser: Recogniser, taught_name: str, pictures: Iterable[tuple[str, Picture]], warn: Warn
) -> Iterator[tuple[str, Picture]]:
    """Yields a lesson's named pictures, and warns of each that seems to be of another tree."""
    for name, picture in pictures:
        if other := other_tree(recogniser.identify(picture), taught_name):
            doubt = _("{name} looks like {species}. If it is, teach the lesson again without it.")
            warn(doubt.format(name=name, species=other))
        yield name, picture
