"""From the leaf's cells to its edge at full detail, teeth and stalks included."""

import cv2
import numpy as np

from leafkey.arrays import Floats, Mask, Picture
from leafkey.vision.ground import opponent_colours
from leafkey.vision.matte import CELL, Matte, refine, working_size
from leafkey.vision.natural.masks import as_mask, disc, rim, solidity
from leafkey.vision.natural.region import Region
from leafkey.vision.natural.scene import HUE_EMPHASIS
from leafkey.vision.natural.stalks import Line, find_petiole, join_leaflets
from leafkey.vision.resizing import shrink

_PLAINLY_GROUND = -2.0
_UNDIVIDED = 0.85
_STALK_WIDTH = 3


def natural_matte(picture: Picture, region: Region) -> Matte:
    x, y, across, down = cv2.boundingRect(region.mask)
    petiole_room = 3 + max(across, down) // 6
    pitch = np.divide(picture.shape[1::-1], region.mask.shape[::-1])
    left, top = (np.maximum(np.subtract((x, y), petiole_room), 0) * pitch).astype(int).tolist()
    right, bottom = np.ceil(np.add((x + across, y + down), petiole_room) * pitch).astype(int)
    crop, zoom = working_size(picture[top:bottom, left:right])
    size = (crop.shape[1] // CELL, crop.shape[0] // CELL)

    step = CELL / pitch / zoom
    to_region = np.column_stack([np.diag(step), (left, top) / pitch + step / 2 - 0.5])
    share, odds = (
        cv2.warpAffine(
            each,
            to_region,
            size,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        for each in (region.mask, region.odds)
    )
    leaf = as_mask(share > 127)
    cover = _cover(crop, leaf, odds) if leaf.any() else np.zeros(crop.shape[:2], np.uint8)
    return Matte(cover, (left, top), zoom)


def _cover(crop: Picture, leaf: Mask, odds: Floats) -> Mask:
    leaf = _without_blemishes(leaf, odds)
    evened = _whitened(crop, leaf)
    cover = refine(evened, shrink(evened, leaf.shape[::-1]), leaf, np.zeros_like(leaf))
    # Grit that touches the edge would be read as teeth.
    for operation in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN):
        cover = cv2.morphologyEx(cover, operation, disc(3))
    cover = cv2.GaussianBlur(cover, (0, 0), 0.8)

    colours = cv2.transform(opponent_colours(shrink(crop, leaf.shape[::-1])), HUE_EMPHASIS)
    for stalk in (*join_leaflets(colours, leaf), find_petiole(colours, leaf)):
        if stalk:
            _draw(cover, stalk)
    return cover


def _without_blemishes(leaf: Mask, odds: Floats) -> Mask:
    """Fill each hole but those that show plain ground between lobes: it is a gloss or a spot."""
    count, labels = cv2.connectedComponents(~leaf, connectivity=4)
    holes = labels.astype(np.intp)
    filled: Mask = np.bincount(holes.ravel(), odds.ravel() - _PLAINLY_GROUND, count) > 0
    filled |= solidity(leaf) > _UNDIVIDED
    filled[holes[rim(leaf.shape, 1) > 0]] = False
    return leaf | as_mask(filled[holes])


def _whitened(crop: Picture, leaf: Mask) -> Picture:
    """The crop in colours that play down whatever varies within the leaf or within the ground.

    On asphalt that is lightness, so the edge is then placed by hue, and grit and shadows fade.
    """
    pixels = crop[1::CELL, 1::CELL]
    inside = pixels[cv2.erode(leaf, disc(3)) > cv2.erode(leaf, disc(9))]
    outside = pixels[cv2.dilate(leaf, disc(11)) > cv2.dilate(leaf, disc(3))]
    if min(len(inside), len(outside)) < 8:
        return crop
    variances, axes = np.linalg.eigh((np.cov(inside.T) + np.cov(outside.T)) / 2)
    mixing = 20 * (axes / np.sqrt(variances + 0.02 * variances.sum() + 9)).T
    # Leave room in a byte for both sides and their scatter.
    blade, ground = inside.mean(axis=0), outside.mean(axis=0)
    mixing /= max(1, np.abs(mixing @ (blade - ground)).max() / 130)
    return cv2.transform(crop, np.column_stack([mixing, 128 - mixing @ (blade + ground) / 2]))


def _draw(cover: Mask, stalk: Line) -> None:
    """A cell longer at each end, to be sure of meeting the blade."""
    onward = np.exp(1j * np.angle(stalk[1] - stalk[0]))
    ends = (np.array(stalk) + (-onward, onward) + 0.5 + 0.5j) * CELL
    start, end = ((int(point.real), int(point.imag)) for point in ends)
    cv2.line(cover, start, end, (255,), _STALK_WIDTH, cv2.LINE_AA)
