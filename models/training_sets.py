"""Which labelled pictures each shipped flora is trained on, and under what names."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from leafkey.learning.dataset import Dataset, Sample, read_dataset, read_table, species_key
from leafkey.recognition.flora.flora import Species

HERE = Path(__file__).parent
SILHOUETTES = "kew100"
_LEAFSNAP = "Leafsnap: N. Kumar and others, ECCV 2012."
CREDITS = {
    "plantleaves": "Pl@ntLeaves: H. Goëau, P. Bonnet, A. Joly and others, The CLEF 2011 plant "
    "images classification task. Collected and labelled by the Tela Botanica network. "
    "Creative Commons.",
    SILHOUETTES: "One-hundred plant species leaves (UCI 241): J. Cope, T. Beghin, P. Remagnino and "
    "S. Barman, Royal Botanic Gardens, Kew; C. Mallah, J. Cope and J. Orwell, 2013. CC BY 4.0.",
    "swedish": "Swedish leaves: O. Söderkvist, Linköping University, 2001.",
    "leafsnap-small": _LEAFSNAP,
    "leafsnap-more": _LEAFSNAP,
    "more-trees": "ImageCLEF 2013, from the Tela Botanica network; and Leaf (UCI 288): P. Silva, "
    "A. Marçal and R. Almeida da Silva, 2013.",
    "clef2013": "ImageCLEF 2013, from the Tela Botanica network.",
}
"""Each collection's credit, by the name of its folder. `europe` is trained on them all."""
_KEPT_FOR_TESTS = {"Betula nigra", "Zelkova serrata"}
"""These are among leafsnap-field's unknown species, which must be new to the flora."""
_MOST_FOR_DEEP = 10


class Training(NamedTuple):
    """What `train` needs for one flora."""

    dataset: Dataset
    outsiders: frozenset[str]
    credits: list[str]


def kew(data: Path) -> Training:
    """The silhouettes, with their misspelt names corrected."""
    samples, species = _samples(data, SILHOUETTES), _listed("kew")
    return Training(Dataset(tuple(samples), species, {}, ()), frozenset(), [CREDITS[SILHOUETTES]])


def europe(data: Path) -> Training:
    """Every collection. A species that europe-species.csv does not list is an outsider."""
    species = _listed("europe")
    names = {species_key(name): name for name in species}
    samples = [
        # Where a collection names no trees, a species' pictures are taken to be of one.
        replace(one, species=name, plant=one.plant or f"{collection}/{name}")
        for collection in CREDITS
        for one in _samples(data, collection)
        if (name := names.get(species_key(one.species), one.species)) not in _KEPT_FOR_TESTS
    ]
    outsiders = frozenset(one.species for one in samples) - species.keys()
    credits = list(dict.fromkeys(CREDITS.values()))
    return Training(Dataset(tuple(samples), species, {}, ()), frozenset(outsiders), credits)


def for_deep(training: Training) -> Training:
    """A few pictures of each sort from each tree, since the network is slow and learns only means.

    Outsiders are left out, and so are the silhouettes of a species that has anything else.
    """
    samples = [one for one in training.dataset.samples if one.species not in training.outsiders]
    photographed = {one.species for one in samples if one.collection != SILHOUETTES}
    groups = defaultdict(list)
    for one in samples:
        if one.collection != SILHOUETTES or one.species not in photographed:
            groups[one.species, one.plant, one.kind, one.content].append(one)
    kept = [one for some in groups.values() for one in some[:: -(-len(some) // _MOST_FOR_DEEP)]]
    return Training(replace(training.dataset, samples=tuple(kept)), frozenset(), training.credits)


def _listed(flora: str) -> dict[str, Species]:
    rows = read_table(HERE / f"{flora}-species.csv", ["species"])
    return {
        row["species"]: Species(row["species"], row["common name"], row["family"]) for row in rows
    }


def _samples(data: Path, collection: str) -> list[Sample]:
    samples = list(read_dataset(data / collection).samples)
    if collection != SILHOUETTES:
        return samples
    labels = {
        data / collection / row["path"]: row["species"]
        for row in read_table(data / collection / "index.csv", ["path", "species"])
    }
    table = read_table(HERE / "kew-species.csv", ["label", "species"])
    corrected = {row["label"]: row["species"] for row in table}
    return [replace(one, species=corrected[labels[one.path]]) for one in samples]
