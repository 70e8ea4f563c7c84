"""What users' programs and scripts rely on. A release may add to these lists, but never remove."""

import doctest
import inspect

import click
import cv2
import pytest

import leafkey
from leafkey.cli import main
from leafkey.recognition.methods.registry import method_named
from leafkey.specimens import draw_specimen

NEEDED = inspect.Parameter.empty
CALLS = {
    "read_picture": {"source": NEEDED},
    "load_flora": {"name_or_path": "europe"},
    "save_flora": {"flora": NEEDED, "path": NEEDED},
    "teach": {"flora": NEEDED, "species_name": NEEDED, "pictures": NEEDED, "common_name": ""},
    "Recogniser": {"flora": None, "method": None, "only": None, "region": None},
    "Recogniser.refine": {"self": NEEDED, "identification": NEEDED, "answers": NEEDED, "top": 5},
    "Recogniser.identify": {"self": NEEDED, "picture": NEEDED, "top": 5},
    "Recogniser.combine": {"self": NEEDED, "identifications": NEEDED, "top": 5},
}

# Each command's arguments in order, then its options. `=` marks a value, and `!` a needed option.
COMMANDS = {
    "demo": "--port= --no-browser",
    "identify": "ARG... --flora= --method= --top= --same-tree --species= --explain= --json "
    "--answer= --ask --region=",
    "key": "--answer= --ask --region= --species= --top= --flora= --json",
    "segment": "ARG... --output= --debug=",
    "train": "ARG --output=! --method= --credit=",
    "teach": "ARG [ARG...] --flora= --output= --common-name= --data=",
    "evaluate": "ARG --method= --split= --rotate --pictures= --leaf-form= --report= --run= "
    "--json --key",
    "score": "ARG ARG --json",
    "compare": "ARG --output=! --method=",
    "flora": "[ARG] --json",
    "run": "--camera= --screen= --keys= --data= --flora=",
    "kiosk": "--camera= --data= --json --flora= --port= --screen=",
    "export": "--data= --format=! --output=! --confirmed-only",
    "backup": "--data= --output=!",
    "restore": "ARG --data=",
    "password": "--data= --stdin",
    "bench": (
        "--flora= --method= --pictures= --camera= --panel --sustain= --save= --compare== --json"
    ),
    "doctor": "",
    "fetch": "ARG --from=",
}
CHOICES = {
    ("evaluate", "--split"): "folds random",
    ("evaluate", "--pictures"): "plain leaf foliage photograph all",
    ("evaluate", "--leaf-form"): "simple compound",
    ("export", "--format"): "csv dwca geojson gpx inaturalist all",
}
METHODS = (
    "fused folia lms-median lms-matching lms-knn lms-ksvm curv cssp cssp-matching hocs "
    "hocs-matching idsc idsc-matching cbow msclpq mscilbp scspm lsis-fusion deep"
)


@pytest.mark.parametrize("name", CALLS)
def test_a_call_keeps_its_parameters_and_needs_no_new_one(name):
    owner, _, method = name.partition(".")
    function = getattr(getattr(leafkey, owner), method) if method else getattr(leafkey, owner)
    parameters = list(inspect.signature(function).parameters.values())
    old, new = parameters[: len(CALLS[name])], parameters[len(CALLS[name]) :]
    assert [(each.name, each.default) for each in old] == list(CALLS[name].items())
    assert all(each.kind is each.POSITIONAL_OR_KEYWORD for each in old)
    assert all(each.default is not NEEDED for each in new)


def test_the_values_keep_their_attributes():
    flora = leafkey.load_flora()
    answer = leafkey.Recogniser(flora).identify(draw_specimen("Ilex aquifolium").picture)
    for value, kind, names in (
        (flora, leafkey.Flora, "name species methods sources identity"),
        (flora.species[0], object, "name common_name family"),
        (
            answer,
            leafkey.Identification,
            "status candidates message reason genus method timing_ms to_json question answers",
        ),
        (answer.candidates[0], leafkey.Candidate, "species common_name probability"),
    ):
        assert isinstance(value, kind) and set(names.split()) <= set(dir(value))
    for name in ("IDENTIFIED", "UNSURE", "NO_LEAF", "ERROR"):
        assert leafkey.Status[name] == name.lower()
    with pytest.raises(leafkey.LeafkeyError):
        leafkey.load_flora("no such flora")


def test_every_public_name_is_held_here():
    values = {"Candidate", "Flora", "Identification", "LeafkeyError", "Status"}
    assert set(dir(leafkey)) == values | {name.partition(".")[0] for name in CALLS}


@pytest.mark.parametrize("name", leafkey.__all__)
def test_every_public_name_has_an_example_that_works(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("maple.jpg", draw_specimen("Acer platanoides").picture)
    text = inspect.getdoc(getattr(leafkey, name))
    example = doctest.DocTestParser().get_doctest(text, {"leafkey": leafkey}, name, None, 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(example)
    assert tried and not failed


def parameters(command):
    return main.get_command(click.Context(main), command).params


def spellings(parameter):
    if isinstance(parameter, click.Argument):
        word = "ARG..." if parameter.nargs < 0 else "ARG"
        return [word if parameter.required else f"[{word}]"]
    marks = "=" * (0 if parameter.is_flag else parameter.nargs) + "!" * parameter.required
    return [flag + marks for flag in parameter.opts]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_keeps_its_arguments_and_options_and_needs_no_new_one(command):
    held = COMMANDS[command].split()
    words = [word for parameter in parameters(command) for word in spellings(parameter)]
    if [word for word in held if "ARG" in word] == ["ARG"]:  # It may come to take several.
        words = [word.replace("ARG...", "ARG") for word in words]
    assert set(held) <= set(words)
    assert [word for word in words if "ARG" in word] == [word for word in held if "ARG" in word]
    assert not [word for word in words if word.endswith("!") and word not in held]


@pytest.mark.parametrize(("command", "flag"), CHOICES)
def test_an_option_keeps_its_choices(command, flag):
    (option,) = (each for each in parameters(command) if flag in each.opts)
    assert set(CHOICES[command, flag].split()) <= set(option.type.choices)


def test_the_methods_and_floras_keep_their_names():
    assert [method_named(name).name for name in METHODS.split()] == METHODS.split()
    assert [leafkey.load_flora(name).name for name in ("europe", "kew")] == ["europe", "kew"]
