"""What the tests and the benchmark of natural grounds both measure."""

from typing import NamedTuple

import numpy as np

from leafkey import read_picture
from leafkey.dataset import read_dataset
from leafkey.errors import NoLeafError
from leafkey.evaluation.splits import PICTURES
from leafkey.vision.locate import locate
from leafkey.vision.natural.choice import is_plain
from leafkey.vision.segment import find_leaf
from tests.vision.natural.scenes import overlap


class Answers(NamedTuple):
    """A truth for each picture."""

    first: np.ndarray
    in_five: np.ndarray
    trusted: np.ndarray
    named: np.ndarray


def photographs(data, content):
    return list(filter(PICTURES[content], read_dataset(data / "plantleaves").samples))


def plain_pictures(data, name):
    samples = read_dataset(data / name).samples
    return list(filter(PICTURES["plain"], samples) if name == "plantleaves" else samples)


def takes_plain_path(picture):
    return is_plain(picture, locate(picture))


def answers(recogniser, samples):
    rows = []
    for sample in samples:
        answer = recogniser.identify(read_picture(sample.path))
        right = [candidate.species == sample.species for candidate in answer.candidates]
        trusted = bool(right) and not answer.flaws
        rows.append((any(right[:1]), any(right), trusted, answer.status == "identified"))
    return Answers(*np.array(rows).T)


def overlaps(scenes):
    """Intersection over union with each true blade. A leaf that is not found scores 0."""
    found = []
    for scene in scenes:
        try:
            found.append(overlap(find_leaf(scene.picture).mask() > 0, scene.blade))
        except NoLeafError:
            found.append(0)
    return np.array(found)
