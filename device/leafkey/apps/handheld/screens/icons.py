"""Pictograms, as pen strokes on a grid of 24 by 24."""

import math
from enum import Enum
from typing import TypeAlias

Stroke: TypeAlias = tuple[tuple[float, float], ...]

GRID = 24
PEN = 2.5


def line(*numbers: float) -> Stroke:
    """The stroke through the points x, y, x, y and so on."""
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def arc(x: float, y: float, radius: float, start: int = 0, end: int = 360) -> Stroke:
    """An arc of a circle. Angles are degrees, clockwise from three o'clock."""
    angles = (math.radians(start + (end - start) * step / 24) for step in range(25))
    return tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles)


def dot(x: float, y: float) -> Stroke:
    return arc(x, y, 0.3)


_RING = arc(12, 12, 10)
_BLADE = arc(15, 13, 10, 160, 270) + line(21, 3) + arc(11, 9, 10, 0, 110)


class Icon(Enum):
    """A pictogram, whose value is its strokes."""

    UP = (line(4, 16, 12, 7, 20, 16),)
    DOWN = (line(4, 8, 12, 17, 20, 8),)
    LEFT = (line(11, 5, 3, 12, 11, 19), line(3, 12, 22, 12))
    RIGHT = (line(13, 5, 21, 12, 13, 19), line(21, 12, 2, 12))
    OK = (arc(12, 12, 6.5), arc(12, 12, 4), arc(12, 12, 1.5))
    BACK = (line(9, 3, 3, 9, 9, 15), line(3, 9) + arc(15, 15, 6, -90, 90) + line(10, 21))
    TICK = (line(3, 13, 9, 19, 21, 6),)
    CROSS = (line(5, 5, 19, 19), line(19, 5, 5, 19))
    UNEQUAL = (line(3, 8, 21, 8), line(3, 16, 21, 16), line(17, 2, 7, 22))
    NEARLY = tuple(
        tuple((x, y - 2.2 * math.sin((x - 2) * math.pi / 10)) for x in range(2, 23))
        for y in (8, 16)
    )
    PLUS = (line(12, 4, 12, 20), line(4, 12, 20, 12))
    QUESTION = (arc(12, 7.5, 5, 190, 420) + line(12, 13.5, 12, 15.5), dot(12, 21))
    WARNING = (line(12, 2.5, 22.5, 21, 1.5, 21, 12, 2.5), line(12, 10, 12, 13.5), dot(12, 17.3))
    INFO = (_RING, line(12, 11.5, 12, 17), dot(12, 7.3))
    LEAF = (_BLADE + _BLADE[:1], line(2.5, 21.5, 14, 10))
    TREE = (
        arc(12, 9.5, 8),
        line(12, 9, 12, 22.5),
        line(12, 14, 15.5, 10.5),
        line(8, 22.5, 16, 22.5),
    )
    LIST = tuple(stroke for y in (5, 12, 19) for stroke in (dot(3.5, y), line(9, y, 21, y)))
    BOOK = (line(5, 2, 20, 2, 20, 22, 5, 22, 5, 2), line(10, 8, 15, 8), line(10, 13, 15, 13))
    PENCIL = (line(3, 21, 4, 15.5, 16.5, 3, 21, 7.5, 8.5, 20, 3, 21), line(13.5, 6, 18, 10.5))
    BIN = (line(3, 6, 21, 6), line(5.5, 6, 7, 22, 17, 22, 18.5, 6), line(9, 6, 9, 2, 15, 2, 15, 6))
    STICK = (line(6, 9, 18, 9, 18, 22, 6, 22, 6, 9), line(8.5, 9, 8.5, 2, 15.5, 2, 15.5, 9))
    CARD = (line(9, 2, 19, 2, 19, 22, 5, 22, 5, 6, 9, 2), line(11, 7, 11, 9), line(15, 7, 15, 9))
    GAUGE = (arc(12, 14, 10, 145, 395), line(12, 15, 16, 10), arc(12, 15, 0.8))
    CLOCK = (_RING, line(12, 6.5, 12, 12, 16, 14.5))
    POWER = (arc(12, 13, 9, -50, 230), line(12, 2, 12, 12))
    PIN = (line(12, 22.5) + arc(12, 9.5, 7.5, 145, 395) + line(12, 22.5), arc(12, 9.5, 1.2))
    CAMERA = (
        line(2, 7, 7, 7, 9, 4, 15, 4, 17, 7, 22, 7, 22, 21, 2, 21, 2, 7),
        arc(12, 13.5, 3.6),
    )
    HEAT = (arc(12, 4.5, 3, 180, 360) + arc(12, 17.5, 5, -53, 233) + line(9, 4.5), dot(12, 17.5))
    BOLT = (line(14, 2, 4, 14, 11, 14, 10, 22, 20, 10, 13, 10, 14, 2),)
    MINUS = (line(4, 12, 20, 12),)
    TURN = (arc(12, 12.5, 8.5, 10, 320), line(20, 2, 20, 8, 14, 8))
    GLOBE = (
        _RING,
        line(2, 12, 22, 12),
        tuple((12 + (x - 12) * 0.45, y) for x, y in _RING),
    )
    FLAG = (line(5, 22, 5, 3, 20, 3, 16, 8.5, 20, 14, 5, 14),)
    WIFI = (*(arc(12, 20, radius, 228, 312) for radius in (15.5, 8.5)), dot(12, 19.5))
    MOON = (arc(12, 12, 9.5, 5, 265) + arc(17, 7, 7.4, 217, 53),)
