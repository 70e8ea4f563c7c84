"""The bytes of a flora file: a checksummed JSON header and plain arrays. See docs/formats.md."""

import hashlib
import json
import math
import struct
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from leafkey.core.arrays import Floats
from leafkey.core.errors import FloraError
from leafkey.core.language import _

MAGIC = b"LEAFKEY\x1a"
VERSION = 1
MAX_BYTES = 256_000_000
"""The largest size of a file, and of what it unpacks to."""
_PREAMBLE = struct.Struct("<8sH32s")
_LENGTH = struct.Struct("<I")
_TYPES = ("|u1", "|i1", "<u2", "<i2", "<i4", "<i8", "<f2", "<f4", "<f8")


class Contents(NamedTuple):
    """The JSON header and the named arrays that a file holds."""

    header: Mapping[str, Any]
    arrays: Mapping[str, Floats]


def checksum(contents: Contents) -> bytes:
    """Returns the SHA-256 digest that the file of these contents holds."""
    return hashlib.sha256(_body(contents)).digest()


def encode(contents: Contents) -> bytes:
    """Returns a flora file's bytes: a version, a SHA-256 digest and the deflated contents."""
    body = _body(contents)
    if len(body) > MAX_BYTES:
        raise FloraError(f"the flora would be over {MAX_BYTES // 10**6} MB; train on fewer leaves")
    return _PREAMBLE.pack(MAGIC, VERSION, hashlib.sha256(body).digest()) + zlib.compress(body, 9)


def decode(content: bytes, name: str) -> Contents:
    """Returns the contents of a file's bytes. Raises `FloraError`, which calls the file `name`."""
    if len(content) < _PREAMBLE.size or not content.startswith(MAGIC):
        raise FloraError(
            _("{name} is not a flora; make one with `leafkey train`").format(name=name)
        )
    version, digest = _PREAMBLE.unpack_from(content)[1:]
    if version > VERSION:
        newer = _("{name} is from a newer leafkey (format {version}); upgrade leafkey")
        raise FloraError(newer.format(name=name, version=version))
    try:
        stream = zlib.decompressobj()
        body = stream.decompress(content[_PREAMBLE.size :], MAX_BYTES)
        whole = version == VERSION and stream.eof and not stream.unused_data
        if not whole or hashlib.sha256(body).digest() != digest:
            raise damaged(name)
        return _parse(body)
    except (zlib.error, struct.error, ValueError, TypeError, KeyError, RecursionError):
        raise damaged(name) from None


def damaged(name: str) -> FloraError:
    """Returns the error that says that the file called `name` is damaged."""
    return FloraError(_("{name} is damaged; copy it again, or train it again").format(name=name))


def _body(contents: Contents) -> bytes:
    arrays = dict(sorted(contents.arrays.items()))
    table = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    header = json.dumps({**contents.header, "arrays": table}, sort_keys=True).encode()
    return b"".join((_LENGTH.pack(len(header)), header, *(a.tobytes() for a in arrays.values())))


def _parse(body: bytes) -> Contents:
    at = _LENGTH.size + _LENGTH.unpack_from(body)[0]
    header = dict(json.loads(body[_LENGTH.size : at]))
    arrays = {}
    for name, kind, shape in header.pop("arrays"):
        count = math.prod(int(length) for length in shape if isinstance(length, int))
        if not isinstance(name, str) or kind not in _TYPES or not 0 <= count <= len(body):
            raise ValueError(name)
        array = np.frombuffer(body, kind, count, at).reshape(shape)
        if not np.isfinite(array).all():
            raise ValueError(name)
        # A copy is aligned, which the C kernels need.
        arrays[name] = array.copy()
        arrays[name].flags.writeable = False
        at += array.nbytes
    return Contents(header, arrays)
