"""Which cells are leaf where contrast will not do: on a rough ground, or by a shadow or a hand."""

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Integers, Mask
from leafkey.native.vision import above, settle
from leafkey.vision.masks import disc, without_holes

# Lightness, yellowness and greenness, as `opponent_colours` gives them.
_BINS = (16, 36, 36)
_LOWEST, _STEP = np.array([2.6, -0.9, -1.05]), np.array([0.19, 0.075, 0.048])
_TO_BINS = np.column_stack([np.diag(1 / _STEP), -_LOWEST / _STEP])
_UNSEEN = 1e-5
"""The share of a colour that was never seen. It bounds the odds."""
_HUE_EMPHASIS = np.diag([1, 1.6, 2.6])
"""The weights of the colours in an edge. Shade changes lightness far more than hue."""
_COLOUR_ODDS = (-2.5, 5.0)
"""The bounds of a colour's log odds. It says less against a leaf, since gloss is like paper."""
_SUREST_CELL = 4.0
_PLAINLY_GROUND = -3.0
"""The log odds below which a hole is ground. One that stays above is a gloss or a spot."""
_TENSION = 7.0
"""What a cell's length of outline costs, in log odds, where no edge shows."""
_PLAIN_EDGE = 0.05
"""The strength of an edge along which an outline costs about half as much."""
_ROUNDS, _STEPS = 2, 30


def settle_leaf(colours: Floats, odds: Floats) -> Mask:
    """Returns the leaf's cells, from the finder's log `odds` and this picture's `opponent_colours`.

    As in GrabCut, histograms of the leaf's and the ground's colours are learnt in turn with the
    region. The finder says what is leaf, and the colours and edges say just where it ends.
    """
    bins = cv2.split(cv2.transform(colours, _TO_BINS))
    codes = np.ravel_multi_index([plane.astype(np.intp) for plane in bins], _BINS, mode="clip")
    vivid = cv2.transform(colours, _HUE_EMPHASIS)
    across, down = (cv2.Sobel(vivid, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    edges = cv2.transform(across * across + down * down, np.full((1, 3), _PLAIN_EDGE**-2))
    cost = _TENSION * (0.1 + 1 / (1 + edges))
    leaf = above(odds, 0)
    for _ in range(_ROUNDS):
        # Cells on the edge hold some of each side, and the ground beside the leaf matters most.
        inside = cv2.erode(leaf, disc(3)) + 0.1 * leaf
        outside = (cv2.dilate(leaf, disc(3)) == 0) * (1 + 2 * (cv2.dilate(leaf, disc(11)) > 0))
        by_colour = np.log(_shares(codes, inside) / _shares(codes, outside))
        both = odds + by_colour.clip(*_COLOUR_ODDS)
        leaf = _active_contour(both, cost)
    return without_holes(leaf, ~above(both, _PLAINLY_GROUND))


def _active_contour(odds: Floats, cost: Floats) -> Mask:
    """Returns the region that holds the most odds for the least `cost` along its outline.

    This is a geodesic active contour in its convex form, weighted total variation, minimised by
    Chambolle and Pock's primal-dual steps.
    """
    pull = odds.clip(-_SUREST_CELL, _SUREST_CELL)
    return above(settle(pull, cost, cv2.blur(pull, (3, 3)) > 0, _STEPS), 0.5)


def _shares(codes: Integers, weights: Floats) -> Floats:
    """Returns the share of each cell's colour in a smoothed, weighted histogram."""
    counts = np.bincount(codes.ravel(), weights.ravel(), np.prod(_BINS)) / (weights.sum() + 1e-6)
    by_light = cv2.GaussianBlur(counts.astype(np.float32).reshape(_BINS[0], -1), (1, 3), 0.8)
    by_hue = cv2.GaussianBlur(by_light.reshape(-1, _BINS[2]), (5, 5), 0.7)
    shares: Floats = by_hue.take(codes) + np.float32(_UNSEEN)
    return shares
