"""What a submitted card does to a find.

A card sends each field with the value that it first showed. Only the fields that differ are
applied, and one that has also changed on the device is queried: a three-way merge.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from leafkey.core.errors import LeafkeyError
from leafkey.core.position import parse_position, position_text
from leafkey.storage.journal import Find, Verdict
from leafkey.storage.journal.find import (
    country_code,
    tidy_name,
    tidy_note,
    trunk_diameter,
    worth_offering,
)

ACTIONS = ("save", "confirm", "reject", "unreview", "delete")
_TEXTS: dict[str, Callable[[str], str]] = {
    "note": tidy_note,
    "survey": tidy_name,
    "recorder": tidy_name,
    "identified_by": tidy_name,
    "country": country_code,
    "tag": tidy_name,
}
_JUDGEMENT = {"species", "verdict"}


class ChangedMeanwhile(LeafkeyError):
    """The card would overwrite something that it never showed."""


def card_fields(find: Find) -> dict[str, str]:
    """The fields that a card shows of a find. An unnamed one offers any likely guess."""
    offered = next((each.species for each in worth_offering(find.candidates)), "")
    return {
        "species": find.name or (offered if find.verdict is Verdict.UNREVIEWED else ""),
        "verdict": find.verdict.value,
        "position": position_text(find.position) if find.position else "",
        "diameter": f"{find.trunk_diameter_cm:g}" if find.trunk_diameter_cm else "",
        **{key: getattr(find, key) for key in _TEXTS},
    }


@dataclass(frozen=True)
class Review:
    """One press of a button on a find's card."""

    action: str
    shown: Mapping[str, str]
    """The fields as the card first showed them."""
    typed: Mapping[str, str]
    """The fields that the owner has changed."""

    @classmethod
    def of_form(cls, action: str, form: Mapping[str, str], find: Find) -> "Review":
        """The review that a form holds. A field with no first value showed the present one."""
        sent = {key: "\n".join(value.splitlines()).strip() for key, value in form.items()}
        shown = {key: sent.get(f"was_{key}", now) for key, now in card_fields(find).items()}
        typed = {key: sent[key] for key in shown if sent.get(key, shown[key]) != shown[key]}
        return cls(action, shown, typed)

    @property
    def species(self) -> str | None:
        """The name to give, or None. A typed name counts whichever button was pressed."""
        if self.action == "confirm":
            return self.typed.get("species", self.shown["species"])
        return self.typed.get("species") or None

    def applied_to(self, find: Find, names: tuple[str, str] | None) -> Find:
        """The find after this review, given the scientific and common names for `species`."""
        edited = find
        if names:
            edited = find if find.confirmed and names[0] == find.name else find.named(*names)
        elif self.action == "unreview":
            edited = find.unreviewed()
        elif self.action == "reject" or "species" in self.typed:
            edited = find.rejected()
        if (place := self.typed.get("position")) is not None:
            edited = edited.placed(parse_position(place) if place else None)
        if (diameter := self.typed.get("diameter")) is not None:
            edited = replace(edited, trunk_diameter_cm=trunk_diameter(diameter))
        texts = {key: tidy(self.typed[key]) for key, tidy in _TEXTS.items() if key in self.typed}
        edited = replace(edited, **texts)  # type: ignore[arg-type]

        now, after = card_fields(find), card_fields(edited)
        touched = {key for key in now if now[key] != after[key]}
        if self.stale(find) & (touched | _JUDGEMENT if touched & _JUDGEMENT else touched):
            raise ChangedMeanwhile
        return edited

    def stale(self, find: Find) -> set[str]:
        """The fields that have changed on the device since the card was shown."""
        return {key for key, now in card_fields(find).items() if now != self.shown[key]}

    def brought_up_to(self, find: Find) -> "Review":
        """This review as if made on a fresh card. Two notes are joined, so that neither is lost."""
        now, typed = card_fields(find), dict(self.typed)
        if "note" in self.stale(find) and "note" in typed and now["note"] not in typed["note"]:
            added = typed["note"].removeprefix(self.shown["note"]).strip()
            typed["note"] = f"{now['note']}\n{added}".strip()
        return replace(self, shown=now, typed=typed)
