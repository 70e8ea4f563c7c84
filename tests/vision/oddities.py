"""Seeded pictures that no camera should see: any size, any marks, on any ground."""

import cv2
import numpy as np

from leafkey.specimens import SPECIMENS, draw_specimen

SIDES = (1, 2, 3, 7, 16, 41, 90, 200, 333, 480)


def oddity(seed):
    rng = np.random.default_rng(seed)
    height, width = (int(rng.choice(SIDES[0 if rng.random() < 0.25 else 6 :])) for _ in range(2))
    picture = np.full((height, width, 3), _colour(rng), np.uint8)
    if rng.random() < 0.3:
        cells = rng.integers(0, 256, (*rng.integers(1, 60, 2), 3), np.uint8)
        picture = cv2.addWeighted(picture, 0.6, cv2.resize(cells, (width, height)), 0.4, 0)
    for _ in range(rng.choice([1, 1, 1, 2, 5])):
        picture = MARKS[rng.integers(len(MARKS))](picture, rng)
    return np.ascontiguousarray(picture)


def _colour(rng):
    return [(0, 0, 0), (255, 255, 255), rng.integers(0, 256, 3).tolist()][rng.integers(3)]


def _points(picture, rng, count):
    return (rng.uniform(-0.1, 1.1, (count, 2)) * picture.shape[1::-1]).astype(np.int32)


def _polygon(picture, rng):
    return cv2.fillPoly(picture, [_points(picture, rng, rng.choice([3, 4, 9, 60]))], _colour(rng))


def _scribble(picture, rng):
    points = _points(picture, rng, rng.choice([2, 3, 30]))
    return cv2.polylines(picture, [points], False, _colour(rng), int(rng.choice([1, 2, 3, 9])))


def _ring(picture, rng):
    centre = (picture.shape[1] // 2, picture.shape[0] // 2)
    axes = (rng.uniform(0, 1, 2) ** 2 * centre).astype(int).tolist()
    arc, line = int(rng.choice([360, 340, 180])), int(rng.choice([-1, -1, 1, 4]))
    return cv2.ellipse(picture, centre, axes, rng.uniform(0, 180), 0, arc, _colour(rng), line)


def _star(picture, rng):
    count = int(rng.choice([6, 12, 80, 2000]))
    radii = np.where(np.arange(count) % 2, rng.uniform(0.01, 0.45), 0.45)
    points = 0.5 + 0.5j + radii * np.exp(2j * np.pi * np.arange(count) / count)
    corners = np.column_stack((points.real, points.imag)) * picture.shape[1::-1]
    return cv2.fillPoly(picture, [corners.astype(np.int32)], _colour(rng))


def _specks(picture, rng):
    picture[rng.random(picture.shape[:2]) < rng.choice([0.001, 0.1, 0.5])] = _colour(rng)
    return picture


def _stripes(picture, rng):
    picture[:: rng.integers(2, 12), picture.shape[1] // 4 : -picture.shape[1] // 4] = _colour(rng)
    return picture


def _piece_of_leaf(picture, rng):
    leaf = draw_specimen(rng.choice(list(SPECIMENS)), size=(320, 240)).picture
    left, top = rng.integers(0, 110, 2)
    piece = leaf[top : 240 - rng.integers(0, 110), left : 320 - rng.integers(0, 110)]
    return cv2.resize(piece, picture.shape[1::-1])


MARKS = (_polygon, _scribble, _ring, _star, _specks, _stripes, _piece_of_leaf)
