"""One of every screen, made from fixed values.

    python -m tests.apps.handheld.gallery FOLDER    contact sheets, to look at
    python -m tests.apps.handheld.gallery           new golden images, after a change that was meant

The names are as long and as accented as real ones get.
"""

import math
import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PIL import Image, ImageDraw

from leafkey.apps.handheld.screens.aiming import Aiming, Guess
from leafkey.apps.handheld.screens.answer import Named, NamedToGenus, Record, Unsure
from leafkey.apps.handheld.screens.botany import (
    Card,
    Comparison,
    FieldMarks,
    Glossary,
    MarginStrip,
    Reasons,
    TeethCompared,
    TraitMatch,
    TraitsCompared,
)
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.frame import Notice, PanelState
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import Dial, Listing, Row
from leafkey.apps.handheld.screens.message import Message, QrCode
from leafkey.apps.handheld.screens.question import Asking
from leafkey.apps.handheld.screens.splash import Splash
from leafkey.apps.handheld.screens.tree_name import Name

PANELS = ((320, 240), (240, 240))
OUTLINE = ((0.5, 0.1), (0.68, 0.45), (0.62, 0.75), (0.5, 0.88), (0.38, 0.75), (0.32, 0.45))


def polygon(size, ground="white"):
    image = Image.new("RGB", size, ground)
    points = [(round(x * size[0]), round(y * size[1])) for x, y in OUTLINE]
    ImageDraw.Draw(image).polygon(points, (120, 165, 100))
    return image


def saw(teeth):
    return tuple((n / 80, 0.45 + 0.25 * math.sin(n / 80 * teeth * 2 * math.pi)) for n in range(81))


OAK = Name("Quercus petraea", "Sessile Oak")
LONG = Name("Liquidambar styraciflua 'Rotundiloba'", "Érable à feuilles d'obier de Provence")
RANKING = ((OAK, 0.93), (Name("Quercus pubescens", "Downy Oak"), 0.05), (Name("Ilex"), 0.013))
SPREAD = (
    (LONG, 0.41),
    (Name("Acer opalus", "Italian Maple"), 0.33),
    (Name("Acer \N{MULTIPLICATION SIGN} freemanii"), 0.1),
)
PHOTO, VIEW = polygon((200, 200), (236, 232, 224)), polygon((240, 180), (236, 232, 224))
DRAWING = polygon((130, 168))

AIM = Keys("Finds", "Menu", "Identify")
RESULT = Keys("Why", "More", "Save", "Drop")
LIST = Keys("Move", "Move", "Choose", "Back")
PAGES = Keys("Page", "Page", "Similar", "Back")

_aiming = Aiming(VIEW, has_leaf=True, time="14:05", located=True, keys=AIM)
_named = Named(PHOTO, ranking=RANKING, source="quick look", keys=RESULT)
_menu = (
    Row("Finds", icon=Icon.LIST),
    Row("Species cards", icon=Icon.BOOK),
    Row("Teach a species", icon=Icon.LEAF),
    Row("Export to USB stick", icon=Icon.STICK),
)
_mixed = (
    Row(LONG.common, LONG.scientific, value="41%", picture=DRAWING, italic_detail=True),
    Row("A \N{EN DASH} Co", "Abies, Acer, Aesculus, Ailanthus, Albizia, Alnus", sample=True),
    Row("Date not set", "3 Jun 2026, 14:05", Icon.WARNING, tone=Tone.DOUBT),
    Row("Delete", "With its photos", Icon.BIN, tone=Tone.BAD),
)
_traits = (
    ("Outline", "ovate", "egg-shaped, widest below the middle"),
    ("Margin", "doubly serrate", "saw teeth that carry smaller teeth on their backs"),
    ("Teeth", "about 18 a side", "closely set"),
)
_compared = (
    Comparison(
        "Apex", ("acuminate", "drawn out into a point"), ("acute", "pointed"), TraitMatch.DIFFERENT
    ),
    Comparison(
        "Margin",
        ("doubly serrate", "saw-toothed, with small teeth on larger ones"),
        ("serrate", "saw-toothed, the teeth leaning to the tip"),
        TraitMatch.NEAR,
    ),
)
_hairs = (
    ("none", "Hairless beneath"),
    ("veins", "Hairs only at veins"),
    ("downy", "Downy beneath"),
    ("felted", "Felted beneath"),
    ("", "Stop here"),
    ("unknown", "Can't tell"),
)
_decided = "Leaves opposite, so not Mediterranean Hackberry"
_facts = (
    (Icon.TICK, "Confirmed"),
    (Icon.CLOCK, "23 Sep 2026, 14:05 (?)"),
    (Icon.PIN, "45.7640°N 104.8357°W"),
)
_notes = ("Learnt from 112 leaves of 14 trees", "Measured from its leaves, not checked")
_full = "The card is full; export some finds, then delete them."

