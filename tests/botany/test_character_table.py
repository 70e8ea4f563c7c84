import csv

import pytest

from leafkey import load_flora
from leafkey.botany.character_table import TABLE, read_character_table, shipped_table, states_of
from leafkey.botany.characters import CHARACTERS
from leafkey.core.errors import DataError

LABELLINGS = TABLE.with_name("labellings")


def rows(path):
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def test_every_species_of_europe_and_every_state_is_in_the_table():
    assert all(states_of(one.name) for one in load_flora().species)
    for name, character in CHARACTERS.items():
        used = {state for row in shipped_table().values() for state in row.states.get(name, ())}
        assert used == set(character.states), name


def test_each_difference_between_the_labellings_was_settled():
    settled = {
        (row["name"], row["character"]) for row in rows(LABELLINGS / "settled.csv") if row["source"]
    }
    for first, second in zip(
        *(rows(LABELLINGS / f"{one}.csv") for one in ("first", "second")), strict=True
    ):
        assert {
            (first["name"], column) for column in first if first[column] != second[column]
        } <= settled


def test_the_table_as_a_spreadsheet_saves_it_is_the_same(tmp_path):
    text = TABLE.read_text().replace(";", "; ").replace("opposite", "Opposite") + ",,\n\n"
    (path := tmp_path / "saved.csv").write_text(text, encoding="utf-8-sig", newline="\r\n")
    saved = read_character_table(path)
    assert saved == shipped_table()


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("needles,alternate", "needles,spiral", "line 2: arrangement cannot be 'spiral'"),
        ("Abies alba", "Abies albus", "line 2: 'Abies albus' is no species"),
        ("Abies concolor", "Abies alba", "line 3: Abies alba has two rows"),
        ("Abies alba,", "Abies alba,,", "line 2: it has 43 cells"),
        (",bark,", ",trunk,", "no column bark"),
    ],
)
def test_a_mistake_in_the_table_is_named_with_its_line(tmp_path, before, after, cause):
    (path := tmp_path / "mended.csv").write_text(TABLE.read_text().replace(before, after, 1))
    with pytest.raises(DataError, match=cause):
        read_character_table(path)
