"""A species' two names, set the same way wherever they appear."""

from dataclasses import dataclass, replace

from leafkey.apps.handheld.screens.canvas import BODY, HEADLINE, Box, Canvas
from leafkey.botany.trees import common_name, tree_named
from leafkey.presentation.palette import INK, SOFT_INK


@dataclass(frozen=True)
class Name:
    """The name of a species or a genus. As text it is the common name, if there is one."""

    scientific: str
    english: str = ""
    """The common name as floras and finds store it."""
    guessed: bool = False
    """Whether to show it with a question mark."""

    @property
    def common(self) -> str:
        """The common name in the language in force; empty if there is none."""
        return common_name(self.scientific, self.english)

    @property
    def is_genus(self) -> bool:
        tree = tree_named(self.scientific)
        return bool(tree and tree.is_genus)

    @property
    def label(self) -> str:
        """The scientific name as botanists write it, which for a genus ends in "sp."."""
        return f"{self.scientific} sp." if self.is_genus else self.scientific

    def __str__(self) -> str:
        return (self.common or self.label) + ("?" if self.guessed else "")


def draw_name(canvas: Canvas, box: Box, name: Name) -> None:
    """Draws the common name large over the scientific one, or that alone if it is all there is."""
    title, below = str(name), name.label if name.common else ""
    latin, headline = replace(BODY, italic=True), replace(HEADLINE, italic=not name.common)
    below_height = canvas.text_height(box._replace(height=min(40, box.height * 0.42)), below, latin)
    height = canvas.text_height(box.take_bottom(below_height, 1)[1], title, headline)
    above, rest = box.centre(box.width, height + 1 + below_height).take_top(height, 1)
    canvas.text(above, title, headline, INK)
    canvas.text(rest, below, latin, SOFT_INK)
