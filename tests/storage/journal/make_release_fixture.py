"""Records what this release stores, for every later release to open.

    python -m tests.storage.journal.make_release_fixture tests/storage/journal/release_fixtures/NAME

Run it when a stored format changes, with a new name. Never remake an old one.
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

from leafkey.specimens import draw_specimen
from leafkey.storage.backup import write_backup
from leafkey.storage.journal import Journal
from leafkey.storage.library import FloraLibrary
from tests.storage.journal.finds import KEW, UNSURE, save

DETAILS = {
    "answers": {"arrangement": "alternate"},
    "measurements": {"area_mm2": 4210.5, "teeth": 0},
    "tag": "0412",
    "trunk_diameter_cm": 42.5,
}


def leaves(species, count):
    return [draw_specimen(species, seed, size=(400, 300)).picture for seed in range(count)]


def main(folder):
    library = FloraLibrary(folder / "data")
    library.choose("europe")
    lesson = library.teach("Arbor pinta", leaves("Acer platanoides", 3), "Érable dessiné")
    library.set_site_species(["Arbor pinta", "Quercus petraea"])
    with Journal(folder / "data") as journal:
        journal.surveys.start("Kew", "Zoé", "GB")
        oak = leaves("Quercus petraea", 2)
        save(journal, pictures=oak, position=KEW, species="Quercus petraea", note="By the gate")
        save(journal, UNSURE, leaves("Ilex aquifolium", 1), time_trusted=False, kiosk=True)
        journal.edit(1, lambda find: replace(find, **DETAILS))
        save(journal, pictures=[], species="Arbor pinta", common_name="Érable dessiné")
        journal.reject(save(journal, pictures=[]).id)
        library.rename(lesson.id, "Arbor picta", named_by_hand=True)
        write_backup(journal, library, folder / "backup.zip")
    (folder / "data" / "journal.sqlite-journal").unlink()
    shutil.rmtree(folder / "data" / "taught")  # The lessons remake it, and a flora has fixtures.


if __name__ == "__main__":
    main(Path(sys.argv[1]))
