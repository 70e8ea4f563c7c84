"""A find, which is one tree in the journal, and the tidying of what a person types about it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum

from leafkey.botany.trees import CONIFERS
from leafkey.core.errors import LeafkeyError
from leafkey.core.language import _
from leafkey.core.position import Position
from leafkey.core.reason import Reason
from leafkey.recognition.identification import NEGLIGIBLE, Candidate, Status
from leafkey.storage.checksums import printable
from leafkey.storage.species_names import Names

MAX_PHOTOS = 20
MAX_NAME = 120
MAX_NOTE = 2000
MAX_TRUNK_CM = 1500
JUDGEMENT = ("verdict", "given_species", "given_common_name", "given_species_id", "named_revision")
"""The fields of a find that change together when a person names it."""
_FILLED = ("note", "survey", "recorder", "country", "identified_by", "tag", "trunk_diameter_cm")


class JournalError(LeafkeyError):
    """The journal or a backup cannot do what was asked."""


class Verdict(StrEnum):
    """What the user made of the device's answer."""

    UNREVIEWED = "unreviewed"
    CONFIRMED = "confirmed"
    """The user named the species that the device had put first, or the genus that it gave."""
    CORRECTED = "corrected"
    """The user named another species."""
    REJECTED = "rejected"
    """The user said that the device was wrong, and gave no name."""


@dataclass(frozen=True, kw_only=True)
class Find:
    """One journal entry: a tree, when and where it was found, and what it was named.

    The journal stores the names as they were said, and gives a find out with those of today.
    """

    id: int
    """The find's number, which counts up in the order of saving, whatever the clock said."""
    uuid: str
    """The find's identifier in every export and backup, on any device."""
    time: datetime
    """The time of the find, in the zone that the device was set to."""
    time_trusted: bool
    sort_time: int = field(default=0, compare=False)
    """The Unix time by which finds are ordered: `time`, unless the clock was plainly wrong."""
    position: Position | None = None
    position_typed: bool = False
    """Whether a person entered the position afterwards."""
    status: Status
    reason: Reason | None = None
    candidates: tuple[Candidate, ...] = ()
    genus: str | None = None
    genus_probability: float | None = None
    answers: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The answers to the key, as the id of a state by that of its character."""
    measurements: Mapping[str, float] = field(default_factory=dict, hash=False)
    """The leaf's sizes, by the names that `leafkey measure` gives them, which end in units."""
    method: str = ""
    flora_name: str = ""
    flora_identity: str = ""
    verdict: Verdict = Verdict.UNREVIEWED
    given_species: str = ""
    """The user's name for it; empty unless the find is `confirmed`."""
    given_common_name: str = ""
    given_species_id: str = ""
    """The `Species.id` of the taught species that this name meant, if any."""
    identified_by: str = ""
    """The person who gave the name, if it was not the recorder."""
    survey: str = ""
    recorder: str = ""
    country: str = ""
    """The country's two-letter code in ISO 3166-1."""
    note: str = ""
    tag: str = ""
    """The number or the label on the tree."""
    trunk_diameter_cm: float | None = None
    photo_count: int = 0
    """The number of photos, one a leaf. It is 0 for the key alone, or after the quota's drop."""
    photo_checksums: tuple[str, ...] = field(default=(), compare=False)
    from_kiosk: bool = False
    """Whether a kiosk made it, in which case its photo's ground is masked."""
    touched: tuple[str, ...] = field(default=(), compare=False)
    """The fields that a person has changed since it was saved, which no restore fills in."""
    saved_revision: int = field(default=0, compare=False)
    """The `Names.revision` at which it was saved."""
    named_revision: int = field(default=0, compare=False)
    """The `Names.revision` at which it was last named."""

    @property
    def record_lost(self) -> bool:
        """Whether it was made from photos that outlived their record in a damaged journal."""
        return not (self.flora_name or self.method or self.candidates)

    @property
    def confirmed(self) -> bool:
        """Whether a person named the species, in agreement with the device or not."""
        return self.verdict in (Verdict.CONFIRMED, Verdict.CORRECTED)

    @property
    def group(self) -> str:
        """The genus that the device was sure of, else `CONIFERS` if it said so, else ""."""
        return self.genus or (CONIFERS if self.reason is Reason.CONIFER else "")

    @property
    def name(self) -> str:
        """The user's name, else the species or group that the device was sure of, else ""."""
        if self.verdict is not Verdict.UNREVIEWED:
            return self.given_species
        return self.candidates[0].species if self._identified else self.group

    @property
    def common_name(self) -> str:
        """The common name that goes with `name`; empty if there is none."""
        if self.verdict is not Verdict.UNREVIEWED:
            return self.given_common_name
        return self.candidates[0].common_name if self._identified else ""

    def photo_checksum(self, number: int) -> str:
        """The checksum of the photo with this number, from 1; empty if none was kept."""
        return "".join(self.photo_checksums[number - 1 : number])

    def named(self, species: str, common_name: str = "") -> "Find":
        """This find, confirmed or corrected to `species`."""
        if not (species := tidy_name(species)):
            raise JournalError(_("the species has no name; type one"))
        offered = (
            each for each in self.candidates if each.species.casefold() == species.casefold()
        )
        chosen = next(offered, Candidate(species, "", 0))
        agreed = chosen in self.candidates[:1] or species == self.group
        return replace(
            self,
            verdict=Verdict.CONFIRMED if agreed else Verdict.CORRECTED,
            given_species=chosen.species,
            given_common_name=tidy_name(common_name) or chosen.common_name,
            given_species_id=chosen.species_id,
        )

    def rejected(self) -> "Find":
        """This find, with the device's answer marked as wrong and no name in its place."""
        return replace(self.unreviewed(), verdict=Verdict.REJECTED)

    def unreviewed(self) -> "Find":
        """This find, as if nobody had judged the device's answer."""
        return replace(
            self,
            verdict=Verdict.UNREVIEWED,
            given_species="",
            given_common_name="",
            given_species_id="",
            identified_by="",
        )

    def placed(self, position: Position | None) -> "Find":
        """This find, at a position that a person gave."""
        return replace(self, position=position, position_typed=position is not None)

    def filled_from(self, copy: "Find") -> "Find":
        """This find, with what a person said of a copy wherever nobody has touched it here."""
        if self.record_lost and not copy.record_lost:
            own = {key: getattr(self, key) for key in self.touched}
            own |= {key: getattr(self, key) for key in JUDGEMENT if self.confirmed}
            return replace(
                copy, id=self.id, touched=self.touched, photo_count=self.photo_count, **own
            )
        lacking = [key for key in _FILLED if not getattr(self, key) and key not in self.touched]
        lacking += [] if self.photo_checksums else ["photo_checksums"]
        if not self.position and "position" not in self.touched:
            lacking += ("position", "position_typed")
        if self.verdict is Verdict.UNREVIEWED and "verdict" not in self.touched:
            lacking += JUDGEMENT
        return replace(self, **{key: getattr(copy, key) for key in lacking})

    def as_shown(self, names: Names) -> "Find":
        """This stored find, under the names that its species have today."""
        if not (names.taught or names.renamings or names.shown_common_names):
            return self
        said = _merged([_shown(self, each, names) for each in self.candidates])
        find = self if said == self.candidates else replace(self, candidates=said)
        first = find.candidates[0].species if said else ""
        if said and first != self.candidates[0].species and first.split()[0] != self.genus:
            find = replace(find, genus=None, genus_probability=None)
        if not self.confirmed:
            return find
        stored = self.given_species
        owner, _name, given = names.follow(stored, self.given_species_id, self.named_revision)
        if given != stored:
            find = replace(find, verdict=Verdict.CONFIRMED if given == first else Verdict.CORRECTED)
        common = names.common_name(given, stored, self.given_common_name)
        return replace(find, given_species=given, given_common_name=common, given_species_id=owner)

    @property
    def _identified(self) -> bool:
        return self.status is Status.IDENTIFIED and bool(self.candidates)


