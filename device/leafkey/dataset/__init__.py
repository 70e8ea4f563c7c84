"""Labelled pictures on disk, and lists of species, as people and spreadsheets save them."""

from leafkey.dataset.names import species_name
from leafkey.dataset.reader import Dataset, read_dataset
from leafkey.dataset.sample import Sample
from leafkey.dataset.species_list import parse_species_list, read_species_list

__all__ = [
    "Dataset",
    "Sample",
    "parse_species_list",
    "read_dataset",
    "read_species_list",
    "species_name",
]
