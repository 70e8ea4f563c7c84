"""Searching a sheet for leaves, one object at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from leafkey.core.arrays import Floats, Mask, Picture, Points
from leafkey.core.errors import PictureError
from leafkey.vision.leaf import Flaw, Leaf
from leafkey.vision.masks import as_mask, disc, grown, square
from leafkey.vision.measuring.clutter import DEBRIS_SHARE, Appearance, are_leaves
from leafkey.vision.measuring.objects import bare_sheet, find_objects, scanner_frame
from leafkey.vision.measuring.plane import Box, projected, zooming
from leafkey.vision.measuring.to_scale import (
    edge_of_view,
    share_within,
    with_room,
)
from leafkey.vision.measuring.touching import separable_leaf
from leafkey.vision.measuring.tracing import trace_object
from leafkey.vision.resizing import at_most, shrink, zoomed

_OVERVIEW_SIDE, _CLOSE_UP_SIDE = 1400, 1600
"""The longer sides, in pixels, at which the objects are found and at which one is traced."""
_SHORTEST_LEAF_MM, _SHORTEST_LEAF_PIXELS = 4, 14
_SHORTEST_LEAF_SHARE = 0.015
"""The shortest leaf where there is no scale, as a share of the picture's longer side."""
_LEAST_REMAINDER = 0.06
"""The share of a leaf's area from which the rest of its object may be another leaf."""
_LEAST_OF_OBJECT = 0.01
_MOST_OBJECTS = 1000


@dataclass(frozen=True, eq=False)
class SheetLeaf:
    """One leaf of a sheet. Its own picture is a close-up with the others painted out."""

    leaf: Leaf
    to_sheet: Floats
    """The 3 x 3 matrix from that close-up's pixels to the sheet's."""
    flags: tuple[str, ...]
    """The codes of docs/measuring.md for what makes its measurements doubtful."""

    @property
    def outline(self) -> Points:
        """The blade's edge on the sheet."""
        return projected(self.leaf.outline, self.to_sheet)

    @property
    def box(self) -> Box:
        """The blade's bounds on the sheet."""
        return Box.around(self.outline)

    def flagged(self, flag: str) -> "SheetLeaf":
        """The leaf with one more flag."""
        return self if flag in self.flags else replace(self, flags=(*self.flags, flag))


