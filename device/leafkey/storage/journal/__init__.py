"""The journal of finds, with their photos and surveys."""

from leafkey.core.position import Position
from leafkey.storage.journal.find import Find, JournalError, Verdict
from leafkey.storage.journal.journal import Journal
from leafkey.storage.journal.selection import Selection
from leafkey.storage.journal.surveys import Survey

__all__ = ["Find", "Journal", "JournalError", "Position", "Selection", "Survey", "Verdict"]
