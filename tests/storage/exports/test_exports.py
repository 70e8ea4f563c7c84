import codecs
import csv
import io
import re
import shutil
import time
import zipfile
from dataclasses import astuple, replace
from types import SimpleNamespace

import geojson
import gpxpy
import piexif
import pytest
from click.testing import CliRunner
from dwca.read import DwCAReader
from PIL import Image

from leafkey.botany.published_names import Taxa
from leafkey.cli import main
from leafkey.core.durable import StorageError
from leafkey.core.reason import Reason
from leafkey.storage.exports import exports
from leafkey.storage.exports.exports import FORMATS, Export
from leafkey.storage.journal import Position, Selection
from tests.storage.journal.finds import KEW, NOON, UNSURE, files_in, picture, save

AWKWARD_NAME = '=HYPERLINK("x") <b>Érable</b> & co: a/b?'
AWKWARD_NOTE = '-2+3; "quoted", ]]> </desc>\n@second line 🍁'
DWC = "http://rs.tdwg.org/dwc/terms/"


@pytest.fixture
def finds(journal, monkeypatch):
    """A confirmed find, an awkward one and a bare one, made two hours east of Greenwich."""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EET-2")
        time.tzset()
        journal.surveys.start("Kew & <Richmond>", "Zoé Martin", "GB")
        saved = (
            save(
                journal, pictures=[picture(1), picture(2)], position=KEW, species="Quercus petraea"
            ),
            save(
                journal,
                position=Position(-33.9, 151.2, -2),
                species=AWKWARD_NAME,
                note=AWKWARD_NOTE,
            ),
            save(journal, UNSURE, time_trusted=False),
        )
    time.tzset()
    return saved


def run(journal, format_name, output, *flags):
    arguments = ["--data", journal.folder, "--format", format_name, "--output", output, *flags]
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


@pytest.fixture
def exported(journal, tmp_path):
    def export(format_name, *flags):
        result = run(journal, format_name, tmp_path / format_name, *flags)
        assert result.exit_code == 0, result.output
        return tmp_path / format_name

    return export


def read_csv(path, encoding="utf-8-sig"):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file, strict=True))


def test_csv(finds, exported):
    path = exported("csv")
    oak, awkward, bare = read_csv(path)
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    assert {column: cell for column, cell in oak.items() if cell} == {
        "number": "1",
        "time": "2026-06-01T14:30:05+02:00",
        "time_trusted": "True",
        "species": "Quercus petraea",
        "common_name": "Sessile Oak",
        "verdict": "confirmed",
        "latitude": "51.4787",
        "longitude": "-0.2956",
        "altitude_m": "8.5",
        "accuracy_m": "4.2",
        "status": "identified",
        "suggested_species": "Quercus petraea",
        "probability": "0.9",
        "other_candidates": "Castanea sativa 0.07",
        "method": "fused",
        "flora": "europe",
        "flora_identity": "c0ffee",
        "photos": "photos/2026-06-01/000001-1-Quercus-petraea.jpg"
        " | photos/2026-06-01/000001-2-Quercus-petraea.jpg",
        "uuid": finds[0].uuid,
        "accepted_name": "Quercus petraea",
        "rank": "species",
        "family": "Fagaceae",
        "survey": "Kew & <Richmond>",
        "recorder": "Zoé Martin",
        "identified_by": "Zoé Martin",
        "country": "GB",
        "ground_masked": "False",
    }
    assert (awkward["species"], awkward["note"]) == (f"'{AWKWARD_NAME}", f"'{AWKWARD_NOTE}")
    assert (bare["species"], bare["latitude"], bare["time_trusted"]) == ("", "", "False")