class Search:
    """A search of one sheet, which traces each object close up. Masks have the overview's size."""

    def __init__(self, picture: Picture, mm_per_pixel: float | None, unseen: Mask) -> None:
        self.picture, self.mm_per_pixel = picture, mm_per_pixel
        overview = at_most(picture, _OVERVIEW_SIDE)
        self.zoom = len(overview) / len(picture)
        self.to_overview = zooming(*np.divide(overview.shape[:2], picture.shape[:2])[::-1])
        unseen = cv2.resize(unseen, overview.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        objects = find_objects(overview, unseen)
        self.hidden: Mask = unseen | scanner_frame(overview, objects)
        # Closed, since a hairline stalk may break at this size.
        joined = cv2.morphologyEx(objects, cv2.MORPH_CLOSE, square(3))
        self.objects = cv2.subtract(joined, grown(self.hidden, 3))
        self.edge = edge_of_view(self.hidden)
        self.covered: Mask = objects | self.hidden
        self.bare = bare_sheet(overview, self.covered)
        by_share = _SHORTEST_LEAF_SHARE * max(picture.shape[:2])
        shortest = _SHORTEST_LEAF_MM / mm_per_pixel if mm_per_pixel else by_share
        self.shortest = max(shortest, _SHORTEST_LEAF_PIXELS) * self.zoom

    def leaves_and_others(self) -> tuple[list[SheetLeaf], list[Box]]:
        """The leaves, in no order, and the bounds of what else is as large as one."""
        traced: list[tuple[SheetLeaf, Appearance]] = []
        others, largest = [], 0
        for piece in self._pieces(self.objects):
            if (pixels := cv2.countNonZero(piece)) < DEBRIS_SHARE * largest:
                break
            traced += (found := self._traced_in(piece))
            if any(look.is_sure for _one, look in found):
                largest = max(largest, pixels)
            elif not found and not (grown(piece, 5) & self.edge).any():
                corners = projected(_bounds(piece).corners(), np.linalg.inv(self.to_overview))
                others.append(Box.around(corners))
        kept = are_leaves([look for _one, look in traced])
        leaves = [one for (one, _look), is_leaf in zip(traced, kept, strict=True) if is_leaf]
        others += [one.box for one, _look in traced if one not in leaves]
        return self._with_touching_flagged(leaves), others

    def _pieces(self, mask: Mask) -> Iterator[Mask]:
        """The connected parts that are long enough to be leaves, largest first."""
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask)
        long = 1 + np.flatnonzero(np.hypot(boxes[1:, 2], boxes[1:, 3]) >= self.shortest)
        if len(long) > _MOST_OBJECTS:
            raise PictureError(
                f"it shows over {_MOST_OBJECTS:,} things; use a plain sheet, or crop it"
            )
        for label in long[np.argsort(-boxes[long, 4])]:
            yield as_mask(labels == label)

    def _traced_in(self, piece: Mask) -> list[tuple[SheetLeaf, Appearance]]:
        """The leaf that an object may be, or the leaves that touch in it."""
        if (part := separable_leaf(piece)) is not None:
            pieces = (part, *self._pieces(cv2.subtract(piece, part)))
            return [each for one in pieces for each in self._traced_in(one)]
        if not (first := self._trace(piece)):
            return []
        taken, found = self._mask_of(first[0]), [first]
        rest = cv2.morphologyEx(cv2.subtract(piece, grown(taken, 3)), cv2.MORPH_OPEN, disc(5))
        for part in self._pieces(rest):
            if cv2.countNonZero(part) < _LEAST_REMAINDER * cv2.countNonZero(taken):
                break
            # Only a sure leaf, since what the finder leaves beside one is mostly its shadow.
            found += [each for each in self._traced_in(part) if each[1].finder_is_sure]
        return found

    def _trace(self, piece: Mask) -> tuple[SheetLeaf, Appearance] | None:
        close_up, bare, to_sheet = self._close_up(piece)
        how = cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST
        size = close_up.shape[1::-1]
        expected = cv2.warpAffine(piece, (self.to_overview @ to_sheet)[:2], size, None, how)
        if not (leaf := trace_object(close_up, bare, expected)):
            return None
        pitch = float(np.sqrt(np.linalg.det(to_sheet)))
        leaf = replace(leaf, mm_per_pixel=self.mm_per_pixel and self.mm_per_pixel * pitch)
        blade, petiole = (
            share_within(projected(ring, self.to_overview @ to_sheet), self.edge)
            if len(ring)
            else 0
            for ring in (leaf.outline, leaf.petiole)
        )
        look = Appearance.of(leaf, bare, cv2.contourArea(leaf.outline) * pitch**2, blade)
        checks = {
            "cut_off": blade,
            "petiole_cut_off": petiole and not blade,
            "touching": Flaw.SEVERAL in leaf.flaws
            or separable_leaf(piece, surely=False) is not None,
            "doubtful_outline": not (look.finder_is_sure and leaf.on_plain_ground),
            "too_small": Flaw.TOO_SMALL in leaf.flaws,
            "blurred": Flaw.BLURRED in leaf.flaws,
        }
        one = SheetLeaf(leaf, to_sheet, tuple(flag for flag, holds in checks.items() if holds))
        # The finder may prefer something beside the object, or a figure printed on it.
        taken = self._mask_of(one)
        least = max(cv2.countNonZero(taken) / 2, _LEAST_OF_OBJECT * cv2.countNonZero(piece))
        return (one, look) if np.count_nonzero(taken & piece) > least else None

    def _with_touching_flagged(self, leaves: list[SheetLeaf]) -> list[SheetLeaf]:
        coverage = np.zeros_like(self.objects)
        for one in leaves:
            coverage += grown(self._mask_of(one), 3) & 1
        shared = as_mask(coverage > 1)
        if not shared.any():
            return leaves
        return [
            one.flagged("touching") if (grown(self._mask_of(one), 3) & shared).any() else one
            for one in leaves
        ]

    def _close_up(self, piece: Mask) -> tuple[Picture, Picture, Floats]:
        """An object alone on the bare sheet, that sheet, and the matrix to the picture's pixels."""
        corners = projected(with_room(_bounds(piece)).corners(), np.linalg.inv(self.to_overview))
        left, top, right, bottom = map(round, Box.around(corners))
        size = (right - left, bottom - top)
        size = zoomed(size, min(1, _CLOSE_UP_SIDE / max(size)))
        height, width = self.picture.shape[:2]
        part = self.picture[max(top, 0) : bottom, max(left, 0) : right]
        beyond = np.maximum([(-top, bottom - height), (-left, right - width), (0, 0)], 0)
        close_up = shrink(np.pad(part, beyond, "edge"), size)
        to_sheet = zooming((right - left) / size[0], (bottom - top) / size[1])
        to_sheet[:2, 2] += left, top

        to_overview, how = (
            (self.to_overview @ to_sheet)[:2],
            cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR,
        )
        bare = cv2.warpAffine(self.bare, to_overview, size, None, how, cv2.BORDER_REPLICATE)
        others = cv2.subtract(grown(cv2.subtract(self.covered, piece), 5), grown(piece, 3))
        others = cv2.warpAffine(
            cv2.max(others, self.hidden), to_overview, size, None, how, borderValue=(255,)
        )
        return cv2.copyTo(bare, as_mask(others > 127), close_up), bare, to_sheet

    def _mask_of(self, one: SheetLeaf) -> Mask:
        mask = np.zeros_like(self.objects)
        for ring in filter(len, (one.leaf.outline, one.leaf.petiole)):
            points = projected(ring, self.to_overview @ one.to_sheet)
            cv2.fillPoly(mask, [np.rint(points).astype(np.int32)], (255,))
        return mask


def _bounds(mask: Mask) -> Box:
    x, y, width, height = cv2.boundingRect(mask)
    return Box(x, y, x + width, y + height)
