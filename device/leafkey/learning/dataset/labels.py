"""A labelled picture, and one name for all the labels that mean one species."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from leafkey.botany.tree_lookup import resolve_whole
from leafkey.botany.trees import Tree, name_key
from leafkey.recognition.flora.flora import Species

_PLAIN = str.maketrans(
    {"_": " ", "\N{MULTIPLICATION SIGN}": " x ", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}
    | {"\N{LEFT SINGLE QUOTATION MARK}": "'", "\N{EN DASH}": "-", "\N{HYPHEN}": "-"}
    | {"\N{NON-BREAKING HYPHEN}": "-"}
)


@dataclass(frozen=True)
class Sample:
    """One labelled picture. Whatever the data does not say is left empty."""

    path: Path
    species: str
    plant: str = ""
    """The same for all leaves of one tree. It starts with `collection`, so folders share none."""
    author: str = ""
    kind: str = ""
    """ImageCLEF's type of picture: `scan`, `pseudoscan` or `photograph`."""
    content: str = ""
    """ImageCLEF's `leaf`, `dead leaf` or `foliage`."""
    fold: int | None = None
    """The fold that tests it; None if it is only ever trained on."""
    collection: str = ""
    """The name of the folder of data that it came from."""


@dataclass
class Findings:
    """All that a layout holds, before it is checked as a whole."""

    samples: list[Sample] = field(default_factory=list)
    species: list[Species] = field(default_factory=list)
    """Common names and families, if the layout gives them."""
    warnings: list[str] = field(default_factory=list)


def tidy(text: str) -> str:
    """The text with single spaces, composed accents and no invisible characters."""
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def species_name(label: str) -> str:
    """`Platanus x hispanica` from a label such as `Platanus_x_hispanica`. Case is kept."""
    return tidy(label.translate(_PLAIN))


def species_key(label: str) -> str:
    """What every label of one species shares, be it a synonym, a common name or in capitals."""
    tree = _species_of(label)
    return (tree.name if tree else label).casefold()


def agreed_names(labels: Iterable[str]) -> dict[str, str]:
    """The name to train each label under, given every picture's label.

    It is the scientific name that the labels use, without its authority, and the accepted one if
    they use that or none. A species that the table lacks keeps its commonest spelling.
    """
    groups = defaultdict(list)
    for label, _ in Counter(labels).most_common():
        groups[species_key(label)].append(label)
    return {label: _name_for(group) for group in groups.values() for label in group}


def _name_for(labels: list[str]) -> str:
    tree = _species_of(labels[0])
    if tree is None:
        return labels[0]
    names = (tree.name, *tree.synonyms)
    used = (one for one in names for label in labels if name_key(label).startswith(name_key(one)))
    name = next(used, tree.name)
    # Whether a hybrid is written with its sign is the user's choice.
    plain = name.replace(" x ", " ")
    return plain if labels[0].casefold().startswith(plain.casefold()) else name


def _species_of(label: str) -> Tree | None:
    """A variety or a genus is a class that the user chose to tell apart, so it is left alone."""
    tree = resolve_whole(label)
    return None if tree is None or tree.is_genus else tree