def test_darwin_core(finds, exported):
    with DwCAReader(str(exported("dwca"))) as archive:
        assert archive.descriptor.core.type == f"{DWC}Occurrence"
        oak, awkward, bare = (
            {term.removeprefix(DWC): value for term, value in row.data.items()} for row in archive
        )
    assert oak.items() >= {
        "occurrenceID": f"urn:uuid:{finds[0].uuid}",
        "basisOfRecord": "HumanObservation",
        "scientificName": "Quercus petraea",
        "taxonRank": "species",
        "eventDate": "2026-06-01T14:30:05+02:00",
        "decimalLatitude": "51.4787",
        "decimalLongitude": "-0.2956",
        "coordinateUncertaintyInMeters": "5",
        "identificationVerificationStatus": "verified",
        "family": "Fagaceae",
        "recordedBy": "Zoé Martin",
        "identifiedBy": "Zoé Martin",
        "countryCode": "GB",
        "http://purl.org/dc/terms/license": "http://creativecommons.org/licenses/by-nc/4.0/legalcode",
    }.items()  # fmt: skip
    assert "flora europe c0ffee" in oak["identificationRemarks"]
    assert awkward["identificationVerificationStatus"] == "unverified"
    assert awkward["verbatimIdentification"] == f"'{AWKWARD_NAME}"
    assert awkward["occurrenceRemarks"] == "'" + AWKWARD_NOTE.replace("\n", " ")
    assert (bare["scientificName"], bare["basisOfRecord"]) == ("Plantae", "MachineObservation")
    assert bare["geodeticDatum"] == "" and "may be wrong" in bare["eventRemarks"]


def test_a_darwin_core_archive_holds_its_metadata_and_every_photo_it_names(
    finds, journal, exported
):
    journal.photos(finds[0])[0].write_bytes(b"")
    path = exported("dwca", "--licence", "cc0")
    with DwCAReader(str(path)) as archive, zipfile.ZipFile(path) as files:
        dataset = archive.metadata.find("dataset")
        photos = [name for name in files.namelist() if name.endswith(".jpg")]
        assert [row.data[f"{DWC}associatedMedia"] for row in archive] == photos
        media = [medium.data for row in archive for medium in row.extensions]
        assert [medium["http://purl.org/dc/terms/identifier"] for medium in media] == photos
        assert files.read(photos[0]) == journal.photos(finds[0])[1].read_bytes()
    assert dataset.findtext("title").endswith("Kew & <Richmond>")
    assert dataset.findtext("contact/individualName/surName") == "Zoé Martin"
    assert "publicdomain/zero" in dataset.find("intellectualRights/para/ulink").get("url")
    assert [float(side.text) for side in dataset.find(".//boundingCoordinates")] == [
        *(-0.2956, 151.2, 51.4787, -33.9)
    ]
    assert "missing or damaged: 1." in dataset.findtext("additionalInfo/para")


def occurrences(path):
    with DwCAReader(str(path)) as archive:
        return [
            [
                {term.rpartition("/")[2]: value for term, value in each.data.items()}
                for each in (row, *row.extensions)
            ]
            for row in archive
        ]


def test_an_answer_keeps_its_rank_and_a_name_its_doubt(journal, exported):
    save(journal, replace(UNSURE, reason=Reason.CONIFER))
    save(journal, species="Betula pendula?")
    (conifer, _), (birch, _) = occurrences(exported("dwca"))
    assert (conifer["scientificName"], conifer["taxonRank"]) == ("Pinopsida", "class")
    assert (birch["scientificName"], birch["identificationQualifier"]) == ("Betula", "?")
    assert birch["identificationVerificationStatus"] == "unverified"


def test_what_was_measured_answered_and_masked_is_exported(journal, exported):
    find = save(journal, kiosk=True)
    details = {"answers": {"arrangement": "opposite", "fruit": "unknown"}, "tag": "0412"}
    details |= {"measurements": {"area_mm2": 812.5, "teeth": 14}, "trunk_diameter_cm": 42.5}
    journal.edit(find.id, lambda find: replace(find, **details))
    ((tree, photo, *facts),) = occurrences(exported("dwca"))
    assert tree["organismName"] == "0412" and "masked" in photo["description"]
    assert [
        tuple(fact[f"measurement{part}"] for part in ("Type", "Value", "Unit")) for fact in facts
    ] == [
        *(("leaf area", "812.5", "mm2"), ("leaf teeth", "14", "")),
        *(("trunk diameter", "42.5", "cm"), ("arrangement", "opposite", "")),
    ]
    (row,) = read_csv(exported("csv"))
    assert (row["tag"], row["area_mm2"], row["ground_masked"]) == ("0412", "812.5", "True")
    assert row["answers"] == "arrangement=opposite | fruit=unknown"
    assert "masked" in (exported("inaturalist") / "inaturalist.csv").read_text("latin-1")


