import csv
import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from leafkey.cli import main
from leafkey.vision.measuring import find_card
from leafkey.vision.measuring.to_scale import save_tray
from tests.vision.on_the_card import DETAIL, blank, card, drawn, lay, photograph

DPI = str(25.4 * DETAIL)


def leafkey(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def rows(*arguments):
    return [
        json.loads(line) for line in leafkey("measure", "--json", *arguments).stdout.splitlines()
    ]


@pytest.fixture(scope="module")
def laid(tmp_path_factory):
    """A folder of pictures, and the true area of each leaf in them."""
    folder, holly = tmp_path_factory.mktemp("measured"), drawn("Ilex aquifolium")
    (folder / "scans").mkdir()
    scan, page = blank()[:500, :800].copy(), card()
    areas = [lay(scan, holly, span, (x, 0)) for span, x in ((70, -30), (40, 35))]
    # With a tag that is wrong, as most are.
    Image.fromarray(np.uint8(scan[..., ::-1])).save(folder / "scans/=two.png", dpi=(72, 72))
    cv2.imwrite(str(folder / "scans/blank.png"), np.uint8(blank()[:300, :300]))
    areas.append(lay(page, holly, 120))
    cv2.imwrite(str(folder / "card.jpg"), photograph(page, np.random.default_rng(0), 20))
    return folder, areas


@pytest.fixture
def areas(laid, monkeypatch):
    monkeypatch.chdir(laid[0])
    return laid[1]


def test_a_row_for_each_leaf_and_for_each_picture_without_one(areas):
    first, second, empty, on_card, missing = rows("scans", "card.jpg", "gone.jpg", "--dpi", DPI)
    assert [row["area_mm2"] for row in (first, second, on_card)] == pytest.approx(areas, rel=0.02)
    assert [row["leaf"] for row in (first, second, empty, on_card)] == [1, 2, None, 1]
    assert (first["scale"], on_card["scale"]) == ("dpi", "card")
    assert (empty["flags"], missing["flags"]) == (["no_leaf"], ["unreadable_picture"])
    assert first.keys() == missing.keys()
    assert leafkey("measure", "gone.jpg").exit_code == 1


def test_with_no_scale_it_says_so_and_gives_what_needs_none(areas):
    row = rows("scans/=two.png")[0]
    assert (row["area_mm2"], row["flags"]) == (None, ["no_scale"])
    assert row["teeth"] > 10
    text = leafkey("measure", "scans/=two.png").output
    assert "no scale" in text
    assert "_mm" not in text


def test_csv_keeps_a_name_as_text(areas, monkeypatch):
    monkeypatch.chdir("scans")
    table = list(
        csv.DictReader(leafkey("measure", "=two.png", "--csv", "--dpi", DPI).stdout.splitlines())
    )
    assert [row["image"] for row in table] == ["'=two.png"] * 2
    assert float(table[1]["area_mm2"]) == pytest.approx(areas[1], rel=0.02)


def test_the_cards_scale_and_a_kiosks_tray(areas, tmp_path):
    (halved,) = rows("card.jpg", "--card-scale", "0.5")
    assert halved["area_mm2"] == pytest.approx(areas[2] / 4, rel=0.02)
    assert "lay the card" in leafkey("measure", "card.jpg", "--tray", str(tmp_path)).output
    save_tray(find_card(cv2.imread("card.jpg")), tmp_path)
    page = blank()
    area = lay(page, drawn("Laurus nobilis"), 120)
    frame = photograph(page, np.random.default_rng(0), 20, table=(240, 243, 244))
    cv2.imwrite(str(tmp_path / "frame.jpg"), frame)
    (row,) = rows(str(tmp_path / "frame.jpg"), "--tray", str(tmp_path))
    assert (row["scale"], row["area_mm2"]) == ("tray", pytest.approx(area, rel=0.02))


def test_a_second_run_does_not_measure_the_first_ones_drawings(areas, tmp_path):
    (tmp_path / "a.png").write_bytes(Path("scans/=two.png").read_bytes())
    for _run in range(2):
        assert len(rows(str(tmp_path), "--dpi", DPI, "--explain", str(tmp_path / "drawn"))) == 2
    assert [path.name for path in (tmp_path / "drawn").iterdir()] == ["a.png"]


def test_segment_takes_a_folder_and_says_what_it_left_out(areas, tmp_path):
    output = leafkey("segment", "scans", "--output", str(tmp_path)).output
    assert "=two.png: has several leaves, and left out 1" in output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["=two.png", "blank.png"]


@pytest.mark.parametrize(
    "arguments",
    ["measure a --dpi nan", "measure a --dpi 0", "measure a --json --csv", "card --output a.doc"],
)
def test_a_wrong_call(arguments):
    assert leafkey(*arguments.split()).exit_code == 2


def test_the_card_is_written_by_its_ending(tmp_path):
    for name, start in (("a.PDF", b"%PDF"), ("a.png", b"\x89PNG")):
        assert leafkey("card", "--output", str(tmp_path / name), "--paper", "Letter").exit_code == 0
        assert (tmp_path / name).read_bytes().startswith(start)


def test_help_lists_the_commands_without_importing_them():
    script = (
        "import sys, leafkey.cli as c; c.main(['-h'], standalone_mode=False); print(*sys.modules)"
    )
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "measure" in words
    assert not {"numpy", "leafkey.cli.measure"} & set(words)
