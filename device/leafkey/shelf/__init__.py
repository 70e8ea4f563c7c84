"""The device's floras: which there are, which is in use, and what the user has taught it."""

from leafkey.shelf.lessons import Lesson
from leafkey.shelf.shelf import Shelf

__all__ = ["Lesson", "Shelf"]
