"""A bag of visual words from the leaf's silhouette (CBoW).

The paper uses SURF, which OpenCV's wheels leave out. This uses SIFT.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from sklearn.cluster import MiniBatchKMeans

from leafkey.core.arrays import Floats, Integers, Points
from leafkey.vision.curves import as_curve, shifted, smooth
from leafkey.vision.descriptors.description import Descriptor, Subject

WORDS = 1000
_SIDE, _ROOM = 320, 32
_MOST_KEYPOINTS = 40_000
"""The most keypoints that the vocabulary is learnt from."""
_SPOTS = 64
_SIZES = (4, 12)


def silhouette_features(outline: Points) -> Integers:
    """Returns a SIFT descriptor of 128 bytes for each keypoint.

    The keypoints are spaced along the outline and turned to follow it, which ranks species better
    than the points that SIFT's own detector finds on a silhouette.
    """
    placed = (outline - outline.min(axis=0)) * _SIDE / np.ptp(outline, axis=0).max() + _ROOM
    width, height = placed.max(axis=0).astype(int) + _ROOM
    mask = np.zeros((height, width), np.uint8)
    cv2.fillPoly(mask, [np.rint(placed * 16).astype(np.int32)], (255,), cv2.LINE_AA, shift=4)
    curve = as_curve(placed)
    keypoints = []
    for size in _SIZES:
        eased = smooth(curve, size)
        headings = np.angle(shifted(eased, 1) - shifted(eased, -1), deg=True) % 360
        spots = zip(placed[:: len(curve) // _SPOTS], headings[:: len(curve) // _SPOTS], strict=True)
        keypoints += [cv2.KeyPoint(float(x), float(y), size, angle) for (x, y), angle in spots]
    return cv2.SIFT.create().compute(mask, keypoints)[1].astype(np.uint8)


def fit_vocabulary(features: Sequence[Integers]) -> Integers:
    """Returns the visual words, by k-means over a sample of the features."""
    pool = np.unique(np.concatenate(features), axis=0)
    sample = np.random.default_rng(0).permutation(pool)[:_MOST_KEYPOINTS].astype(np.float32)
    count = min(WORDS, len(sample) // 10 + 1)
    clusters = MiniBatchKMeans(count, init="random", n_init=1, max_iter=5, random_state=0)
    words: Integers = np.rint(clusters.fit(sample).cluster_centers_).astype(np.uint8)
    return words


def word_counter(vocabulary: Integers) -> Callable[[Integers], Floats]:
    """Returns a function from a leaf's features to the root of each word's share of them."""
    words = vocabulary.astype(np.float32)
    halves = (words**2).sum(axis=1) / 2

    def count(features: Integers) -> Floats:
        nearest = (features.astype(np.float32) @ words.T - halves).argmax(axis=1)
        shares = np.bincount(nearest, minlength=len(words)) / len(features)
        return np.sqrt(shares, dtype=np.float32)

    return count


def _measure(subject: Subject) -> Integers:
    return silhouette_features(subject.leaf.upright())


SIFT = Descriptor("sift", 1, _measure)
