"""Records a flora as a user of this release would train and teach it, and the scores that it gives.

    python -m tests.flora.make_keepsake tests/flora/keepsakes/NAME

Run it when the format or a descriptor changes, with a new name. Never remake an old one.
"""

import json
import sys
import tempfile
from pathlib import Path

import cv2

from leafkey import Recogniser, read_picture, save_flora, teach
from leafkey.dataset import read_dataset
from leafkey.specimens import SPECIMENS, draw_specimen
from leafkey.training.trainer import train

TAUGHT = "Robinia pseudoacacia"
TRIED = ("Acer platanoides", "Ilex aquifolium", TAUGHT)


def leaf(species, seed):
    return draw_specimen(species, seed, size=(400, 300)).picture


def scores(flora, pictures):
    """By method and then by picture; the last score is a stranger's."""
    table = {}
    for method in flora.methods:
        for path in pictures:
            evidence = Recogniser(flora, method).identify(read_picture(path)).evidence
            row = [*evidence.scores.tolist(), evidence.stranger_score]
            table[f"{method} {path.name}"] = [round(float(score), 2) for score in row]
    return table


def main(folder):
    with tempfile.TemporaryDirectory() as data:
        for species in set(SPECIMENS) - {TAUGHT}:
            Path(data, species).mkdir()
            for seed in range(6):
                cv2.imwrite(f"{data}/{species}/{seed}.jpg", leaf(species, seed))
        flora = train(read_dataset(Path(data)), "garden")
    flora = teach(flora, TAUGHT, [leaf(TAUGHT, seed) for seed in range(3)])
    save_flora(flora, folder / "garden.flora")
    for species in TRIED:
        cv2.imwrite(str(folder / f"{species.replace(' ', '_')}.jpg"), leaf(species, 9))
    table = scores(flora, sorted(folder.glob("*.jpg")))
    rows = ",\n".join(f"{json.dumps(key)}: {row}" for key, row in table.items())
    (folder / "scores.json").write_text(f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
