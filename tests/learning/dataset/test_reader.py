import unicodedata
from dataclasses import replace

import pytest

from leafkey.core.errors import DataError
from leafkey.learning.dataset import Sample, read_dataset
from leafkey.learning.dataset.folders import files_under
from leafkey.learning.dataset.imageclef import read_imageclef
from leafkey.recognition.flora.flora import Species

INDEX = "path,species,plant,fold\na/1.jpg,Acer opalus,7,0\na/é.jpg,Acer opalus,8,\n"
RECORD = """<?xml version="1.0" encoding="UTF-8"?>
<Image><Type>Scan</Type><Author>Zoé</Author><IndividualPlantId>3</IndividualPlantId>
<Taxon><Family>Platanaceae</Family>{}</Taxon>
<VernacularNames>Plane</VernacularNames><Content>Dead leaf</Content></Image>"""
PLANE = RECORD.format("<Genus>Platanus</Genus><Species>x hispanica</Species>")


def fill(folder, *empty_files, **texts):
    """Keywords are file names, with an underscore for the dot."""
    contents = dict.fromkeys(empty_files, "")
    contents |= {name.replace("_", "."): text for name, text in texts.items()}
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def indexed(folder, index=INDEX, **texts):
    return read_dataset(fill(folder, "a/1.jpg", "a/é.jpg", index_csv=index, **texts))


def test_subfolders_name_the_species_however_they_are_spelt(tmp_path):
    decomposed = unicodedata.normalize("NFD", "Érable")
    fill(tmp_path, "Acer_opalus/1.JPG", "Acer opalus/june/2.heic", "acer  opalus /3.png")
    dataset = read_dataset(fill(tmp_path, f"{decomposed}/1.jpg", f"{decomposed}/2.jpg"))
    assert list(dataset.species.values()) == [
        Species("Acer opalus", leaves=3),
        Species("Érable", leaves=2),
    ]
    assert dataset.warnings == ()


def test_junk_is_ignored_in_silence(tmp_path):
    junk = [".DS_Store", "Oak/._1.jpg", "Oak/Thumbs.db", "__MACOSX/Oak/1.jpg", "Oak/@eaDir/1.jpg"]
    fill(tmp_path, "Oak/1.jpg", "Oak/2.jpg", ".git/1.jpg", "Oak/notes.xml", *junk)
    (tmp_path / "Oak/loop").symlink_to(tmp_path / "Oak")
    dataset = read_dataset(tmp_path)
    assert [sample.path.name for sample in dataset.samples] == ["1.jpg", "2.jpg"]
    assert dataset.warnings == ()


def test_what_is_left_out_or_scarce_is_named(tmp_path):
    warnings = read_dataset(fill(tmp_path, "Ash/.DS_Store", "Elm/only.jpg", "stray.jpg")).warnings
    for warning, named in zip(warnings, ("stray.jpg", "Ash holds no", "only.jpg"), strict=True):
        assert named in warning


def test_nothing_to_train_on_is_an_error(tmp_path):
    with pytest.raises(DataError, match="give each species a subfolder"):
        read_dataset(tmp_path)
    with pytest.raises(DataError, match=r"cannot read .*absent"):
        read_dataset(tmp_path / "absent")
    with pytest.raises(DataError, match="Ash holds no pictures"):
        read_dataset(fill(tmp_path, "Ash/Thumbs.db"))


