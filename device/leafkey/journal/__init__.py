"""The finds: keeping them, exporting them, and backing them up."""

from leafkey.journal.find import Find, JournalError, Position, Verdict
from leafkey.journal.journal import Journal

__all__ = ["Find", "Journal", "JournalError", "Position", "Verdict"]
