"""The fields that the formats share: a find's credits, remarks and photos, in English."""

import re
from collections.abc import Iterator

from iso3166 import countries_by_alpha2

from leafkey.botany.published_names import Taxa
from leafkey.recognition.identification import percent
from leafkey.storage.journal.find import Find, Verdict

UNTRUSTED_TIME = "The device's clock was not set, so the time may be wrong."
MASKED_GROUND = "The kiosk's photo shows the leaf alone: the ground round it is masked."
BEYOND_LATIN_1 = re.compile("[^\x00-\xff]")


def country_name(code: str) -> str:
    """The English name of the country with this two-letter code, or "" if there is none."""
    return countries_by_alpha2[code].name if code in countries_by_alpha2 else ""


def identifier(find: Find) -> str:
    """The giver of the find's name: a person, "leafkey", or "" if nobody is known."""
    if find.confirmed:
        return find.identified_by or find.recorder
    return "leafkey" if find.name else ""


def provenance(find: Find) -> str:
    """A few sentences on who named the find, and on what the device had suggested."""
    who = {
        Verdict.UNREVIEWED: "Not checked by a person.",
        Verdict.CONFIRMED: "Confirmed by the observer.",
        Verdict.CORRECTED: f"Named {find.name} by the observer.",
        Verdict.REJECTED: "The observer rejected the first suggestion.",
    }[find.verdict]
    if find.record_lost:
        return f"{who} Only its photos outlived damage to the journal."
    guesses = ", ".join(f"{one.species} {percent(one.probability)}" for one in find.candidates[:3])
    model = f"method {find.method}, flora {find.flora_name} {find.flora_identity[:12]}"
    answer = f"answered {find.group}, and " if find.group else ""
    key = f" The key was answered: {answers(find)}." if find.answers else ""
    return f"{who} leafkey ({model}) {answer}suggested {guesses or 'no species'}.{key}"


def answers(find: Find) -> str:
    """A find's answers to the key, as `--answer` takes them."""
    return " | ".join(f"{character}={state}" for character, state in find.answers.items())


def measurements(find: Find) -> Iterator[tuple[str, float, str]]:
    """The name, value and unit of each measurement of the tree and of its leaf."""
    sizes = {f"leaf_{name}": size for name, size in find.measurements.items()}
    sizes |= {"trunk_diameter_cm": find.trunk_diameter_cm} if find.trunk_diameter_cm else {}
    for name, size in sizes.items():
        form = re.fullmatch("(.*?)(?:_(mm2|mm|per_cm|cm))?", name)
        assert form
        yield form[1].replace("_", " "), size, (form[2] or "").replace("_", " ")


def description(find: Find) -> str:
    """A find's note, tag, provenance and measurements, and any doubts, as one text."""
    sizes = ", ".join(f"{what} {size:g} {unit}".strip() for what, size, unit in measurements(find))
    doubts = (MASKED_GROUND * is_masked(find), UNTRUSTED_TIME * (not find.time_trusted))
    parts = (find.note, find.tag and f"Tag {find.tag}.", provenance(find), sizes, *doubts)
    return " | ".join(filter(None, parts))


def is_masked(find: Find) -> bool:
    """Whether a find has a photo in which all but the leaf is painted over."""
    return find.from_kiosk and find.photo_count > 0


def vouched_name(find: Find, taxa: Taxa) -> str:
    """The species that a person gave a find with no doubt, if that is in a list, or else ""."""
    taxon = taxa.of(find.name)
    return taxon.name if find.confirmed and taxon.checked and " " in taxon.name else ""


def photo_names(find: Find, taxa: Taxa) -> list[str]:
    """The paths of a find's photos in an export.

    There is a folder for each day, to keep within FAT's limit on entries. Only a `vouched_name` is
    in them, since iNaturalist takes any word of a file's name for the user's own identification.
    """
    label = "".join(f"-{word}" for word in re.findall("[A-Za-z]+", vouched_name(find, taxa)))[:41]
    return [
        f"photos/{find.time.date()}/{find.id:06}-{number + 1}{label}.jpg"
        for number in range(find.photo_count)
    ]