PANEL_STATES = {
    "splash": PanelState(Splash()),
    "aiming-guess": PanelState(replace(_aiming, guess=Guess("Sessile Oak?", 0.93, DRAWING))),
    "aiming-flaw": PanelState(
        replace(
            _aiming,
            hint="Blurred: hold still and focus",
            flawed=True,
            time="--:--",
            located=False,
            badges=((Icon.CLOCK, "Date not set", Tone.DOUBT),),
        )
    ),
    "aiming-saved": PanelState(
        replace(_aiming, picture=Image.new("RGB", (240, 180), (236, 232, 224)), has_leaf=False),
        Notice("Saved as find 12, with no position: Sessile Oak", Tone.GOOD),
    ),
    "named": PanelState(_named),
    "named-long": PanelState(
        replace(_named, ranking=SPREAD, tally="3 leaves", source="2nd opinion"), busy="Saving"
    ),
    "named-by-key": PanelState(replace(_named, source="", length="12.4 cm", decided_by=_decided)),
    "question": PanelState(
        Asking(
            "Is the leaf hairy beneath?",
            "Turn it over and tilt it to the light. Look where the veins meet.",
            "hairs",
            _hairs,
            1,
            keys=LIST,
        )
    ),
    "reasons": PanelState(Reasons("93% Sessile Oak", "1/4", (_decided,) * 3, keys=PAGES)),
    "field-marks": PanelState(
        FieldMarks("At the tree", tuple((DRAWING, words) for _, words in _hairs), "3/4", keys=PAGES)
    ),
    "genus": PanelState(
        NamedToGenus(
            PHOTO,
            genus=Name("Quercus"),
            probability=0.91,
            guess=replace(OAK, guessed=True),
            advice="Add another leaf of the same tree.",
            keys=Keys("Warum", "Mehr", "Speichern", "Verwerfen"),
        )
    ),
    "unsure": PanelState(
        Unsure(
            PHOTO,
            source="checking…",
            title="Not sure",
            advice="Add another leaf of the same tree.",
            guesses=tuple(replace(name, guessed=True) for name, _ in SPREAD),
            keys=RESULT,
        )
    ),
    "record": PanelState(
        Record("Find 12", PHOTO, OAK, _facts, keys=Keys(ok="Change", back="Back"))
    ),
    "menu": PanelState(Listing("Menu", _menu, 2, 0, 9, keys=LIST)),
    "list": PanelState(Listing("Which is it?", _mixed, 9, 8, 100_000, keys=LIST)),
    "card": PanelState(
        Card(
            LONG,
            "Altingiaceae",
            DRAWING,
            _notes,
            "1/3",
            "Its seeds are poisonous to horses",
            keys=PAGES,
        )
    ),
    "glossary": PanelState(Glossary("Sessile Oak", _traits, "2/3", keys=PAGES)),
    "teeth": PanelState(
        TeethCompared(
            "93% Mediterranean Hackberry",
            "1/3",
            MarginStrip(DRAWING, saw(7)),
            MarginStrip(DRAWING, saw(9)),
            "More slanting teeth than Hop Hornbeam",
            keys=PAGES,
        )
    ),
    "traits": PanelState(TraitsCompared("93% Sessile Oak", "2/3", _compared, keys=PAGES)),
    "dial": PanelState(
        Dial(
            datetime(2026, 9, 23, 14, 5),
            "month",
            "CEST",
            keys=Keys("Change", "Change", "Next", "Back"),
        )
    ),
    "qr-code": PanelState(
        QrCode(
            "Join this Wi-Fi",
            "1/2",
            "WIFI:T:WPA;S:leafkey-ab2c;P:k3mnpq4rstuv;;",
            ("leafkey-ab2c", "Password: k3mnpq4rstuv"),
            keys=Keys(down="Turn off", ok="Next", back="Back"),
        )
    ),
    "fault": PanelState(
        Message(
            Icon.WARNING, "Saving failed", _full, Tone.BAD, keys=Keys(ok="Try again", back="Back")
        )
    ),
    "progress": PanelState(
        Message(
            Icon.GAUGE, "Measuring", "The screen may flicker.", progress=0.4, keys=Keys(back="Stop")
        )
    ),
    "warning": PanelState(_named, Notice(_full, Tone.DOUBT)),
}


def contact_sheet(images, columns, gap=12):
    width, height = (side + gap for side in images[0].size)
    rows = math.ceil(len(images) / columns)
    sheet = Image.new("RGB", (columns * width + gap, rows * height + gap), (60, 64, 62))
    for number, image in enumerate(images):
        sheet.paste(image, (gap + number % columns * width, gap + number // columns * height))
    return sheet


def golden_file(name, size):
    return Path(__file__).with_name("golden") / "{}-{}x{}.png".format(name, *size)


def write_golden_images():
    for name, state in PANEL_STATES.items():
        for size in PANELS:
            # Sixteen greys are all that the comparison can tell apart, at a third of the bytes.
            grey = state.render(size).convert("L").point(lambda level: round(level / 17) * 17)
            grey.quantize(16).save(golden_file(name, size), optimize=True)


def write_contact_sheets(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for size in (*PANELS, (800, 480)):
        images = [state.render(size) for state in PANEL_STATES.values()]
        contact_sheet(images, 1600 // size[0]).save(folder / "{}x{}.png".format(*size))


if __name__ == "__main__":
    write_contact_sheets(Path(sys.argv[1])) if sys.argv[1:] else write_golden_images()
