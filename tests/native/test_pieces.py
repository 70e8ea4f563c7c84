"""Components by runs against OpenCV's, which labels pixels."""

import cv2
import numpy as np
import pytest

from leafkey.native.pieces import Pieces


@pytest.fixture(params=[(1, 1), (1, 50), (40, 1), (9, 7), (30, 45), (61, 130)], ids=str)
def masks(request, rng):
    noise = [rng.random(request.param, np.float32) for _ in range(12)]
    blobs = [cv2.blur(each, (1 + 3 * (at % 4),) * 2) for at, each in enumerate(noise)]
    return [np.uint8(np.clip(128 + 900 * (each - 0.5), 0, 255)) for each in blobs]


def opencv_pieces(mask):
    for is_solid, connectivity in ((True, 8), (False, 4)):
        own = np.uint8((mask > 127) == is_solid)
        count, labels = cv2.connectedComponents(own, connectivity=connectivity)
        yield from ((is_solid, labels == label) for label in range(1, count))


def test_each_piece_is_painted_and_measured(masks):
    for mask in masks:
        pieces, expected = (
            Pieces(mask),
            sorted(opencv_pieces(mask), key=lambda one: one[1].argmax()),
        )
        assert len(pieces.area) == len(expected)
        for at, (is_solid, own) in enumerate(expected[:40]):
            assert np.array_equal(pieces.painted(np.arange(len(expected)) == at), own * 255)
            left, top, width, height = cv2.boundingRect(np.uint8(own))
            box = pieces.left[at], pieces.top[at], pieces.right[at], pieces.bottom[at]
            assert box == (left, top, left + width, top + height)
            assert (pieces.is_solid[at], pieces.area[at]) == (is_solid, own.sum())
            assert pieces.is_hole[at] == (not is_solid and own.sum() == own[1:-1, 1:-1].sum())
            assert pieces.left_row[at] == own[:, left].argmax()
            start = own[top].argmax()
            assert pieces.top_end[at] == start + np.append(own[top, start:], False).argmin()


def test_only_chosen_pieces_that_hold_a_seed_are_touched(masks, rng):
    for mask in masks:
        pieces, seeds = Pieces(mask), rng.random(mask.shape) < 0.02
        touched = [own for is_solid, own in opencv_pieces(mask) if is_solid and own[seeds].any()]
        painted = pieces.painted(pieces.touching(seeds, pieces.is_solid))
        assert np.array_equal(painted, 255 * sum(touched, np.zeros(mask.shape)))
