"""Pictures of a leaf and of a species, for the screens, the web pages and the sheet."""

from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from leafkey.botany.tree_facts import facts_of
from leafkey.core.arrays import Floats, Integers, Points
from leafkey.margin.sequence import CURVATURE, Margin, is_evident
from leafkey.presentation.explain.species import is_pictured
from leafkey.presentation.explain.typical import is_conifer_shoot, table_figure, typical_figure
from leafkey.presentation.palette import BLADE, INK, LIVE_OUTLINE, PAPER, PIT, TOOTH, VEIN
from leafkey.presentation.sketch import LeafPlacement, Sketch, fit_to_frame
from leafkey.vision.curves import as_points
from leafkey.vision.leaf import Leaf

if TYPE_CHECKING:
    from leafkey.recognition.flora.flora import Flora


def typical_leaf(flora: "Flora", name: str) -> tuple[Points, ...]:
    """The species' typical leaf, as polylines in the frame of `Leaf.upright`.

    They may overflow the frame. The closed ones come first and are blades, to fill. The open ones
    are stalks and veins. A tree that the flora lacks is drawn from the table of trees.
    """
    figure = None if is_pictured(flora, name) and not is_conifer_shoot(name) else table_figure(name)
    if figure is None:
        index = flora.index(name)
        figure = typical_figure(flora.portraits[index], flora.medians[index], facts_of(name))
    return tuple(as_points(curve * -1j) for curve in (*figure.blades, *figure.lines))


def typical_leaf_image(flora: "Flora", name: str, size: tuple[int, int]) -> Image.Image:
    """The species' typical leaf on white, in a picture of `size` pixels."""
    polylines, sketch = typical_leaf(flora, name), Sketch(size)
    place, width = fit_to_frame(np.concatenate(polylines), size, 0.94), max(1, min(size) / 220)
    for polyline in polylines:
        if closed := np.array_equal(polyline[0], polyline[-1]):
            sketch.fill([place(polyline)], BLADE)
        sketch.line(place(polyline), INK if closed else VEIN, width)
    return sketch.image()


def marked_leaf(
    leaf: Leaf, margin: Margin, size: tuple[int, int], stretch: Integers | None = None
) -> Image.Image:
    """A picture of `size` pixels: the leaf upright on white, with base, apex, teeth and pits.

    The points of its outline whose indices are in `stretch` are highlighted.
    """
    sketch, placement = Sketch(size), LeafPlacement(leaf, size, fill=0.88)
    outline = placement.points(leaf.outline)
    photo = LeafPlacement(leaf, sketch.size, fill=0.88).picture()
    sketch.show_through([outline, *map(placement.points, leaf.holes)], photo)
    radius = max(1.3, min(size) / 150)
    if stretch is not None:
        sketch.line(outline[stretch], LIVE_OUTLINE, 4 * radius)
    sketch.line(np.concatenate((outline, outline[:1])), INK, radius / 3)
    for symbols, at in ((margin.left, margin.left_at), (margin.right, margin.right_at)):
        evident = is_evident(symbols)
        mark_symbols(sketch, outline[at[evident]], symbols[evident, CURVATURE], radius)
    mark_base(sketch, outline[0], 2 * radius)
    mark_apex(sketch, outline[leaf.apex_index], 2 * radius)
    return sketch.image()


def mark_symbols(sketch: Sketch, points: Points, curvatures: Floats, radius: float) -> None:
    """Draws a dot for a tooth and a ring for a pit, so that they differ in more than colour."""
    sketch.dots(points[curvatures > 0], TOOTH, radius)
    sketch.dots(points[curvatures <= 0], PIT, radius)
    sketch.dots(points[curvatures <= 0], PAPER, 0.5 * radius)


def mark_base(sketch: Sketch, point: Points, radius: float) -> None:
    """Draws the square that stands for a leaf's base. `radius` is in pixels."""
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * radius
    sketch.fill([point + 0.85 * square], PAPER)
    sketch.fill([point + 0.65 * square], INK)


def mark_apex(sketch: Sketch, point: Points, radius: float) -> None:
    """Draws the triangle that stands for a leaf's apex. `radius` is in pixels."""
    sketch.fill([point + np.array([[0, -1.5], [1, 0.3], [-1, 0.3]]) * radius], INK)
