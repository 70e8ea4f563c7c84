import ast
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

import leafkey
from leafkey.core.errors import HardwareError
from leafkey.hardware.pins import find_header_chip, header_pins


@pytest.fixture
def chips(tmp_path, monkeypatch):
    """Makes a file for each chip, which holds its label. One with no label will not open."""

    @contextmanager
    def open_chip(path):
        if not (label := Path(path).read_text()):
            raise PermissionError
        yield SimpleNamespace(get_info=lambda: SimpleNamespace(label=label))

    def make(labels):
        for number, label in labels.items():
            (tmp_path / f"gpiochip{number}").write_text(label or "")
        return tmp_path

    monkeypatch.setattr(pytest.importorskip("gpiod"), "Chip", open_chip)
    return make


@pytest.mark.parametrize(
    ("labels", "number"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "gpio-brcmstb@107d508500", 1: None, 4: "pinctrl-rp1"}, 4),
        ({11: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_header_is_found_by_label_whatever_its_number(chips, labels, number):
    assert find_header_chip(chips(labels)).name == f"gpiochip{number}"


@pytest.mark.parametrize(("labels", "remedy"), [({0: None}, "group gpio"), ({}, "Raspberry Pi")])
def test_no_chip_that_opens_names_the_remedy(chips, labels, remedy):
    with pytest.raises(HardwareError, match=remedy):
        find_header_chip(chips(labels))


def test_lgpio_failing_in_a_read_only_folder_is_explained(tmp_path, monkeypatch):
    (tmp_path / "lgpio.py").write_text("open('.lgd-nfy-3')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lgpio", raising=False)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    with pytest.raises(HardwareError, match="folder that can be written to"):
        header_pins()


def test_nothing_that_holds_pins_forks():
    """A forked child inherits the pins and leaves them busy."""
    forking = {"multiprocessing", "ProcessPoolExecutor", "fork"}
    package = Path(leafkey.__file__).parent
    for part in ("hardware", "apps", "storage"):
        files = list((package / part).rglob("*.py"))
        assert files, part
        for file in files:
            for node in ast.walk(ast.parse(file.read_bytes())):
                names = {getattr(node, field, None) for field in ("module", "name", "attr")}
                assert not names & forking, file
