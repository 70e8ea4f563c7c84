"""Reading a picture file into pixels."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ImageFile import ImageFile

from leafkey.core.arrays import Integers, Picture
from leafkey.core.errors import PictureError
from leafkey.core.language import _
from leafkey.vision.masks import border_of

MAX_PIXELS = 120_000_000
# Enough for a leaf that fills a third of the frame to keep all the detail that is measured.
WORKING_SIDE = 2000
_NO_DECODER = ("BUFR", "EPS", "GRIB", "HDF5", "MPEG", "WMF")
"""The formats whose headers Pillow knows, but for which it has no decoder of its own."""
_SENSOR_BITS = (8, 10, 12, 14, 16)
_BAND_PIXELS = 2**15
"""So few pixels stay in the processor's cache, and in memory that is already mapped."""

# MAX_PIXELS is the limit here; Pillow's warning would fire below it.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


@cache
def picture_suffixes() -> frozenset[str]:
    """Returns the suffixes of every format that Pillow can decode here, such as ".jpg"."""
    readable = {*_formats(), "MPO"}  # The JPEG plug-in opens MPO.
    return frozenset(
        suffix for suffix, kind in Image.registered_extensions().items() if kind in readable
    )


def is_picture_file(path: Path) -> bool:
    """Returns whether a folder entry is meant as a picture, unlike `Thumbs.db` or `._oak.jpg`."""
    return path.suffix.lower() in picture_suffixes() and not path.name.startswith(".")


def read_picture(
    source: str | Path | BinaryIO, *, full_size: bool = False, name: str = ""
) -> Picture:
    """Returns the picture as a viewer shows it: upright, with any transparency laid on white.

    Unless `full_size` is set, a picture is shrunk by a whole factor to less than twice
    `WORKING_SIDE`, which keeps a phone photo within a Zero 2 W's memory. An error calls it
    `name`, or else by its path. The result is height x width x 3 bytes: blue, green and red.

    >>> picture = leafkey.read_picture("maple.jpg")
    >>> print(picture.ndim, picture.shape[2], picture.dtype)
    3 3 uint8
    """
    with opened_picture(source, name) as image:
        return pixels_of(image, None if full_size else WORKING_SIDE)


