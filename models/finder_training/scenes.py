"""Training scenes: real pictures framed anew, and scenes composed of their parts."""

from collections.abc import Callable

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Picture
from leafkey.vision.masks import as_mask
from models.finder_training import grounds
from models.finder_training.canvas import (
    Canvas,
    Example,
    Kind,
    Light,
    blend,
    blurred,
    dimmed,
    flat,
    lit,
)
from models.finder_training.chance import Chance
from models.finder_training.leaves import narrowed, restyled, sprite_of
from models.finder_training.photos import Photo, Photos
from models.finder_training.props import any_prop, drawn_hand
from models.finder_training.shoots import pinnate, upright_if_simple

_PIXELS = 256 * 200
Shape = tuple[int, int]


class Composer:
    """Makes any number of examples, each decided by its seed."""

    def __init__(self, photos: Photos) -> None:
        self._photos = photos
        self._leaves = [
            [sprite_of(photo) for photo in group]
            for group in (photos.scans, photos.snapshots, photos.natural)
        ]
        self._simple = [leaf for leaf in map(upright_if_simple, self._leaves[0][::2]) if leaf]
        self._leaves += [
            [pinnate(leaf, Chance(number)) for number, leaf in enumerate(self._simple[::2])],
            [narrowed(leaf, 0.15 + 0.05 * (at % 6)) for at, leaf in enumerate(self._simple)],
        ]
        self._foliage = photos.foliage + photos.on_the_tree
        self._hands = [sprite_of(photo) for photo in photos.hands]
        self._objects = [sprite_of(photo) for photo in photos.lone_objects]
        self._shares: dict[Callable[[Shape, Chance], Canvas], float] = {
            self._on_paper: 0.18,
            self._sheet_of_leaves: 0.09,
            self._in_sun: 0.08,
            self._on_a_card: 0.16,
            self._outdoors: 0.1,
            self._plain_photo: 0.1,
            self._natural_photo: 0.07,
            self._no_leaf_photo: 0.15,
            self._foliage_photo: 0.035,
            self._silhouette: 0.035,
        }

    def example(self, *seed: int) -> Example:
        """One scene, of a kind drawn by the shares."""
        rng = Chance(*seed)
        aspect = rng.choice([4 / 3, rng.uniform(1, 1.9)])
        shape = round((_PIXELS / aspect) ** 0.5), round((_PIXELS * aspect) ** 0.5)
        shares = np.array(list(self._shares.values()))
        compose = list(self._shares)[rng.choice(len(shares), p=shares / shares.sum())]
        canvas = compose(shape, rng)
        if compose != self._silhouette:
            canvas.picture = _photographed(canvas.picture, rng)
        if len(canvas.leaves) == 1 and rng.odds(0.6 if compose == self._silhouette else 0.4):
            canvas.close_in(rng)
        return canvas.example()

    def _on_paper(self, shape: Shape, rng: Chance) -> Canvas:
        canvas = Canvas(grounds.paper(shape, rng), any_light(rng))
        self._furnish(canvas, np.array(shape[::-1]) / 2, np.array(shape[::-1]), rng)
        return canvas

    def _sheet_of_leaves(self, shape: Shape, rng: Chance) -> Canvas:
        """Leaves as a herbarium or a scanner holds them: large, and close together."""
        canvas, frame = Canvas(grounds.paper(shape, rng)), np.array(shape[::-1])
        self._lay_leaves(canvas, frame / 2, 1.12 * frame, rng.pick((2, 2, 3, 4, 6, 9)), rng)
        if rng.odds(0.3):
            self._lay_props(canvas, rng)
        return canvas

    def _in_sun(self, shape: Shape, rng: Chance) -> Canvas:
        """Exposed for the leaf, so that the paper is dull and the shadow all but black."""
        ground = flat(shape, rng.near((140, 135, 145), 0.12))
        ground = lit(ground, 1 + rng.uniform(0.01, 0.12) * rng.clouds(shape, rng.uniform(70, 160)))
        canvas, frame = Canvas(ground, any_light(rng, sunny=True)), np.array(shape[::-1])
        self._lay_leaf(canvas, frame / 2, frame, rng.uniform(0.7, 1.2), rng, weathered=True)
        return canvas

    def _on_a_card(self, shape: Shape, rng: Chance) -> Canvas:
        canvas = self._surroundings(shape, rng, sharp_foliage=True)
        corners = grounds.card_corners(shape, rng)
        card = cv2.fillPoly(np.zeros(shape, np.uint8), [corners.astype(np.int32)], (255,), 16)
        cover = card / np.float32(255)
        if rng.odds(0.25):
            picture, leaf = rng.pick(rng.pick((self._photos.scans, self._photos.snapshots)))
            layer = np.dstack((picture, leaf))
            layer = cv2.transpose(layer) if len(layer) > layer.shape[1] else layer
            frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * layer.shape[1::-1]
            warp = cv2.getPerspectiveTransform(frame.astype(np.float32), corners)
            layer = cv2.warpPerspective(layer, warp, shape[::-1], borderMode=cv2.BORDER_REPLICATE)
            canvas.lay(layer[..., :3].copy(), cover, Kind.OTHER, rng)
            canvas.leaves.append(cover * layer[..., 3] / 255)
        else:
            canvas.lay(grounds.paper(shape, rng), cover, Kind.OTHER, rng)
            canvas.light = any_light(rng)
            self._furnish(canvas, corners.mean(axis=0), np.ptp(corners, axis=0) * 0.92, rng)
        if rng.odds(0.35):
            side = rng.integers(4)
            grip = corners[side] + rng.random() * (corners[side - 1] - corners[side])
            self._reach(canvas, grip + 0.15 * (corners.mean(axis=0) - grip), rng)
        return canvas

    def _outdoors(self, shape: Shape, rng: Chance) -> Canvas:
        canvas = self._surroundings(shape, rng, sharp_foliage=False)
        frame = np.array(shape[::-1])
        if not canvas.foliage.any():
            canvas.light = any_light(rng)
        if rng.odds(0.15):
            self._reach(canvas, frame * rng.uniform(0.3, 0.7, 2), rng)
        if rng.odds(0.88):
            self._lay_leaf(canvas, frame / 2, frame, rng.uniform(0.35, 1.05), rng)
        if rng.odds(0.15):
            self._hold(canvas, rng)
        return canvas

    def _plain_photo(self, shape: Shape, rng: Chance) -> Canvas:
        group = self._photos.scans if rng.odds(0.55) else self._photos.snapshots
        canvas = reframed(rng.pick(group), shape, rng)
        if rng.odds(0.2):
            self._lay_props(canvas, rng)
        return canvas

    def _natural_photo(self, shape: Shape, rng: Chance) -> Canvas:
        return reframed(rng.pick(self._photos.natural), shape, rng)

    def _no_leaf_photo(self, shape: Shape, rng: Chance) -> Canvas:
        if rng.odds(0.1):
            canvas = reframed(rng.pick(self._photos.hands), shape, rng)
            canvas.hand = canvas.leaves.pop()
            return canvas
        picture = rng.pick(self._photos.objects)
        if rng.odds(0.4):
            picture = np.ascontiguousarray(picture[..., rng.permutation(3)])
        view = grounds.any_view(picture, shape, rng.log_uniform(0.55, 1.3), rng)
        if rng.odds(0.3):
            # Squaring makes a pale object as dark and as vivid as a leaf.
            view = cv2.multiply(view, view, scale=1 / 215)
        return Canvas(view)

    def _foliage_photo(self, shape: Shape, rng: Chance) -> Canvas:
        picture = rng.pick(rng.pick((self._photos.foliage, self._photos.on_the_tree)))
        if rng.odds(0.2):
            # Green becomes an autumn's yellow, red or brown.
            picture = cv2.transform(
                picture,
                np.array([(0.8, 0, 0), (0, rng.uniform(0.5, 1), 0), (0, rng.uniform(0.6, 1), 0.4)]),
            )
        zoom = rng.uniform(0.95, 1.7) * max(shape) / max(picture.shape)
        canvas = Canvas(grounds.any_view(picture, shape, zoom, rng))
        canvas.foliage += 1
        canvas.leaves_known = False
        if rng.odds(0.15):
            self._reach(canvas, np.array(shape[::-1]) * rng.uniform(0.2, 0.8, 2), rng)
        return canvas

    def _silhouette(self, shape: Shape, rng: Chance) -> Canvas:
        """A mask of either polarity, or a leaf on a light table."""
        dark, light = (0, 255) if rng.odds(0.6) else (rng.uniform(0, 45), rng.uniform(190, 255))
        ink, ground = (dark, light) if rng.odds(0.5) else (light, dark)
        canvas, frame = Canvas(flat(shape, np.full(3, ground))), np.array(shape[::-1])
        self._lay_leaf(canvas, frame / 2, frame, rng.uniform(0.4, 1.1), rng)
        canvas.picture = blend(flat(shape, np.full(3, ground)), np.full(3, ink), canvas.leaves[0])
        return canvas

    def _surroundings(self, shape: Shape, rng: Chance, sharp_foliage: bool) -> Canvas:
        if not rng.odds(0.4):
            return Canvas(grounds.texture(self._photos, shape, rng))
        # Large, sharp leaves right behind a leaf would leave it open which one is meant.
        zoom, blur = rng.log_uniform(0.6, 2), rng.uniform(0 if sharp_foliage else 1.5, 5)
        if rng.odds(0.5):
            zoom, blur = (zoom, 0) if sharp_foliage else (rng.uniform(0.25, 0.5), rng.uniform(0, 1))
        picture = grounds.any_view(rng.pick(self._foliage), shape, zoom, rng)
        canvas = Canvas(blurred(picture, blur))
        canvas.foliage += 1
        return canvas

    def _furnish(self, canvas: Canvas, centre: Floats, room: Floats, rng: Chance) -> None:
        """No leaf, one or several on a sheet, with whatever else lies there."""
        count = int(rng.choice([0, 1, 2, 3, 5, 8], p=[0.14, 0.68, 0.09, 0.04, 0.03, 0.02]))
        if count == 1:
            size = rng.uniform(0.6, 1.12) if rng.odds(0.55) else rng.log_uniform(0.1, 0.7)
            self._lay_leaf(canvas, centre, room, size, rng)
        elif count:
            self._lay_leaves(canvas, centre, room, count, rng)
        if rng.odds(0.4 if count else 0.8):
            self._lay_props(canvas, rng)
        if rng.odds(0.15 if count else 0.35):
            self._hold(canvas, rng)

    def _any_leaf(self, rng: Chance) -> Photo:
        return rng.pick(self._leaves[rng.choice(5, p=[0.53, 0.25, 0.09, 0.08, 0.05])])

    def _lay_leaf(
        self,
        canvas: Canvas,
        centre: Floats,
        room: Floats,
        size: float,
        rng: Chance,
        weathered: bool = False,
    ) -> None:
        length = size * float(room.min()) * rng.uniform(1, 1.2)
        place = centre + rng.uniform(-0.5, 0.5, 2) * np.maximum(room - 0.75 * length, 0)
        place = centre + (place - centre) * rng.choice([0.4, 1])
        sprite = restyled(self._any_leaf(rng), length, rng, weathered)
        degrees = rng.uniform(0, 360) if rng.odds(0.7) else 90 * int(rng.integers(4))
        canvas.lay(*canvas.placed(sprite, place.tolist(), length, degrees), Kind.LEAF, rng)

    def _lay_leaves(
        self, canvas: Canvas, centre: Floats, room: Floats, count: int, rng: Chance
    ) -> None:
        """Leaves of one tree side by side are the hardest to tell from leaflets."""
        alike, in_rows, may_overlap = rng.odds(0.5), rng.odds(0.5), rng.odds(0.3)
        usual = float(room.min()) * rng.uniform(0.65, 1.45) / count**0.4
        sprite, degrees = restyled(self._any_leaf(rng), usual, rng), 90.0 * rng.integers(4)
        taken: Floats = np.zeros(canvas.shape, np.float32)
        for _ in range(count):
            sprite = sprite if alike else restyled(self._any_leaf(rng), usual, rng)
            length = usual * rng.log_uniform(0.6, 1.15)
            for _ in range(7):
                place = centre + rng.uniform(-0.5, 0.5, 2) * np.maximum(room - 0.6 * length, 0)
                turn = degrees + rng.normal(0, 8) if in_rows else rng.uniform(0, 360)
                colours, cover = canvas.placed(sprite, place.tolist(), length, turn)
                if np.vdot(cover, taken) <= (0.25 if may_overlap else 0.002) * cover.sum():
                    colours = cv2.transform(colours, np.diag(rng.near((100, 100, 100), 0.05) / 100))
                    canvas.lay(colours, cover, Kind.LEAF, rng)
                    taken = np.maximum(taken, cover)
                    break
                length *= 0.93

    def _lay_props(self, canvas: Canvas, rng: Chance) -> None:
        leaves = np.sum([np.zeros(canvas.shape, np.float32), *canvas.leaves], axis=0)
        for _ in range(rng.integers(1, 5)):
            real = rng.odds(0.25)
            prop = rng.pick(self._objects) if real else any_prop(self._photos.objects, rng)
            slenderness = max(prop.cover.shape) / min(prop.cover.shape)
            length = min(canvas.shape) * rng.log_uniform(0.06, 0.75) * slenderness**0.5
            place = rng.uniform(0, 1, 2) if canvas.leaves else rng.uniform(0.15, 0.85, 2)
            degrees = rng.uniform(0, 360) if rng.odds(0.5) else 90 * int(rng.integers(4))
            place = place * canvas.shape[::-1]
            colours, cover = canvas.placed(prop, place.tolist(), length, degrees)
            if np.vdot(cover, leaves) <= 0.02 * leaves.sum():
                canvas.lay(colours, cover, Kind.OTHER, rng)

    def _hold(self, canvas: Canvas, rng: Chance) -> None:
        """A hand at the end of a leaf, or anywhere if there is none."""
        tip = np.array(canvas.shape[::-1]) * rng.uniform(0.15, 0.85, 2)
        if canvas.leaves and (points := np.argwhere(canvas.leaves[-1] > 0.5)[:, ::-1]).size:
            farthest = points[np.argmax(np.hypot(*(points - points.mean(axis=0)).T))]
            tip = farthest + rng.uniform(0, 1) ** 2 * (points.mean(axis=0) - farthest)
        self._reach(canvas, tip, rng)

    def _reach(self, canvas: Canvas, tip: Floats, rng: Chance) -> None:
        if rng.odds(0.55):
            colours, cover, skin = drawn_hand(canvas.shape, tip, rng)
            canvas.lay(colours, cover / np.float32(255), Kind.OTHER, rng)
            canvas.hand = np.maximum(canvas.hand, skin / np.float32(255))
            return
        outward = complex(*(tip - np.array(canvas.shape[::-1]) / 2 + rng.normal(0, 12, 2)))
        length = min(canvas.shape) * rng.log_uniform(0.6, 1.8)
        middle = complex(*tip) + 0.45 * length * outward / abs(outward)
        degrees = 90 - float(np.degrees(np.angle(outward)))
        colours, cover = canvas.placed(
            rng.pick(self._hands), (middle.real, middle.imag), length, degrees
        )
        tone = np.diag(rng.near((90, 95, 110), 0.04) / 100 * rng.uniform(0.5, 1.3))
        canvas.lay(cv2.transform(colours, tone), cover, Kind.HAND, rng)


