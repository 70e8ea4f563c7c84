"""The figures of docs/finder.md: `python -m tests.benchmarks.finder DATA [REPORT...]`.

The reports are real, composed and names.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from leafkey import Recogniser
from leafkey.learning.dataset import read_dataset
from leafkey.learning.training.trainer import train
from models.finder_training.photos import HELD_OUT_FOLD
from tests.accuracy import scene_measures as measures
from tests.vision.composites import (
    SETTINGS,
    bare_scenes,
    composites,
    held_out,
    narrow_leaves_in_hands,
    sheets,
    underexposed,
)


def real(data):
    sun = measures.sunlit_overlaps(data)
    print(f"sunlit: mean overlap {sun.mean():.3f}, {np.sum(sun < 0.8)} of {len(sun)} under 0.8")
    print(f"coloured-paper: {measures.coloured_paper_overlaps(data).mean():.3f}")
    several = measures.called_several(measures.beside_a_ruler(data))
    print(f"one leaf beside a ruler and a chart: {several.sum()} of {len(several)} called several")
    several = measures.called_several(measures.black_walnuts(data))
    print(f"black walnut: {several.sum()} of {len(several)} called several")
    refused = measures.called_no_leaf(measures.on_their_plants(data))
    print(f"leaves on their plants: {refused.sum()} of {len(refused)} no leaf")
    refused, named = measures.objects_and_hands(data, Recogniser())
    print(f"objects and hands: {refused.sum()} of {len(refused)} no leaf, {named.sum()} named")


def composed(data):
    settings = {setting: composites(data, setting, 60) for setting in SETTINGS} | {
        "a dark card": map(underexposed, composites(data, "a card before foliage", 60)),
        "a narrow leaf on a real hand": narrow_leaves_in_hands(data, 60),
    }
    for setting, scenes in settings.items():
        found = measures.overlaps(scenes)
        print(f"{setting}: mean overlap {found.mean():.3f}, {np.sum(found >= 0.8)} of 60 reach 0.8")
    print(f"sheets: {measures.called_several(sheets(data, 60)).sum()} of 60 called several")
    for name, hand in (("grounds", False), ("hands", True)):
        given = map(Recogniser().identify, bare_scenes(data, 60, hand))
        print(
            f"bare {name}: {Counter('flawed' if one.flaws else one.status.value for one in given)}"
        )


def names(data):
    """By a flora that saw no tree of the held-out fold."""
    dataset = read_dataset(data / "plantleaves")
    others = tuple(one for one in dataset.samples if one.fold != int(HELD_OUT_FOLD))
    recogniser = Recogniser(train(replace(dataset, samples=others), "other-folds", ["fused"]))
    scenes = list(composites(data, "a card before foliage", 400))
    scans = [scene.sample for scene in scenes]
    for name, samples, pictures in (
        ("scans", scans, None),
        ("the same on a card before foliage", scans, [scene.picture for scene in scenes]),
        ("photographs of one leaf", held_out(data, "leaf"), None),
        ("foliage", held_out(data, "foliage"), None),
    ):
        given = measures.answers(recogniser, samples, pictures)
        print(
            f"{len(samples)} {name}: {given.first.mean():.3f} / {given.in_five.mean():.3f}, "
            f"{given.trusted.sum()} without a flaw, {given.named.sum()} identified, "
            f"{given.first[given.named].sum()} of those rightly"
        )


if __name__ == "__main__":
    cv2.setNumThreads(1)
    reports = {"real": real, "composed": composed, "names": names}
    for report in sys.argv[2:] or reports:
        reports[report](Path(sys.argv[1]))