def test_inaturalist_gets_no_guess_in_a_photo_no_shared_name_and_no_exponent(journal, exported):
    save(journal, position=Position(51.4779, -0.00004))
    save(journal, species="Morus")
    save(journal, species="Oak by the gate")
    folder = exported("inaturalist")
    assert sorted(path.stem for path in folder.rglob("*.jpg")) == [f"00000{n}-1" for n in "123"]
    assert not any(b"Quercus" in path.read_bytes() for path in folder.rglob("*.jpg"))
    guess, mulberry, _ = read_csv(folder / "inaturalist.csv", "latin-1")
    assert (guess["Longitude"], mulberry["Taxon name"]) == ("-0.00004", "Moraceae")


def test_only_what_is_missing_is_said_to_be_left_out(journal):
    save(journal)
    (journal.folder / "names.txt").write_text("\n")
    report = Export(journal).report("dwca")
    assert report.remarks and not report.left_out


def test_geojson(finds, exported):
    collection = geojson.loads(exported("geojson").read_text("utf-8"))
    assert collection.is_valid
    oak, awkward, bare = collection.features
    assert oak.geometry.coordinates == [-0.2956, 51.4787]
    assert (awkward.properties["species"], awkward.properties["note"]) == (
        AWKWARD_NAME,
        AWKWARD_NOTE,
    )
    assert bare.geometry is None and bare.properties["time_trusted"] is False


def test_gpx(finds, journal, tmp_path):
    result = run(journal, "gpx", tmp_path / "finds.gpx")
    assert "for want of a position: 1" in result.output
    oak, awkward = gpxpy.parse((tmp_path / "finds.gpx").read_text("utf-8")).waypoints
    assert (oak.latitude, oak.longitude, oak.elevation) == (51.4787, -0.2956, 8.5)
    assert (oak.name, oak.time, oak.time.hour) == ("1 Quercus petraea", NOON, 12)
    assert awkward.name == f"2 {AWKWARD_NAME}" and awkward.description.startswith(AWKWARD_NOTE)


def test_inaturalist_table(finds, exported):
    oak, awkward, bare = (
        list(row.values())
        for row in read_csv(exported("inaturalist") / "inaturalist.csv", "latin-1")
    )
    assert oak[:2] == ["Quercus petraea", "2026-06-01T14:30:05+02:00"]
    assert oak[3:] == ["", "51.4787", "-0.2956", "leafkey", ""]
    assert awkward[0] == bare[0] == "Plantae"
    assert awkward[2].startswith("'-2+3") and AWKWARD_NAME in awkward[2]


def test_inaturalist_gets_latin_1_and_the_sign_of_a_hybrid(journal, tmp_path):
    save(journal, species="Platanus x hispanica", note="L\u2019été, au cœur de Łódź")
    assert "respelt: 1." in run(journal, "inaturalist", tmp_path / "out").output
    table = (tmp_path / "out" / "inaturalist.csv").read_bytes()
    assert b'"Platanus \xd7 hispanica"' in table and b"L'\xe9t\xe9, au coeur de L\xf3dz" in table


def test_inaturalist_photos(finds, journal, exported):
    photos = sorted(exported("inaturalist").rglob("*.jpg"))
    oak, _, awkward, bare = (piexif.load(str(path)) for path in photos)
    assert oak["Exif"][piexif.ExifIFD.DateTimeOriginal] == b"2026:06:01 14:30:05"
    assert oak["Exif"][piexif.ExifIFD.OffsetTimeOriginal] == b"+02:00"
    assert awkward["0th"][piexif.ImageIFD.ImageDescription] == b""
    assert place_in(oak["GPS"]) == pytest.approx((51.4787, -0.2956, 8.5), abs=1e-6)
    assert place_in(awkward["GPS"]) == pytest.approx((-33.9, 151.2, -2), abs=1e-6)
    assert bare["GPS"] == {}
    assert Image.open(photos[1]).tobytes() == Image.open(journal.photos(finds[0])[1]).tobytes()


def place_in(gps):
    def angle(sign, parts):
        size = sum(top / bottom / 60**place for place, (top, bottom) in enumerate(parts))
        return -size if sign in b"SW" else size

    return angle(gps[1], gps[2]), angle(gps[3], gps[4]), gps[6][0] / gps[6][1] * (-1) ** gps[5]