@pytest.mark.parametrize(
    "index",
    [
        INDEX,
        "\ufeff" + INDEX.replace("\n", "\r\n"),
        INDEX.replace("\n", "\r"),
        "sep=;\n" + INDEX.replace(",", ";"),
        INDEX.replace(",", "\t"),
        "Survey, 2026\n\n" + INDEX.replace("\n", ",,\n") + ",,,,,\n",
        INDEX.replace("path,species", "File name, Scientific_Name"),
        INDEX.replace("/", "\\").replace("Acer opalus", '"Acer\N{NO-BREAK SPACE}opalus "'),
        INDEX.replace("7,0", "7.0,0.0").replace("8,", "8,NA"),
        unicodedata.normalize("NFD", INDEX),
        INDEX + INDEX,
    ],
)
def test_an_index_reads_the_same_however_it_was_saved(tmp_path, index):
    dataset = indexed(tmp_path, index)
    name = tmp_path.name
    assert dataset.samples == (
        Sample(tmp_path / "a/1.jpg", "Acer opalus", f"{name}/7", fold=0, collection=name),
        Sample(tmp_path / "a/é.jpg", "Acer opalus", f"{name}/8", collection=name),
    )
    assert dataset.species == {"Acer opalus": Species("Acer opalus", leaves=2, trees=2)}
    assert dataset.warnings == ()


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        (INDEX.encode("cp1252"), "CSV UTF-8"),
        (INDEX.encode("utf-16"), "CSV UTF-8"),
        (INDEX.replace("species", "tree"), "header row .* path, species"),
        (INDEX.replace("plant", "species"), "two columns for species"),
        (INDEX.replace("7,0", "7,first"), "line 2, has the fold 'first'"),
        (INDEX.replace("7,0", "7,0,1"), "line 2, has more cells"),
        (INDEX.replace("7,0", '"7,0'), "line 2, opens a quote"),
        (INDEX + "a/1.jpg,Acer negundo,7,0\n", "line 4, labels a/1.jpg unlike line 2"),
    ],
)
def test_an_unclear_index_is_refused_with_its_cause(tmp_path, index, cause):
    with pytest.raises(DataError, match=cause):
        indexed(tmp_path, index)


def test_a_missing_file_or_label_costs_only_its_row(tmp_path):
    dataset = indexed(tmp_path, f"{INDEX}a/gone.jpg,Acer opalus\na/1.jpg,\n")
    assert len(dataset.samples) == 2
    assert "line 4: there is no file a/gone.jpg" in dataset.warnings[0]
    assert "line 5, gives no species for a/1.jpg" in dataset.warnings[1]


def test_species_csv_adds_names_and_forms(tmp_path):
    table = "Species;Common name;Family;leaf_form\nacer_opalus;Érable;Sapindaceae;Simple\nElm;;;\n"
    dataset = indexed(tmp_path, species_csv=table)
    assert dataset.species == {"Acer opalus": Species("Acer opalus", "Érable", "Sapindaceae", 2, 2)}
    assert dataset.leaf_forms == {"Acer opalus": "simple"}
    with pytest.raises(DataError, match="line 2, has the leaf form 'lobed'"):
        indexed(tmp_path, species_csv=table.replace("Simple", "lobed"))


@pytest.mark.parametrize("place", ["", "train/scans/"])
@pytest.mark.parametrize(
    "record",
    [
        PLANE,
        RECORD.format("<ClassId>Platanus x hispanica</ClassId><Species>hispanica M.</Species>"),
        "\ufeff" + PLANE.replace("<Image>", '<Image xmlns="urn:leaves">'),
        PLANE.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    ],
)
def test_imageclef_records_label_their_pictures(tmp_path, place, record):
    dataset = read_dataset(fill(tmp_path, f"{place}1.jpg", **{f"{place}1_XML": record}))
    name = "Platanus x hispanica"
    picture = tmp_path / f"{place}1.jpg"
    labels = (name, f"{tmp_path.name}/3", "Zoé", "scan", "dead leaf")
    assert dataset.samples == (Sample(picture, *labels, collection=tmp_path.name),)
    assert dataset.species[name] == Species(name, "Plane", "Platanaceae", 1, 1)


def test_damaged_and_unpaired_records_are_named(tmp_path):
    fill(tmp_path, "a.jpg", "b.jpg", "c.jpg", a_xml=PLANE, b_xml=PLANE[:90], d_xml=PLANE)
    warnings = read_dataset(tmp_path).warnings
    for warning, named in zip(warnings, ("b.xml is not valid", "c.jpg", "d.xml"), strict=False):
        assert named in warning
    assert len(warnings) == 4


