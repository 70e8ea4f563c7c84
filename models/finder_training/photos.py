"""The real pictures that the finder trains on, with model-labelled masks, and those it never sees.

Every picture behind a figure in the manual is held out.
"""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from leafkey.core.arrays import Mask, Picture
from leafkey.learning.dataset import read_table
from leafkey.vision.descriptors.cache import cache_folder
from leafkey.vision.masks import as_mask, border_of, grown, square
from leafkey.vision.picture import read_picture
from leafkey.vision.resizing import at_most, shrink
from leafkey.vision.segmentation.ground import fit_ground, leaf_and_stalks, opponent_colours
from leafkey.vision.segmentation.matte import CELL, refine

HELD_OUT_FOLD = "0"
"""The fold of plantleaves' photographs that is held out. Its plain folds all are."""
HELD_OUT_GROUNDS = ("forrest_ground_01", "wood_floor_deck")
_BOXES = Path(__file__).with_name("photographs.csv")
_SIDE = 320
_ROUGHEST_PLAIN_GROUND = 0.03


class Photo(NamedTuple):
    """A picture of one thing."""

    picture: Picture
    cover: Mask
    """How much of each pixel is that thing, from 0 to 255."""


@dataclass(frozen=True)
class Photos:
    scans: list[Photo]
    """Well-lit leaves on plain grounds."""
    snapshots: list[Photo]
    """Small phone photos of leaves on paper, most of them dim."""
    natural: list[Photo]
    """Leaves on natural grounds."""
    hands: list[Photo]
    lone_objects: list[Photo]
    objects: list[Picture]
    foliage: list[Picture]
    on_the_tree: list[Picture]
    """Phone photos of a few leaves where they grow."""
    textures: list[Picture]
    sunlit: list[Photo]
    """Crumpled and diseased leaves with hard shadows, under their authors' masks."""


def not_leaves(data: Path, kind: str, held_out: bool) -> list[Path]:
    """Every third of the `objects` or `hands` is held out."""
    paths = sorted((data / "not-leaves" / kind).glob("*.jpg"))
    return [path for at, path in enumerate(paths) if (at % 3 == 0) == held_out]


def on_the_tree(data: Path, held_out: bool) -> list[Path]:
    """The last third of each genus is held out, since near numbers may show one tree."""
    rows = read_table(data / "on-the-tree" / "index.csv", ["path", "species"])
    paths = []
    for _, genus in groupby(rows, lambda row: row["species"]):
        named = [data / "on-the-tree" / row["path"] for row in genus]
        split = 2 * len(named) // 3
        paths += named[split:] if held_out else named[:split]
    return paths


def sunlit(data: Path, held_out: bool) -> list[tuple[Path, Path]]:
    """The pictures and masks of `sunlit`. Every other one is held out."""
    folder = data / "sunlit"
    rows = read_table(folder / "index.csv", ["path", "mask"])[held_out::2]
    return [(folder / row["path"], folder / row["mask"]) for row in rows]


def read_photos(data: Path) -> Photos:
    """All that the finder may train on, from the folder of labelled sets."""

    def listed(name: str, **wanted: set[str]) -> Iterator[Path]:
        for row in read_table(data / name / "index.csv", ["path"]):
            if all(row[column] in values for column, values in wanted.items()):
                yield data / name / row["path"]

    scans = [
        *listed("plantleaves", type={"scan", "pseudoscan"}, fold={""}),
        *list(listed("swedish"))[::2],
        *listed("more-trees", species={"Liquidambar styraciflua"}),
        *listed("leafsnap-more", view={"field"}),
    ]
    foliage = listed("plantleaves", content={"foliage"}, fold={"", "0", "1", "2"} - {HELD_OUT_FOLD})
    objects = not_leaves(data, "objects", held_out=False)
    textures = sorted((data / "backgrounds").glob("*.jpg"))
    return Photos(
        scans=_on_plain_grounds(scans),
        snapshots=_on_plain_grounds(listed("leafsnap-small")),
        natural=list(_on_natural_grounds(data / "plantleaves")),
        hands=_on_plain_grounds(not_leaves(data, "hands", held_out=False), skin=True),
        lone_objects=[one for one in _on_plain_grounds(objects) if not border_of(one.cover).any()],
        objects=[at_most(read_picture(path), _SIDE) for path in objects],
        foliage=[read_picture(path) for path in foliage],
        on_the_tree=[at_most(read_picture(path), _SIDE) for path in on_the_tree(data, False)],
        textures=[read_picture(path) for path in textures if path.stem not in HELD_OUT_GROUNDS],
        sunlit=[
            Photo(read_picture(picture), read_picture(mask)[..., 0].copy())
            for picture, mask in sunlit(data, held_out=False)
        ],
    )