def unpacked(stream):
    content = b"".join(stream)
    if not content.startswith(b"PK"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("format_name", FORMATS)
def test_confirmed_only(journal, format_name):
    save(journal, position=KEW, note="first note", species="Fagus sylvatica")
    save(journal, position=KEW, note="second note")
    journal.reject(save(journal, position=KEW, note="third note").id)
    for confirmed_only, notes in ((True, 1), (False, 3)):
        text = unpacked(
            Export(journal, Selection(confirmed=confirmed_only or None)).stream(format_name)
        )
        assert len(re.findall(rb"(first|second|third) note", text)) == notes and b"first" in text


def test_an_empty_journal_gives_valid_files(exported):
    assert read_csv(exported("csv")) == []
    assert geojson.loads(exported("geojson").read_text()).features == []
    assert gpxpy.parse(exported("gpx").read_text()).waypoints == []
    with DwCAReader(str(exported("dwca"))) as archive:
        assert archive.rows == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Quercus sp.", ("Quercus", "genus", "Fagaceae", True)),
        ("Quercus robur L.", ("Quercus robur", "species", "Fagaceae", True)),
        ("Salix alba 'Sericea'", ("Salix alba", "species", "Salicaceae", True)),
        ("Sophora japonica", ("Styphnolobium japonicum", "species", "Fabaceae", True)),
        (
            "Pinus nigra subsp. laricio",
            ("Pinus nigra subsp. laricio", "subspecies", "Pinaceae", True),
        ),
        (
            "Salix alba var. sericea Gaudin",
            ("Salix alba var. sericea", "variety", "Salicaceae", True),
        ),
        ("Pyrus communis subsp. pyraster", ("Pyrus pyraster", "species", "Rosaceae", True)),
        ("Acer mono", ("Acer pictum subsp. mono", "subspecies", "Sapindaceae", True)),
        ("Downy birch", ("Betula pubescens", "species", "Betulaceae", True)),
        ("Acer campester", ("Acer", "genus", "Sapindaceae", False)),
        ("Acer sikkimense", ("Acer sikkimense", "species", "Sapindaceae", True)),
        ("Shorea robusta", ("Shorea robusta", "species", "", False)),
        ("Pinopsida", ("Pinopsida", "class", "", True)),
        ("Betula pendula?", ("Betula", "genus", "Betulaceae", False)),
        ("Silver birch (?)", ("Betula", "genus", "Betulaceae", False)),
        ("Ulmus minor agg.", ("Ulmus", "genus", "Ulmaceae", False)),
        ("Quercus cf. robur", ("Quercus", "genus", "Fagaceae", False)),
        ("Quercus robur s.l.", ("Quercus", "genus", "Fagaceae", False)),
        ("Quercus?", ("Fagaceae", "family", "Fagaceae", False)),
        ("Unnamed 3", ("Plantae", "kingdom", "", False)),
        ("Gate tree", ("Plantae", "kingdom", "", False)),
        ("Oak by the gate", ("Plantae", "kingdom", "", False)),
        ("", ("Plantae", "kingdom", "", False)),
    ],
)
def test_only_a_listed_name_is_passed_as_a_scientific_one(name, expected):
    own_names = [
        "Acer sikkimense",
        "Shorea robusta",
        "Unnamed 3",
        "Oak by the gate",
        "Big old tree",
    ]
    assert astuple(Taxa(own_names).of(name))[:4] == expected


@pytest.mark.parametrize(
    ("flags", "numbers"),
    [
        (["--survey", "the park"], ["2", "3"]),
        (["--since", "2026-06-11", "--until", "2026-06-11"], ["2"]),
        (["--survey", ""], ["1"]),
    ],
)
def test_a_survey_or_some_days_are_exported_alone(journal, tmp_path, flags, numbers):
    save(journal)
    journal.surveys.start("The Park")
    for day in (11, 21):
        save(journal, time=NOON.replace(day=day))
    result = run(journal, "csv", tmp_path / "finds.csv", *flags)
    assert [row["number"] for row in read_csv(tmp_path / "finds.csv")] == numbers
    assert f"not selected: {3 - len(numbers)}." in result.output


