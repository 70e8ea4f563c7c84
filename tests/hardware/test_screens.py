import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from leafkey.core.errors import HardwareError
from leafkey.core.settings import parse_settings
from leafkey.hardware.framebuffer import FramebufferScreen
from leafkey.hardware.screen import PngScreen
from leafkey.hardware.screens import open_screen, screen_size


def framebuffer(folder, depth, stride, **options):
    (folder / "class/fb0").mkdir(parents=True)
    for name, value in {"virtual_size": "6,2", "bits_per_pixel": depth, "stride": stride}.items():
        (folder / "class/fb0" / name).write_text(f"{value}\n")
    (folder / "fb0").write_bytes(b"\xaa" * 2 * stride)
    screen = FramebufferScreen(folder / "fb0", folder / "class", **options)
    return screen, lambda: np.fromfile(folder / "fb0", np.uint8).reshape(2, stride)


@pytest.mark.parametrize(("depth", "red"), [(16, [0x00, 0xF8]), (32, [0, 0, 255])])
def test_framebuffer_pixels_are_little_endian_in_padded_rows(tmp_path, depth, red):
    screen, rows = framebuffer(tmp_path, depth, stride=32)
    image = Image.new("RGB", screen.size)
    image.putpixel((1, 1), (255, 0, 0))
    screen.show(image)
    assert rows()[1, depth // 8 :][: len(red)].tolist() == red
    assert rows()[0, : len(red)].tolist() == [0] * len(red)
    screen.close()


def test_a_framebuffer_fits_an_image_between_bars_dims_and_goes_black(tmp_path):
    screen, rows = framebuffer(tmp_path, 32, stride=24)
    screen.show(Image.new("RGB", (1, 1), "white"))
    assert rows()[0, ::4].tolist() == [0, 0, 255, 255, 0, 0]
    screen.dim(True)
    assert 0 < rows()[0, 8] < 100
    screen.dim(False)
    screen.blank(True)
    assert not rows()[:, ::4].any()
    screen.blank(False)
    assert rows()[0, 8] == 255
    screen.close()
    screen.close()
    assert not rows()[:, ::4].any()


@pytest.mark.parametrize(("console", "level"), [("tty1", 255), ("tty2", 0xAA)])
def test_a_login_on_another_console_is_not_drawn_over(tmp_path, console, level):
    (active := tmp_path / "active").write_text(f"{console}\n")
    screen, rows = framebuffer(tmp_path, 32, stride=24, active_console=active)
    screen.show(Image.new("RGB", screen.size, "white"))
    assert rows()[0, 0] == level
    screen.close()


def test_an_unusable_framebuffer_names_the_fix(tmp_path):
    with pytest.raises(HardwareError, match="connect the screen"):
        open_screen(parse_settings(f"board = 'hdmi'\nboards.hdmi.device = '{tmp_path}/fb9'"))
    with pytest.raises(HardwareError, match="8 bits a pixel"):
        framebuffer(tmp_path, 8, stride=8)


def test_a_headless_board_has_no_screen():
    assert open_screen(parse_settings("board = 'headless'")) is None


def test_stand_ins_take_the_panels_size():
    assert screen_size(parse_settings("board = 'waveshare-1in3'")) == (240, 240)
    assert screen_size(parse_settings("board = 'hdmi'")) == (320, 240)


def test_png_screens_skip_repeats_and_overwrite_no_earlier_run(tmp_path):
    for colours in (["red", "red", "blue"], ["red"]):
        screen, image = PngScreen(tmp_path / "new"), Image.new("RGB", (320, 240))
        for colour in colours:
            image.paste(colour, (0, 0, 9, 9))
            screen.show(image)
    files = sorted((tmp_path / "new").iterdir())
    assert [file.name for file in files] == ["00001.png", "00002.png", "00003.png"]
    assert [Image.open(file).getpixel((0, 0))[0] for file in files] == [255, 0, 255]
    with pytest.raises(HardwareError, match="cannot write screens"):
        PngScreen(files[0])


def test_the_start_up_screen_does_not_wait_for_opencv():
    probe = "import sys, leafkey.hardware.screens; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
