"""Real leaves laid on real grounds, with shadows, and the same grounds left bare."""

from dataclasses import dataclass

import cv2
import numpy as np

from leafkey import read_picture
from leafkey.dataset import read_dataset
from leafkey.vision.segment import find_leaf

WIDTH, HEIGHT = 800, 600
SKINS = ((150, 170, 225), (120, 150, 205), (85, 120, 175), (55, 75, 115))


@dataclass(frozen=True)
class Scene:
    ground: str
    picture: np.ndarray
    blade: np.ndarray


SOIL, ASPHALT, GRASS = (70, 100, 135), (120, 120, 120), (55, 140, 110)


def gritty(colour):
    rng = np.random.default_rng(0)
    grit = sum(
        cv2.resize(rng.normal(0, 0.22, (600 // size, 800 // size)), (800, 600)) for size in (2, 8)
    )
    return np.clip(np.exp(grit)[..., None] * colour, 0, 255).astype(np.uint8)


def read_grounds(data):
    return {path.stem: read_picture(path) for path in sorted((data / "backgrounds").glob("*.jpg"))}


def bare_ground(texture, rng):
    """A crop at 0.8 to 3 times the texture's scale, under light that falls off to one side."""
    texture = np.rot90(texture, rng.integers(4))
    across = int(texture.shape[1] * rng.uniform(0.26, 1))
    down = across * HEIGHT // WIDTH
    x, y = rng.integers(texture.shape[1] - across + 1), rng.integers(texture.shape[0] - down + 1)
    crop = np.ascontiguousarray(texture[y : y + down, x : x + across])
    crop = cv2.resize(crop, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    light = cv2.resize(rng.uniform(0.85, 1.15, (2, 2)).astype(np.float32), (WIDTH, HEIGHT))
    return crop * light[..., None]


def with_hand(ground, rng):
    """A drawn open hand, since there is no photograph of one, reaching in from the bottom."""
    hand = np.zeros((HEIGHT, WIDTH), np.uint8)
    size = rng.uniform(0.65, 1.5)
    palm = np.array([WIDTH / 2, HEIGHT * 0.6]) + rng.uniform(-30, 30, 2)
    limbs = [(180, 900, 170), (-75, 230, 62), (-27, 300, 56), (-6, 325, 58), (14, 305, 56)]
    lean = rng.uniform(-25, 25)
    for degrees, length, width in [*limbs, (35, 255, 50)]:
        angle = np.radians(degrees + lean)
        tip = palm + size * length * np.array([np.sin(angle), -np.cos(angle)])
        cv2.line(hand, palm.astype(int).tolist(), tip.astype(int).tolist(), 255, int(size * width))
    cv2.circle(hand, palm.astype(int).tolist(), int(size * 140), 255, -1)
    rounding = 0.7 + 0.3 * np.minimum(cv2.distanceTransform(hand, cv2.DIST_L2, 3) / 25, 1)
    blotches = cv2.resize(rng.normal(1, 0.025, (15, 20, 3)).astype(np.float32), (WIDTH, HEIGHT))
    skin = np.float32(SKINS[rng.integers(len(SKINS))]) * blotches * rounding[..., None]
    return _lay(skin, cv2.GaussianBlur(hand, (0, 0), 1) / np.float32(255), ground, rng)


def photograph(scene):
    pixels = np.clip(cv2.GaussianBlur(scene, (0, 0), 0.6), 0, 255).astype(np.uint8)
    return cv2.imdecode(cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, 88))[1], 1)


def bare_scenes(data, count, hand=False, seed=0):
    textures = list(read_grounds(data).values())
    for number in range(count):
        rng = np.random.default_rng((seed, number))
        ground = bare_ground(textures[number % len(textures)], rng)
        yield photograph(with_hand(ground, rng) if hand else ground)


def composites(data, count, hand=False, seed=0):
    """Scans of every leaf form, each on the next ground. The truth is the scan's own blade."""
    grounds = list(read_grounds(data).items())
    scans = [one for one in read_dataset(data / "plantleaves").samples if one.kind == "scan"]
    for number, at in enumerate(np.random.default_rng(seed).permutation(len(scans))[:count]):
        rng = np.random.default_rng((seed, number))
        name, texture = grounds[number % len(grounds)]
        ground = bare_ground(texture, rng)
        leaf = find_leaf(read_picture(scans[at].path))
        picture, blade = _composite(leaf, with_hand(ground, rng) if hand else ground, rng)
        yield Scene(name, picture, blade)


def overlap(one, other):
    return np.count_nonzero(one & other) / np.count_nonzero(one | other)


def _composite(leaf, ground, rng):
    """At any angle, 45 to 90% of the frame's height long, and up to 15% of it off centre."""
    blade = leaf.mask()
    whole = blade.copy()
    if len(leaf.petiole):
        cv2.fillPoly(whole, [np.rint(leaf.petiole).astype(np.int32)], 255)
    # The scan's outermost pixels are part paper, and would draw a telltale white line.
    inner = cv2.erode(whole, np.ones((3, 3), np.uint8))
    weight = cv2.blur(inner.astype(np.float32), (5, 5))[..., None]
    spread = cv2.blur(leaf.picture * inner[..., None].astype(np.float32), (5, 5)) / (weight + 1e-3)
    colours = np.where((inner[..., None] == 0) & (weight > 1), spread, leaf.picture)

    centre, radius = cv2.minEnclosingCircle(cv2.findNonZero(whole))
    reach = rng.uniform(0.45, 0.9) * HEIGHT / 2
    room = np.minimum(np.array([WIDTH, HEIGHT]) * 0.15, np.array([WIDTH, HEIGHT]) / 2 - reach - 8)
    affine = cv2.getRotationMatrix2D(centre, rng.uniform(0, 360), reach / radius)
    affine[:, 2] += np.array([WIDTH, HEIGHT]) / 2 + rng.uniform(-room, room) - centre
    colours, whole, blade = (
        cv2.warpAffine(each, affine, (WIDTH, HEIGHT)) for each in (colours, whole, blade)
    )
    scene = _lay(colours * rng.uniform(0.85, 1.25), whole / np.float32(255), ground, rng)
    return photograph(scene.astype(np.float32)), blade > 127


def _lay(colours, cover, ground, rng):
    """With a shadow that takes 25 to 55% of the light, up to 16 pixels to one side."""
    shift = np.float32([[1, 0, rng.uniform(-16, 16)], [0, 1, rng.uniform(-16, 16)]])
    shadow = cv2.warpAffine(cover, shift, (WIDTH, HEIGHT))
    shadow = cv2.GaussianBlur(shadow, (0, 0), rng.uniform(1.5, 7)) * rng.uniform(0.25, 0.55)
    return (ground * ((1 - shadow) * (1 - cover))[..., None] + colours * cover[..., None]).astype(
        np.float32
    )