def test_an_export_says_what_it_lacks_until_that_is_given(journal, tmp_path):
    save(journal, position=KEW, species="Acer sikkimense")
    said = run(journal, "dwca", tmp_path / "out.zip").output
    assert all(text in said for text in ("Acer sikkimense", "a recorder: 1", "a country: 1"))
    (journal.folder / "names.txt").write_text("Acer sikkimense\n")
    result = run(journal, "dwca", tmp_path / "out.zip", "--recorder", "Ann", "--country", "gb")
    assert result.output.splitlines() == [
        "The Darwin Core Archive's licence is CC-BY-NC.",
        f"Finds written to {tmp_path / 'out.zip'}: 1",
    ]


@pytest.mark.parametrize("year", [1970, 2110])
def test_a_clock_beyond_the_dates_of_a_zip_spoils_none(journal, monkeypatch, year):
    save(journal, time=NOON.replace(year=year))
    monkeypatch.setattr(time, "localtime", lambda: NOON.replace(year=year).timetuple())
    assert b"%d-06-01" % year in unpacked(Export(journal).stream("inaturalist"))


def test_a_stick_gets_a_new_folder_each_time_with_names_that_fat_holds(finds, journal, tmp_path):
    stick = tmp_path / "stick"
    folders = [
        Export(journal, Selection(confirmed=only)).write_everything(stick) for only in (None, True)
    ]
    assert sorted(stick.iterdir()) == folders == [stick / "leafkey-001", stick / "leafkey-002"]
    for folder, photo_count in zip(folders, (4, 3), strict=True):
        names = {path.relative_to(folder).as_posix() for path in files_in(folder)}
        assert all(re.fullmatch(r"[A-Za-z0-9/-]+\.[a-z]+", name) for name in names)
        photos = {
            name for row in read_csv(folder / "finds.csv") for name in row["photos"].split(" | ")
        }
        tables = {"finds.csv", "darwin-core.zip", "finds.geojson", "finds.gpx", "inaturalist.csv"}
        assert "are in no list" in (folder / "remarks.txt").read_text()
        assert (
            names == photos | tables | {"left-out.txt", "remarks.txt"}
            and len(photos) == photo_count
        )


def test_a_stick_pulled_mid_copy_is_reported(finds, journal, tmp_path, monkeypatch):
    stick, write = tmp_path / "stick", exports.write_stream

    def write_then_pull(path, pieces):
        write(path, pieces)
        if path.suffix == ".jpg":
            shutil.rmtree(stick / "leafkey-unfinished")

    monkeypatch.setattr(exports, "write_stream", write_then_pull)
    with pytest.raises(StorageError, match="pulled out"):
        Export(journal).write_everything(stick)
    assert list(stick.iterdir()) == []


def test_the_journal_can_change_under_a_download(finds, journal):
    stream = Export(journal).stream("inaturalist")
    start = next(stream)
    journal.delete(finds[1].id)
    with zipfile.ZipFile(io.BytesIO(start + b"".join(stream))) as archive:
        assert archive.testzip() is None and len(archive.namelist()) == 4


def test_mistakes_get_one_line_and_overwrite_nothing(finds, journal, exported, tmp_path):
    missing = SimpleNamespace(folder=tmp_path / "typo")
    for result, cause in (
        (run(missing, "csv", tmp_path / "finds.csv"), "no journal"),
        (run(journal, "csv", journal.folder / "journal.sqlite"), "the journal itself"),
        (run(journal, "csv", tmp_path / "finds.csv", "--survey", "Kow"), "choose from 'Kew"),
        (run(journal, "csv", tmp_path), "name a file"),
        (run(journal, "inaturalist", exported("inaturalist")), "earlier export"),
    ):
        assert result.exit_code == 1 and cause in result.output and result.output.count("\n") == 1
    assert not missing.folder.exists() and tuple(journal.finds()) == finds


def test_an_archive_keeps_its_identifier_from_release_to_release(journal, exported):
    with zipfile.ZipFile(exported("dwca")) as archive:
        assert b'packageId="dbe1f54b-540a-519b-9e5f-4cc80ecbcfb4"' in archive.read("eml.xml")
