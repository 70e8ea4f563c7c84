"""Pictures sent over the network, with limits that suit a board with 512 MB."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from werkzeug.exceptions import RequestEntityTooLarge, TooManyRequests

from leafkey.core.arrays import Picture
from leafkey.core.language import _
from leafkey.core.process import return_free_memory
from leafkey.vision import decoding_cost
from leafkey.vision.picture import opened_picture, pixels_of
from leafkey.vision.resizing import at_most

PICTURE_BYTES = 20_000_000
LESSON_BYTES = 150_000_000
DECODING_BYTES = 205_000_000
JPEG_MEGAPIXELS = 65
"""The largest JPEG. It is above the others, since it can be decoded at a fraction of its size."""
OTHER_MEGAPIXELS = 25
_LONGEST_SIDE = 1400

# One for the process, like the memory that it protects.
_decoding = threading.Lock()


def read_upload(stream: IO[bytes], name: str) -> Picture:
    """An uploaded picture, at most 1,400 pixels long. One that costs too much gets status 413."""
    name = name or _("that file")
    with _decoding:
        content = stream.read(PICTURE_BYTES + 1)
        if len(content) > PICTURE_BYTES:
            too_large = _("{name} is over {size} MB; send a smaller one")
            raise RequestEntityTooLarge(too_large.format(name=name, size=PICTURE_BYTES // 10**6))
        # Refused outside the handler, whose traceback would hold on to the decoder's memory.
        with suppress(MemoryError):
            return _decoded(content, name)
    too_costly = _(
        "{name} would need more memory than the device has; "
        "send a smaller copy, or an ordinary JPEG"
    )
    raise RequestEntityTooLarge(too_costly.format(name=name))


def _decoded(content: bytes, name: str) -> Picture:
    """Raises `MemoryError`, before it decodes anything, if that would take over the budget."""
    with opened_picture(io.BytesIO(content), name, decoding_cost.FORMATS) as image:
        limit = JPEG_MEGAPIXELS if image.format in ("JPEG", "MPO") else OTHER_MEGAPIXELS
        if image.width * image.height > limit * 10**6:
            too_many = _("{name} has over {count} megapixels; send a smaller copy")
            raise RequestEntityTooLarge(too_many.format(name=name, count=limit))
        if len(content) + decoding_cost.decoding_bytes(image) > DECODING_BYTES:
            raise MemoryError
        return_free_memory()
        return at_most(pixels_of(image, _LONGEST_SIDE), _LONGEST_SIDE)


class WorkLimiter:
    """A lock for heavy work, with a queue so short that threads are left for the pages."""

    def __init__(self, waiting: int) -> None:
        self._places = threading.Semaphore(1 + waiting)
        self._working = threading.Lock()

    @contextmanager
    def take(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise TooManyRequests(_("the device is busy; try again in a moment"), retry_after=1)
        try:
            with self._working:
                yield
        finally:
            self._places.release()
