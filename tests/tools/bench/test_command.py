import json
from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner

from leafkey.cli import main
from leafkey.core.errors import HardwareError
from leafkey.hardware.live import LiveCamera
from leafkey.hardware.screen import MemoryScreen
from leafkey.hardware.stills import StillCamera
from leafkey.tools.bench import suite
from leafkey.tools.bench.resources import Footprint
from tests.tools.bench.made_up import report, stages


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "settings.toml").write_text('board = "headless"')
    monkeypatch.setenv("LEAFKEY_SETTINGS", "settings.toml")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")


def bench(*arguments):
    return CliRunner().invoke(main, ["bench", *arguments], catch_exceptions=False)


def measuring(monkeypatch, **changed):
    monkeypatch.setattr(suite, "run_benchmark", lambda *_, **__: report(**changed))


def test_a_real_run_on_a_folder_is_printed_and_saved(tmp_path, monkeypatch, shots):
    monkeypatch.setattr(suite, "run_benchmark", partial(suite.run_benchmark, seconds=1e-9))
    (tmp_path / "leaf.jpg").write_bytes(shots[0].jpeg)
    done = bench("--json", "--save=runs/a.json", "--pictures=.", "--method=folia", "--sustain=1")
    run = json.loads(done.stdout)
    assert run == json.loads((tmp_path / "runs/a.json").read_text())
    assert done.exit_code == int(not run["passed"])
    assert run["setup"]["stand_ins"] == ["capture", "panel"] and run["setup"]["method"] == "folia"
    assert run["setup"]["folder"] == tmp_path.name
    assert run["sustained"][-1]["until_seconds"] > 0.99
    same = json.loads(bench("--json", "--compare", "runs/a.json", "runs/a.json").stdout)
    assert same["differences"] == {} and {one["ratio"] for one in same["measures"].values()} == {1}


@pytest.mark.parametrize(("size", "status", "word"), [(170_000, 0, "PASS"), (170_001, 1, "FAIL")])
def test_the_exit_status_follows_the_paper(monkeypatch, size, status, word):
    measuring(monkeypatch, footprint=Footprint(size, size, 100))
    done = bench()
    assert (done.exit_code, done.stdout.split()[-1]) == (status, word)


def test_a_run_that_cannot_be_saved_is_still_printed(monkeypatch):
    measuring(monkeypatch)
    done = bench("--save", "settings.toml/run.json")
    assert done.exit_code == 1 and "PASS" in done.stdout and "Error: cannot" in done.output


def test_a_comparison_gives_ratios_and_what_else_differed(tmp_path, monkeypatch):
    measuring(monkeypatch)
    bench("--save", "cool.json")
    hot = report(stages=stages(answer=120), warnings=["hot"], classify_ms={})
    (tmp_path / "hot.json").write_text(json.dumps(hot.to_json()), encoding="utf-8-sig")
    text = bench("--compare", "cool.json", "hot.json").stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert lines[0] == "The second run took 1.50 times as long as the first to answer."
    assert {"Picture to answer, ms 100 150 1.50", "Warning, second run: hot"} <= set(lines[:14])
    assert bench("--compare", "hot.json", "hot.json").stdout.count(" run: hot") == 2
    assert "stages.answer.median_ms 100 150 1.50" in lines and "classify_ms" not in text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read"),
        (b"", "not a saved run"),
        (b"[1]", "not a saved run"),
        (b"[" * 100_000, "not a saved run"),
        (b'{"format": 1, "stages": {"answer": {"median_ms": NaN}}}', "not a saved run"),
        (b'{"format": 2}', "newer leafkey"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_run_is_refused(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "run.json").write_bytes(content)
    done = bench("--compare", "run.json", "run.json")
    assert done.exit_code == 1 and cause in done.output and done.output.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("--compare a b --panel", 2, "takes no option but --json"),
        ("--sustain 0", 2, "not in the range"),
        ("--method guess", 2, "no method"),
        ("--pictures .", 1, "holds no pictures"),
        ("--panel", 1, "has no screen"),
        ("--camera nothing", 1, "no camera or file"),
        ("--camera leaves", 2, "use --pictures"),
    ],
)
def test_what_cannot_be_timed_is_refused(tmp_path, shots, arguments, status, cause):
    if "leaves" in arguments:
        (tmp_path / "leaves").mkdir()
        (tmp_path / "leaves/leaf.jpg").write_bytes(shots[0].jpeg)
    done = bench(*arguments.split())
    assert done.exit_code == status and cause in done.output


def test_an_absent_camera_is_never_replaced_by_a_stand_in(monkeypatch):
    def unplugged():
        raise HardwareError("no camera; check its cable")

    monkeypatch.setattr(suite, "open_camera", lambda *_: LiveCamera(unplugged))
    done = bench("--camera", "pi")
    assert done.exit_code == 1 and "Error: no camera; check its cable" in done.output


def test_the_camera_and_the_panel_are_handed_to_the_benchmark(monkeypatch):
    picture, panel = np.ones((6, 8, 3), np.uint8), MemoryScreen((240, 240))
    monkeypatch.setattr(suite, "open_camera", lambda *_: StillCamera(picture))
    monkeypatch.setattr(suite, "open_screen", lambda _: panel)

    def run_benchmark(recogniser, capture, show, progress, size, **_):
        assert capture() is picture and show == panel.show and size == (240, 240)
        return report()

    monkeypatch.setattr(suite, "run_benchmark", run_benchmark)
    assert bench("--camera", "usb", "--panel").stdout.endswith("PASS\n")
