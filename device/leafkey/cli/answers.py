"""An answer as `identify` and `key` print it: as text, as JSON or as a row of CSV."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import click

from leafkey.botany.trees import common_name
from leafkey.core.reason import Reason
from leafkey.recognition.identification import Candidate, Identification, Status, percent

_COLUMNS = (
    *("image", "status", "species", "common_name", "probability", "genus", "genus_probability"),
    *("reason", "message", "flaws", "reasons"),
)


class Answer(NamedTuple):
    """The answer for one picture, for the pictures of one tree, or for none."""

    pictures: Sequence[str]
    identification: Identification
    reasons: Sequence[str] = ()
    combined: bool = False

    def _named(self) -> Identification:
        """Returns the identification with its common names in the language in force."""
        candidates = (
            replace(one, common_name=common_name(one.species, one.common_name))
            for one in self.identification.candidates
        )
        return replace(self.identification, candidates=tuple(candidates))

    def as_json(self) -> str:
        """Returns the answer as one line of JSON."""
        more = {"images": self.pictures if self.combined else (), "reasons": self.reasons}
        given = {key: value for key, value in more.items() if value}
        first = {"image": self.pictures[0]} if self.pictures else {}
        return json.dumps({**first, **self._named().to_json(), **given})

    def as_text(self) -> str:
        """Returns the answer as lines. Percentages stand only beside a safe species or genus."""
        answer = self._named()
        lines = []
        if answer.genus and answer.genus_probability:
            genus = Candidate(answer.genus, common_name(answer.genus), answer.genus_probability)
            lines.append(_line(genus, with_percentage=True))
        if answer.status is Status.IDENTIFIED:
            lines += [_line(one, with_percentage=True) for one in answer.candidates]
        elif answer.reason is not Reason.NOT_A_LEAF:
            lines += [_line(one, with_percentage=False) for one in answer.plausible]
        lines += [*answer.decided_by, *self.reasons]
        if answer.question:
            states = "|".join(option.id for option in answer.question.options)
            lines.append(f"{answer.question.text} --answer {answer.question.id}={states}")
        headline = answer.message or answer.candidates[0].species
        if self.pictures:
            headline = f"{', '.join(self.pictures)}: {headline}"
        return "\n  ".join([headline, *lines])

    def as_row(self, top: int) -> list[str | float]:
        """Returns the cells under `csv_header`. `species` is empty unless one is identified."""
        answer = self._named().to_json()
        safe = answer["candidates"][0] if answer["status"] == Status.IDENTIFIED else {}
        lists = {"image": self.pictures, "flaws": answer.get("flaws", ()), "reasons": self.reasons}
        cells = answer | safe | {column: " | ".join(items) for column, items in lists.items()}
        for rank, one in enumerate(answer["candidates"], 1):
            cells |= {
                f"candidate_{rank}": one["species"],
                f"probability_{rank}": one["probability"],
            }
        row = (cells.get(column, "") for column in csv_header(top))
        return [click.format_filename(cell) if isinstance(cell, str) else cell for cell in row]


def csv_header(top: int) -> list[str]:
    """Returns the columns for answers with `top` candidates."""
    ranked = (f"{name}_{at + 1}" for at in range(top) for name in ("candidate", "probability"))
    return [*_COLUMNS, *ranked]


def _line(candidate: Candidate, with_percentage: bool) -> str:
    share = percent(candidate.probability) if with_percentage else "?"
    common = f" ({candidate.common_name})" * bool(candidate.common_name)
    return f"{share:>4}  {candidate.species}{common}"
