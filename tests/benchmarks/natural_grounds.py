"""Outlines, trust and time on natural grounds: `python -m tests.benchmarks.natural_grounds DATA`.

Times are CPU time on one thread, in decodes of an 800 x 600 JPEG measured beside each picture.
"""

import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from leafkey import Recogniser, read_picture
from leafkey.errors import NoLeafError
from leafkey.vision.segment import find_leaf, glimpse
from tests.vision.natural.measures import (
    answers,
    overlaps,
    photographs,
    plain_pictures,
    takes_plain_path,
)
from tests.vision.natural.scenes import bare_scenes, composites


def seconds(function, *arguments):
    started = time.process_time()
    with suppress(NoLeafError):
        function(*arguments)
    return time.process_time() - started


def report_time(data):
    leaves = [read_picture(one.path) for one in photographs(data, "leaf")[::3]]
    noise = np.random.default_rng(0).integers(0, 256, (6, 600, 800, 3), np.uint8)
    jpegs = [cv2.imencode(".jpg", cv2.resize(leaf, (800, 600)))[1] for leaf in leaves]
    for name, function, pictures in (
        ("find_leaf", find_leaf, leaves),
        ("glimpse", glimpse, leaves),
        ("find_leaf on noise", find_leaf, noise),
    ):
        pairs = [
            (seconds(function, picture), seconds(cv2.imdecode, jpeg, cv2.IMREAD_COLOR))
            for picture, jpeg in zip(pictures, jpegs, strict=False)
            if not takes_plain_path(picture)
        ]
        times, decodes = np.array(pairs).T
        ratios = times / np.median(decodes)
        print(f"{name}: median {np.median(ratios):.1f} decodes, worst {ratios.max():.1f}")


def report_overlaps(data):
    for name, count, hand in (("grounds", 140, False), ("a drawn hand", 42, True)):
        found = overlaps(composites(data, count, hand))
        print(f"{count} on {name}: mean overlap {found.mean():.3f}, median {np.median(found):.3f}")


def report_trust(data):
    recogniser = Recogniser()
    for name, count, hand in (("grounds", 140, False), ("hands", 42, True)):
        given = map(recogniser.identify, bare_scenes(data, count, hand))
        tally = Counter("flawed" if each.flaws else each.status.value for each in given)
        print(f"{count} bare {name}: {dict(tally)}")
    for content in ("leaf", "foliage"):
        given = answers(recogniser, photographs(data, content))
        print(
            f"{len(given.first)} {content} photographs: {given.trusted.sum()} trusted, "
            f"{given.named.sum()} identified, {given.first[given.named].sum()} of those rightly"
        )


def report_choice(data):
    for name in ("plantleaves", "leafsnap-field", "coloured-paper", "kew100"):
        plain = [takes_plain_path(read_picture(one.path)) for one in plain_pictures(data, name)]
        print(f"{name}: {sum(plain)} of {len(plain)} plain pictures take the plain path")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    for report in (report_time, report_overlaps, report_trust, report_choice):
        report(Path(sys.argv[1]))
