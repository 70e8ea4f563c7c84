"""What the table of trees says of a species' leaves, its look-alikes and its poison."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from leafkey.botany.field_marks import POISONS
from leafkey.botany.terms import Apex, Arrangement, Base, Edge, Form, Outline, State, Topic
from leafkey.botany.trees import all_species, items, table_cells, tree_named
from leafkey.core.language import _

_COLUMNS: dict[Topic, type[State]] = {
    Topic.FORM: Form,
    Topic.OUTLINE: Outline,
    Topic.BASE: Base,
    Topic.APEX: Apex,
    Topic.MARGIN: Edge,
    Topic.ARRANGEMENT: Arrangement,
}


@dataclass(frozen=True, eq=False)
class Facts:
    """A species' leaves as a flora describes them."""

    states: Mapping[Topic, tuple[State, ...]]
    """The usual state of each topic that is known, and then any others that are common."""
    divisions: tuple[int, int] | None
    """The fewest and most lobes or leaflets; of a bipinnate leaf, its first divisions."""
    length_cm: tuple[int, int] | None
    """The least and greatest usual length of the whole blade, without its petiole."""
    look_alikes: tuple[tuple[str, str], ...]
    """Each look-alike's accepted name, and the key in `MARKS` of how it differs."""

    def usual(self, topic: Topic) -> State | None:
        """Returns its usual state under a topic, if the table gives one."""
        return self.states[topic][0] if topic in self.states else None

    @property
    def form(self) -> State:
        """Its usual form."""
        return self.states[Topic.FORM][0]

    @property
    def lacks_end_leaflet(self) -> bool:
        """Whether its leaflets are all in pairs, which the table shows by even counts."""
        even = self.divisions is not None and not any(count % 2 for count in self.divisions)
        return even and self.form in (Form.PINNATE, Form.BIPINNATE)


def facts_of(scientific_name: str) -> Facts | None:
    """Returns the facts under an accepted name or a synonym, or None if the table has none."""
    tree = tree_named(scientific_name)
    return _facts().get(tree.name) if tree else None


def poison_warning(scientific_name: str) -> str:
    """Returns a warning for a species or a genus, or "". No warning does not mean safe to eat."""
    tree = tree_named(scientific_name)
    if tree is None:
        return ""
    meant = [one for one in all_species() if one.genus == tree.name] or [tree]
    poisons = {_poisons()[one.name] for one in meant}
    if len(poisons) == 1:
        return _(POISONS.get(poisons.pop(), ""))
    if poisons <= {"", "livestock"}:
        return _("Some kinds can poison horses or livestock")
    return _("Some kinds are poisonous")


@cache
def _poisons() -> dict[str, str]:
    return {row[0]: row[1] for row in table_cells("name", "poison")}


@cache
def _facts() -> dict[str, Facts]:
    columns = (
        "name",
        "divisions",
        "length_cm",
        "look_alikes",
        *(one.name.lower() for one in _COLUMNS),
    )
    rows = (dict(zip(columns, cells, strict=True)) for cells in table_cells(*columns))
    return {row["name"]: _read(row) for row in rows if row["form"]}


def _read(row: Mapping[str, str]) -> Facts:
    states = {
        topic: tuple(codes[term.upper().replace(" ", "_")] for term in terms)
        for topic, codes in _COLUMNS.items()
        if (terms := items(row[topic.name.lower()]))
    }
    pairs = (item.partition(": ") for item in items(row["look_alikes"]))
    look_alikes = tuple((name, mark) for name, _colon, mark in pairs)
    return Facts(states, _range(row["divisions"]), _range(row["length_cm"]), look_alikes)


def _range(cell: str) -> tuple[int, int] | None:
    ends = cell.split("-")
    return (int(ends[0]), int(ends[-1])) if cell else None
