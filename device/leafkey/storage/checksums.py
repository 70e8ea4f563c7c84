"""The one checksum that everything stored carries, and the small JSON files that hold their own.

A find and a lesson also hold the checksums of their photos. What an earlier release stored has
none until it is next written, and is read without.
"""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, is_dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Generic, TypeVar, cast, get_args, get_origin, get_type_hints

from leafkey.core.durable import set_aside_name, storage_errors, write_durably
from leafkey.core.language import _

T = TypeVar("T")

MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)
"""What reading JSON of the wrong shape can raise."""
# What XML cannot hold and nobody means to type. Tabs and line feeds are spared.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_as_sorted_json = json.JSONEncoder(sort_keys=True, default=datetime.isoformat).encode


def checksum(content: bytes | Mapping[str, Any]) -> str:
    """The first 64 bits of the SHA-256 of some bytes, or of fields as JSON in order of name."""
    if not isinstance(content, bytes):
        content = _as_sorted_json(content).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def is_whole(jpeg: bytes, expected: str) -> bool:
    """Whether a photo has its checksum or, if none was kept, its first and last markers."""
    if expected:
        return checksum(jpeg) == expected
    return jpeg.startswith(b"\xff\xd8") and jpeg.endswith(b"\xff\xd9")


def content_of(path: Path) -> bytes:
    """A file's bytes, which are empty if it cannot be read."""
    with suppress(OSError):
        return path.read_bytes()
    return b""


def printable(text: str) -> str:
    """The text without control characters, other than tabs and line feeds."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def encoded(record: Any) -> bytes:
    """A dataclass as JSON, with its checksum."""
    fields = asdict(record)
    fields["checksum"] = checksum(fields)
    return json.dumps(fields, ensure_ascii=False, indent=1, default=datetime.isoformat).encode()


def decoded(kind: type[T], content: bytes) -> T:
    """The dataclass that was `encoded`. Raises `ValueError` if it is damaged."""
    try:
        fields = json.loads(content)
        if "checksum" in fields and fields.pop("checksum") != checksum(fields):
            raise ValueError("it fails its checksum")
        if not fields:
            raise ValueError("it is empty")
        return cast(T, reader_of(cast(Any, kind))(fields))
    except MALFORMED as error:
        raise ValueError(f"a record is malformed: {error}") from error


@cache
def reader_of(kind: Any) -> Callable[[Any], Any]:
    """The function from a value in JSON to the annotated type. It raises one of `MALFORMED`."""
    origin, inner = get_origin(kind), [reader_of(each) for each in get_args(kind)]
    if origin is UnionType:
        return lambda value: None if value is None else inner[0](value)
    if origin is tuple:
        return lambda items: tuple(map(inner[0], list.copy(items)))
    if origin is Mapping:
        return lambda items: {printable(key): inner[1](each) for key, each in items.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        read = {name: reader_of(each) for name, each in get_type_hints(kind).items()}

        def read_fields(fields: Any) -> Any:
            if type(fields) is kind:  # The caller has read this part already.
                return fields
            return kind(**{name: read[name](each) for name, each in fields.items()})

        return read_fields
    if kind is int:
        return lambda value: int(bounded(value))
    if kind is float:
        return bounded
    return {str: printable, datetime: datetime.fromisoformat}.get(kind, kind)


def bounded(value: float, limit: float = 1e15) -> float:
    """The value, if it is a number no larger than `limit`. Raises `ValueError` or `TypeError`."""
    if not abs(value) <= limit:
        raise ValueError(f"{value} is out of range")
    return value


class RecordFile(Generic[T]):
    """A small JSON file of one dataclass, which reads as `empty` while it is missing or damaged."""

    def __init__(self, path: Path, empty: T) -> None:
        self.path, self._empty = path, empty
        self._last: tuple[bytes | None, T | None] = (None, empty)

    @property
    def is_damaged(self) -> bool:
        """Whether it is there but cannot be read."""
        return self._load()[1] is None

    def read(self) -> T:
        """The record that the file holds, or the empty one."""
        return self._load()[1] or self._empty

    def write(self, record: T) -> None:
        """Writes the record, if it differs. A damaged file is set aside first."""
        content, before = self._load()
        if before is None:
            with storage_errors(_("set {path} aside").format(path=self.path)):
                self.path.rename(set_aside_name(self.path))
        if encoded(record) != content:
            write_durably(self.path, encoded(record))

    def _load(self) -> tuple[bytes | None, T | None]:
        last = self._last
        try:
            if (content := self.path.read_bytes()) != last[0]:
                self._last = last = content, decoded(type(self._empty), content)
        except (FileNotFoundError, NotADirectoryError):
            return None, self._empty
        except (OSError, ValueError):
            return None, None
        return last