def reframed(photo: Photo, shape: Shape, rng: Chance) -> Canvas:
    """A real picture as it is, or turned and cropped about its leaf."""
    layer = np.dstack(photo)
    if rng.odds(0.35):
        layer = cv2.transpose(layer) if len(layer) > layer.shape[1] else layer
        layer = cv2.resize(layer, shape[::-1])
    else:
        left, top, across, down = cv2.boundingRect(as_mask(photo.cover > 127))
        centre = np.array([left + across / 2, top + down / 2]) + rng.normal(0, 6, 2)
        zoom = rng.uniform(0.55, 1.15) * shape[0] / max(across, down)
        affine = cv2.getRotationMatrix2D(centre.tolist(), rng.uniform(0, 360), min(zoom, 3))
        affine[:, 2] += np.array(shape[::-1]) / 2 - centre
        ground = np.median(layer[::4, ::4][layer[::4, ::4, 3] == 0], axis=0)
        layer = cv2.warpAffine(layer, affine, shape[::-1], borderValue=ground.tolist())
    canvas = Canvas(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
    canvas.leaves.append(layer[..., 3] / np.float32(255))
    return canvas


def any_light(rng: Chance, sunny: bool = False) -> Light | None:
    """A scanner's, an overcast sky's, or the sun's."""
    if not sunny and rng.odds(0.2):
        return None
    sunny = sunny or rng.odds(0.4)
    throw = (rng.uniform(0.02, 0.14) if sunny else rng.uniform(0.01, 0.05)) * np.exp(
        2j * np.pi * rng.random()
    )
    through = (rng.log_uniform(0.06, 0.55) if sunny else rng.uniform(0.45, 0.9)) * np.exp(
        rng.normal(0.05, 0.1) * np.array([1, 0, -0.5])
        - rng.uniform(0, 0.2 * sunny) * np.array([0, 1, 0])
    )
    softness = rng.uniform(0, 1.3) if sunny else rng.uniform(1, 6)
    return Light((throw.real, throw.imag), softness, 1 - through)


def _photographed(picture: Picture, rng: Chance) -> Picture:
    """The picture with dappled shade, glare, uneven light and soft focus."""
    shape = picture.shape[:2]
    if rng.odds(0.22):
        shade = rng.patches(
            shape, rng.log_uniform(1, 9), rng.uniform(-0.7, 0.7), rng.log_uniform(1, 25)
        )
        picture = dimmed(
            picture, shade, rng.uniform(0.12, 0.62) * np.array([rng.uniform(0.75, 1), 1, 1])
        )
    if rng.odds(0.08):
        glare = rng.patches(
            shape, rng.log_uniform(1.5, 8), rng.uniform(0, 1.3), rng.log_uniform(1, 15)
        )
        picture = blend(picture, np.full(3, 255), glare * np.float32(rng.uniform(0.1, 0.4)))
    if rng.odds(0.6):
        picture = lit(
            picture, np.exp(rng.uniform(0, 0.16) * rng.clouds(shape, 2), dtype=np.float32)
        )
    return cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 2.5)) if rng.odds(0.15) else picture
