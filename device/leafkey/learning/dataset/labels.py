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
    """A name for its tree. It starts with `collection`, so that two folders share none."""
    author: str = ""
    kind: str = ""
    """ImageCLEF's type of picture: `scan`, `pseudoscan` or `photograph`."""
    content: str = ""
    """What ImageCLEF says that it shows: `leaf`, `dead leaf` or `foliage`."""
    fold: int | None = None
    """The fold that tests it; None if it is only ever trained on."""
    collection: str = ""
    """The name of the folder of data that it came from."""


@dataclass
class Listing:
    """The labels that one folder gives, before they are checked as a whole."""

    samples: list[Sample] = field(default_factory=list)
    species: list[Species] = field(default_factory=list)
    """The species' common names and families, if the folder gives them."""
    warnings: list[str] = field(default_factory=list)


def tidy(text: str) -> str:
    """Returns the text with single spaces, composed accents and no invisible characters."""
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def species_name(label: str) -> str:
    """Returns a label as a name, with its case kept: `Acer_opalus` gives `Acer opalus`."""
    return tidy(label.translate(_PLAIN))


def species_key(label: str) -> str:
    """Returns what all labels of one species share, even synonyms and common names."""
    tree = _species_of(label)
    return (tree.name if tree else label).casefold()


def agreed_names(labels: Iterable[str]) -> dict[str, str]:
    """Returns the name to train each label under, given every picture's label.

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
    """Returns a label's species. A variety or a genus has none, since the user set it apart."""
    tree = resolve_whole(label)
    return None if tree is None or tree.is_genus else tree