def _on_plain_grounds(paths: Iterable[Path], skin: bool = False) -> list[Photo]:
    photos = ((_hand if skin else cut_out)(read_picture(path)) for path in paths)
    return [Photo(*(at_most(part, _SIDE) for part in photo)) for photo in photos if photo]


def cut_out(picture: Picture, side: int = 480) -> Photo | None:
    """The largest thing on a plain ground, found by contrast alone. None if that is in doubt."""
    zoom = side / 2 / max(picture.shape[:2])
    columns, rows = (round(length * zoom) for length in picture.shape[1::-1])
    picture = shrink(picture, (2 * columns, 2 * rows))
    cells = shrink(picture, (columns, rows))
    colours = opponent_colours(cells)
    margin = np.full((rows, columns), 255, np.uint8)
    margin[rows // 20 + 1 : -rows // 20, columns // 20 + 1 : -columns // 20] = 0
    ground = fit_ground(colours, margin)
    if ground is None or ground.roughness > _ROUGHEST_PLAIN_GROUND:
        return None
    levels = cv2.convertScaleAbs(ground.contrast(colours, ~margin), alpha=16)
    _, strong = cv2.threshold(levels, 0, 255, cv2.THRESH_OTSU)
    contrast = ground.contrast(colours, strong)
    found = as_mask(contrast > 1)
    main: Mask = _largest(grown(found, 7)) & found
    if cv2.countNonZero(main) <= 0.9 * cv2.countNonZero(found) or border_of(main).mean() > 8:
        return None
    leaf, stalks = leaf_and_stalks(contrast, main, may_be_hole=np.ones(main.shape, bool))
    # The matte needs CELL pixels to a cell, and these cells have only two.
    enlarged = cv2.resize(picture, (CELL * columns, CELL * rows))
    return Photo(picture, shrink(refine(enlarged, cells, leaf, stalks), (2 * columns, 2 * rows)))


def _hand(picture: Picture) -> Photo:
    """Skin is redder than the wall behind it, however dark the corners are."""
    blue, _, red = cv2.split(cv2.resize(picture, None, fx=2, fy=2))
    _, skin = cv2.threshold(cv2.subtract(red, blue), 0, 255, cv2.THRESH_OTSU)
    skin = _largest(cv2.morphologyEx(skin, cv2.MORPH_CLOSE, square(3)))
    return Photo(cv2.resize(picture, skin.shape[::-1]), cv2.blur(skin, (3, 3)))


def _on_natural_grounds(folder: Path) -> Iterator[Photo]:
    """Each row of photographs.csv is a model-labelled box, in hundredths of the picture."""
    edges = ["left", "top", "right", "bottom"]
    for row in read_table(_BOXES, ["path", *edges]):
        picture = read_picture(folder / row["path"])
        box = [int(row[edge]) * picture.shape[1 - at % 2] / 100 for at, edge in enumerate(edges)]
        key = hashlib.sha256(picture.tobytes() + repr(box).encode()).hexdigest()[:32]
        path = cache_folder() / "masks" / f"{key}.png"
        if not path.exists():
            from models.finder_training.sam import mask_in_box

            path.parent.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(path), mask_in_box(picture, box))
        yield Photo(at_most(picture, 400), at_most(read_picture(path)[..., 0].copy(), 400))


def _largest(mask: Mask) -> Mask:
    _, labels = cv2.connectedComponents(mask)
    sizes = np.bincount(labels.ravel().astype(np.intp), minlength=2)
    return as_mask(labels == 1 + sizes[1:].argmax())