def _shown(find: Find, said: Candidate, names: Names) -> Candidate:
    """One of a stored find's candidates today. One that has joined another species has no id."""
    owner, name, _given = names.follow(
        said.species, said.species_id, find.saved_revision, find.flora_name
    )
    owner = "" if owner in names.by_id and names.by_id[owner].joined else owner
    common = names.common_name(name, said.species, said.common_name)
    if (name, common, owner) == (said.species, said.common_name, said.species_id):
        return said
    return Candidate(name, common, said.probability, owner)


def _merged(candidates: list[Candidate]) -> tuple[Candidate, ...]:
    """One candidate for each name, with the probabilities of all that have it, likeliest first."""
    by_name: dict[str, Candidate] = {}
    for each in candidates:
        if other := by_name.get(each.species):
            total = min(1.0, round(other.probability + each.probability, 4))
            by_name[each.species] = replace(other, probability=total)
        else:
            by_name[each.species] = each
    if len(by_name) == len(candidates):
        return tuple(candidates)
    return tuple(sorted(by_name.values(), key=lambda each: -each.probability))


def tidy_name(name: str) -> str:
    """A name as typed, on one line with single spaces."""
    refusal = _("a name holds at most {count} characters; shorten it")
    return _within(MAX_NAME, refusal, " ".join(printable(name).split()))


def tidy_note(note: str) -> str:
    """A note as typed, with plain line feeds."""
    refusal = _("a note holds at most {count} characters; shorten it")
    return _within(MAX_NOTE, refusal, printable("\n".join(note.splitlines())).strip())


def worth_offering(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    """The candidates that are likely enough to be put to a person as a name."""
    return tuple(each for each in candidates if each.probability >= NEGLIGIBLE)


def first_few(texts: Iterable[str], most: int = 10) -> str:
    """A list for a message, cut short with its length if it is long."""
    every = list(texts)
    return ", ".join(every[:most]) + (f", … ({len(every)})" if len(every) > most else "")


def country_code(typed: str) -> str:
    """The two-letter code for a country's code or English name, and "" for ""."""
    from iso3166 import countries  # Not at the top: the first screen should not wait for it.

    if not (typed := tidy_name(typed)):
        return ""
    if not (country := countries.get(typed, None)):
        message = _("{name} is not a country's code; give one such as FR, DE or GB")
        raise JournalError(message.format(name=typed))
    return country.alpha2


def trunk_diameter(typed: str) -> float | None:
    """Centimetres from text such as "42", "42,5 cm" or "1.2 m", and None from ""."""
    if not typed.strip():
        return None
    if form := re.fullmatch(r"\s*([0-9]{1,5}(?:[.,][0-9]+)?)\s*([cm]?m)?\s*", typed.lower()):
        size = round(float(form[1].replace(",", ".")) * {"m": 100, "mm": 0.1}.get(form[2], 1), 1)
        if 0 < size <= MAX_TRUNK_CM:
            return size
    raise JournalError(_("that is no diameter; give centimetres, as in 42.5"))


def _within(limit: int, refusal: str, text: str) -> str:
    # Counted as stored, since composing accents also lengthens a few letters.
    if len(text := unicodedata.normalize("NFC", text)) > limit:
        raise JournalError(refusal.format(count=limit))
    return text
