import csv
from pathlib import Path

import pytest

from leafkey.botany.tree_lookup import read_site_list, resolve
from leafkey.core.errors import DataError
from leafkey.learning.dataset import parse_species_list, read_dataset, read_species_list
from leafkey.recognition.flora.flora import Species

CROSS = "\N{MULTIPLICATION SIGN}"


@pytest.mark.parametrize(
    "text",
    [
        "Acer opalus\nPlatanus x hispanica",
        f"\ufeffAcer_opalus\r\n\r\n  Platanus {CROSS}hispanica \r\nacer opalus\r\n",
        "# By the river\n- Acer opalus\n2. Platanus x hispanica\n-----\n",
        "Acer opalus, Platanus x hispanica\n",
        '"Acer opalus";;\n"Platanus x hispanica";;\n',
        "Species\nAcer opalus\nPlatanus x hispanica\n",
        "Wood\nCount;Scientific name;Notes\n2;Acer opalus;old, tall\n;;\n1;Platanus x hispanica",
    ],
)
def test_a_list_reads_the_same_however_it_was_written(tmp_path, text):
    (tmp_path / "site.csv").write_bytes(text.encode())
    assert read_species_list(tmp_path / "site.csv") == ("Acer opalus", "Platanus x hispanica")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n \n", "names no species"),
        ("species,notes\n", "names no species"),
        ("Acer opalus,Italian Maple\nIlex aquifolium,Holly\n", "line 1, has several cells"),
        ('"Acer opalus\nIlex aquifolium\n', "open quote after Acer"),
    ],
)
def test_an_unclear_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(DataError, match=cause):
        parse_species_list(text)


def test_a_missing_file_or_a_workbook_is_named(tmp_path):
    with pytest.raises(DataError, match=r"cannot read .*site\.xlsx"):
        read_species_list(tmp_path / "site.xlsx")
    (tmp_path / "site.xlsx").write_bytes(b"PK\x03\x04\x14\x00\x00\x00")
    with pytest.raises(DataError, match="CSV UTF-8"):
        read_species_list(tmp_path / "site.xlsx")


@pytest.mark.parametrize(("flora", "data"), [("europe", "plantleaves"), ("kew", "kew100")])
def test_every_label_of_a_shipped_flora_has_its_own_corrected_name(real_leaves, flora, data):
    path = Path(__file__).parents[3] / "models" / f"{flora}-species.csv"
    rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    assert {row["label"] for row in rows} >= set(read_dataset(real_leaves / data).species)
    assert len(read_species_list(path)) == len(rows)
    assert all(row["family"].endswith("aceae") for row in rows)


@pytest.mark.parametrize("around", ["{}", "Ilex aquifolium\n{}\n", "species\n{}", "Holly, {}"])
@pytest.mark.parametrize(
    ("line", "species"),
    [
        ("Fagus sylvatica L., 1753", "Fagus sylvatica"),
        ("Quercus petraea (Matt.) Liebl., 1784", "Quercus petraea"),
        ("Apple, crab (Malus sylvestris)", "Malus sylvestris"),
        ("Oak, Sessile", "Quercus petraea"),
        ("Sycamore (Platanus occidentalis)", "Platanus occidentalis"),
    ],
)
def test_a_comma_within_a_name_does_not_part_it(around, line, species):
    last = parse_species_list(around.format(line))[-1]
    assert (last, resolve(last).name) == (line, species)


def test_a_site_list_takes_a_genus_and_says_what_common_names_meant():
    held = map(Species, ("Acer pseudoplatanus", "Betula pendula", "Betula pubescens", "Ilex nova"))
    site = read_site_list(["Sycamore", "Betula spp.", "Ilex nova", "Shorea robusta"], held)
    assert (len(site.species), site.unknown) == (4, ["Shorea robusta"])
    assert site.remarks[1] == "Common names were taken to mean: Sycamore = Acer pseudoplatanus."
