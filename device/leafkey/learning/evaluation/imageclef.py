"""ImageCLEF's score, and its run files: a line a guess, such as `212.jpg Diospyros kaki 1 0.8`."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from leafkey.core.durable import write_durably
from leafkey.core.errors import DataError
from leafkey.learning.dataset import Sample, read_text, species_name, tidy
from leafkey.learning.evaluation.splits import tree_of
from leafkey.vision.picture import picture_suffixes

RUN_LENGTH = 10
"""How many guesses a picture gets in the run files that leafkey writes."""
_ENDINGS = "|".join(map(re.escape, sorted(picture_suffixes())))
# A picture's name and a species' may both hold spaces, so the suffix marks where one ends.
_LINE = re.compile(rf"(.+?(?:{_ENDINGS})) (.+) (\d{{1,9}}) [-+]?[\d.,]+(?:e[-+]?\d+)?", re.I)
_LONGEST_LINE = 1000


class RunLine(NamedTuple):
    """One guess for a picture, with its score from 0 to 1."""

    species: str
    score: float


def scores_by_type(right: Mapping[Sample, bool]) -> dict[str, float]:
    """Returns ImageCLEF's score S for each type of picture, with `other` for no stated type.

    It is the mean over authors, of the mean over their trees, of that over each tree's pictures.
    """
    nested: defaultdict[str, defaultdict[str, defaultdict[tuple[str, str], list[bool]]]]
    nested = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for sample, hit in right.items():
        nested[sample.kind or "other"][sample.author][sample.species, tree_of(sample)].append(hit)
    return {
        kind: round(fmean(fmean(map(fmean, trees.values())) for trees in authors.values()), 10)
        for kind, authors in sorted(nested.items(), reverse=True)
    }


def write_run(
    path: Path, guesses: Mapping[Sample, Sequence[RunLine]], samples: Sequence[Sample]
) -> None:
    """Writes ranked guesses as an ImageCLEF run file.

    `samples` is the whole data set. A picture with no guess gets `unknown`, a wrong one.
    """
    names = _picture_names(samples)
    lines = [
        f"{names[sample.path]} {guess.species} {rank} {guess.score:.6f}\n"
        for sample, ranked in guesses.items()
        for rank, guess in enumerate(ranked or [RunLine("unknown", 0)], 1)
    ]
    write_durably(path, "".join(lines).encode(errors="replace"))


def read_run(path: Path, samples: Sequence[Sample]) -> dict[Sample, str]:
    """Returns the guess of the best rank for each picture that the run names."""
    names = _picture_names(samples)
    by_name = {names[sample.path]: sample for sample in samples}
    guesses: defaultdict[Sample, dict[int, str]] = defaultdict(dict)
    for number, text in enumerate(read_text(path).splitlines(), 1):
        if not (line := tidy(text)):
            continue
        where = f"{path}, line {number}"
        if len(line) > _LONGEST_LINE or not (fields := _LINE.fullmatch(line)):
            raise DataError(f"{where}: write picture, species, rank and score, parted by spaces")
        picture, species, rank = fields[1], species_name(fields[2]), int(fields[3])
        if picture not in by_name:
            raise DataError(f"{where}: the data has no picture {picture}; is it the run's data?")
        if guesses[by_name[picture]].setdefault(rank, species) != species:
            raise DataError(f"{where}: {picture} has two species at rank {rank}; keep one")
    if not guesses:
        raise DataError(f"{path} holds no guesses; write one with `leafkey evaluate --run`")
    return {sample: ranked[min(ranked)] for sample, ranked in guesses.items()}


def _picture_names(samples: Sequence[Sample]) -> dict[Path, str]:
    """Returns each file's name, after as many of its folders as it takes to make it unique."""
    names: dict[Path, str] = {}
    unnamed, depth = {sample.path for sample in samples}, 0
    while unnamed:
        depth += 1
        tails = {path: tidy("/".join(path.parts[-depth:])) for path in unnamed}
        uses = Counter(tails.values())
        names |= {
            path: tail for path, tail in tails.items() if uses[tail] == 1 or depth > len(path.parts)
        }
        unnamed -= names.keys()
    return names
