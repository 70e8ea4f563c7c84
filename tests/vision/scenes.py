"""Pictures of things that are not one good leaf on plain paper."""

import cv2
import numpy as np

SIZE = (600, 800, 3)
SKIN_TONES = ((150, 175, 225), (90, 125, 180), (45, 65, 100))


def paper(seed=0, colour=(232, 236, 238)):
    """With uneven light and sensor noise."""
    rng = np.random.default_rng(seed)
    light = cv2.resize(rng.uniform(0.8, 1, (2, 2)), SIZE[1::-1])[..., None]
    return np.clip(colour * light + rng.normal(0, 2, SIZE), 0, 255).astype(np.uint8)


def _laid_on_paper(seed, draw, colour):
    rng = np.random.default_rng(seed)
    cover = np.zeros(SIZE[:2], np.uint8)
    draw(cover, rng)
    share = cv2.GaussianBlur(cover, (0, 0), 0.8)[..., None] / 255
    grain = 1 + 0.4 * cv2.GaussianBlur(rng.normal(0, 1, SIZE[:2]), (0, 0), 3)[..., None]
    return np.clip(paper(seed) * (1 - share) + share * grain * colour, 0, 255).astype(np.uint8)


def coin(seed):
    def draw(cover, rng):
        width = rng.uniform(150, 420)
        tilted = ((400, 300), (width, width * rng.uniform(0.7, 1)), rng.uniform(0, 180))
        cv2.ellipse(cover, tilted, 255, -1, cv2.LINE_AA)

    return _laid_on_paper(seed, draw, ((50, 110, 160), (120, 120, 120))[seed % 2])


def card(seed):
    def draw(cover, rng):
        width = rng.uniform(120, 420)
        box = cv2.boxPoints(((400, 300), (width, width * 0.63), rng.uniform(0, 180)))
        cv2.fillPoly(cover, [box.astype(np.int32)], 255)
        cv2.polylines(cover, [box.astype(np.int32)], True, 255, 2 + 8 * (seed % 3), cv2.LINE_AA)

    return _laid_on_paper(seed, draw, ((50, 120, 40), (150, 60, 30))[seed % 2])


def lettering(seed):
    text, size = (("OAK", 8), ("Y", 14), ("leaf", 7), ("Q", 12), ("field notes", 3), ("&", 13))[
        seed % 6
    ]

    def draw(cover, rng):
        cv2.putText(cover, text, (150, 450), cv2.FONT_HERSHEY_SIMPLEX, size, 255, 2 * size)
        cover[:] = cv2.dilate(cover, np.ones((5, 5), np.uint8))

    return _laid_on_paper(seed, draw, ((30, 30, 30), (40, 110, 40))[seed % 2])


def hand(seed):
    """Every other one is cut off at the wrist, as a glove would be."""

    def draw(cover, rng):
        cv2.ellipse(cover, (400, 370), (95, 105), 0, 0, 360, 255, -1)
        cv2.line(cover, (400, 400), (400, 700 if seed % 2 else 500), 255, 115)
        for degrees, length in zip((-75, -25, -5, 15, 38), (195, 260, 280, 262, 215), strict=True):
            angle = np.radians(degrees + rng.normal(0, 3))
            tip = (400 + length * np.sin(angle), 370 - length * np.cos(angle))
            cv2.line(cover, (400 + degrees, 370), np.int32(tip).tolist(), 255, 42)

    return _laid_on_paper(seed, draw, SKIN_TONES[seed % 3])


def noise(seed):
    return np.random.default_rng(seed).integers(0, 256, SIZE, np.uint8)


def wiggles(count):
    """A silhouette whose outline has this many teeth."""
    turn = np.linspace(0, 2 * np.pi, 2 * count, endpoint=False)
    radius = np.where(np.arange(2 * count) % 2, 1400, 600)
    points = 1500 + np.stack((radius * np.cos(turn), radius * np.sin(turn)), axis=1)
    return cv2.fillPoly(np.full((3000, 3000, 3), 255, np.uint8), [points.astype(np.int32)], 0)


def on_a_table(picture, table=(60, 90, 130), degrees=8):
    """The picture as a sheet of paper, lying askew on a table."""
    affine = cv2.getRotationMatrix2D((400, 300), degrees, 0.75)
    return cv2.warpAffine(picture, affine, (800, 600), borderValue=table), affine


def against_the_light(specimen, seed=0):
    """As on a light table: all but black, on white."""
    dark = np.where(specimen.picture.min(axis=2, keepdims=True) < 150, specimen.picture * 0.12, 250)
    noisy = cv2.GaussianBlur(dark, (0, 0), 0.8) + np.random.default_rng(seed).normal(
        0, 1.5, dark.shape
    )
    return np.clip(noisy, 0, 255).astype(np.uint8)
