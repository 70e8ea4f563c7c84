"""The surveys that finds belong to, and the one that is open."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from leafkey.core.errors import LeafkeyError
from leafkey.core.language import _
from leafkey.storage.checksums import RecordFile
from leafkey.storage.journal import rows
from leafkey.storage.journal.database import Database
from leafkey.storage.journal.find import JournalError, country_code, tidy_name

SURVEY_FILE = "survey.json"


@dataclass(frozen=True)
class Survey:
    """The name, recorder and country that each find is given while a survey is open."""

    name: str
    """The survey's name. In the file of the open survey, it is empty once that has been ended."""
    recorder: str = ""
    country: str = ""
    """The country's two-letter code in ISO 3166-1."""


class Surveys:
    """A journal's surveys. The open one is kept in a file, and the others only in their finds."""

    def __init__(self, data_folder: Path, database: Database) -> None:
        self._file = RecordFile(data_folder / SURVEY_FILE, Survey(""))
        self._database = database

    @property
    def notice(self) -> str:
        """A message that the file of the open survey is damaged; empty if it is not."""
        damaged = _("The record of the open survey is damaged; open the survey again.")
        return damaged if self._file.is_damaged else ""

    @property
    def current(self) -> Survey | None:
        """The open survey, which each new find joins. If that is damaged, the newest find's."""
        survey = self._file.read()
        if self._file.is_damaged:
            with suppress(LeafkeyError, IndexError):
                newest = self._database.read(
                    lambda connection: rows.newest_first(connection, ("TRUE", []), None, 0, 1)
                )[0]
                survey = Survey(newest.survey, newest.recorder, newest.country)
        return survey if survey.name else None

    def start(self, name: str, recorder: str = "", country: str = "") -> Survey:
        """Opens a survey, new or earlier, until it is ended or another is opened."""
        if not (name := self.named(name) or tidy_name(name)):
            raise JournalError(_("the survey has no name; type one"))
        survey = Survey(name, tidy_name(recorder), country_code(country))
        self._file.write(survey)
        return survey

    def end(self) -> None:
        """Closes the open survey, if there is one. Its finds stay in it."""
        self._file.write(Survey(""))

    def restore(self, survey: Survey) -> None:
        """Opens a backup's survey, unless one has been opened or ended here."""
        if self._file.is_damaged or (survey.name and not self._file.path.exists()):
            self._file.write(survey)

    def with_counts(self) -> list[tuple[Survey, int]]:
        """Each survey that has finds, as its latest find has it, with their count. Newest first."""
        query = """SELECT survey, recorder, country, count(*), max(sort_time) AS latest
            FROM finds WHERE survey > '' GROUP BY survey ORDER BY latest DESC, id DESC"""
        found = self._database.read(lambda connection: connection.execute(query).fetchall())
        return [(Survey(*row[:3]), row[3]) for row in found]

    def named(self, typed: str) -> str:
        """The name of the survey that differs from `typed` at most in case, or ""."""
        names, typed = [survey.name for survey, _count in self.with_counts()], tidy_name(typed)
        names += [survey.name for survey in [self.current] if survey]
        alike = (name for name in names if name.casefold() == typed.casefold())
        return typed if typed in names else next(alike, "")

    def recorders(self) -> list[str]:
        """Everyone who has recorded a find, the latest first."""
        query = """SELECT recorder FROM finds WHERE recorder > ''
            GROUP BY recorder ORDER BY max(sort_time) DESC, max(id) DESC"""
        return self._database.read(lambda connection: [row[0] for row in connection.execute(query)])