@contextmanager
def opened_picture(
    source: str | Path | BinaryIO, name: str = "", only: Collection[str] = ()
) -> Iterator[ImageFile]:
    """Yields a picture whose header alone is read. A failure to decode it is a `PictureError`.

    `only` limits the formats, by Pillow's names for them.
    """
    name = name or (str(source) if isinstance(source, str | Path) else _("that file"))
    try:
        with _identified(source, only) as image:
            if image.format in _NO_DECODER:
                raise UnidentifiedImageError
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        too_large = _("{name} has over {count} megapixels; save a smaller copy")
        raise PictureError(too_large.format(name=name, count=MAX_PIXELS // 10**6)) from None
    except UnidentifiedImageError:
        not_one = _("{name} is not a picture; use JPEG, PNG, TIFF, WebP or HEIC")
        raise PictureError(not_one.format(name=name)) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError) as error:
        cause = getattr(error, "strerror", None)
        failure = (
            _("cannot read {name}: {cause}")
            if cause
            else _("cannot read {name}: it is damaged ({cause})")
        )
        raise PictureError(failure.format(name=name, cause=cause or str(error).strip())) from None


def pixels_of(image: ImageFile, side: int | None) -> Picture:
    """Decodes an `opened_picture`, shrunk by a whole factor to less than twice `side` pixels."""
    if side:
        factor = max(1, max(image.size) // side)
        image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
    # Shrunk before it is turned or flattened, each of which makes a copy.
    plain = _in_bytes(image)
    if side and max(plain.size) >= 2 * side:
        plain = plain.reduce(max(plain.size) // side)
    ImageOps.exif_transpose(plain, in_place=True)
    return as_picture(_on_white(plain))


def has_deep_colour(image: Image.Image) -> bool:
    """Returns whether a picture that is not yet decoded has 16 bits for each of its colours."""
    layout = str(getattr(image, "tile", "")[:1])
    return image.format in ("PNG", "TIFF") and image.mode in ("RGB", "RGBA") and ";16" in layout


def paper_colour(picture: Picture) -> list[float]:
    """Returns the median blue, green and red along the picture's border."""
    return [float(level) for level in np.median(border_of(picture)[::4], axis=0)]


@cache
def _formats() -> tuple[str, ...]:
    import pillow_heif  # Only now, since it would delay every first answer.

    Image.init()
    pillow_heif.register_heif_opener()
    return tuple(kind for kind in Image.ID if kind not in _NO_DECODER)


def _identified(source: str | Path | BinaryIO, only: Collection[str]) -> ImageFile:
    if not only:
        with suppress(UnidentifiedImageError):
            return Image.open(source)
    return Image.open(source, formats=[kind for kind in _formats() if not only or kind in only])


def _in_bytes(image: ImageFile) -> Image.Image:
    """Returns the image in a mode that can be averaged: L, RGB or RGBA."""
    if has_deep_colour(image):
        return _deep_colour_in_bytes(image)
    image.filename = ""  # Or Pillow maps the file, and then garbles a grey TIFF that is turned.
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey instead of scaling it.
        plain = Image.fromarray(_top_bits(np.asarray(image)))
    elif image.mode == "F":
        # Floating-point grey has no agreed white, and is mostly from 0 to 1.
        levels = np.nan_to_num(np.asarray(image), posinf=0).clip(0)
        plain = Image.fromarray(np.rint(levels / (levels.max() or 1) * 255).astype(np.uint8))
    else:
        return _in_colour(image)
    plain.info = image.info
    return plain


def _in_colour(image: Image.Image) -> Image.Image:
    image.load()
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _deep_colour_in_bytes(image: Any) -> Image.Image:
    """Returns 16-bit colour scaled to bytes, by the bits that its sensor used.

    Pillow keeps each colour's high byte, which is next to nothing of 10 or 12 bits. Told that the
    bytes come in the other order, it keeps the low one.
    """
    from PIL import ImageChops

    def swapped(layout: Any) -> Any:
        if isinstance(layout, tuple):
            return swapped(layout[0]), *layout[1:]
        return layout[:-1] + ("L" if layout.endswith("B") else "B")

    byte, alphas = np.arange(256), image.mode.count("A")
    with Image.open(image.filename or image.fp) as low:
        bits = _sensor_bits(max(top for _, top in image.getextrema()[:3]) << 8)
        if bits == 16:
            return _in_colour(image)
        low.tile = [tile._replace(args=swapped(tile.args)) for tile in low.tile]
        lower = low.point([*byte >> (bits - 8)] * 3 + [0] * 256 * alphas)
    del low
    plain = ImageChops.add(image.point([*byte << (16 - bits) & 255] * 3 + [*byte] * alphas), lower)
    plain.info = image.info
    return plain


def _sensor_bits(highest: int) -> int:
    """Returns how many bits are in use: cameras and scanners may fill only 10, 12 or 14 of 16."""
    used = highest.bit_length()
    return next((bits for bits in _SENSOR_BITS if bits >= used), used)


def _top_bits(levels: Integers) -> Picture:
    """Returns the top 8 of the bits in use."""
    bits = _sensor_bits(int(levels.max()))
    return np.right_shift(levels, bits - 8, out=np.empty(levels.shape, np.uint8), casting="unsafe")


def as_picture(image: Image.Image) -> Picture:
    """An RGB image's pixels, copied in bands, since `np.asarray` makes two copies of its input."""
    (width, height), rows = image.size, max(1, _BAND_PIXELS // image.width)
    picture = np.empty((height, width, 3), np.uint8)
    for top in range(0, height, rows):
        band = image if rows >= height else image.crop((0, top, width, min(top + rows, height)))
        cv2.cvtColor(np.asarray(band), cv2.COLOR_RGB2BGR, picture[top : top + rows])
    return picture


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image if image.mode == "RGB" else image.convert("RGB")
    white = Image.new("RGB", image.size, "white")
    white.paste(image, mask=image)
    return white
