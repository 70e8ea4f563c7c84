"""The colours of a leaf and of its ground, as smoothed histograms, and the odds between them."""

import cv2
import numpy as np

from leafkey.arrays import Floats, Integers

# Lightness, yellowness and greenness, as `opponent_colours` gives them.
_BINS = (20, 48, 48)
_LOWEST = np.array([2.6, -0.9, -1.05])
_STEP = np.array([0.152, 0.056, 0.036])
_TO_BINS = np.column_stack([np.diag(1 / _STEP), -_LOWEST / _STEP])
_UNSEEN = 2e-6
"""The share of a colour that was never seen. It bounds the odds."""
_DEEPEST_SHADOW = 6
"""In bins of lightness: about 60% of the light lost."""


def _spreading(count: int, sigma: float, shade: float = 0) -> Floats:
    """Spreads each bin over its neighbours, with a long tail, and a further `shade` downwards."""
    apart = np.arange(count)[:, None] - np.arange(count)
    spread = np.exp(-0.5 * (apart / sigma) ** 2) + 0.015 * np.exp(-np.abs(apart) / (1.3 * sigma))
    spread /= spread.sum(axis=0).max()
    spread += shade * ((apart < 0) & (apart >= -_DEEPEST_SHADOW)) / _DEEPEST_SHADOW
    spreading: Floats = spread.astype(np.float32)
    return spreading


def _leafiness() -> Floats:
    yellow, green = (_LOWEST[at] + _STEP[at] * (np.arange(_BINS[at]) + 0.5) for at in (1, 2))
    odds = np.clip(5 * (green + 0.45 * np.clip(yellow[:, None], -0.15, 1) - 0.08), -1, 1)
    return np.tile(odds.ravel(), _BINS[0]).astype(np.float32)


LEAFINESS = _leafiness()
"""For each code, the log odds before a picture is seen: for green and yellow, against skin."""

_OVER_HUES = _spreading(_BINS[1], 0.85)
_LEAF_LIGHT = _spreading(_BINS[0], 0.8, shade=0.03)
# The ground is seen in shadow only beside the leaf, where it is not learnt, so imagine it.
_GROUND_LIGHT = _spreading(_BINS[0], 0.8, shade=0.25)


def colour_codes(colours: Floats) -> Integers:
    """The number of each pixel's bin."""
    light, yellow, green = (
        np.clip(plane, 0, count - 1).astype(np.intp)
        for plane, count in zip(cv2.split(cv2.transform(colours, _TO_BINS)), _BINS, strict=True)
    )
    codes: Integers = (light * _BINS[1] + yellow) * _BINS[2] + green
    return codes


def colour_odds(codes: Integers, leaf: Floats, ground: Floats) -> Floats:
    """Each pixel's log odds of being leaf, given how much each counts towards either side."""
    on_leaf, on_ground = _shares(codes, leaf, _LEAF_LIGHT), _shares(codes, ground, _GROUND_LIGHT)
    odds: Floats = np.log(on_leaf[codes] / on_ground[codes]) + LEAFINESS[codes]
    return odds


def _shares(codes: Integers, weights: Floats, over_light: Floats) -> Floats:
    counts = np.bincount(codes.ravel(), weights.ravel(), len(LEAFINESS)).astype(np.float32)
    counts = _OVER_HUES @ counts.reshape(_BINS) @ _OVER_HUES.T / np.float32(weights.sum() + 1e-6)
    shares: Floats = (over_light @ counts.reshape(_BINS[0], -1)).ravel() + np.float32(_UNSEEN)
    return shares
