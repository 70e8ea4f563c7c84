"""Drawn leaves as the recogniser would read them, and a flora of nothing but their portraits."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from leafkey.margin.median import generalised_median
from leafkey.recognition.belief import Evidence
from leafkey.recognition.flora.flora import Species
from leafkey.recognition.flora.portrait import pack_portraits, portray, sketch, unpack_portraits
from leafkey.recognition.identification import Candidate, Identification, Status
from leafkey.recognition.methods.method import Scores
from leafkey.specimens import SPECIMENS, draw_specimen
from leafkey.vision.descriptors.teeth import WEIGHTS, read_margin
from leafkey.vision.segmentation.segment import find_leaf

SEEDS = range(5)
UNSEEN = 9


@cache
def read(species, seed=0):
    leaf = find_leaf(draw_specimen(species, seed).picture)
    return leaf, read_margin(leaf)


def rebased(leaf, base, apex):
    """The leaf with other points of its outline taken for its base and apex."""
    outline = np.roll(leaf.outline, -base, axis=0)
    leaf = replace(leaf, outline=outline, apex_index=(apex - base) % len(outline))
    return leaf, read_margin(leaf)


@cache
def sketches(species):
    return np.array([sketch(*read(species, seed)) for seed in SEEDS])


@dataclass(eq=False)  # Hashed by identity, as a real flora is.
class PortraitFlora:
    portraits: tuple
    medians: list
    weights = WEIGHTS
    arrays = ()
    species = tuple(map(Species, SPECIMENS))
    index = SPECIMENS.index


@cache
def flora():
    portraits = unpack_portraits(pack_portraits([portray(sketches(name)) for name in SPECIMENS]))
    margins = [[read(name, seed)[1].merged for seed in SEEDS] for name in SPECIMENS]
    return PortraitFlora(portraits, [generalised_median(one, WEIGHTS) for one in margins])


def answer(leaf_of, *candidates):
    return Identification(
        Status.IDENTIFIED,
        tuple(Candidate(name, "", 1 / len(candidates)) for name in candidates),
        evidence=Evidence(*read(leaf_of, UNSEEN), *Scores(np.zeros(len(SPECIMENS)), 0)),
    )