def test_the_real_records_say_what_the_real_index_says(real_leaves):
    dataset = read_dataset(real_leaves / "plantleaves")
    assert (len(dataset.samples), len(dataset.species), dataset.warnings) == (3972, 71, ())
    from_records = read_imageclef(list(files_under(real_leaves / "plantleaves"))).samples
    assert set(from_records) == {
        replace(one, fold=None, collection="", plant=one.plant.removeprefix("plantleaves/"))
        for one in dataset.samples
    }


def test_several_folders_share_species_but_never_trees(tmp_path):
    first, second = tmp_path / "2025/leaves", tmp_path / "2026/leaves"
    indexed(first, species_csv="species,common_name\nAcer opalus,Italian Maple")
    indexed(second, INDEX.lower(), species_csv="species,common_name,family\nAcer opalus,Maple,S")
    dataset = read_dataset(first, second, first)
    assert [one.collection for one in dataset.samples] == ["leaves"] * 2 + ["leaves-2"] * 2
    assert dataset.species == {"Acer opalus": Species("Acer opalus", "Italian Maple", "S", 4, 4)}
    with pytest.raises(DataError, match="is inside"):
        read_dataset(first, tmp_path)


def labels(folder, *files):
    dataset = read_dataset(fill(folder, *files))
    return [(one.species, one.fold) for one in dataset.samples], dataset.warnings


@pytest.mark.parametrize(
    ("parts", "folds"),
    [
        (("test", "train", "valid"), (0, None, None)),
        (("Train", "val"), (None, 0)),
        (("images/field", "images/lab"), (None, None)),
        (("2025", "Lyon, by the river"), (None, None)),
    ],
)
def test_parts_of_a_data_set_are_not_species(tmp_path, parts, folds):
    names = ("Acer opalus", "My hedge")
    found = labels(tmp_path, *(f"{part}/{name}/june/1.jpg" for part in parts for name in names))
    assert found == ([(name, fold) for fold in folds for name in names], ())


def test_a_genus_may_hold_its_species_and_a_species_its_parts(tmp_path):
    files = ["Acer/opalus/1.jpg", "Acer/Acer negundo/1.jpg", "Ilex aquifolium/By the ash/1.jpg"]
    found, _ = labels(tmp_path, *files, "Houx rouge/train/1.jpg")
    names = ["Acer negundo", "Acer opalus", "Houx rouge", "Ilex aquifolium"]
    assert found == [(name, None) for name in names]


def test_parts_without_species_or_with_unknown_ones_are_named(tmp_path):
    with pytest.raises(DataError, match="test is not named after a species"):
        labels(tmp_path / "a", "train/1.jpg", "test/1.jpg")
    _, warnings = labels(
        tmp_path / "b", *(f"{site}/{tree}/1.jpg" for site in "PQ" for tree in "uv")
    )
    assert "P and Q are taken for species; if u and v are" in warnings[0]


def test_files_that_may_have_been_meant_as_pictures_are_named(tmp_path):
    _, warnings = labels(tmp_path, "Oak/1.jpg", "Oak/2.jpg", *(f"Oak/{n}.CR3" for n in range(5)))
    assert warnings[0].endswith("0.CR3, 1.CR3, 2.CR3 and 2 more")


@pytest.mark.parametrize(
    ("folders", "names"),
    [
        (["Ilex aquifolium_Holly", "European holly"], ["Ilex aquifolium"]),
        (["Fagus sylvatica L.", "fagus_sylvatica"], ["Fagus sylvatica"]),
        (["Populus nigra", "Populus nigra Italica"], ["Populus nigra", "Populus nigra Italica"]),
        (["Sophora japonica L."], ["Sophora japonica"]),
        (["Sophora japonica", "Styphnolobium japonicum"], ["Styphnolobium japonicum"]),
        (["Fagus sylvatica", "Fagus sylvatica 'Purpurea'", "Oak"], None),
    ],
)
def test_the_names_of_one_species_are_one(tmp_path, folders, names):
    fill(tmp_path, species_csv=f"species,family\n{folders[0]},Given")
    dataset = read_dataset(fill(tmp_path, *(f"{name}/1.jpg" for name in folders)))
    assert list(dataset.species) == (names or folders)
    assert next(iter(dataset.species.values())).family == "Given"
