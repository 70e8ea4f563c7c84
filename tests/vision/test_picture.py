import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from leafkey.core.errors import PictureError
from leafkey.specimens import draw_specimen
from leafkey.vision.picture import WORKING_SIDE, is_picture_file, read_picture

pillow_heif.register_heif_opener()  # to write such files


@pytest.fixture(scope="module")
def clean():
    return draw_specimen("Quercus petraea", 1, size=(320, 240)).picture


def as_image(picture):
    return Image.fromarray(picture[..., ::-1])


def saved_on_its_side(image, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif.tobytes(), quality=95)


WRITERS = {
    "turned.jpg": saved_on_its_side,
    "turned.png": saved_on_its_side,
    "turned.tif": lambda image, path: image.transpose(Image.Transpose.ROTATE_90).save(
        path, tiffinfo={0x0112: 6}
    ),
    "progressive.jpg": lambda image, path: image.save(path, progressive=True, quality=95),
    "cmyk.jpg": lambda image, path: image.convert("CMYK").save(path, quality=95),
    "palette.png": lambda image, path: image.quantize().save(path),
    "leaf.tiff": lambda image, path: image.save(path, compression="tiff_lzw"),
    "leaf.webp": lambda image, path: image.save(path, quality=95),
    "leaf.jfif": lambda image, path: image.save(path, quality=95),
    "leaf.jpe": lambda image, path: image.save(path, quality=95),
    "leaf.mpo": lambda image, path: image.save(path, quality=95),
    "leaf.avif": lambda image, path: image.save(path, quality=95, speed=10),
    "leaf.jp2": lambda image, path: image.save(path),
    "leaf.heic": lambda image, path: image.save(path, quality=95),
    "Chêne sessile 1.JPG": lambda image, path: image.save(path, quality=95),
    "really a png.jpg": lambda image, path: image.save(path, "PNG"),
    "with a depth map.jpg": lambda image, path: image.save(
        path, "MPO", save_all=True, append_images=[image.reduce(4)], quality=95
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_ordinary_files_give_the_same_pixels(clean, tmp_path, name):
    if (tmp_path / name).suffix.lower() not in Image.registered_extensions():
        pytest.skip(f"this Pillow cannot write {name}")
    WRITERS[name](as_image(clean), tmp_path / name)
    assert is_picture_file(tmp_path / name)
    assert np.abs(read_picture(tmp_path / name) - clean.astype(int)).mean() < 2.5


@pytest.mark.parametrize("name", ["deep.png", "deep.tif"])
def test_sixteen_bits_are_scaled_not_clipped(clean, tmp_path, name):
    grey = clean[..., 1]
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / name)
    np.testing.assert_array_equal(read_picture(tmp_path / name)[..., 0], grey)


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("name", ["deep.png", "deep.tif"])
def test_a_sensors_bits_are_scaled_by_how_many_are_in_use(clean, tmp_path, name, channels, bits):
    levels = np.dstack((clean.astype(np.uint16) << (bits - 8), np.full(clean.shape[:2], 65535)))
    cv2.imwrite(str(tmp_path / name), levels[..., :channels].astype(np.uint16))
    read = read_picture(tmp_path / name)
    np.testing.assert_array_equal(read[..., :channels], clean[..., :channels])


def test_a_ten_bit_tiff_is_turned_once(clean, tmp_path):
    path, levels = tmp_path / "deep.tif", clean.astype(np.uint16) << 2
    cv2.imwrite(str(path), np.rot90(levels), [cv2.IMWRITE_TIFF_COMPRESSION, 1])
    # The tag for the planar configuration, whose value is the default, becomes the orientation.
    planar, turned = (struct.pack("<HHIH", tag, 3, 1, value) for tag, value in ((284, 1), (274, 6)))
    path.write_bytes(path.read_bytes().replace(planar, turned))
    np.testing.assert_array_equal(read_picture(path), clean)


@pytest.mark.parametrize("name", ["notes.pdf", "drawing.eps", "film.mpg", "._oak.jpg", "Thumbs.db"])
def test_what_pillow_cannot_decode_by_itself_is_no_picture_file(tmp_path, name):
    assert not is_picture_file(tmp_path / name)


@pytest.mark.parametrize("name", ["cutout.png", "cutout.webp"])
def test_transparency_is_white_whatever_colour_it_hides(tmp_path, name):
    image = Image.new("RGBA", (4, 4), (0, 90, 0, 0))
    image.putpixel((1, 2), (10, 120, 30, 255))
    image.save(tmp_path / name, lossless=True)
    picture = read_picture(tmp_path / name)
    assert picture[2, 1].tolist() == [30, 120, 10]
    assert picture[0, 0].tolist() == [255, 255, 255]


def test_a_picture_that_is_copied_in_bands_has_no_seams(clean, tmp_path, monkeypatch):
    monkeypatch.setattr("leafkey.vision.picture._BAND_PIXELS", 7 * 320)
    cv2.imwrite(str(tmp_path / "leaf.png"), clean)
    assert np.array_equal(read_picture(tmp_path / "leaf.png"), clean)


@pytest.mark.parametrize("name", ["large.jpg", "large.png"])
def test_a_large_photo_is_shrunk_unless_its_full_size_is_wanted(tmp_path, name):
    Image.new("RGB", (8200, 120), "green").save(tmp_path / name)
    assert WORKING_SIDE <= read_picture(tmp_path / name).shape[1] < 2 * WORKING_SIDE
    assert read_picture(tmp_path / name, full_size=True).shape == (120, 8200, 3)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("large.jpg", "CMYK"),
        ("large.png", "RGBA"),
        ("large.png", "P"),
        ("large.png", "I;16"),
        ("large.tif", "L"),
        ("large.webp", "RGB"),
        ("large.heic", "RGB"),
    ],
)
def test_a_shrunk_picture_is_turned_once(tmp_path, name, mode):
    levels = np.zeros((64, 4400), np.uint8)
    levels[:, 2200:] = 255
    deep = Image.fromarray(levels * np.uint16(257))
    saved_on_its_side(
        deep if mode == "I;16" else Image.fromarray(levels).convert(mode), tmp_path / name
    )
    picture = read_picture(tmp_path / name)
    assert picture.shape == (32, 2200, 3)
    assert picture[:, :1000].max() < 10 and picture[:, 1200:].min() > 245


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [11_500, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    with pytest.raises(PictureError, match="megapixels"):
        read_picture(io.BytesIO(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"")))


@pytest.mark.parametrize("name", ["half.jpg", "half.png", "half.webp", "half.heic"])
def test_a_truncated_file_is_refused_by_name(clean, tmp_path, name):
    path = tmp_path / name
    as_image(clean).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(PictureError, match=name) as refusal:
        read_picture(path)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    "content", [b"", b"Acer campestre\n", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n"]
)
def test_what_is_no_picture_is_refused(tmp_path, content):
    (tmp_path / "notes.jpg").write_bytes(content)
    with pytest.raises(PictureError, match="not a picture"):
        read_picture(tmp_path / "notes.jpg")


@pytest.mark.parametrize("white", [1, 255, 65535])
def test_floating_point_grey_is_scaled(tmp_path, white):
    Image.fromarray(np.array([[0, 0.2, 1]], np.float32) * white).save(tmp_path / "grey.tif")
    assert read_picture(tmp_path / "grey.tif")[0, :, 0].tolist() == [0, 51, 255]
