"""Data augmentation: the same leaf as a worse camera would have seen it, on a worse day.

Training leaves are mostly flat, sharp scans. Models also learn from these copies, and so learn
which measurements a tilt, a shadow or a bite can change.
"""

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Picture, Points
from leafkey.vision.leaf import Leaf
from leafkey.vision.picture import paper_colour
from leafkey.vision.resizing import at_most

_SIDES = (190, 760)
"""The range of a copy's longer side, in pixels. Small ones lose teeth, as distant leaves do."""
_SNAPPED_SHARE = 0.25
"""The share of the copies that lose part of the petiole."""
_BITTEN_SHARE = 0.25
"""The share of the copies that lose part of the margin."""
_DARK_SHARE = 0.15
"""The share of the copies that are nearly black, as when a white card is metered to grey."""


def augment(leaf: Leaf, rng: np.random.Generator) -> Picture:
    """Returns a randomly degraded picture of the leaf, for data augmentation."""
    picture, outline, petiole = close_up(leaf, side=np.exp(rng.uniform(*np.log(_SIDES))), room=0.08)
    paper = paper_colour(picture)
    if len(petiole) and rng.random() < _SNAPPED_SHARE:
        _snap_petiole(picture, petiole, outline[0], paper, rng)
    if rng.random() < _BITTEN_SHARE:
        _bite(picture, outline, paper, rng)
    picture, outline = _tilt(picture, outline, paper, rng)
    picture = cv2.multiply(picture, _light(picture, outline, rng), scale=1 / 200)
    return _add_sensor_effects(picture, rng)


def turn(picture: Picture, degrees: float) -> tuple[Picture, Floats]:
    """Returns the whole picture turned on more of its own ground, and the affine map for that."""
    height, width = picture.shape[:2]
    affine = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, 1)
    size = np.ceil(np.abs(affine[:, :2]) @ (width, height)).astype(int)
    affine[:, 2] += (size - (width, height)) / 2
    return cv2.warpAffine(picture, affine, size.tolist(), borderValue=paper_colour(picture)), affine


def close_up(leaf: Leaf, side: float, room: float) -> tuple[Picture, Points, Points]:
    """Returns a crop of the leaf, at most `side` pixels long, with its outline and petiole.

    `room` is the border round the leaf, as a share of its length.
    """
    points = np.concatenate((leaf.outline, leaf.petiole))
    room *= np.ptp(points, axis=0).max()
    left, top = np.maximum(points.min(axis=0) - room, 0).astype(int)
    right, bottom = (points.max(axis=0) + room + 1).astype(int)
    crop = leaf.picture[top:bottom, left:right]
    zoom = min(1.0, side / max(crop.shape[:2]))
    outline, petiole = ((part - (left, top)) * zoom for part in (leaf.outline, leaf.petiole))
    return at_most(crop, side), outline, petiole


def _snap_petiole(
    picture: Picture, petiole: Points, base: Points, paper: list[float], rng: np.random.Generator
) -> None:
    reach = np.hypot(*(petiole - base).T)
    lost = petiole[reach >= rng.uniform(0.1, 0.6) * reach.max()].astype(np.int32)
    cv2.fillPoly(picture, [lost], paper)
    cv2.polylines(picture, [lost], True, paper, 5)


def _bite(picture: Picture, outline: Points, paper: list[float], rng: np.random.Generator) -> None:
    size = np.sqrt(cv2.contourArea(outline.astype(np.float32)))
    radii = rng.uniform(0.03, 0.11, 2) * size
    bite = (rng.choice(outline).tolist(), (2 * radii).tolist(), rng.uniform(0, 180))
    cv2.ellipse(picture, bite, paper, -1, cv2.LINE_AA)


def _tilt(
    picture: Picture, outline: Points, paper: list[float], rng: np.random.Generator
) -> tuple[Picture, Points]:
    height, width = picture.shape[:2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    angle = rng.uniform(0, 2 * np.pi)
    rotation = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    moved = (corners + rng.normal(0, 0.04, (4, 2)) * (width, height)) @ rotation
    homography = cv2.getPerspectiveTransform(corners, moved.astype(np.float32))
    seen = cv2.perspectiveTransform(np.concatenate((outline, corners))[None], homography)[0]
    corner = seen.min(axis=0)
    homography = np.array([(1, 0, -corner[0]), (0, 1, -corner[1]), (0, 0, 1)]) @ homography
    size = (np.ptp(seen, axis=0) + 1).astype(int).tolist()
    return cv2.warpPerspective(picture, homography, size, borderValue=paper), seen[:-4] - corner


def _light(picture: Picture, outline: Points, rng: np.random.Generator) -> Picture:
    """Returns each pixel's gain, with 200 for full light: exposure, tint, unevenness and shadow."""
    height, width = picture.shape[:2]
    size = (width // 4 + 1, height // 4 + 1)
    blade = cv2.fillPoly(np.zeros(size[::-1], np.float32), [(outline / 4).astype(np.int32)], (1,))
    offset = rng.normal(0, 0.018 * max(size), 2)
    shadow = cv2.fillPoly(np.zeros_like(blade), [(outline / 4 + offset).astype(np.int32)], (1,))
    shadow = cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.8, 3)) * (1 - blade)
    uneven = cv2.resize(rng.uniform(0.85, 1.1, (2, 2)).astype(np.float32), size)
    level = uneven * (1 - rng.uniform(0, 0.5) * shadow) * rng.uniform(0.45, 1.1)
    light: Floats = np.clip(200 * level[..., None] * rng.normal(1, 0.08, 3), 0, 255)
    return cv2.resize(light.astype(np.uint8), (width, height))


def _add_sensor_effects(picture: Picture, rng: np.random.Generator) -> Picture:
    """Returns the picture with soft focus, a tone curve, noise and JPEG compression."""
    picture = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.3, 1.1))
    gamma = rng.uniform(1.35, 1.9) if rng.random() < _DARK_SHARE else rng.uniform(0.85, 1.35)
    tones = 255 * np.linspace(0, 1, 256) ** gamma
    picture = cv2.LUT(picture, np.rint(tones).astype(np.uint8))
    noise_range = int(rng.integers(1, 7))
    noise = rng.integers(0, noise_range, picture.shape[:2], np.uint8)
    picture = cv2.add(picture, cv2.cvtColor(noise, cv2.COLOR_GRAY2BGR))
    _, encoded = cv2.imencode(
        ".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(70, 96))]
    )
    decoded = cv2.imdecode(encoded, cv2.IMREAD_COLOR)
    assert decoded is not None
    return decoded
