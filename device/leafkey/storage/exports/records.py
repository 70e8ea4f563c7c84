"""The finds that an export holds, and what is known of them as a whole."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from leafkey.botany.published_names import Taxa, Taxon
from leafkey.core.language import _
from leafkey.storage.exports.fields import BEYOND_LATIN_1, description, photo_names
from leafkey.storage.journal import Find, Journal, Selection
from leafkey.storage.journal.find import first_few
from leafkey.storage.journal.selection import EVERYTHING
from leafkey.storage.library.store import own_names


@dataclass(frozen=True)
class Licence:
    """A licence that GBIF accepts."""

    title: str
    url: str


LICENCES = {
    "CC-BY-NC": Licence(
        "Creative Commons Attribution Non Commercial (CC-BY-NC) 4.0 License",
        "http://creativecommons.org/licenses/by-nc/4.0/legalcode",
    ),
    "CC-BY": Licence(
        "Creative Commons Attribution (CC-BY) 4.0 License",
        "http://creativecommons.org/licenses/by/4.0/legalcode",
    ),
    "CC0": Licence(
        "Public Domain (CC0 1.0)", "http://creativecommons.org/publicdomain/zero/1.0/legalcode"
    ),
}
DEFAULT_LICENCE = "CC-BY-NC"
"""The licence that gives away least."""


@dataclass
class Summary:
    """What an export's finds cover, and how many of them lack something."""

    finds: int = 0
    first_uuid: str = ""
    days: set[date] = field(default_factory=set)
    bounds: tuple[float, float, float, float] | None = None
    """The positions' limits to the west, east, north and south, in degrees."""
    without_position: int = 0
    tally: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """How many finds have each survey, recorder, country, family and unlisted name, or ""."""

    def add(self, find: Find, taxon: Taxon) -> None:
        self.finds += 1
        self.first_uuid = self.first_uuid or find.uuid
        self.days.add(find.time.date())
        if find.position:
            x, y = find.position.longitude, find.position.latitude
            west, east, north, south = self.bounds or (x, x, y, y)
            self.bounds = min(west, x), max(east, x), max(north, y), min(south, y)
        self.without_position += not find.position
        for what in ("survey", "recorder", "country"):
            self.tally[what][getattr(find, what)] += 1
        self.tally["family"][taxon.family] += 1
        self.tally["unlisted name"][find.name if taxon.is_fallback else ""] += 1

    def every(self, what: str) -> list[str]:
        """The values of one entry of `tally`, in order."""
        return sorted(filter(None, self.tally[what]))


@dataclass(frozen=True)
class Records:
    """The selected finds of a journal, as every format reads them."""

    journal: Journal
    selection: Selection = EVERYTHING
    licence: Licence = LICENCES[DEFAULT_LICENCE]
    recorder: str = ""
    """The recorder of the finds that name none."""
    country: str = ""
    """The two-letter code of the country of the finds that have none."""

    def finds(self, *, with_photos: bool = False) -> Iterator[Find]:
        """The selected finds, read afresh each time, since a journal may not fit in memory."""
        for find in self.journal.finds(replace(self.selection, with_photos=with_photos)):
            if self.recorder or self.country:
                recorder, country = find.recorder or self.recorder, find.country or self.country
                find = replace(find, recorder=recorder, country=country)
            yield find

    def photos(self) -> Iterator[tuple[Find, str, bytes]]:
        """Yields each undamaged photo as its find, its path in an export, and its JPEG."""
        for find in self.finds(with_photos=True):
            names = photo_names(find, self.taxa)
            for number, jpeg in self.journal.whole_photos(find):
                yield find, names[number - 1], jpeg

    @cached_property
    def count(self) -> int:
        """The number of selected finds."""
        return self.journal.count(self.selection)

    @cached_property
    def beyond_latin_1(self) -> int:
        """The number of finds whose `description` has a letter that Latin-1 lacks."""
        return sum(bool(BEYOND_LATIN_1.search(description(find))) for find in self.finds())

    @cached_property
    def taxa(self) -> Taxa:
        return Taxa(own_names(self.journal.folder))

    @cached_property
    def summary(self) -> Summary:
        summary = Summary()
        for find in self.finds():
            summary.add(find, self.taxa.of(find.name))
        return summary

    # Each of these yields sentences on what a format lacks, and nothing if all is there.

    def not_selected(self) -> Iterator[str]:
        if self.selection != EVERYTHING and (rest := self.journal.count() - self.count):
            yield _("Finds left out because they were not selected: {count}.").format(count=rest)

    def unlisted_names(self) -> Iterator[str]:
        if names := self.summary.every("unlisted name"):
            yield _(
                "These names are in no list, and are given only as their genus or as Plantae: "
                "{names}. Correct them, or add the true ones to names.txt."
            ).format(names=first_few(names, 5))

    def broken_photos(self) -> Iterator[str]:
        if self._broken_photos:
            remark = _("Photos left out because they are missing or damaged: {count}.")
            yield remark.format(count=self._broken_photos)

    @cached_property
    def _broken_photos(self) -> int:
        whole = self.journal.whole_photos
        finds = self.finds(with_photos=True)
        return sum(find.photo_count - len(dict(whole(find))) for find in finds)
